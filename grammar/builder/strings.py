"""Strings, here-strings and bare words: their quotes, escapes, variables and code."""

from __future__ import annotations

import re
import sys

from lark import Token

from grammar import nodes
from grammar.builder.children import Children, span
from grammar.builder.spelling import DOUBLE_QUOTES, SINGLE_QUOTES
from grammar.fault import Fault

_ESCAPES = {"0": "\0", "a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ESCAPE = r"(?P<escape>`(?:u\{[0-9a-fA-F]{1,6}\}|(?s:.)|\Z))"
_VARIABLE = r"(?P<variable>\$(?:[$?^]|(?>(?:[\w?]|:(?!:))+)|\{(?>(?:[^}`]++|`u\{\w++\}|`(?s:.))*)\}))"
_QUOTE = rf"(?P<quote>[{DOUBLE_QUOTES}])"
_SINGLE_QUOTED = rf"(?P<literal>[{SINGLE_QUOTES}](?>(?:[^{SINGLE_QUOTES}]++|[{SINGLE_QUOTES}]{{2}})*)[{SINGLE_QUOTES}])"

# What is not plain text, in each of the three places where text expands.
_IN_HERE_STRING = re.compile(f"{_ESCAPE}|{_VARIABLE}")
_IN_QUOTES = re.compile(f"{_ESCAPE}|{_VARIABLE}|(?P<doubled>[{DOUBLE_QUOTES}]{{2}})|{_QUOTE}")
_IN_WORD = re.compile(f"{_ESCAPE}|{_VARIABLE}|{_SINGLE_QUOTED}|{_QUOTE}")

_ESCAPE_ALONE = re.compile(_ESCAPE)
_DOUBLED_SINGLE_QUOTE = re.compile(f"[{SINGLE_QUOTES}]([{SINGLE_QUOTES}])")
_OPENS_CODE = ("_HEAD", "_MID")


def read_variable(text: str, start: int) -> nodes.Variable:
    """`$name`, `$scope:name`, `${any text}` or `@name`."""
    name, end = text[1:], start + len(text)
    if name[0] == "{":
        name = _ESCAPE_ALONE.sub(lambda escape: _unescape(escape[0]), name[1:-1])
        if not name:
            raise Fault(start, end, "this variable has no name", "Put a name between the braces.")
    qualifier, colon, rest = name.partition(":")
    if not (colon and qualifier):
        return nodes.Variable(start, end, name, None, text[0] == "@")
    if not rest:
        remedy = f"If the colon is only text, write ${{{qualifier}}}: instead."
        raise Fault(start, end, f"'{text}' names a scope or drive, but no variable in it", remedy)
    return nodes.Variable(start, end, rest, qualifier.lower(), text[0] == "@")


def read_string(children: Children) -> nodes.Expression:
    first = children[0]
    if first.value[0] in SINGLE_QUOTES:
        return nodes.String(first.start_pos, first.end_pos, _single_quoted(first.value))
    return _Expansion(_IN_WORD).read(children, bare=False)


def read_here_string(children: Children) -> nodes.Expression:
    first = children[0]
    opening = first.value.index("\n") + 1
    if first.value[1] in SINGLE_QUOTES:
        return nodes.String(first.start_pos, first.end_pos, first.value[opening : -len("\n'@")])
    return _Expansion(_IN_HERE_STRING).read(children, bare=False, opening=opening, closing=len('\n"@'))


def read_word(children: Children, *, expand: bool = True) -> nodes.Expression:
    first = children[0]
    if len(children) == 1 and not _IN_WORD.search(first.value):
        return nodes.String(first.start_pos, first.end_pos, first.value, True)
    return _Expansion(_IN_WORD, expand=expand).read(children, bare=True)


def _single_quoted(text: str) -> str:
    return _DOUBLED_SINGLE_QUOTE.sub(r"\1", text[1:-1])


def _unescape(escape: str) -> str:
    if len(escape) <= 2:
        return _ESCAPES.get(escape[1:], escape[1:])
    code_point = int(escape[3:-1], 16)
    return chr(code_point) if code_point <= sys.maxunicode else escape[1:]


class _Expansion:
    """Gathers the parts of one string or word. A string in double quotes is a word that is quoted throughout."""

    def __init__(self, special: re.Pattern[str], *, expand: bool = True) -> None:
        self._special = special
        self._expand = expand
        self._parts: list[nodes.Expression] = []
        self._text: list[str] = []
        self._desktop_text: list[str] = []
        self._text_start = 0

    def read(self, children: Children, *, bare: bool, opening: int = 0, closing: int = 0) -> nodes.Expression:
        """`children` holds text tokens. One that ends in `$(` is followed by the statements and their `)`."""
        start, end = span(children)
        self._text_start = start
        pieces = iter(children)
        for token in pieces:
            opens_code = token.type.endswith(_OPENS_CODE)
            self._scan(token.value, token.start_pos, opening, len(token.value) - (len("$(") if opens_code else closing))
            opening = 0
            if opens_code:
                code, bracket = next(pieces), next(pieces)
                statements = code.value if isinstance(code, Token) else code
                self._add_code(statements, token.end_pos - len("$("), bracket.end_pos)
        if not self._parts:
            return self._take_text(start, end, bare)
        self._end_text(end)
        return nodes.ExpandableString(start, end, self._parts, bare)

    def _scan(self, text: str, offset: int, position: int, stop: int) -> None:
        while found := self._special.search(text, position, stop):
            self._add_text(text[position : found.start()])
            position, piece = found.end(), found[0]
            match found.lastgroup:
                case "variable" if self._expand:
                    self._add_part(read_variable(piece, offset + found.start()))
                case "variable":
                    self._add_text(piece)
                case "escape":
                    self._text.append(_unescape(piece))
                    self._desktop_text.append(piece[1:] if piece[1:2] in ("e", "u") else self._text[-1])
                case "literal":
                    self._add_text(_single_quoted(piece))
                case "doubled":
                    self._add_text(piece[1])
                case _:
                    self._special = _IN_WORD if self._special is _IN_QUOTES else _IN_QUOTES
        self._add_text(text[position:stop])

    def _add_text(self, text: str) -> None:
        if text:
            self._text.append(text)
            self._desktop_text.append(text)

    def _add_code(self, statements: list[nodes.Statement], start: int, end: int) -> None:
        if self._expand:
            self._add_part(nodes.SubExpression(start, end, nodes.Block(start, end, statements)))
        else:
            self._add_text("$(...)")

    def _add_part(self, part: nodes.Expression) -> None:
        self._end_text(part.start)
        self._parts.append(part)
        self._text_start = part.end

    def _end_text(self, end: int) -> None:
        if self._text:
            self._parts.append(self._take_text(self._text_start, end, False))

    def _take_text(self, start: int, end: int, bare: bool) -> nodes.String:
        value, desktop_value = "".join(self._text), "".join(self._desktop_text)
        self._text, self._desktop_text = [], []
        return nodes.String(start, end, value, bare, None if desktop_value == value else desktop_value)
