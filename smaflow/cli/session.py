"""What one invocation of `sma` works with."""

from __future__ import annotations

import gc
import os
import signal
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING

from grammar.decoding import read_source
from runtime.installation import Installation
from runtime.settings import Settings
from smaflow.cli import status
from smaflow.cli.arguments import Refusal
from smaflow.cli.terminal import Terminal

if TYPE_CHECKING:
    from grammar.source import Source
    from interpreter.linking import Candidates, Runbook
    from runtime.foreground import Foreground
    from runtime.hosting import ServiceHost
    from runtime.launching import Given
    from runtime.model import Job

_SECONDS_BETWEEN_LOOKS = 1


def current_folder() -> Path:
    try:
        return Path.cwd()
    except OSError as error:
        raise Refusal(f"The current folder cannot be used: {error.strerror}. Change to another.") from error


class Session:
    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self.installation = Installation(Settings.from_environment())
        self._obstacle: str | None = None

    @cached_property
    def foreground(self) -> Foreground:
        from cmdlets import CATALOG
        from runtime.foreground import Foreground

        gc.freeze()  # All that is loaded by now stays, so a script's collections need not look through it.
        return Foreground(self.installation, CATALOG, self.terminal)

    @cached_property
    def host(self) -> ServiceHost:
        """For requests to the workers. It can ask for a missing parameter, but runs no job here."""
        from runtime.hosting import ServiceHost

        return ServiceHost(self.installation, self.terminal)

    def link(self, source: Source) -> Runbook:
        """Text with no file finds its children in the current folder."""
        from interpreter.linking import folder_candidates

        return self._link(source, folder_candidates(current_folder()))

    def run_file(self, file: str, workflow: str | None, given: Given) -> int:
        """Run it as a job in this terminal, and return the exit status."""
        runbook = self.link_file(file, workflow)
        self.point_out_uncalled(runbook)
        if not runbook.has_workflows:
            self.terminal.messages = self.terminal.out  # As `pwsh -File` prints them.
        return self.run_here(runbook, given)

    def link_file(self, file: str, workflow: str | None) -> Runbook:
        path = os.path.normpath(current_folder() / file)  # A resume may be asked for from any folder.
        return self._link(read_source(path), self.candidates_in(Path(path).parent), workflow)

    def candidates_in(self, folder: Path) -> Candidates:
        """A file's children are found in its folder, and then among the published runbooks."""
        from interpreter.linking import folder_candidates

        in_folder = folder_candidates(folder)

        def candidates(name: str) -> Iterable[Source]:
            has_runbooks = self.installation.exists
            return in_folder(name) or (self.installation.runbooks.published_workflow(name) if has_runbooks else ())

        return candidates

    def run_here(self, runbook: Runbook, given: Given, job: Job | None = None) -> int:
        from cmdlets import CATALOG
        from runtime.launching import bind

        arguments = bind(self.foreground.host, CATALOG, runbook, given)
        with self.interruptible():
            return status.of_job(self.foreground.run(runbook, arguments, job))

    def point_out_uncalled(self, runbook: Runbook) -> None:
        if runbook.uncalled:
            self.terminal.say(
                f"{runbook.sources[0].name} defines the workflow {', '.join(runbook.uncalled)} but never calls it. "
                f"To run it: sma run FILE --workflow {runbook.uncalled[-1]}"
            )

    def warn_if_stuck(self, job: Job) -> None:
        """Say what the job cannot go on without, once each time that this changes."""
        before, self._obstacle = self._obstacle, self.installation.workers.obstacle(job)
        if self._obstacle not in (None, before):
            self.terminal.say(f"The job will wait. {self._obstacle}")

    def sleep_beside(self, job: Job) -> Callable[[float], None]:
        """For the pauses of a wait, which so never hangs in silence."""
        due = 0.0

        def sleep(seconds: float) -> None:
            nonlocal due
            if time.monotonic() >= due:
                self.warn_if_stuck(self.installation.jobs.refresh(job))
                due = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            time.sleep(seconds)

        return sleep

    def _link(self, source: Source, candidates: Candidates, workflow: str | None = None) -> Runbook:
        from cmdlets import CATALOG
        from interpreter.linking import link

        return link(source, CATALOG, workflow=workflow, candidates=candidates, cache=self.installation.cache)

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Ctrl+C asks a job to suspend. A second one, or being told to end, leaves at once. A further signal kills."""
        foreground, terminal = self.foreground, self.terminal
        asked = False

        def on_signal(number: int, frame: FrameType | None) -> None:
            nonlocal asked
            if number == signal.SIGINT and not asked:
                asked = True
                foreground.interrupt("Ctrl+C asked it to suspend.", at_once=False)
                if terminal.job is not None and not terminal.job.at_rest:
                    terminal.say("\nSuspending at the next checkpoint. Press Ctrl+C again to leave at once.")
                return
            for each in previous:
                signal.signal(each, signal.SIG_DFL)
            name = "Ctrl+C" if number == signal.SIGINT else signal.Signals(number).name
            foreground.interrupt(f"{name} cut it off. Work since its last checkpoint will run again.", at_once=True)

        numbers = [signal.SIGINT, signal.SIGTERM]
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # Not under nohup.
            numbers.append(signal.SIGHUP)
        previous = {number: signal.getsignal(number) for number in numbers}
        for number in numbers:
            signal.signal(number, on_signal)
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)
