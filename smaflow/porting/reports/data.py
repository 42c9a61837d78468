"""For programs: JSON, and SARIF 2.1.0 for code review tools."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import PurePath
from typing import Any
from urllib.parse import quote_from_bytes

from grammar.source import Position
from smaflow.porting.codes import SUMMARIES
from smaflow.porting.model import Need, Remark, Report, Status

_STATUS_SUMMARIES = {
    Status.TO_SET_UP: "An asset or a drive has to be set up",
    Status.NEEDS_POWERSHELL: "This needs a real PowerShell",
    Status.NEEDS_WINDOWS: "This needs a Windows computer",
    Status.MISSING: "Nothing supplies this",
    Status.INVALID: "A child runbook would be refused",
}


def as_object(report: Report) -> dict[str, Any]:
    return {
        "path": report.path,
        "verdict": report.verdict,
        "name": report.name,
        "errors": [_remark(error) for error in report.errors],
        "warnings": [_remark(advice) for advice in report.advice],
        "needs": [_need(need) for need in report.needs],
        "children": [child._asdict() for child in report.children],
    }


def _place(position: Position) -> dict[str, Any]:
    return {"path": position.file, "line": position.line, "column": position.column}


def _remark(remark: Remark) -> dict[str, Any]:
    return {"code": remark.code, **_place(remark.position), "message": remark.message, "remedy": remark.remedy}


def _need(need: Need) -> dict[str, Any]:
    what = {"kind": need.kind, "name": need.name, "status": need.status, "module": need.module or None}
    return {**what, **_place(need.position), "remedy": need.remedy}


def as_sarif(reports: Sequence[Report]) -> str:
    found = dict.fromkeys(finding for report in reports for finding in _findings(report))  # Callers share children.
    summaries = {str(code): text for code, text in (*SUMMARIES.items(), *_STATUS_SUMMARIES.items())}
    rules = [
        {"id": code, "shortDescription": {"text": summaries.get(code, "The runbook would be refused")}}
        for code in sorted({code for code, *_ in found})
    ]
    run = {
        "tool": {"driver": {"name": "smaflow", "version": version("smaflow"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "artifacts": [{"location": _uri(each.path), "properties": {"verdict": each.verdict}} for each in reports],
        "results": [_result(*finding) for finding in found],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _findings(report: Report) -> Iterator[tuple[str, str, Position, str]]:
    for level, remarks in (("error", report.errors), ("warning", report.advice)):
        yield from ((each.code, level, each.position, f"{each.sentence} {each.remedy}") for each in remarks)
    for need in report.needs:
        if need.status.blocks:
            level = "warning" if need.status.severity >= Status.MISSING.severity else "note"
            yield need.status, level, need.position, f"Needs the {need.kind} {need.name}. {need.remedy}"


def _result(code: str, level: str, position: Position, text: str) -> dict[str, Any]:
    region = {"startLine": position.line, "startColumn": position.column}
    location = {"physicalLocation": {"artifactLocation": _uri(position.file), "region": region}}
    plain = text.replace("[", "\\[").replace("]", "\\]")  # A pair of brackets would start a link.
    return {"ruleId": code, "level": level, "message": {"text": plain}, "locations": [location]}


def _uri(path: str) -> dict[str, str]:
    pure = PurePath(path)
    relative = quote_from_bytes(pure.as_posix().encode(errors="surrogateescape"))
    return {"uri": pure.as_uri() if pure.is_absolute() else relative}
