"""What a rehearsed job did to the outside, or would have."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from grammar.source import Position
from interpreter.commands.model import Shape
from interpreter.conversion import to_str
from interpreter.hosted.sign_ins import IMPORTS, SIGN_INS
from interpreter.values.arrays import Array
from interpreter.values.base import each
from interpreter.values.scalars import Switch
from smaflow.porting.advice.effects import IN_MEMORY

_LOOKS = re.compile(
    r"(get|test|find|search|select|read|measure|resolve|compare|convert(from|to)|format|wait|watch|show|ping"
    r"|connect|disconnect|login|logout)-.*|(new|remove)-(ps|cim)session"
)


class Kind(StrEnum):
    FILE = "file"
    ASSET = "asset"
    """These two are really done, to the scratch copy, so their final state shows whether a repeat mattered."""
    CHANGE = "change"
    LOOK = "look"
    """It only reads, or signs in."""
    CHECKPOINT = "checkpoint"


def kind_of_command(name: str) -> Kind:
    key = name.lower()
    changes_nothing = _LOOKS.fullmatch(key) or IN_MEMORY.fullmatch(key) or key in SIGN_INS or key in IMPORTS
    return Kind.LOOK if changes_nothing else Kind.CHANGE


class Site(NamedTuple):
    """The same in every run."""

    position: Position
    activity_end: Position | None
    """Where a checkpoint could first follow. None if no workflow is in sight."""
    kind: Kind


@dataclass(eq=False)
class Action:
    site: Site
    occurrence: int
    """How many there were at its site before."""
    command: str
    """Empty for a .NET member or a redirection."""
    detail: str = ""
    """Its arguments or its target, with secrets masked."""
    targets: list[str] = field(default_factory=list)
    """The paths or the asset that it changed."""
    is_enclosed: bool = False
    """Whether it is inside an InlineScript, a function or a script block, where no checkpoint can stand."""
    is_checkpointed: bool = False
    """Whether its branch asked for a checkpoint before it waited or did anything else outside."""
    shares_activity: bool = False
    """Whether it is enclosed together with a later action."""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.command, self.detail)))


class Unmocked(NamedTuple):
    """Something that was recorded and not run."""

    position: Position
    name: str
    is_used: bool
    """Whether the runbook went on with its result, which was missing or made up."""


def spelled(shape: Shape, values: Sequence[Any]) -> str:
    words = []
    for form, value in zip(shape, values, strict=True):
        if form.endswith(":"):
            words.append(form.strip("@:"))
        if not (form.endswith(":") and isinstance(value, Switch | bool) and value):
            words.append(brief(value))
    return " ".join(words)


def brief(value: Any) -> str:
    if isinstance(value, Array):
        return ",".join(map(to_str, each(value)))
    return "$null" if value is None else to_str(value)
