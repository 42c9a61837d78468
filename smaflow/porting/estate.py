"""Checking files and folders."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from grammar.decoding import read_source
from grammar.diagnostics import Diagnostic, SourceError
from grammar.source import Source
from interpreter.linking import Candidates, folder_candidates
from smaflow.porting.checking import check_sources, refused
from smaflow.porting.model import Kind, Need, Report, Status
from smaflow.porting.surroundings import Surroundings


def check_paths(
    paths: Iterable[str], surroundings: Surroundings, candidates_in: Callable[[Path], Candidates] = folder_candidates
) -> list[Report]:
    """A report on each file, and on each script in or below each folder. A file that cannot be read is `invalid`."""
    reports: dict[str, Report | None] = {}
    folders: dict[str, list[Source]] = {}
    seen: set[str] = set()
    for path, problem in files_in(paths):
        path = os.path.normpath(path)
        if os.path.abspath(path) not in seen:
            seen.add(os.path.abspath(path))
            reports[path] = None
            try:
                folders.setdefault(os.path.dirname(path), []).append(_read(path, problem))
            except SourceError as error:
                reports[path] = refused(path, error.diagnostics)
    for folder, sources in folders.items():
        reports |= {each.path: each for each in check_sources(sources, candidates_in(Path(folder)), surroundings)}
    return _with_strays_explained([report for report in reports.values() if report])


def files_in(paths: Iterable[str], endings: tuple[str, ...] = (".ps1",)) -> Iterator[tuple[str, str]]:
    """Each path, with what is wrong if it is a folder that cannot be listed."""
    for path in map(os.path.normpath, paths):
        if not os.path.isdir(path):
            yield path, ""
            continue
        errors: list[OSError] = []
        for folder, below, names in os.walk(path, onerror=errors.append):
            below[:] = sorted(name for name in below if not name.startswith("."))
            yield from ((os.path.join(folder, name), "") for name in sorted(names) if name.lower().endswith(endings))
        yield from ((error.filename, f"cannot list this folder: {error.strerror}") for error in errors)


def _read(path: str, problem: str) -> Source:
    require_file(path, problem)
    return read_source(path)


def require_file(path: str, problem: str) -> None:
    if os.path.exists(path) and not os.path.isfile(path):  # Reading a pipe would wait for ever.
        message, remedy = problem or "this is not a regular file", "Check the path and your right to read it."
        raise SourceError(Diagnostic(Source(path, ""), 0, 0, message, remedy, "unreadable-file"))


def _with_strays_explained(reports: list[Report]) -> list[Report]:
    """Say where a missing command is, if it is a checked runbook in another folder."""
    homes = {report.name.lower(): report for report in reversed(reports) if not report.errors}

    def explained(need: Need) -> Need:
        home = homes.get(need.name.lower()) if (need.kind, need.status) == (Kind.COMMAND, Status.MISSING) else None
        if home is None or os.path.dirname(home.path) == os.path.dirname(need.position.file):
            return need
        remedy = f"It is in another folder, as {home.path}. Publish it, or move it beside its caller."
        return need._replace(kind=Kind.RUNBOOK, remedy=remedy)

    return [report._replace(needs=tuple(map(explained, report.needs))) for report in reports]
