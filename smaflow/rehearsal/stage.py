"""The contained process, and running a job in it from start to end."""

from __future__ import annotations

import gc
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

from sqlalchemy import text

from interpreter.command_line import bind_command_line
from interpreter.errors import PSError
from interpreter.execution import Execution
from interpreter.flow import Flow
from interpreter.handling import script_error
from interpreter.host import Abort, Outcome, Withheld
from interpreter.linking import Runbook
from interpreter.program import Program
from interpreter.snapshot import decode_value, encode_value
from runtime.foreground import Foreground
from runtime.hosting import NO_SCREEN, Screen
from runtime.installation import Installation
from runtime.settings import LONGEST_LEASE, Settings
from runtime.states import State
from smaflow.rehearsal.actions import Action
from smaflow.rehearsal.assets import copy_installation
from smaflow.rehearsal.clock import Clock
from smaflow.rehearsal.director import Director, Endless
from smaflow.rehearsal.file_calls import FileCalls, discard
from smaflow.rehearsal.guard import Guard, Uncontainable
from smaflow.rehearsal.results import Result, Thing, read_result
from smaflow.rehearsal.scratch_files import ScratchFiles
from smaflow.rehearsal.stand_ins import StandIns


class Stage:
    """Entering it contains this process for good: afterwards it can still print, and little else."""

    def __init__(self, runbook: Runbook, mocks: Program | None, real: Installation, time_limit: float) -> None:
        self._runbook = runbook
        self._mocks = mocks
        self._real = real
        self._time_limit = time_limit
        self._arguments = b""

    def __enter__(self) -> Self:
        if os.name != "posix":
            raise Uncontainable("A rehearsal cannot be contained on Windows. Use Linux, or WSL.")
        self._scratch = Path(tempfile.mkdtemp(prefix="sma-rehearsal-")).resolve()
        try:
            with self._real:  # It is closed for good.
                copy_installation(self._real, self._scratch / "home")
        except BaseException:
            discard(self._scratch)
            raise
        self._clock, self._calls, self._guard = Clock(), FileCalls(str(self._scratch)), Guard(str(self._scratch))
        # Runs share the unpacked module assets, so what a module writes beside itself must go to the run's own copy.
        self._calls.shared = (f"{Settings(self._scratch / 'run/home').cache}/modules/",)
        for layer in (self._clock, self._calls, self._guard):
            layer.install()
        return self

    def __exit__(self, *exception: object) -> None:
        discard(self._scratch)

    def bind(self, arguments: Sequence[str], screen: Screen) -> None:
        """Defaults, validation and `#requires` run code, so this too is contained."""
        with self._world(None, 0, screen) as (director, foreground, commands):
            host = director.host_around(foreground.host)
            self._arguments = encode_value(bind_command_line(self._runbook, arguments, host, commands))
        gc.freeze()  # So that collecting after each attempt is quick.

    def run(self, crash_after: Action | None = None, watched: Collection[Thing] = (), ahead: float = 0) -> Result:
        """One job in a fresh copy of the world, resumed after its crash and whenever it suspends itself."""
        with self._world(crash_after, ahead, NO_SCREEN) as (director, foreground, _):
            installation = foreground.host.installation
            job = foreground.run(self._runbook, decode_value(self._arguments))
            while job.state is State.SUSPENDED and job.exception is None and director.ending is None:
                gc.collect()  # A process that dies holds no files open.
                job = foreground.resume(job, installation.user)
            gc.collect()
            return read_result(installation, job, director, watched, self._clock.skipped)

    @contextmanager
    def _world(
        self, crash_after: Action | None, ahead: float, screen: Screen
    ) -> Iterator[tuple[Director, Foreground, StandIns]]:
        folder = self._scratch / "run"  # Always the same, since it is part of the paths of module assets.
        shutil.copytree(self._scratch / "home", folder / "home", symlinks=True, copy_function=shutil.copy)
        self._calls.files, self._clock.skipped = ScratchFiles(str(folder / "files")), ahead
        director = Director(self._clock, self._mocks.path if self._mocks else "", crash_after)
        commands = StandIns(director)
        too_long = Endless(f"it had not ended after {self._time_limit:g} seconds (see --time-limit)")
        timer = threading.Timer(self._time_limit, director.end, [too_long])
        timer.daemon = True
        timer.start()
        try:
            with Installation(Settings(folder / "home", lease_seconds=LONGEST_LEASE)) as installation:
                installation.database.query(text("PRAGMA synchronous = OFF"))  # No power cut matters here.
                foreground = Foreground(installation, commands, screen, partial(_Attempt, director, self._mocks))
                self._load_mocks(director, foreground, commands)
                yield director, foreground, commands
        except Abort as abort:
            raise Uncontainable(str(abort)) from None
        finally:
            timer.cancel()
            ending = director.end(Abort("The run is over."))
            discard(folder)
        if refusal := (ending if isinstance(ending, Uncontainable) else self._guard.breach):
            raise Uncontainable(director.secrets.mask(str(refusal)))

    def _load_mocks(self, director: Director, foreground: Foreground, commands: StandIns) -> None:
        if (mocks := self._mocks) is None:
            return
        execution = _Attempt(director, mocks, self._runbook, foreground.host, commands, os.getcwd())
        try:
            execution.in_session(lambda: commands.load_mocks(execution, mocks))
        except (PSError, Flow) as error:
            problem = script_error(error).record.describe() if isinstance(error, PSError) else mocks.path
            raise Uncontainable(f"The mocks could not be loaded: {execution.secrets.mask(problem)}") from None


class _Attempt(Execution):
    def __init__(self, director: Director, mocks: Program | None, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._director = director
        director.attend(self)
        if mocks:
            self.job.learn_spellings(mocks)

    def _attempt(self, run: Callable[[], Outcome | None]) -> Outcome:
        try:
            outcome = super()._attempt(run)
        except (Uncontainable, Withheld) as refusal:
            raise self._director.end(Uncontainable(self.secrets.mask(str(refusal)))) from None
        self._director.crash_if_due()
        return outcome
