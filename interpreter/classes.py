"""The classes and enums that scripts define.

A type is made when its program loads, and works out its base and members when first used. So a
checkpoint can name it by its source alone, and a resume need not run its definition again.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from interpreter import ambient
from interpreter.commands.attributes import rule_of
from interpreter.commands.call import Call
from interpreter.commands.functions import Function, run_body
from interpreter.conversion import convert, to_number, try_convert
from interpreter.conversion.costs import is_assignable
from interpreter.dotnet import core
from interpreter.dotnet.overloads import Overload, Slot, slot_for
from interpreter.dotnet.types import Members, Method, NetType, Property
from interpreter.errors import PSError
from interpreter.instances import maker_of, shallow_copy
from interpreter.lazy import lazy
from interpreter.members import call_method, construct
from interpreter.program import BlockCode, Program
from interpreter.scope import Rule, Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.session import Session
from interpreter.support import TypeRef
from interpreter.values.base import MISSING, NOTHING, Tracked
from interpreter.values.enums import EnumType, EnumValue
from interpreter.values.tables import Hashtable

Expression = Callable[[Session, Scope], Any]


class ClassProperty(NamedTuple):
    name: str
    static: bool
    hidden: bool
    notes: Expression
    default: Expression | None


class ClassMethod(NamedTuple):
    name: str
    static: bool
    hidden: bool
    returns: TypeRef | None
    code: BlockCode
    base_arguments: Expression | None


class Statics(Tracked, tag="class statics"):
    """What one job knows of a class."""

    saved = ("module", "fields", "is_ready")

    def __init__(self, module: Any) -> None:
        self.module = module
        self.fields: dict[str, Any] = {}
        self.is_ready = False


def define_classes(session: Session, scope: Scope, program: Program) -> None:
    for key, defined in program.classes.items():
        session.job.types[key] = defined
        if isinstance(defined, ScriptClass) and defined not in session.job.statics:
            session.job.statics.put(defined, Statics(scope.realm.module))


class ScriptClass(NetType):
    def __init__(
        self,
        program: Program,
        name: str,
        bases: Sequence[TypeRef],
        properties: Sequence[ClassProperty],
        methods: Sequence[ClassMethod],
    ) -> None:
        super().__init__(name, base=None)
        del self.base, self.interfaces, self.own
        self.program = program
        self._bases = bases
        self._properties = properties
        self._methods = methods
        self._fields: dict[bool, list[tuple[str, NetType, Expression | None]]] = {}
        """By whether they are static."""
        self._folded = Hashtable().fold(self)
        program.classes[name.lower()] = self

    @lazy
    def base(self) -> NetType:
        return next((ref.type for ref in self._bases if not ref.type.is_interface), core.OBJECT)

    @lazy
    def arguments(self) -> tuple[NetType, ...]:
        """Those of a generic base, whose members look for them here."""
        return self.base.arguments

    @lazy
    def _new_blank(self) -> Any:
        return maker_of(self, next(ancestor for ancestor in self.ancestry() if not isinstance(ancestor, ScriptClass)))

    @lazy
    def interfaces(self) -> tuple[NetType, ...]:
        return tuple(ref.type for ref in self._bases if ref.type.is_interface)

    @lazy
    def own(self) -> Members:
        """An instance that comes out of a checkpoint may be asked for its ToString before anything names its class."""
        self._inherit()
        return self.own

    def _inherit(self) -> tuple[Members, Members]:
        session = ambient.session()
        with session.job.host_lock:  # Parallel branches may come here together.
            if not self.constructors.functions:
                self._declare_members(session)
            return super()._inherit()

    def _declare_members(self, session: Session) -> None:
        self.own, self._fields = Members(), {False: [], True: []}
        for prop in self._properties:
            self._declare_property(prop, rule_of(prop.notes(session, session.scope)) or Rule())
        if self.base is core.OBJECT:
            self.method("MemberwiseClone")(shallow_copy)
            self.own.methods["memberwiseclone"].hidden = True
        constructors = [method for method in self._methods if self._constructs(method) and not method.static]
        for method in self._methods:
            if not self._constructs(method):
                self._declare_method(method, self._slots(method, session))
        for constructor in constructors:
            self._declare_constructor(constructor, self._slots(constructor, session))
        if not constructors:
            self._declare_constructor(None, ())

    def _constructs(self, method: ClassMethod) -> bool:
        return method.name.lower() == self.name.lower()

    def _slots(self, method: ClassMethod, session: Session) -> tuple[Slot, ...]:
        return tuple(slot_for(each.type) for each in method.code.signature(session, session.scope).declared)

    def _declare_property(self, declared: ClassProperty, rule: Rule) -> None:
        name, static = declared.name, declared.static
        self._fields[static].append((name, rule.type or core.OBJECT, declared.default))

        def assign(holder: Any, value: Any) -> None:
            for validator in rule.validators:
                value = validator.transform(value)
                if cause := validator.complaint(value):
                    raise PSError(cause.as_record())
            holder.fields[name] = value
            holder.touch()

        prop = Property(name, lambda this: this.fields.get(name), hidden=declared.hidden)
        setter: Callable[..., None] = assign
        if static:
            prop.get = lambda: self._statics().fields.get(name)
            setter = lambda value: assign(self._statics(), value)  # noqa: E731
        prop.type = rule.type or core.OBJECT
        if not (static or rule.validators) and prop.type.python in (int, float, str, bool):
            prop.takes = prop.type.python
        prop.setter = Method(f"set_{name}", receiver=not static)
        prop.setter.add(_described(setter, (slot_for(prop.type),), void=True))
        (self.own_static if static else self.own).properties[name.lower()] = prop

    def _declare_method(self, method: ClassMethod, slots: tuple[Slot, ...]) -> None:
        command, returns = _command_for(method), method.returns

        def run_on(this: Any, *arguments: Any) -> Any:
            result = _run(command, self._enter(method.code, this, arguments))
            return returns.convert(None if result is NOTHING else result) if returns else None

        run: Callable[..., Any] = (lambda *arguments: run_on(None, *arguments)) if method.static else run_on
        vars(run).update(parameter_names=_parameter_names(method), result_type=returns and returns.type)
        self.method(method.name, static=method.static)(_described(run, slots, void=returns is None))
        (self.own_static if method.static else self.own).methods[method.name.lower()].hidden = method.hidden

    def _declare_constructor(self, constructor: ClassMethod | None, slots: tuple[Slot, ...]) -> None:
        command = constructor and _command_for(constructor)

        def initialize(this: Any, arguments: Sequence[Any]) -> None:
            scope = self._enter(constructor and constructor.code, this, arguments)
            self._fill(this, scope, static=False)
            if self.base is not core.OBJECT or (constructor and constructor.base_arguments):
                self._initialize_base(this, constructor and constructor.base_arguments, scope)
            if command:
                _run(command, scope)

        def new(net_type: NetType, *arguments: Any) -> Any:
            self._statics()
            this = self._new_blank(self)
            initialize(this, arguments)
            return this

        vars(new).update(initialize=initialize, parameter_names=_parameter_names(constructor) if constructor else ())
        self.constructor(_described(new, slots, void=False))

    def _initialize_base(self, this: Any, base_arguments: Expression | None, scope: Scope) -> None:
        arguments = base_arguments(ambient.session(), scope) if base_arguments else ()
        if isinstance(self.base, ScriptClass):
            _ = self.base.static
            overloads = self.base.constructors.overloads
            if not arguments and (known := overloads.settled(())):
                function = known.function
            else:
                overload, arguments = overloads.choose(arguments)
                function = overload.function
            vars(function)["initialize"](this, arguments)
        elif is_assignable(self.base, core.IENUMERABLE):
            this.take_over(construct(self.base, arguments))
        elif arguments:
            made = construct(self.base, arguments)
            this.message, this.inner = made.message, made.inner
            this.fields.update(made.fields)

    def _fill(self, holder: Any, scope: Scope, *, static: bool) -> None:
        for name, wanted, default in self._fields[static]:
            holder.fields[name] = convert(default(ambient.session(), scope), wanted) if default else _default_of(wanted)
        holder.touch()

    def _statics(self) -> Statics:
        known = ambient.session().job.statics
        statics: Statics | None = known.values.get(self._folded)
        if statics is None:
            known.put(self, statics := Statics(None))
        if not statics.is_ready:
            statics.is_ready = True
            self._fill(statics, self._enter(None, None, ()), static=True)
            for method in self._methods:
                if method.static and self._constructs(method):
                    _run(_command_for(method), self._enter(method.code, None, ()))
        return statics

    def _enter(self, code: BlockCode | None, this: Any, arguments: Sequence[Any]) -> Scope:
        session = ambient.session()
        statics, caller = session.job.statics.values.get(self._folded), session.scope
        module, realm = (statics if statics and statics.is_ready else self._statics()).module, caller.realm
        is_at_home = realm.module is module and not realm.is_body
        scope = Scope(caller) if is_at_home else ScriptBlock(self.program.main, module).new_scope(caller)
        scope["this"], scope.made_for = this, code
        if code:
            signature = code.known_signature or code.signature(session, scope)
            for index, argument in enumerate(arguments):
                scope[signature.declared[index].key] = argument
            scope.rules = signature.rules
        return scope


def _parameter_names(method: ClassMethod) -> tuple[str, ...]:
    session = ambient.session()
    return tuple(parameter.name for parameter in method.code.signature(session, session.scope).declared)


def _command_for(method: ClassMethod) -> Function:
    return Function(method.name, ScriptBlock(method.code))


def _run(method: Function, scope: Scope) -> Any:
    """Any error ends a method, and what it writes goes nowhere."""
    session = ambient.session()
    session.catching += 1
    try:
        return run_body(Call(method, session, scope, _discard, None), scope, method.block.code.end)
    finally:
        session.catching -= 1


@lru_cache(maxsize=256)
def _default_of(net_type: NetType) -> Any:
    if not net_type.is_value_type:
        return None
    if isinstance(net_type, EnumType):
        return net_type.of(0)
    blank = try_convert(None, net_type)
    if blank is not MISSING:
        return blank
    least = net_type.static.properties.get("zero") or net_type.static.properties.get("empty")
    return (least or net_type.static.properties["minvalue"]).get()


def _described(function: Callable[..., Any], slots: tuple[Slot, ...], *, void: bool) -> Callable[..., Any]:
    vars(function)["overload"] = Overload(function, slots, len(slots), None, void)
    return function


def _discard(item: Any) -> None:
    pass


def call_as(net_type: NetType, target: Any, name: str, arguments: Sequence[Any]) -> Any:
    """`([Base]$this).Method()`, which calls the base's method although it is overridden."""
    method = net_type.instance.methods.get(name.lower()) if hasattr(target, "fields") else None
    return method.overloads.call((target,), arguments) if method else call_method(target, name, arguments)


class ScriptEnum(EnumType):
    def __init__(
        self,
        program: Program,
        name: str,
        members: Sequence[tuple[str, Expression | None]],
        flags: bool,
        underlying: TypeRef | None,
    ) -> None:
        """Its values are constants, which need neither a session nor a scope."""
        numbers, following = {}, 0
        for member, expression in members:
            value = expression(None, None) if expression else following  # type: ignore[arg-type]
            numbers[member] = value.number if isinstance(value, EnumValue) else int(to_number(value))
            following = numbers[member] + 1
        super().__init__(name, numbers, flags=flags, underlying=underlying.type if underlying else core.INT32)
        self.program = program
        program.classes[name.lower()] = self
