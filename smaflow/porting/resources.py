"""The assets, servers, runbooks to start, drives and computers that a file names."""

from __future__ import annotations

import ntpath
import re

from cmdlets.sma import COMMANDS
from cmdlets.sma.service import host_of, names_this_installation
from grammar import nodes
from interpreter.errors import PSError
from interpreter.paths import PATH_MAP, is_windows_path, locate
from smaflow.porting import values
from smaflow.porting.calls import Call
from smaflow.porting.documents import Region
from smaflow.porting.libraries import COMPUTED
from smaflow.porting.model import Kind, Status
from smaflow.porting.surroundings import Surroundings
from smaflow.porting.survey import Survey

_ASSET_COMMANDS = {
    "get-automationvariable": Kind.VARIABLE,
    "set-automationvariable": Kind.VARIABLE,
    "get-smavariable": Kind.VARIABLE,
    "get-automationpscredential": Kind.CREDENTIAL,
    "get-automationconnection": Kind.CONNECTION,
    "get-automationcertificate": Kind.CERTIFICATE,
    "start-smarunbook": Kind.RUNBOOK,
    "start-automationrunbook": Kind.RUNBOOK,
}
_REMEDIES = {
    Kind.CONNECTION: "Create it with New-SmaConnection.",
    Kind.RUNBOOK: "It is started as a job, so publish it: sma runbook import FILE --publish",
}
_AZURE_JOB_COMMANDS = frozenset(map(str.lower, COMMANDS["azure"]))
_PATH_ON_DRIVE = re.compile(r"[A-Za-z]:(?:[\\/]|$)|\\\\[\w.$-]+\\[\w$]")


def survey_resources(survey: Survey, surroundings: Surroundings) -> None:
    for call in survey.calls:
        if call.key in _ASSET_COMMANDS and call.routine is None:
            _asset(survey, surroundings, call)
        elif call.key in _AZURE_JOB_COMMANDS and call.routine is None:
            _account(survey, surroundings, call)
        if "-sma" in call.key and call.built_in and not call.is_remote:
            _endpoint(survey, surroundings, call)
        _computers(survey, surroundings, call)
    own_drives = {
        f"{values.constant_text(call.arguments.get('name'), call.region)}:".upper()
        for call in survey.calls
        if call.key == "new-psdrive"
    }
    for node, region in survey.document.expressions:
        if isinstance(node, nodes.String | nodes.ExpandableString) and node not in survey.remote_commands:
            path = values.constant_text(node, region)
            if path is None and isinstance(node, nodes.ExpandableString):
                survey.need(node, region, Kind.DRIVE, survey.document.text(node), Status.UNCHECKED, COMPUTED)
            elif path and _PATH_ON_DRIVE.match(path) and path[:2].upper() not in own_drives:
                _drive(survey, surroundings, path, node, region)
    for region in survey.document.regions:
        for variable in region.reads:
            if variable not in survey.remote_commands:
                _variable(survey, surroundings, variable, region)


def _asset(survey: Survey, surroundings: Surroundings, call: Call) -> None:
    kind, given = _ASSET_COMMANDS[call.key], call.arguments.name
    for name, node in values.items(given, call.region):
        if name is None:
            survey.need(node, call.region, kind, survey.document.text(node), Status.UNCHECKED, COMPUTED)
        elif surroundings.has_asset(kind, name):
            survey.need(node, call.region, kind, name, Status.PRESENT)
        else:
            remedy = _REMEDIES.get(kind) or f"Create it with Set-Sma{kind.title()}."
            survey.need(node, call.region, kind, name, Status.TO_SET_UP, remedy)


def _account(survey: Survey, surroundings: Surroundings, call: Call) -> None:
    remedy = "If it means this installation, add it to AutomationAccountAliases. Otherwise install Azure's module."
    for name, node in values.items(call.arguments.get("automationaccountname"), call.region):
        if name is None:
            survey.need(node, call.region, Kind.ACCOUNT, survey.document.text(node), Status.UNCHECKED, remedy)
        elif surroundings.has_asset(Kind.ACCOUNT, name):
            survey.need(node, call.region, Kind.ACCOUNT, name, Status.PRESENT)
        else:
            survey.need(node, call.region, Kind.ACCOUNT, name, Status.TO_SET_UP, remedy)


def _endpoint(survey: Survey, surroundings: Surroundings, call: Call) -> None:
    remedy = "If this installation has replaced that server, add it to EndpointAliases, with 'sma config'."
    for text, node in values.items(call.arguments.get("webserviceendpoint"), call.region):
        if text is None:
            survey.need(node, call.region, Kind.ENDPOINT, survey.document.text(node), Status.UNCHECKED, remedy)
        elif text and not names_this_installation(text, lambda name: surroundings.has_asset(Kind.ENDPOINT, name)):
            survey.need(node, call.region, Kind.ENDPOINT, host_of(text) or text, Status.TO_SET_UP, remedy)


def _computers(survey: Survey, surroundings: Surroundings, call: Call) -> None:
    for name, node in call.targets:
        is_ssh = name is not None and (name.lower().startswith("ssh:") or surroundings.hosts.is_reached_by_ssh(name))
        status = Status.NEEDS_POWERSHELL if is_ssh or call.arguments.has("hostname") else Status.NEEDS_WINDOWS
        remedy = "Let each accept PowerShell remoting from here, over WinRM or SSH."
        survey.need(node, call.region, Kind.COMPUTER, name or survey.document.text(node), status, remedy)
    if not call.targets and call.routine is None:
        for name, node in values.items(call.arguments.get("computername"), call.region):
            survey.need(node, call.region, Kind.COMPUTER, name or survey.document.text(node), Status.REMOTE)


def _variable(survey: Survey, surroundings: Surroundings, variable: nodes.Variable, region: Region) -> None:
    name = variable.name.lower()
    if variable.qualifier == "env":
        if is_windows_path(path := surroundings.session.job.environment.get(name) or ""):
            _drive(survey, surroundings, path, variable, region)
    elif name in ("pshome", "profile") and variable.qualifier is None and not _is_assigned(name, region):
        remedy = "smaflow is no installation of PowerShell. Write the path out."
        survey.need(variable, region, Kind.FEATURE, f"${name.upper()}", Status.MISSING, remedy)


def _is_assigned(name: str, region: Region | None) -> bool:
    while region and name not in region.assigned:
        region = region.outer
    return region is not None


def _drive(survey: Survey, surroundings: Surroundings, path: str, node: nodes.Node, region: Region) -> None:
    root = ntpath.splitdrive(path)[0]
    root = root.upper() if root.endswith(":") else root
    try:
        locate(surroundings.session, path)
    except PSError:
        remedy = f"Map it to a folder with {PATH_MAP}, such as '{root}=/srv/data'."
        survey.need(node, region, Kind.DRIVE, root, Status.TO_SET_UP, remedy)
    else:
        survey.need(node, region, Kind.DRIVE, root, Status.PRESENT)
