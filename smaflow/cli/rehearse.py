"""`sma rehearse`."""

from __future__ import annotations

import os
import signal

import click

from smaflow.cli import status
from smaflow.cli.arguments import PASS_PARAMETERS_ON, Refusal, powershell_arguments
from smaflow.cli.session import Session, current_folder

_STATUSES = {"safe": status.COMPLETED, "unsafe": status.FAILED, "inconclusive": 3}


@click.command(context_settings=PASS_PARAMETERS_ON)
@click.argument("file")
@click.option("--mocks", metavar="FILE", help="PowerShell functions that take the place of commands.")
@click.option("--workflow", metavar="NAME", help="Rehearse this one of the file's workflows.")
@click.option("--harmless", metavar="COMMAND", multiple=True, help="Do not report repeats of it. Takes wildcards.")
@click.option("--max-crashes", type=click.IntRange(1), metavar="N", help="By default 100, and fewer for a long run.")
@click.option(
    "--time-limit",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="For each run. Sleeps are skipped, and do not count.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@powershell_arguments
@click.pass_obj
def rehearse(
    session: Session,
    file: str,
    mocks: str | None,
    workflow: str | None,
    harmless: tuple[str, ...],
    max_crashes: int | None,
    time_limit: float,
    as_json: bool,
    arguments: list[str],
) -> int:
    """Crash a runbook after each outside effect, resume it, and report what ran twice.

    Nothing outside is touched: files and assets are changed in a scratch copy, and other commands are mocked or
    only recorded.

    Exit status: 0 safe, 1 unsafe, 2 refused, 3 inconclusive.
    """
    import json

    from grammar.decoding import read_source
    from interpreter.command_line import ArgumentError
    from interpreter.loading import load
    from interpreter.threads import on_deep_stack
    from smaflow.rehearsal import rehearsing, report
    from smaflow.rehearsal.guard import Uncontainable
    from smaflow.rehearsal.stage import Stage

    terminal, here = session.terminal, current_folder()
    session.installation.cache = None  # Not even that is written to.
    runbook = session.link_file(file, workflow)
    if runbook.uncalled:
        raise Refusal(f"{file} never calls its workflow. To rehearse it, add --workflow {runbook.uncalled[-1]}.")
    program = on_deep_stack(lambda: load(read_source(os.path.normpath(here / mocks)))) if mocks else None
    if program and program.source in runbook.sources:
        raise Refusal(f"{mocks} is part of the runbook. Keep the mocks in a file of their own.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the scratch folder is removed.
    try:
        with Stage(runbook, program, session.installation, time_limit) as stage:
            stage.bind(arguments, terminal)
            found = rehearsing.rehearse(stage, max_crashes, harmless, terminal.progress)
    except (ArgumentError, Uncontainable) as error:
        raise Refusal(str(error)) from error
    if as_json:
        terminal.print(json.dumps(report.document(found, runbook.name), indent=2))
    else:
        terminal.print("\n".join(report.lines(found, runbook.name)))
    return _STATUSES[found.verdict]
