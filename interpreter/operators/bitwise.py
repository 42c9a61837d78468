"""The bitwise operators and the shifts."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from interpreter.conversion import convert, to_int
from interpreter.conversion.numbers import CLASSES, LIMITS, change_type, wrap
from interpreter.dotnet import core
from interpreter.dotnet.types import type_of
from interpreter.operators.operands import (
    BY_RANK,
    RANKS,
    as_left_enum,
    both_operands,
    call_operator,
    check_big_integer_size,
    operand,
    undefined,
    widest,
)
from interpreter.values.base import MISSING
from interpreter.values.scalars import BigInteger, Byte, Char, Int64, UInt64

Bits = Callable[[int, int], int]
_SMALL = frozenset({int, Byte})


def _bitwise(method: str, combine: Bits) -> Callable[[Any, Any], Any]:
    def operate(left: Any, right: Any) -> Any:
        if type(left) in _SMALL and type(right) in _SMALL:
            return combine(left, right)
        pair = both_operands(left, right)
        if pair is None:
            return call_operator(method, left, right)
        common = widest(*pair)
        if common is core.BIG_INTEGER:
            return BigInteger(combine(*(change_type(side, common) for side in pair)))
        if all(isinstance(side, int) for side in pair):
            return as_left_enum(left, right, wrap(combine(*pair), common))
        wide = core.INT64 if pair[0] < 0 or pair[1] < 0 else core.UINT64
        return CLASSES[wide](combine(*(convert(change_type(side, common), wide) for side in pair)))

    return operate


op_band = _bitwise("op_BitwiseAnd", operator.and_)
op_bor = _bitwise("op_BitwiseOr", operator.or_)
op_bxor = _bitwise("op_ExclusiveOr", operator.xor)


def _narrowest_whole(number: Any) -> Any:
    if isinstance(number, int):
        return number
    fitting = (core.INT32, core.UINT32, core.INT64)
    return convert(
        number, next((kind for kind in fitting if LIMITS[kind][0] <= number <= LIMITS[kind][-1]), core.UINT64)
    )


def op_bnot(value: Any) -> Any:
    if type(value) is int:
        return ~value
    number = operand(value, None)
    if number is MISSING:
        return call_operator("op_OnesComplement", value)
    number = _narrowest_whole(number)
    if type(number) is BigInteger:
        return BigInteger(~number)
    return as_left_enum(value, None, wrap(~number, BY_RANK[RANKS.get(type(number), 0)]))


def _shift(symbol: str, method: str, move: Bits, back: Bits) -> Callable[[Any, Any], Any]:
    def operate(left: Any, right: Any) -> Any:
        if type(left) is int and type(right) is int:
            return (move(left, right & 31) + 0x80000000 & 0xFFFFFFFF) - 0x80000000
        if type(left) is bool or type(left) is Char:
            raise undefined(left, symbol, right)
        number = operand(left, right)
        if number is MISSING:
            return call_operator(method, left, right)
        count, number = to_int(right), _narrowest_whole(number)
        if type(number) is BigInteger:
            check_big_integer_size(count if move is operator.lshift else -count)
            return BigInteger(move(number, count) if count >= 0 else back(number, -count))
        mask = 63 if type(number) is Int64 or type(number) is UInt64 else 31
        return wrap(move(number, count & mask), type_of(number))

    return operate


op_shl = _shift("-shl", "op_LeftShift", operator.lshift, operator.rshift)
op_shr = _shift("-shr", "op_RightShift", operator.rshift, operator.lshift)
