"""`sma schedule ...`"""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, time
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from runtime.schedules.timing import Kind, Timing
from smaflow.cli import schedule_reports as reports
from smaflow.cli.arguments import PASS_PARAMETERS_ON, complete_runbook, completing, powershell_arguments
from smaflow.cli.listing import json_option, print_json_list, print_table
from smaflow.cli.session import Session

if TYPE_CHECKING:
    from runtime.installation import Installation
    from runtime.schedules.model import Link, Schedule

Command = Callable[..., None]


def _zones(installation: Installation) -> list[str]:
    from zoneinfo import available_timezones

    return sorted(available_timezones())


complete_schedule = completing(lambda installation: (each.name for each in installation.schedules.all()))
_several = click.argument("names", metavar="NAME...", nargs=-1, required=True, shell_complete=complete_schedule)
_runbook = click.argument("runbook", shell_complete=complete_runbook)


@click.group()
def schedule() -> None:
    """Start runbooks at set times: once, every so many days, or by a cron expression."""


def _on_one_schedule(command: Command) -> Command:
    """Give the command the session, and the schedule that its NAME argument names."""

    @click.argument("name", shell_complete=complete_schedule)
    @click.pass_obj
    @wraps(command)
    def find_schedule(session: Session, /, name: str, **options: Any) -> None:
        command(session, session.installation.schedules.find(name), **options)

    return find_schedule


def _read_time(context: click.Context, option: click.Parameter, text: str | None) -> datetime | time | None:
    """Only forms that mean the same in every country."""
    if text is None:
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    for form in ("%H:%M", "%H:%M:%S") if option.name == "start" else ():
        with suppress(ValueError):
            return datetime.strptime(text, form).time()
    raise click.BadParameter(f"write it as '2031-03-09 02:30'{' or 02:30' if option.name == 'start' else ''}.")


