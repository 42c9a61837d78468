"""Import-Csv and ConvertFrom-Csv."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, zip_longest
from typing import Annotated, Any

from cmdlets.data.common import INPUT, LiteralSources, SourcePaths, source_files
from cmdlets.data.csv_records import Splitter, lines_of
from cmdlets.objects.common import refuse_null
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_str
from interpreter.errors import AUTOMATION, net_error
from interpreter.text_files import FileEncoding, read_pieces
from interpreter.values.arrays import Array
from interpreter.values.base import each
from interpreter.values.objects import PSObject
from interpreter.values.scalars import Char

Delimiter = Annotated[Char, Param(position=1)]
COMMA = Char(",")
_W3C_HEADER = "#Fields: "


class Table:
    """Turns the records of one table into objects, which all share one dict of names."""

    def __init__(self, call: Call, delimiter: str, header: list[str] | None) -> None:
        self.call = call
        self.split = Splitter(delimiter).split
        self.header = list(header) if header else None
        self.names: dict[str, str] = {}
        self.type_name = ""

    def read(self, lines: Iterator[str]) -> None:
        first = next(lines, "")
        if first.startswith("#") and not self.type_name:
            if first[:5].upper() == "#TYPE":
                self.type_name = first[5:].strip()
            first = next(lines, "")
        while first and self.header is None:
            self._read_header(self.split(first, lines))
            first = next(lines, "")
        emit, split, cancel = self.call.emit, self.split, self.call.session.cancel
        line = first
        while line:
            fields = split(line, lines)
            if len(fields) > 1 or (fields and fields[0]):
                names = self.names or self._name_columns()
                pairs = zip(names, fields) if len(fields) >= len(names) else zip_longest(names, fields)
                row = PSObject(names, dict(pairs))
                if self.type_name:
                    row.type_names = Array([self.type_name, f"CSV:{self.type_name}"])
                if cancel.abort:
                    cancel.check()
                emit(row)
            line = next(lines, "")

    def _read_header(self, fields: list[str]) -> None:
        while len(fields) > 1 and not fields[-1]:
            fields.pop()
        if fields and fields[0].startswith(_W3C_HEADER):
            self.header = [fields[0].removeprefix(_W3C_HEADER), *fields[1:]]
        elif fields and not fields[0].startswith("#"):
            self.header = fields

    def _name_columns(self) -> dict[str, str]:
        header, numbers = self.header or [], count(1)
        for given in header:
            name = given or f"H{next(numbers)}"
            if name.lower() in self.names:
                kind, message = f"{AUTOMATION}.ExtendedTypeSystemException", f'The member "{name}" is already present.'
                raise net_error(kind, message, "AlreadyPresentPSMemberInfoInternalCollectionAdd")
            self.names[name.lower()] = name
        if not all(header):
            self.call.warning(
                "One or more headers were not specified. "
                'Default names starting with "H" have been used in place of any missing headers.'
            )
        return self.names


@cmdlet("Import-Csv", default_set="Path")
def import_csv(
    call: Call,
    *,
    path: SourcePaths = None,
    literal_path: LiteralSources = None,
    delimiter: Delimiter = COMMA,
    use_culture: bool = False,
    header: list[str] | None = None,
    encoding: FileEncoding | None = None,
) -> None:
    """Reads CSV files, and writes an object for each row."""
    for file in source_files(call, path, literal_path):
        pieces = read_pieces(file, encoding)
        try:
            Table(call, delimiter, header).read(lines_of(pieces))
        finally:
            pieces.close()


@cmdlet("ConvertFrom-Csv", input=INPUT)
def convert_from_csv(
    call: Call, *, delimiter: Delimiter = COMMA, use_culture: bool = False, header: list[str] | None = None
) -> Sink:
    """Converts CSV text to objects."""
    table = Table(call, delimiter, header)

    def process(item: Any) -> None:
        if item is None:
            refuse_null(call)
        for text in map(to_str, each(item)):
            text = text.removeprefix("\ufeff")
            table.read(lines_of([text]) if "\n" in text or "\r" in text else iter((text,)))

    return Sink(process)
