"""`sma worker ...` and `sma config`"""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, Any

import click

from runtime.installation import machine_name
from smaflow.cli.arguments import Refusal, complete_worker, split_assignments
from smaflow.cli.listing import iso, json_option, local, print_json_list, print_table
from smaflow.cli.session import Session

if TYPE_CHECKING:
    from runtime.model import Worker

DEFAULT_SLOTS = 120


@click.group(invoke_without_command=True)
@click.option("--name", help="What a deployment or a pinned runbook calls it. [default: the host's name]")
@click.option("--slots", type=click.IntRange(1, 2_000), default=DEFAULT_SLOTS, show_default=True, help="Jobs at once.")
@click.option("--attached", is_flag=True, hidden=True, help="Die when standard input closes. For 'sma serve'.")
@click.pass_context
def worker(context: click.Context, name: str | None, slots: int, attached: bool) -> None:
    """Run queued jobs and due schedules.

    On SIGTERM or Ctrl+C it takes nothing new, and hands each job over at its next checkpoint. A second signal cuts
    the rest off, and queues them again.
    """
    if context.invoked_subcommand is not None:
        return
    if not hasattr(os, "fork"):
        raise Refusal("A worker needs Linux or another POSIX system. On Windows, run it under WSL.")
    from cmdlets import CATALOG
    from runtime.worker.supervisor import run_worker

    if attached:
        from runtime.worker.attachment import die_with_input

        die_with_input()
    run_worker(context.obj.installation.settings, CATALOG, machine_name() if name is None else name, slots)


@worker.command("list")
@json_option
@click.pass_obj
def list_workers(session: Session, as_json: bool) -> None:
    """List the workers, and whether each is serving."""
    terminal, store = session.terminal, session.installation.workers
    workers = store.all()
    if as_json:
        return print_json_list(terminal, map(_worker_object, workers))
    cells: dict[str, Any] = {
        "NAME": lambda each: each.name,
        "STATE": lambda each: each.state,
        "JOBS": lambda each: f"{each.running}/{each.slots}",
        "MACHINE": lambda each: each.machine,
        "PROCESS": lambda each: each.process_id,
        "STARTED": lambda each: local(each.started_at),
    }
    print_table(terminal, workers, cells, "No worker is running. 'sma worker' starts one.")
    alive = {each.name.lower() for each in workers if each.is_alive}
    if absent := [each.name for each in store.deployment() if each.name.lower() not in alive]:
        terminal.say(f"Deployed, but not running: {', '.join(absent)}.")
    return None


@worker.command()
@click.argument("names", nargs=-1, shell_complete=complete_worker)
@click.option("--any", "anyone", is_flag=True, help="Have no list, so that any worker serves.")
@click.pass_obj
def deploy(session: Session, names: tuple[str, ...], anyone: bool) -> None:
    """Say which workers may take jobs, in place of the present list. With no names, print that list."""
    if names and anyone:
        raise click.UsageError("Give either names or --any.")
    installation = session.installation
    workers = installation.workers
    deployment = workers.deploy(names, installation.user) if names or anyone else workers.deployment()
    for each in deployment:
        session.terminal.print(each.name)
    if not deployment:
        session.terminal.say("There is no deployment, so any worker serves.")
    elif obstacle := workers.obstacle_for_new():
        session.terminal.say(f"Jobs will wait. {obstacle}")


@click.command()
@click.argument("changes", metavar="[NAME=VALUE]...", nargs=-1, callback=split_assignments)
@json_option
@click.pass_obj
def config(session: Session, changes: dict[str, str], as_json: bool) -> None:
    """Show or change the settings of the whole installation. A list has commas between its items."""
    from runtime.configuration import SETTINGS

    installation = session.installation
    store = installation.configuration
    values = store.change(changes, installation.user) if changes else store.read()
    if as_json:
        return session.terminal.print(json.dumps(values, indent=2))
    cells: dict[str, Any] = {
        "SETTING": str,
        "VALUE": lambda name: ",".join(values[name]) if isinstance(values[name], list) else values[name],
        "MEANING": lambda name: SETTINGS[name].meaning,
    }
    return print_table(session.terminal, list(values), cells, "")


def _worker_object(worker: Worker) -> dict[str, Any]:
    return {
        "Name": worker.name,
        "State": worker.state,
        "Jobs": worker.running,
        "Slots": worker.slots,
        "ComputerName": worker.machine,
        "ProcessId": worker.process_id,
        "StartTime": iso(worker.started_at),
    }
