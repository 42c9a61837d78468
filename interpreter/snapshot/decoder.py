"""From a base and its deltas back to values. Only what the root reaches is built, and no script code runs."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from importlib import import_module
from typing import Any

import msgspec.msgpack

from grammar.source import Source
from interpreter.commands.catalog import Catalog
from interpreter.dotnet.names import load_family
from interpreter.dotnet.types import TYPES_BY_KEY, NetType
from interpreter.loading import load
from interpreter.program import Program
from interpreter.snapshot import FORMAT_VERSION, DamagedSnapshot, distrusting, forms
from interpreter.values.base import CLASSES_BY_TAG, MISSING, NOTHING, Value
from interpreter.values.scalars import Char

_OWN_CLASSES = (
    "workflow.branches workflow.activities commands.validation modules classes snapshot.remnant snapshot.copying "
    "hosted.objects"
)
"""The modules whose classes have tags that are not the names of .NET types."""
_WIDEST_EXPONENT = 1_000


class Decoder:
    def __init__(self, pinned: Sequence[Program] = ()) -> None:
        self.objects: dict[int, Any] = {}
        self._records: dict[int, list[Any]] = {}
        self._operations: dict[int, list[Any]] = {}
        self._blank: list[int] = []
        self.programs: dict[tuple[Source, int], Program] = {}
        """Those that the checkpoint holds as text."""
        self._pinned = pinned

    def read(self, chunks: Sequence[bytes]) -> Any:
        with distrusting():
            return self._read(chunks)

    def _read(self, chunks: Sequence[bytes]) -> Any:
        for chunk in chunks:
            version, root, records = msgspec.msgpack.decode(chunk)
            if version != FORMAT_VERSION:
                raise DamagedSnapshot(f"It has format {version}, which a later release wrote. Upgrade smaflow.")
            for number, *record in records:
                if record[0] is None:
                    self._operations.setdefault(number, []).append(record[1])
                else:
                    self._records[number] = record
                    self._operations.pop(number, None)
        value = self.decode(root)
        while self._blank:
            self._fill(self._blank.pop())
        return value

    def decode(self, data: Any) -> Any:
        if type(data) is not list:
            return {key: self.decode(item) for key, item in data.items()} if type(data) is dict else data
        head = data[0]
        if type(head) is int and len(data) == 1:
            return self.objects[head] if head in self.objects else self._make(head)
        form = _FORMS.get(head)
        return form(self, *data[1:]) if form else self._load(_blank(head), *data[1:])

    def _make(self, number: int) -> Any:
        tag, *parts = self._records[number]
        if tag == forms.LONG_TEXT:
            self.objects[number] = self.decode(parts[0])
        else:
            self.objects[number] = _blank(tag)
            self._blank.append(number)
        return self.objects[number]

    def _fill(self, number: int) -> None:
        value: Any = self._load(self.objects[number], *self._records[number][1:])
        for operations in self._operations.get(number, ()):
            for name, *arguments in self.decode(operations):
                if name not in value.replayable:
                    raise DamagedSnapshot(f"It holds the unknown change '{name}'.")
                getattr(value, name)(*arguments)

    def _load(self, value: Value, state: Any, extended: Any = None) -> Value:
        value.load(self.decode(state))
        if extended is not None:
            value.extended = self.decode(extended)
        return value

    def _dict(self, *parts: Any) -> dict[Any, Any]:
        decoded, half = list(map(self.decode, parts)), len(parts) // 2
        return dict(zip(decoded[:half], decoded[half:], strict=True))

    def _with(self, value: Any, attributes: Any) -> Any:
        vars(value).update(self.decode(attributes))
        return value

    def _program(self, name: Any, text: Any, borrowed: Any = None) -> Program:
        source = Source(self.decode(name), self.decode(text))
        key = source, borrowed[0] if borrowed else 0
        if key not in self.programs:
            self.programs[key] = load(source, checked=False)
            if borrowed:
                self.programs[key].borrowed = self.decode(borrowed)
        return self.programs[key]


def _collection(kind: type, decoder: Decoder, *items: Any) -> Any:
    return kind(map(decoder.decode, items))


def _decorated(kind: type, decoder: Decoder, bare: Any, attributes: Any) -> Any:
    return decoder._with(kind(decoder.decode(bare)), attributes)


def _thrown(kind: type[BaseException], decoder: Decoder, attributes: Any) -> Any:
    return decoder._with(BaseException.__new__(kind), attributes)


def _decimal(text: str) -> Decimal:
    number = Decimal(text)
    if abs(number.adjusted()) > _WIDEST_EXPONENT:
        raise DamagedSnapshot("It holds a decimal that is out of range.")
    return number


def _blank(tag: str) -> Value:
    kind = _find(CLASSES_BY_TAG, tag, tag.lower())
    return kind.__new__(kind)  # type: ignore[no-any-return]


def _built_in_type(name: str) -> NetType:
    return _find(TYPES_BY_KEY, name.lower(), name.lower())  # type: ignore[no-any-return]


def _find(registry: dict[str, Any], key: str, type_key: str) -> Any:
    """Classes and types register as their modules load, so load the likely ones first and all of them last."""
    if key not in registry:
        load_family(type_key)
    if key not in registry:
        for module in _OWN_CLASSES.split():
            import_module(f"interpreter.{module}")
    if key not in registry:
        for found in pkgutil.walk_packages(import_module("interpreter").__path__, "interpreter."):
            import_module(found.name)
    if key not in registry:
        Catalog.load_all()
    if key not in registry:
        raise DamagedSnapshot(f"It holds a value of the unknown kind '{key}'. A later release may have written it.")
    return registry[key]


_FORMS: dict[str, Callable[..., Any]] = {
    "broken text": lambda _, data: data.decode("utf-8", "surrogatepass"),
    "bytearray": lambda _, data: bytearray(memoryview(data)),
    "char": lambda _, code: Char(chr(code)),
    "decimal": lambda _, text: _decimal(text),
    "nothing": lambda _: NOTHING,
    "missing": lambda _: MISSING,
    "dict": Decoder._dict,
    "type": lambda _, name: _built_in_type(name),
    "array type": lambda decoder, element, rank: decoder.decode(element).array(rank),
    "generic type": lambda decoder, kind, *arguments: decoder.decode(kind).of_arguments(
        *map(decoder.decode, arguments)
    ),
    "script type": lambda decoder, program, name: decoder.decode(program).classes[name.lower()],
    "hosted type": lambda _, description: import_module("interpreter.hosted.types").stored_type(description),
    "pinned source": lambda decoder, place: decoder._pinned[place],
    "source": Decoder._program,
    "code": lambda decoder, program, key: decoder.decode(program).blocks[key],
    **{name: partial(lambda kind, _, number: kind(number), kind) for kind, name in forms.NUMBERS.items()},
    **{name: partial(lambda kind, _, digits: kind(digits, 16), kind) for kind, name in forms.WIDE_INTEGERS.items()},
    **{name: partial(_collection, kind) for kind, name in forms.COLLECTIONS.items()},
    **{name: partial(_decorated, kind) for kind, (name, _) in forms.DECORATED.items()},
    **{name: partial(_thrown, kind) for kind, name in forms.THROWN.items()},
}
