"""One web page that needs no other file and no network."""

from __future__ import annotations

import os
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.resources import files

import jinja2

from smaflow.porting.codes import SUMMARIES
from smaflow.porting.model import Report, Verdict, rank
from smaflow.porting.reports import graph
from smaflow.porting.reports.text import counted

MEANINGS = {
    Verdict.READY: "Runs with what smaflow has",
    Verdict.NEEDS_POWERSHELL: "Runs once PowerShell and its modules are installed",
    Verdict.NEEDS_WINDOWS: "Has steps for a Windows computer",
    Verdict.MISSING: "Calls something that nothing supplies",
    Verdict.INVALID: "Would be refused before it runs",
}


def as_page(reports: Sequence[Report]) -> str:
    folder = files(__package__) / "templates"
    template, style, script = ((folder / f"report.{each}").read_text("utf-8") for each in ("html", "css", "js"))
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    root = ""
    with suppress(ValueError):  # Some are relative and some absolute.
        root = os.path.commonpath([os.path.dirname(report.path) for report in reports])
    environment.filters["short"] = lambda path: path.removeprefix(root + os.sep) if root else path
    return environment.from_string(template).render(
        reports=reports,
        root=root,
        numbers={report.path: number for number, report in enumerate(reports)},
        by_path={report.path: report for report in reports},
        meanings=MEANINGS,
        verdicts=Counter(report.verdict for report in reports),
        codes=Counter(advice.code for report in reports for advice in report.advice).most_common(),
        summaries=SUMMARIES,
        blockers=rank(reports),
        drawings=graph.drawings(reports),
        box_height=graph.BOX_HEIGHT,
        counted=counted,
        style=style,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
