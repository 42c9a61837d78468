"""`sma serve`"""

from __future__ import annotations

import os
from ipaddress import IPv4Network, IPv6Network, ip_network

import click

from runtime.installation import machine_name
from smaflow.cli import status
from smaflow.cli.arguments import Refusal
from smaflow.cli.session import Session
from smaflow.cli.users import DEFAULT_PORT, sign_in_link
from smaflow.cli.workers import DEFAULT_SLOTS

_FILE = click.Path(exists=True, dir_okay=False)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but loopback needs TLS or a proxy.")
@click.option("--port", type=click.IntRange(0, 65_535), default=DEFAULT_PORT, show_default=True, help="0 is any.")
@click.option("--certificate", type=_FILE, help="Serve HTTPS, with this PEM file.")
@click.option("--key", type=_FILE, help="The certificate's key, unless that file holds it.")
@click.option("--proxy", "proxies", type=ip_network, multiple=True, metavar="ADDRESS", help="A proxy that ends TLS.")
@click.option("--name", help="The worker's. [default: the host's name]")
@click.option("--slots", type=click.IntRange(1, 2_000), default=DEFAULT_SLOTS, show_default=True, help="Jobs at once.")
@click.option("--no-worker", is_flag=True, help="Leave the jobs to 'sma worker'.")
@click.pass_obj
def serve(
    session: Session,
    host: str,
    port: int,
    certificate: str | None,
    key: str | None,
    proxies: tuple[IPv4Network | IPv6Network, ...],
    name: str | None,
    slots: int,
    no_worker: bool,
) -> int:
    """Serve the portal and SMA's web service, and run one worker.

    On SIGTERM or Ctrl+C the worker hands each job over at its next checkpoint, and then both stop. A second signal
    cuts the rest off, and queues them again.
    """
    from runtime.workers import check_worker_name
    from smaflow.web.server import Endpoint, Server

    if key and not certificate:
        raise click.UsageError("--key needs --certificate.")
    if not (no_worker or hasattr(os, "fork")):
        raise Refusal("A worker needs Linux or another POSIX system. On Windows, run it under WSL or give --no-worker.")
    name = machine_name() if name is None else name
    check_worker_name(name)
    installation, terminal = session.installation, session.terminal
    server = Server(installation.settings, Endpoint(host, port, certificate, key, proxies))
    with installation:  # The server has connections of its own.
        installation.keys.require()
        admin = installation.users.first_admin()
        link = admin and sign_in_link(installation, admin, server.url)

    def announce() -> None:
        terminal.print(f"Serving at {server.url}")
        if admin:
            terminal.print(f"To sign in as {admin.name}, once and within an hour: {link}")

    if server.serve_until_stopped(None if no_worker else [f"--name={name}", f"--slots={slots}"], announce):
        return status.COMPLETED
    terminal.say("The worker has ended, so the server has stopped too.")
    return status.FAILED
