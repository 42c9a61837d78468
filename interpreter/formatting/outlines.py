"""Format-Custom's text: an object as a class, with its properties nested inside."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from interpreter.dotnet.types import type_of
from interpreter.formatting.cells import enumeration_limit, is_scalar, parts_of, plain_text
from interpreter.formatting.fitting import ELLIPSIS
from interpreter.formatting.formatter import own_columns, read_column
from interpreter.formatting.views import Column
from interpreter.limits import DeepObjects


def outline(value: Any, columns: list[Column] | None, depth: int) -> Iterator[str]:
    """The lines for an object that is not a plain value. Below `depth` levels, objects are shown as their text."""
    return _class(value, columns, depth, "", DeepObjects(depth))


def _class(value: Any, columns: list[Column] | None, depth: int, margin: str, deep: DeepObjects) -> Iterator[str]:
    yield f"{margin}class {type_of(value).short_name}"
    yield margin + "{"
    for column in own_columns(value) if columns is None else columns:
        part = read_column(value, column)
        if _is_leaf(part, depth):
            yield from _indented(f"{column.label} = {plain_text(part)}", margin + "  ")
        else:
            yield f"{margin}  {column.label} = "
            yield from _nested(part, depth, margin + "    ", deep)
    yield margin + "}"


def _is_leaf(value: Any, depth: int) -> bool:
    return depth <= 0 or value is None or is_scalar(value) or (parts_of(value) is None and not own_columns(value))


def _indented(text: str, margin: str) -> list[str]:
    return [margin + line for line in text.split("\n")]


def _nested(value: Any, depth: int, margin: str, deep: DeepObjects) -> Iterator[str]:
    if depth < deep.below:
        deep.add()
    parts = parts_of(value)
    if parts is None:
        yield from _class(value, None, depth - 1, margin, deep)
        return
    limit = enumeration_limit()
    yield margin + "["
    for position, item in enumerate(parts if limit < 0 else islice(parts, limit + 1)):
        if position == limit:
            yield f"{margin}  {ELLIPSIS}"
        elif _is_leaf(item, depth - 1):
            yield from _indented(plain_text(item), margin + "  ")
        else:
            yield from _nested(item, depth - 1, margin + "  ", deep)
    yield from (margin + "]", margin)
