"""Runbooks in the store, each with a draft, a published version, or both. Names ignore case."""

from __future__ import annotations

import json
import re
import uuid
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypedDict, Unpack

from grammar.source import Source
from runtime.database import Database, Topic
from runtime.errors import Conflict, NotFound, Refused
from runtime.fencing import check_actor
from runtime.jobs.saved import Inputs, digest_of, store_source
from runtime.jobs.store import Jobs
from runtime.jobs.submitting import NO_TERMS, Terms
from runtime.model import Actor, Job, Logs, Parameter, Runbook, Version
from runtime.texts import is_storable
from runtime.workers import check_worker_name

MAX_TEXT_LENGTH = 512
"""Of a description, and of all tags together."""
MAX_CONCURRENCY = 100_000
_NAME = re.compile(r"[^\W\d_][\w-]{0,63}")


class Definition(NamedTuple):
    """A runbook's text, and what `runtime.authoring` has read from it."""

    name: str
    is_workflow: bool
    text: str
    parameters: Sequence[Parameter] = ()
    calls: Sequence[str] = ()


class Bundle(NamedTuple):
    """All that a job would start from."""

    runbook: Runbook
    version: Version
    sources: list[Source]
    """The version's own, then those of the published runbooks that it can reach."""


class Changes(TypedDict, total=False):
    description: str
    tags: str
    log_verbose: bool
    log_debug: bool
    log_progress: bool
    pinned_to: str
    concurrency: int | None


