"""Version and SemanticVersion."""

from __future__ import annotations

import re
from typing import Any

from interpreter.dotnet.core import ICOMPARABLE
from interpreter.dotnet.text.faults import bad_argument, bad_format, declare_parsing, not_negative, overflow, required
from interpreter.dotnet.text.ordering import declare_ordering
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import AUTOMATION
from interpreter.formatting.views import Column, TableView, add_views
from interpreter.values.base import MISSING, Frozen
from interpreter.values.scalars import INT32_MAX, Int16

_FIELDS = ("Major", "Minor", "Build", "Revision")
_LABEL = r"[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*"


def _number(text: str) -> int:
    if len(text) < 10 and text.isdigit() and text.isascii():
        return int(text)
    if not re.fullmatch(r"\s*[-+]?[0-9]+\s*", text):
        raise bad_format(f"The input string '{text}' was not in a correct format.")
    if len(text) > 100 or int(text) > INT32_MAX:
        raise overflow("Value was either too large or too small for an Int32.")
    return not_negative(int(text), "input")


class Version(Frozen):
    saved = ("parts",)
    may_gain_members = True

    def __init__(self, *parts: int) -> None:
        """Two to four of them."""
        self.parts = parts
        for part, name in zip(parts, _FIELDS) if min(parts) < 0 else ():
            not_negative(part, name.lower())

    @classmethod
    def parse(cls, text: str) -> Version:
        if not 1 <= text.count(".") <= 3:
            raise bad_argument("Version string portion was too short or too long.", "input")
        return cls(*map(_number, text.split(".")))

    def sort_key(self) -> tuple[int, ...]:
        """With -1 for each field that is left out."""
        return (*self.parts, -1, -1)[:4]

    def to_string(self) -> str:
        return ".".join(map(str, self.parts))


class SemanticVersion(Frozen):
    saved = ("parts", "label", "build")

    def __init__(self, parts: tuple[int, ...], label: str | None = None, build: str | None = None) -> None:
        self.parts = (*parts, 0, 0)[:3]
        self.label = label or None
        self.build = build or None

    @classmethod
    def parse(cls, text: str) -> SemanticVersion:
        found = re.fullmatch(rf"([0-9]+(?:\.[0-9]+){{0,2}})(?:-({_LABEL}))?(?:\+({_LABEL}))?", text)
        if found is None:
            raise bad_format(f"The input string '{text}' was not in a correct format.")
        return cls(tuple(map(_number, found[1].split("."))), found[2], found[3])

    def identity(self) -> Any:
        return self.parts, self.label

    def sort_key(self) -> Any:
        """A release follows its previews, whose numeric fields come before the others."""
        fields = self.label.split(".") if self.label else ()
        return (
            self.parts,
            not fields,
            tuple((0, len(field), field) if field.isdigit() else (1, 0, field) for field in fields),
        )

    def to_string(self) -> str:
        labels = (f"-{self.label}" if self.label else "") + (f"+{self.build}" if self.build else "")
        return ".".join(map(str, self.parts)) + labels


VERSION = define_type("System.Version", Version, interfaces=(ICOMPARABLE,))
SEMANTIC_VERSION = define_type(f"{AUTOMATION}.SemanticVersion", SemanticVersion, interfaces=(ICOMPARABLE,))

for _index, _name in enumerate(_FIELDS):
    VERSION.prop(_name)(lambda version, index=_index: version.sort_key()[index])
VERSION.prop("MajorRevision")(lambda version: Int16(version.sort_key()[3] >> 16))
VERSION.prop("MinorRevision")(lambda version: Int16((version.sort_key()[3] + 0x8000) % 0x10000 - 0x8000))
VERSION.method("Clone")(lambda version: Version(*version.parts))
declare_parsing(VERSION, Version.parse)

for _index, _name in enumerate(("Major", "Minor", "Patch")):
    SEMANTIC_VERSION.prop(_name)(lambda version, index=_index: version.parts[index])
SEMANTIC_VERSION.prop("PreReleaseLabel")(lambda version: version.label)
SEMANTIC_VERSION.prop("BuildLabel")(lambda version: version.build)
declare_parsing(SEMANTIC_VERSION, SemanticVersion.parse)

declare_ordering(VERSION)
declare_ordering(SEMANTIC_VERSION)
add_views(VERSION, TableView(*(Column(name, width=max(len(name), 6)) for name in _FIELDS)))
add_views(
    SEMANTIC_VERSION,
    TableView(
        *(Column(name, width=6) for name in ("Major", "Minor", "Patch")),
        Column("PreReleaseLabel", width=15),
        Column("BuildLabel", width=11),
    ),
)


@VERSION.constructor
def from_text(_: NetType, text: str = "0.0") -> Version:
    return Version.parse(text)


@VERSION.constructor
def from_fields(_: NetType, major: int, minor: int, build: int | None = None, revision: int | None = None) -> Version:
    return Version(*(part for part in (major, minor, build, revision) if part is not None))


@VERSION.conversion
def from_semantic(_: NetType, value: Any) -> Any:
    return Version(*value.parts) if isinstance(value, SemanticVersion) else MISSING


@VERSION.method("ToString")
def first_fields(version: Version, count: int) -> str:
    if not 0 <= count <= len(version.parts):
        raise bad_argument(f"Argument must be between 0 and {len(version.parts)}.", "fieldCount")
    return ".".join(map(str, version.parts[:count]))


@SEMANTIC_VERSION.constructor
def semantic_from_text(_: NetType, text: str) -> SemanticVersion:
    return SemanticVersion.parse(text)


@SEMANTIC_VERSION.constructor
def semantic_from_version(_: NetType, version: Version) -> SemanticVersion:
    if required(version, "version").sort_key()[3] > 0:
        raise bad_argument("A semantic version has no revision.", "version")
    return SemanticVersion(version.parts)


@SEMANTIC_VERSION.constructor
def semantic_from_fields(
    _: NetType, major: int, minor: int = 0, patch: int = 0, label: str = "", build: str = ""
) -> SemanticVersion:
    return SemanticVersion.parse(SemanticVersion((major, minor, patch), label, build).to_string())
