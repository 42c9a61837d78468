"""From what is stored for a job to something that the interpreter can continue, or describe."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager
from pathlib import Path

from interpreter.command_line import ArgumentError
from interpreter.execution import Execution
from interpreter.host import Outcome
from interpreter.inspection import Inspection, check_resume, inspect
from interpreter.linking import Runbook, relink
from interpreter.snapshot import DamagedSnapshot, decode_value
from runtime.errors import Refused
from runtime.jobs.saved import Saved
from runtime.keys import damaged


def prepare_run(saved: Saved, cache: Path | None, *, check: bool) -> tuple[Runbook, Callable[[Execution], Outcome]]:
    """Return the runbook and how to run it. With `check`, the checkpoint and the orders are tried first."""
    runbook = _pinned_runbook(saved, cache)
    label, repairs = saved.orders.label, dict(saved.orders.repairs)

    def resume(execution: Execution) -> Outcome:
        with _reading(saved):
            return execution.resume(saved.chunks, label, repairs)

    with _reading(saved):
        if saved.chunks:
            if check:
                check_resume(runbook, saved.chunks, label, repairs)
            return runbook, resume
        if label is not None or repairs:
            raise Refused(
                f"Job {saved.job.id} has taken no checkpoint, so it has no labels or variables yet: "
                "a resume starts it from the top. To give it other parameters, stop it and run the runbook again."
            )
        arguments = decode_value(saved.inputs.parameters)
        return runbook, lambda execution: execution.start(arguments)


def inspect_checkpoint(saved: Saved, cache: Path | None, hidden: Set[str] = frozenset()) -> Inspection | None:
    if not saved.chunks:
        return None
    with _reading(saved):
        return inspect(_pinned_runbook(saved, cache), saved.chunks, hidden)


def _pinned_runbook(saved: Saved, cache: Path | None) -> Runbook:
    return relink(list(saved.inputs.sources), saved.inputs.workflow, cache)


@contextmanager
def _reading(saved: Saved) -> Iterator[None]:
    try:
        yield
    except DamagedSnapshot as error:
        raise damaged(f"The checkpoint of job {saved.job.id}", str(error).rstrip(".")) from error
    except ArgumentError as error:
        raise Refused(f"Job {saved.job.id} was not resumed. {error}") from error
