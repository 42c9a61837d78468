"""Changes to files and folders, for both the cmdlets and the .NET classes. Each passes the gate."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from interpreter.dotnet.io.path_text import root_of, with_separators
from interpreter.file_access import (
    BLOCK_SIZE,
    FileErrors,
    admit_change,
    admit_move,
    admit_removal,
    folder_not_found,
    io_error,
    make_folders,
    note_change,
)
from interpreter.path_patterns import is_folder, list_folder
from interpreter.paths import FilePath, resolve_path

if TYPE_CHECKING:
    from interpreter.session import Session


def is_real_folder(path: str) -> bool:
    """A folder, and not a link to one."""
    return os.path.isdir(path) and not os.path.islink(path)


def is_same_item(first: str, second: str) -> bool:
    try:
        return os.path.samefile(first, second)
    except OSError:
        return False


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is the folder or lies below it, whatever links lead to either."""
    return os.path.join(os.path.realpath(path), "").startswith(os.path.join(os.path.realpath(folder), ""))


def descendants(session: Session, folder: FilePath, recurse: bool = True) -> Iterator[tuple[FilePath, bool]]:
    """Each entry and whether it is a folder, level by level. Links are not followed."""
    if not os.path.isdir(folder.native):
        raise folder_not_found(folder.shown)
    waiting = [folder]
    for parent in waiting:
        session.cancel.check()
        for entry in list_folder(parent):
            yield parent.child(entry.name), is_folder(entry)
            if recurse and entry.is_dir(follow_symlinks=False):
                waiting.append(parent.child(entry.name))


def create_folder(session: Session, path: FilePath) -> None:
    if not os.path.isdir(path.native):
        admit_change(session, path.native)
        with FileErrors(path.shown):
            make_folders(session, path.native)


def copy_file(session: Session, source: FilePath, target: FilePath, overwrite: bool) -> None:
    """Keeps the permissions and the time of the last write."""
    with FileErrors(source.shown), open(source.native, "rb", buffering=0) as original:
        status = os.fstat(original.fileno())
        if overwrite and is_same_item(source.native, target.native):
            raise io_error(f"Cannot overwrite the item {target.shown} with itself.", "CopyError", target=target.shown)
        admit_change(session, target.native)

        def create(path: str, flags: int) -> int:
            return os.open(path, flags, status.st_mode & 0o777)

        with FileErrors(target.shown), open(target.native, "wb" if overwrite else "xb", opener=create) as copy:
            while block := original.read(BLOCK_SIZE):
                session.cancel.check()
                copy.write(block)
    try:
        os.utime(target.native, ns=(status.st_atime_ns, status.st_mtime_ns))
        os.chmod(target.native, status.st_mode & 0o777)
    except OSError:
        pass  # Only a file's owner may set these, and some shares let nobody. The content is what was asked for.


def move(session: Session, source: FilePath, target: FilePath, overwrite: bool = False) -> None:
    """Of a file, a link or a whole folder. Only a file is ever overwritten."""
    with FileErrors(source.shown):
        original = os.lstat(source.native)
    if source.native == target.native:
        return
    is_folder = is_real_folder(source.native)
    if os.path.lexists(target.native):
        changes_case = source.native.lower() == target.native.lower()
        if not (changes_case and os.path.samestat(original, os.lstat(target.native))):
            if is_folder:
                message = (
                    f"Cannot create '{target.shown}' because a file or directory with the same name already exists."
                )
                raise io_error(message, target=target.shown)
            if not overwrite:
                raise io_error(f"The file '{target.shown}' already exists.", target=target.shown)
    if not os.path.isdir(os.path.dirname(target.native)):
        raise folder_not_found(target.shown)
    admit_move(session, source.native, target.native)
    with FileErrors(target.shown):
        try:
            os.replace(source.native, target.native)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            import shutil

            shutil.move(source.native, target.native)
            if is_folder:
                note_change(session, *(path.native for path, _ in descendants(session, target)))


def delete_file(session: Session, path: FilePath) -> None:
    """Of a file or a link. One that is not there is no error."""
    if os.path.lexists(path.native):
        admit_removal(session, path.native)
        with FileErrors(path.shown):
            os.unlink(path.native)
    elif not os.path.isdir(os.path.dirname(path.native)):
        raise folder_not_found(path.shown)


def delete_folder(session: Session, path: FilePath, recurse: bool = False) -> None:
    """A link is removed, and never what it leads to."""
    if not os.path.isdir(path.native):
        raise folder_not_found(path.shown)
    if os.path.islink(path.native):
        return delete_file(session, path)
    admit_removal(session, path.native)
    with FileErrors(path.shown):
        if recurse:
            import shutil

            shutil.rmtree(path.native)
        else:
            os.rmdir(path.native)
    return None


def create_link(session: Session, path: FilePath, target: str) -> None:
    """A symbolic link. A relative target stays relative."""
    target = resolve_path(session, target) if ":" in target or root_of(target) else with_separators(target)
    admit_change(session, path.native)
    with FileErrors(path.shown):
        os.symlink(target, path.native, os.path.isdir(os.path.join(os.path.dirname(path.native), target)))
