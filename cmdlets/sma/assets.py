"""What the cmdlets of all kinds of asset share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing
from typing import Annotated, Any, TypeVar

from cmdlets.sma.service import date, entity, guid, reporting, script_error, service
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.host import Effect
from interpreter.paths import resolve_path
from interpreter.text_files import read_blocks
from interpreter.values.objects import PSObject
from runtime.assets.model import Asset
from runtime.assets.store import Assets
from runtime.assets.values import secrets_within
from runtime.errors import NotFound, ServiceError

A = TypeVar("A", bound=Asset)
F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

Name = Annotated[str, Param(pipeline=True, by_name=True)]
Names = Annotated[list[str] | None, Param(pipeline=True, by_name=True)]
FirstName = Annotated[str, Param(position=0)]


def activity(name: str) -> Callable[[F], F]:
    """Declare one of the commands by which a runbook uses an asset."""
    return cmdlet(name, error_source=f"RunbookConstructs.{name.replace('-', '')}")


def emit_each(call: Call, store: Assets[A], names: Iterable[str] | None, shown: Callable[[A], PSObject]) -> None:
    """Those that are named, or with no names all."""
    if names is None:
        for asset in store.all():
            with reporting(call):
                call.emit(shown(asset))
    for name in names or ():
        with reporting(call):
            call.emit(shown(store.find(name)))


def may_change(call: Call, name: str, kind: str = "") -> bool:
    """Ask, and pass the gate. To the gate, a name with no kind is a variable's."""
    if not call.should_process(name, call.command.name):
        return False
    call.admit(Effect.ASSET, f"{kind} {name}" if kind else name)
    return True


def remove(call: Call, store: Assets[Any], name: str, kind: str = "") -> None:
    if may_change(call, name, kind):
        store.remove(name, service(call).actor)


def read_or_report(call: Call, read: Callable[[], T]) -> T | None:
    """Runbooks test for `$null` to learn that such an asset is missing, so that error alone does not end them."""
    try:
        return read()
    except NotFound as error:
        call.error(script_error(error))
        return None
    except ServiceError as error:
        raise script_error(error) from error


def keep_secret(call: Call, value: Any, *, encrypted: bool = False) -> None:
    for text in secrets_within(value, encrypted=encrypted):
        call.session.job.secrets.add(text)


def asset_entity(kind: str, asset: Asset, /, name_as: str = "Name", **own: Any) -> PSObject:
    return entity(
        kind,
        **{f"{kind}ID": guid(asset.id), name_as: asset.name},
        **own,
        CreationTime=date(asset.created_at),
        LastModifiedTime=date(asset.modified_at),
    )


def read_file(call: Call, path: str, most_bytes: int) -> bytes:
    """Stops once it has too much, which is for the runtime to refuse."""
    data = bytearray()
    with closing(read_blocks(resolve_path(call.session, path))) as blocks:
        for block in blocks:
            data += block
            if len(data) > most_bytes:
                break
    return bytes(data)
