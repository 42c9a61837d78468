"""Standard output, standard error and the keyboard."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from interpreter.host import Progress, Stream
from runtime.states import State

if TYPE_CHECKING:
    from runtime.model import Job

_PREFIXES = {
    Stream.WARNING: "WARNING: ",
    Stream.VERBOSE: "VERBOSE: ",
    Stream.DEBUG: "DEBUG: ",
    Stream.PROGRESS: "PROGRESS: ",
}
_RED, _YELLOW, _PLAIN, _ERASE_LINE = "\x1b[31m", "\x1b[33m", "\x1b[0m", "\r\x1b[K"
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")
_BAR_WIDTH = 24
_REDRAW_SECONDS = 0.05


def one_line(text: str, width: int | None = None) -> str:
    """A runbook's text, unable to break the layout or steer the terminal."""
    text = text.translate(_CONTROLS).strip()
    return text if width is None or len(text) <= width else text[: max(width - 3, 0)] + "..."


class Channel:
    """Unbuffered: a killed process has shown all that it wrote, and a signal handler finds no lock held."""

    def __init__(self, descriptor: int) -> None:
        self.failure: OSError | None = None
        """Once writing has failed, the rest is dropped."""
        self.is_screen = os.isatty(descriptor) and os.environ.get("TERM") != "dumb"
        try:
            self._file = open(descriptor, "wb", buffering=0, closefd=False)  # noqa: SIM115
        except OSError:
            self.failure = BrokenPipeError()
            os.open(os.devnull, os.O_WRONLY)  # Takes the closed descriptor's number before a file of ours can.

    def write(self, text: str) -> None:
        try:
            data = text.encode()
        except UnicodeEncodeError:  # Half of a surrogate pair, or a whole one in two characters.
            data = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
        try:
            while data and self.failure is None:
                written = self._file.write(data)
                if written is None:  # Whoever shares the pipe has made it non-blocking, and it is full.
                    time.sleep(0.005)
                data = data[written:]
        except OSError as error:
            self.failure = error


class Terminal:
    def __init__(self) -> None:
        self.out, self.err = Channel(1), Channel(2)
        self.messages = self.err
        """Where warnings, verbose and debug lines go."""
        self.job: Job | None = None
        """The last job that ran here, as it was last seen."""
        self._last_error = ""
        self._bars: dict[int, Progress] = {}
        self._drawn_at: float | None = None
        self._restore_echo: Callable[[], None] | None = None

    def close(self) -> None:
        self._erase_bar()
        if self._restore_echo is not None:
            self._restore_echo()

    def say(self, message: str) -> None:
        """Speak for smaflow itself."""
        self._erase_bar()
        self.err.write(message + "\n")

    def print(self, line: str = "") -> None:
        self.out.write(line + "\n")

    def write(self, stream: Stream, text: str) -> None:
        if self._drawn_at is not None:
            self._erase_bar()
        if stream is Stream.OUTPUT or stream is Stream.HOST:
            self.out.write(text)
            return
        channel, colour = self.messages, _YELLOW
        if stream is Stream.ERROR:
            channel, colour, self._last_error = self.err, _RED, text
        text = _PREFIXES.get(stream, "") + text
        channel.write(colour + text + _PLAIN if channel.is_screen and not os.environ.get("NO_COLOR") else text)

    def progress(self, progress: Progress) -> None:
        if not self.err.is_screen:
            return
        self._bars.pop(progress.id, None)
        if not progress.completed:
            self._bars[progress.id] = progress
        elif self._bars:
            progress = next(reversed(self._bars.values()))
        else:
            self._erase_bar()
            return
        now = time.monotonic()
        if self._drawn_at is None or now - self._drawn_at > _REDRAW_SECONDS or progress.percent == 100:
            self._drawn_at = now
            self.err.write(_ERASE_LINE + one_line(_bar(progress), (os.get_terminal_size(2).columns or 80) - 1))

    def prompt(self, question: str, secret: bool) -> str | None:
        if not os.isatty(0):
            return None
        self._erase_bar()
        question = question if question.endswith(" ") or not question else f"{question}: "
        if secret:
            return self._ask_unseen(question)
        self.err.write(question)
        # Unbuffered, or a thread left waiting here would hold a lock that Python needs in order to exit.
        with open(0, "rb", buffering=0, closefd=False) as keyboard:
            line = keyboard.readline()
        return line.decode(errors="replace").rstrip("\r\n") if line else None

    def began(self, job: Job) -> None:
        self.job = job
        self.say(f"Job {job.id} {'started' if job.attempt == 1 else 'resumed'}.")

    def ended(self, job: Job) -> None:
        self.job = job
        just_shown = self._last_error.strip() == job.reason
        self.report(job._replace(reason="") if just_shown else job)

    def report(self, job: Job) -> None:
        """Say what state the job is in and why, and how to go on."""
        why = "\n".join(map(one_line, job.explanation.splitlines()))
        self.say(f"Job {job.id} is {job.state}. {why}".rstrip())
        if job.at_rest and job.state in (State.SUSPENDED, State.QUEUED):
            self.say(f"To continue it: sma job resume {job.id}")

    def _ask_unseen(self, question: str) -> str | None:
        import getpass

        if sys.platform != "win32":  # If the run is interrupted meanwhile, getpass never turns the echo back on.
            import termios

            settings = termios.tcgetattr(0)

            def restore_echo() -> None:
                with suppress(termios.error):
                    termios.tcsetattr(0, termios.TCSANOW, settings)

            self._restore_echo = restore_echo
        try:
            answer = getpass.getpass(question)
        except EOFError:
            answer = None
        self._restore_echo = None
        return answer

    def _erase_bar(self) -> None:
        if self._drawn_at is not None:
            self._drawn_at = None
            self.err.write(_ERASE_LINE)


def _bar(progress: Progress) -> str:
    if progress.percent is None:
        return f"{progress.activity}: {progress.status}"
    filled = _BAR_WIDTH * max(0, min(progress.percent, 100)) // 100
    return f"{progress.activity} [{'#' * filled:-<{_BAR_WIDTH}}] {progress.percent}% {progress.status}"
