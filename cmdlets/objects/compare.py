"""Compare-Object."""

from __future__ import annotations

from collections import OrderedDict, deque
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Annotated, Any

from cmdlets.objects.calculated import Selection, report_to
from cmdlets.objects.common import refuse_null
from cmdlets.objects.keys import check_culture, columns_of, equality_keys
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.errors import AUTOMATION, net_error
from interpreter.intrinsics.added import can_decorate, decoratable, put_member, writable_bag
from interpreter.values.base import MISSING, each
from interpreter.values.objects import PSObject

_NO_LIMIT = 2**31 - 1


class Backlog:
    """One side's rows that have found no equal yet, oldest first."""

    def __init__(self, keys: Sequence[Any]) -> None:
        self.keys = keys
        self.rows: OrderedDict[int, None] = OrderedDict()
        self.by_key: dict[Any, deque[int]] = {}

    def add(self, row: int) -> None:
        self.rows[row] = None
        self.by_key.setdefault(self.keys[row], deque()).append(row)

    def take_equal(self, row: int) -> int | None:
        waiting = self.by_key.get(self.keys[row])
        if not waiting:
            return None
        del self.rows[waiting[0]]
        return waiting.popleft()

    def take_beyond(self, window: int) -> Iterator[int]:
        while len(self.rows) > window:
            row, _ = self.rows.popitem(last=False)
            self.by_key[self.keys[row]].remove(row)
            yield row


def pair_off(keys: Sequence[Any], references: int, window: int) -> Iterator[tuple[int, str]]:
    """Walk both sides in step. The first `references` keys are the left side's. Gives each row and its indicator."""
    left, right = Backlog(keys), Backlog(keys)
    for old, new in zip_longest(range(references), range(references, len(keys))):
        if old is not None and new is not None and keys[old] == keys[new]:
            yield old, "=="
            continue
        if new is not None and (equal := left.take_equal(new)) is not None:
            yield equal, "=="
            new = None
        if old is not None and right.take_equal(old) is not None:
            yield old, "=="
            old = None
        for row, backlog, side in ((new, right, "=>"), (old, left, "<=")):
            if row is not None:
                backlog.add(row)
                for dropped in backlog.take_beyond(window) if window < len(keys) else ():
                    yield dropped, side
    yield from ((row, "=>") for row in right.rows)
    yield from ((row, "<=") for row in left.rows)


@cmdlet("Compare-Object", input=Param(name="DifferenceObject", position=1, mandatory=True, allow_empty=True))
def compare_object(
    call: Call,
    *,
    reference_object: Annotated[Any, Param(position=0, allow_empty=True)],
    sync_window: Annotated[int, Param(limits=(0, _NO_LIMIT))] = _NO_LIMIT,
    property: list[Any] | None = None,
    exclude_different: bool = False,
    include_equal: bool | None = None,
    pass_thru: bool = False,
    culture: str | None = None,
    case_sensitive: bool = False,
) -> Sink:
    """Tells which objects are in only one of two sets."""
    check_culture(culture)
    selection = Selection(call, property or (), on_error=report_to(call))
    items = _present(reference_object, "ReferenceObject")
    references = len(items)
    shown = set() if exclude_different else {"<=", "=>"}
    if exclude_different if include_equal is None else include_equal:
        shown.add("==")
    has_input = False

    def process(value: Any) -> None:
        nonlocal has_input
        if value is None:
            return refuse_null(call, "DifferenceObject")
        has_input = True
        return items.extend(_present(value, "DifferenceObject"))

    def end() -> None:
        if call.piped and not has_input:  # Unlike an empty array, an empty pipeline differs from nothing.
            return
        fields, columns = columns_of(selection, items)
        names = [field.name for field in fields] if selection.declared else ["InputObject"]
        shape = {name.lower(): name for name in (*names, "SideIndicator")}
        for row, side in pair_off(equality_keys(columns, case_sensitive, len(items)), references, sync_window):
            if side not in shown:
                continue
            if pass_thru:
                call.emit(_marked(items[row], side))
            else:
                values = [None if column[row] is MISSING else column[row] for column in columns]
                by_key = {name.lower(): value for name, value in zip(names, values, strict=True)}
                call.emit(PSObject(shape, by_key | {"sideindicator": side}))

    return Sink(process, end)


def _present(value: Any, parameter: str) -> list[Any]:
    items = list(each(value))
    if any(item is None for item in items):
        raise net_error(
            f"{AUTOMATION}.ParameterBindingValidationException",
            f"Cannot bind argument to parameter '{parameter}' because it is null.",
            "ParameterArgumentValidationErrorNullNotAllowed",
            category="InvalidData",
        )
    return items


def _marked(item: Any, side: str) -> Any:
    if can_decorate(item):
        item = decoratable(item)
        put_member(writable_bag(item), "SideIndicator", side)
    return item
