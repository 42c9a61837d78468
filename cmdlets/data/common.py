"""What the cmdlets that import and export data share."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from interpreter.commands.declaring import Call, Param
from interpreter.conversion import bare_string, to_str
from interpreter.conversion.text import dates_in_culture
from interpreter.errors import PSError, net_error
from interpreter.json_writing import read_property
from interpreter.members import property_names
from interpreter.values.arrays import Array
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    from interpreter.text_files import FileEncoding, TextFile

INPUT = Param(name="InputObject", position=0, mandatory=True, allow_empty=True)
SourcePaths = Annotated[list[str] | None, Param(position=0, mandatory=True, sets="Path", pipeline=True, by_name=True)]
LiteralSources = Annotated[
    list[str] | None, Param(mandatory=True, sets="LiteralPath", by_name=True, aliases="PSPath LP")
]
NoClobber = Annotated[bool, Param(aliases="NoOverwrite")]


def not_both(first: str, second: str, error_id: str) -> PSError:
    message = f"You must specify either the -{first} or -{second} parameters, but not both."
    return net_error("System.InvalidOperationException", message, error_id, category="InvalidData")


def source_files(call: Call, path: list[str] | None, literal_path: list[str] | None) -> Iterator[str]:
    """The native paths of the files to import. One that is not there ends the command."""
    from interpreter.file_access import open_for_reading, relabel
    from interpreter.path_patterns import expand
    from interpreter.paths import locate

    for text in literal_path or path or ():
        found = [locate(call.session, text)] if literal_path else expand(call.session, text, False)
        if not found:
            message = f"Unable to find the specified file: '{text}'."
            raise net_error("System.IO.FileNotFoundException", message, "FileOpenFailure", category="OpenError")
        for file in found:
            try:
                open_for_reading(file.native).close()
            except PSError as error:
                raise relabel(error, "FileOpenFailure", "OpenError") from None
            yield file.native


class Target:
    """The file that a cmdlet exports to. It is opened for the first text, so an import of the same file comes first."""

    def __init__(
        self, call: Call, path: str, literal_path: str, encoding: FileEncoding | None, append: bool = False
    ) -> None:
        from interpreter.paths import resolve_path

        if bool(path) == bool(literal_path):
            raise not_both("Path", "LiteralPath", "CannotSpecifyPathAndLiteralPath")
        self.call = call
        self.given = path or literal_path
        self.path = resolve_path(call.session, self.given)
        self.encoding = encoding
        self.append = append
        self.wanted = self.forced = False
        self._file: TextFile | None = None

    def prepare(self, no_clobber: bool, force: bool) -> None:
        self.wanted, self.forced = self.call.should_process(self.given, self.call.command.name), force
        if self.wanted and no_clobber and not self.append and os.path.exists(self.path):
            message = f"The file '{self.path}' already exists."
            raise net_error("System.IO.IOException", message, "NoClobber", category="ResourceExists", target=self.path)

    def write(self, text: str) -> None:
        if self._file is None and self.wanted:
            from interpreter.file_access import unlocked
            from interpreter.text_files import marked_encoding, open_output

            with unlocked(self.path, self.forced):
                encoding = (marked_encoding(self.path) if self.append else None) or self.encoding
                self._file = open_output(self.call.session, self.path, encoding, self.append)
        if self._file is not None:
            self._file.write(text)

    def keep_private(self) -> None:
        """For secure strings, which Windows would encrypt for this account alone."""
        from interpreter.file_access import FileErrors

        self.write("")
        if self.wanted and os.path.isfile(self.path):
            with FileErrors(self.path):
                os.chmod(self.path, os.stat(self.path).st_mode & 0o700)

    def close(self) -> None:
        if self._file is not None:
            self._file.close()


def column_names(value: Any, keys_count: bool) -> list[str]:
    """The columns of a table whose first row is this object."""
    if keys_count and isinstance(value, Hashtable):
        return [*map(to_str, value.keys.values()), *(value.extended.names.values() if value.extended else ())]
    default = getattr(value, "default_properties", None)
    return (default and default()) or property_names(value)


def cell_text(value: Any) -> str:
    """An array shows its items only if PowerShell has wrapped it, as it does that of a calculated property."""
    return wrapped_text(value) if isinstance(value, Array) and value.extended is not None else bare_string(value)


def wrapped_text(value: Any) -> str:
    return to_str(dates_in_culture(value))


def column_value(value: Any, name: str) -> Any:
    if isinstance(value, Hashtable) and name not in value:
        for key, item in value.items():
            if to_str(key) == name:
                return item
    return read_property(value, name)
