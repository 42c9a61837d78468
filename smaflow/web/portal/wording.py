"""How times, numbers and states read. Times are in the server's zone, as the command line's are."""

from __future__ import annotations

import time
from datetime import datetime

from markupsafe import Markup

from runtime.states import OWNED, State

__all__ = ["clock", "counted", "duration", "number", "relative", "tone", "view", "when"]
"""The templates' filters."""

_UNITS = (("d", 86_400), ("h", 3_600), ("min", 60), ("s", 1))
_WAITING = (State.SUBMITTED, State.PENDING, State.QUEUED)
_TONES = {
    "good": (State.COMPLETED, "Serving", "Enabled", "Started", "ready"),
    "busy": (State.STARTING, State.RUNNING, State.SUSPENDING, State.STOPPING, "needs-powershell"),
    "warn": (State.SUSPENDED, "Draining", "Skipped", "Missed", "needs-windows", "to-set-up"),
    "bad": (State.FAILED, "Silent", "missing", "invalid"),
}
_TONE_OF = {word: tone for tone, words in _TONES.items() for word in words}


def tone(word: str) -> str:
    """The style sheet's colour for a job's or a worker's state, or a verdict."""
    return _TONE_OF.get(word, "idle")


def view(state: State) -> str:
    """The list of jobs that has this state."""
    return "running" if state in OWNED else "waiting" if state in _WAITING else state.lower()


def number(value: int) -> str:
    return f"{value:,}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float, units: int = 2) -> str:
    if seconds < 10 and units > 1:
        return f"{max(seconds, 0):.1f} s"
    parts: list[str] = []
    left = round(seconds)
    for unit, size in _UNITS:
        amount, left = divmod(left, size)
        if amount or parts:
            parts.append(f"{amount} {unit}" if amount else "")
    return " ".join(filter(None, parts[:units])) or "0 s"


def clock(moment: float, form: str = "%H:%M:%S") -> str:
    return time.strftime(form, time.localtime(moment))


def when(moment: float) -> Markup:
    """The time, with as much of the date as differs from today's."""
    then, today = time.localtime(moment), time.localtime()
    form = "%H:%M:%S" if then[:3] == today[:3] else "%b %d, %H:%M" if then[0] == today[0] else "%Y-%m-%d %H:%M"
    return _time(moment, clock(moment, form))


def relative(moment: float) -> Markup:
    seconds = time.time() - moment
    if -1 < seconds < 60:
        return _time(moment, "just now")
    return _time(moment, f"{duration(seconds, 1)} ago" if seconds > 0 else f"in {duration(-seconds, 1)}")


def _time(moment: float, text: str) -> Markup:
    exact = datetime.fromtimestamp(moment).astimezone().isoformat(" ", "seconds")
    return Markup(f'<time datetime="{exact}" title="{exact}">{text}</time>')  # None of it is a user's text.
