"""Plug-in packages as an installer leaves them: a module, and metadata with entry points."""

import re

HEADER = """\
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import *
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import *
from uuid import UUID
from smaflow import Context, Credential, Param, cmdlet
"""


def install(folder, package, source, entries=None):
    """By default each decorated function gets an entry point."""
    declared = re.findall(r'@cmdlet\("([\w-]+)".*\n(?:async )?def (\w+)', source)
    entries = entries or "\n".join(f"{name} = {package}:{function}" for name, function in declared)
    metadata = folder / f"{package}-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[smaflow.cmdlets]\n{entries}\n")
    (folder / f"{package}.py").write_text(HEADER + source)
