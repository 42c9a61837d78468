"""The standard numeric format strings: a letter and a precision, such as `N2` and `X8`."""

from __future__ import annotations

import math
import re
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from interpreter import ambient
from interpreter.conversion.numbers import LIMITS, to_single
from interpreter.dotnet.numbers.cultures import EN_US, NumberCulture, localize
from interpreter.dotnet.types import type_of
from interpreter.errors import PSError, net_error
from interpreter.lazy import Deferred
from interpreter.values.scalars import BigInteger, Int64, Single

if TYPE_CHECKING:
    from interpreter.dotnet.numbers import pictures
else:
    pictures = Deferred("interpreter.dotnet.numbers.pictures")

EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)
MAX_PRECISION = 1_000_000
_STANDARD = re.compile("([A-Za-z])([0-9]*)")
_AS_PYTHON_DOES = {
    f"{letter}{places}": (f"{',' * (letter in 'Nn')}.{places}f", places) for letter in "FfNn" for places in range(7)
}
_FIXED_PICTURES = ("0.0", "0.00", "0.000")


def format_number(value: Any, pattern: str = "", culture: NumberCulture = EN_US) -> str:
    if pattern in _AS_PYTHON_DOES and not culture.marks:
        specification, places = _AS_PYTHON_DOES[pattern]
        if _rounds_as_python_does(value, places):
            return f"{value:{specification}}"
    if pattern in _FIXED_PICTURES and not culture.marks and type(value) is float:
        places = len(pattern) - 2
        if _is_far_from_tie(value, places):
            return f"{value:.{places}f}"
    if isinstance(value, float) and not math.isfinite(value):
        return culture.not_a_number if value != value else localize("-" * (value < 0), culture.marks) + culture.infinity
    standard = _read_standard(pattern or "G")
    if standard is None:
        return pictures.format_picture(value, pattern, culture.marks)
    letter, precision = standard
    kind = letter.upper()
    if kind in "FNPC":
        return _fixed(value, kind, precision, culture)
    text = _ungrouped(value, letter, precision)
    return text.translate(culture.marks) if culture.marks else text


def _ungrouped(value: Any, letter: str, precision: int | None) -> str:
    kind = letter.upper()
    if kind in "GR":
        return _general(value, letter, precision)
    if kind == "E":
        return _scientific(value, letter, 6 if precision is None else precision)
    if kind == "D" and type(value) is int and value >= 0:
        return f"{value}".zfill(precision or 0)
    if kind == "D" and isinstance(value, int):
        return "-" * (value < 0) + str(Decimal(abs(value))).zfill(precision or 0)
    if kind in "XB" and isinstance(value, int):
        return _bits(value, "b" if kind == "B" else letter, precision or 0)
    raise _invalid("Format specifier was invalid.")


@lru_cache(maxsize=256)
def _read_standard(pattern: str) -> tuple[str, int | None] | None:
    standard = _STANDARD.fullmatch(pattern)
    if standard is None:
        return None
    letter, digits = standard.groups()
    if len(digits) > 9 or int(digits or 0) > MAX_PRECISION:
        raise _invalid(f"Precision cannot be larger than {MAX_PRECISION:,}.")
    return letter, int(digits) if digits else None


def _invalid(message: str) -> PSError:
    return net_error("System.FormatException", message)


def trusted_digits(value: Any) -> Decimal:
    """A number as Windows PowerShell and the custom formats see it: 15 digits of a Double, 7 of a Single."""
    if isinstance(value, float):
        return Decimal(format(value, ".7g" if type(value) is Single else ".15g"))
    return Decimal(value)


def _digits(value: Any) -> tuple[Decimal, str]:
    """The number to print, and how to round it."""
    if isinstance(value, float) and not ambient.dialect().formats_round_half_away:
        return Decimal(value), ROUND_HALF_EVEN
    return trusted_digits(value), ROUND_HALF_UP


def to_places(number: Decimal, places: int, rounding: str = ROUND_HALF_UP) -> Decimal:
    return number.quantize(_unit(places), rounding, EXACT)


@lru_cache(maxsize=64)
def _unit(places: int) -> Decimal:
    return Decimal((0, (1,), -places))


def is_negative(value: Any, shown: Decimal) -> bool:
    """A real number keeps its sign even when it rounds to zero, except in Windows PowerShell."""
    if shown:
        return bool(value < 0)
    return isinstance(value, float) and math.copysign(1, value) < 0 and not ambient.dialect().formats_round_half_away


