"""What jobs start from. A schedule's link is the context of all the jobs that it starts. Any other job is its own."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import sqlalchemy as sa

from interpreter.dotnet.types import type_of
from runtime import launching
from runtime.access.model import Role
from runtime.errors import NotFound
from runtime.jobs.store import Filter
from runtime.schedules import linking
from runtime.schema.jobs import jobs
from smaflow.web.odata.edm import ZERO
from smaflow.web.odata.expressions import EVERYTHING, Expression, all_of, following
from smaflow.web.odata.listing import evaluate, in_order, possible, row_of
from smaflow.web.odata.model import EntitySet, Link, Order, Row, Selection
from smaflow.web.odata.sets.jobs import constant
from smaflow.web.odata.sets.shorthand import guid, string
from smaflow.web.odata.table import Sql, Table, among
from smaflow.web.odata.values import masked_text
from smaflow.web.problems import Problem
from smaflow.web.secrets import asset_secrets
from smaflow.web.visit import Visit

_MOST_OPENED = 2_000
_CONTEXTS_A_QUERY = 100


def _narrow(visit: Visit, where: Expression) -> Iterator[Sql]:
    if (ids := possible(where, "JobContextID")) is not None:
        yield among(jobs.c.id, ids)
    elif possible(where, "ScheduleID") is not None:
        yield sa.false()
    elif (ids := possible(where, "RunbookVersionID")) is not None:
        runbooks = visit.installation.runbooks
        with suppress(NotFound):  # Jobs outlive their runbook.
            names = {runbooks.find(runbooks.version(id).runbook_id).name.lower() for id in ids}
            yield among(jobs.c.folded_name, names)


class _Contexts:
    """The few that jobs share, in their places among the many that are one job's own."""

    page_size = Table.page_size
    _own = Table(_narrow, jobs.c.context_id.is_(None))

    def select(self, visit: Visit, entities: EntitySet, selection: Selection) -> list[Row]:
        where, order, after, skip, limit = selection
        shared = self._shared(visit, all_of([where, following(order, after)]))
        passed = max(0, skip - len(shared))
        own = self._own.select(visit, entities, selection._replace(skip=passed, limit=skip - passed + limit))
        return in_order(shared + own, order)[skip - passed :][:limit]

    def count(self, visit: Visit, entities: EntitySet, where: Expression) -> int:
        return len(self._shared(visit, where)) + self._own.count(visit, entities, where)

    def _shared(self, visit: Visit, where: Expression) -> list[Row]:
        installation = visit.installation
        found = {id: (version, None) for id, version in installation.database.rows("list_shared_contexts")}
        found |= {id: (version, schedule) for id, version, schedule in installation.database.rows("list_link_contexts")}
        rows = (
            {"JobContextID": id, "RunbookVersionID": version or ZERO, "TenantID": ZERO, "ScheduleID": schedule}
            for id, (version, schedule) in found.items()
        )
        return [row for row in rows if evaluate(where, row)]


_CONTEXTS = EntitySet(
    "JobContexts",
    "JobContext",
    _Contexts(),
    [
        guid("JobContextID", jobs.c.id),
        guid("RunbookVersionID", sa.func.coalesce(jobs.c.version_id, constant(ZERO))),
        guid("TenantID", constant(ZERO)),
        guid("ScheduleID", sa.cast(sa.null(), sa.Text), nullable=True),
    ],
    links=[
        Link("RunbookVersion", "RunbookVersions", "RunbookVersionID"),
        Link("JobParameters", "JobParameters", "JobContextID", many=True),
        Link("Schedule", "Schedules", "ScheduleID"),
    ],
)


class _Parameter(NamedTuple):
    context_id: str
    name: str
    value: str | None
    type: str


class _Parameters:
    """They are encrypted, so each context's must be opened, and one request may open only so many."""

    page_size = Table.page_size

    def select(self, visit: Visit, entities: EntitySet, selection: Selection) -> list[Row]:
        where, order, after, skip, limit = selection
        is_by_key = list(order) == list(map(Order, entities.key))
        first = after[0] if after and is_by_key else None
        rows = self._rows(visit, entities, all_of([where, following(order, after)]), first)
        return list(islice(rows if is_by_key else in_order(rows, order), skip, skip + limit))

    def count(self, visit: Visit, entities: EntitySet, where: Expression) -> int:
        return sum(1 for _ in self._rows(visit, entities, where, None))

    def _rows(self, visit: Visit, entities: EntitySet, where: Expression, first: str | None) -> Iterator[Row]:
        secrets = cache(lambda: asset_secrets(visit.installation))
        for opened, id in enumerate(_context_ids(visit, possible(where, "JobContextID"), first)):
            if opened == _MOST_OPENED:
                raise Problem(400, f"That needs the parameters of over {_MOST_OPENED:,} jobs. Filter by JobContextID.")
            for name, value in sorted(_parameters_of(visit, id).items(), key=lambda each: each[0].lower()):
                text = masked_text(name, value, secrets()) if visit.may(Role.OPERATOR) else None
                kind = "System.Object" if value is None else type_of(value).name
                if evaluate(where, row := row_of(entities, _Parameter(id, name, text, kind))):
                    yield row


def _context_ids(visit: Visit, named: set[str] | None, first: str | None) -> Iterator[str]:
    """In order, from `first` on."""
    if named is not None:
        yield from sorted(named)
        return
    yield from [first] if first else []
    selection = Selection(EVERYTHING, [Order(_CONTEXTS.key[0])], [first] if first else [], limit=_CONTEXTS_A_QUERY)
    while ids := [row["JobContextID"] for row in _CONTEXTS.source.select(visit, _CONTEXTS, selection)]:
        yield from ids
        selection = selection._replace(after=ids[-1:])


def _parameters_of(visit: Visit, context_id: str) -> dict[str, Any]:
    installation = visit.installation
    with suppress(NotFound):
        if link := installation.schedules.get_link(context_id):
            return linking.parameters_of(visit.host, link)
    with suppress(NotFound):
        job = installation.jobs.find(context_id)
        return {} if job.context_id else launching.parameters_of(visit.host, job)
    last = next(installation.jobs.newest_first(Filter(context_id=context_id)), None)
    return launching.parameters_of(visit.host, last) if last else {}


SETS = [
    _CONTEXTS,
    EntitySet(
        "JobParameters",
        "JobParameter",
        _Parameters(),
        [
            guid("JobContextID", "context_id"),
            string("Name", "name"),
            string("Value", "value", nullable=True),
            string("Type", "type"),
        ],
        key_length=2,
        links=[Link("JobContext", "JobContexts", "JobContextID")],
    ),
]
