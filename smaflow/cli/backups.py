"""`sma backup` and `sma restore`"""

from __future__ import annotations

from pathlib import Path

import click

from smaflow.cli.session import Session


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.pass_obj
def backup(session: Session, file: Path) -> None:
    """Copy the database, as it is at one moment, to a new file. Workers may be running. The key is not included."""
    from runtime.backups.saving import back_up

    back_up(session.installation, file)
    session.terminal.say(
        f"Wrote {file}. It does not hold the key, and its secrets and jobs cannot be read without that: keep a copy "
        f"of {session.installation.settings.key_file} in another place."
    )


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--moving", is_flag=True, help="The original has done nothing since the backup: keep the queue going.")
@click.option("--without-key", is_flag=True, help="Restore it though its key is lost.")
@click.pass_obj
def restore(session: Session, file: Path, moving: bool, without_key: bool) -> None:
    """Load a backup into an empty installation, on SQLite or PostgreSQL.

    The original may have gone on after the backup. So jobs that were running or queued are suspended, and their ids
    are printed; and what schedules have missed is not made up for.
    """
    from runtime.backups import restoring

    terminal = session.terminal
    done = restoring.restore(session.installation, file, moving=moving, without_key=without_key)
    for job in reversed(done.held):
        terminal.print(job.id)
    terminal.say(f"Restored {file} into {session.installation.database.name}.")
    if done.held:
        terminal.say(
            f"Jobs suspended, since they may have got further after the backup: {len(done.held):,}. "
            "Find out what each did, and then use 'sma job resume' or 'sma job stop'."
        )
    if done.schedules_passed_over:
        terminal.say(f"Schedules that were due, and go on at their next time: {done.schedules_passed_over:,}.")
