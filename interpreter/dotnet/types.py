"""A .NET type, and the decorators that declare its members.

    BUILDER = define_type("System.Text.StringBuilder", StringBuilder)

    @BUILDER.method("Append")
    def append(builder: StringBuilder, text: str, count: int = 1) -> StringBuilder: ...

Declaring a name again adds an overload. `overloads.py` says how annotations become parameter types.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from interpreter.lazy import lazy
from interpreter.values.base import Frozen, Value

if TYPE_CHECKING:
    from interpreter.dotnet.overloads import Overloads

F = TypeVar("F", bound=Callable[..., Any])

MAX_NAME_LENGTH = 4_000
"""Of a type with its arguments. A tuple of two such tuples has a name twice as long, and so on."""

TYPES_BY_KEY: dict[str, NetType] = {}
"""The built-in types loaded so far, by lower-case full name."""
TYPES_BY_CLASS: dict[type, NetType] = {}
"""The types of values that are not `Value`s."""


class Property:
    def __init__(self, name: str, get: Callable[..., Any], *, hidden: bool = False) -> None:
        self.name = name
        self.get = get
        self.hidden = hidden
        """Readable, but left out when the object's properties are listed."""
        self.setter: Method | None = None
        self.type: NetType | None = None
        """Known only for a script class's, whose value is in the object's `fields`."""
        self.takes: object = None
        """For a script class's: the Python class of the values that go into the `fields` as they are."""


class Method:
    """The overloads of one name."""

    def __init__(self, name: str, *, receiver: bool) -> None:
        self.name = name
        self.receiver = receiver
        """Whether each function takes the object (for a constructor, the type) first."""
        self.functions: list[Callable[..., Any]] = []
        self.hidden = False

    def add(self, function: F) -> F:
        self.functions.append(function)
        vars(self).pop("overloads", None)
        return function

    @lazy
    def overloads(self) -> Overloads:
        from interpreter.dotnet.overloads import Overloads

        return Overloads(self)


class Members:
    """The instance members or the static members of one type, by lower-case name."""

    def __init__(self) -> None:
        self.properties: dict[str, Property] = {}
        self.methods: dict[str, Method] = {}


