"""The methods `.ForEach()` and `.Where()`."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from typing import Any

from interpreter import ambient
from interpreter.conversion import convert, to_bool, to_int, to_str
from interpreter.dotnet.collections.lists import COLLECTION, Collection
from interpreter.dotnet.types import NetType
from interpreter.errors import AUTOMATION, net_error, runtime_error
from interpreter.intrinsics import has_method
from interpreter.members import call_method, find_property, lacking_member, set_member
from interpreter.scriptblock import SCRIPT_BLOCK, ScriptBlock
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, NOTHING, each
from interpreter.values.enums import define_enum
from interpreter.values.tables import Hashtable

SELECTION_MODE = define_enum(f"{AUTOMATION}.WhereOperatorSelectionMode", "Default First Last SkipUntil Until Split")


def _items(target: Any) -> Iterable[Any]:
    return () if target is None else each(target)


def _check_count(name: str, arguments: Sequence[Any], most: float) -> None:
    if not 1 <= len(arguments) <= most:
        message = f'Cannot find an overload for "{name}" and the argument count: "{len(arguments)}".'
        raise net_error(f"{AUTOMATION}.MethodException", message, "MethodCountCouldNotFindBest")


def for_each(target: Any, arguments: Sequence[Any]) -> Any:
    _check_count("ForEach", arguments, len(arguments))
    action, *rest = arguments
    if isinstance(action, NetType):
        is_collection = action.element or action.arguments
        return convert(Array(_items(target)), action if is_collection else COLLECTION.of_arguments(action))
    results: list[Any] = []
    if not isinstance(action, ScriptBlock):
        for item in _items(target):
            results.extend(_use_member(item, to_str(action), rest))
    elif action.code.begin or action.code.process:
        from interpreter.commands.functions import run_block

        session = ambient.session()
        run_block(action, session, action.home(session.scope), results.append, rest, piped=list(_items(target)))
    elif rest:
        for item in _items(target):
            results.extend(action.invoke(*rest, item=item))
    else:
        session = ambient.session()
        run, collect = action.each(session, session.scope), results.append
        for item in _items(target):
            run(item, collect)
    return Collection(results)


def _use_member(item: Any, name: str, arguments: list[Any]) -> Iterator[Any]:
    """Read a property, set it, or call a method."""
    value = find_property(item, name)
    if value is MISSING and (arguments or has_method(item, name)):
        if not has_method(item, name):
            message = (
                f"The ForEach() operator could not find a member '{name}' on the target object. "
                "Please verify that the named member exists and then try running your script again."
            )
            raise runtime_error(message, "ForEachNonexistentMemberReference")
        result = call_method(item, name, arguments)
        if result is not NOTHING:
            yield result
    elif arguments:
        set_member(item, name, arguments[0] if len(arguments) == 1 else Array(arguments))
    elif value is not MISSING:
        yield value
    else:
        yield None if item is None or isinstance(item, Hashtable) else lacking_member(name)


def where(target: Any, arguments: Sequence[Any]) -> Any:
    _check_count("Where", arguments, 3)
    mode = convert(arguments[1], SELECTION_MODE).name if len(arguments) > 1 else "Default"
    limit = to_int(arguments[2]) if len(arguments) > 2 else 0
    if limit < 0:
        message = (
            "The 'numberToReturn' value provided to the third argument of the Where() operator must not be negative."
        )
        raise net_error("System.ArgumentOutOfRangeException", message)
    test, items = _test(arguments[0]), _items(target)
    if mode == "Last":
        return Collection(deque(filter(test, items), limit or 1))
    if mode == "Split":
        matched: list[Any] = []
        others: list[Any] = []
        for item in items:
            (matched if (not limit or len(matched) < limit) and test(item) else others).append(item)
        return Array([Collection(matched), Collection(others)])
    if mode in ("SkipUntil", "Until"):
        chosen: Iterable[Any] = (takewhile if mode == "Until" else dropwhile)(lambda item: not test(item), items)
    else:
        chosen = filter(test, items)
    return Collection(islice(chosen, limit or (1 if mode == "First" else None)))


def _test(condition: Any) -> Callable[[Any], bool]:
    if condition is None:
        return lambda _: True
    session = ambient.session()
    evaluate = convert(condition, SCRIPT_BLOCK).function(session, session.scope)
    return lambda item: (result := evaluate(item)) is True or (result is not False and to_bool(result))
