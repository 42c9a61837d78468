"""`sma job ...`"""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import wraps
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Any

import click

from runtime.errors import ServiceError
from runtime.states import State
from smaflow.cli import status
from smaflow.cli.arguments import (
    PASS_PARAMETERS_ON,
    complete_job,
    complete_runbook,
    complete_worker,
    powershell_arguments,
    split_assignments,
)
from smaflow.cli.listing import json_option, print_json_list, print_table
from smaflow.cli.session import Session

if TYPE_CHECKING:
    from runtime.model import Job

TABLE_ROWS = 50

_runbook_option = click.option(
    "--runbook", "runbooks", metavar="NAME", multiple=True, shell_complete=complete_runbook, help="Only this runbook's."
)
_array_option = click.option("--array", metavar="ID", shell_complete=complete_job, help="Only this array's children.")


@click.group()
def job() -> None:
    """Start, see and control jobs. An ID may be cut short, so long as it fits only one job."""


def _on_one_job(command: Callable[..., int | None]) -> Callable[..., int | None]:
    """Give the command the session, and the job that its ID argument names."""

    @click.argument("job_id", metavar="ID", shell_complete=complete_job)
    @click.pass_obj
    @wraps(command)
    def find_job(session: Session, /, job_id: str, **options: Any) -> int | None:
        return command(session, session.installation.jobs.find(job_id), **options)

    return find_job


@job.command(context_settings=PASS_PARAMETERS_ON)
@click.argument("name", shell_complete=complete_runbook)
@click.option("--after", metavar="ID", multiple=True, shell_complete=complete_job, help="Wait until this completes.")
@click.option(
    "--array", "array_size", metavar="N", type=int, help="Run N children, each with $env:SMA_JOB_ARRAY_INDEX."
)
@click.option("--sequential", is_flag=True, help="Have each child wait for the one before.")
@click.option("--after-each", metavar="ID", multiple=True, help="Have each child wait for its peer in this array.")
@click.option("--retries", metavar="N", default=0, help="Go on from the last checkpoint after this many exceptions.")
@click.option("--timeout", metavar="SECONDS", type=float, help="Fail an attempt that runs for longer.")
@click.option("--worker", metavar="NAME", default="", shell_complete=complete_worker, help="Run only on this worker.")
@click.option("--wait", "waits", is_flag=True, help="Print its output instead of its id, and exit as 'sma run' would.")
@powershell_arguments
@click.pass_obj
def start(
    session: Session,
    /,
    name: str,
    arguments: list[str],
    after: list[str],
    after_each: list[str],
    waits: bool,
    **terms: Any,
) -> int | None:
    """Queue a job of a published runbook, and print its id."""
    from cmdlets import CATALOG
    from runtime import launching
    from runtime.jobs.submitting import Terms

    find = session.installation.jobs.find
    wanted = Terms(list(map(find, after)), list(map(find, after_each)), **terms)
    started = launching.start(session.host, CATALOG, name, arguments, wanted)
    session.warn_if_stuck(started)
    if not waits:
        session.terminal.print(started.id)
        return None
    session.terminal.say(f"Job {started.id} was queued.")
    try:
        _print_output(session, started, follow=True, all_attempts=False)
    except KeyboardInterrupt:  # In 'sma run', the same keys suspend the job.
        session.terminal.say(f"\nThe job goes on. To end it: sma job stop {started.id}")
        return status.INTERRUPTED
    return _report_rest(session, started)


@job.command()
@_on_one_job
def rerun(session: Session, found: Job) -> int | None:
    """Start a new job with the same parameters, on the runbook or file as it is now."""
    from cmdlets import CATALOG
    from runtime import launching

    if found.runbook_id is None:
        inputs = session.installation.jobs.load(found).inputs
        given = launching.parameters_of(session.host, found)
        return session.run_file(inputs.sources[0].name, inputs.workflow, given)
    started = launching.rerun(session.host, CATALOG, found)
    session.warn_if_stuck(started)
    session.terminal.print(started.id)
    return None


@job.command("list")
@click.option("--state", "states", multiple=True, type=click.Choice(State, False), help="Only those in this state.")
@_runbook_option
@_array_option
@click.option("--hours", metavar="N", type=click.FloatRange(0), help="Only those created in the last N hours.")
@click.option("--limit", type=click.IntRange(1, 10**9), help=f"Show this many. [default: {TABLE_ROWS}, or all in JSON]")
@json_option
@click.pass_obj
def list_jobs(
    session: Session,
    states: list[State],
    runbooks: list[str],
    array: str | None,
    hours: float | None,
    limit: int | None,
    as_json: bool,
) -> None:
    """List jobs, newest first. Each that waits says why."""
    from runtime.jobs.store import Filter
    from smaflow.cli import reports

    terminal, store = session.terminal, session.installation.jobs
    wanted = Filter(states, runbooks, store.find(array).number if array else None)
    since = 0 if hours is None else time.time() - hours * 3600
    jobs = session.installation.workers.explain_each(
        takewhile(lambda each: each.created_at >= since, store.newest_first(wanted))
    )
    if as_json:
        return print_json_list(terminal, map(reports.job_object, islice(jobs, limit)))
    none = "No job fits." if any(wanted[:3]) or since else "There are no jobs yet. 'sma run FILE' starts one."
    print_table(terminal, list(islice(jobs, limit or TABLE_ROWS)), reports.JOB_CELLS, none)
    if limit is None and next(jobs, None):
        terminal.say("There are older jobs. --limit shows more.")
    return None


