"""`sma key ...`"""

from __future__ import annotations

from typing import Any

import click

from runtime.rotation import Rotation, describe_uses
from smaflow.cli import status
from smaflow.cli.listing import json_option, print_json_list, print_table
from smaflow.cli.session import Session

_MOST_NAMED = 10


@click.group()
def key() -> None:
    """List and change the keys that encrypt assets, parameters and checkpoints."""


@key.command("list")
@json_option
@click.pass_obj
def list_keys(session: Session, as_json: bool) -> None:
    """List the keys by id, with what each encrypts."""
    keys = Rotation(session.installation).all()
    if as_json:
        objects = ({"Id": each.id, "State": each.state, "Encrypts": each.uses} for each in keys)
        return print_json_list(session.terminal, objects)
    cells: dict[str, Any] = {
        "ID": lambda each: each.id,
        "STATE": lambda each: each.state,
        "ENCRYPTS": lambda each: describe_uses(each.uses),
    }
    return print_table(session.terminal, keys, cells, "There is no key yet. One is made on first use.")


@key.command()
@click.pass_obj
def add(session: Session) -> None:
    """Put a new key in the key file, to be copied to the other machines before a rotation."""
    session.terminal.print(Rotation(session.installation).add())
    path = session.installation.settings.key_file
    session.terminal.say(f"Back up {path}, copy it to each machine that uses the database, and run 'sma key rotate'.")


@key.command()
@click.pass_obj
def rotate(session: Session) -> int:
    """Encrypt everything with a new key. Jobs may be running. If it is interrupted, run it again."""
    terminal = session.terminal
    done = Rotation(session.installation).rotate()
    terminal.print(done.key_id)
    how = "The new key is current" if done.is_new else "An earlier rotation has been finished, with no newer key"
    terminal.say(f"{how}. Values encrypted again: {done.resealed:,}. Back up {session.installation.settings.key_file}.")
    if not done.left:
        terminal.say("'sma key list' shows the old keys, and 'sma key retire ID' takes one out of the file.")
        return status.COMPLETED
    terminal.say("\n".join([f"Values left as they were: {len(done.left):,}.", *done.left[:_MOST_NAMED]]))
    return status.FAILED


@key.command()
@click.argument("key_id", metavar="ID")
@click.pass_obj
def retire(session: Session, key_id: str) -> None:
    """Take a key that encrypts nothing out of this machine's key file."""
    kept = Rotation(session.installation).retire(key_id)
    session.terminal.say(f"The key is now in {kept}. Earlier backups need it: store it as long as them, elsewhere.")


@key.command()
@click.pass_obj
def reset(session: Session) -> None:
    """Start again with a new key, when the current one is lost for good.

    Nothing is deleted. Assets, schedule links and webhooks under the lost key must be removed and made again, and its
    unfinished jobs can only be stopped. If it turns up, add it to the key file as the last line.
    """
    rotation = Rotation(session.installation)
    session.terminal.print(rotation.reset())
    for each in rotation.all():
        if each.state == "Missing":
            session.terminal.say(f"Under the lost key {each.id}, and unreadable: {describe_uses(each.uses)}.")
    session.terminal.say(f"Back up {session.installation.settings.key_file}, and copy it to any other machine.")
