"""LanguagePrimitives: PowerShell's own conversions and comparisons, as methods."""

from __future__ import annotations

from typing import Any

from interpreter.conversion import convert, to_bool, try_convert
from interpreter.dotnet.collections.common import required
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import AUTOMATION
from interpreter.operators.comparison import compare, equals
from interpreter.values.base import MISSING, elements
from interpreter.values.objects import Reference

PRIMITIVES = define_type(f"{AUTOMATION}.LanguagePrimitives")
PRIMITIVES.method("IsTrue", static=True)(lambda obj: to_bool(obj))
PRIMITIVES.method("IsObjectEnumerable", static=True)(lambda obj: elements(obj) is not None)
PRIMITIVES.method("GetEnumerable", static=True)(lambda obj: None if elements(obj) is None else obj)


@PRIMITIVES.method("ConvertTo", static=True)
def convert_to(value_to_convert: Any, result_type: NetType) -> Any:
    return convert(value_to_convert, required(result_type, "resultType"))


@PRIMITIVES.method("TryConvertTo", static=True)
def try_convert_to(value_to_convert: Any, result_type: NetType, result: Reference) -> bool:
    converted = try_convert(value_to_convert, required(result_type, "resultType"))
    result.set(None if converted is MISSING else converted)
    return converted is not MISSING


@PRIMITIVES.method("Equals", static=True)
def are_equal(first: Any, second: Any, ignore_case: bool = False) -> bool:
    return equals(first, second, not ignore_case)


@PRIMITIVES.method("Compare", static=True)
def compare_values(first: Any, second: Any, ignore_case: bool = False) -> int:
    return compare(first, second, not ignore_case)
