"""`sma runbook ...`"""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grammar.decoding import read_source
from grammar.diagnostics import SourceError
from runtime.errors import ServiceError
from smaflow.cli import runbook_reports, status, transfer
from smaflow.cli.arguments import (
    PASS_PARAMETERS_ON,
    Refusal,
    complete_runbook,
    complete_worker,
    completing,
    powershell_arguments,
)
from smaflow.cli.listing import json_option, print_json_list, print_table
from smaflow.cli.session import Session

if TYPE_CHECKING:
    from runtime.model import Runbook

_complete_tag = completing(
    lambda installation: sorted({tag for each in installation.runbooks.all() for tag in each.tag_list})
)


@click.group()
def runbook() -> None:
    """Keep runbooks. Each has a draft to edit and test, a published version that jobs run, or both."""


runbook.add_command(transfer.import_runbooks)
runbook.add_command(transfer.export)


def _on_one_runbook(command: Callable[..., int | None]) -> Callable[..., int | None]:
    """Give the command the session, and the runbook that its NAME argument names."""

    @click.argument("name", shell_complete=complete_runbook)
    @click.pass_obj
    @wraps(command)
    def find_runbook(session: Session, /, name: str, **options: Any) -> int | None:
        return command(session, session.installation.runbooks.find(name), **options)

    return find_runbook


@runbook.command("list")
@click.option("--tag", "tags", multiple=True, shell_complete=_complete_tag, help="Only those with this tag.")
@click.option(
    "--state",
    "states",
    multiple=True,
    type=click.Choice(["New", "Edit", "Published"], False),
    help="Only those never published, those with a newer draft, or those with none.",
)
@json_option
@click.pass_obj
def list_runbooks(session: Session, tags: list[str], states: list[str], as_json: bool) -> None:
    """List runbooks by name."""
    wanted = {tag.strip().lower() for tag in tags}
    runbooks = [
        each
        for each in session.installation.runbooks.all()
        if wanted <= {tag.lower() for tag in each.tag_list} and (not states or each.state in states)
    ]
    if as_json:
        return print_json_list(session.terminal, map(runbook_reports.runbook_object, runbooks))
    none = "No runbook fits." if tags or states else "There are no runbooks yet. 'sma runbook import FILE' adds one."
    return print_table(session.terminal, runbooks, runbook_reports.CELLS, none)


@runbook.command()
@_on_one_runbook
@click.option("--draft", is_flag=True, help="Its draft, and not its published version.")
@click.option("--version", "number", metavar="N", type=int, help="This one of its versions.")
@click.option("--text", "text_only", is_flag=True, help="Print the version's text, and nothing else.")
@json_option
def show(session: Session, found: Runbook, draft: bool, number: int | None, text_only: bool, as_json: bool) -> None:
    """Show a runbook's settings, parameters and versions, or its text."""
    if (draft and number is not None) or (text_only and as_json):
        raise click.UsageError("Give either --draft or --version, and either --text or --json.")
    store = session.installation.runbooks
    versions = store.versions(found)
    wanted = found.draft_id if draft else found.published_id or found.draft_id
    version = next(
        (each for each in versions if (each.id == wanted if number is None else each.number == number)), None
    )
    if version is None:
        lacks = "draft" if number is None else f"version {number}"
        raise Refusal(f"The runbook '{found.name}' has no {lacks}. To see what it has: sma runbook show {found.name}")
    if text_only:
        session.terminal.out.write(store.text(version))
    elif as_json:
        details = runbook_reports.details_object(found, versions, version) | {"Content": store.text(version)}
        session.terminal.print(json.dumps(details, indent=2))
    else:
        session.terminal.print(runbook_reports.as_text(found, versions, version))


@runbook.command()
@_on_one_runbook
@click.argument("file", required=False, type=click.Path(dir_okay=False))
def edit(session: Session, found: Runbook, file: str | None) -> None:
    """Replace a runbook's draft with a file. With no file, open the draft or the published version in $EDITOR."""
    if file is not None:
        return _save_draft(session, found, file)
    store = session.installation.runbooks
    version = store.version(found.draft_id or found.published_id or "")
    before = store.text(version)
    with tempfile.NamedTemporaryFile(prefix=f"{found.name}-", suffix=".ps1", delete=False) as copy:
        copy.write(before.encode())
    try:
        click.edit(filename=copy.name)
        if read_source(copy.name).text == before:
            session.terminal.say("Nothing was changed.")
        else:
            _save_draft(session, found, copy.name, seen=version.digest)
    except (click.ClickException, ServiceError, SourceError) as error:
        raise Refusal(f"{error}\nYour text is kept in {copy.name}") from error
    return Path(copy.name).unlink()


