"""What one invocation of `sma` works with."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from types import FrameType
from typing import TYPE_CHECKING

from runtime.installation import Installation
from runtime.settings import Settings
from smaflow.cli.terminal import Terminal

if TYPE_CHECKING:
    from runtime.foreground import Foreground


class Session:
    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self.installation = Installation(Settings.from_environment())

    @cached_property
    def foreground(self) -> Foreground:
        from cmdlets import CATALOG
        from runtime.foreground import Foreground

        return Foreground(self.installation, CATALOG, self.terminal)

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
