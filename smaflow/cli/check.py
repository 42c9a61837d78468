"""`sma check`"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from smaflow.cli import status
from smaflow.cli.arguments import Refusal
from smaflow.cli.listing import json_option, print_json_list
from smaflow.cli.session import Session, current_folder
from smaflow.porting.codes import Code

if TYPE_CHECKING:
    from smaflow.porting.model import Report

_STANDARD_OUTPUT = "-"


def _spare_runbooks(context: click.Context, option: click.Parameter, path: str | None) -> str | None:
    """In `sma check --html *.ps1`, the first runbook would be taken for the report."""
    if path and path.lower().endswith((".ps1", ".psm1", ".psd1")):
        raise click.BadParameter(f"'{path}' is a script's name. Name the report's own file after this option.")
    return path


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@json_option
@click.option("--html", metavar="FILE", callback=_spare_runbooks, help="Write a web page with the call graph.")
@click.option("--sarif", metavar="FILE", callback=_spare_runbooks, help="Write SARIF, for code review tools.")
@click.option("--write-mocks", metavar="FILE", help="Write a new skeleton of mocks, for 'sma rehearse'.")
@click.option("--all", "everything", is_flag=True, help="List all that each runbook needs, and all that blocks any.")
@click.option("--ignore", multiple=True, type=click.Choice([*map(str, Code)]), metavar="CODE", help="Drop this advice.")
@click.option("--strict", is_flag=True, help="Exit 1 if there is a warning.")
@click.pass_obj
def check(
    session: Session,
    paths: tuple[str, ...],
    as_json: bool,
    html: str | None,
    sarif: str | None,
    write_mocks: str | None,
    everything: bool,
    ignore: tuple[str, ...],
    strict: bool,
) -> int:
    """Say what each runbook needs, and where a crash would repeat work. Nothing is run.

    A PATH is a file, or a folder to search for .ps1 files. A FILE of - is standard output.
    The exit status is 2 if a file is invalid.
    """
    from smaflow.porting.estate import check_paths
    from smaflow.porting.installed import surroundings_in
    from smaflow.porting.model import Verdict
    from smaflow.porting.reports import data, mocks, text

    printed = [html, sarif, write_mocks].count(_STANDARD_OUTPUT)
    if printed + as_json > 1:
        raise click.UsageError("Only one report can go to standard output.")
    current_folder()
    reports = [
        report._replace(advice=tuple(advice for advice in report.advice if advice.code not in ignore))
        for report in check_paths(paths, surroundings_in(session.installation), session.candidates_in)
    ]
    if not reports:
        raise Refusal(f"There is no .ps1 file in {', '.join(paths)}.")
    if as_json:
        print_json_list(session.terminal, map(data.as_object, reports))
    elif not printed:
        session.terminal.print("\n".join(text.as_text(reports, everything=everything)))
    for path, render, mode in ((html, _as_page, "w"), (sarif, data.as_sarif, "w"), (write_mocks, mocks.as_mocks, "x")):
        if path is not None:
            _write(session, path, mode, render(reports))
    if any(report.verdict is Verdict.INVALID for report in reports):
        return status.REFUSED
    return status.FAILED if strict and any(report.advice for report in reports) else status.COMPLETED


def _as_page(reports: Sequence[Report]) -> str:
    from smaflow.porting.reports.page import as_page

    return as_page(reports)


def _write(session: Session, path: str, mode: str, text: str) -> None:
    if path == _STANDARD_OUTPUT:
        session.terminal.out.write(text)
        return
    try:
        with open(path, mode, encoding="utf-8", errors="replace") as file:
            file.write(text)
    except FileExistsError:
        raise Refusal(f"{path} exists, and may hold your own mocks. Name a new file.") from None
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}. Name another file.") from None
    session.terminal.say(f"Wrote {path}.")