def _save_draft(session: Session, found: Runbook, file: str, seen: str | None = None) -> None:
    from cmdlets import CATALOG
    from runtime import authoring

    authoring.edit(session.installation, CATALOG, found, read_source(file).text, session.installation.user, seen=seen)
    session.terminal.say(f"{found.name} has a new draft. To run it: sma runbook test {found.name}")


@runbook.command(context_settings=PASS_PARAMETERS_ON)
@_on_one_runbook
@powershell_arguments
def test(session: Session, found: Runbook, arguments: list[str]) -> int:
    """Run a runbook's draft, for real, in this terminal. Its job is in no list."""
    from cmdlets import CATALOG
    from runtime.launching import compile_bundle
    from runtime.runbooks import new_job

    bundle = session.installation.runbooks.bundle(found.name, draft=True)
    return session.run_here(compile_bundle(session.host, CATALOG, bundle), arguments, new_job(bundle))


@runbook.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True, shell_complete=complete_runbook)
@click.pass_obj
def publish(session: Session, names: list[str]) -> int:
    """Make each draft the version that new jobs run. One that does not compile is refused."""
    from cmdlets import CATALOG
    from runtime import authoring

    installation, ending = session.installation, status.COMPLETED
    for each in list(map(installation.runbooks.find, names)):
        try:
            published = authoring.publish(installation, CATALOG, each, installation.user)
            number = installation.runbooks.version(published.published_id or "").number
            session.terminal.say(f"Version {number} of {each.name} is published.")
        except (ServiceError, SourceError) as error:
            session.terminal.say(str(error))
            ending = status.REFUSED
    return ending


@runbook.command()
@_on_one_runbook
def discard(session: Session, found: Runbook) -> None:
    """Delete a runbook's draft, and keep its published version."""
    session.installation.runbooks.discard_draft(found, session.installation.user)
    session.terminal.say(f"The draft of {found.name} was discarded.")


@runbook.command()
@_on_one_runbook
@click.option("--description", metavar="TEXT", help="Say what it does.")
@click.option("--tags", metavar="TAG,...", help="Replace its tags.")
@click.option("--log-verbose/--no-log-verbose", default=None, help="Store its jobs' verbose records.")
@click.option("--log-debug/--no-log-debug", default=None, help="Store their debug records.")
@click.option("--log-progress/--no-log-progress", default=None, help="Store a record before and after each activity.")
@click.option("--worker", "pinned_to", metavar="NAME", shell_complete=complete_worker, help="Run only on this worker.")
@click.option("--any-worker", is_flag=True, help="Run on any worker.")
@click.option("--concurrency", metavar="N", type=int, help="Run this many of its jobs at once, at most.")
@click.option("--no-limit", is_flag=True, help="Run any number at once.")
def configure(session: Session, found: Runbook, any_worker: bool, no_limit: bool, **options: Any) -> None:
    """Change a runbook's settings. Those that are not named stay as they are."""
    changes: Any = {name: value for name, value in options.items() if value is not None}
    if (any_worker and "pinned_to" in changes) or (no_limit and "concurrency" in changes):
        raise click.UsageError("Give either --worker or --any-worker, and either --concurrency or --no-limit.")
    if any_worker:
        changes["pinned_to"] = ""
    if no_limit:
        changes["concurrency"] = None
    if not changes:
        raise click.UsageError("Name a setting to change. 'sma runbook show' shows them.")
    changed = session.installation.runbooks.configure(found, session.installation.user, **changes)
    session.terminal.print("\n".join(runbook_reports.settings(changed)))
    if changes.get("pinned_to") and (obstacle := session.installation.workers.obstacle_for_new(changed.pinned_to)):
        session.terminal.say(f"Its jobs will wait. {obstacle}")


@runbook.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True, shell_complete=complete_runbook)
@click.pass_obj
def remove(session: Session, names: list[str]) -> None:
    """Delete runbooks, with all their versions. Their jobs run on."""
    installation = session.installation
    for each in dict.fromkeys(map(installation.runbooks.find, names)):
        installation.runbooks.remove(each, installation.user)
        session.terminal.say(f"{each.name} was removed.")
