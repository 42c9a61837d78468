"""Sets with a row for each job, filtered and ordered by the database.

A page is found in one of three ways, and the planner is not asked to choose, since it cannot know which is right:

1. If an index shows that few jobs can pass the filter, only those are read and sorted.
2. Otherwise the first few thousand rows in the wanted order are read, which usually fills the page.
3. Failing that, all that can pass are read in the order they are stored, and sorted.
"""

from __future__ import annotations

import operator
import string
from collections.abc import Callable, Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy import ColumnElement

from runtime.database import Database
from runtime.schema.jobs import jobs
from smaflow.web.odata.edm import Kind
from smaflow.web.odata.expressions import EVERYTHING, Constant, Expression, all_of, following
from smaflow.web.odata.model import EntitySet, Order, Property, Row, Selection
from smaflow.web.visit import Visit

Sql = ColumnElement[Any]
Narrow = Callable[[Visit, Expression], Sql | None]
"""Gives a condition that an index can answer, and that holds for each row that passes the filter."""

_FEW = 1_000
_ROWS_READ_FOR_EACH_WANTED = 40
_TYPES: dict[Kind, Any] = {Kind.BOOLEAN: sa.Boolean, Kind.INT32: sa.BigInteger, Kind.TIME: sa.Double}
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)  # As far as SQL's lower() goes.
_BLANK = sa.literal_column("''", sa.Text)
_OPERATIONS: dict[str, Callable[..., Sql]] = {
    **{name: getattr(operator, name) for name in ("gt", "ge", "lt", "le")},
    "eq": lambda left, right: left.is_not_distinct_from(right),
    "ne": lambda left, right: left.is_distinct_from(right),
    "substringof": lambda part, text: sa.or_(sa.func.replace(text, part, _BLANK) != text, text.concat(part) == text),
    "startswith": lambda text, part: sa.func.substr(text, 1, sa.func.length(part)) == part,
    "endswith": lambda text, part: sa.func.substr(text, sa.func.length(text) - sa.func.length(part) + 1) == part,
    "length": sa.func.length,
}


class Table:
    """The key is the job's id."""

    page_size = 100

    def __init__(self, narrow: Narrow, *scope: Sql) -> None:
        self._narrow = narrow
        self._scope = scope

    def select(self, visit: Visit, entities: EntitySet, selection: Selection) -> list[Row]:
        where, order, after, skip, limit = selection
        database = visit.installation.database
        visit.installation.jobs.settle()
        columns = sa.select(*map(_value, entities.properties)).select_from(jobs)
        page = columns.where(*self._scope, _test(all_of([where, following(order, after)]))).offset(skip).limit(limit)
        narrowed = self._narrow(visit, where)
        rows = None
        if narrowed is None or _count(database, sa.select(jobs.c.number).where(narrowed).limit(_FEW)) == _FEW:
            rows = _from_the_start(database, page, entities, selection)
        if rows is None:
            rows = database.query(
                page.where(sa.true() if narrowed is None else narrowed).order_by(*map(_sorted, order))
            )
        names = [each.name for each in entities.properties]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def count(self, visit: Visit, entities: EntitySet, where: Expression) -> int:
        conditions = [*self._scope, *([] if where is EVERYTHING else [_test(where)])]
        if (narrowed := self._narrow(visit, where)) is not None:
            conditions.append(narrowed)
        statement = sa.select(sa.func.count()).select_from(jobs).where(*conditions)
        return int(visit.installation.database.query(statement)[0][0])


def among(column: Sql, values: Collection[str]) -> Sql:
    return column.in_([sa.literal(each) for each in values]) if values else sa.false()


def _from_the_start(database: Database, page: sa.Select[Any], entities: EntitySet, selection: Selection) -> Any:
    """The page, if its order has an index and the first rows in that order are enough."""
    (first, descending), *_ = selection.order
    wanted = selection.skip + selection.limit
    if first is entities.key[0] and not descending:
        start = jobs.c.id > (selection.after[0] or "" if selection.after else "")
        edge = sa.select(jobs.c.id).where(start).order_by(jobs.c.id).offset(wanted * _ROWS_READ_FOR_EACH_WANTED)
        if not (beyond := database.query(edge.limit(1))):
            return database.query(page.where(start).order_by(jobs.c.id))
        rows = database.query(page.where(start, jobs.c.id < beyond[0][0]).order_by(jobs.c.id))
    elif first.read is jobs.c.created_at and descending and not selection.after:  # Numbers rise with that time.
        edge = sa.select(jobs.c.number, _value(first)).order_by(jobs.c.number.desc()).offset(wanted * 4)
        if not (beyond := database.query(edge.limit(1))):
            return None
        [(number, time)] = beyond
        newer = page.where(jobs.c.number > number, _value(first) > time)
        rows = database.query(newer.order_by(*map(_sorted, selection.order)))
    else:
        return None
    return rows if len(rows) == selection.limit else None


def _count(database: Database, rows: sa.Select[Any]) -> int:
    return int(database.query(sa.select(sa.func.count()).select_from(rows.subquery()))[0][0])


def _value(property: Property) -> Sql:
    value: Sql = property.read
    return sa.func.round(value * sa.literal_column("1000")) if property.kind is Kind.TIME else value


def _sorted(order: Order) -> Sql:
    value = _translate(order.property)
    return value.desc().nulls_last() if order.descending else value.asc().nulls_first()


def _test(expression: Expression) -> Sql:
    """Never null, so that `not` gives exactly the other rows."""
    return sa.func.coalesce(_translate(expression), sa.false(), type_=sa.Boolean)


def _translate(expression: Expression) -> Sql:
    """No index can answer what this gives, which leaves the choice of one to the caller."""
    if isinstance(expression, Constant):
        value = expression.value.translate(_ASCII_LOWER) if type(expression.value) is str else expression.value
        return sa.cast(sa.bindparam(None, value), _TYPES.get(expression.kind.family, sa.Text))
    if isinstance(expression, Property):
        value = _value(expression)
        if expression.kind is Kind.GUID:
            return value.concat(_BLANK)
        return sa.func.lower(value, type_=sa.Text) if expression.kind is Kind.STRING else value
    operands: Sequence[Expression] = expression.operands
    if expression.name in ("and", "or"):
        return (sa.and_ if expression.name == "and" else sa.or_)(*map(_translate, operands))
    if expression.name == "not":
        return sa.not_(_test(operands[0]))
    is_test = [each.kind is Kind.BOOLEAN and not isinstance(each, Constant) for each in operands]
    return _OPERATIONS[expression.name](
        *(_test(each) if tests else _translate(each) for each, tests in zip(operands, is_test, strict=True))
    )
