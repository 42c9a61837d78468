"""Checks that count what an installation holds. One that has no database yet is left without."""

from __future__ import annotations

import os
from functools import cache

from cmdlets.sma.service import host_of
from grammar.source import Source
from runtime.assets.unpacking import module_folders
from runtime.installation import Installation
from smaflow.porting.checking import check_source
from smaflow.porting.model import Kind, Report
from smaflow.porting.surroundings import Surroundings


def surroundings_in(installation: Installation) -> Surroundings:
    @cache
    def names(kind: Kind) -> set[str]:
        if not installation.exists:
            return set()
        if kind is Kind.ACCOUNT:
            return set(map(str.lower, installation.configuration.read()["AutomationAccountAliases"]))
        if kind is Kind.ENDPOINT:
            return set(map(host_of, installation.configuration.read()["EndpointAliases"]))
        if kind is Kind.RUNBOOK:
            return {runbook.name.lower() for runbook in installation.runbooks.all() if runbook.published_id}
        return {asset.name.lower() for asset in getattr(installation, f"{kind}s").all()}

    surroundings = Surroundings(lambda kind, name: name.lower() in names(kind))
    if installation.exists and (folders := module_folders(installation, installation.modules.pin(installation.user))):
        environment = surroundings.session.job.environment
        environment.set("PSModulePath", os.pathsep.join([*folders, environment.get("PSModulePath") or ""]))
    return surroundings


def check_stored(installation: Installation, source: Source) -> Report:
    """The report on a draft or a published version, whose children are the published runbooks."""
    runbooks, surroundings = installation.runbooks, surroundings_in(installation)

    def published_script(file_name: str) -> Source | None:
        runbook = runbooks.get(file_name.removesuffix(".ps1"))
        if runbook is None or runbook.is_workflow or runbook.published_id is None:
            return None
        return runbooks.bundle(runbook.id).sources[0]

    surroundings.published_script = published_script
    return check_source(source, runbooks.published_workflow, surroundings)
