"""System.Threading.Thread"""

from __future__ import annotations

import threading

from interpreter import ambient
from interpreter.dotnet.text import cultures
from interpreter.dotnet.text.faults import out_of_range
from interpreter.dotnet.time.spans import SECOND, TimeSpan
from interpreter.dotnet.types import define_type
from interpreter.values.base import Frozen


def thread_id() -> int:
    return threading.get_native_id() % 2**31


class CurrentThread(Frozen):
    saved = ()


THREAD = define_type("System.Threading.Thread", CurrentThread)
THREAD.constant("CurrentThread", CurrentThread())
THREAD.prop("ManagedThreadId")(lambda thread: thread_id())
THREAD.lacks(
    "CurrentPrincipal Name Priority IsAlive IsBackground IsThreadPoolThread ThreadState ApartmentState ExecutionContext"
)


def _declare_culture(name: str) -> None:
    THREAD.prop(name)(lambda thread: cultures.CURRENT)

    @THREAD.setter(name)
    def set_culture(thread: CurrentThread, culture: cultures.Culture) -> None:
        cultures.keep_current(culture)


_declare_culture("CurrentCulture")
_declare_culture("CurrentUICulture")


@THREAD.method("Sleep", static=True)
def sleep(milliseconds: int) -> None:
    if milliseconds < -1:
        raise out_of_range(
            "Number must be either non-negative and less than or equal to Int32.MaxValue or -1.", "timeout"
        )
    ambient.session().cancel.sleep(float("inf") if milliseconds == -1 else milliseconds / 1000)


@THREAD.method("Sleep", static=True)
def sleep_for(span: TimeSpan) -> None:
    sleep(span.ticks * 1000 // SECOND)
