"""Sets with a row for each job, filtered and ordered by the database.

A page is found in one of three ways, and the planner is not asked to choose, since it cannot know which is right:

1. If an index shows that few jobs can pass the filter, only those are read and sorted.
2. Otherwise if the wanted order has an index, its first rows are read, which usually fills the page.
3. Failing that, all that can pass are read and sorted.
"""

from __future__ import annotations

import operator
import string
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy import ColumnElement

from runtime.database import Database
from runtime.schema.jobs import jobs
from smaflow.web.odata.edm import Kind
from smaflow.web.odata.expressions import EVERYTHING, Call, Constant, Expression, all_of, following, terms_of
from smaflow.web.odata.model import EntitySet, Order, Property, Row, Selection
from smaflow.web.visit import Visit

Sql = ColumnElement[Any]
Narrow = Callable[[Visit, Expression], Iterable[Sql]]
"""Gives conditions that an index can answer, and that hold for each row that passes the filter."""

_FEW = 1_000
_MOST_ALTERNATIVES = 8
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
    """The key is the job's id, and each time is a column with an index."""

    page_size = 100

    def __init__(self, narrow: Narrow, *scope: Sql) -> None:
        self._narrow = narrow
        self._scope = scope

    def select(self, visit: Visit, entities: EntitySet, selection: Selection) -> list[Row]:
        where, order, after, skip, limit = selection
        database = visit.installation.database
        visit.installation.jobs.settle()
        passing = sa.select(jobs.c.number).where(*self._scope, _test(all_of([where, following(order, after)])))
        page = passing.offset(skip).limit(limit).correlate(None)
        narrowed, are_few = self._narrowest(visit, where)
        rows = None if are_few else _from_the_start(database, page, entities, selection)
        if rows is None:
            rows = _read(database, page.where(narrowed), entities, order)
        names = [each.name for each in entities.properties]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def count(self, visit: Visit, entities: EntitySet, where: Expression) -> int:
        conditions = [] if where is EVERYTHING else [_test(where), self._narrowest(visit, where)[0]]
        statement = sa.select(sa.func.count()).select_from(jobs).where(*self._scope, *conditions)
        return int(visit.installation.database.query(statement)[0][0])

    def _narrowest(self, visit: Visit, where: Expression) -> tuple[Sql, bool]:
        """With whether it leaves few rows."""
        ways = self._ways(visit, where)
        for term in terms_of(where):
            match term:
                case Call("or", choices) if len(choices) <= _MOST_ALTERNATIVES:
                    if all(sides := [self._ways(visit, each) for each in choices]):
                        ways.append(either(*(side[0] for side in sides)))
        for way in ways:
            if _count(visit.installation.database, sa.select(jobs.c.number).where(way).limit(_FEW)) < _FEW:
                return way, True
        return ways[0] if ways else sa.true(), False

    def _ways(self, visit: Visit, where: Expression) -> list[Sql]:
        return [*self._narrow(visit, where), *_time_spans(where)]


def among(column: Sql, values: Collection[str]) -> Sql:
    return column.in_([sa.literal(each) for each in values]) if values else sa.false()


def either(*conditions: Sql) -> Sql:
    """An `or` whose sides each use their own index."""
    return jobs.c.number.in_(
        sa.union_all(*(sa.select(jobs.c.number).where(each).correlate(None) for each in conditions))
    )


def _time_spans(where: Expression) -> list[Sql]:
    spans: dict[str, list[Sql]] = {}
    for term in terms_of(where):
        match term:
            case Call(
                "gt" | "ge" | "lt" | "le" | "eq" as side, [Property() as time, Constant(int() | float() as value)]
            ):
                if time.kind is Kind.TIME:
                    sides = (True, False) if side == "eq" else (side.startswith("l"),)
                    spans.setdefault(time.name, []).extend(_around(time, value, before=each) for each in sides)
    return [sa.and_(*bounds) for bounds in spans.values()]


def _around(time: Property, milliseconds: float, *, before: bool) -> Sql:
    """All that may round to that time, and whatever lies before it, or after it."""
    column: Sql = time.read
    return column < (milliseconds + 1) / 1000 if before else column > (milliseconds - 1) / 1000


def _from_the_start(database: Database, page: sa.Select[Any], entities: EntitySet, selection: Selection) -> Any:
    """The page, if its order has an index and the first rows in that order are enough."""
    (first, descending), after, wanted = selection.order[0], selection.after, selection.skip + selection.limit
    column: Sql = first.read
    walk = column.desc() if descending else column.asc()
    if None in after[:1]:
        return None
    if first is entities.key[0]:
        start = (column < after[0] if descending else column > after[0]) if after else sa.true()
        edge = sa.select(column).where(start).order_by(walk).offset(wanted * _ROWS_READ_FOR_EACH_WANTED).limit(1)
        within = [column > id if descending else column < id for (id,) in database.query(edge)]
        whole = page.with_only_columns(*map(_value, entities.properties))
        rows = database.query(whole.where(start, *within).order_by(walk))
        return rows if len(rows) == selection.limit or not within else None
    if first.kind is Kind.TIME and (descending or not first.nullable):  # Nulls would come first.
        start = _around(first, after[0], before=descending) if after else column.is_not(None)
        edge = sa.select(_value(first)).where(start).order_by(walk).limit(1)
        for share in (4, _ROWS_READ_FOR_EACH_WANTED):  # All of a window is read, so a small one is tried first.
            for (time,) in database.query(edge.offset(wanted * share)):
                nearer = _value(first) > time if descending else _value(first) < time
                window = page.where(start, _around(first, time, before=not descending), nearer)
                if len(rows := _read(database, window, entities, selection.order)) == selection.limit:
                    return rows
    return None


def _read(database: Database, page: sa.Select[Any], entities: EntitySet, order: Sequence[Order]) -> list[Any]:
    """Only numbers are sorted, so that properties are worked out for the page alone."""
    keys = list(map(_sorted, order))
    whole = sa.select(*map(_value, entities.properties)).where(jobs.c.number.in_(page.order_by(*keys)))
    return database.query(whole.order_by(*keys))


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
