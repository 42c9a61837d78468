"""The parameters with which cmdlets name items, and the items that they come to."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

from interpreter.commands.arguments import binding_error
from interpreter.commands.declaring import Call, Param
from interpreter.dotnet.io.operations import is_real_folder, is_within
from interpreter.dotnet.io.path_text import ending_like
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.file_access import io_error, path_not_found, relabel
from interpreter.path_patterns import expand, filter_matcher, is_pattern, name_matcher
from interpreter.paths import SESSION_DRIVES, FilePath, as_written, locate, split_drive
from interpreter.values.arrays import Array

if TYPE_CHECKING:
    from cmdlets.files.session_drives import Entry

PipedPaths = Annotated[list[str] | None, Param(position=0, mandatory=True, sets="Path", pipeline=True, by_name=True)]
Paths = Annotated[list[str] | None, Param(position=0, mandatory=True, sets="Path", by_name=True)]
LITERAL = Param(mandatory=True, sets="LiteralPath", by_name=True, aliases="PSPath LP")
LiteralPaths = Annotated[list[str] | None, LITERAL]
Patterns = list[str] | None


def bad_argument(message: str, error_id: str = "Argument") -> PSError:
    return net_error(f"{AUTOMATION}.PSArgumentException", message, error_id, category="InvalidArgument")


def refuse_empty(call: Call, *names: str, error_id: str = "ParameterArgumentValidationError") -> None:
    """For optional parameters whose default, such as the current folder, must not stand in for an unset variable."""
    for name in names:
        value = call.bound.get(name.lower(), name)
        if not (all(value) and len(value) if isinstance(value, Array) else value):
            message = f"Cannot validate argument on parameter '{name}'. The argument is null or empty."
            kind = "ParameterBindingValidationException"
            raise binding_error(message, error_id, kind=kind, category="InvalidData", ParameterName=name)


def holds_location(call: Call, path: FilePath) -> bool:
    """Whether it is the current folder or one above, which may not be moved or removed."""
    return is_real_folder(path.native) and is_within(call.session.location, path.native)


def item_in_use(path: str, verb: str) -> PSError:
    message = f"Cannot {verb} the item at '{path}' because it is in use."
    return net_error(
        f"{AUTOMATION}.PSInvalidOperationException", message, "InvalidOperation", category="InvalidOperation"
    )


def already_there(path: FilePath) -> PSError:
    message = f"An item with the specified name {path.shown} already exists."
    return io_error(message, "DirectoryExist", "ResourceExists", path.shown)


def labelled(prefix: str, operation: Callable[..., None], *arguments: Any) -> None:
    """Run a file operation, with its .NET exceptions under the ids that PowerShell's provider gives them."""
    try:
        operation(*arguments)
    except PSError as error:
        record = error.record
        if record.category == "PermissionDenied":
            relabel(error, f"{prefix}UnauthorizedAccessError")
        elif record.error_id == record.exception.net_type.name:
            relabel(error, f"{prefix}IOError", "WriteError")
        raise


class Reporting:
    """`with Reporting(call):` makes an error non-terminating. Nothing may be emitted inside it."""

    def __init__(self, call: Call) -> None:
        self.call = call

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if not isinstance(error, PSError):
            return False
        self.call.error(error)
        return True


def _changes_items(call: Call) -> bool:
    """For such a command, `?` in a filter is always one character, so that `app?.log` spares `app.log`."""
    signature = call.command.signature(call)
    return signature is not None and signature.should_process


class Selection:
    """-Path or -LiteralPath, narrowed by -Filter, -Include and -Exclude."""

    heeds_ending = True
    """Whether a path that ends with a separator can only be a folder."""

    def __init__(
        self,
        call: Call,
        path: list[str] | None,
        literal_path: list[str] | None,
        filter: str = "",
        include: Patterns = None,
        exclude: Patterns = None,
        hidden: bool = False,
    ) -> None:
        self.call = call
        self.texts = literal_path or path or []
        self.current = ""
        """The argument that `each_item` has come to."""
        self.literal = bool(literal_path)
        self.hidden = hidden
        """Whether wildcards match hidden items."""
        self.is_filtered = bool(filter)
        self.passes_filter: Callable[[str], bool] = filter_matcher(filter, _changes_items(call)) if filter else bool
        self.include = [name_matcher(pattern) for pattern in include or () if pattern]
        self.exclude = [name_matcher(pattern) for pattern in exclude or () if pattern]

    def is_included(self, name: str) -> bool:
        return not self.is_excluded(name) and (not self.include or any(matches(name) for matches in self.include))

    def is_excluded(self, name: str) -> bool:
        return any(matches(name) for matches in self.exclude)

    def is_pattern(self, text: str) -> bool:
        return not self.literal and is_pattern(text)

    def paths(self, text: str) -> list[FilePath]:
        """One argument's files and folders, before -Include and -Exclude."""
        session = self.call.session
        found = [locate(session, text)] if self.literal else expand(session, text, self.hidden)
        if self.is_pattern(text):
            return [path for path in found if self.passes_filter(path.name)]
        return [as_written(found[0], text)] if self.heeds_ending else found

    def items(self, text: str, must_exist: bool = True) -> list[FilePath | Entry]:
        """One argument's items, on any drive."""
        found: list[FilePath | Entry]
        if split_drive(text)[0] in SESSION_DRIVES:
            from cmdlets.files.session_drives import entries

            found = [*entries(self.call, text, self.is_pattern(text), must_exist)]
        else:
            found = [*self.existing(text)] if must_exist else [*self.paths(text)]
        return [item for item in found if self.is_included(item.name)] if self.include or self.exclude else found

    def existing(self, text: str) -> list[FilePath]:
        found = self.paths(text)
        if not self.is_pattern(text) and not os.path.lexists(found[0].native):
            raise path_not_found(text if self.literal else found[0].shown)
        return found

    def each_item(self, must_exist: bool = True) -> Iterator[FilePath | Entry]:
        """The items of every argument. One that names nothing is a non-terminating error."""
        for text in self.texts:
            found, self.current = [], text
            with Reporting(self.call):
                found = self.items(text, must_exist)
            yield from found

    def ending(self, path: FilePath) -> str:
        """PowerShell keeps the separator that ends an argument, and scripts count on the length of a root path."""
        text = self.current
        return "" if text[:-1] == "." or self.is_pattern(text) else ending_like(text, path.shown)

    def each_file(self) -> Iterator[FilePath]:
        """`each_item`, for a cmdlet that has no use for the other drives."""
        for item in self.each_item():
            if not isinstance(item, FilePath):
                raise item.refusal(self.call.command.name)
            yield item
