"""Tee-Object."""

from __future__ import annotations

from typing import Annotated, Any

from cmdlets.objects.common import INPUT
from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.paths import resolve_path
from interpreter.text_files import FileEncoding, FormattedFile, open_output
from interpreter.values.arrays import value_of
from interpreter.variables import holder_and_key

_FILES = "File LiteralFile"


@cmdlet("Tee-Object", input=INPUT, default_set="File")
def tee_object(
    call: Call,
    *,
    file_path: Annotated[str, Param(position=0, mandatory=True, sets="File", aliases="Path")] = "",
    literal_path: Annotated[str, Param(mandatory=True, sets="LiteralFile", aliases="PSPath LP")] = "",
    append: Annotated[bool, Param(sets=_FILES)] = False,
    encoding: Annotated[FileEncoding | None, Param(sets=_FILES)] = None,
    variable: Annotated[str, Param(mandatory=True, sets="Variable")] = "",
) -> Sink:
    """Saves objects in a file or a variable, and passes them on too."""
    if variable:
        return _to_variable(call, variable)
    file: FormattedFile | None = None
    is_open = False

    def open_file() -> None:
        """At the first object: with none, the file stays as it was."""
        nonlocal file, is_open
        is_open = True
        path = resolve_path(call.session, file_path or literal_path)
        if not call.scope["whatifpreference"] or call.should_process(path, "Output to File"):
            file = FormattedFile(open_output(call.session, path, encoding, append))

    def process(item: Any) -> None:
        if not is_open:
            open_file()
        if file is not None:
            file.add(item)
        call.emit(item)

    return Sink(process, close=lambda: file.close() if file else None)


def _to_variable(call: Call, name: str) -> Sink:
    items: list[Any] = []

    def process(item: Any) -> None:
        items.append(item)
        call.emit(item)

    def assign() -> None:
        if items:
            holder, key = holder_and_key(call.scope, name)
            holder.assign(key, value_of(items))

    return Sink(process, assign)
