"""Advice on what a crash, a resume or a parallel block would do to a runbook. docs/check.md explains each code."""

from __future__ import annotations

from collections.abc import Sequence

from runtime.hosts.settings import HostSettings
from smaflow.porting.advice import branches, repeats, sessions, variables
from smaflow.porting.advice.effects import Effects, Trait
from smaflow.porting.advice.flow import Flow
from smaflow.porting.advice.silencing import Allowances
from smaflow.porting.documents import Region
from smaflow.porting.model import Remark
from smaflow.porting.survey import Survey

_RULES = (
    repeats.repeated_actions,
    repeats.long_loops,
    sessions.unrebuildable_sessions,
    branches.polling_branches,
    branches.lost_errors,
    variables.missing_usings,
)


class Adviser:
    def __init__(self, surveys: Sequence[Survey], hosts: HostSettings) -> None:
        self._effects = Effects(surveys, hosts)

    def checkpoints(self, routine: Region) -> bool:
        return Trait.CHECKPOINTS in self._effects.of_routine(routine)

    def advice_on(self, survey: Survey) -> tuple[Remark, ...]:
        document = survey.document
        flows = (Flow(region, survey, self._effects) for region in document.regions if region.kind == "workflow")
        found = {(each.node.start, each.code): each for flow in flows for rule in _RULES for each in rule(flow)}
        allowances = Allowances(document)
        return tuple(
            document.lines.remark(code, offset, advice.message, advice.remedy)
            for (offset, code), advice in sorted(found.items(), key=lambda pair: pair[0])
            if not allowances.cover(code, offset)
        )
