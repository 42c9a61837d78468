"""Which plug-ins are installed. Only metadata is read: a package is imported when a script needs its command."""

from __future__ import annotations

import re
from contextlib import suppress
from importlib.metadata import EntryPoint, distributions

from cmdlets.plug_ins.command import PlugIn

GROUP = "smaflow.cmdlets"


def installed() -> dict[str, PlugIn]:
    """By lower-case name."""
    offers: dict[str, dict[str, EntryPoint]] = {}
    for distribution in distributions():
        with suppress(Exception):  # One package's damaged metadata must not hide the others.
            for entry in distribution.entry_points.select(group=GROUP):
                # A package that is on the path twice counts once, as it does for an import.
                package = re.sub(r"[-_.]+", "-", distribution.name).lower()
                offers.setdefault(entry.name.lower(), {}).setdefault(package, entry)
    return {key: PlugIn(entries) for key, entries in offers.items()}
