"""Comparing objects by their properties, as Sort-Object, Group-Object, Compare-Object and -Unique all do."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from functools import cmp_to_key
from typing import Any

from cmdlets.objects.calculated import Field, Selection
from interpreter import ambient
from interpreter.conversion import interpolate, net_string, to_str
from interpreter.dotnet.collections.comparers import uniform_keys
from interpreter.dotnet.types import type_of
from interpreter.errors import PSError, unsupported
from interpreter.operators.comparison import compare, operand_key, text_key
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Frozen, Value
from interpreter.values.objects import PSObject
from interpreter.values.scalars import DecoratedString


def check_culture(culture: str | None) -> None:
    if culture and culture.lower() not in ("en", "en-us", "en-gb", "127", "1033", "0x0409"):
        raise unsupported(f"comparing text as the culture '{culture}' does", "Leave out -Culture to compare as en-US.")


def columns_of(selection: Selection, items: Sequence[Any]) -> tuple[list[Field], list[list[Any]]]:
    """The fields, and the value of each for every item. With no properties the items are their own values."""
    if not selection.declared:
        return [], [list(items)]
    fields = selection.declared
    if selection.has_wildcards:
        fields = list({field.name.lower(): field for item in items for field in selection.fields(item)}.values())
    return fields, [list(map(field.read, items)) for field in fields]


def compare_loosely(left: Any, right: Any, case_sensitive: bool) -> int:
    """Values that cannot be compared are compared as text."""
    try:
        return compare(left, right, case_sensitive)
    except PSError as error:
        if error.fatal:
            raise
        return compare_as_text(left, right, case_sensitive)


def compare_as_text(left: Any, right: Any, case_sensitive: bool) -> int:
    return compare(_text(left), _text(right), case_sensitive)


def _text(value: Any) -> str:
    if type(value) is PSObject and "tostring" not in value.names:
        return value.to_string()
    return to_str(value) if value is None or isinstance(value, Array) else net_string(value)


def _is_unordered(value: Any) -> bool:
    return (
        isinstance(value, Value) and value.sort_key() is MISSING and "compareto" not in value.net_type.instance.methods
    )


def plain_keys(values: Sequence[Any], case_sensitive: bool) -> Sequence[Any] | None:
    """Keys that Python can order and hash, if the values are of one kind."""
    keys = uniform_keys(values, case_sensitive)
    if keys is None and all(value is None or _is_unordered(value) for value in values):
        return uniform_keys([None if value is None else _text(value) for value in values], case_sensitive)
    return keys


def sort_keys(values: Sequence[Any], case_sensitive: bool) -> Sequence[Any]:
    keys = plain_keys(values, case_sensitive)
    if keys is not None and keys is not values and None in values:
        # Null belongs between the negative numbers and the others.
        return [
            (-1, key) if isinstance(value, int | float | Decimal) and value < 0 else (0, key)
            for value, key in zip(values, keys, strict=True)
        ]
    if keys is not None:
        return keys
    return list(map(cmp_to_key(lambda left, right: compare_loosely(left, right, case_sensitive)), values))


class _Loose:
    """One of several kinds of value in a column, where `1` equals `'01'`, so that a hash can only tell its kin."""

    __slots__ = ("case_sensitive", "kin", "value")

    def __init__(self, value: Any, kin: int, case_sensitive: bool) -> None:
        self.value = value
        self.kin = kin
        self.case_sensitive = case_sensitive

    def __hash__(self) -> int:
        ambient.session().cancel.check()
        return self.kin

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Loose) and compare_loosely(self.value, other.value, self.case_sensitive) == 0


class _LooseFromRight(_Loose):
    """Converts the earlier value to the type of the later."""

    __slots__ = ()
    __hash__ = _Loose.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Loose) and _Loose.__eq__(other, self)


def _kinship(values: Sequence[Any]) -> list[int]:
    """A number for each value, which is the same for any two that may be equal."""
    try:
        looks = _looks(values)
    except OverflowError:
        looks = None
    if looks is None:
        return [0] * len(values)
    elders = list(range(len(values)))

    def eldest(row: int) -> int:
        while elders[row] != row:
            elders[row] = elders[elders[row]]
            row = elders[row]
        return row

    first_with: dict[Any, int] = {}
    for row, own in enumerate(looks):
        for look in own:
            elders[eldest(row)] = eldest(first_with.setdefault(look, row))
    return list(map(eldest, range(len(values))))


def _looks(values: Sequence[Any]) -> list[list[Any]] | None:
    """What each may be compared as: text, and the one other kind in the column. None if there are more kinds."""
    others = [value for value in values if value is not None and type(value) not in (str, DecoratedString)]
    if any(isinstance(value, Value) and not isinstance(value, Frozen) for value in others):
        return None
    if uniform_keys(others, case_sensitive=False) is None:
        return None
    samples = list({(type(value), type_of(value)): value for value in others}.values())
    looks: list[list[Any]] = []
    has_floats = any(isinstance(sample, float) for sample in samples)
    for value in values:
        looks.append([None] if value is None else [text_key(interpolate(value)), text_key(_text(value))])
        for sample in samples if value is not None else ():
            try:
                key = operand_key(sample, value)
            except PSError as error:
                if error.fatal:
                    raise
                continue
            if isinstance(key, Decimal) and (has_floats or isinstance(value, float)):
                return None  # Beside a Decimal, a Double is rounded.
            looks[-1].append(float(key) if isinstance(key, int | float | Decimal) else key)
    return looks


def equality_keys(
    columns: Sequence[Sequence[Any]], case_sensitive: bool, count: int, *, later_type_wins: bool = False
) -> Sequence[Any]:
    """For each row, a key that is equal to those of the rows with equal values. A missing value equals null."""
    keyed = []
    loose = _LooseFromRight if later_type_wins else _Loose
    for column in columns:
        values = [None if value is MISSING else value for value in column]
        keys = plain_keys(values, case_sensitive)
        if keys is None:
            keys = [loose(value, kin, case_sensitive) for value, kin in zip(values, _kinship(values), strict=True)]
        keyed.append(keys)
    if len(keyed) == 1:
        return keyed[0]
    return list(zip(*keyed, strict=True)) if keyed else [()] * count


def sorted_rows(
    columns: Sequence[Sequence[Any]], descending: Sequence[bool], case_sensitive: bool, count: int
) -> list[int]:
    """The rows' indexes in order. Ties keep their order, and a row that lacks a value comes last either way."""
    order = list(range(count))
    for column, reverse in zip(reversed(columns), reversed(descending), strict=True):
        lacking = [row for row in order if column[row] is MISSING]
        if lacking:
            order = [row for row in order if column[row] is not MISSING]
            keys: Any = dict(zip(order, sort_keys([column[row] for row in order], case_sensitive), strict=True))
        else:
            keys = sort_keys(column, case_sensitive)
        order.sort(key=keys.__getitem__, reverse=reverse)
        order += lacking
    return order


def first_of_each(rows: Sequence[int], keys: Sequence[Any]) -> list[int]:
    firsts: dict[Any, int] = {}
    for row in rows:
        firsts.setdefault(keys[row], row)
    return list(firsts.values())
