"""Runbooks as text and as JSON."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from runtime.model import Logs, Parameter, Runbook, Version
from smaflow.cli.listing import columns, iso, local
from smaflow.cli.terminal import one_line

CELLS: dict[str, Callable[[Runbook], object]] = {
    "NAME": lambda runbook: runbook.name,
    "TYPE": lambda runbook: runbook.kind,
    "STATE": lambda runbook: runbook.state,
    "MODIFIED": lambda runbook: local(runbook.modified_at),
    "TAGS": lambda runbook: one_line(runbook.tags, 40),
    "DESCRIPTION": lambda runbook: one_line(runbook.description, 60),
}


def settings(runbook: Runbook) -> list[str]:
    facts = [
        ("Runbook", runbook.name),
        ("Id", runbook.id),
        ("Type", runbook.kind),
        ("State", runbook.state),
        ("Description", runbook.description),
        ("Tags", runbook.tags),
        ("Logs", ", ".join(str(each.name).lower() for each in Logs(runbook.logs))),
        ("Worker", runbook.pinned_to or "any"),
        ("Concurrency", str(runbook.concurrency or "no limit")),
        ("Modified", f"{local(runbook.modified_at)} by {runbook.modified_by}"),
    ]
    return columns([fact for fact in facts if fact[1]])


def as_text(runbook: Runbook, versions: list[Version], shown: Version) -> str:
    lines = settings(runbook)
    if shown.parameters:
        rows = [(f"-{each.name}", each.type, _requirement(each), each.help) for each in shown.parameters]
        lines += ["", f"Parameters of version {shown.number}", *columns(rows, indent="  ")]
    history = [(str(each.number), _role(runbook, each), local(each.modified_at), each.id) for each in versions]
    return "\n".join([*lines, "", "Versions", *columns(history, indent="  ")])


def runbook_object(runbook: Runbook) -> dict[str, Any]:
    return {
        "RunbookID": runbook.id,
        "RunbookName": runbook.name,
        "RunbookType": runbook.kind,
        "State": runbook.state,
        "Description": runbook.description,
        "Tags": runbook.tag_list,
        **{f"Log{str(each.name).capitalize()}": bool(runbook.logs & each) for each in Logs},
        "RunbookWorker": runbook.pinned_to or None,
        "Concurrency": runbook.concurrency,
        "CreationTime": iso(runbook.created_at),
        "LastModifiedTime": iso(runbook.modified_at),
        "LastModifiedBy": runbook.modified_by,
    }


def details_object(runbook: Runbook, versions: list[Version], shown: Version) -> dict[str, Any]:
    return runbook_object(runbook) | {
        "Versions": [_version_object(runbook, each) for each in versions],
        "VersionNumber": shown.number,
        "Parameters": [
            {name.capitalize(): value for name, value in each._asdict().items()} for each in shown.parameters
        ],
    }


def _version_object(runbook: Runbook, version: Version) -> dict[str, Any]:
    return {
        "RunbookVersionID": version.id,
        "VersionNumber": version.number,
        "Role": _role(runbook, version),
        "LastModifiedTime": iso(version.modified_at),
    }


def _role(runbook: Runbook, version: Version) -> str:
    return "Draft" if version.is_draft else "Published" if version.id == runbook.published_id else "Earlier"


def _requirement(parameter: Parameter) -> str:
    need = "mandatory" if parameter.mandatory else f"= {parameter.default}" if parameter.default else "optional"
    return f"{need}, one of {', '.join(parameter.choices)}" if parameter.choices else need