class Runbooks:
    def __init__(self, database: Database, jobs: Jobs) -> None:
        self._database = database
        self._jobs = jobs

    # Reading

    def all(self) -> list[Runbook]:
        return list(map(_runbook, self._database.rows("list_runbooks")))

    def get(self, name_or_id: str) -> Runbook | None:
        rows = self._database.rows("find_runbook", key=name_or_id.lower()) if name_or_id.isprintable() else []
        return _runbook(rows[0]) if rows else None

    def find(self, name_or_id: str) -> Runbook:
        if (runbook := self.get(name_or_id)) is None:
            from interpreter.errors import nearest

            hint = nearest(name_or_id, (each.name for each in self.all())) or " 'sma runbook list' shows them."
            raise NotFound(f"There is no runbook named '{name_or_id}'.{hint}")
        return runbook

    def versions(self, runbook: Runbook) -> list[Version]:
        """Oldest first."""
        return list(map(_version, self._database.rows("list_versions", runbook_id=runbook.id)))

    def version(self, id: str) -> Version:
        rows = self._database.rows("get_version", id=id.lower()) if id.isprintable() else []
        if not rows:
            raise NotFound(f"No version of any runbook has the id '{id}'.")
        return _version(rows[0])

    def text(self, version: Version) -> str:
        rows = self._database.rows("get_source", digest=version.digest)
        if not rows:
            raise NotFound("That version of the runbook has been replaced or removed.")
        return str(rows[0][0])

    def published_workflow(self, name: str) -> list[Source]:
        """The source of the workflow, if there is one: `Candidates` for linking."""
        return [found.sources[0] for found in self._look_up([name]) if found.runbook.is_workflow]

    def bundle(self, name_or_id: str, *, draft: bool = False) -> Bundle:
        found = self._look_up([name_or_id], draft=draft)
        if not (found := found or self._look_up([name := self.find(name_or_id).name], draft=draft)):
            remedy = "'sma runbook edit' makes one." if draft else "'sma runbook publish' publishes its draft."
            raise Refused(f"The runbook '{name}' has no {'draft' if draft else 'published version'}. {remedy}")
        main = found[0]
        seen = {_called_as(main.runbook)}
        while calls := sorted({call for each in found for call in each.version.calls} - seen):
            seen.update(calls)
            named = self._look_up(sorted({call.removesuffix(".ps1") for call in calls}))
            found = [each for each in named if _called_as(each.runbook) in calls]
            main.sources.extend(each.sources[0] for each in found)
        return main

    def _look_up(self, names: list[str], *, draft: bool = False) -> list[Bundle]:
        asked = [{"folded_name": name.lower()} for name in names if name.isprintable()]
        rows = [
            row for rows in self._database.rows_each("get_draft" if draft else "get_published", asked) for row in rows
        ]
        runbooks = [_runbook(row[: len(Runbook._fields)]) for row in rows]
        return [
            Bundle(runbook, _version(row[len(runbook) : -1]), [source_of(runbook.name, row[-1])])
            for runbook, row in zip(runbooks, rows, strict=True)
        ]

    # Changing

    def save_draft(
        self,
        definition: Definition,
        actor: Actor,
        *,
        create: bool = True,
        replace: bool = True,
        overwrite: bool = True,
        tags: str | None = None,
        seen: str | None = None,
    ) -> Runbook:
        """`create` allows a new runbook, `replace` one that exists, and `overwrite` the loss of its present draft.

        `seen` is the digest of the text that was edited. If that is no longer the latest, it raises Conflict.
        """
        name = definition.name
        if not _NAME.fullmatch(name):
            raise Refused(f"'{name}' cannot name a runbook. Use a letter, then up to 63 letters, digits, _ or -.")
        _check({"tags": tags or ""})
        if not is_storable(definition.text):
            raise Refused(f"The text of '{name}' has a NUL or half a surrogate pair, so it cannot be stored.")
        with self._database:
            self._database.exclude(f"runbook {name.lower()}")
            check_actor(self._database, actor)
            runbook = self.get(name) if create else self.find(name)
            if runbook is None:
                runbook = Runbook(str(uuid.uuid4()), name, definition.is_workflow)
                self._database.write("add_runbook", runbook._asdict() | {"folded_name": name.lower()})
            elif not replace:
                raise Conflict(f"The runbook '{runbook.name}' exists. Edit-SmaRunbook gives it a new draft.")
            runbook = self._lock(runbook, seen)
            if runbook.is_workflow != definition.is_workflow:
                kind = "workflow" if runbook.is_workflow else "script"
                raise Refused(f"The runbook '{runbook.name}' is a {kind}, and must stay one. Remove it first.")
            if runbook.draft_id and not overwrite:
                raise Refused(f"The runbook '{runbook.name}' has a draft already. -Overwrite replaces it.")
            draft = self._store(definition, runbook.draft_id or str(uuid.uuid4()), is_draft=True)
            if runbook.draft_id:
                self._database.write("save_version", draft)
            else:
                [(last,)] = self._database.rows("get_last_version_number", runbook_id=runbook.id)
                self._database.write("add_version", draft | {"runbook_id": runbook.id, "number": (last or 0) + 1})
            tags = runbook.tags if tags is None else tags
            return self._save(runbook._replace(draft_id=draft["id"], tags=tags), actor)

    def publish(self, runbook: Runbook, checked: Definition, actor: Actor) -> Runbook:
        """`checked` is what `runtime.authoring.check` made of the draft."""
        with self._database:
            check_actor(self._database, actor)
            runbook = self._lock(runbook)
            if runbook.draft_id is None or self.version(runbook.draft_id).digest != digest_of(checked.text):
                raise Refused(f"The draft of '{runbook.name}' changed while it was being published. Publish it again.")
            self._database.write("save_version", self._store(checked, runbook.draft_id, is_draft=False))
            return self._save(runbook._replace(draft_id=None, published_id=runbook.draft_id), actor)

    def discard_draft(self, runbook: Runbook, actor: Actor, *, seen: str | None = None) -> Runbook:
        with self._database:
            check_actor(self._database, actor)
            runbook = self._lock(runbook, seen)
            if runbook.draft_id is None or runbook.published_id is None:
                lacks = "no draft" if runbook.draft_id is None else "nothing but its draft. Remove the runbook instead"
                raise Refused(f"The runbook '{runbook.name}' has {lacks}.")
            self._database.write("delete_version", {"id": runbook.draft_id})
            return self._save(runbook._replace(draft_id=None), actor)

    def configure(self, runbook: Runbook, actor: Actor, **changes: Unpack[Changes]) -> Runbook:
        """A new pin or limit also holds for the runbook's jobs that are waiting."""
        _check(changes)
        # It changes many jobs' rows, which their workers lock in orders of their own. So it may be a deadlock's victim.
        return self._database.insist(self._configure, runbook, actor, changes)

    def _configure(self, runbook: Runbook, actor: Actor, changes: Changes) -> Runbook:
        with self._database:
            self._database.exclude(_settings_of(runbook))
            check_actor(self._database, actor)
            old = self._lock(runbook)
            fields: dict[str, Any] = dict(changes)
            logs = sum(each for each in Logs if fields.pop(f"log_{each.name}".lower(), old.logs & each))
            new = old._replace(logs=logs, **fields)
            if where := _redirection(old, new):
                self._database.write("redirect_jobs", where | {"folded_name": new.name.lower(), "runbook_id": new.id})
                self._database.notify(Topic.WORK)
            return self._save(new, actor)

    def remove(self, runbook: Runbook, actor: Actor) -> None:
        """Its jobs keep their sources, and run on."""

        def remove() -> None:
            with self._database:
                self.configure(runbook, actor, concurrency=None)
                self._database.write("delete_runbook", {"id": runbook.id})

        self._database.insist(remove)

    def start(
        self,
        bundle: Bundle,
        parameters: bytes,
        actor: Actor,
        terms: Terms = NO_TERMS,
        context_id: str | None = None,
    ) -> Job:
        """Queue a job. `runtime.launching` checks and encodes the parameters."""
        if terms.worker:
            check_worker_name(terms.worker)
        with self._database:
            as_it_is_now = self._hold_later(bundle.runbook)
            runbook = as_it_is_now() if terms.worker else bundle.runbook
            if runbook.pinned_to and terms.worker.lower() not in ("", runbook.pinned_to.lower()):
                raise Refused(f"The runbook '{runbook.name}' runs only on the worker {runbook.pinned_to}.")
            job = new_job(bundle)._replace(
                context_id=context_id, lane=_lane(runbook), pinned_to=(terms.worker or runbook.pinned_to).lower()
            )
            inputs = Inputs(bundle.sources, runbook.name if runbook.is_workflow else None, "", parameters)
            job = self._jobs.submit(job, inputs, actor, terms).job
            # A pin or a limit may have changed since the bundle was read, and that could not redirect this job.
            if redirection := _redirection(runbook, as_it_is_now()):
                for statement in ("redirect_job", "redirect_children"):
                    self._database.write(statement, redirection | {"number": job.number})
                return self._jobs.refresh(job)
            return job

    def _hold_later(self, runbook: Runbook) -> Callable[[], Runbook]:
        """Like `hold`, in the same exchange as the transaction's next read. One that has been removed has no limit."""
        self._database.share(_settings_of(runbook))
        rows = self._database.rows_later("find_runbook", key=runbook.id)
        return lambda: next(map(_runbook, rows()), None) or runbook._replace(concurrency=None)

    def _lock(self, runbook: Runbook, seen: str | None = None) -> Runbook:
        runbook = _still_there(runbook, self._database.rows("lock_runbook", id=runbook.id))
        if seen is not None and seen != self.version(runbook.draft_id or runbook.published_id or "").digest:
            raise Conflict(f"{runbook.modified_by} has changed '{runbook.name}' since it was read.")
        return runbook

    def _save(self, runbook: Runbook, actor: Actor) -> Runbook:
        self._database.write("save_runbook", runbook._replace(modified_by=actor.name)._asdict())
        return self._lock(runbook)

    def _store(self, definition: Definition, id: str, *, is_draft: bool) -> dict[str, Any]:
        return {
            "id": id,
            "is_draft": is_draft,
            "digest": store_source(self._database, definition.text),
            "parameters": json.dumps(definition.parameters),
            "calls": json.dumps(definition.calls),
        }


