"""What all of our own value classes share, and how each kind reaches a checkpoint.

Choose the base by how instances change:

- `Frozen` never changes, holds only data that never changes, and is equal by content.
- `Tracked` reports every change, so a checkpoint skips it while it is clean. For what may be big or many.
- `Value` promises nothing, so each checkpoint encodes it again to see whether it differs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Final, Self

if TYPE_CHECKING:
    from interpreter.dotnet.types import NetType
    from interpreter.snapshot.writer import Entry, Inlined
    from interpreter.values.objects import PSObject

Out = Callable[[Any], object]
"""Where a statement or a command sends each object that it writes."""


class Sentinel:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name

    def __bool__(self) -> bool:
        return False


NOTHING: Final = Sentinel("NOTHING")
"""The result of code that wrote no output. It is null, except that it adds nothing to an array or a pipeline.

It is never stored and never an argument: only functions that say so return or accept it.
"""

MISSING: Final = Sentinel("MISSING")
"""No such member, key or argument."""

CLASSES_BY_TAG: dict[str, type[Value]] = {}


class Value:
    net_type: NetType
    """Set on the class by `define_type`, or on the instance where it varies (list it in `saved` then)."""
    extended: PSObject | None = None
    """Members and type names that the script added."""
    entry: Entry | None = None
    """This object's place in the job's checkpoints, once it has been in one."""

    is_shared: ClassVar[bool] = False
    """Whether a deep copy refers to the same object, as it does to code."""
    never_changes: ClassVar[bool] = False
    """Whether its `saved` attributes never change, though what they refer to may."""
    may_define_equality: ClassVar[bool] = False
    """Whether a script's own Equals and GetHashCode can say which keys are the same."""
    tag: ClassVar[str]
    """The class's name in stored data: that of its .NET type unless given. It must never change."""
    saved: ClassVar[tuple[str, ...] | None] = None
    """The attributes that a checkpoint keeps, under these names.

    None is for a handle that cannot outlive the process; a checkpoint keeps only its properties.
    """

    def __init_subclass__(cls, tag: str | None = None) -> None:
        if tag:
            cls.register(tag)

    @classmethod
    def register(cls, tag: str) -> None:
        cls.tag = tag
        CLASSES_BY_TAG[tag] = cls

    def state(self) -> Any:
        """What `load` needs, made of script values, bytes, and plain lists, tuples, sets and dicts of them.

        `MISSING` says that this instance cannot be kept.
        """
        return MISSING if self.saved is None else {name: getattr(self, name) for name in self.saved}

    def load(self, state: Any) -> None:
        """Fill a blank instance. Values in `state` that are not Frozen may still be blank themselves."""
        for name, value in state.items():
            setattr(self, name, value)

    def to_string(self) -> str:
        """.NET's `ToString()`."""
        return str(self.net_type)

    def format(self, pattern: str) -> str:
        """`ToString(pattern)`, as `-f` calls it."""
        return self.to_string()

    def invariant_string(self) -> str:
        """The text of `"$x"`, where that is not `ToString()`."""
        return self.to_string()

    def elements(self) -> Iterable[Any] | None:
        """What a pipeline or `foreach` unrolls this into; None for a single object."""
        return None

    def element_at(self, index: Any) -> Any:
        """What `[index]` gives, where that needs no conversion and no error. Otherwise `MISSING`."""
        return MISSING

    def put_element(self, index: Any, value: Any) -> bool:
        """Likewise for `[index] = value`. Returns whether it was stored."""
        return False

    def sort_key(self) -> Any:
        """What orders this among its own type (IComparable); `MISSING` if nothing does."""
        return MISSING

    # Properties that depend on the instance, such as a dictionary's keys or an XML node's children.

    hides_properties: ClassVar[bool] = True
    """Whether one of these can have the name of a property of the type."""

    def dynamic_names(self) -> Iterable[str]:
        """Those that count as the object's properties when they are listed."""
        return ()

    def get_dynamic(self, name: str) -> Any:
        return MISSING

    def set_dynamic(self, name: str, value: Any) -> bool:
        return False


class Frozen(Value):
    has_identity: ClassVar[bool] = False
    """Whether it is equal only to itself, so that a checkpoint must keep it as one object."""
    may_gain_members: ClassVar[bool] = False
    """Whether a script can add members to the instance itself, and not only to a copy."""
    inlined: Inlined | None = None
    """Set once a checkpoint has written one that `may_gain_members`, as a part of whatever holds it."""

    def twin(self) -> Self:
        """An equal value that is in no checkpoint yet."""
        twin = type(self).__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin.entry = twin.inlined = None
        return twin

    def touch(self) -> None:
        """Report that it has gained its first member."""
        if self.inlined is not None:
            self.inlined.has_changed = True

    def identity(self) -> Any:
        """What equality and hashing look at."""
        return tuple(getattr(self, name) for name in self.saved or ())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frozen) and type(other) is type(self) and other.identity() == self.identity()

    def __hash__(self) -> int:
        return hash(self.identity())


class Tracked(Value):
    replayable: ClassVar[frozenset[str]] = frozenset()
    """Methods that log their own calls with `entry.log`, to be stored and repeated in place of the whole object."""

    def touch(self) -> None:
        """Report a change. Every method that changes the object calls this or `entry.log`."""
        if self.entry is not None:
            self.entry.rewrite()


def elements(value: Any) -> Iterable[Any] | None:
    """What `value` unrolls into, or None if it is a single object. Strings and dictionaries are single."""
    return value.elements() if isinstance(value, Value) else None


def each(value: Any) -> Iterable[Any]:
    """The objects that piping `value` sends. Accepts NOTHING."""
    if type(value) is str:
        return (value,)
    if isinstance(value, Value):
        items = value.elements()
        if items is not None:
            return items
    return () if value is NOTHING else (value,)


def write(out: Out, value: Any) -> None:
    """Send `value` as an expression statement does. Accepts NOTHING."""
    if isinstance(value, Value) and (items := value.elements()) is not None:
        for item in items:
            out(item)
    elif value is not NOTHING:
        out(value)
