"""Small steps that compiled code calls, too long to write out at each place."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal as Decimal
from typing import Any, NoReturn, TypeVar

from interpreter.conversion import converter, interpolate, to_bool, to_str, try_convert
from interpreter.conversion.text import spaced
from interpreter.dotnet import core
from interpreter.dotnet.names import find_type, require_type
from interpreter.dotnet.types import NetType
from interpreter.errors import PSError, net_error, runtime_error, unsupported
from interpreter.flow import Break, Jump
from interpreter.lazy import lazy
from interpreter.members import get_member, lacking_member, set_member
from interpreter.program import Body, Program
from interpreter.scope import Rule, Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.session import Session
from interpreter.streams import PREFERENCE_TYPES
from interpreter.values.arrays import Array, collapse
from interpreter.values.base import MISSING, NOTHING, Value, each, elements
from interpreter.values.objects import PSObject, Reference
from interpreter.values.scalars import DecoratedString, SpelledDouble, SpelledInt
from interpreter.values.tables import Hashtable, OrderedDictionary

T = TypeVar("T")
_STRING_ARRAY = core.STRING.array()
ARRAYS_OF = {
    element.python: element.array()
    for element in (core.INT32, core.INT64, core.DOUBLE, core.DECIMAL, core.BOOLEAN, core.STRING, core.BYTE, core.CHAR)
}
_TEXT = (str, DecoratedString)
REAL = frozenset({int, float})
SINGLE = frozenset({str, int, float, bool, PSObject, Hashtable})
"""The commonest classes whose values are written as they are."""


class TypeRef:
    """A type as it is written. It is looked up when first reached, since it may be defined while the script runs."""

    def __init__(self, program: Program, name: str) -> None:
        self.program = program
        self.name = name

    @lazy
    def type(self) -> NetType:
        program = self.program
        found: NetType | None = program.borrowed.get(self.name)
        if found is not None:
            return found
        found = find_type(self.name, program.namespaces, program.classes)
        if found is not None and _is_borrowed(found, program):
            program.borrowed.put(self.name, found)
        if found is None:
            from interpreter.hosted.types import hosted_type

            found = hosted_type(self.name, program.namespaces)
        return found or require_type(self.name, program.namespaces, program.classes)

    @property
    def may_be_thrown(self) -> bool:
        """Nothing here throws an exception of a library that is not here, so a handler for one is passed over."""
        if "type" in vars(self) or "." not in self.name:
            return True
        return find_type(self.name, self.program.namespaces, self.program.classes) is not None

    @lazy
    def convert(self) -> Callable[[Any], Any]:
        return converter(self.type)

    def convert_any(self, value: Any) -> Any:
        """Null stays null, also for a type that has no such value."""
        return None if value is None and self.type.is_value_type else self.convert(value)

    @lazy
    def rule(self) -> Rule:
        return Rule(self.type)


def _is_borrowed(net_type: NetType, program: Program) -> bool:
    parts = (net_type.element,) if net_type.element else net_type.arguments if net_type.definition else ()
    return getattr(net_type, "program", program) is not program or any(_is_borrowed(each, program) for each in parts)


def refuse(what: str | PSError) -> NoReturn:
    raise unsupported(what) if isinstance(what, str) else what


def refuse_parentheses(scope: Scope, argument: Any) -> Any:
    if scope.strict_version() >= 2:
        message = "The function or command was called as if it were a method. Separate parameters by spaces."
        raise runtime_error(message, "StrictModeFunctionCallWithParens")
    return argument


def collect(body: Body, session: Session, scope: Scope) -> list[Any]:
    output: list[Any] = []
    body(session, scope, output.append)
    return output


def unrolled(value: Any) -> Any:
    """`$( value )`. Accepts and may give NOTHING."""
    items = value.elements() if isinstance(value, Value) else None
    return value if items is None else collapse(list(items))


def interpolate_output(value: Any) -> str:
    """`"$( value )"`. Accepts NOTHING."""
    if type(value) is str or type(value) is int:
        return f"{value}"
    value = unrolled(value)
    return "" if value is NOTHING else interpolate(value)


def succeed(session: Session, result: T) -> T:
    """Set `$?`, within an expression."""
    session.succeeded = True
    return result


def background_block(scope: Scope, text: str, keys: Iterable[str]) -> ScriptBlock:
    """What `pipeline &` runs: the pipeline, with copies of the variables that it mentions."""
    from interpreter.evaluation import create_block

    copies = (f"${{{key}}} = ${{using:{key}}}; " for key in keys if scope.holder(key))
    return create_block("".join(copies) + text)


def spelled(number: int | float, spelling: str, *, in_list: bool) -> SpelledInt | SpelledDouble:
    """Only a program sees how the numbers of a list were written."""
    made = SpelledInt(number) if type(number) is int else SpelledDouble(number)
    made.spelling, made.for_programs = to_str(number) if in_list else spelling, spelling
    return made


# Literals


def string_array(texts: list[str]) -> Array:
    array = Array(texts)
    array.net_type = _STRING_ARRAY
    return array


def table_of(kind: type[Hashtable], pairs: Iterable[tuple[Any, Any]]) -> Hashtable:
    table = kind()
    for key, value in pairs:
        if key is None:
            raise runtime_error("A null key is not allowed in a hash literal.", "InvalidNullKey")
        if key in table:
            raise runtime_error(
                f"Duplicate keys '{to_str(key)}' are not allowed in hash literals.", "DuplicateKeyInHashLiteral"
            )
        table.put(key, value)
    return table


# Members with a computed name, which to a dictionary is a key of any type


def get_keyed(target: Any, name: Any) -> Any:
    if isinstance(target, Hashtable) and name is not None:
        if name in target:
            return get_member(target, name) if target.extended and type(name) is str else target.get(name)
        if type(name) not in _TEXT and not target.net_type.arguments:
            return lacking_member(spaced(name))
    return get_member(target, name if type(name) is str else spaced(name))


def set_keyed(target: Any, name: Any, value: Any) -> None:
    if type(name) in _TEXT or name is None or not isinstance(target, Hashtable) or _has_text_keys(target):
        set_member(target, name if type(name) is str else spaced(name), value)
    elif isinstance(target, OrderedDictionary) and type(name) in (int, SpelledInt):
        # A position, and where there is no such position, the text of a key.
        target.put(target.key_at(name) if 0 <= name < len(target) else spaced(name), value)
    elif target.net_type.arguments:
        from interpreter.indexing import set_index

        set_index(target, name, value)
    else:
        target.put(name, value)


def _has_text_keys(table: Hashtable) -> bool:
    return bool(table.net_type.arguments) and table.net_type.arguments[0] is core.STRING


# Variables


def reference(scope: Scope, key: str) -> Reference:
    holder = scope.holder(key)
    if holder is None and key != "null":
        raise runtime_error(
            "[ref] cannot be applied to a variable that does not exist.", "NonExistingVariableReference"
        )
    return Reference(holder, key)


def set_preference(scope: Scope, key: str, value: Any) -> Any:
    """The global preference variables have types. One that a function assigns is a new variable, and has none."""
    if scope is scope.realm.globals and not scope.realm.is_body and key not in scope.rules:
        value = None if value is None else Rule(PREFERENCE_TYPES[key]).admit(key, value)
    return scope.assign(key, value)


def make_private(scope: Scope, key: str, value: Any) -> None:
    scope.assign(key, value)
    old = scope.rules.get(key) or Rule()
    scope.set_rule(key, Rule(old.type, old.validators, old.options | {"Private"}))


def split_among(value: Any, count: int) -> list[Any]:
    """The shares of `$a, $b = value`. The last target gets all that is left."""
    items = list(value) if isinstance(value, Array) else [value]
    if len(items) == count:
        return items
    if len(items) > count:
        return [*items[: count - 1], Array(items[count - 1 :])]
    return items + [None] * (count - len(items))


def shadow_variable(scope: Scope, key: str) -> list[Any]:
    """Set a variable aside, and return what `restore_variable` needs."""
    if not (key in scope or scope.empty or key in scope.rules):
        return []
    outer = [scope.get(key), scope.rules.get(key)] if scope.has(key) else []
    scope.remove(key)
    return outer


def restore_variable(scope: Scope, key: str, outer: list[Any]) -> None:
    if not (outer or scope.empty or key in scope.rules):
        scope.pop(key, None)
        return
    scope.remove(key)
    if outer:
        scope[key] = outer[0]
        if outer[1]:
            scope.set_rule(key, outer[1])


# Loops


def foreach_items(subject: Any) -> Iterable[Any]:
    if type(subject) is Array:
        return subject
    return () if subject is None else each(subject)


def ends_loop(jump: Jump, label: str) -> bool:
    if jump.label and jump.label != label:
        raise jump
    return isinstance(jump, Break)


def file_lines(session: Session, path: Any) -> Iterator[str]:
    from interpreter.paths import resolve_path
    from interpreter.text_files import read_lines

    if elements(path) is not None:
        raise net_error("System.ArgumentException", "switch -File takes one path.")
    return read_lines(resolve_path(session, to_str(path)))


def switch_matches(session: Session, scope: Scope, pattern: Any, mode: str, case_sensitive: bool) -> bool:
    item = scope["_"]
    if type(item) is int and type(pattern) is int and mode == "exact":
        return item == pattern
    if isinstance(pattern, ScriptBlock):
        return to_bool(pattern.function(session, scope, child=True)(item))
    if mode == "exact":
        if item is None or pattern is None:
            return item is pattern
        fold = str if case_sensitive else str.lower
        return fold(to_str(item)) == fold(to_str(pattern))
    from interpreter.operators import text

    if mode == "regex":
        return bool((text.op_cmatch if case_sensitive else text.op_match)(to_str(item), pattern, scope))
    return bool((text.op_clike if case_sensitive else text.op_like)(to_str(item), pattern))


def exit_code(value: Any) -> int:
    code = try_convert(value, core.INT32)
    return 0 if code is MISSING else int(code)
