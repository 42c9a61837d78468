"""Which script line, and which command, an effect comes from.

The gate is told neither, so that ordinary jobs pay nothing. They are read from Python's stack instead.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from itertools import pairwise
from types import FrameType
from typing import NamedTuple

from interpreter.commands import pipeline
from interpreter.commands.call import Call
from interpreter.program import Place
from interpreter.transcripts import transcribe


class Origin(NamedTuple):
    call: Call | None
    """The command, unless it is a .NET member."""
    invocation: tuple[object, ...]
    """Objects that are the very same for all the effects of one call, or of one piped object."""
    places: list[Place]
    """In files, from the innermost out, as far as this thread goes."""
    callers: list[Call]
    is_transcript: bool

    def is_part_of(self, other: Origin) -> bool:
        return list(map(id, self.invocation)) == list(map(id, other.invocation))


def current_origin(call: Call | None = None) -> Origin:
    frames = list(_own_frames())
    steps = [(step, inner) for inner, frame in pairwise(frames) if (step := _step(frame))]
    if call is None and steps and isinstance(steps[0][0], Call):
        call = steps[0][0]
    callers = [step for step in (call, *(step for step, _ in steps)) if isinstance(step, Call)]
    places = [step.place if isinstance(step, Call) else step for step in (call, *(step for step, _ in steps))]
    return Origin(
        call,
        (call, call.bound) if call else (steps[0][1] if steps else object(),),
        [place for place in places if place and place.program.path],
        callers,
        any(frame.f_code is transcribe.__code__ for frame in frames),
    )


def _own_frames() -> Iterator[FrameType]:
    """Objects are pushed down a pipeline, so its earlier stages are on the stack too. They are left out."""
    frame: FrameType | None = sys._getframe(1)
    links = None
    while frame is not None:
        if frame.f_code is pipeline.run_pipeline.__code__ and frame.f_locals["links"] is links:
            links = None
        if links is None:
            yield frame
            if frame.f_code is pipeline.Link.push.__code__:
                links = frame.f_locals["self"].pipeline
        frame = frame.f_back


def _step(frame: FrameType) -> Place | Call | None:
    code = frame.f_code
    if (program := frame.f_globals.get("PROGRAM")) is not None:
        return Place(program, program.compiled.offsets[frame.f_lineno - 1])
    if code.co_filename == pipeline.__file__:
        link = frame.f_locals.get("link") or frame.f_locals.get("self")
        if isinstance(link, pipeline.Link):
            return link.call
    if "call" in (*code.co_varnames, *code.co_cellvars, *code.co_freevars):
        call = frame.f_locals.get("call")
        return call if isinstance(call, Call) else None
    return None
