"""The imports and sign-ins that a job has run, and which of them bring a shell to the state that a branch expects."""

from __future__ import annotations

import os
from hashlib import sha256
from typing import Any, NamedTuple

from interpreter.hosted import Work
from interpreter.hosted.sign_ins import IMPORTS, SIGN_INS
from interpreter.session import SESSION_STEPS, Session
from interpreter.snapshot.copying import Copier
from runtime.hosts.writing import Writer


class Step(NamedTuple):
    """A checkpoint holds it as a plain tuple."""

    name: str
    shape: tuple[str, ...]
    values: list[Any]
    piped: list[Any] | None
    location: str
    key: str
    """The same for equal steps."""

    @classmethod
    def of(cls, work: Work, location: str) -> Step:
        values, piped = Copier().copy([list(work.values), None if work.piped is None else list(work.piped)])
        writer = Writer(None)
        text = writer.text_of([work.name.lower(), list(work.shape), values, piped])
        key = sha256("\0".join([text, *writer.secrets]).encode("utf-8", "surrogatepass")).hexdigest()
        return cls(work.name, work.shape, values, piped, location, key)

    @property
    def work(self) -> Work:
        return Work(self.name, self.shape, self.values, self.piped)

    @property
    def is_import(self) -> bool:
        return self.name.lower() in IMPORTS

    @property
    def service(self) -> str:
        known = SIGN_INS.get(self.name.lower())
        return known.service if known else self.name.lower()

    @property
    def sets(self) -> frozenset[str]:
        known = SIGN_INS.get(self.name.lower())
        return known.sets if known else frozenset()

    def half_done(self) -> Step:
        """What it leaves if it fails: the same parts of the session, in a state that equals no other."""
        return self._replace(key=os.urandom(16).hex())


Steps = tuple[Step, ...]


def steps_of(session: Session, pool: str) -> Steps:
    return tuple(map(Step._make, session.lane.get(SESSION_STEPS, {}).get(pool, ())))


def record(session: Session, pool: str, step: Step) -> Steps:
    steps, lane = extended(steps_of(session, pool), step), session.lane
    lane[SESSION_STEPS] = {**lane.get(SESSION_STEPS, {}), pool: tuple(map(tuple, steps))}
    return steps


def extended(steps: Steps, step: Step) -> Steps:
    """With one more, less what that makes needless, so that a loop which signs in each time adds nothing."""
    if step.is_import and any(each.key == step.key for each in steps):
        return steps
    while steps and len(steps[-1].sets) == 1 and steps[-1].sets <= step.sets:
        steps = steps[:-1]
    steps = (*steps, step)
    keys = [each.key for each in steps]
    repeated = (size for size in range(1, len(keys) // 2 + 1) if keys[-size:] == keys[-2 * size : -size])
    return steps[: len(steps) - next(repeated, 0)]


def shared_length(one: Steps, other: Steps) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a.key != b.key), min(len(one), len(other)))


def surplus(applied: Steps, wanted: Steps) -> Steps:
    """The sign-ins that a shell has had and a branch has not."""
    return tuple(step for step in applied[shared_length(applied, wanted) :] if not step.is_import)


def plan(applied: Steps, wanted: Steps) -> Steps | None:
    """What to run in a shell that has had `applied`. None if it has had something that nothing would overwrite."""
    start, undone = shared_length(applied, wanted), surplus(applied, wanted)
    if not all(step.sets for step in undone):
        return None
    parts = frozenset().union(*(step.sets for step in undone)).difference(*(step.sets for step in wanted[start:]))
    while parts and start:
        start -= 1
        parts -= wanted[start].sets
    loaded = {step.key for step in applied if step.is_import}
    return None if parts else tuple(step for step in wanted[start:] if step.key not in loaded)
