"""The values of -Property: names, wildcards, script blocks, and hashtables such as `@{ n = 'GB'; e = { ... } }`.

selection = Selection(call, property, keys="name label expression")
for field in selection.fields(item):
    field.name, field.read(item)
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from interpreter.commands.call import Call
from interpreter.conversion import to_str
from interpreter.dotnet.core import HASHTABLE
from interpreter.dotnet.types import type_of
from interpreter.errors import ErrorRecord, PSError, net_error
from interpreter.formatting.failures import is_refusal
from interpreter.intrinsics.added import bags_of, writable_bag
from interpreter.members import find_property, property_names
from interpreter.patterns.wildcard import any_wildcard, has_wildcard, wildcard
from interpreter.scriptblock import ScriptBlock
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, NOTHING, Value
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

Reader = Callable[[Any], Any]
_MAX_SHAPES = 64


class Field:
    def __init__(self, name: str, read: Reader, options: dict[str, Any], property: str) -> None:
        self.name = name
        self.read = read
        """Gives MISSING for an object that has no such property, and null where reading it fails."""
        self.options = options
        """A hashtable's other entries, by their full lower-case keys: width, descending, formatstring."""
        self.property = property
        """The name of the property that is read, or nothing for a script block."""


class _Readers:
    """They are apart from the selection that holds them, since a ring would outlive its command until a collection."""

    def __init__(self, call: Call, on_error: Callable[[PSError], object] | None, keeps_nothing: bool) -> None:
        self._call = call
        self._on_error = on_error
        self._keeps_nothing = keeps_nothing

    def has_keys_as_properties(self, table: Hashtable) -> bool:
        """Only a true hashtable has, and an `[ordered]` one has not."""
        return not self._call.dialect.keys_are_not_properties and table.net_type.is_a(HASHTABLE)

    def of_property(self, name: str) -> Reader:
        key = name.lower()

        def read(item: Any) -> Any:
            if type(item) is PSObject and key in item.values:
                return NOTHING if item.empty and key in item.empty and self._keeps_nothing else item.values[key]
            hides_keys = isinstance(item, Hashtable) and not self.has_keys_as_properties(item)
            if hides_keys and key not in map(str.lower, property_names(item)):
                return MISSING
            try:
                return find_property(item, name)
            except PSError as error:
                return self._failed(error)

        return read

    def of_block(self, block: ScriptBlock) -> Reader:
        session = self._call.session
        evaluate = block.function(session, self._call.block_scope, child=True, blank=NOTHING)

        def read(item: Any) -> Any:
            session.catching += 1
            try:
                value = evaluate(item)
            except PSError as error:
                failure = error
            else:
                if isinstance(value, Array):
                    writable_bag(value)  # PowerShell wraps it, and so writes its items in a CSV file, not its type.
                return None if value is NOTHING and not self._keeps_nothing else value
            finally:
                session.catching -= 1
            return self._failed(failure)

        return read

    def _failed(self, error: PSError) -> Any:
        if is_refusal(error):
            raise error
        if self._on_error is not None:
            self._on_error(error)
        return None


