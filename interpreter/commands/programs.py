"""External programs as commands."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from interpreter.commands.call import Call
from interpreter.commands.model import Command, Shape, Sink
from interpreter.conversion import to_str
from interpreter.dotnet.core import BYTE
from interpreter.errors import AUTOMATION, net_error
from interpreter.formatting.display import render
from interpreter.host import Stream
from interpreter.paths import resolve_path
from interpreter.session import Session
from interpreter.streams import ERROR
from interpreter.text_files import UTF8, Decoder, FileEncoding, LineSplitter
from interpreter.values.arrays import Array
from interpreter.values.base import each
from interpreter.values.scalars import Byte

if TYPE_CHECKING:
    from interpreter.commands.children import Child


class Application(Command, tag="application"):
    saved = ("name", "path")
    kind = "Application"

    def __init__(self, path: str) -> None:
        self.name = os.path.basename(path)
        self.path = path

    def to_string(self) -> str:
        return self.name

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        run = _Run(call, [self.path, *_arguments(call.session, shape, values)])
        return Sink(run.process, run.end, close=run.close, takes_bytes=True)


def find_program(session: Session, name: str) -> Application | None:
    """By its path, or on the job's PATH. As in PowerShell, the current folder is not searched."""
    environment = session.job.environment
    endings = ["", *(environment.get("PATHEXT") or ".EXE").split(";")] if os.name == "nt" else [""]
    if not name or "\0" in name:
        return None
    if "/" in name or "\\" in name:
        path = resolve_path(session, name)
        return next((Application(path + ending) for ending in endings if os.path.isfile(path + ending)), None)
    folders = filter(None, (environment.get("PATH") or "").split(os.pathsep))
    paths = (os.path.join(session.location, folder, name + ending) for folder in folders for ending in endings)
    return next((Application(path) for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def split_command_line(text: str) -> list[str]:
    """Into arguments, by the rules of Windows, which .NET follows everywhere."""
    words: list[list[str]] = []
    word: list[str] | None = None
    quoted = False
    for slashes, quotes, blanks, plain in re.findall(r'(\\*)("+)|([ \t]+)|(\\+|[^\\" \t]+)', text):
        if blanks and not quoted:
            word = None
            continue
        if word is None:
            words.append(word := [])
        word.append("\\" * (len(slashes) // 2) + '"' * (len(slashes) % 2) + blanks + plain)
        count = len(quotes) - len(slashes) % 2
        while count:
            if quoted and count > 1:
                word.append('"')
                count -= 2
            else:
                quoted, count = not quoted, count - 1
    return ["".join(word) for word in words]


def expand_percent_variables(session: Session, text: str) -> str:
    def expand(variable: re.Match[str]) -> str:
        value = session.job.environment.get(variable[1])
        return variable[0] if value is None else value

    return re.sub(r"%([^%\s]+)%", expand, text)


def _arguments(session: Session, shape: Shape, values: Sequence[Any]) -> Iterator[str]:
    for written, value in zip(shape, values, strict=True):
        if written == "--%":
            yield from split_command_line(expand_percent_variables(session, to_str(value)))
        elif written == "":
            yield from (to_str(item) for item in each(value) if item is not None)
        elif written == "," or written.endswith(":"):
            yield written.strip(",@") + ",".join(getattr(item, "for_programs", to_str(item)) for item in each(value))
        else:
            yield written


def start_failure(path: str, folder: str, error: OSError | ValueError) -> str:
    reason = error.strerror if isinstance(error, OSError) else error
    return f"An error occurred trying to start process '{path}' with working directory '{folder}'. {reason}"


class _Run:
    """One run of a program. It starts at its first input, by when the later stages are ready for its output."""

    def __init__(self, call: Call, command: list[str]) -> None:
        self.call = call
        self.command = command
        self.child: Child | None = None
        self.errors = (call.streams or call.session.streams)[ERROR]
        chosen = call.session.job.statics.get("Console.OutputEncoding")
        self.readers = [(Decoder(chosen and FileEncoding.of(chosen)), LineSplitter()) for _ in ("output", "error")]
        self.error_id = "NativeCommandError"

    def start(self) -> Child:
        from subprocess import DEVNULL, PIPE

        from interpreter.commands.children import Child, spawn

        session = self.call.session
        try:
            process = spawn(session, self.command, stdin=PIPE if self.call.piped else DEVNULL, stdout=PIPE, stderr=PIPE)
            self.child = Child(session, process, self.receive)
            self.child.start()
        except (OSError, ValueError) as error:
            reason = start_failure(self.command[0], session.location, error)
            message = f"Program '{self.call.command.name}' failed to run: {reason}"
            kind = f"{AUTOMATION}.ApplicationFailedException"
            raise net_error(kind, message, "NativeCommandFailed", category="ResourceUnavailable") from None
        return self.child

    def process(self, value: Any) -> None:
        if type(value) is bytes:
            self.write_bytes(value)
        elif type(value) is Byte:
            self.write_bytes(bytes([value]))
        elif isinstance(value, Array) and value.net_type.element is BYTE:
            self.write_bytes(bytes(value))
        else:
            text = value + "\n" if type(value) is str else render([value])
            self.write_bytes(UTF8.encode(text.replace("\n", os.linesep)))

    def write_bytes(self, data: bytes) -> None:
        (self.child or self.start()).send(data)

    def receive(self, which: int, data: bytes) -> None:
        if self.call.emits_bytes and not which:
            self.call.emit(data)
            return
        decoder, splitter = self.readers[which]
        lines = splitter.feed(decoder.feed(data))
        take = self.error_line if which else self.call.emit
        for line in lines if data else lines + splitter.finish():
            take(line)

    def error_line(self, line: str) -> None:
        call = self.call
        if not self.errors.redirected:
            return call.session.job.write(Stream.ERROR, line + "\n")
        record = net_error(f"{AUTOMATION}.RemoteException", line, self.error_id, target=line).record
        self.error_id = "NativeCommandErrorMessage"
        if call.dialect.program_errors_obey_preference:
            record.place = call.place
            call.failed = True
            return call.session.report(ERROR, record, call.action(ERROR))
        self.errors.sink(record)
        return None

    def end(self) -> None:
        call = self.call
        code = (self.child or self.start()).finish(whole_output=not call.to_screen)
        call.session.set_exit_code(call.scope, code)
        if code:
            call.failed = True
            if call.scope.find("psnativecommanduseerroractionpreference") is True:
                message = f'Program "{call.command.name}" ended with non-zero exit code: {code}.'
                kind = f"{AUTOMATION}.NativeCommandExitException"
                call.error(
                    net_error(kind, message, "ProgramExitedWithNonZeroCode", target=self.command[0], ExitCode=code)
                )

    def close(self) -> None:
        if self.child is not None:
            self.child.close()
