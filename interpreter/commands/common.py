"""The common parameters, and redirection: both change where one command's streams lead."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from interpreter.commands.call import Call, take_routed
from interpreter.commands.model import Sink
from interpreter.conversion import to_str
from interpreter.scope import Scope
from interpreter.streams import ACTION_PREFERENCE, CONFIRM_IMPACT, ERROR, INFORMATION, WARNING, Route
from interpreter.values.arrays import Array, ArrayList
from interpreter.values.base import Out
from interpreter.variables import holder_and_key

Redirect = tuple[int, bool, bool]
"""A stream's number (0 for all), whether it joins the output, and whether it appends to its file."""

_ACTIONS = {
    "erroraction": "erroractionpreference",
    "warningaction": "warningpreference",
    "informationaction": "informationpreference",
    "progressaction": "progresspreference",
}
_CAPTURES = {"errorvariable": ERROR, "warningvariable": WARNING, "informationvariable": INFORMATION}
_NO_NAME = (None, "")


def apply_common(call: Call, given: dict[str, Any]) -> None:
    preferences = call.preferences = dict(call.preferences)
    for key, value in given.items():
        if key in _ACTIONS:
            preferences[_ACTIONS[key]] = value
        elif key in ("verbose", "debug"):
            preferences[f"{key}preference"] = ACTION_PREFERENCE["Continue" if value else "SilentlyContinue"]
        elif key == "whatif":
            preferences["whatifpreference"] = value
        elif key == "confirm":
            preferences["confirmpreference"] = CONFIRM_IMPACT["Low" if value else "None"]
        elif key in _CAPTURES and value not in _NO_NAME:
            route = (call.streams or call.session.streams)[_CAPTURES[key]]
            captures = (*route.captures, _capture(call, key, value))
            reroute(call, _CAPTURES[key], route._replace(captures=captures))
        elif key == "outvariable" and value not in _NO_NAME:
            call.emit = _tee(_capture(call, key, value).append, call.emit)
        elif key == "pipelinevariable" and value:
            holder, name = call.pipeline_variable = holder_and_key(call.scope, value)
            call.emit = _tee(partial(holder.assign, name), call.emit)


def _capture(call: Call, key: str, given: str | Array) -> Array:
    """A call that is resumed is given the list that it was filling, whatever its variable holds by now."""
    capture = given if isinstance(given, Array) else new_capture(call.scope, given)
    call.captures = {**(call.captures or {}), key: capture}
    return capture


def new_capture(scope: Scope, name: str) -> Array:
    """The list for `-OutVariable name` or `-ErrorVariable +name`."""
    holder, key = holder_and_key(scope, name.removeprefix("+"))
    old = holder.get(key) if name.startswith("+") else None
    if type(old) is ArrayList:
        return old
    capture = ArrayList(old if isinstance(old, Array) else [] if old is None else [old])
    holder.assign(key, capture)
    return capture


def _tee(first: Out, second: Out) -> Out:
    def both(item: Any) -> None:
        first(item)
        second(item)

    return both


def reroute(call: Call, stream: int, route: Route) -> None:
    """Change one stream for this command alone: the stages after it keep the caller's."""
    session = call.session
    if call.streams is None:
        call.streams = outer = session.streams
        if not call.to_screen:
            call.emit = partial(take_routed, session, outer, False, call.emit)
    call.streams = (*call.streams[:stream], route, *call.streams[stream + 1 :])


def redirect(call: Call, redirects: Sequence[Redirect], targets: Sequence[Any]) -> list[Sink]:
    """Apply a command's redirections, and return the files among them, which the caller opens and closes."""
    files: list[Sink] = []
    outs: dict[int, Out | None] = {}
    for (number, merges, appends), target in zip(redirects, targets, strict=True):
        out: Out | None = None
        if not merges:
            out = _discard
            if target is not None:
                from interpreter.text_files import redirect_to_file

                files.append(redirect_to_file(call.session, to_str(target), appends))
                out = files[-1].process
        outs |= dict.fromkeys([number] if number else range(1, 7), out)
    if 1 in outs:
        call.emits_bytes = any(file.process is outs[1] and file.takes_bytes for file in files)
    call.emit = outs.pop(1, None) or call.emit
    for number, out in outs.items():
        route = (call.streams or call.session.streams)[number - 2]
        reroute(call, number - 2, Route(out or (lambda record: call.emit(record)), True, route.captures))
    return files


def with_files(sink: Sink, files: list[Sink]) -> Sink:
    """A sink that opens the files before its first step and closes them after its last."""

    def steps(*chain: Any) -> Any:
        return lambda: [step() for step in chain if step]

    if not files:
        return sink
    return Sink(
        sink.process,
        steps(sink.end, *(file.end for file in files)),
        begin=steps(*(file.begin for file in files), sink.begin),
        close=steps(sink.close, *(file.close for file in files)),
        takes_bytes=sink.takes_bytes,
    )


def _discard(item: Any) -> None:
    pass
