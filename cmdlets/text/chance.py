"""Random numbers, choices and GUIDs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import SystemRandom
from typing import Annotated, Any

from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import net_string, to_number
from interpreter.dotnet.numbers.randoms import Random
from interpreter.dotnet.text.guids import EMPTY, Guid
from interpreter.errors import PSError, net_error
from interpreter.values.arrays import Array
from interpreter.values.base import each
from interpreter.values.scalars import INT32_MAX, Int64

_SEEDED = "Get-Random"
_SYSTEM = SystemRandom()

_Count = Annotated[int, Param(limits=(1, INT32_MAX))]
_Maximum = Annotated[Any, Param(position=0)]


class Dice:
    """The system's unpredictable source, which is fit for passwords, until the job sets a seed."""

    def __init__(self, seeded: Random | None) -> None:
        self.seeded = seeded

    def whole(self) -> int:
        assert self.seeded is not None
        while True:
            number = int.from_bytes(bytes(self.seeded.whole() % 256 for _ in range(4)), "little", signed=True)
            if number != INT32_MAX:
                return number + INT32_MAX if number < 0 else number

    def fraction(self) -> float:
        return self.whole() * (1 / INT32_MAX) if self.seeded else _SYSTEM.random()

    def below(self, limit: int) -> int:
        return int(self.fraction() * limit) if self.seeded else _SYSTEM.randrange(limit)


def _numbers(dice: Dice, minimum: Any, maximum: Any, count: int) -> Iterator[Any]:
    least = 0 if minimum is None else to_number(minimum)
    limit = INT32_MAX if maximum is None else to_number(maximum)
    if least >= limit:
        message = (
            f"The Minimum value ({net_string(least)}) cannot be greater than or equal to "
            f"the Maximum value ({net_string(limit)})."
        )
        raise net_error("System.ArgumentException", message, "MinGreaterThanOrEqualMax", category="InvalidArgument")
    kinds = {type(least), type(limit)}
    for _ in range(count):
        if not (isinstance(least, int) and isinstance(limit, int)) or limit >= 2**63:
            share = dice.fraction()
            yield float(least) * (1 - share) + float(limit) * share
        else:
            number = least + dice.below(limit - least)
            yield Int64(number) if Int64 in kinds or limit > INT32_MAX else number


def _sampler(call: Call, dice: Dice, minimum: Any, maximum: Any, count: int | None) -> Sink:
    """Keeps a fair sample of `count` objects, or all of them, however many go by."""
    chosen: list[Any] = []
    seen = 0

    def offer(items: Iterable[Any]) -> None:
        nonlocal seen
        for item in items:
            seen += 1
            if count is None or len(chosen) < count:
                chosen.append(item)
            elif dice.below(seen) < count:
                chosen[dice.below(count)] = item

    def end() -> None:
        if not call.piped and "inputobject" not in call.bound:
            if not isinstance(maximum, Array) and count is not None:
                for number in _numbers(dice, minimum, maximum, count):
                    call.session.cancel.check()
                    call.emit(number)
                return
            offer(each(maximum))
        for place in range(len(chosen)):
            other = place + dice.below(len(chosen) - place)
            chosen[place], chosen[other] = chosen[other], chosen[place]
            call.emit(chosen[place])

    has_bounds = minimum is not None or not (maximum is None or isinstance(maximum, Array))
    if has_bounds and (call.piped or "inputobject" in call.bound or count is None):
        message = "Give either objects to choose from, or -Minimum and -Maximum."
        raise net_error("System.ArgumentException", message, "AmbiguousParameterSet", category="InvalidArgument")
    return Sink(lambda item: offer(each(item)), end)


@cmdlet("Get-Random", input=Param(name="InputObject"))
def get_random(
    call: Call,
    *,
    maximum: _Maximum = None,
    minimum: Any = None,
    set_seed: int | None = None,
    count: _Count = 1,
    shuffle: bool = False,
) -> Sink:
    """Gets random numbers below a maximum, or objects chosen at random."""
    statics = call.session.job.statics
    if set_seed is not None:
        statics.put(_SEEDED, Random(set_seed))
    return _sampler(call, Dice(statics.get(_SEEDED)), minimum, maximum, None if shuffle else count)


@cmdlet("Get-SecureRandom", input=Param(name="InputObject"))
def get_secure_random(
    call: Call, *, maximum: _Maximum = None, minimum: Any = None, count: _Count = 1, shuffle: bool = False
) -> Sink:
    """Gets random numbers or objects that no seed can foretell."""
    return _sampler(call, Dice(None), minimum, maximum, None if shuffle else count)


@cmdlet("New-Guid", default_set="Default")
def new_guid(
    call: Call,
    *,
    empty: Annotated[bool, Param(sets="Empty")] = False,
    input_object: Annotated[str | None, Param(position=0, sets="InputObject", pipeline=True)] = None,
) -> Guid | None:
    """Makes a random GUID, or reads one from text."""
    if input_object is None:
        return EMPTY if empty else Guid.new()
    try:
        return Guid.parse(input_object)
    except PSError as error:
        error.record.error_id, error.record.category = "StringNotRecognizedAsGuid", "InvalidArgument"
        call.error(error)
        return None
