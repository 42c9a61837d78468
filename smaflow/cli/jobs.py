"""`sma job ...`"""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from smaflow.cli import status
from smaflow.cli.session import Session

if TYPE_CHECKING:
    from runtime.model import Job

TABLE_ROWS = 50

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group()
def job() -> None:
    """See and control jobs. An ID may be cut short, so long as it fits only one job."""


def _on_one_job(command: Callable[..., int | None]) -> Callable[..., int | None]:
    """Give the command the session, and the job that its ID argument names."""

    @click.argument("job_id", metavar="ID")
    @click.pass_obj
    @wraps(command)
    def find_job(session: Session, /, job_id: str, **options: Any) -> int | None:
        return command(session, session.installation.jobs.find(job_id), **options)

    return find_job


@job.command("list")
@_json_option
@click.option("--limit", type=click.IntRange(1), help=f"Show this many. [default: {TABLE_ROWS}, or all in JSON]")
@click.pass_obj
def list_jobs(session: Session, as_json: bool, limit: int | None) -> None:
    """List jobs, newest first."""
    from smaflow.cli import reports

    terminal, jobs = session.terminal, session.installation.jobs.newest_first()
    if as_json:
        for text in reports.json_list(islice(jobs, limit)):
            terminal.out.write(text)
    elif shown := list(islice(jobs, limit or TABLE_ROWS)):
        terminal.print(reports.job_table(shown))
        if limit is None and next(jobs, None):
            terminal.say("There are older jobs. --limit shows more.")
    else:
        terminal.say("There are no jobs yet. 'sma run FILE' starts one.")


@job.command()
@_json_option
@_on_one_job
def show(session: Session, found: Job, as_json: bool) -> None:
    """Show a job's state, resume line, variables and history."""
    from runtime.resuming import inspect_checkpoint
    from smaflow.cli import reports

    jobs = session.installation.jobs
    report = reports.JobReport(found, jobs.history(found), jobs.attempts(found))
    try:
        if found.ended_at is None:
            saved = jobs.load(found)
            inspection = inspect_checkpoint(saved, session.installation.cache)
            report = report._replace(job=saved.job, saved=saved, inspection=inspection)
    finally:  # Of a job whose checkpoint cannot be read, the rest is still worth seeing.
        session.terminal.print(report.as_json() if as_json else report.as_text())


@job.command()
@click.option("--follow", is_flag=True, help="Keep printing until the job ends or suspends.")
@click.option("--all-attempts", is_flag=True, help="Include stretches that were run again, and mark each attempt.")
@_on_one_job
def output(session: Session, found: Job, follow: bool, all_attempts: bool) -> None:
    """Print what a job has written, each record once."""
    terminal, jobs = session.terminal, session.installation.jobs
    heading = None
    for record in (jobs.follow if follow else jobs.output)(found, superseded=all_attempts):
        if all_attempts and heading != (record.attempt, record.superseded):
            heading = (record.attempt, record.superseded)
            terminal.print(f"--- attempt {record.attempt}{', run again later' if record.superseded else ''} ---")
        terminal.write(record.stream, record.text)
        if terminal.out.failure is not None:
            return
    if follow:
        terminal.report(jobs.refresh(found))


@job.command()
@_on_one_job
def suspend(session: Session, found: Job) -> None:
    """Ask a running job to suspend at its next checkpoint. With none ahead, it completes."""
    session.terminal.report(session.installation.jobs.suspend(found, session.installation.user))


def _split_repairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    repairs = {}
    for each in given:
        name, equals, value = each.partition("=")
        if not equals or not name.lstrip("$"):
            raise click.BadParameter("write it as Name=value.")
        repairs[name.removeprefix("$")] = value
    return repairs


@job.command()
@click.option("--label", metavar="TEXT", help="Release only what waits at Suspend-Workflow -Label TEXT.")
@click.option(
    "--set", "repairs", metavar="NAME=VALUE", multiple=True, callback=_split_repairs, help="Correct a variable first."
)
@click.option("--note", metavar="TEXT", help="Record why, in the job's history.")
@_on_one_job
def resume(session: Session, found: Job, label: str | None, repairs: dict[str, str], note: str | None) -> int:
    """Continue a suspended or crashed job. It runs in this terminal, from its last checkpoint."""
    with session.interruptible():
        return status.of_job(session.foreground.resume(found, session.installation.user, label, repairs, note))


@job.command()
@_on_one_job
def stop(session: Session, found: Job) -> None:
    """End a job for good, wherever it has got to."""
    session.terminal.report(session.installation.jobs.stop(found, session.installation.user))


@job.command()
@_on_one_job
def wait(session: Session, found: Job) -> int:
    """Wait until a job ends or suspends, and exit as 'sma run' would."""
    found = session.installation.jobs.wait(found)
    session.terminal.report(found)
    return status.of_job(found)
