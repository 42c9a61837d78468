"""Export-Csv and ConvertTo-Csv."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Callable
from contextlib import nullcontext
from typing import Annotated, Any

from cmdlets.data.common import INPUT, NoClobber, Target, cell_text, column_names, column_value, not_both
from cmdlets.data.csv_import import COMMA, Delimiter
from cmdlets.data.csv_records import Splitter, lines_of
from cmdlets.objects.common import refuse_null
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.errors import net_error
from interpreter.file_access import FileErrors, open_for_reading
from interpreter.members import type_names
from interpreter.text_files import NEWLINE, FileEncoding, read_pieces
from interpreter.values.base import NOTHING
from interpreter.values.emptiness import emptiness
from interpreter.values.objects import PSObject

WithType = Annotated[bool | None, Param(aliases="ITI")]
WithoutType = Annotated[bool | None, Param(aliases="NTI")]
QuoteFields = Annotated[list[str] | None, Param(aliases="QF")]
UseQuotes = Annotated[str, Param(aliases="UQ", choices=("Never", "Always", "AsNeeded"))]

_STARTING = threading.RLock()
"""Of parallel branches that append to a new file, only one may find it without a header."""


def _quote(text: str) -> str:
    return f'"{text}"' if '"' not in text else '"' + text.replace('"', '""') + '"'


class Lines:
    """Turns objects into lines. The first object, or the file that is being continued, gives the columns."""

    def __init__(
        self, call: Call, write: Callable[[str], object], delimiter: str, use_quotes: str, no_header: bool
    ) -> None:
        self.call = call
        self.write = write
        self.delimiter = str(delimiter)
        self.use_quotes = use_quotes
        self.has_header = not no_header
        self.has_type = call.dialect.csv_type_line
        self.quoted_names: set[str] | None = None
        self.existing: list[str] = []
        self.check_first: Callable[[list[str]], None] = lambda _: None
        self.columns: list[tuple[str, str, Callable[[str], str]]] | None = None

    def choose(self, with_type: bool | None, without_type: bool | None, quote_fields: list[str] | None) -> None:
        if with_type is not None and without_type is not None:
            both = "CannotSpecifyIncludeTypeInformationAndNoTypeInformation"
            raise not_both("IncludeTypeInformation", "NoTypeInformation", both)
        if quote_fields and self.use_quotes:
            raise not_both("UseQuotes", "QuoteFields", "CannotSpecifyQuoteFieldsAndUseQuotes")
        if with_type is not None or without_type is not None:
            self.has_type = bool(with_type) or without_type is False
        self.quoted_names = {name.lower() for name in quote_fields} if quote_fields else None

    def _quoter(self, name: str) -> Callable[[str], str]:
        if self.use_quotes == "AsNeeded":
            needs = re.compile(f'["\r\n{re.escape(self.delimiter)}]').search
            return lambda text: _quote(text) if needs(text) else text
        is_bare = self.use_quotes == "Never" or (
            self.quoted_names is not None and name.lower() not in self.quoted_names
        )
        return str if is_bare else _quote

    def _start(self, first: Any) -> list[tuple[str, str, Callable[[str], str]]]:
        names = column_names(first, not self.call.dialect.keys_are_not_properties)
        self.check_first(names)
        self.columns = [(name.lower(), name, self._quoter(name)) for name in self.existing or names]
        if self.has_header and self.columns and not self.existing:
            if self.has_type:
                self.write(f"#TYPE {next(iter(type_names(first)), '').removeprefix('CSV:')}")
            self.write(self.delimiter.join([quote(name) for _, name, quote in self.columns]))
        return self.columns

    def add(self, item: Any) -> None:
        if item is None:
            return refuse_null(self.call)
        notes = item.values if type(item) is PSObject else {}
        cells = []
        for key, name, quote in self._start(item) if self.columns is None else self.columns:
            value = notes[key] if key in notes else column_value(item, name)
            if value is None:
                cells.append(quote("") if emptiness(item, key) is NOTHING else "")
            else:
                cells.append(quote(value if type(value) is str else cell_text(value)))
        if cells:
            self.write(self.delimiter.join(cells))
        return None


@cmdlet("ConvertTo-Csv", input=INPUT)
def convert_to_csv(
    call: Call,
    *,
    delimiter: Delimiter = COMMA,
    use_culture: bool = False,
    include_type_information: WithType = None,
    no_type_information: WithoutType = None,
    quote_fields: QuoteFields = None,
    use_quotes: UseQuotes = "",
    no_header: bool = False,
) -> Sink:
    """Converts objects to lines of CSV."""
    lines = Lines(call, call.emit, delimiter, use_quotes, no_header)
    lines.choose(include_type_information, no_type_information, quote_fields)
    return Sink(lines.add)


@cmdlet("Export-Csv", input=INPUT._replace(position=None), should_process=True)
def export_csv(
    call: Call,
    *,
    path: Annotated[str, Param(position=0)] = "",
    literal_path: Annotated[str, Param(aliases="PSPath LP")] = "",
    force: bool = False,
    no_clobber: NoClobber = False,
    encoding: FileEncoding | None = None,
    append: bool = False,
    delimiter: Delimiter = COMMA,
    use_culture: bool = False,
    include_type_information: WithType = None,
    no_type_information: WithoutType = None,
    quote_fields: QuoteFields = None,
    use_quotes: UseQuotes = "",
    no_header: bool = False,
) -> Sink:
    """Writes objects to a CSV file."""
    target = Target(call, path, literal_path, encoding, append)
    lines = Lines(call, lambda line: target.write(line + NEWLINE), delimiter, use_quotes, no_header)
    lines.choose(include_type_information, no_type_information, quote_fields)

    def continue_file(names: list[str]) -> None:
        if not os.path.isfile(target.path):
            return
        lines.existing = _header_of(target.path, delimiter, encoding)
        offered = {name.lower() for name in names}
        absent = next((name for name in lines.existing if name.lower() not in offered), None)
        if absent is not None and not force:
            message = (
                f"Cannot append CSV content to the following file: {target.given}. The appended object does not have "
                f"a property that corresponds to the following column: {absent}. To continue with mismatched "
                "properties, add the -Force parameter, and then retry the command."
            )
            error_id = "CannotAppendCsvWithMismatchedPropertyNames"
            raise net_error("System.InvalidOperationException", message, error_id, category="InvalidData")
        if lines.existing and not _ends_its_line(target.path):
            target.write(NEWLINE)

    def append_row(item: Any) -> None:
        with _STARTING if lines.columns is None else nullcontext():
            lines.add(item)

    if append:
        lines.check_first = continue_file
    return Sink(
        append_row if append else lines.add,
        lambda: target.write(""),
        begin=lambda: target.prepare(no_clobber, force),
        close=target.close,
    )


def _header_of(path: str, delimiter: str, encoding: FileEncoding | None) -> list[str]:
    pieces = read_pieces(path, encoding)
    try:
        lines = lines_of(pieces)
        records = (Splitter(delimiter).split(line, lines) for line in lines)
        return next((fields for fields in records if any(fields) and not fields[0].startswith("#")), [])
    finally:
        pieces.close()


def _ends_its_line(path: str) -> bool:
    with open_for_reading(path) as file, FileErrors(path):
        file.seek(max(os.path.getsize(path) - 4, 0))
        return file.read().rstrip(b"\0").endswith((b"\n", b"\r"))
