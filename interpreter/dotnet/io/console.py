"""System.Console, whose text goes to the job's streams."""

from __future__ import annotations

from typing import Any

from interpreter import ambient
from interpreter.dotnet.io.streams import TEXT_WRITER, TextWriter
from interpreter.dotnet.text.encodings import UTF8, Encoding
from interpreter.dotnet.types import define_type
from interpreter.host import Stream
from interpreter.members import call_method


class ConsoleWriter(TextWriter):
    saved = ("stream", "newline")

    def __init__(self, stream: Stream) -> None:
        self.stream = stream.value

    def write_text(self, text: str) -> None:
        ambient.session().job.write(Stream(self.stream), text.replace("\r\n", "\n"))


define_type("System.IO.TextWriter+SyncTextWriter", ConsoleWriter, base=TEXT_WRITER)
CONSOLE = define_type("System.Console")
CONSOLE.prop("Out", static=True)(lambda: ConsoleWriter(Stream.HOST))
CONSOLE.prop("Error", static=True)(lambda: ConsoleWriter(Stream.ERROR))
CONSOLE.constant("IsInputRedirected", True)
CONSOLE.constant("IsOutputRedirected", True)
CONSOLE.constant("IsErrorRedirected", True)
CONSOLE.lacks(
    "In KeyAvailable CursorSize NumberLock CapsLock BackgroundColor ForegroundColor BufferWidth BufferHeight "
    "WindowLeft WindowTop WindowWidth WindowHeight CursorVisible CursorLeft CursorTop Title TreatControlCAsInput "
    "ReadLine ReadKey LargestWindowHeight LargestWindowWidth"
)


@CONSOLE.method("Write", static=True)
def write(value: Any, *arguments: Any) -> None:
    call_method(ConsoleWriter(Stream.HOST), "Write", [value, *arguments])


@CONSOLE.method("WriteLine", static=True)
def write_line(value: Any = "", *arguments: Any) -> None:
    call_method(ConsoleWriter(Stream.HOST), "WriteLine", [value, *arguments])


def _declare_encoding(name: str) -> None:
    key = f"Console.{name}"
    CONSOLE.prop(name, static=True)(lambda: ambient.session().job.statics.get(key, UTF8))

    @CONSOLE.setter(name, static=True)
    def set_encoding(encoding: Encoding) -> None:
        ambient.session().job.statics.put(key, encoding)


_declare_encoding("OutputEncoding")
_declare_encoding("InputEncoding")
