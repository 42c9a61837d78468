"""A job that takes checkpoints: its outermost frame, and everything else that a resume needs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from interpreter.automatic import WORKFLOW
from interpreter.commands.binder import bind
from interpreter.commands.call import Call
from interpreter.commands.functions import script_command, take_arguments
from interpreter.commands.model import Shape
from interpreter.handling import script_error
from interpreter.host import Abort, Ending, Outcome
from interpreter.linking import Runbook
from interpreter.scope import Definitions, Scope
from interpreter.session import Session
from interpreter.snapshot import DamagedSnapshot, SnapshotTooLarge, distrusting
from interpreter.workflow.calling import TimeIsUp, Workflow, rejoin_cmdlet, run_frame
from interpreter.workflow.frames import Frame, Steps
from interpreter.workflow.scheduler import Branch, Scheduler, Suspension

if TYPE_CHECKING:
    from interpreter.snapshot.writer import Writer

_KEPT_OF_JOB = ("globals", "secrets", "environment", "types", "type_data", "statics")
_BORROWED = "borrowed types"
"""Among the statics: `Program.borrowed` of each pinned source, by its index."""
_kept_of = attrgetter(*_KEPT_OF_JOB)


class CheckpointFailed(Abort):
    """No `catch` may see this: the workflow would go on as if it had a checkpoint."""


class DurableRun:
    def __init__(self, runbook: Runbook, session: Session, frame: Frame, *, was_suspending: bool = False) -> None:
        self.runbook = runbook
        self.session = session
        self.frame = frame
        self.was_suspending = was_suspending
        """Whether the job stopped at this checkpoint for its Suspend-Workflow statements."""
        self.objects: Sequence[Any] = ()
        """All that a restored checkpoint holds."""
        self._writer: Writer | None = None
        self._stopped_at = [frame]

    @classmethod
    def begin(cls, runbook: Runbook, call: Call, shape: Shape, values: Sequence[Any]) -> DurableRun:
        if isinstance(call.command, Workflow):
            frame = call.command.new_frame(call, call.command.bind(call, shape, values), ())
            return cls(runbook, call.session, frame)
        code = runbook.programs[0].main
        signature = code.signature(call.session, call.scope)
        bind(call, signature, shape, values)
        take_arguments(call, code, signature, call.scope)
        return cls(runbook, call.session, Frame(runbook.name, code.program, call.scope))

    @classmethod
    def restore(cls, runbook: Runbook, session: Session, chunks: Sequence[bytes]) -> DurableRun:
        """Raises DamagedSnapshot."""
        from interpreter.snapshot.decoder import Decoder

        decoder, job = Decoder(runbook.programs), session.job
        root = decoder.read(chunks)
        with distrusting():
            frame, was_suspending, display, session.errors, *kept = root
            known, objects = job.secrets.known, list(decoder.objects.values())
            _check_shapes(frame, objects, zip(kept, _kept_of(job), strict=True))
            vars(job).update(zip(_KEPT_OF_JOB, kept, strict=True))
            for secret in known:
                job.secrets.add(secret)
            job.secrets.mask("")
            for program in decoder.programs.values():
                job.learn_spellings(program)
            job.recall_spellings()
            for index, borrowed in job.table(_BORROWED).items():
                runbook.programs[index].borrowed = borrowed
            job.display.restore(display)
        session.scope = job.globals
        run = cls(runbook, session, frame, was_suspending=was_suspending)
        run.objects = objects
        return run

    def _commit(self, suspending: bool) -> bool:
        job = self.session.job
        with job.host_lock:
            try:
                if self._writer is None:
                    from interpreter.snapshot.writer import Writer

                    self._writer = Writer(self.runbook.programs)
                    for index, program in enumerate(self.runbook.programs):
                        job.table(_BORROWED).put(index, program.borrowed)
                job.settle(closing=False)
                kept = _kept_of(job)
                snapshot = self._writer.snapshot(
                    [self.frame, suspending, job.display.state(), self.session.errors, *kept]
                )
                suspends = job.host.checkpoint(snapshot, suspending)
            except SnapshotTooLarge as failure:
                raise CheckpointFailed(str(failure)) from None
            except Exception as failure:  # The writer counts it as stored, so no later delta could be trusted.
                raise CheckpointFailed(script_error(failure).record.to_string()) from None
        if suspends or suspending:
            # The frames come apart as the suspension unwinds them.
            self._stopped_at, self.was_suspending = self.leaves(), suspending
        return suspends

    def resume(self, label: str | None, repairs: dict[str, str]) -> Outcome | None:
        from interpreter.inspection import apply_orders

        self.objects = ()
        # What a person decided is stored before anything runs, so that a crash can neither lose nor widen it.
        return self.run(commit_first=apply_orders(self, label, repairs))

    def run(self, *, commit_first: bool = False) -> Outcome | None:
        try:
            if commit_first and self._commit(False):
                raise Suspension
            Scheduler(self._commit).run(self.session, self._steps)
        except Suspension:
            return self._suspended()
        except TimeIsUp as reason:
            return Outcome(Ending.STOPPED, str(reason))
        except CheckpointFailed as reason:
            position = self.leaves()[0].place.position
            return Outcome(Ending.FAULTED, f"{position}: The checkpoint was not taken. {reason}")
        return None

    def _steps(self, branch: Branch) -> Steps[None]:
        session, frame = self.session, self.frame
        if WORKFLOW in frame.scope:
            call = Call(frame.scope[WORKFLOW], session, session.scope, session.job.output, None)
            return run_frame(call, frame, branch)
        if "pscmdlet" in frame.scope:
            call = Call(script_command(frame.program), session, frame.scope, session.job.output, None)
            rejoin_cmdlet(call, frame.scope)
        code = frame.program.main.resumable
        assert code is not None
        return code(session, frame.scope, session.job.output, frame, frame.enter(session, branch))  # type: ignore[no-any-return]

    def leaves(self) -> list[Frame]:
        """The frames at which the job goes on."""
        return [frame for frame in self.frame.tree() if not frame.inner_frames()]

    def _suspended(self) -> Outcome:
        leaves = self._stopped_at
        waiting = next((frame for frame in leaves if frame.stage == "suspended" and self.was_suspending), None)
        position = (waiting or min(leaves, key=lambda frame: frame.stage != "after")).place.position
        if waiting is None:
            return Outcome(Ending.SUSPENDED, f"Suspended on request, at the checkpoint at {position}.")
        label = f", with the label '{waiting.label}'" if waiting.label else ""
        return Outcome(Ending.SUSPENDED, f"The workflow suspended itself at {position}{label}.")


def _check_shapes(root: Frame, objects: Sequence[Any], alike: Iterable[tuple[Any, Any]]) -> None:
    """What a resume relies on before it can report anything, and the rings that it would go round for ever."""
    if type(root) is not Frame or any(type(found) is not type(usual) for found, usual in alike):
        raise DamagedSnapshot("It holds no running workflow.")
    frames: set[int] = set()
    for frame in root.tree():
        is_in_source = -1 <= frame.at <= len(frame.program.source.text)
        if id(frame) in frames or not (is_in_source and isinstance(frame.scope, Scope)):
            raise DamagedSnapshot("One of its frames is out of place.")
        frames.add(id(frame))
    first_reached_from: dict[int, Any] = {}
    for start in [each for each in objects if type(each) is Scope or type(each) is Definitions]:
        link: Any = start
        while link is not None and id(link) not in first_reached_from:
            first_reached_from[id(link)], link = start, link.parent
        if link is not None and first_reached_from[id(link)] is start:
            raise DamagedSnapshot("One of its scopes is within itself.")
