"""Importing a runbook's texts. Several files may speak of one runbook, so they are taken together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from cmdlets import CATALOG
from grammar.decoding import make_source
from grammar.source import Source
from runtime import authoring
from runtime.errors import Refused
from runtime.installation import Installation
from runtime.model import Actor, Runbook
from runtime.runbooks import Changes, Definition
from smaflow.porting.transfer.model import Action, Done, Target

_IMPORTER = "import by "
"""Starts the `modified_by` of a runbook whose draft came from a file, and so is not lost by being replaced."""


class Text(NamedTuple):
    path: str
    definition: Definition
    is_draft: bool = False
    """An export says that it was one. It is never published, and need not compile."""


def read_text(installation: Installation, path: str, source: Source, *, is_draft: bool = False) -> Text:
    definition = authoring.define(source, CATALOG) if is_draft else authoring.check(installation, CATALOG, source)
    return Text(path, definition, is_draft)


def import_texts(target: Target, texts: Sequence[Text]) -> tuple[Done, Done]:
    """What became of the runbook's main text, and of its draft. It is one transaction."""
    main, draft = (_agreed([text for text in texts if text.is_draft is is_draft]) for is_draft in (False, True))
    name, installation = texts[0].definition.name, target.host.installation
    with installation.database:
        installation.database.exclude(f"runbook {name.lower()}")
        if main and target.publish:
            done = _publish(target, main)
        elif main and not draft:
            done = _save_draft(target, main)
        elif main and _holds(installation, installation.runbooks.get(name), "published_id", main):
            done = Done(Action.UNCHANGED)
        else:
            done = Done(Action.SKIPPED, "It has a newer draft, so only --publish brings it in.")
        return done, _save_draft(target, draft) if draft else done


def configure(target: Target, name: str, changes: Changes) -> Done:
    runbooks, actor = target.host.installation.runbooks, target.host.actor
    with target.host.installation.database:
        target.host.installation.database.exclude(f"runbook {name.lower()}")
        runbook = runbooks.find(name)
        if changes.items() <= settings_of(runbook).items():
            return Done(Action.UNCHANGED)
        runbooks.configure(runbook, _importer(target) if _was_imported(runbook) else actor, **changes)
    return Done(Action.UPDATED)


def settings_of(runbook: Runbook) -> Changes:
    from runtime.model import Logs

    return Changes(
        description=runbook.description,
        tags=runbook.tags,
        log_verbose=bool(runbook.logs & Logs.VERBOSE),
        log_debug=bool(runbook.logs & Logs.DEBUG),
        log_progress=bool(runbook.logs & Logs.PROGRESS),
        pinned_to=runbook.pinned_to,
        concurrency=runbook.concurrency,
    )


def _agreed(texts: Sequence[Text]) -> Definition | None:
    if len({text.definition.text.strip() for text in texts}) > 1:
        paths = " and ".join(text.path for text in texts)
        raise Refused(f"{paths} define this runbook differently, so none was imported. Give only one of them.")
    return texts[0].definition if texts else None


def _publish(target: Target, definition: Definition) -> Done:
    installation = target.host.installation
    old = installation.runbooks.get(definition.name)
    if _holds(installation, old, "published_id", definition):
        return Done(Action.UNCHANGED)
    note = "" if _holds(installation, old, "draft_id", definition) else _displace_draft(target, old)
    runbook = installation.runbooks.save_draft(definition, _importer(target))
    runbook = installation.runbooks.publish(runbook, definition, _importer(target))
    number = installation.runbooks.version(runbook.published_id or "").number
    return Done(Action.PUBLISHED, f"Version {number}.{note}")


def _save_draft(target: Target, definition: Definition) -> Done:
    installation = target.host.installation
    old = installation.runbooks.get(definition.name)
    if _holds(installation, old, "draft_id", definition):
        return Done(Action.UNCHANGED)
    if old and _holds(installation, old, "published_id", definition):
        if old.draft_id is None:
            return Done(Action.UNCHANGED)
        if not _may_lose_draft(target, old):
            return Done(Action.UNCHANGED, "It is the published version. The draft that was edited here stays.")
        installation.runbooks.discard_draft(old, _importer(target))
        return Done(Action.UPDATED, "It is the published version, so the draft was discarded.")
    note = _displace_draft(target, old)
    installation.runbooks.save_draft(definition, _importer(target))
    return Done(Action.UPDATED if old else Action.CREATED, f"As a draft.{note}")


def _displace_draft(target: Target, runbook: Runbook | None) -> str:
    if runbook is None or runbook.draft_id is None:
        return ""
    if not _may_lose_draft(target, runbook):
        raise Refused(
            f"'{runbook.name}' has an unpublished draft, last changed by {runbook.modified_by}. "
            f"'sma runbook show {runbook.name} --draft --text' prints it, and '--overwrite drafts' replaces it."
        )
    return " It replaced an earlier draft."


def _may_lose_draft(target: Target, runbook: Runbook) -> bool:
    return _was_imported(runbook) or "drafts" in target.overwrite


def _was_imported(runbook: Runbook) -> bool:
    return runbook.modified_by.startswith(_IMPORTER)


def _importer(target: Target) -> Actor:
    return Actor(_IMPORTER + target.host.actor.name)


def _holds(installation: Installation, runbook: Runbook | None, version: str, definition: Definition) -> bool:
    if runbook is None or (id := getattr(runbook, version)) is None:
        return False
    return make_source("", installation.runbooks.text(installation.runbooks.version(id))).text == definition.text