@job.command()
@json_option
@_on_one_job
def show(session: Session, found: Job, as_json: bool) -> None:
    """Show a job's state, resume line, variables, attempts and history."""
    from runtime.resuming import inspect_checkpoint
    from smaflow.cli import reports

    installation, jobs = session.installation, session.installation.jobs
    report = reports.JobReport(installation.workers.explain(found), jobs.history(found), jobs.attempts(found))
    if found.parent is not None:
        report = report._replace(parent=jobs.numbered(found.parent))
    try:
        if found.array_size is not None:
            report = report._replace(summary=jobs.summary(found))
        elif found.ended_at is None:
            saved = jobs.load(found)
            inspection = inspect_checkpoint(saved, installation.cache)
            report = report._replace(job=installation.workers.explain(saved.job), saved=saved, inspection=inspection)
    finally:  # Of a job whose checkpoint cannot be read, the rest is still worth seeing.
        session.terminal.print(report.as_json() if as_json else report.as_text())


@job.command()
@click.option("--follow", is_flag=True, help="Keep printing until the job ends or suspends.")
@click.option("--all-attempts", is_flag=True, help="Include stretches that were run again, and mark each attempt.")
@_on_one_job
def output(session: Session, found: Job, follow: bool, all_attempts: bool) -> None:
    """Print what a job has written, each record once."""
    _print_output(session, found, follow, all_attempts)
    if follow and session.terminal.out.failure is None:
        session.terminal.report(session.installation.jobs.refresh(found))


def _print_output(session: Session, found: Job, follow: bool, all_attempts: bool) -> None:
    from runtime.jobs import watching

    terminal, jobs = session.terminal, session.installation.jobs
    if found.array_size is not None:
        terminal.say(f"An array's output is that of its children, such as: sma job output {found.id}:0")
    if follow:
        records = watching.follow(jobs, found, all_attempts, session.sleep_beside(found))
    else:
        records = jobs.output(found, superseded=all_attempts)
    heading = None
    for record in records:
        if all_attempts and heading != (record.attempt, record.superseded):
            heading = (record.attempt, record.superseded)
            terminal.print(f"--- attempt {record.attempt}{', run again later' if record.superseded else ''} ---")
        terminal.write(record.stream, record.text)
        if terminal.out.failure is not None:
            return


@job.command()
@_on_one_job
def suspend(session: Session, found: Job) -> None:
    """Ask a running job to suspend at its next checkpoint. With none ahead, it completes."""
    session.terminal.report(session.installation.jobs.suspend(found, session.installation.user))


@job.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=complete_job)
@click.option("--all", "everything", is_flag=True, help="Every suspended job but those at Suspend-Workflow.")
@_runbook_option
@_array_option
@click.option("--label", metavar="TEXT", help="Release only what waits at Suspend-Workflow -Label TEXT.")
@click.option(
    "--set",
    "repairs",
    metavar="NAME=VALUE",
    multiple=True,
    callback=split_assignments,
    help="Correct a variable first.",
)
@click.option("--note", metavar="TEXT", help="Record why, in the job's history.")
@click.pass_obj
def resume(
    session: Session, /, ids: list[str], everything: bool, runbooks: list[str], array: str | None, **orders: Any
) -> int:
    """Continue suspended or crashed jobs from their last checkpoints.

    One that began in a terminal runs in this one. Any other goes back to the workers.
    """
    from runtime.jobs.store import Filter

    store = session.installation.jobs
    if bool(ids) == bool(everything or runbooks or array):
        raise click.UsageError("Give either the ids of jobs, or one of --all, --runbook and --array.")
    if len(ids) == 1:
        return _resume(session, store.find(ids[0]), orders)
    chosen = list(map(store.find, ids))
    if not ids:
        suspended = list(
            store.newest_first(Filter([State.SUSPENDED], runbooks, store.find(array).number if array else None))
        )
        chosen = [each for each in reversed(suspended) if orders["label"] is not None or not each.awaits_approval]
        if gated := len(suspended) - len(chosen):
            session.terminal.say(
                f"Left alone: {gated} at Suspend-Workflow. Give their ids, or --label, to release them."
            )
        elif not chosen:
            session.terminal.say("No such job is suspended.")
    statuses = [status.COMPLETED]
    for each in chosen:
        try:
            statuses.append(_resume(session, each, orders))
        except ServiceError as error:
            session.terminal.say(str(error))
            statuses.append(status.REFUSED)
    return max(statuses)


def _resume(session: Session, found: Job, orders: dict[str, Any]) -> int:
    if found.foreground:
        with session.interruptible():
            return status.of_job(session.foreground.host.resume(found, **orders))
    session.terminal.report(session.installation.workers.explain(session.host.resume(found, **orders)))
    return status.COMPLETED


@job.command()
@click.option("--note", metavar="TEXT", help="Record why, as the job's reason.")
@_on_one_job
def stop(session: Session, found: Job, note: str | None) -> None:
    """End a job for good, wherever it has got to. An array's children end with it."""
    session.terminal.report(session.installation.jobs.stop(found, session.installation.user, note))


@job.command()
@_on_one_job
def wait(session: Session, found: Job) -> int:
    """Wait until a job ends or suspends, and exit as 'sma run' would."""
    return _report_rest(session, found)


def _report_rest(session: Session, found: Job) -> int:
    from runtime.jobs import watching

    found = watching.wait(session.installation.jobs, found, session.sleep_beside(found))
    session.terminal.report(found)
    return status.of_job(found)
