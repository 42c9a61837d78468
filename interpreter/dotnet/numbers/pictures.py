"""The custom numeric format strings, which picture their result: `#,##0.00`, `0.0%`, `0.0;(0.0);zero`."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

from interpreter.dotnet.numbers.cultures import localize
from interpreter.dotnet.numbers.formats import EXACT, is_negative, to_places, trusted_digits

_TOKEN = re.compile(r"""'[^']*'?|"[^"]*"?|\\.?|[Ee][-+]?0+|.""", re.DOTALL)
_EXPONENT = re.compile("[Ee][-+]?0+")
_SCALES = {"%": 2, "‰": 3}


class Section:
    """The picture for positive numbers, for negative ones or for zero."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        marks = "".join(token for token in tokens if token in ("0", "#", ".", ","))
        whole, _, fraction = marks.partition(".")
        whole = whole.lstrip(",")
        self.grouped = "," in whole.rstrip(",")
        thousands = len(whole) - len(whole.rstrip(","))
        self.scale = sum(_SCALES.get(token, 0) for token in tokens) - 3 * thousands
        whole, fraction = whole.replace(",", ""), fraction.replace(",", "").replace(".", "")
        self.whole_slots = len(whole)
        self.least_whole = len(whole.lstrip("#"))
        self.most_places = len(fraction)
        self.least_places = len(fraction.rstrip("#"))
        self.scientific = any(map(_EXPONENT.fullmatch, tokens))
        self.digits_only = re.fullmatch(r"[0#]+(\.[0#]+)?", "".join(tokens)) is not None

    def round(self, number: Decimal) -> tuple[Decimal, int]:
        """The digits to show, and the exponent."""
        number = number.scaleb(self.scale, EXACT)
        if not self.scientific or not number:
            return to_places(number, self.most_places), 0
        exponent = number.adjusted() + 1 - self.whole_slots
        shown = to_places(number.scaleb(-exponent, EXACT), self.most_places)
        if shown and shown.adjusted() >= self.whole_slots:
            return to_places(shown.scaleb(-1, EXACT), self.most_places), exponent + 1
        return shown, exponent if shown else 0

    def draw(self, shown: Decimal, exponent: int, marks: dict[int, str] | None) -> str:
        whole, _, fraction = format(shown, "f").partition(".")
        whole = whole.lstrip("0").rjust(self.whole_slots if self.scientific else self.least_whole, "0")
        fraction = fraction.rstrip("0").ljust(self.least_places, "0")
        if self.digits_only:
            return localize(f"{whole}.{fraction}", marks) if fraction else whole
        cells = list(whole)
        for place in range(len(whole) - 4, -1, -3) if self.grouped else ():
            cells[place] += localize(",", marks)
        # The digits for which there is no slot come out at the first slot, or at the point.
        extra = max(len(cells) - self.whole_slots, 0)
        overflow = "".join(cells[:extra])
        slots = iter([*[""] * (self.whole_slots - len(cells)), *cells[extra:], *fraction])
        point, needs_exponent = localize(".", marks) * bool(fraction), self.scientific
        parts: list[str] = []
        for token in self.tokens:
            if token in ("0", "#"):
                parts += overflow, next(slots, "")
                overflow = ""
            elif token == ".":
                parts += overflow, point
                overflow = point = ""
            elif needs_exponent and _EXPONENT.fullmatch(token):
                sign = localize("-", marks) if exponent < 0 else "+" * ("+" in token)
                parts.append(token[0] + sign + str(abs(exponent)).zfill(min(token.count("0"), 10)))
                needs_exponent = False
            elif token != ",":
                parts.append(_literal(token))
        return "".join(parts)


def _literal(token: str) -> str:
    if token[0] in "'\"":
        return token[1:].removesuffix(token[0])
    return token.removeprefix("\\")


@lru_cache(maxsize=256)
def _sections(pattern: str) -> tuple[Section, Section, Section]:
    """One that is absent or empty is the same object as the first."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(pattern):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    first = Section(parts[0])
    negative, zero = (Section(tokens) if tokens else first for tokens in [*parts, [], []][1:3])
    return first, negative, zero


def format_picture(value: Any, pattern: str, marks: dict[int, str] | None = None) -> str:
    if type(value) is int and value > 0 and not pattern.strip("0"):
        return f"{value}".zfill(len(pattern))
    positive, negative, zero = _sections(pattern)
    section = zero if not value else negative if value < 0 else positive
    shown, exponent = section.round(trusted_digits(value).copy_abs())
    if not shown and section is not zero:
        section = zero
        shown, exponent = section.round(shown)
    text = section.draw(shown, exponent, marks)
    return localize("-", marks) + text if text and section is positive and is_negative(value, shown) else text
