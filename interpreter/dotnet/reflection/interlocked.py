"""Interlocked: changing what a [ref] holds in one step, for counters that several threads share."""

from __future__ import annotations

import threading
from typing import Any

from interpreter.conversion import convert
from interpreter.dotnet import core
from interpreter.dotnet.collections.common import bad_argument, required
from interpreter.dotnet.types import define_type, type_of
from interpreter.operators.comparison import net_equals
from interpreter.values.objects import Reference

INTERLOCKED = define_type("System.Threading.Interlocked")
_BITS = {core.INT32: 32, core.INT64: 64}
_ONE_STEP = threading.RLock()


@INTERLOCKED.method("Add", static=True)
def add(location: Reference, value: int) -> Any:
    with _ONE_STEP:
        old = required(location, "location").get()
        if old is None or type_of(old) not in _BITS:
            raise bad_argument(old, "System.Int32")
        half = 1 << _BITS[type_of(old)] - 1
        location.set(new := convert((old + value + half) % (2 * half) - half, type_of(old)))
        return new


@INTERLOCKED.method("Increment", static=True)
def increment(location: Reference) -> Any:
    return add(location, 1)


@INTERLOCKED.method("Decrement", static=True)
def decrement(location: Reference) -> Any:
    return add(location, -1)


@INTERLOCKED.method("Exchange", static=True)
def exchange(location: Reference, value: Any) -> Any:
    with _ONE_STEP:
        old = required(location, "location").get()
        location.set(value)
        return old


@INTERLOCKED.method("CompareExchange", static=True)
def compare_exchange(location: Reference, value: Any, comparand: Any) -> Any:
    with _ONE_STEP:
        old = required(location, "location").get()
        return exchange(location, value) if net_equals(old, comparand) else old
