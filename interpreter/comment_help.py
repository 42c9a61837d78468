"""Comment-based help: the `.SYNOPSIS` and its kin that are written beside a function or at the head of a script."""

from __future__ import annotations

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from interpreter.program import WHOLE_FILE, BlockCode

_KEYWORDS = (
    "SYNOPSIS|DESCRIPTION|PARAMETER|EXAMPLE|INPUTS|OUTPUTS|NOTES|LINK|COMPONENT|ROLE|FUNCTIONALITY|"
    "FORWARDHELPTARGETNAME|FORWARDHELPCATEGORY|REMOTEHELPRUNSPACE|EXTERNALHELP"
)
_HEADING = re.compile(rf"^[ \t]*\.({_KEYWORDS})(?:[ \t]+(\S(?:.*[^ \t\n])?))?[ \t]*$", re.IGNORECASE | re.MULTILINE)
_COMMENT = re.compile(r"\s*+(?:<#(?P<block>.*?)#>|(?P<lines>(?:[ \t]*#[^\n]*\n?)+))", re.DOTALL)
_FUNCTION_LINE = re.compile(r"\b(?:function|filter|workflow)\s+[^\s({]+\s*(?:\(.*\)\s*)?\{$", re.IGNORECASE | re.DOTALL)
_DEFINITION = re.compile(r"(?im)^[ \t]*(?:function|filter|workflow)[ \t]+(?:script:|global:)?([^\s({]+)(?=\s*[({])")


class Section(NamedTuple):
    keyword: str
    """In lower case."""
    argument: str
    text: str


def read_help(code: BlockCode) -> list[Section]:
    text = code.text.replace("\r\n", "\n")
    comments = [*_leading(text)]
    if code.key != WHOLE_FILE:
        comments += _trailing(_before_definition(code))
    return _sections([*comments, *_trailing(text)])


def synopses(source: str) -> dict[str, str]:
    """Those before or at the head of a file's functions, by lower-case name. The file need not compile."""
    between = _DEFINITION.split(source.replace("\r\n", "\n"))
    found = {}
    for before, name, after in zip(between[::2], between[1::2], between[2::2]):
        sections = _sections([*_leading(after.partition("{")[2]), *_trailing(before)])
        found[name.lower()] = next((section.text for section in sections if section.keyword == "synopsis"), "")
    return {name: text for name, text in found.items() if text}


def _sections(comments: list[str]) -> list[Section]:
    for comment in comments:
        before, *parts = _HEADING.split(comment)
        if parts and not before.strip():
            return [
                Section(keyword.lower(), argument or "", dedent(body).strip())
                for keyword, argument, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
            ]
    return []


def _content(comment: re.Match[str]) -> str:
    return comment["block"] if comment["lines"] is None else re.sub(r"(?m)^[ \t]*#+", "", comment["lines"])


def _leading(text: str) -> Iterator[str]:
    position = 0
    while comment := _COMMENT.match(text, position):
        yield _content(comment)
        position = comment.end()


def _trailing(text: str) -> Iterator[str]:
    text = text.rstrip()
    if text.endswith("#>"):
        return _leading(text[max(text.rfind("<#"), 0) :])
    lines = text.split("\n")
    first = len(lines)
    while first and lines[first - 1].lstrip().startswith("#"):
        first -= 1
    return _leading("\n".join(lines[first:]))


def _before_definition(code: BlockCode) -> str:
    """The source up to the function's keyword, unless more than one blank line parts the two."""
    source = code.program.source.text[: code.span.start].replace("\r\n", "\n")
    for keyword in reversed(list(re.finditer(r"(?i)\b(?:function|filter|workflow)\s", source))):
        if _FUNCTION_LINE.match(source, keyword.start()):
            before = source[: keyword.start()]
            return before if before[len(before.rstrip()) :].count("\n") <= 2 else ""
    return ""
