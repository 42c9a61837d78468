"""An import: every file is read, and then what they hold is stored, each thing after those that it needs."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from grammar.decoding import read_source
from grammar.diagnostics import SourceError
from runtime.errors import NotFound, Refused, Unreadable
from runtime.installation import Installation
from runtime.settings import Settings
from smaflow.porting.estate import files_in, require_file
from smaflow.porting.transfer import assets, runbooks, schedules, smart
from smaflow.porting.transfer.files import read_bytes
from smaflow.porting.transfer.manifest import MANIFEST, MAX_MANIFEST_BYTES, is_exported_draft, read_manifest
from smaflow.porting.transfer.model import Action, Done, Item, Result, Target

_ENDINGS = (".ps1", ".xml", ".zip", MANIFEST)
_FAULTS = (SourceError, Refused, NotFound, Unreadable)
"""Those of one file or entry. A database that fails ends the import."""

_Step = Callable[[Target, Any], Done]
_BEFORE_RUNBOOKS: dict[str, _Step] = {
    "connection type": assets.import_connection_type,
    "module": assets.import_archive,
    "variable": assets.import_variable,
    "credential": assets.import_credential,
    "certificate": assets.import_certificate,
    "connection": assets.import_connection,
}
_AFTER_RUNBOOKS: dict[str, _Step] = {
    "settings": runbooks.import_settings,
    "schedule": schedules.import_schedule,
    "link": schedules.import_link,
}


def import_paths(target: Target, paths: Iterable[str], zone: str | None = None) -> list[Result]:
    """A result for each file, or for each thing in it. `zone` is that of the times in SMART exports."""
    found = list(_read_all(list(paths), zone))
    items = [each for each in found if isinstance(each, Item)]
    results = [each for each in found if isinstance(each, Result)]
    results += _store(target, items, _BEFORE_RUNBOOKS, results)
    results += _store_texts(target, [each for each in items if isinstance(each.content, runbooks.Text)])
    results += _store(target, items, _AFTER_RUNBOOKS, results)
    return sorted(results, key=lambda each: each.path)


@contextmanager
def scratch_copy(installation: Installation) -> Iterator[Installation]:
    """For a dry run, which is so a real one in all but its effect."""
    from smaflow.rehearsal.assets import copy_installation

    with tempfile.TemporaryDirectory(prefix="smaflow-") as home:
        copy_installation(installation, Path(home))
        with Installation(Settings(Path(home))) as copy:
            yield copy


def _read_all(paths: list[str], zone: str | None) -> Iterator[Item | Result]:
    named = set(map(os.path.normpath, paths))
    distinct = {os.path.abspath(path): (os.path.normpath(path), problem) for path, problem in files_in(paths, _ENDINGS)}
    for _, (path, problem) in sorted(distinct.items()):
        try:
            require_file(path, problem)
            if path not in named and (module := _module_around(path, named)):
                yield Result(
                    path, "file", "", Action.SKIPPED, f"It is part of the module {module}. Import that as a zip."
                )
            else:
                yield from _read(path, zone)
        except smart.NotAnExport as error:
            yield Result(path, "file", "", Action.FAILED if path in named else Action.SKIPPED, f"{path}: {error}")
        except _FAULTS as error:
            yield Result(path, "file", "", Action.FAILED, str(error))


def _module_around(path: str, named: set[str]) -> str | None:
    """A module's own scripts are not runbooks."""
    for folder in Path(path).parents:
        if str(folder) in named:
            break
        if any((folder / f"{folder.name}{ending}").is_file() for ending in (".psd1", ".psm1")):
            return folder.name
    return None


def _read(path: str, zone: str | None) -> Iterator[Item | Result]:
    match Path(path).suffix.lower():
        case ".ps1":
            text = runbooks.Text(read_source(path), is_exported_draft(path))
            yield Item(path, "draft" if text.is_draft else "runbook", Path(path).stem, text)
        case ".xml":
            yield from smart.read_export(path, read_bytes(path, smart.MAX_XML_BYTES), zone)
        case ".zip":
            yield Item(path, "module", name := assets.module_name(path), (path, name))
        case ".json":
            yield from read_manifest(path, read_bytes(path, MAX_MANIFEST_BYTES))
        case _ if os.path.exists(path):
            raise Refused(f"{path} is not a .ps1 file, a SMART .xml export, a module's .zip or a {MANIFEST}.")
        case _:
            raise Refused(f"There is no file or folder {path}.")


def _store(target: Target, items: list[Item], steps: dict[str, _Step], earlier: list[Result]) -> Iterator[Result]:
    failed = {(each.kind, each.name.lower()) for each in earlier if each.action is Action.FAILED}
    for kind, step in steps.items():
        seen: set[str] = set()
        for item in (each for each in items if each.kind == kind):
            if lacking := [need for need, name in _needs(item).items() if (need, name.lower()) in failed]:
                yield item.ended(Done(Action.SKIPPED, f"Its {lacking[0]} was not imported."))
                continue
            try:  # Of several files that hold one thing, the first counts.
                done = step(target._replace(overwrite=()) if item.name.lower() in seen else target, item.content)
            except _FAULTS as error:
                done = Done(Action.FAILED, _located(item, error))
                failed.add((kind, item.name.lower()))
            seen.add(item.name.lower())
            yield item.ended(done)


def _needs(item: Item) -> dict[str, str]:
    """A link must not start an old version, or at an old time, because the new one failed."""
    if item.kind == "link":
        return {"runbook": item.content.runbook, "schedule": item.content.schedule}
    return {"runbook": item.name} if item.kind == "settings" else {}


def _store_texts(target: Target, items: list[Item]) -> Iterator[Result]:
    named: dict[str, list[Item]] = {}
    for item in items:
        try:
            definition = runbooks.define(target.host.installation, item.content)
            named.setdefault(definition.name.lower(), []).append(
                item._replace(name=definition.name, content=definition)
            )
        except _FAULTS as error:
            yield item.ended(Done(Action.FAILED, _located(item, error)))
    for texts in named.values():
        try:
            done = runbooks.import_texts(target, texts)
            yield from [item.ended(done[item.kind]) for item in texts]
        except _FAULTS as error:
            yield from (item.ended(Done(Action.FAILED, _located(item, error))) for item in texts)


def _located(item: Item, error: Exception) -> str:
    return str(error) if item.path in str(error) else f"{item.path}: the {item.kind} '{item.name}': {error}"
