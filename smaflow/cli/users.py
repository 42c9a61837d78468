"""`sma user ...`"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from runtime.access.model import PassKind, Role, User
from runtime.installation import Installation
from smaflow.cli.arguments import Refusal, completing
from smaflow.cli.listing import iso, json_option, local, print_json_list, print_table
from smaflow.cli.session import Session

DEFAULT_PORT = 9090

url_option = click.option(
    "--url", default=f"http://127.0.0.1:{DEFAULT_PORT}", show_default=True, help="Where the server is reached."
)
_ROLES = click.Choice([role.value for role in Role], case_sensitive=False)
_name = click.argument("name", shell_complete=completing(lambda found: (each.name for each in found.users.all())))
_password_stdin = click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")


def sign_in_link(installation: Installation, user: User, url: str) -> str:
    return f"{url.rstrip('/')}/sign-in/link?token={installation.passes.issue(user, PassKind.LINK)}"


@contextmanager
def audited(session: Session, action: str, target: str) -> Iterator[Installation]:
    """One transaction, for a change and its entry in the audit trail."""
    installation = session.installation
    with installation.database:
        yield installation
        installation.audit.record(installation.user.name, "", action, target, 200)


@click.group()
def user() -> None:
    """Manage the accounts of the portal and the web service."""


@user.command()
@click.argument("name")
@click.option("--role", type=_ROLES, required=True, help="An operator also runs jobs, and an admin changes anything.")
@_password_stdin
@click.option("--no-password", is_flag=True, help="For one who uses only tokens or links.")
@click.pass_obj
def add(session: Session, name: str, role: str, password_stdin: bool, no_password: bool) -> None:
    """Add a user."""
    if password_stdin and no_password:
        raise click.UsageError("Give either --password-stdin or --no-password.")
    given = None if no_password else _read_password(session, password_stdin)
    with audited(session, "add user", f"{name} as {role}") as installation:
        installation.users.add(name, Role(role), given)


@user.command("list")
@json_option
@click.pass_obj
def list_users(session: Session, as_json: bool) -> None:
    """List the users."""
    users = session.installation.users.all()
    if as_json:
        objects = ({"Name": each.name, "Role": each.role, "HasPassword": bool(each.password_hash)} for each in users)
        return print_json_list(session.terminal, objects)
    cells: dict[str, Any] = {
        "NAME": lambda each: each.name,
        "ROLE": lambda each: each.role,
        "PASSWORD": lambda each: "set" if each.password_hash else "none",
        "ADDED": lambda each: local(each.created_at),
    }
    return print_table(session.terminal, users, cells, "There are no users. 'sma user add' adds one.")


@user.command("role")
@_name
@click.argument("role", type=_ROLES)
@click.pass_obj
def set_role(session: Session, name: str, role: str) -> None:
    """Change a user's role, at once."""
    with audited(session, "set role", f"{name} as {role}") as installation:
        installation.users.set_role(name, Role(role))


@user.command("password")
@_name
@_password_stdin
@click.pass_obj
def set_password(session: Session, name: str, password_stdin: bool) -> None:
    """Change a user's password, and sign them out of every browser."""
    session.installation.users.find(name)
    given = _read_password(session, password_stdin)
    with audited(session, "set password", name) as installation:
        installation.users.set_password(name, given)


@user.command()
@_name
@click.pass_obj
def remove(session: Session, name: str) -> None:
    """Remove a user, with their sessions and tokens."""
    with audited(session, "remove user", name) as installation:
        installation.users.remove(name)


@user.command()
@_name
@url_option
@click.pass_obj
def link(session: Session, name: str, url: str) -> None:
    """Print a link that signs a user in to the portal, once and within an hour."""
    with audited(session, "issue link", name) as installation:
        address = sign_in_link(installation, installation.users.find(name), url)
    session.terminal.print(address)


@user.command()
@_name
@click.option("--label", default="", help="What it is for.")
@click.option("--days", type=click.IntRange(1, 3_650), default=365, show_default=True, help="How long it lasts.")
@click.pass_obj
def token(session: Session, name: str, label: str, days: int) -> None:
    """Print a new token for the web service. It has the user's role, and cannot be shown again."""
    with audited(session, "issue token", f"{name} {label}".strip()) as installation:
        secret = installation.passes.issue(installation.users.find(name), PassKind.TOKEN, label, days * 86_400)
    session.terminal.print(secret)


@user.command()
@json_option
@click.pass_obj
def tokens(session: Session, as_json: bool) -> None:
    """List the tokens."""
    found = session.installation.passes.tokens()
    if as_json:
        objects = ({"Id": t.id, "User": t.user, "Label": t.label, "ExpiryTime": iso(t.expires_at)} for t in found)
        return print_json_list(session.terminal, objects)
    cells: dict[str, Any] = {
        "ID": lambda each: each.id,
        "USER": lambda each: each.user,
        "EXPIRES": lambda each: local(each.expires_at),
        "LABEL": lambda each: each.label,
    }
    return print_table(session.terminal, found, cells, "There are no tokens. 'sma user token NAME' makes one.")


@user.command()
@click.argument("token_id", metavar="ID")
@click.pass_obj
def revoke(session: Session, token_id: str) -> None:
    """End a token."""
    with audited(session, "revoke token", token_id) as installation:
        installation.passes.revoke(token_id)


@user.command()
@click.option("--limit", type=click.IntRange(1, 10**7), default=100, show_default=True)
@json_option
@click.pass_obj
def audit(session: Session, limit: int, as_json: bool) -> None:
    """Show sign-ins and changes, newest first."""
    entries = session.installation.audit.newest_first(limit)
    cells: dict[str, Any] = {
        "Time": lambda each: (iso if as_json else local)(each.time),
        "Actor": lambda each: each.actor,
        "Address": lambda each: each.address,
        "Status": lambda each: each.status,
        "Action": lambda each: each.action,
        "Target": lambda each: each.target,
    }
    if as_json:
        return print_json_list(session.terminal, ({name: cells[name](each) for name in cells} for each in entries))
    headed = {name.upper(): cell for name, cell in cells.items()}
    return print_table(session.terminal, entries, headed, "Nothing has been recorded yet.")


def _read_password(session: Session, from_stdin: bool) -> str:
    if from_stdin:
        from grammar.decoding import decode

        return decode(sys.stdin.buffer.read(1 << 16)).rstrip("\r\n")
    first = session.terminal.prompt("Password", secret=True)
    if first is None:
        raise Refusal("There is no terminal to ask for a password. Give --password-stdin.")
    if session.terminal.prompt("The same again", secret=True) != first:
        raise Refusal("The two differ. Nothing has changed.")
    return first
