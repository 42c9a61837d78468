"""Making, editing, checking, testing and publishing a draft."""

from __future__ import annotations

from pathlib import PureWindowsPath

from starlette.datastructures import UploadFile
from starlette.responses import Response

from cmdlets import CATALOG
from grammar.decoding import check_size, make_source, source_from_bytes
from grammar.limits import MAX_SOURCE_SIZE
from grammar.source import Source
from runtime import authoring
from runtime.access.model import Role
from runtime.errors import Conflict, Refused
from runtime.model import Runbook, Version
from runtime.runbooks import Definition, source_of
from smaflow.web.portal import starting
from smaflow.web.portal.listings import listing
from smaflow.web.portal.pages import done, form_of, fragment, page, routes
from smaflow.web.portal.runbooks import runbook_list, runbook_of
from smaflow.web.portal.wording import counted
from smaflow.web.visit import Visit

_MOST_BYTES = 3 * MAX_SOURCE_SIZE + 4_096
"""A form spells a byte with up to three."""


@routes.post("/runbooks/create", Role.ADMIN)
@form_of(runbook_list)
def create_runbook(visit: Visit) -> Response:
    name, is_workflow = visit.field("name").strip(), visit.field("kind") != "script"
    visit.target = name
    if visit.installation.runbooks.get(name):
        raise Refused(f"There is a runbook named '{name}' already.")
    text = f"workflow {name}\n{{\n    param ()\n\n}}\n" if is_workflow else "param ()\n\n"
    visit.installation.runbooks.save_draft(Definition(name, is_workflow, text), visit.actor, replace=False)
    return done(f"/runbooks/{name}/draft")


@routes.post("/runbooks/import", Role.ADMIN, most_bytes=_MOST_BYTES)
@form_of(runbook_list)
def import_runbooks(visit: Visit) -> Response:
    """All become drafts, or none does. No draft is replaced."""
    files = [each for each in visit.form.getlist("files") if isinstance(each, UploadFile) and each.filename]
    if not files:
        raise Refused("Choose one or more .ps1 files.")
    sources = [source_from_bytes(PureWindowsPath(each.filename or "").name, each.file.read()) for each in files]
    definitions = [authoring.define(source, CATALOG) for source in sources]
    visit.target = ", ".join(each.name for each in definitions)
    with visit.installation.database:
        for definition in sorted(definitions, key=lambda each: each.name.lower()):  # One order of locks for all.
            visit.installation.runbooks.save_draft(definition, visit.actor, overwrite=False)
    address = f"/runbooks/{definitions[0].name}/draft" if len(files) == 1 else "/runbooks"
    return done(address, f"{counted(len(files), 'draft')} imported. Jobs run a draft once it is published.")


@routes.get("/runbooks/{name}/draft", Role.ADMIN)
def editor(visit: Visit) -> Response:
    runbook = runbook_of(visit)
    version = _latest(visit, runbook)
    stored = visit.installation.runbooks.text(version)
    text = _typed(visit, runbook).text if "text" in visit.form else stored
    return page(visit, "draft.html", runbook=runbook, version=version, text=text, is_unsaved=text != stored)


@routes.post("/runbooks/{name}/draft/save", Role.ADMIN, most_bytes=_MOST_BYTES)
@form_of(editor)
def save_draft(visit: Visit) -> Response:
    return done(f"/runbooks/{_save(visit).name}/draft", "The draft was saved.")


@routes.post("/runbooks/{name}/draft/try", Role.ADMIN, most_bytes=_MOST_BYTES)
@form_of(editor)
def save_draft_to_test(visit: Visit) -> Response:
    return done(f"/runbooks/{_save(visit).name}/test")


@routes.post("/runbooks/{name}/draft/publish", Role.ADMIN, most_bytes=_MOST_BYTES)
@form_of(editor)
def publish_runbook(visit: Visit) -> Response:
    runbook = authoring.publish(visit.installation, CATALOG, _save(visit), visit.actor)
    return done(f"/runbooks/{runbook.name}", "Published. New jobs run this version, and others keep their own.")


@routes.post("/runbooks/{name}/draft/discard", Role.ADMIN)
@form_of(editor)
def discard_draft(visit: Visit) -> Response:
    runbook = visit.installation.runbooks.discard_draft(runbook_of(visit), visit.actor)
    return done(f"/runbooks/{runbook.name}", "The draft was discarded.")


def _latest(visit: Visit, runbook: Runbook) -> Version:
    return visit.installation.runbooks.version(runbook.draft_id or runbook.published_id or "")


def _typed(visit: Visit, runbook: Runbook) -> Source:
    return make_source(*source_of(runbook.name, visit.field("text")))


def _save(visit: Visit) -> Runbook:
    runbook = runbook_of(visit)
    source = _typed(visit, runbook)
    check_size(source.name, len(source.text))
    try:
        return authoring.edit(
            visit.installation, CATALOG, runbook, source.text, visit.actor, seen=visit.field("digest")
        )
    except Conflict:
        raise Conflict(
            f"{runbook_of(visit).modified_by} changed this runbook while you were editing it. Your text is below, and "
            "is not saved. Theirs is on the runbook's page: saving again replaces it."
        ) from None


@routes.get("/runbooks/{name}/test", Role.ADMIN)
def test_form(visit: Visit) -> Response:
    runbook, version, sources = visit.installation.runbooks.bundle(visit.path["name"], draft=True)
    fields = starting.fields_of(visit, version)
    return page(visit, "test.html", runbook=runbook, fields=fields, listing=listing(sources[0]))


@routes.post("/runbooks/{name}/test/start", Role.ADMIN)
@form_of(test_form)
def test_draft(visit: Visit) -> Response:
    return starting.start(visit, runbook_of(visit), draft=True)


@routes.get("/runbooks/{name}/verdict/{version}", Role.READER)
def stored_verdict(visit: Visit) -> Response:
    """A check takes as long as a compile, so pages ask for it once they are shown."""
    runbooks = visit.installation.runbooks
    return _verdict(visit, source_of(runbook_of(visit).name, runbooks.text(runbooks.version(visit.path["version"]))))


def check_draft(visit: Visit) -> Response:
    return _verdict(visit, _typed(visit, runbook_of(visit)))


routes.add(["POST"], "/runbooks/{name}/draft/check", Role.ADMIN, check_draft, most_bytes=_MOST_BYTES, audited=False)


def _verdict(visit: Visit, source: Source) -> Response:
    from smaflow.porting.installed import check_stored
    from smaflow.porting.reports.page import MEANINGS

    report = check_stored(visit.installation, source)
    return fragment("verdict.html", report=report, meaning=MEANINGS[report.verdict], file=source.name)
