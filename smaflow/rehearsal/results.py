"""What one rehearsed job left behind."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Collection, Hashable
from hashlib import file_digest
from typing import NamedTuple

from interpreter.host import Stream
from runtime.installation import Installation
from runtime.model import Job
from runtime.states import State
from smaflow.rehearsal.actions import Action, Kind, Unmocked
from smaflow.rehearsal.assets import asset_value
from smaflow.rehearsal.director import Director

Thing = tuple[Kind, str]
"""A file or an asset."""
Content = Counter[Hashable]
"""Its lines, in no order, since parallel branches keep none. Empty for what does not exist."""

_RESULT_STREAMS = (Stream.OUTPUT, Stream.ERROR)
"""The others are commentary, which may well say that a step was found done."""
_EXISTS = "exists"


class Result(NamedTuple):
    state: State | None
    """None for a run that was cut short."""
    reason: str
    output: Counter[str]
    errors: list[str]
    things: dict[Thing, Content]
    actions: list[Action]
    unmocked: list[Unmocked]
    has_crashed: bool
    skipped_seconds: float
    mask: Callable[[str], str]

    @property
    def ending(self) -> str:
        return f"ended {self.state}: {self.reason}".rstrip(": ") if self.state else f"was cut short: {self.reason}"

    def sharing(self, plain: Result) -> Result:
        """The same, less its own copies of what the plain run has too. A hundred runs are kept at once."""
        alike = {(action.site, action.occurrence, action.detail): action for action in plain.actions}
        actions = [alike.get((own.site, own.occurrence, own.detail), own) for own in self.actions]
        things = {key: plain.things[key] if own == plain.things.get(key) else own for key, own in self.things.items()}
        output = plain.output if self.output == plain.output else self.output
        return self._replace(actions=actions, things=things, output=output)


def things_of(action: Action) -> list[Thing]:
    kind = action.site.kind
    return [(kind, target) for target in action.targets] if kind in (Kind.FILE, Kind.ASSET) else []


def read_result(
    installation: Installation, job: Job, director: Director, watched: Collection[Thing], skipped_seconds: float
) -> Result:
    """`watched` are things to look at even if this run left them alone."""
    output, errors = Counter[str](), []
    for record in installation.jobs.output(job, _RESULT_STREAMS):
        output.update(filter(None, map(str.strip, record.text.splitlines())))
        if record.stream is Stream.ERROR:
            errors.append(record.text.strip())
    things = {*watched, *(thing for action in director.actions for thing in things_of(action))}
    return Result(
        None if director.ending else job.state,
        str(director.ending or job.reason),
        output,
        errors,
        {(kind, name): _file(name) if kind is Kind.FILE else _asset(installation, name) for kind, name in things},
        director.actions,
        list(director.unmocked),
        director.has_crashed,
        skipped_seconds,
        director.secrets.mask,
    )


def _asset(installation: Installation, name: str) -> Content:
    value = asset_value(installation, name)
    return Counter(() if value is None else [_EXISTS, hash(value)])


def _file(path: str) -> Content:
    content: Content = Counter([_EXISTS] * os.path.lexists(path))
    if os.path.isfile(path) and os.access(path, os.R_OK):
        with open(path, "rb") as file:
            start = file.read(8192)
            file.seek(0)
            is_text = b"\0" not in start or start.startswith((b"\xff\xfe", b"\xfe\xff"))
            content.update(map(hash, file) if is_text else [file_digest(file, "sha256").digest()])
    return content
