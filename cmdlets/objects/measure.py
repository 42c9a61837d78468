"""Measure-Object."""

from __future__ import annotations

import math
import re
from typing import Annotated, Any

from cmdlets.objects.calculated import Selection
from cmdlets.objects.common import INPUT
from interpreter import utf16
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_str, try_convert
from interpreter.dotnet import core
from interpreter.dotnet.collections.results import NUMBER_MEASURE, OBJECT_MEASURE, TEXT_MEASURE, Result
from interpreter.dotnet.types import type_of
from interpreter.errors import AUTOMATION, net_error
from interpreter.values.base import MISSING

Number = Annotated[bool, Param(sets="GenericMeasure")]
Text = Annotated[bool, Param(sets="TextMeasure")]

Ranked = tuple[Any, Any]
"""A value as it was given, and its number or MISSING."""


def _order(left: Ranked, right: Ranked) -> int:
    """Nothing is converted but to a number: other values of two types are compared as text."""
    from cmdlets.objects.keys import compare_as_text, compare_loosely

    first, second = (value if number is MISSING else number for value, number in (left, right))
    comparer = compare_loosely if type_of(first) is type_of(second) else compare_as_text
    return comparer(first, second, case_sensitive=True)


class Statistics:
    def __init__(self, call: Call, wanted: set[str]) -> None:
        self.call = call
        self.wanted = wanted
        self.sums = not wanted.isdisjoint(("Sum", "Average", "StandardDeviation"))
        self.spreads = "StandardDeviation" in wanted
        self.ranks = not wanted.isdisjoint(("Minimum", "Maximum"))
        self.count = 0
        self.total = 0.0
        self.squared_deviations = 0.0
        self.least: Ranked | None = None
        self.greatest: Ranked | None = None
        self.is_numeric = True

    def add(self, value: Any) -> None:
        self.count += 1
        if not (self.sums or self.ranks):
            return
        kind = type(value)
        number = value if kind is float else float(value) if kind is int else try_convert(value, core.DOUBLE)
        if self.ranks and value is not None and not (self.sums and number is MISSING):
            self._rank(value, number)
        if not self.sums:
            return
        if number is MISSING:
            self.is_numeric = False
            message = f'Input object "{to_str(value)}" is not numeric.'
            name = f"{AUTOMATION}.PSInvalidOperationException"
            self.call.error(net_error(name, message, "NonNumericInputObject", category="InvalidType", target=value))
            return
        if self.spreads and self.count > 1:
            # Welford's method, which needs one pass and stays accurate.
            deviation = number - self.total / (self.count - 1)
            self.squared_deviations += deviation * deviation * (self.count - 1) / self.count
        self.total += number

    def _rank(self, value: Any, number: Any) -> None:
        least, greatest = self.least, self.greatest
        if least is None or greatest is None:
            self.least = self.greatest = value, number
        elif number is MISSING or least[1] is MISSING or greatest[1] is MISSING:
            if _order(least, (value, number)) > 0:
                self.least = value, number
            if _order(greatest, (value, number)) < 0:
                self.greatest = value, number
        elif number < least[1]:
            self.least = value, number
        elif number > greatest[1]:
            self.greatest = value, number

    def _extremes(self) -> dict[str, Any]:
        """They are numbers only if all that are wanted can be."""
        both = {"Minimum": self.least, "Maximum": self.greatest}
        found = {key: ranked for key, ranked in both.items() if ranked and key in self.wanted}
        as_numbers = all(number is not MISSING for _, number in found.values())
        return {key: number if as_numbers else value for key, (value, number) in found.items()}

    def result(self, name: str | None) -> Result:
        found = self._extremes()
        if self.is_numeric:
            found["Sum"] = self.total
            found["Average"] = self.total / self.count if self.count else None
            found["StandardDeviation"] = math.sqrt(self.squared_deviations / max(self.count - 1, 1))
        fields = {key: value for key, value in found.items() if key in self.wanted}
        all_numbers = all(value is None or type(value) is float for value in fields.values())
        return Result(NUMBER_MEASURE if all_numbers else OBJECT_MEASURE, Count=self.count, Property=name, **fields)


class TextCounts:
    def __init__(self, wanted: set[str], ignore_white_space: bool) -> None:
        self.counts = dict.fromkeys(wanted, 0)
        self.ignore_white_space = ignore_white_space

    def add(self, value: Any) -> None:
        text, counts = to_str(value), self.counts
        if "Lines" in counts and text:
            counts["Lines"] += text.count("\n") + (not text.endswith("\n"))
        if "Words" in counts:
            counts["Words"] += len(text.split())
        if "Characters" in counts:
            counts["Characters"] += utf16.length(re.sub(r"\s+", "", text) if self.ignore_white_space else text)

    def result(self, name: str | None) -> Result:
        return Result(TEXT_MEASURE, Property=name, **self.counts)


@cmdlet("Measure-Object", input=INPUT, default_set="GenericMeasure")
def measure_object(
    call: Call,
    *,
    property: Annotated[list[Any] | None, Param(position=0)] = None,
    standard_deviation: Number = False,
    sum: Number = False,
    all_stats: Number = False,
    average: Number = False,
    maximum: Number = False,
    minimum: Number = False,
    line: Text = False,
    word: Text = False,
    character: Text = False,
    ignore_white_space: Text = False,
) -> Sink:
    """Counts objects, works out statistics of their numbers, or counts the lines, words and characters of text."""
    of_text = {"Lines": line, "Words": word, "Characters": character}
    of_numbers = {
        "StandardDeviation": standard_deviation,
        "Sum": sum,
        "Average": average,
        "Maximum": maximum,
        "Minimum": minimum,
    }

    def new_tally() -> Statistics | TextCounts:
        if call.parameter_set == "TextMeasure":
            return TextCounts({name for name, on in of_text.items() if on}, ignore_white_space)
        return Statistics(call, {name for name, on in of_numbers.items() if on or all_stats})

    if not property:
        tally = new_tally()
        add = tally.add
        return Sink(lambda item: item is None or add(item), lambda: call.emit(tally.result(None)))

    selection = Selection(call, property)
    tallies: dict[str, tuple[str, Statistics | TextCounts]] = {}

    def process(item: Any) -> None:
        for field in selection.fields(item) if item is not None else ():
            value = field.read(item)
            if value is not MISSING:
                key = field.name.lower()
                if key not in tallies:
                    tallies[key] = field.name, new_tally()
                tallies[key][1].add(value)

    def end() -> None:
        for name, tally in tallies.values():
            call.emit(tally.result(name))

    return Sink(process, end)
