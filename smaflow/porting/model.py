"""What a check finds, as plain data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from grammar.source import Position


class Verdict(StrEnum):
    """From the best to the worst."""

    READY = "ready"
    NEEDS_POWERSHELL = "needs-powershell"
    NEEDS_WINDOWS = "needs-windows"
    MISSING = "missing"
    INVALID = "invalid"


class Status(StrEnum):
    """How one need is met, from the best to the worst. The last four are verdicts too."""

    PRESENT = "present"
    REMOTE = "remote"
    """It is another computer's to supply."""
    UNCHECKED = "unchecked"
    """Its name is computed while the runbook runs."""
    TO_SET_UP = "to-set-up"
    """An asset, an alias, a runbook to start or a drive: no fault of the runbook's, but this installation lacks it."""
    NEEDS_POWERSHELL = "needs-powershell"
    NEEDS_WINDOWS = "needs-windows"
    MISSING = "missing"
    INVALID = "invalid"

    @property
    def severity(self) -> int:
        return _SEVERITIES[self]

    @property
    def blocks(self) -> bool:
        return self.severity >= Status.TO_SET_UP.severity

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.value) if self.severity > Status.TO_SET_UP.severity else Verdict.READY


_SEVERITIES = {status: place for place, status in enumerate(Status)}


class Kind(StrEnum):
    RUNBOOK = "runbook"
    SCRIPT = "script"
    MODULE = "module"
    COMMAND = "command"
    PARAMETER = "parameter"
    TYPE = "type"
    MEMBER = "member"
    FEATURE = "feature"
    VARIABLE = "variable"
    CREDENTIAL = "credential"
    CONNECTION = "connection"
    CERTIFICATE = "certificate"
    ACCOUNT = "account"
    ENDPOINT = "endpoint"
    DRIVE = "drive"
    COMPUTER = "computer"


class Given(NamedTuple):
    """A parameter as a call names it."""

    name: str
    is_switch: bool


class Need(NamedTuple):
    kind: Kind
    name: str
    status: Status
    position: Position
    """Its first use, which may be in a child's file."""
    remedy: str = ""
    module: str = ""
    """Of a command, where its name tells."""
    parameters: tuple[Given, ...] = ()
    """Those that a command from elsewhere is given, which its mock should take."""

    @property
    def cause(self) -> tuple[Kind, str]:
        """What would have to be supplied. One module brings all its commands."""
        if self.kind is Kind.COMPUTER:
            return self.kind, "remote computers"
        return (Kind.MODULE, self.module) if self.module else (self.kind, self.name)


class Remark(NamedTuple):
    """A reason for refusing a file, or a piece of advice."""

    code: str
    position: Position
    message: str
    remedy: str
    excerpt: str
    """The text of the line."""

    @property
    def sentence(self) -> str:
        return f"{self.message[:1].upper()}{self.message[1:]}."


class Child(NamedTuple):
    name: str
    path: str


class Report(NamedTuple):
    path: str
    name: str
    """The workflow that a job would run, or else the script's name."""
    verdict: Verdict
    errors: tuple[Remark, ...] = ()
    needs: tuple[Need, ...] = ()
    """The worst first. Those of its children, scripts and modules are here too, unless they are met."""
    children: tuple[Child, ...] = ()
    advice: tuple[Remark, ...] = ()

    @property
    def reasons(self) -> list[str]:
        """The names of what settled the verdict, or else of what is left to set up."""
        worst = self.needs[0].status if self.needs else Status.PRESENT
        own = [error.code for error in self.errors]
        return list(dict.fromkeys(own or (n.cause[1] for n in self.needs if n.status is worst and worst.blocks)))


class Blocker(NamedTuple):
    kind: Kind
    name: str
    worst: Need
    paths: tuple[str, ...]
    """The runbooks that it blocks."""
    alone: int
    """How many of them nothing else blocks."""


def rank(reports: Iterable[Report]) -> list[Blocker]:
    """What is lacking, with what blocks the most runbooks first."""
    blocked: defaultdict[tuple[Kind, str], list[tuple[Need, str, bool]]] = defaultdict(list)
    for report in reports:
        causes = {(n.cause[0], n.cause[1].lower()): n for n in reversed(report.needs) if n.status.blocks}
        for cause, need in causes.items():
            blocked[cause].append((need, report.path, len(causes) == 1 and not report.errors))
    blockers = []
    for uses in blocked.values():
        needs, paths, alone = zip(*uses, strict=True)
        worst = max(needs, key=lambda need: need.status.severity)
        blockers.append(Blocker(worst.cause[0], worst.cause[1], worst, paths, sum(alone)))
    return sorted(blockers, key=lambda each: (-len(each.paths), -each.worst.status.severity, each.name.lower()))
