"""Variables, and the functions and aliases that are in view. All keys are lower-case names."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from interpreter import ambient
from interpreter.automatic import automatic_variable
from interpreter.conversion import convert, to_str
from interpreter.dotnet.core import BOOLEAN, NULLABLE, OBJECT, STRING, SWITCH
from interpreter.dotnet.types import NetType, type_of
from interpreter.errors import AUTOMATION, NetException, PSError, net_error, runtime_error
from interpreter.lazy import lazy
from interpreter.values.base import MISSING, NOTHING, Tracked, Value
from interpreter.values.scalars import Switch

if TYPE_CHECKING:
    from interpreter.commands.model import Alias, Command
    from interpreter.commands.validation import Validator
    from interpreter.modules import Module
    from interpreter.program import BlockCode

STRICT_MODE = "<strict mode>"
"""A variable that no script can name. Such keys start with `<`, and those of `$using:` copies with `using:`."""
OF_THE_CALL = frozenset({"args", "myinvocation", "psboundparameters", "pscmdlet"})


class Rule(Tracked, tag="variable rule"):
    """What an assignment to one variable must satisfy. It never changes."""

    saved = ("type", "validators", "options")

    def __init__(
        self, type: NetType | None = None, validators: tuple[Validator, ...] = (), options: frozenset[str] = frozenset()
    ) -> None:
        self.type = type
        self.validators = validators
        self.options = options
        """Of ReadOnly, Constant, Private and AllScope."""

    @lazy
    def takes(self) -> object:
        """The Python class of the values that it is sure to admit as they are."""
        return None if self.validators or self.options or self.type is None else self.type.python

    def admit(self, key: str, value: Any, is_local: bool = False) -> Any:
        """Accepts NOTHING. A function's own variable is converted as by a cast, and others as a parameter is."""
        if self.options and not self.options.isdisjoint(("ReadOnly", "Constant")):
            raise not_writable(spelling_of(key))
        if value is NOTHING:
            if is_local and self.type is STRING and not self.validators:
                return None
            value = None
        for validator in self.validators:
            value = validator.transform(value)
        if self.type is not None and self.type.python is not type(value):
            if is_local and not self.validators:
                return convert(value, self.type)
            try:
                if is_false_friend(value, self.type):
                    raise not_a_boolean(value, self.type)
                value = convert(value, self.type)
            except PSError as error:
                raise error if error.fatal else transformation_error(error.cause) from None
        for validator in self.validators:
            if validator.complaint(value):
                message = (
                    f"The variable cannot be validated because the value {to_str(value)} is not a valid value "
                    f"for the {spelling_of(key)} variable."
                )
                kind = f"{AUTOMATION}.ValidationMetadataException"
                raise net_error(kind, message, "ValidateSetFailure", category="MetadataError")
        return value


NO_RULES: dict[str, Rule] = {}
_NO_RULE = Rule()


def spelling_of(key: str) -> str:
    session = ambient.current()
    return session.job.spellings.get(key, key) if session else key


def is_false_friend(value: Any, wanted: NetType) -> bool:
    """Every string is true, so a Boolean parameter or variable refuses 'false' and does not misread it."""
    is_boolean = wanted in (BOOLEAN, SWITCH) or (wanted.definition is NULLABLE and wanted.arguments[0] is BOOLEAN)
    return is_boolean and value is not None and not isinstance(value, (int, float, Decimal, Switch))


def not_a_boolean(value: Any, wanted: NetType) -> PSError:
    message = (
        f'Cannot convert value "{"" if value is None else type_of(value)}" to type "{wanted}". Boolean '
        "parameters accept only Boolean values and numbers, such as $True, $False, 1 or 0."
    )
    return net_error(f"{AUTOMATION}.PSInvalidCastException", message)


def transformation_error(cause: NetException) -> PSError:
    kind = f"{AUTOMATION}.ArgumentTransformationMetadataException"
    return net_error(kind, cause.message, "RuntimeException", category="MetadataError", inner=cause)


def not_writable(name: str) -> PSError:
    message = f"Cannot overwrite variable {name} because it is read-only or constant."
    kind = f"{AUTOMATION}.SessionStateUnauthorizedAccessException"
    return net_error(kind, message, "VariableNotWritable", category="WriteError", target=name)


