"""`sma runbook import` and `sma runbook export`"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from smaflow.cli import status
from smaflow.cli.listing import json_option, print_json_list, print_table
from smaflow.cli.session import Session

if TYPE_CHECKING:
    from smaflow.porting.transfer.model import Result


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--publish", is_flag=True, help="Publish the runbooks, and link them to their schedules.")
@click.option("--dry-run", is_flag=True, help="Report what would happen, and change nothing.")
@click.option(
    "--overwrite",
    multiple=True,
    type=click.Choice(["drafts", "assets", "modules", "schedules"]),
    help="Replace these where the installation's differ.",
)
@click.option("--zone", metavar="NAME", help="The time zone of the schedules in SMART exports. [default: this one]")
@json_option
@click.pass_obj
def import_runbooks(
    session: Session,
    paths: list[str],
    publish: bool,
    dry_run: bool,
    overwrite: list[str],
    zone: str | None,
    as_json: bool,
) -> int:
    """Import scripts, SMART exports, module zips and exported folders, in any order. It is safe to repeat.

    Without --publish the runbooks become drafts, and nothing new can run.
    """
    from runtime.hosting import ServiceHost
    from smaflow.porting.transfer.importing import import_paths, scratch_copy
    from smaflow.porting.transfer.model import Action, Target

    with scratch_copy(session.installation) if dry_run else nullcontext(session.installation) as installation:
        results = import_paths(Target(ServiceHost(installation), publish, overwrite), paths, zone)
    terminal = session.terminal
    if as_json:
        print_json_list(terminal, map(_result_object, results))
    else:
        explained = [each for each in results if each.action in (Action.FAILED, Action.INCOMPLETE)]
        cells: dict[str, Any] = {
            "FILE": lambda each: each.path,
            "KIND": lambda each: each.kind,
            "NAME": lambda each: each.name,
            "RESULT": lambda each: each.action,
            "NOTE": lambda each: "" if each.action in (Action.FAILED, Action.INCOMPLETE) else each.note,
        }
        print_table(terminal, results, cells, "There is no .ps1, .xml or .zip file there.")
        for text in dict.fromkeys(map(_explanation, explained)):
            terminal.say(text)
    if results:
        tally = _tally(each.action for each in results)
        terminal.say(f"A dry run, so nothing has changed. It would be: {tally}" if dry_run else tally)
    return status.REFUSED if not results or any(each.action is Action.FAILED for each in results) else status.COMPLETED


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@json_option
@click.pass_obj
def export(session: Session, folder: Path, as_json: bool) -> None:
    """Write the runbooks, assets, modules and schedules as a folder for git, without secrets.

    'sma runbook import FOLDER --publish' reads it back. An earlier export in the folder is brought up to date.
    """
    from smaflow.porting.transfer import exporting

    changes, withheld = exporting.export(session.host, folder)
    if as_json:
        return session.terminal.print(json.dumps({"Files": changes, "Withheld": withheld}, indent=2))
    for name, change in changes.items():
        if change != "Unchanged":
            session.terminal.print(f"{change}  {name}")
    if withheld:
        session.terminal.say(f"The secrets of these were left out: {', '.join(withheld)}.")
    return session.terminal.say(_tally(changes.values()))


def _result_object(result: Result) -> dict[str, Any]:
    return dict(zip(("Path", "Kind", "Name", "Result", "Note"), result, strict=True))


def _explanation(result: Result) -> str:
    return result.note if result.action == "Failed" else f"The {result.kind} '{result.name}': {result.note}"


def _tally(words: Iterable[str]) -> str:
    return ", ".join(f"{count:,} {word.lower()}" for word, count in sorted(Counter(words).items())) + "."
