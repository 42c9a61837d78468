"""Fitting text into columns of a terminal, where some characters take two."""

from __future__ import annotations

import re
from collections.abc import Iterator

from interpreter import ambient

ELLIPSIS = "…"
_LINE_END = re.compile(r"\r?\n")
_WORD = re.compile(r"[^ \t]*[ \t]|[^ \t]+")


def span(text: str) -> int:
    """How many columns the text takes."""
    if text.isascii():
        return len(text)
    from unicodedata import east_asian_width

    return len(text) + sum(east_asian_width(character) in ("W", "F") for character in text)


def pad(text: str, width: int, align: str, *, trailing: bool = True) -> str:
    spare = width - span(text)
    before = spare if align == "right" else spare // 2 if align == "center" else 0
    return " " * before + text + " " * (spare - before) * trailing


def cut(text: str, width: int, align: str) -> str:
    """The text on one line of at most `width` columns."""
    if span(text) <= width and "\n" not in text and "\r" not in text:
        return text
    text = _masked(text)
    line = re.split(r"[\r\n]", text, maxsplit=1)[0]
    if line != text:
        line += ELLIPSIS
    if span(line) <= width:
        return line
    mark = ELLIPSIS if width > 1 else ""
    if align == "right":
        return mark + _head(line[::-1], width - len(mark))[::-1]
    return _head(line, width - len(mark)) + mark


def fill(text: str, width: int, align: str) -> str:
    """The text on one line of exactly `width` columns."""
    if len(text) <= width and align != "center" and text.isascii() and text.isprintable():
        return text.ljust(width) if align == "left" else text.rjust(width)
    return pad(cut(text, width, align), width, align)


def wrap(text: str, width: int | None) -> list[str]:
    """The text on lines of at most `width` columns, broken between words where it can be."""
    lines = _LINE_END.split(text)
    if width is None or all(span(line) <= width for line in lines):
        return lines
    return [piece for line in _LINE_END.split(_masked(text)) for piece in _break(line, width)]


def _break(text: str, width: int) -> Iterator[str]:
    line, room = "", width
    for word in _WORD.findall(text):
        size = span(word)
        for piece in word if size > width else (word,):
            size = span(piece)
            if size > room and line:
                yield line
                line, room = "", width
            line += piece
            room -= size
    yield line


def _head(text: str, width: int) -> str:
    text = text[:width]
    while text and span(text) > width:
        text = text[:-1]
    return text


def _masked(text: str) -> str:
    """A secret that is cut or broken could no longer be recognised when the text reaches a log."""
    session = ambient.current()
    return session.job.secrets.mask(text) if session else text


def share_out(widths: list[int], line: int) -> list[int]:
    """Give the columns whose width is 0 equal parts of what the others leave, then fit them all on the line."""
    loose = [index for index, width in enumerate(widths) if not width]
    widths = list(widths)
    if loose:
        each, extra = divmod(max(line - sum(widths) - len(widths) + 1, 0), len(loose))
        for rank, index in enumerate(loose):
            widths[index] = max(each + (rank < extra), 1)
    while widths and (excess := sum(widths) + len(widths) - 1 - line) > 0:
        if widths[-1] > excess:
            widths[-1] -= excess
        else:
            widths.pop()
    return widths