def hold(database: Database, runbook: Runbook) -> Runbook:
    """The runbook as it is now. Until the transaction ends, it is neither configured nor removed."""
    database.share(_settings_of(runbook))
    return _still_there(runbook, database.rows("find_runbook", key=runbook.id))


def source_of(name: str, text: str) -> Source:
    """A stored runbook is a file in no folder."""
    return Source(f"{name}.ps1", text)


def new_job(bundle: Bundle) -> Job:
    runbook, version, _ = bundle
    logs = 0 if version.is_draft else runbook.logs
    return Job.new(runbook.name, runbook_id=runbook.id, version_id=version.id, is_test=version.is_draft, logs=logs)


def _settings_of(runbook: Runbook) -> str:
    return f"settings of {runbook.id}"


def _still_there(runbook: Runbook, rows: list[Any]) -> Runbook:
    if not rows:
        raise NotFound(f"The runbook '{runbook.name}' has been removed.")
    return _runbook(rows[0])


def _called_as(runbook: Runbook) -> str:
    return runbook.name.lower() + ("" if runbook.is_workflow else ".ps1")


def _lane(runbook: Runbook) -> str:
    return "" if runbook.concurrency is None else runbook.id


def _redirection(old: Runbook, new: Runbook) -> dict[str, str] | None:
    """How its waiting jobs must change, if at all."""
    if (new.pinned_to, new.concurrency) == (old.pinned_to, old.concurrency):
        return None
    return {"lane": _lane(new), "old": old.pinned_to.lower(), "new": new.pinned_to.lower()}


def _check(changes: Changes) -> None:
    for what, text in (("description", changes.get("description", "")), ("tags", changes.get("tags", ""))):
        if len(text) > MAX_TEXT_LENGTH or not is_storable(text):
            raise Refused(f"A runbook's {what} can have {MAX_TEXT_LENGTH} characters at most, and only text.")
    if changes.get("pinned_to"):
        check_worker_name(changes["pinned_to"])
    if (limit := changes.get("concurrency")) is not None and not 1 <= limit <= MAX_CONCURRENCY:
        raise Refused(f"A concurrency limit is 1 to {MAX_CONCURRENCY:,}, not {limit:,}.")


def _runbook(row: Sequence[Any]) -> Runbook:
    id, name, is_workflow, *rest = row
    return Runbook(id, name, bool(is_workflow), *rest)


def _version(row: Sequence[Any]) -> Version:
    id, runbook_id, number, is_draft, digest, parameters, calls, *times = row
    described = [Parameter(*each) for each in json.loads(parameters)]
    return Version(id, runbook_id, number, bool(is_draft), digest, described, json.loads(calls), *times)
