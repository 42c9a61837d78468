"""`sma webhook ...`"""

from __future__ import annotations

from typing import Any

import click

from runtime.webhooks.store import DEFAULT_DAYS, Webhook
from smaflow.cli.arguments import (
    PASS_PARAMETERS_ON,
    complete_runbook,
    complete_worker,
    completing,
    powershell_arguments,
)
from smaflow.cli.listing import iso, json_option, local, print_json_list, print_table
from smaflow.cli.session import Session
from smaflow.cli.users import audited, url_option

_name = click.argument("name", shell_complete=completing(lambda found: (each.name for each in found.webhooks.all())))
_days = click.option("--days", default=DEFAULT_DAYS, show_default=True, help="How long from now it lasts.")


@click.group()
def webhook() -> None:
    """Manage the addresses at which other systems start runbooks."""


@webhook.command(context_settings=PASS_PARAMETERS_ON)
@click.argument("name")
@click.argument("runbook", shell_complete=complete_runbook)
@_days
@click.option("--worker", metavar="NAME", default="", shell_complete=complete_worker, help="Run only on this worker.")
@url_option
@powershell_arguments
@click.pass_obj
def add(session: Session, name: str, runbook: str, days: int, worker: str, url: str, arguments: list[str]) -> None:
    """Make a webhook, and print its address. That cannot be shown again, and a caller cannot change the parameters."""
    from cmdlets import CATALOG
    from runtime.webhooks import calling

    installation = session.installation
    token = calling.create(session.host, CATALOG, name, runbook, arguments, days=days, worker=worker)
    installation.audit.record(installation.user.name, "", "add webhook", f"{name} for {runbook}", 200)
    session.terminal.print(f"{url.rstrip('/')}/webhooks?token={token}")


@webhook.command("list")
@json_option
@click.pass_obj
def list_webhooks(session: Session, as_json: bool) -> None:
    """List the webhooks."""
    webhooks = session.installation.webhooks.all()
    if as_json:
        return print_json_list(session.terminal, map(_webhook_object, webhooks))
    cells: dict[str, Any] = {
        "NAME": lambda each: each.name,
        "RUNBOOK": lambda each: each.runbook_name,
        "STATE": lambda each: each.state,
        "EXPIRES": lambda each: local(each.expires_at),
        "LAST CALLED": lambda each: local(each.called_at),
    }
    return print_table(session.terminal, webhooks, cells, "There are no webhooks. 'sma webhook add' makes one.")


@webhook.command()
@_name
@click.pass_obj
def enable(session: Session, name: str) -> None:
    """Take calls again."""
    with audited(session, "enable webhook", name) as installation:
        installation.webhooks.enable(name, True)


@webhook.command()
@_name
@click.pass_obj
def disable(session: Session, name: str) -> None:
    """Refuse calls, and keep the address."""
    with audited(session, "disable webhook", name) as installation:
        installation.webhooks.enable(name, False)


@webhook.command()
@_name
@_days
@click.pass_obj
def extend(session: Session, name: str, days: int) -> None:
    """Set a new expiry, and keep the address."""
    with audited(session, "extend webhook", name) as installation:
        installation.webhooks.extend(name, days)


@webhook.command()
@_name
@click.pass_obj
def remove(session: Session, name: str) -> None:
    """Remove a webhook. Its jobs run on."""
    with audited(session, "remove webhook", name) as installation:
        installation.webhooks.remove(name)


def _webhook_object(webhook: Webhook) -> dict[str, Any]:
    return {
        "Name": webhook.name,
        "RunbookName": webhook.runbook_name,
        "State": webhook.state,
        "RunOn": webhook.worker or None,
        "CreationTime": iso(webhook.created_at),
        "ExpiryTime": iso(webhook.expires_at),
        "LastInvokedTime": iso(webhook.called_at),
    }
