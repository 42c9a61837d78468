"""JSON text to script values. Strict JSON goes through Python's C reader, and anything else to `json_lenient`."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from interpreter import ambient
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.lazy import Deferred
from interpreter.values.arrays import Array
from interpreter.values.objects import PSObject
from interpreter.values.scalars import INT32_MAX, INT32_MIN, BigInteger, Int64

if TYPE_CHECKING:
    from interpreter.dotnet.data import date_text, ordered
else:
    ordered = Deferred("interpreter.dotnet.data.ordered")
    date_text = Deferred("interpreter.dotnet.data.date_text")

MAX_DEPTH = 1024
_WIDE = 500
"""The names of an object with more members are data, which is not worth keeping."""

_RESERVED = frozenset({"psobject", "psbase", "psadapted", "psextended", "pstypenames"})
_MAY_HAVE_DATES = re.compile(r"T\d\d:|Date\(")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_STEPS = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}


def parse_json(text: str, *, as_hashtable: bool = False, max_depth: int = MAX_DEPTH, date_kind: str = "Default") -> Any:
    """What ConvertFrom-Json makes of the text in the running dialect. Blank text is null."""
    dialect = ambient.dialect()
    read_date = None
    if date_kind != "String" and _MAY_HAVE_DATES.search(text):
        read_date = date_text.json_date_reader(date_kind, dialect.json_millisecond_dates)
    finish, decoder = _reader(as_hashtable, read_date, dialect.json_narrow_numbers)
    max_depth = min(max_depth, MAX_DEPTH)
    if nests_within(text, max_depth):
        try:
            return finish(decoder.decode(text))
        except ValueError:
            pass
    from interpreter.json_lenient import LenientReader

    return finish(LenientReader(text, decoder.object_hook, decoder.parse_int, max_depth).read())


@lru_cache(maxsize=16)
def _reader(
    as_hashtable: bool, read_date: Callable[[str], Any] | None, narrow: bool
) -> tuple[Callable[[Any], Any], json.JSONDecoder]:
    finish = _finisher(read_date)
    make_object = (_table_maker if as_hashtable else _object_maker)(finish, read_date is not None)
    make_integer = _narrow_integer if narrow else _wide_integer
    return finish, json.JSONDecoder(object_hook=make_object, parse_int=make_integer, strict=False)


def nests_within(text: str, limit: int) -> bool:
    """Measured before reading, because the C reader has no limit of its own but the stack."""
    if len(text) <= limit or text.count("[") + text.count("{") <= limit:
        return True
    data = text.encode("utf-8", "surrogatepass").replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = b"".join(data.translate(None, _NOT_STRUCTURE).replace(b'""', b"").split(b'"')[::2])
    return max(accumulate(map(_STEPS.__getitem__, brackets)), default=0) <= limit


def _wide_integer(digits: str) -> int:
    if len(digits) < 19:
        return Int64(digits)
    number = int(digits)
    return Int64(number) if number in Int64.limits else BigInteger(number)


def _narrow_integer(digits: str) -> Any:
    number = int(digits)
    if INT32_MIN <= number <= INT32_MAX:
        return number
    if number in Int64.limits:
        return Int64(number)
    return Decimal(number) if abs(number) < 2**96 else float(digits)


def _finisher(read_date: Callable[[str], Any] | None) -> Callable[[Any], Any]:
    """The readers have hooks for objects and numbers only. This makes the arrays and the dates."""

    def finish(value: Any) -> Any:
        if type(value) is list:
            return Array(map(finish, value) if read_date or list in map(type, value) else value)
        return read_date(value) if read_date and type(value) is str else value

    return finish


def _object_maker(finish: Callable[[Any], Any], has_dates: bool) -> Callable[[dict[str, Any]], Any]:
    def make(members: dict[str, Any]) -> PSObject:
        spellings = tuple(members)
        names, is_lower = _known_shape(spellings) if len(spellings) < _WIDE else _shape(spellings)
        for name, value in members.items():
            if type(value) is list or (has_dates and type(value) is str and len(value) > 8):
                members[name] = finish(value)
        return PSObject(names, members if is_lower else dict(zip(names, members.values())))

    return make


def _shape(spellings: tuple[str, ...]) -> tuple[dict[str, str], bool]:
    names: dict[str, str] = {}
    for name in spellings:
        key = name.lower()
        if not name:
            message = (
                "The provided JSON includes a property whose name is an empty string, "
                "this is only supported using the -AsHashTable switch."
            )
            raise _bad_key(message, "EmptyKeyInJsonString")
        if key in names:
            message = (
                "Cannot convert the JSON string because it contains keys with different casing. Please use the "
                "-AsHashTable switch instead. The key that was attempted to be added to the existing key "
                f"'{names[key]}' was '{name}'."
            )
            raise _bad_key(message, "KeysWithDifferentCasingInJsonString")
        if key in _RESERVED:
            kind, message = f"{AUTOMATION}.ExtendedTypeSystemException", f'The member name "{name}" is reserved.'
            raise net_error(kind, message, "PSObjectMembersMembersAddReservedName")
        names[key] = name
    return names, tuple(names) == spellings


_known_shape = lru_cache(maxsize=256)(_shape)


def _bad_key(message: str, error_id: str) -> PSError:
    return net_error("System.InvalidOperationException", message, error_id, category="InvalidOperation")


def _table_maker(finish: Callable[[Any], Any], _: bool) -> Callable[[dict[str, Any]], Any]:
    return lambda members: ordered.OrderedHashtable.literal(
        {key: key for key in members}, {key: finish(value) for key, value in members.items()}
    )
