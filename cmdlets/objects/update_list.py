"""Update-List."""

from __future__ import annotations

from typing import Annotated, Any

from cmdlets.objects.common import INPUT, argument_error
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.members import call_method, find_property
from interpreter.values.arrays import Array

_CHANGE = Param(sets="AddRemoveSet")


@cmdlet("Update-List", input=INPUT, default_set="AddRemoveSet")
def update_list(
    call: Call,
    *,
    property: Annotated[str, Param(position=0)],
    add: Annotated[list[Any] | None, _CHANGE] = None,
    remove: Annotated[list[Any] | None, _CHANGE] = None,
    replace: Annotated[list[Any] | None, Param(mandatory=True, sets="ReplaceSet")] = None,
) -> Sink:
    """Adds items to the list in a property of each object, and removes items from it."""

    def process(item: Any) -> None:
        items = find_property(item, property)
        if not isinstance(items, Array):
            return call.error(argument_error(f"The property '{property}' holds no list.", "ApplyFailed", item))
        if replace is not None:
            call_method(items, "Clear")
        for method, values in (("Remove", remove), ("Add", replace or add)):
            for value in values or ():
                call_method(items, method, (value,))
        call.emit(item)
        return None

    return Sink(process)
