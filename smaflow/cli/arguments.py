"""Arguments that several commands take, and their completion in a shell."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import islice, pairwise

import click

from runtime.errors import ServiceError
from runtime.installation import Installation
from smaflow.cli import status

PASS_PARAMETERS_ON = {"ignore_unknown_options": True}
"""click sees only options with two dashes. What it does not know is PowerShell's to bind."""

Completer = Callable[[click.Context, click.Parameter, str], list[str]]


class Refusal(click.ClickException):
    exit_code = status.REFUSED


def _refuse_unknown_options(context: click.Context, _: click.Parameter, words: tuple[str, ...]) -> list[str]:
    """PowerShell would take a mistyped option for a positional value. After a parameter's name, it is a value."""
    for before, word in pairwise(("", *words)):
        if re.match(r"--[a-zA-Z]", word) and not re.fullmatch(r"-\w+", before):
            name = word.partition("=")[0]
            raise click.UsageError(f"There is no option {name}. A PowerShell parameter has one dash.", context)
    return list(words)


powershell_arguments = click.argument(
    "arguments", nargs=-1, type=click.UNPROCESSED, metavar="[-Param VALUE]...", callback=_refuse_unknown_options
)


def split_assignments(context: click.Context, _: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    values = {}
    for each in given:
        name, equals, value = each.partition("=")
        if not equals or not name.lstrip("$"):
            raise click.BadParameter("write it as Name=value.")
        values[name.removeprefix("$")] = value
    return values


def completing(names: Callable[[Installation], Iterable[str]]) -> Completer:
    def complete(context: click.Context, _: click.Parameter, begun: str) -> list[str]:
        try:
            return [name for name in names(context.obj.installation) if name.lower().startswith(begun.lower())]
        except ServiceError:
            return []

    return complete


complete_job = completing(lambda installation: (job.id for job in islice(installation.jobs.newest_first(), 200)))
complete_runbook = completing(lambda installation: (runbook.name for runbook in installation.runbooks.all()))
complete_worker = completing(lambda installation: sorted({worker.name for worker in installation.workers.all()}))
