"""The cmdlets that write and read CLIXML."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any

from cmdlets.data.common import INPUT, LiteralSources, NoClobber, SourcePaths, Target, source_files
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.dotnet.data.clixml import deserialize, serialize
from interpreter.text_files import FileEncoding, read_text
from interpreter.values.scalars import UInt64

Depth = Annotated[int, Param(limits=(1, 2**31 - 1))]


@cmdlet("ConvertTo-CliXml", input=INPUT, error_source="Microsoft.PowerShell.Commands.ConvertToClixmlCommand")
def convert_to_clixml(call: Call, *, depth: Depth = 2) -> Sink:
    """Converts objects to CLIXML text, which keeps their types."""
    items: list[Any] = []
    return Sink(items.append, lambda: call.emit(serialize(items, depth)))


@cmdlet("ConvertFrom-CliXml", error_source="Microsoft.PowerShell.Commands.ConvertFromClixmlCommand")
def convert_from_clixml(call: Call, *, input_object: Annotated[str, Param(position=0, pipeline=True)]) -> Iterator[Any]:
    """Converts CLIXML text to objects."""
    yield from deserialize(input_object)


@cmdlet("Export-Clixml", input=INPUT._replace(position=None), should_process=True)
def export_clixml(
    call: Call,
    *,
    path: Annotated[str, Param(position=0)] = "",
    literal_path: Annotated[str, Param(aliases="PSPath LP")] = "",
    depth: Depth = 2,
    force: bool = False,
    no_clobber: NoClobber = False,
    encoding: FileEncoding | None = None,
) -> Sink:
    """Writes objects to a file that Import-Clixml reads back with their types."""
    target = Target(call, path, literal_path, encoding)
    items: list[Any] = []

    def end() -> None:
        text = serialize(items, depth)
        if encoding and not encoding.codec.startswith("utf"):
            text = text.encode("ascii", "xmlcharrefreplace").decode()
        if "</SS>" in text:
            target.keep_private()
        target.write(text)

    return Sink(items.append, end, begin=lambda: target.prepare(no_clobber, force), close=target.close)


@cmdlet("Import-Clixml", default_set="Path", lacks="IncludeTotalCount")
def import_clixml(
    call: Call,
    *,
    path: SourcePaths = None,
    literal_path: LiteralSources = None,
    skip: UInt64 | None = None,
    first: UInt64 | None = None,
) -> Iterator[Any]:
    """Reads the objects that Export-Clixml wrote."""
    for file in source_files(call, path, literal_path):
        yield from deserialize(read_text(file))[skip:][:first]
