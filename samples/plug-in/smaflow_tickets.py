"""A help desk for runbooks. It stands for any system that has a Python library and no PowerShell module."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from smaflow import Context, Param, cmdlet

Priority = Literal["Low", "Normal", "High"]
Desk = Annotated[Path, Param(help="The help desk's database file.")]


@dataclass
class Ticket:
    id: int
    title: str
    priority: Priority
    opened_at: datetime


@contextmanager
def _opened(desk: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(desk)) as database, database:
        database.execute(
            "CREATE TABLE IF NOT EXISTS tickets (id INTEGER PRIMARY KEY AUTOINCREMENT, title, priority, at)"
        )
        yield database


@cmdlet("New-Ticket", effects="changes")
def new_ticket(
    title: Annotated[str, Param(position=0, pipeline=True, help="What is wrong.")],
    desk: Desk,
    priority: Priority = "Normal",
) -> Ticket:
    """Opens a ticket."""
    now = datetime.now(UTC)
    with _opened(desk) as database:
        added = database.execute("INSERT INTO tickets VALUES (NULL, ?, ?, ?)", (title, priority, now.isoformat()))
    return Ticket(added.lastrowid or 0, title, priority, now)


@cmdlet("Get-Ticket", effects="reads")
def get_ticket(desk: Desk) -> Iterator[Ticket]:
    """Gets the open tickets, the oldest first."""
    with _opened(desk) as database:
        rows = database.execute("SELECT * FROM tickets ORDER BY id").fetchall()
    for number, title, priority, opened_at in rows:
        yield Ticket(number, title, priority, datetime.fromisoformat(opened_at))


@cmdlet("Close-Ticket", effects="changes", should_process=True)
def close_ticket(context: Context, id: Annotated[int, Param(position=0, by_name=True)], desk: Desk) -> None:
    """Closes a ticket."""
    if context.should_process(f"ticket {id}", "Close"):
        with _opened(desk) as database:
            if not database.execute("DELETE FROM tickets WHERE id = ?", (id,)).rowcount:
                raise ValueError(f"There is no open ticket {id}.")


@cmdlet("Measure-Ticket", effects="none")
def measure_ticket(tickets: Annotated[Iterable[Ticket], Param(pipeline=True)]) -> dict[str, int]:
    """Counts tickets by priority."""
    return dict(Counter(ticket.priority for ticket in tickets))
