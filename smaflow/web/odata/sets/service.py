"""Statistics, settings and the deployment."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from runtime.states import OWNED, State
from smaflow.web.odata.edm import ZERO
from smaflow.web.odata.expressions import Expression, equal
from smaflow.web.odata.listing import Listing, possible
from smaflow.web.odata.model import EntitySet, Link, Order, Row, Selection, Writes
from smaflow.web.odata.sets.shorthand import always, guid, integer, string, time
from smaflow.web.problems import Problem
from smaflow.web.visit import Visit

_COUNTED = {
    "CompletedCount": {State.COMPLETED},
    "FailedCount": {State.FAILED},
    "RunningCount": OWNED,
    "TotalJobCount": set(State),
    "SuspendedCount": {State.SUSPENDED},
    "StoppedCount": {State.STOPPED},
}


class _Statistics(NamedTuple):
    runbook_id: str
    counts: Counter[str]
    last_start: float | None


def _statistics(visit: Visit, where: Expression) -> Iterator[_Statistics]:
    installation, ids = visit.installation, possible(where, "RunbookID")
    installation.jobs.settle()
    database = installation.database
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    starts: defaultdict[str, list[float]] = defaultdict(list)
    with database.snapshot():
        names = "list_tallies", "count_open_by_runbook"
        if ids is None:
            rows = [row for name in names for row in database.rows(name)]
        else:
            rows = [row for name in names for id in ids for row in database.rows(f"{name} of one", runbook_id=id)]
        for state, count, started, id in rows:
            counts[id][state] += count
            starts[id] += [started] if started else []
    store = installation.runbooks
    for runbook in store.all() if ids is None else set(filter(None, map(store.get, ids))):
        yield _Statistics(runbook.id, counts[runbook.id], max(starts[runbook.id], default=None))


def _count(states: set[State], statistics: _Statistics) -> int:
    return sum(statistics.counts[state] for state in states)


_STATISTICS = EntitySet(
    "Statistics",
    "Statistics",
    Listing(_statistics),
    [
        guid("RunbookID", "runbook_id"),
        guid("TenantID", always(ZERO), nullable=True),
        *(integer(name, partial(_count, set(states)), nullable=True) for name, states in _COUNTED.items()),
        time("LastStart", "last_start", nullable=True),
    ],
    links=[Link("Runbook", "Runbooks", "RunbookID")],
)


def statistics_of(visit: Visit, runbook: Row, arguments: Row) -> list[Row]:
    if arguments["parameters"]:
        raise Problem(400, "GetStatistics supports no parameters. It counts all of the runbook's stored jobs.")
    [key] = _STATISTICS.key
    return _STATISTICS.source.select(visit, _STATISTICS, Selection(equal(key, runbook["RunbookID"]), [Order(key)]))


class _Setting(NamedTuple):
    name: str
    value: str
    modified_at: float


def _settings(visit: Visit, where: Expression) -> list[_Setting]:
    store = visit.installation.configuration
    times = defaultdict(float, store.modified_at())
    return [_Setting(name, _as_text(value), times[name]) for name, value in store.read().items()]


def _as_text(value: Any) -> str:
    return ",".join(value) if isinstance(value, list) else str(value)


def _change_setting(visit: Visit, row: Row, changes: Row) -> None:
    visit.installation.configuration.change({row["Name"]: changes["Value"] or ""}, visit.actor)


class _Deployed(NamedTuple):
    place: int
    name: str
    created_at: float


def _deployment(visit: Visit, where: Expression) -> list[_Deployed]:
    return [_Deployed(place, *each) for place, each in enumerate(visit.installation.workers.in_effect(), 1)]


SETS = [
    _STATISTICS,
    EntitySet(
        "AdminConfigurations",
        "AdminConfiguration",
        Listing(_settings),
        [string("Name", "name"), string("Value", "value"), time("LastModifiedTime", "modified_at")],
        writes=Writes(update=_change_setting, changeable=["Value"]),
    ),
    EntitySet(
        "Deployment",
        "Deployment",
        Listing(_deployment),
        [
            integer("InstanceId", "place"),
            string("ComputerName", "name"),
            string("LookupName", "name", nullable=True),
            # SMA gave each worker a range of the queue. Here each takes from all of it.
            integer("LowKey", always(0)),
            integer("HighKey", always(2**31 - 1)),
            time("CreationTime", "created_at"),
            time("LastModifiedTime", "created_at"),
        ],
    ),
]