def _rounds_as_python_does(value: Any, places: int) -> bool:
    if type(value) is not float:
        return type(value) is int or (type(value) is Int64 and -1e15 < value < 1e15)
    return _is_far_from_tie(value, places) or (math.isfinite(value) and not ambient.dialect().formats_round_half_away)


def _is_far_from_tie(value: float, places: int) -> bool:
    """Whether it is positive, and every way of rounding it to the nearest gives the same."""
    return places < 10 and 0 < (scaled := value * 10.0**places) < 1e11 and not 0.499 < scaled % 1 < 0.501


def _fixed(value: Any, kind: str, precision: int | None, culture: NumberCulture) -> str:
    if precision is None:
        precision = culture.currency_places if kind == "C" else culture.places
    if kind in "FN" and _rounds_as_python_does(value, precision):
        return localize(f"{value:,.{precision}f}" if kind == "N" else f"{value:.{precision}f}", culture.marks)
    number, rounding = _digits(value)
    shown = to_places(number.scaleb(2, EXACT) if kind == "P" else number, precision, rounding).copy_abs()
    text, negative = format(shown, "f" if kind == "F" else ",f"), is_negative(value, shown)
    if kind == "C":
        return culture.money[negative].format(localize(text, culture.money_marks))
    if kind == "P":
        return culture.percent[negative].format(localize(text, culture.marks))
    return localize("-" * negative + text, culture.marks)


def _significant(value: Any, count: int) -> Decimal:
    number, rounding = _digits(value)
    if count > 15 and isinstance(value, float):
        number = Decimal(value)
    return Context(count, rounding, MIN_EMIN, MAX_EMAX).abs(number)


def _with_exponent(shown: Decimal, places: str, letter: str, width: int) -> str:
    exponent = shown.adjusted() if shown else 0
    return f"{shown.scaleb(-exponent, EXACT):{places}f}{letter}{exponent:+0{width + 1}}"


def _scientific(value: Any, letter: str, precision: int) -> str:
    shown = _significant(value, precision + 1)
    return "-" * is_negative(value, shown) + _with_exponent(shown, f".{precision}", letter, 3)


def _general(value: Any, letter: str, precision: int | None) -> str:
    if type(value) is float and not precision and 1e-4 <= abs(value) < 1e15:
        legacy = ambient.dialect().fifteen_digit_doubles and letter in "Gg"
        return format(value, f".15{letter}") if legacy else repr(value).removesuffix(".0")
    if isinstance(value, float) and (not precision or letter in "Rr"):
        legacy = ambient.dialect().fifteen_digit_doubles and letter in "Gg"
        shown = (trusted_digits(value) if legacy else _shortest(value)).copy_abs().normalize(EXACT)
        widest, trusted = (9, 7) if type(value) is Single else (17, 15)
        precision = trusted if legacy else widest
        negative = math.copysign(1, value) < 0
    elif type(value) is BigInteger:
        return format_number(value, f"D{precision or ''}")
    elif not precision and (precision is None or isinstance(value, int)):
        return format(Decimal(value), "f")
    else:
        precision = precision or 29
        shown = _significant(value, precision).normalize(EXACT)
        negative = is_negative(value, shown)
    if -5 < shown.adjusted() < precision:
        return "-" * negative + format(shown, "f")
    return "-" * negative + _with_exponent(shown, "", "E" if letter.isupper() else "e", 2)


def _shortest(value: float) -> Decimal:
    """The fewest digits that read back as the same number."""
    if type(value) is not Single:
        return Decimal(repr(float(value)))
    return Decimal(next(text for count in range(1, 10) if to_single(float(text := f"{value:.{count}g}")) == value))


def _bits(value: int, notation: str, width: int) -> str:
    """Two's complement."""
    if value >= 0 and type(value) is not BigInteger:
        return format(value, notation).zfill(width)
    if type(value) is BigInteger:
        bits_per_digit = 1 if notation == "b" else 4
        width = max(width, max(value, ~value).bit_length() // bits_per_digit + 1)
        size = 1 << bits_per_digit * width
    else:
        limits = LIMITS[type_of(value)]
        size = limits.stop - limits.start
    return format(value % size, notation).zfill(width)
