"""From values to records. It never recurses from one object into another, so a graph may be of any depth."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import msgspec.msgpack

from interpreter.dotnet.types import NetType
from interpreter.program import BlockCode, Program
from interpreter.snapshot import FORMAT_VERSION, forms
from interpreter.snapshot.remnant import Remnant
from interpreter.values.base import CLASSES_BY_TAG, MISSING, NOTHING, Frozen, Sentinel, Value
from interpreter.values.scalars import Char

_LONG = 256
_AS_THEY_ARE = frozenset({type(None), bool, float})
pack = msgspec.msgpack.encode


class Encoder:
    def __init__(self, pinned: Sequence[Program] = ()) -> None:
        self._pinned = {program: index for index, program in enumerate(pinned)}
        self._numbers: dict[int, tuple[int, Any]] = {}
        """By `id`, with the object itself so that the id stays taken."""
        self.count = 0
        self.pending: list[tuple[int, Any]] = []
        self.records: list[Any] = []
        self.text_length = 0
        """Of the long strings among the records."""

    def document(self, root: Any) -> bytes:
        encoded = self.encode(root)
        while self.pending:
            self.records.append(self.record(*self.pending.pop()))
        return pack([FORMAT_VERSION, encoded, self.records])

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if kind is str:
            if len(value) < _LONG:
                return value if value.isascii() else _text(value)
        elif kind is list:
            return self._collection(value)
        elif kind is dict:
            return self._dict(value) if value else {}
        elif (kind is int and -(2**63) <= value < 2**63) or kind in _AS_THEY_ARE:
            return value
        elif kind in _BY_REFERENCE:
            return self.reference(value)
        return (_WAYS.get(kind) or _way_for(kind))(self, value)

    def reference(self, value: Any) -> list[int]:
        known = self._numbers.get(id(value))
        if known is None:
            self.count += 1
            known = self._numbers[id(value)] = self.count, value
            self.pending.append(known)
        return [known[0]]

    def record(self, number: int, value: Any) -> list[Any]:
        if type(value) is str:
            self.text_length += len(value)
            return [number, forms.LONG_TEXT, value if value.isascii() else _text(value)]
        return [number, *self.contents(value)]

    def contents(self, value: Value) -> list[Any]:
        state = value.state()
        if state is MISSING:
            return self.contents(Remnant.of(value))
        if CLASSES_BY_TAG.get(getattr(value, "tag", "")) is not type(value):
            raise TypeError(f"{type(value).__name__} has no tag of its own")
        if value.extended is None:
            return [value.tag, self.encode(state)]
        return [value.tag, self.encode(state), self.encode(value.extended)]

    def inline(self, value: Frozen) -> list[Any]:
        """For one that may gain members."""
        return self.contents(value)

    def _collection(self, items: Any) -> list[Any]:
        encoded: list[Any] = [forms.COLLECTIONS[type(items)]]
        for item in items:
            kind = type(item)
            if kind in _BY_REFERENCE:
                encoded.append(self.reference(item))
            elif kind in _AS_THEY_ARE or (kind is str and len(item) < _LONG and item.isascii()):
                encoded.append(item)
            else:
                encoded.append(self.encode(item))
        return encoded

    def _dict(self, table: dict[Any, Any]) -> Any:
        encoded = {}
        for key, item in table.items():
            if type(key) is not str or not key.isascii():
                break
            encoded[key] = item if type(item) in _AS_THEY_ARE else self.encode(item)
        else:
            return encoded
        return ["dict", *map(self.encode, table), *map(self.encode, table.values())]

    def _type(self, net_type: NetType) -> list[Any]:
        if net_type.element:
            return ["array type", self._type(net_type.element), net_type.rank]
        if net_type.definition:
            return ["generic type", self._type(net_type.definition), *map(self._type, net_type.arguments)]
        if description := getattr(net_type, "description", None):
            return ["hosted type", description]
        program = getattr(net_type, "program", None)
        return ["script type", self._program(program), net_type.name] if program else ["type", net_type.name]

    def _program(self, program: Program) -> list[Any]:
        if program in self._pinned:
            return ["pinned source", self._pinned[program]]
        return ["source", *map(self.encode, program.source), self.reference(program.borrowed)]


def _text(text: str) -> Any:
    try:
        text.encode()
    except UnicodeEncodeError:  # half of a surrogate pair, which .NET strings may hold
        return ["broken text", text.encode("utf-8", "surrogatepass")]
    return text


def _decorated(encoder: Encoder, value: Any) -> list[Any]:
    name, bare = forms.DECORATED[type(value)]
    return [name, encoder.encode(bare(value)), encoder.encode(vars(value))]


def _number(encoder: Encoder, value: Any) -> list[Any]:
    return [forms.NUMBERS[type(value)], float(value) if isinstance(value, float) else int(value)]


_BY_REFERENCE: set[type] = set()
_Way = Callable[[Encoder, Any], Any]
_WAYS: dict[type, _Way] = {
    str: Encoder.reference,  # also in a ledger, since a string has no entry
    bytes: lambda encoder, value: value,
    bytearray: lambda encoder, value: ["bytearray", value],
    dict: Encoder._dict,
    Char: lambda encoder, value: ["char", ord(value)],
    Decimal: lambda encoder, value: ["decimal", str(value)],
    Sentinel: lambda encoder, value: ["nothing" if value is NOTHING else "missing"],
    Program: Encoder._program,
    BlockCode: lambda encoder, code: ["code", encoder._program(code.program), code.key],
    **dict.fromkeys(forms.COLLECTIONS, Encoder._collection),
    **dict.fromkeys(forms.NUMBERS, _number),
    **dict.fromkeys(forms.DECORATED, _decorated),
    **dict.fromkeys(forms.WIDE_INTEGERS, lambda encoder, value: [forms.WIDE_INTEGERS[type(value)], hex(value)]),
    **dict.fromkeys(forms.THROWN, lambda encoder, value: [forms.THROWN[type(value)], encoder.encode(vars(value))]),
}


def _way_for(kind: type) -> _Way:
    way: _Way
    if issubclass(kind, NetType):
        way = Encoder._type
    elif issubclass(kind, Frozen) and not kind.has_identity:
        way = (lambda encoder, value: encoder.inline(value)) if kind.may_gain_members else Encoder.contents
    elif issubclass(kind, Value):
        _BY_REFERENCE.add(kind)
        return lambda encoder, value: encoder.reference(value)
    else:
        raise TypeError(f"a checkpoint cannot hold a Python {kind.__name__}")
    _WAYS[kind] = way
    return way
