"""Sets that a store lists whole, filtered and ordered here."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from smaflow.web.odata.edm import Kind
from smaflow.web.odata.expressions import Call, Constant, Expression, all_of, following
from smaflow.web.odata.model import RECORD, SUBTYPE, EntitySet, Order, Property, Row, Selection
from smaflow.web.visit import Visit

_WITHOUT_NULLS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("gt", "ge", "lt", "le")},
    "substringof": lambda part, text: part in text,
    "startswith": str.startswith,
    "endswith": str.endswith,
    "length": len,
}


def evaluate(expression: Expression, row: Row) -> Any:
    match expression:
        case Constant(value):
            return _folded(value)
        case Property(name):
            return _folded(row[name])
    values = (evaluate(each, row) for each in expression.operands)
    match expression.name:
        case "and":
            return all(values)
        case "or":
            return any(values)
        case "not":
            return not next(values)
        case "eq" | "ne":
            return (next(values) == next(values)) == (expression.name == "eq")
    operands = list(values)
    if None in operands:
        return False if expression.kind is Kind.BOOLEAN else None
    return _WITHOUT_NULLS[expression.name](*operands)


def possible(where: Expression, name: str, domain: Collection[Any] = ()) -> set[Any] | None:
    """The only values, in lower case, that the property can have in the rows that pass. None is any."""
    if domain and _names_in(where) <= {name}:
        return {_folded(value) for value in domain if evaluate(where, {name: value})}
    match where:
        case Constant(False):
            return set()
        case Call("eq", [Property(found), Constant(value)] | [Constant(value), Property(found)]) if found == name:
            return {_folded(value)} - {None} if value is not None else None
        case Call("and" | "or" as joint, terms):
            sets = [possible(each, name, domain) for each in terms]
            known = [each for each in sets if each is not None]
            if known and (joint == "and" or len(known) == len(sets)):
                return set.intersection(*known) if joint == "and" else set.union(*known)
    return None


def in_order(rows: Iterable[Row], order: Sequence[Order]) -> list[Row]:
    ordered = list(rows)
    for property, descending in reversed(order):
        ordered.sort(key=partial(_rank, property.name), reverse=descending)
    return ordered


def row_of(entities: EntitySet, record: Any) -> Row:
    row: Row = {RECORD: record}
    for name, kind, read, _, _ in entities.properties:
        value = operator.attrgetter(read)(record) if isinstance(read, str) else read(record)
        row[name] = round(value * 1000) if kind is Kind.TIME and value is not None else value
    return row


class Listing:
    page_size = 1_000
    """Some clients read only the first page."""

    def __init__(
        self, load: Callable[[Visit, Expression], Iterable[Any]], subtype: Callable[[Any], str] | None = None
    ) -> None:
        """`load` gives records. It is shown the filter, in case it can spare itself some."""
        self._load = load
        self._subtype = subtype

    def select(self, visit: Visit, entities: EntitySet, selection: Selection) -> list[Row]:
        where, order, after, skip, limit = selection
        rows = in_order(self._rows(visit, entities, all_of([where, following(order, after)])), order)
        return list(islice(rows, skip, skip + limit))

    def count(self, visit: Visit, entities: EntitySet, where: Expression) -> int:
        return sum(1 for _ in self._rows(visit, entities, where))

    def _rows(self, visit: Visit, entities: EntitySet, where: Expression) -> Iterator[Row]:
        for record in self._load(visit, where):
            row = row_of(entities, record)
            if self._subtype:
                row[SUBTYPE] = self._subtype(record)
            if evaluate(where, row):
                yield row


def _folded(value: Any) -> Any:
    return value.lower() if type(value) is str else value


def _rank(name: str, row: Row) -> tuple[Any, ...]:
    return () if row[name] is None else (_folded(row[name]),)


def _names_in(expression: Expression) -> set[str]:
    if isinstance(expression, Call):
        return {name for each in expression.operands for name in _names_in(each)}
    return {expression.name} if isinstance(expression, Property) else set()
