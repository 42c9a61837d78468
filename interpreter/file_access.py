"""What every use of a file shares: .NET's errors, the gate, and being on disk by the next checkpoint."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, BinaryIO, cast
from weakref import WeakKeyDictionary

from interpreter import ambient
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.host import Effect

if TYPE_CHECKING:
    from interpreter.session import Job, Session

BLOCK_SIZE = 256 * 1024

_CHANGED = "changed files"
_WRITERS = "open writers"
_READERS = "open readers"


def io_error(message: str, error_id: str = "", category: str = "WriteError", target: Any = None) -> PSError:
    return net_error("System.IO.IOException", message, error_id, category=category, target=target)


def in_use(path: str) -> PSError:
    return io_error(f"The process cannot access the file '{path}' because it is being used by another process.")


def path_not_found(path: str) -> PSError:
    message = f"Cannot find path '{path}' because it does not exist."
    kind = f"{AUTOMATION}.ItemNotFoundException"
    return net_error(kind, message, "PathNotFound", category="ObjectNotFound", target=path, ItemName=path)


def from_os_error(error: OSError, path: str) -> PSError:
    """The exception that .NET throws for the same failure."""
    if error.errno == errno.ENOENT and os.path.isdir(os.path.dirname(path)):
        kind, message = "System.IO.FileNotFoundException", f"Could not find file '{path}'."
        return net_error(kind, message, category="ObjectNotFound", target=path, FileName=path)
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return folder_not_found(path)
    if error.errno in (errno.EACCES, errno.EPERM, errno.EISDIR):
        message = f"Access to the path '{path}' is denied."
        return net_error("System.UnauthorizedAccessException", message, category="PermissionDenied", target=path)
    if error.errno == errno.EEXIST:
        return io_error(f"The file '{path}' already exists.", target=path)
    return io_error(f"{error.strerror or error} : '{path}'", target=path)


def folder_not_found(path: str) -> PSError:
    message = f"Could not find a part of the path '{path}'."
    return net_error("System.IO.DirectoryNotFoundException", message, category="ObjectNotFound", target=path)


def relabel(error: PSError, error_id: str, category: str = "") -> PSError:
    """Give a .NET exception the id, and perhaps the category, under which a cmdlet reports it."""
    if not error.fatal:
        error.record.error_id, error.record.category = error_id, category or error.record.category
    return error


class FileErrors:
    """`with FileErrors(path):` turns an OSError into the script's error."""

    def __init__(self, path: str, error_id: str = "", category: str = "") -> None:
        self.path = path
        self.error_id = error_id
        self.category = category

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, OSError):
            failure = from_os_error(error, self.path)
            raise (relabel(failure, self.error_id, self.category) if self.error_id else failure) from None


def admit_change(session: Session, path: str) -> None:
    """The gate, for whatever creates or writes a path."""
    session.admit(Effect.FILE, path)
    note_change(session, path)


def admit_removal(session: Session, path: str) -> None:
    session.admit(Effect.FILE, path)
    note_change(session, os.path.dirname(path))


def admit_move(session: Session, source: str, target: str) -> None:
    """What was waiting for a checkpoint inside a folder goes on waiting at its new place."""
    admit_removal(session, source)
    session.admit(Effect.FILE, target)
    inside = list(session.job.transient.get(_CHANGED, ())) if os.path.isdir(source) else ()
    note_change(session, target, *(target + path[len(source) :] for path in inside if path.startswith(source + os.sep)))


def note_change(session: Session, *paths: str) -> None:
    """Have the next checkpoint wait for these paths. For further parts of an effect that has passed the gate."""
    session.job.transient.setdefault(_CHANGED, set()).update(paths)


def make_folders(session: Session, path: str) -> None:
    """Create a folder and its missing parents, as part of an effect that has passed the gate."""
    missing = []
    while not os.path.isdir(path) and path != os.path.dirname(path):
        missing.append(path)
        path = os.path.dirname(path)
    for folder in reversed(missing):
        note_change(session, folder)
        try:
            os.mkdir(folder)
        except FileExistsError:
            if not os.path.isdir(folder):
                raise


def open_for_reading(path: str) -> BinaryIO:
    """While it is open, this job cannot empty the file: as on Windows, and since the rest would be lost."""
    with FileErrors(path):
        file = open(path, "rb")  # noqa: SIM115
    if session := ambient.current():
        session.job.transient.setdefault(_READERS, WeakKeyDictionary())[file] = None
    return file


def refuse_if_being_read(session: Session, path: str) -> None:
    if any(file.name == path and not file.closed for file in _open_files(session.job, _READERS)):
        raise in_use(path)


def open_for_writing(session: Session, path: str, mode: str = "wb", permissions: int = 0o666) -> BinaryIO:
    """Pass the gate and open a file, in one of Python's binary modes."""
    if mode[0] == "w":
        refuse_if_being_read(session, path)
    admit_change(session, path)
    with FileErrors(path):
        file = cast("BinaryIO", open(path, mode, opener=lambda name, flags: os.open(name, flags, permissions)))  # noqa: SIM115
    session.job.transient.setdefault(_WRITERS, WeakKeyDictionary())[file] = None
    return file


@contextmanager
def unlocked(path: str, force: bool) -> Iterator[None]:
    """For -Force: a read-only file may be opened for writing, and is read-only again afterwards."""
    if not force or os.access(path, os.W_OK) or not os.path.isfile(path):
        yield
        return
    admit_change(ambient.session(), path)
    with FileErrors(path):
        mode = os.stat(path).st_mode
        os.chmod(path, mode | stat.S_IWUSR)
    try:
        yield
    finally:
        os.chmod(path, mode)


def _open_files(job: Job, kind: str) -> list[BinaryIO]:
    files = job.transient.get(kind)
    # The references are copied in one step, because another branch may be opening a file.
    return [file for reference in files.keyrefs() if (file := reference()) is not None] if files else []


def make_durable(job: Job) -> None:
    """Put the job's changes to files on disk. Without this, a power cut could keep a checkpoint and lose its work."""
    changed = job.transient.pop(_CHANGED, set())
    for file in _open_files(job, _WRITERS):
        if not file.closed:
            with FileErrors(file.name):
                file.flush()
            changed.add(file.name)
    for path in changed | set(map(os.path.dirname, changed)):
        _sync(path)


def _sync(path: str) -> None:
    try:
        if stat.S_IFMT(os.stat(path).st_mode) not in (stat.S_IFREG, stat.S_IFDIR):
            return
        descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    except OSError:
        return  # It is gone, which its folder records, or it may not be opened, as no folder may on Windows.
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.EROFS):
            raise from_os_error(error, path) from None
    finally:
        os.close(descriptor)