class Definitions(Tracked, tag="definitions"):
    """The functions and aliases of one scope. Scopes that define none share their parent's."""

    saved = ("parent", "functions", "aliases", "rules")
    owner: Scope | None = None
    rules = NO_RULES
    """Those with which each new scope starts, so that assigning an AllScope variable there reaches the one above."""

    def __init__(self, parent: Definitions | None, owner: Scope | None = None) -> None:
        self.parent = parent
        self.owner = owner
        self.rules = parent.rules if parent else NO_RULES
        self.functions: dict[str, Command] = {}
        self.aliases: dict[str, Alias | None] = {}
        """None hides a built-in alias that the script removed."""

    def chain(self) -> Iterator[Definitions]:
        definitions: Definitions | None = self
        while definitions is not None:
            yield definitions
            definitions = definitions.parent

    def nearest_in_use(self) -> Definitions:
        """The first of the chain that defines anything, in whose view is all that is in this one's."""
        definitions = self
        while definitions.parent is not None and not (definitions.functions or definitions.aliases):
            definitions = definitions.parent
        return definitions

    def set_function(self, name: str, function: Command | None) -> None:
        if function is None:
            self.functions.pop(name.lower(), None)
        else:
            self.functions[name.lower()] = function
        self._changed()

    def set_alias(self, name: str, alias: Alias | None) -> None:
        self.aliases[name.lower()] = alias
        self._changed()

    def _changed(self) -> None:
        EPOCH[0] = object()
        self.touch()


EPOCH = [object()]
"""Replaced when any definition changes, which is when call sites must look their command up again."""


class Realm(Value, tag="realm"):
    """What `$script:` and `$global:` mean in a run of scopes. That never changes."""

    saved = ("script", "globals", "module", "outside", "is_body")
    never_changes = True

    def __init__(
        self,
        script: Scope,
        globals: Scope,
        module: Module | None = None,
        outside: Scope | None = None,
        *,
        is_body: bool = False,
    ) -> None:
        self.script = script
        """In a workflow's body, the scope that `$workflow:` means."""
        self.globals = globals
        self.module = module
        self.outside = outside
        """The scope from which a module was entered, or the one that an activity's `$using:` reads."""
        self.is_body = is_body
        self.spare: Scope | None = None
        """For a workflow's body, the global scope that its plain code had last."""

    def load(self, state: Any) -> None:
        super().load(state)
        self.spare = None


