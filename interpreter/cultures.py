"""What .NET says of each culture that smaflow has. `tests/record_cultures.ps1` writes the table."""

from __future__ import annotations

import os
from functools import cache
from typing import Any

from interpreter.errors import unsupported

CURRENT_NAME = "en-US"
INVARIANT_NAME = ""

Facts = dict[str, Any]


@cache
def _lines() -> dict[str, str]:
    """By the lower-case name, with which each line starts. Most jobs parse one or two."""
    with open(os.path.join(os.path.dirname(__file__), "cultures.jsonl"), encoding="utf-8") as table:
        return {line.split('"', 4)[3].lower(): line for line in table}


@cache
def facts_of(culture: str) -> Facts:
    import json

    line = _lines().get(culture.lower())
    if line is None:
        remedy = "Get-Culture -ListAvailable shows those that it has; or give an explicit format."
        raise unsupported(f"the culture '{culture}'", remedy)
    facts: Facts = json.loads(line)
    return facts


def all_facts() -> list[Facts]:
    return [facts_of(name) for name in sorted(_lines())]