class NetType(Frozen):
    """There is one object for each type, so compare with `is`."""

    element: NetType | None = None
    """Of an array type."""
    rank = 0
    definition: NetType | None = None
    """Of a generic type with arguments: the open type, which holds the members."""
    arguments: tuple[NetType, ...] = ()
    python: type | None = None
    """The class of its instances, where they have one to themselves."""
    converter: Callable[[NetType, Any], Any] | None = None

    def __init__(
        self, name: str, *, base: NetType | None, interfaces: tuple[NetType, ...] = (), is_interface: bool = False
    ) -> None:
        self.name = name
        """The full name. An open generic type ends in its arity: ``System.Collections.Generic.List`1``."""
        self.base = base
        self.interfaces = interfaces
        """An open generic interface here stands for that interface with this type's own arguments."""
        self.is_interface = is_interface
        self.own = Members()
        self.own_static = Members()
        self.constructors = Method(".ctor", receiver=True)
        self.lacking: dict[str, str] = {}
        self._derived: dict[Any, NetType] = {}
        self._inherited: tuple[Members, Members] | None = None

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __str__(self) -> str:
        """`Type.ToString()`, which `find_type` reads back."""
        return self.name

    def to_string(self) -> str:
        return self.name

    def invariant_string(self) -> str:
        from interpreter.dotnet.names import abbreviate

        return abbreviate(self)

    @property
    def short_name(self) -> str:
        """`Type.Name`"""
        if self.element:
            return self.element.short_name + self.name[self.name.rindex("[") :]
        return (self.definition or self).name.rpartition(".")[2].rpartition("+")[2]

    # Relations

    def ancestry(self) -> Iterator[NetType]:
        """This type, then its bases up to Object."""
        ancestor: NetType | None = self
        while ancestor is not None:
            yield ancestor
            ancestor = ancestor.base

    def is_a(self, other: NetType) -> bool:
        """Whether a value of this type can be assigned to `other` as it is."""
        if self is other:
            return True
        if self.element and other.element and self.rank == other.rank:
            return self.element.is_a(other.element) and not self.element.is_value_type
        if other.is_interface:
            return any(other in ancestor.all_interfaces() for ancestor in self.ancestry())
        return other in self.ancestry() or other.name == "System.Object"

    def all_interfaces(self) -> Iterator[NetType]:
        arguments = (self.element,) if self.element else self.arguments
        for interface in self.interfaces:
            is_open = interface.name.endswith(f"`{len(arguments)}")
            closed = interface.of_arguments(*arguments) if is_open else interface
            yield closed
            yield from closed.all_interfaces()

    @property
    def is_value_type(self) -> bool:
        return self.base is not None and self.base.name in ("System.ValueType", "System.Enum")

    def array(self, rank: int = 1) -> NetType:
        if rank not in self._derived:
            array = TYPES_BY_KEY["system.array"]
            check_name_length(len(self.name) + rank + 1)
            made = NetType(f"{self.name}[{',' * (rank - 1)}]", base=array, interfaces=array.interfaces)
            made.element, made.rank = self, rank
            self._derived.setdefault(rank, made)
        return self._derived[rank]

    @lazy
    def vector(self) -> NetType:
        """`array()`, at the cost of an attribute."""
        return self.array()

    def of_arguments(self, *arguments: NetType) -> NetType:
        if arguments not in self._derived:
            name = f"{self.name}[{','.join(map(str, arguments))}]"
            check_name_length(len(name))
            made = NetType(name, base=self.base, interfaces=self.interfaces, is_interface=self.is_interface)
            made.definition, made.arguments = self, arguments
            made.own, made.own_static, made.constructors = self.own, self.own_static, self.constructors
            made.converter, made.lacking = self.converter, self.lacking
            self._derived.setdefault(arguments, made)
        return self._derived[arguments]

    # Members, inherited ones included

    @lazy
    def instance(self) -> Members:
        return (self._inherited or self._inherit())[0]

    @lazy
    def static(self) -> Members:
        return (self._inherited or self._inherit())[1]

    def _inherit(self) -> tuple[Members, Members]:
        from interpreter.dotnet.names import load_family

        load_family((self.definition or self).name.lower())
        instance, static = Members(), Members()
        for merged, own in ((instance, self.own), (static, self.own_static)):
            merged.properties, merged.methods = dict(own.properties), dict(own.methods)
        if self.base is not None:
            _inherit_into(instance, self.base.instance)
            _inherit_into(static, self.base.static)
        self._inherited = instance, static
        return self._inherited

    # Declaring

    def prop(self, *names: str, static: bool = False, hidden: bool = False) -> Callable[[F], F]:
        """A property's getter. Properties are listed in the order declared."""

        def declare(get: F) -> F:
            for name in names:
                (self.own_static if static else self.own).properties[name.lower()] = Property(name, get, hidden=hidden)
            return get

        return declare

    def setter(self, name: str, *, static: bool = False) -> Callable[[F], F]:
        """The setter of a property declared above it. The annotation of its last parameter converts the value."""
        method = Method(f"set_{name}", receiver=not static)
        (self.own_static if static else self.own).properties[name.lower()].setter = method
        return method.add

    def constant(self, name: str, value: Any) -> None:
        self.prop(name, static=True)(lambda: value)

    def method(self, *names: str, static: bool = False) -> Callable[[F], F]:
        """`get_Item` and `set_Item` are the indexer; static `op_Addition` and its kin are the operators."""

        def declare(function: F) -> F:
            methods = (self.own_static if static else self.own).methods
            for name in names:
                methods.setdefault(name.lower(), Method(name, receiver=not static)).add(function)
            return function

        return declare

    def constructor(self, function: F) -> F:
        """Takes the type first, which carries any generic arguments."""
        return self.constructors.add(function)

    def conversion(self, function: Callable[[NetType, Any], Any]) -> Callable[[NetType, Any], Any]:
        """Converts other values to this type, or returns MISSING to leave one to `Parse` and the constructors."""
        self.converter = function
        return function

    def lacks(self, names: str) -> None:
        """Name the real type's properties that this one does not have. Reading one is an error instead of null."""
        self.lacking.update({name.lower(): name for name in names.split()})


def _inherit_into(members: Members, inherited: Members) -> None:
    for key, prop in inherited.properties.items():
        members.properties.setdefault(key, prop)
    for key, method in inherited.methods.items():
        own = members.methods.get(key)
        if own is None:
            members.methods[key] = method
        else:
            # Of two overloads that fit equally well the earlier wins, which is how an override hides its base.
            both = members.methods[key] = Method(own.name, receiver=own.receiver)
            both.functions, both.hidden = own.functions + method.functions, own.hidden


def check_name_length(length: int) -> None:
    if length > MAX_NAME_LENGTH:
        from interpreter.errors import net_error

        message = f"The type's name would have over {MAX_NAME_LENGTH:,} characters. Nest fewer types in it."
        raise net_error("System.ArgumentException", message)


def register_type(net_type: NetType) -> None:
    TYPES_BY_KEY[net_type.name.lower()] = net_type


def define_type(
    name: str, python: type | None = None, *, base: NetType | None = None, interfaces: tuple[NetType, ...] = ()
) -> NetType:
    """Declare a built-in type. `base` is Object unless given: a struct's is `VALUE_TYPE`."""
    net_type = NetType(name, base=base or TYPES_BY_KEY.get("system.object"), interfaces=interfaces)
    register_type(net_type)
    net_type.python = python
    if python is not None and issubclass(python, Value):
        python.net_type = net_type
        if "tag" not in vars(python):
            python.register(name)
    elif python is not None:
        TYPES_BY_CLASS[python] = net_type
    return net_type


def define_interface(name: str, *extends: NetType) -> NetType:
    interface = NetType(name, base=None, interfaces=extends, is_interface=True)
    register_type(interface)
    return interface


def type_of(value: Any) -> NetType:
    """The type of any value but null."""
    return TYPES_BY_CLASS.get(type(value)) or value.net_type