class Scope(dict[str, Any], Value, tag="scope"):
    """`scope[key]` reads a variable as `$key` does. Writing it directly is right only if `key not in rules`."""

    is_shared = True
    __slots__ = ("definitions", "empty", "made_for", "parent", "realm", "rules")
    __eq__ = object.__eq__
    __ne__ = object.__ne__
    __hash__ = object.__hash__  # type: ignore[assignment]

    def __init__(self, parent: Scope) -> None:
        self.parent: Scope | None = parent
        self.realm: Realm = parent.realm
        self.definitions: Definitions = parent.definitions
        self.made_for: BlockCode | None = None
        """The block whose call this is, unless that was dot-sourced."""
        self.rules = self.definitions.rules
        """Shared between scopes, so it is replaced and never changed."""
        self.empty: set[str] | None = None
        """Variables that hold NOTHING. They are left out of the dict, so that reading one gives null."""

    @classmethod
    def root(
        cls, definitions: Definitions | None = None, parent: Scope | None = None, outside: Scope | None = None
    ) -> Scope:
        """A scope that is its own script scope and global scope."""
        scope = cls.__new__(cls)
        scope.parent, scope.rules, scope.empty, scope.made_for = parent, NO_RULES, None, None
        scope.realm = Realm(scope, scope, None, outside)
        scope.definitions = Definitions(definitions, scope)
        return scope

    def __bool__(self) -> bool:
        return True

    def chain(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def has(self, key: str) -> bool:
        return key in self or (self.empty is not None and key in self.empty)

    def holder(self, key: str) -> Scope | None:
        """The scope whose variable `$key` would read."""
        scope: Scope | None = self
        while scope is not None:
            if (key in scope or (scope.empty and key in scope.empty)) and (
                scope is self or key not in scope.rules or "Private" not in scope.rules[key].options
            ):
                return scope
            scope = scope.parent
        return None

    def __missing__(self, key: str) -> Any:
        scope = self
        while not scope.empty and (parent := scope.parent) is not None:
            scope = parent
            if key in scope:
                if key in scope.rules and scope.rules[key].options:
                    break
                return scope[key]
        is_nowhere = scope.parent is None and not scope.empty and key not in scope
        value = automatic_variable(self, key) if is_nowhere else self.find(key)
        return self._undefined(key) if value is MISSING else value

    def _undefined(self, key: str) -> Any:
        if self.strict_version():
            message = f"The variable '${spelling_of(key)}' cannot be retrieved because it has not been set."
            raise runtime_error(message, "VariableIsUndefined", target=spelling_of(key))
        return None

    def find(self, key: str) -> Any:
        """The value of `$key`, or MISSING."""
        holder = self.holder(key)
        if holder is not None:
            return holder.get(key)
        return automatic_variable(self, key)

    def own(self, key: str, reader: Scope) -> Any:
        """`$local:key`, or `$script:key` of the script's scope. It is the reader's strict mode that counts."""
        if key in self or (key in OF_THE_CALL and self.reveals(key)):
            return self[key]
        value = None if self.holder(key) else automatic_variable(self, key)
        return reader._undefined(key) if value is MISSING else value

    def reveals(self, key: str) -> bool:
        """Whether it has one of `OF_THE_CALL`, which is made now if its own code never mentioned it."""
        from interpreter.commands.reflection import reveal

        reveal(ambient.session(), self, key)
        return key in self

    def raw(self, key: str) -> Any:
        """The value of `$key`, which may be NOTHING."""
        value = self[key]
        if value is None and (holder := self.holder(key)) is not None and key not in holder:
            return NOTHING
        return value

    def own_emptiness(self, key: str) -> Any:
        """For a null that `own` gave: NOTHING if that is what the variable holds."""
        return NOTHING if self.empty and key in self.empty and key not in self else None

    def assign(self, key: str, value: Any) -> Any:
        """`$key = value` in this scope. Accepts NOTHING, and returns what the variable now reads as."""
        rule = self.rules.get(key)
        if rule is not None and rule.takes is not type(value):
            if rule.options and (holder := self._sharing(key)):
                return holder.assign(key, value)
            value = rule.admit(key, value, self._has_locals)
        elif value is NOTHING:
            self.pop(key, None)
            self.empty = {key, *(self.empty or ())}
            return None
        self[key] = value
        return value

    def assign_and_give(self, key: str, value: Any) -> Any:
        """The value of `($key = value)`. It is the converted one only for a typed variable of a function's own."""
        stored, rule = self.assign(key, value), self.rules.get(key)
        is_typed = rule is not None and rule.type not in (None, OBJECT) and not rule.validators
        return stored if is_typed and self._has_locals else value

    @property
    def _has_locals(self) -> bool:
        return self.made_for is not None and not self.made_for.works_on_scopes

    def _sharing(self, key: str) -> Scope | None:
        """The outer scope whose variable this one shares by the option AllScope."""
        holder = self.holder(key)
        if holder is None or holder is self or key not in holder.rules:
            return None
        return holder if "AllScope" in holder.rules[key].options else None

    def declare(self, key: str, rule: Rule | None, value: Any) -> Any:
        """`[type]$key = value`: replace the variable's rule, and assign. Accepts NOTHING."""
        old = self.rules.get(key)
        if rule is not None and rule.takes is type(value) and (old is rule or old is None):
            self[key] = value
            if old is None:
                self.rules = {**self.rules, key: rule}
            return value
        if old is not None and old.options:
            if holder := self._sharing(key):
                return holder.declare(key, rule, value)
            Rule(options=old.options).admit(key, value)
            rule = Rule(rule.type, rule.validators, old.options) if rule else Rule(options=old.options)
        self[key] = value = (rule or _NO_RULE).admit(key, value, self._has_locals)
        if old is not rule:
            self.set_rule(key, rule)
        return value

    def set_rule(self, key: str, rule: Rule | None) -> None:
        rules = self.rules.copy()
        rules.pop(key, None)
        if rule:
            rules[key] = rule
        self.rules = rules
        if rule and "AllScope" in rule.options:
            definitions = self.own_definitions()
            definitions.rules = {**definitions.rules, key: Rule(options=frozenset({"AllScope"}))}
            definitions.touch()

    def remove(self, key: str) -> None:
        self.pop(key, None)
        if self.empty:
            self.empty.discard(key)
        if key in self.rules:
            self.set_rule(key, None)

    def own_definitions(self) -> Definitions:
        """The table in which to define a function or an alias in this scope."""
        if self.definitions.owner is not self:
            self.definitions = Definitions(self.definitions, self)
        return self.definitions

    def strict_version(self) -> int:
        scope: Scope | None = self
        while scope is not None and STRICT_MODE not in scope:
            scope = scope.parent
        return 0 if scope is None else scope[STRICT_MODE]

    def state(self) -> Any:
        owns = self.definitions.owner is self
        return [self.parent, self.realm, self.definitions, owns, self.rules, self.empty, dict(self)]

    def load(self, state: Any) -> None:
        self.parent, self.realm, self.definitions, owns, self.rules, self.empty, variables = state
        self.made_for = None
        if owns:
            self.definitions.owner = self
        self.update(variables)
