"""Importing a runbook's texts. Several files may speak of one runbook, so they are taken together."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from cmdlets import CATALOG
from grammar.decoding import check_size, make_source
from grammar.outline import outline
from grammar.parser import parse
from grammar.source import Source
from interpreter.linking import WORKFLOW_DEFINITION
from interpreter.threads import on_deep_stack
from runtime import authoring
from runtime.errors import Refused
from runtime.installation import Installation
from runtime.model import Actor, Logs, Runbook
from runtime.runbooks import Changes, Definition, source_of
from smaflow.porting.transfer import entries
from smaflow.porting.transfer.model import UNCHANGED, Action, Done, Item, Target

_IMPORTER = "import by "
"""Starts the `modified_by` of a runbook whose draft came from a file, and so is not lost by being replaced."""


class Text(NamedTuple):
    source: Source
    is_draft: bool = False
    """An export says that it was one. It is never published, and need not compile."""
    name: str | None = None
    """The runbook's, if the file states it."""


def define(installation: Installation, text: Text) -> Definition:
    source = text.source
    check_size(source.name, len(source.text))
    found = authoring.define(source, CATALOG) if text.is_draft else authoring.check(installation, CATALOG, source)
    if text.name is not None and found.name.lower() != text.name.lower():
        raise Refused(f"Its text defines '{found.name}'. Give the runbook and its workflow one name.")
    return found


def import_texts(target: Target, items: Sequence[Item]) -> dict[str, Done]:
    """Store one runbook's definitions in one transaction. The results are by kind: its main text, and its draft."""
    main, draft = (_agreed([item for item in items if item.kind == kind]) for kind in ("runbook", "draft"))
    name, installation = items[0].name, target.host.installation
    with installation.database:
        installation.database.exclude(f"runbook {name.lower()}")
        old = installation.runbooks.get(name)
        if main and target.publish:
            done = _publish(target, main, draft)
        elif main and not draft:
            done = _save_draft(target, main)
        elif main and _holds(installation, old and old.published_id, main):
            done = UNCHANGED
        else:
            done = Done(Action.SKIPPED, "It has a newer draft, so only --publish brings it in.")
        if main and done.action is not Action.UNCHANGED and (others := _other_workflows(main)):
            hint = f"Only it can call {others}: to be started or shared, a workflow needs a file of its own."
            done = done._replace(note=f"{done.note} {hint}")
        return {"runbook": done, "draft": _save_draft(target, draft, is_draft=True) if draft else done}


def _other_workflows(definition: Definition) -> str:
    if not definition.is_workflow or len(re.findall(WORKFLOW_DEFINITION, definition.text)) < 2:
        return ""  # Which spares nearly every file a second parse.
    found = on_deep_stack(lambda: outline(parse(source_of(definition.name, definition.text))))
    return ", ".join(each.name for each in found.workflows if each.name.lower() != definition.name.lower())


def import_settings(target: Target, entry: entries.Settings) -> Done:
    installation = target.host.installation
    changes: Any = entry.model_dump(exclude_unset=True, exclude={"name"})
    with installation.database:
        runbook = installation.runbooks.find(entry.name)
        installation.database.exclude(f"runbook {runbook.name.lower()}")
        runbook = installation.runbooks.find(runbook.id)
        if not (changed := [name for name, value in settings_of(runbook).items() if changes.get(name, value) != value]):
            return UNCHANGED
        actor = _importer(target) if _was_imported(runbook) else target.host.actor
        installation.runbooks.configure(runbook, actor, **changes)
    return Done(Action.UPDATED, f"It set {', '.join(changed)}.")


def settings_of(runbook: Runbook) -> Changes:
    return Changes(
        description=runbook.description,
        tags=runbook.tags,
        log_verbose=bool(runbook.logs & Logs.VERBOSE),
        log_debug=bool(runbook.logs & Logs.DEBUG),
        log_progress=bool(runbook.logs & Logs.PROGRESS),
        pinned_to=runbook.pinned_to,
        concurrency=runbook.concurrency,
    )


def _agreed(items: Sequence[Item]) -> Definition | None:
    if len({item.content.text.strip() for item in items}) > 1:
        paths = " and ".join(item.path for item in items)
        raise Refused(f"{paths} define '{items[0].name}' differently, so none was imported. Give only one of them.")
    return items[0].content if items else None


def _publish(target: Target, definition: Definition, draft: Definition | None) -> Done:
    installation = target.host.installation
    old = installation.runbooks.get(definition.name)
    if _holds(installation, old and old.published_id, definition):
        return UNCHANGED
    is_in_files = any(_holds(installation, old and old.draft_id, each) for each in (definition, draft) if each)
    note = "" if is_in_files else _displace_draft(target, old)
    runbook = installation.runbooks.save_draft(definition, _importer(target))
    runbook = installation.runbooks.publish(runbook, definition, _importer(target))
    number = installation.runbooks.version(runbook.published_id or "").number
    return Done(Action.PUBLISHED, f"Version {number}.{note}")


def _save_draft(target: Target, definition: Definition, *, is_draft: bool = False) -> Done:
    installation = target.host.installation
    old = installation.runbooks.get(definition.name)
    if _holds(installation, old and old.draft_id, definition):
        return UNCHANGED
    if old and not is_draft and _holds(installation, old.published_id, definition):
        if old.draft_id is None:
            return UNCHANGED
        if not _may_lose_draft(target, old):
            return Done(Action.UNCHANGED, "It is the published version. The draft that was edited here stays.")
        installation.runbooks.discard_draft(old, _importer(target))
        return Done(Action.UPDATED, "It is the published version, so the draft was discarded.")
    note = _displace_draft(target, old)
    installation.runbooks.save_draft(definition, _importer(target))
    is_new = old is None or (is_draft and old.draft_id is None)
    return Done(Action.CREATED if is_new else Action.UPDATED, f"As a draft.{note}")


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


def _holds(installation: Installation, version_id: str | None, definition: Definition) -> bool:
    if version_id is None:
        return False
    stored = installation.runbooks.text(installation.runbooks.version(version_id))
    return make_source("", stored).text == definition.text
