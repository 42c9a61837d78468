"""What the commands that take a runbook and its parameters share."""

from __future__ import annotations

import re
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import click

from smaflow.cli import status

if TYPE_CHECKING:
    from grammar.source import Source
    from interpreter.linking import Runbook

# click sees only options with two dashes. What it does not know is PowerShell's to bind.
PASS_PARAMETERS_ON = {"ignore_unknown_options": True}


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


def current_folder() -> Path:
    try:
        return Path.cwd()
    except OSError as error:
        raise Refusal(f"The current folder cannot be used: {error.strerror}. Change to another.") from error


def link_source(source: Source, folder: Path, cache: Path | None, workflow: str | None = None) -> Runbook:
    from cmdlets import CATALOG
    from interpreter.linking import folder_candidates, link

    return link(source, CATALOG, workflow=workflow, candidates=folder_candidates(folder), cache=cache)
