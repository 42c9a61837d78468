"""$PSDefaultParameterValues"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from interpreter.commands.binder import match_names
from interpreter.commands.call import Call
from interpreter.commands.model import Shape
from interpreter.commands.signature import Signature
from interpreter.conversion import to_bool, to_str
from interpreter.patterns.wildcard import wildcard
from interpreter.scriptblock import SCRIPT_BLOCK, ScriptBlock
from interpreter.values.tables import Hashtable


def with_default_values(
    call: Call, signature: Signature, shape: Shape, values: Sequence[Any]
) -> tuple[Shape, Sequence[Any]]:
    """The call with the table's values added, for the parameters that its own arguments leave open."""
    table = call.scope.find("psdefaultparametervalues")
    if not isinstance(table, Hashtable) or to_bool(table.get("Disabled")):
        return shape, values
    taken, loose = match_names(signature, shape)
    sets = [name for name in signature.sets if all(parameter.usage(name) for parameter in taken)]
    by_position = sorted(
        (p for p in signature.declared if p not in taken and any(u.position is not None for u in p.sets.values())),
        key=lambda p: min(usage.position for usage in p.sets.values() if usage.position is not None),
    )
    given = {*taken, *by_position[: len(loose)]}
    for key, value in list(table.items()):
        command, _, name = to_str(key).partition(":")
        if not wildcard(command.strip("'\" "))(call.command.name):
            continue
        for spelling, parameter in signature.names.items():
            if parameter not in given and wildcard(name.strip("'\" "))(spelling) and any(map(parameter.usage, sets)):
                computed = isinstance(value, ScriptBlock) and parameter.type is not SCRIPT_BLOCK
                given.add(parameter)
                shape, values = (f"-{parameter.name}:", *shape), (value.evaluate() if computed else value, *values)
    return shape, values
