"""The members and type names that a script adds to an object."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from interpreter import ambient
from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import unsupported
from interpreter.members import property_names, type_names
from interpreter.values.arrays import Array
from interpreter.values.base import Frozen, Tracked, Value
from interpreter.values.objects import Computed, PSObject
from interpreter.values.scalars import DecoratedString, SpelledDouble, SpelledInt

STANDARD_MEMBERS = "PSStandardMembers"


def own_bag(target: Any) -> PSObject | None:
    return target if type(target) is PSObject else getattr(target, "extended", None)


def bags_of(target: Any) -> Iterator[PSObject]:
    """The object's own added members, then those that Update-TypeData gave to its types."""
    if (bag := own_bag(target)) is not None:
        yield bag
    session = ambient.current()
    if session is not None and len(session.job.type_data):
        yield from filter(None, map(session.job.type_data.get, type_names(target)))


def is_shared(target: Any) -> bool:
    """Whether the object is a plain value, so that only a copy of it can be given members."""
    if isinstance(target, Frozen):
        return target.extended is None and not _is_made_afresh(target)
    return own_bag(target) is None and not isinstance(target, Value)


def _is_made_afresh(value: Frozen) -> bool:
    """Whether only the script that made the value can hold it. Constants are shared by every job in the process."""
    net_type, session = value.net_type, ambient.current()
    if not value.may_gain_members or session is None or session.scope.realm.is_body:
        return False
    return all(constant.get() is not value for constant in net_type.static.properties.values())


def decoratable(target: Any) -> Any:
    """The object itself, or a copy of a plain value that can carry members."""
    if not is_shared(target):
        return target
    net_type = type_of(target)
    if net_type is core.STRING:
        return DecoratedString(target)
    if net_type is core.INT32 or net_type is core.DOUBLE:
        number = SpelledInt(target) if net_type is core.INT32 else SpelledDouble(target)
        number.spelling = to_str(target)
        return number
    if not can_decorate(target):
        raise unsupported(f"adding members to a value of type [{net_type}]", "Put it in a [pscustomobject].")
    return target.twin()


def can_decorate(target: Any) -> bool:
    if isinstance(target, Value):
        return not isinstance(target, NetType)
    return type_of(target) in (core.STRING, core.INT32, core.DOUBLE)


def writable_bag(target: Any) -> PSObject:
    """Where to add members to an object that `decoratable` gave."""
    bag = own_bag(target)
    if bag is None:
        bag = target.extended = PSObject({}, {})
        if isinstance(target, Tracked | Frozen):
            target.touch()
    return bag


def put_member(bag: PSObject, name: str, member: Any) -> None:
    """Add a note's value or a computed member. One that replaces another goes last, as in PowerShell."""
    bag.remove(name)
    if type(member) is Computed:
        bag.put_computed(name, member)
    else:
        bag.put(name, member)


def editable_type_names(target: Any) -> Array:
    """`$target.pstypenames`. Until a script asks for it, the list may be shared with other objects."""
    from interpreter.dotnet.collections.lists import COLLECTION, Collection

    bag = None if is_shared(target) else writable_bag(target)
    if bag is not None and type(bag.type_names) is Collection:
        return bag.type_names
    names = Collection.typed(COLLECTION.of_arguments(core.STRING), type_names(target))
    if bag is not None:
        bag.set_type_names(names)
    return names


def standard_member(target: Any, name: str) -> Any:
    """A setting such as DefaultDisplayPropertySet, or None."""
    key = name.lower()
    for bag in bags_of(target):
        settings = (bag.computed or {}).get(STANDARD_MEMBERS.lower())
        if settings is not None and key in settings.getter.names:
            members: PSObject = settings.getter
            return members.values[key] if key in members.values else (members.computed or {})[key].getter
    return None


def type_data_last(target: Any) -> list[str]:
    """Property names in default formatting's order: those that were added to the object's type come last."""
    return _ordered(target, own_rank=0)


def declared_first(target: Any) -> list[str]:
    """Property names in JSON's order: the type's own, with a script class's hidden ones, and then those added."""
    declared = [prop.name for prop in type_of(target).instance.properties.values() if prop.type is not None]
    return list(dict.fromkeys([*declared, *_ordered(target, own_rank=1)]))


def _ordered(target: Any, own_rank: int) -> list[str]:
    names, own = property_names(target), own_bag(target)
    if own is target:
        return names
    ranks = {key: own_rank if bag is own else 2 for bag in bags_of(target) for key in bag.names}
    if type_of(target).name == "System.Collections.DictionaryEntry":
        ranks["name"] = 2  # PowerShell's own alias for Key
    return sorted(names, key=lambda name: ranks.get(name.lower(), 0))
