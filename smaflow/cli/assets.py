"""`sma asset ...`"""

from __future__ import annotations

import json
import time
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import click

from runtime.assets.model import Asset, Certificate, Connection
from runtime.assets.store import Assets
from runtime.errors import ServiceError
from runtime.installation import ASSETS, Installation
from smaflow.cli import asset_reports, status
from smaflow.cli.arguments import Refusal, completing
from smaflow.cli.asset_setting import FILE, complete_type, read_file, set_asset
from smaflow.cli.listing import json_option, local, print_json_list, print_table
from smaflow.cli.session import Session
from smaflow.cli.terminal import one_line

_STORES = {name.removesuffix("s").replace("_", "-"): name for name in ASSETS}
_KIND = click.Choice(list(_STORES), case_sensitive=False)


def _store(installation: Installation, kind: str) -> Assets[Any]:
    store: Assets[Any] = getattr(installation, _STORES[kind])
    return store


def _complete_name(context: click.Context, parameter: click.Parameter, begun: str) -> list[str]:
    kind = context.params.get("kind")
    names = completing(lambda installation: (each.name for each in _store(installation, str(kind)).all()))
    return names(context, parameter, begun) if kind in _STORES else []


_kind = click.argument("kind", type=_KIND, metavar="KIND")
_name = click.argument("name", shell_complete=_complete_name)


@click.group()
def asset() -> None:
    """Keep what runbooks share.

    A KIND is variable, credential, certificate, connection, connection-type or module.
    """


asset.add_command(set_asset)


@asset.command("list")
@click.argument("kinds", type=_KIND, nargs=-1, metavar="[KIND]...")
@click.option("--name", "pattern", default="*", metavar="PATTERN", help="Only those whose names fit, such as 'Sql*'.")
@click.option(
    "--type", "type_name", metavar="NAME", shell_complete=complete_type, help="Only connections of this type."
)
@click.option("--expiring", "days", type=click.IntRange(0, 10**6), help="Only certificates that end within these days.")
@json_option
@click.pass_obj
def list_assets(
    session: Session, kinds: list[str], pattern: str, type_name: str | None, days: int | None, as_json: bool
) -> None:
    """List assets, of every kind but connection-type unless kinds are named. No secret is shown."""
    installation = session.installation
    type_id = None if type_name is None else installation.connection_types.find(type_name).id

    def fits(each: Asset) -> bool:
        return (
            fnmatchcase(each.name.lower(), pattern.lower())
            and (type_id is None or (isinstance(each, Connection) and each.type_id == type_id))
            and (days is None or (isinstance(each, Certificate) and each.expires_at < time.time() + days * 86_400))
        )

    wanted = [kind for kind in _STORES if (kind in kinds if kinds else kind != "connection-type")]
    found = [(kind, each) for kind in wanted for each in _store(installation, kind).all() if fits(each)]
    if as_json:
        return print_json_list(session.terminal, [asset_reports.asset_object(installation, *each) for each in found])
    cells: dict[str, Any] = {
        "KIND": lambda pair: pair[0],
        "NAME": lambda pair: pair[1].name,
        "HOLDS": lambda pair: asset_reports.summary(installation, pair[1]),
        "CHANGED": lambda pair: local(pair[1].modified_at),
        "DESCRIPTION": lambda pair: one_line(pair[1].description, 60),
    }
    return print_table(session.terminal, found, cells, "No asset fits. 'sma asset set' and 'sma asset import' add one.")


@asset.command()
@_kind
@_name
@json_option
@click.pass_obj
def show(session: Session, kind: str, name: str, as_json: bool) -> None:
    """Show all of an asset but its secrets."""
    installation = session.installation
    found = _store(installation, kind).find(name)
    if as_json:
        return session.terminal.print(json.dumps(asset_reports.asset_object(installation, kind, found), indent=2))
    return session.terminal.print(asset_reports.as_text(installation, kind, found))


@asset.command()
@_kind
@_name
@click.argument("description")
@click.pass_obj
def describe(session: Session, kind: str, name: str, description: str) -> None:
    """Change an asset's description."""
    _store(session.installation, kind).describe(name, description, session.installation.user)


@asset.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
@click.pass_obj
def import_files(session: Session, files: list[Path]) -> int:
    """Add or replace modules from zip files, or connection types from Name-Automation.json files."""
    ending = status.COMPLETED
    for file in files:
        try:
            session.terminal.say(_import(session, file))
        except (Refusal, ServiceError) as error:
            session.terminal.say(str(error))
            ending = status.REFUSED
    return ending


def _import(session: Session, file: Path) -> str:
    from cmdlets import CATALOG
    from runtime.assets import archives, importing

    installation, data = session.installation, read_file(file, archives.MAX_ARCHIVE_BYTES)
    if file.suffix.lower() == ".json":
        kind = installation.connection_types.set(*importing.read_connection_type(file.name, data), installation.user)
        return f"The connection type {kind.name} is set."
    module = importing.import_module(session.host, CATALOG, file.name, data)
    return f"The module {module.name} is at {asset_reports.summary(installation, module)}."


@asset.command()
@_kind
@click.argument("names", metavar="NAME...", nargs=-1, required=True, shell_complete=_complete_name)
@click.pass_obj
def remove(session: Session, kind: str, names: list[str]) -> None:
    """Delete assets of one kind: all that are named, or none."""
    installation = session.installation
    store = _store(installation, kind)
    with installation.database:
        found = sorted({store.find(name).name for name in names})
        for name in found:
            store.remove(name, installation.user)
    session.terminal.say(f"Removed: {', '.join(found)}.")
