"""Group-Object."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any

from cmdlets.objects.calculated import Selection, report_to
from cmdlets.objects.common import INPUT
from cmdlets.objects.keys import check_culture, columns_of, equality_keys, sorted_rows
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import bare_string, net_string, to_str
from interpreter.dotnet.collections.lists import Collection
from interpreter.dotnet.collections.results import GROUP_INFO, GROUP_INFO_NO_ELEMENT, Result
from interpreter.dotnet.types import TYPES_BY_CLASS, type_of
from interpreter.errors import PSError, net_error
from interpreter.values.arrays import Array, ArrayList
from interpreter.values.base import MISSING, Value
from interpreter.values.tables import Hashtable

Group = tuple[list[Any], list[Any]]
"""The values that its objects share, and the objects."""


@cmdlet("Group-Object", input=INPUT)
def group_object(
    call: Call,
    *,
    property: Annotated[list[Any] | None, Param(position=0)] = None,
    no_element: bool = False,
    as_hash_table: Annotated[bool, Param(aliases="AHT")] = False,
    as_string: bool = False,
    culture: str | None = None,
    case_sensitive: bool = False,
) -> Sink:
    """Groups the objects that have the same value for the given properties."""
    check_culture(culture)
    if as_string and not as_hash_table:
        raise _cannot_run("the AsString parameter requires that you specify the AsHashtable parameter")
    if as_hash_table and not as_string and len(property or ()) > 1:
        raise _cannot_run(
            "using the AsHashTable parameter with more than one property requires adding the AsString parameter"
        )
    selection = Selection(call, property or (), on_error=report_to(call))
    received: list[Any] = []

    def end() -> None:
        items = [item for item in received if item is not None]
        _, columns = columns_of(selection, items)
        groups = _groups(columns, items, case_sensitive)
        if not call.dialect.groups_in_first_seen_order and all(map(_is_of_one_type, columns)):
            groups = _in_order(groups, case_sensitive)
        if not as_hash_table:
            for group in groups:
                call.emit(_group_info(group, no_element))
        elif groups:
            call.emit(_table(groups, as_string, case_sensitive))

    return Sink(received.append, end)


def _cannot_run(reason: str) -> PSError:
    message = f"The command cannot be run because {reason}."
    return net_error("System.ArgumentException", message, "ArgumentException", category="InvalidArgument")


def _groups(columns: list[list[Any]], items: list[Any], case_sensitive: bool) -> list[Group]:
    groups: dict[Any, Group] = {}
    for row, key in enumerate(equality_keys(columns, case_sensitive, len(items))):
        group = groups.get(key)
        if group is None:
            group = groups[key] = [column[row] for column in columns], []
        group[1].append(items[row])
    return list(groups.values())


def _is_of_one_type(column: list[Any]) -> bool:
    """PowerShell sorts the groups only if this holds of each property. An Int32 and a Double are two types."""
    samples: Iterable[Any] = dict(zip(map(type, column), column, strict=True)).values()
    if any(isinstance(sample, Value) and type(sample) not in TYPES_BY_CLASS for sample in samples):
        samples = column  # One class may stand for several types, as that of enums does.
    return len({type_of(sample) for sample in samples if sample is not None and sample is not MISSING}) < 2


def _in_order(groups: list[Group], case_sensitive: bool) -> list[Group]:
    columns = list(zip(*(values for values, _ in groups), strict=True))
    return [groups[row] for row in sorted_rows(columns, [False] * len(columns), case_sensitive, len(groups))]


def _name(values: list[Any], items: list[Any]) -> str:
    return ", ".join(_value_text(value, items[0]) for value in values if value is not None and value is not MISSING)


def _value_text(value: Any, item: Any) -> str:
    if isinstance(value, str):
        return to_str(value)
    if isinstance(value, Array):
        return _braced(value)
    if value is item:
        return net_string(value)
    if isinstance(value, Hashtable):
        from interpreter.dotnet.collections.pairs import entries_of

        return _braced(entries_of(value))
    return bare_string(value)


def _braced(parts: Iterable[Any]) -> str:
    return "{" + ", ".join(map(bare_string, parts)) + "}"


def _group_info(group: Group, no_element: bool) -> Result:
    values, items = group
    return Result(
        GROUP_INFO_NO_ELEMENT if no_element else GROUP_INFO,
        Values=ArrayList(None if value is MISSING else value for value in values),
        Count=len(items),
        Group=Collection(() if no_element else items),
        Name=_name(values, items),
    )


def _table(groups: list[Group], as_string: bool, case_sensitive: bool) -> Hashtable:
    table = Hashtable()
    table.case_sensitive = case_sensitive
    for values, items in groups:
        key = _name(values, items) if as_string else next(iter(values), None)
        if key is None or key is MISSING or key in table:
            message = (
                "The objects grouped by this property cannot be expanded because there is a key duplication. "
                "Provide a valid value for the property, and then try again."
            )
            raise net_error("System.Exception", message, message, category="InvalidArgument")
        table.put(key, Collection(items))
    return table
