"""The top of the command line: `sma run`, `sma -c`, `sma Verb-Noun`, and how errors end."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import closing, suppress
from importlib import import_module
from typing import TYPE_CHECKING

import click

from grammar.decoding import make_source
from grammar.diagnostics import SourceError
from interpreter.host import Ending, Outcome
from runtime.errors import ServiceError
from smaflow.cli import status
from smaflow.cli.arguments import PASS_PARAMETERS_ON, Refusal, powershell_arguments
from smaflow.cli.session import Session
from smaflow.cli.terminal import Terminal

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from interpreter.execution import Execution
    from interpreter.linking import Runbook

_MODULES = {
    "asset": "assets",
    "backup": "backups",
    "check": "check",
    "config": "workers",
    "job": "jobs",
    "key": "keys",
    "rehearse": "rehearse",
    "restore": "backups",
    "runbook": "runbooks",
    "schedule": "schedules",
    "serve": "serve",
    "user": "users",
    "webhook": "webhooks",
    "worker": "workers",
}
"""Each of these commands is imported from its module when it is used."""

_COMMAND = "<command>"
_FAIL_WITH_LAST_STATEMENT = "\n;if (-not $?) { exit 1 }"  # As `pwsh -Command` does.


class _CommandsAndCmdlets(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *_MODULES])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _MODULES:
            return getattr(import_module(f"smaflow.cli.{_MODULES[cmd_name]}"), cmd_name)  # type: ignore[no-any-return]
        return cmdlet if re.fullmatch(r"\w+-\w+", cmd_name) else super().get_command(ctx, cmd_name)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from click.shell_completion import CompletionItem

        from cmdlets import CATALOG

        own = (name for key, name in CATALOG.names.items() if "-sma" in key and key.startswith(incomplete.lower()))
        return [*super().shell_complete(ctx, incomplete), *map(CompletionItem, sorted(own) if incomplete else ())]


@click.group(cls=_CommandsAndCmdlets, invoke_without_command=True, no_args_is_help=True)
@click.option("-c", "--command", "script", metavar="SCRIPT", help="Run PowerShell text, with no job record.")
@click.version_option(package_name="smaflow", message="smaflow %(version)s")
@click.pass_context
def sma(context: click.Context, script: str | None) -> int | None:
    """Run PowerShell Workflow runbooks, with checkpoints that survive crashes.

    \b
    A cmdlet's name is a command too, with PowerShell parameters:
      sma Resume-SmaJob -Id ID

    Exit status: 0 completed, 1 failed or stopped, 2 refused before running, 75 suspended.
    """
    if (script is None) == (context.invoked_subcommand is None):
        raise click.UsageError("Give either a command or -c SCRIPT, with the whole script in quotes.")
    if script is None:
        return None
    from interpreter.values.tables import Hashtable

    runbook = _link_text(context.obj, script)
    context.obj.point_out_uncalled(runbook)
    return _evaluate(context.obj, runbook, lambda execution: execution.start(Hashtable()))


@sma.command(context_settings=PASS_PARAMETERS_ON)
@click.argument("file")
@click.option("--workflow", metavar="NAME", help="Run this one of the file's workflows.")
@powershell_arguments
@click.pass_obj
def run(session: Session, file: str, workflow: str | None, arguments: list[str]) -> int:
    """Run a runbook as a durable job in this terminal.

    Ctrl+C suspends the job at its next checkpoint. A second Ctrl+C leaves at once, and the job can be resumed.
    """
    return session.run_file(file, workflow, arguments)


@click.command(context_settings=PASS_PARAMETERS_ON, add_help_option=False)
@click.option("--help", "helps", is_flag=True)
@powershell_arguments
@click.pass_context
def cmdlet(context: click.Context, helps: bool, arguments: list[str]) -> int:
    """Run one cmdlet, with no job record. Its arguments are data: they are never run as a script."""
    from interpreter.command_line import ArgumentError

    session, name = context.obj, context.info_name or ""
    if helps:
        name, arguments = "Get-Help", [name]
    runbook = session.link(make_source(_COMMAND, ""))
    try:
        ending = _evaluate(session, runbook, lambda execution: execution.call(name, arguments))
    except ArgumentError as error:
        raise Refusal(str(error)) from error
    return ending if session.terminal.job is None else status.of_job(session.terminal.job)


def _link_text(session: Session, script: str) -> Runbook:
    with suppress(SourceError):
        runbook = session.link(make_source(_COMMAND, script + _FAIL_WITH_LAST_STATEMENT))
        if not runbook.uncalled:
            return runbook
    # The text is faulty, or is no list of statements: it has named blocks, or only defines a workflow to run.
    return session.link(make_source(_COMMAND, script))


def _evaluate(session: Session, runbook: Runbook, start: Callable[[Execution], Outcome]) -> int:
    with session.interruptible():
        outcome = session.foreground.evaluate(runbook, start)
    if outcome is None:
        return status.INTERRUPTED
    if outcome.ending is Ending.COMPLETED:
        return status.COMPLETED
    if outcome.ending is Ending.SUSPENDED:
        session.terminal.say("The workflow suspended itself, but it has no job to resume. Use 'sma run FILE'.")
    elif outcome.ending is Ending.STOPPED:
        session.terminal.say(outcome.reason)
    return status.of_exit_code(outcome.exit_code)


def invoke(arguments: list[str]) -> int:
    """Run one command line, and return its exit status."""
    with closing(Terminal()) as terminal:
        try:
            session = Session(terminal)
            with session.installation:
                ending: int | None = sma.main(
                    arguments, "sma", standalone_mode=False, windows_expand_args=False, obj=session
                )
        except click.UsageError as error:
            error.show()
            return status.REFUSED
        except (Refusal, SourceError, ServiceError, MemoryError) as error:
            terminal.say(str(error) or "There is not enough memory to go on. Allow the process more.")
            if terminal.job is None or terminal.job.at_rest:
                return status.REFUSED
            terminal.say(f"To see where the job stands: sma job show {terminal.job.id}")
            return status.RESUMABLE
        except (click.Abort, KeyboardInterrupt):
            return status.INTERRUPTED
        failure = terminal.out.failure
        if failure is None or isinstance(failure, BrokenPipeError):
            return ending or status.COMPLETED
        terminal.say(f"Not all of the output could be written: {failure.strerror}.")
        return ending or (status.COMPLETED if terminal.job else status.FAILED)  # A job has stored it.
