"""The skeleton of a file of mocks for `sma rehearse`: one function for each command that is not here."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from interpreter.commands.signature import common_parameters
from smaflow.porting.model import Kind, Need, Report, Status

_HEADING = """\
# Mocks for: sma rehearse RUNBOOK --mocks THIS-FILE
# Each function stands in for a command. Replace each throw with the output that the runbook should get.
"""
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
_PLAIN_PARAMETER = re.compile(r"(?!(?-i:PS))[A-Z_]\w*", re.IGNORECASE | re.ASCII)
_RESERVED = {name.lower() for each in common_parameters(False) for name in (each.name, *each.aliases)}
_RESERVED |= {"args", "input", "error", "home", "host", "pid", "true", "false", "null"}
_ELSEWHERE = (Status.REMOTE, Status.NEEDS_POWERSHELL, Status.NEEDS_WINDOWS, Status.MISSING)


def as_mocks(reports: Sequence[Report]) -> str:
    commands: dict[str, list[Need]] = {}
    for need in (need for report in reports for need in report.needs):
        if need.kind in (Kind.COMMAND, Kind.RUNBOOK) and need.status in _ELSEWHERE and _PLAIN_NAME.fullmatch(need.name):
            commands.setdefault(need.name.lower(), []).append(need)
    return "\n".join([_HEADING, *("\n".join(_function(commands[key])) + "\n" for key in sorted(commands))])


def _function(uses: list[Need]) -> Iterator[str]:
    """A simple function, so that it takes whatever else it is given, by name, by position or through a pipe."""
    command = uses[0].name
    parameters: dict[str, str] = {}
    for name, is_switch in (given for need in uses for given in need.parameters):
        if _PLAIN_PARAMETER.fullmatch(name) and name.lower() not in _RESERVED:
            parameters.setdefault(name.lower(), f"{'[switch] ' * is_switch}${name}")
    yield f"function {command} {{"
    yield f"    param({', '.join(parameters.values())})"
    if command.lower().startswith(("get-", "test-", "find-")):  # No answer would skip the work, and pass for safe.
        yield f"    throw 'The mock of {command} has no output yet.'"
    yield "}"
