"""Lists, as tables for people and as JSON for programs."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, TypeVar

import click

from smaflow.cli.terminal import Terminal, one_line

T = TypeVar("T")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def print_json_list(terminal: Terminal, objects: Iterable[dict[str, Any]]) -> None:
    """An array with an object on each line, written as they come."""
    terminal.out.write("[")
    for place, each in enumerate(objects):
        terminal.out.write(f"{',' if place else ''}\n  {json.dumps(each)}")
    terminal.out.write("\n]\n")


def print_table(
    terminal: Terminal, items: Sequence[T], cells: dict[str, Callable[[T], object]], when_empty: str
) -> None:
    """`cells` has a heading for each column, and what to show under it."""
    if not items:
        return terminal.say(when_empty)
    rows = [[str(cell(item)) for cell in cells.values()] for item in items]
    return terminal.print("\n".join(columns([list(cells), *rows])))


def columns(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in cells]


def local(time: float | None) -> str:
    return "" if time is None else datetime.fromtimestamp(time).strftime("%Y-%m-%d %H:%M:%S")


def iso(time: float | None) -> str | None:
    return None if time is None else datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds")