def _settings(command: Command) -> Command:
    options = [
        click.option("--at", "start", metavar="TIME", callback=_read_time, help="Start at 02:30, or at 'DATE 02:30'."),
        click.option("--once", "kind", flag_value=Kind.ONCE.value, help="Run only then."),
        click.option("--daily", "kind", flag_value=Kind.DAILY.value, help="Run every day at that time."),
        click.option("--every", "day_interval", metavar="DAYS", type=int, help="Run every so many days."),
        click.option("--cron", metavar="EXPRESSION", help="Run at these times, such as '30 2 * * MON-FRI'."),
        click.option("--zone", metavar="NAME", shell_complete=completing(_zones), help="An IANA or Windows time zone."),
        click.option("--expires", "expiry", metavar="TIME", callback=_read_time, help="Do not run after this."),
        click.option("--description", metavar="TEXT", help="Say what it is for."),
        click.option("--catch-up", "catch_up_minutes", metavar="MINUTES", type=int, help="Start this late at most."),
        click.option("--overlap/--no-overlap", "allow_overlap", default=None, help="Start while the last job runs."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _changes(old: Schedule | None, options: dict[str, Any]) -> dict[str, Any]:
    changes = {name: value for name, value in options.items() if value is not None}
    when = {name: changes.pop(name, None) for name in ("kind", "start", "expiry", "day_interval", "cron", "zone")}
    if when["kind"] == Kind.DAILY and when["day_interval"] is None:
        when["day_interval"] = 1
    when["kind"] = Kind(when["kind"]) if when["kind"] else None
    return changes | {"timing": Timing.revised(old and old.timing, **when)}


@schedule.command()
@click.argument("name")
@_settings
@click.option("--disabled", is_flag=True, help="Start nothing until it is enabled.")
@click.pass_obj
def add(session: Session, /, name: str, disabled: bool, **options: Any) -> None:
    """Create a schedule. By default it runs once, in this machine's time zone, and starts at most 60 minutes late."""
    installation = session.installation
    changes = _changes(None, options | {"enabled": not disabled})
    session.terminal.say(
        reports.outlook(installation.schedules.save(name, installation.user, replace=False, **changes))
    )


@schedule.command("set")
@_on_one_schedule
@_settings
@click.option("--no-expiry", is_flag=True, help="Run for ever.")
def change(session: Session, found: Schedule, no_expiry: bool, **options: Any) -> None:
    """Change a schedule. The settings that are not named stay as they are."""
    if no_expiry and options["expiry"]:
        raise click.UsageError("Give either --expires or --no-expiry.")
    if no_expiry:
        options["expiry"] = datetime.max
    if all(value is None for value in options.values()):
        raise click.UsageError("Name a setting to change. 'sma schedule show' shows them.")
    _save(session, found, **_changes(found, options))


@schedule.command()
@_several
@click.pass_obj
def enable(session: Session, names: list[str]) -> None:
    """Let schedules run again, from now. The runs that they passed over are not made up."""
    for each in list(map(session.installation.schedules.find, names)):
        _save(session, each, enabled=True)


@schedule.command()
@_several
@click.pass_obj
def disable(session: Session, names: list[str]) -> None:
    """Have schedules start nothing. The jobs that they have started run on."""
    for each in list(map(session.installation.schedules.find, names)):
        _save(session, each, enabled=False)


def _save(session: Session, found: Schedule, **changes: Any) -> None:
    installation = session.installation
    session.terminal.say(reports.outlook(installation.schedules.save(found.name, installation.user, **changes)))


@schedule.command()
@_several
@click.pass_obj
def remove(session: Session, names: list[str]) -> None:
    """Delete schedules, with their links and history. Their jobs run on."""
    store = session.installation.schedules
    for each in dict.fromkeys(map(store.find, names)):
        runbooks = ", ".join(link.runbook_name for link in store.links(each))
        store.remove(each, session.installation.user)
        session.terminal.say(f"{each.name} was removed{f', and no longer starts {runbooks}' if runbooks else ''}.")


@schedule.command(context_settings=PASS_PARAMETERS_ON)
@_on_one_schedule
@_runbook
@click.option("--replace", is_flag=True, help="Change the parameters of a link that exists.")
@powershell_arguments
def link(session: Session, found: Schedule, runbook: str, replace: bool, arguments: list[str]) -> None:
    """Have a schedule start a published runbook with these parameters. Nothing runs now."""
    from cmdlets import CATALOG
    from runtime.schedules import linking

    made = linking.link(session.host, CATALOG, found.id, runbook, arguments, replace=replace)
    session.terminal.say(f"{found.name} starts {made.runbook_name}. {reports.outlook(found)}")
    _warn_if_unattended(session, [found])


@schedule.command()
@_on_one_schedule
@_runbook
def unlink(session: Session, found: Schedule, runbook: str) -> None:
    """Take a runbook off a schedule."""
    installation = session.installation
    linked = installation.runbooks.find(runbook)
    installation.schedules.unlink(found, linked, installation.user)
    session.terminal.say(f"{found.name} no longer starts {linked.name}.")


@schedule.command("list")
@click.option("--runbook", metavar="NAME", shell_complete=complete_runbook, help="Only those that start this runbook.")
@click.option(
    "--state",
    "states",
    multiple=True,
    type=click.Choice(["Enabled", "Disabled", "Expired"], False),
    help="Only those in this state.",
)
@click.option("--problems", is_flag=True, help="Only those that skipped, missed or failed a start the last time.")
@json_option
@click.pass_obj
def list_schedules(session: Session, runbook: str | None, states: list[str], problems: bool, as_json: bool) -> None:
    """List schedules by name, each with its next run."""
    store = session.installation.schedules
    if runbook:
        own = store.links(runbook=session.installation.runbooks.find(runbook))
        found = sorted(filter(None, map(store.get, {link.schedule_id for link in own})), key=lambda s: s.name.lower())
        linked = [link for each in found for link in store.links(each)]
    else:
        found, linked = store.all(), store.links()
    links: dict[str, list[Link]] = {}
    for link in linked:
        links.setdefault(link.schedule_id, []).append(link)
    schedules = [each for each in found if (not states or each.state in states) and (each.problem or not problems)]
    if as_json:
        objects = (reports.schedule_object(each, links.get(each.id, [])) for each in schedules)
        return print_json_list(session.terminal, objects)
    none = "No schedule fits." if runbook or states or problems else "There are none yet. 'sma schedule add' makes one."
    print_table(session.terminal, schedules, reports.cells(links), none)
    for troubled in (each for each in schedules if each.problem):
        session.terminal.say(f"{troubled.name}: {troubled.problem}")
    return _warn_if_unattended(session, [each for each in schedules if each.id in links])


@schedule.command()
@_on_one_schedule
@click.option("--next", "count", metavar="N", type=click.IntRange(0, 1000), default=5, help="Show N runs to come.")
@json_option
def show(session: Session, found: Schedule, count: int, as_json: bool) -> None:
    """Show a schedule's settings, its runbooks with their parameters, and its next runs."""
    details = reports.details_object(session.host, found, count)
    session.terminal.print(json.dumps(details, indent=2) if as_json else reports.as_text(found, details, count))


@schedule.command()
@_on_one_schedule
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, show_default=True, help="Show this many.")
@json_option
def history(session: Session, found: Schedule, limit: int, as_json: bool) -> None:
    """List the jobs that a schedule started, and the runs that it skipped, missed or failed. Newest first."""
    runs = session.installation.schedules.history(found, limit)
    if as_json:
        return print_json_list(session.terminal, map(reports.run_object, runs))
    return print_table(session.terminal, runs, reports.run_cells(found), f"{found.name} has started nothing yet.")


def _warn_if_unattended(session: Session, schedules: list[Schedule]) -> None:
    if any(each.next_run for each in schedules) and not any(w.is_alive for w in session.installation.workers.all()):
        session.terminal.say("No worker is running, and a schedule needs one. 'sma worker' starts one.")
