"""Converting a value to another type, by PowerShell's rules."""

from interpreter.conversion.casts import convert, converter, to_custom_object, to_int, try_convert
from interpreter.conversion.costs import conversion_cost
from interpreter.conversion.numbers import to_number
from interpreter.conversion.text import bare_string, interpolate, net_string, to_str
from interpreter.conversion.truth import to_bool

__all__ = [
    "bare_string",
    "conversion_cost",
    "convert",
    "converter",
    "interpolate",
    "net_string",
    "to_bool",
    "to_custom_object",
    "to_int",
    "to_number",
    "to_str",
    "try_convert",
]
