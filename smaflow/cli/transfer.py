"""`sma runbook import` and `sma runbook export`"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import click

from smaflow.cli import status
from smaflow.cli.listing import json_option, print_json_list, print_table
from smaflow.cli.session import Session

if TYPE_CHECKING:
    from smaflow.porting.transfer.model import Result


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--publish", is_flag=True, help="Publish the runbooks. Without it they become drafts.")
@click.option("--overwrite", multiple=True, type=click.Choice(["drafts"]), help="Replace these where they differ.")
@json_option
@click.pass_obj
def import_runbooks(session: Session, paths: list[str], publish: bool, overwrite: list[str], as_json: bool) -> int:
    """Import scripts, or folders of them, in any order. It is safe to repeat."""
    from runtime.hosting import ServiceHost
    from smaflow.porting.transfer.importing import import_paths
    from smaflow.porting.transfer.model import Action, Target

    results = import_paths(Target(ServiceHost(session.installation), publish, frozenset(overwrite)), paths)
    if as_json:
        print_json_list(session.terminal, ({key.title(): value for key, value in r._asdict().items()} for r in results))
    else:
        _print(session, results)
    return status.REFUSED if any(each.action is Action.FAILED for each in results) else status.COMPLETED


def _print(session: Session, results: list[Result]) -> None:
    cells = {"FILE": lambda each: each.path, "NAME": lambda each: each.name, "RESULT": lambda each: each.action}
    print_table(session.terminal, results, cells, "Nothing was found to import.")
    for each in results:
        if each.action == "Failed":
            session.terminal.say(each.note)
    session.terminal.say(", ".join(f"{n} {a.lower()}" for a, n in Counter(each.action for each in results).items()))