class Selection:
    def __init__(
        self,
        call: Call,
        specifications: Iterable[Any],
        keys: str = "expression",
        *,
        exclude: Iterable[str] = (),
        on_error: Callable[[PSError], object] | None = None,
        keeps_nothing: bool = False,
    ) -> None:
        """`keys` are those that a hashtable may have. Failures to read go to `on_error`, if there is one.

        With `keeps_nothing`, a field that has no output reads as NOTHING, and not as null.
        """
        self._readers = _Readers(call, on_error, keeps_nothing)
        self._excluded = any_wildcard(exclude) if exclude else None
        self.declared = [self._parse(specification, keys.split()) for specification in specifications]
        """The fields as they were written, with any wildcards still in them."""
        self.has_wildcards = any(has_wildcard(field.property) for field in self.declared)
        self._by_shape: dict[Hashable, list[Field]] = {}
        self._last_names: dict[str, str] | None = None
        self._last_fields: list[Field] = []

    def fields(self, item: Any) -> list[Field]:
        """The fields for this object, spelled as it spells them. Objects of one shape get the same list."""
        if type(item) is PSObject and not (self.has_wildcards and item.type_names is not None):
            if item.names is not self._last_names:
                self._last_names, self._last_fields = item.names, self._for_shape(tuple(item.names.values()), item)
            return self._last_fields
        if self.has_wildcards and _has_own_names(item):
            return self._for_shape(tuple(self._names_of(item)), item)
        return self._for_shape(type_of(item), item)

    def _for_shape(self, shape: Hashable, item: Any) -> list[Field]:
        fields = self._by_shape.get(shape)
        if fields is None:
            if len(self._by_shape) >= _MAX_SHAPES:
                self._by_shape.clear()
            fields = self._by_shape[shape] = self._resolve(item)
        return fields

    def _names_of(self, item: Any) -> list[str]:
        if isinstance(item, Hashtable) and self._readers.has_keys_as_properties(item):
            keys = [key for key in item.keys.values() if isinstance(key, str)]
            return keys if self.has_wildcards else keys + property_names(item)
        return property_names(item)

    def _resolve(self, item: Any) -> list[Field]:
        names = self._names_of(item)
        spellings = {name.lower(): name for name in reversed(names)}
        fields = []
        for field in self.declared:
            wanted, label = field.property, field.options.get("name")
            if not wanted or spellings.get(wanted.lower()) == wanted:
                fields.append(field)
                continue
            if wanted.lower() not in spellings and (members := _property_set(item, wanted)):
                found = [spellings.get(member.lower(), member) for member in members]
            elif wanted.lower() in spellings or not has_wildcard(wanted):
                found = [spellings.get(wanted.lower(), wanted)]
            else:
                found = list(filter(wildcard(wanted), names))
            fields += [Field(label or name, self._readers.of_property(name), field.options, name) for name in found]
        excluded = self._excluded
        return [field for field in fields if not excluded(field.name)] if excluded else fields

    def _parse(self, specification: Any, keys: list[str]) -> Field:
        options: dict[str, Any] = {}
        source = specification
        if isinstance(specification, Hashtable):
            options = _options(specification, keys)
            source = options.pop("expression")
        if isinstance(source, ScriptBlock):
            return Field(options.get("name") or source.text, self._readers.of_block(source), options, "")
        if isinstance(source, str) and source:
            return Field(options.get("name") or source, self._readers.of_property(source), options, str(source))
        message = f'A property must be a name, a script block or a hashtable, not "{to_str(source)}".'
        raise _refusal(message, "DictionaryKeyUnknownType" if source is specification else "DictionaryKeyIllegalValue1")


def _property_set(item: Any, name: str) -> list[str]:
    for bag in bags_of(item) if item is not None else ():
        member = (bag.computed or {}).get(name.lower())
        if member is not None and member.kind == "PropertySet":
            return list(member.getter)
    return []


def _has_own_names(item: Any) -> bool:
    """Whether the object's type does not tell what properties it has."""
    if isinstance(item, PSObject | Hashtable) or getattr(item, "extended", None) is not None:
        return True
    return isinstance(item, Value) and type(item).dynamic_names is not Value.dynamic_names


def _options(table: Hashtable, keys: list[str]) -> dict[str, Any]:
    options = {}
    for given, value in table.items():
        matches = [key for key in keys if key.startswith(to_str(given).lower())]
        if len(matches) != 1:
            message = f"The {to_str(given)} key is not valid. The keys are: {', '.join(keys)}."
            raise _refusal(message, "DictionaryKeyIllegal")
        options["name" if matches[0] == "label" else matches[0]] = value
    if options.get("expression") is None:
        raise _refusal("A mandatory entry for expression is missing.", "DictionaryKeyMandatoryEntry")
    if not isinstance(options.get("name", ""), str):
        raise _refusal("The name of a calculated property must be a string.", "DictionaryKeyIllegalValue2")
    return options


def _refusal(message: str, error_id: str) -> PSError:
    return net_error("System.NotSupportedException", message, error_id, category="InvalidArgument")


def report_to(call: Call) -> Callable[[PSError], None]:
    """An `on_error` that writes each failure as the command's own error, and goes on."""

    def report(error: PSError) -> None:
        call.error(ErrorRecord(error.record.exception, "ExpressionEvaluation", "InvalidResult"))

    return report
