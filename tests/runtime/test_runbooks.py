"""Drafts, versions and settings, and what is refused before a job is queued."""

import random

import pytest

from cmdlets import CATALOG
from grammar.diagnostics import SourceError
from grammar.source import Source
from interpreter.snapshot import encode_value
from runtime import authoring, launching
from runtime.errors import NotFound, NotOwner, Refused
from runtime.hosting import ServiceHost
from runtime.jobs.submitting import Terms
from runtime.model import Actor, Logs, Parameter
from tests.databases import sqlite_only


class Author:
    def __init__(self, store):
        self.installation, self.actor = store.installation, store.actor
        self.runbooks, self.host = store.installation.runbooks, ServiceHost(store.installation)

    def draft(self, text, file="Main.ps1", **options):
        return self.runbooks.save_draft(authoring.define(Source(file, text), CATALOG), self.actor, **options)

    def publish(self, text=None, file="Main.ps1"):
        runbook = self.runbooks.find("Main") if text is None else self.draft(text, file)
        return authoring.publish(self.installation, CATALOG, runbook, self.actor)

    def edit(self, text):
        return authoring.edit(self.installation, CATALOG, self.runbooks.find("Main"), text, self.actor)

    def start(self, given=(), name="Main", **options):
        return launching.start(self.host, CATALOG, name, given, **options)

    def sources(self, job):
        return dict(self.installation.jobs.load(job).inputs.sources)


@pytest.fixture
def author(store):
    return Author(store)


def test_drafts_and_versions_follow_a_model(author):
    chance, runbooks = random.Random(5), author.runbooks
    author.draft("0")
    published, draft = [], "0"
    for step in range(1, 70):
        runbook, action = runbooks.find("MAIN"), chance.choice(["edit", "edit", "publish", "discard"])
        if action == "edit":
            author.edit(draft := str(step))
        elif draft is None or (action == "discard" and not published):
            with pytest.raises(Refused, match=r"'Main' has no"):
                author.publish() if action == "publish" else runbooks.discard_draft(runbook, author.actor)
        else:
            author.publish() if action == "publish" else runbooks.discard_draft(runbook, author.actor)
            published, draft = published + [draft] * (action == "publish"), None
        expected = [(text, False) for text in published] + [(draft, True)] * (draft is not None)
        versions = runbooks.versions(runbook)
        assert [(runbooks.text(each), each.is_draft) for each in versions] == expected
        assert [each.number for each in versions] == list(range(1, len(expected) + 1))
    assert len(published) > 3


def test_a_job_keeps_the_versions_that_it_started_with(author):
    author.publish("workflow Main { Child }")
    author.publish("workflow Child { Leaf; Main }")
    author.publish("workflow Leaf { 1 }")
    author.draft("workflow Leaf { 'draft' }")
    first = author.start()
    author.publish("workflow Leaf { 2 }")
    second = author.start()
    author.runbooks.remove(author.runbooks.find("Leaf"), author.actor)
    assert [author.sources(job)["Leaf.ps1"] for job in (first, second)] == [f"workflow Leaf {{ {n} }}" for n in (1, 2)]
    assert list(author.sources(author.start())) == ["Main.ps1", "Child.ps1"]


def test_a_test_runs_the_draft_with_published_children_and_is_in_no_list(author, store):
    author.publish("'published'", "Part.ps1")
    author.draft("'draft'", "Part.ps1")
    author.draft(r".\Part.ps1")
    with pytest.raises(Refused, match="no published version"):
        author.start()
    assert author.sources(author.start(draft=True)) == {"Main.ps1": r".\Part.ps1", "Part.ps1": "'published'"}
    assert list(store.jobs.newest_first()) == []


@pytest.mark.parametrize(
    "text", ["workflow Main {\n if ( }", "workflow Main {\n InlineScript { Checkpoint-Workflow } }"]
)
def test_what_does_not_compile_stays_a_draft(author, text):
    good = author.publish("workflow Main { 1 }")
    author.edit(text)
    for refused in (author.publish, lambda: author.start(draft=True)):
        with pytest.raises(SourceError, match=r"Main\.ps1:2:"):
            refused()
    now = author.runbooks.find("Main")
    assert (now.published_id, now.state) == (good.published_id, "Edit")


def test_only_the_draft_that_was_compiled_is_published(author):
    checked = authoring.define(Source("Main.ps1", "1"), CATALOG)
    runbook = author.draft("2 +")
    with pytest.raises(Refused, match="changed while"):
        author.runbooks.publish(runbook, checked, author.actor)


def test_refused_changes_change_nothing(author, store):
    runbook = author.draft("workflow Main { 1 }")
    before = store.dump()
    configure = author.runbooks.configure
    for complaint, change in {
        "name never changes": lambda: author.edit("workflow Other { 1 }"),
        "must stay one": lambda: author.edit("'a script'"),
        "exists": lambda: author.draft("workflow MAIN { 2 }", replace=False),
        "has a draft already": lambda: author.draft("workflow Main { 2 }", overwrite=False),
        "cannot name a runbook": lambda: author.draft("1", "1st try.ps1"),
        "63 letters": lambda: author.draft("1", "x" * 65 + ".ps1"),
        "NUL": lambda: author.edit("workflow Main { '\0' }"),
        "tags can have 512": lambda: author.draft("1", "New.ps1", tags="x" * 513),
        "only text": lambda: configure(runbook, author.actor, description="\ud800"),
        "limit is 1 to": lambda: configure(runbook, author.actor, description="lost", concurrency=0),
        "worker's name": lambda: configure(runbook, author.actor, pinned_to=" w1"),
    }.items():
        with pytest.raises(Refused, match=complaint):
            change()
    with pytest.raises(NotFound, match="Did you mean"):
        author.runbooks.find("Mian")
    assert store.dump() == before


def test_a_job_that_has_lost_its_lease_changes_nothing(author, store):
    runbook, job = author.draft("1"), store.start().job
    stale = Actor("stale", (job.number, job.attempt - 1))
    for change in (
        lambda: author.runbooks.configure(runbook, stale, tags="x"),
        lambda: author.runbooks.remove(runbook, stale),
        lambda: authoring.publish(store.installation, CATALOG, runbook, stale),
        lambda: store.installation.configuration.change({"MaxJobRecords": 1}, stale),
    ):
        with pytest.raises(NotOwner):
            change()


@sqlite_only
def test_a_script_with_a_mistake_in_it_is_not_taken_for_a_workflow_that_it_defines(author):
    author.draft("workflow Helper { 1 }\nHelper")
    assert author.edit("workflow Helper { 1 }\nHelper (").kind == "Script"


@sqlite_only
def test_parameters_are_described_without_running_anything(author):
    text = """workflow Main { param(
        [Parameter(Mandatory = $true, HelpMessage = 'Who?')][string[]] $Names,
        [ValidateSet('a', 'b')] $Kind = $(throw 'ran')) }"""
    assert author.runbooks.version(author.publish(text).published_id).parameters == [
        Parameter("Names", "string[]", True, None, [], "Who?"),
        Parameter("Kind", "object", False, "$(throw 'ran')", ["a", "b"]),
    ]


def test_bad_parameters_are_refused_at_submission(author, store):
    author.publish("workflow Main { param([Parameter(Mandatory)][int] $Count, [ValidateSet('a')] $Kind) }")
    for given, complaint in [
        ({}, "mandatory"),
        ({"Count": "many"}, "many"),
        ({"Count": 1, "Cuont": 1}, "no parameter named 'Cuont'"),
        (["-Count", "1", "-Kind", "b"], "Kind"),
    ]:
        with pytest.raises(Refused, match=complaint):
            author.start(given)
    assert list(store.jobs.newest_first()) == []
    job = author.start({"count": "2", "MicrosoftApplicationManagementStartedBy": "portal"})
    assert launching.parameters_of(author.host, job) == {"Count": 2}
    assert launching.parameters_of(author.host, launching.rerun(author.host, CATALOG, job)) == {"Count": 2}


def test_a_pin_and_a_limit_also_hold_for_jobs_that_are_waiting(author, store):
    runbook = author.publish("1")
    for _ in range(3):
        author.start()
    runbook = author.runbooks.configure(runbook, author.actor, pinned_to="W2", concurrency=2, log_debug=True)
    with pytest.raises(Refused, match="only on the worker W2"):
        author.start(terms=Terms(worker="w1"))
    assert (len(store.take(3, "w1")), len(store.take(3, "w2")), runbook.logs) == (0, 2, Logs.DEBUG)
    author.runbooks.remove(runbook, author.actor)
    assert len(store.take(3, "w2")) == 1


def test_settings_change_together_or_not_at_all(store):
    settings = store.installation.configuration
    changed = settings.change({"draintimeinseconds": "60", "EndpointAliases": "old, older,"}, store.actor)
    assert (changed["DrainTimeInSeconds"], changed["EndpointAliases"]) == (60, ["old", "older"])
    for name, value in [("DrainTimeInSeconds", 1201), ("MaxJobRecords", "many"), ("Telemetry", True), ("Colour", 1)]:
        with pytest.raises(Refused, match=name):
            settings.change({"FairShareSeconds": 1, name: value}, store.actor)
    assert settings.read() == changed
    assert settings.modified_at().keys() == {"DrainTimeInSeconds", "EndpointAliases"}


@pytest.mark.parametrize(
    "heading",
    [
        "param([int] $Count, [string] $Name, $Any)",
        "param([Parameter(Mandatory)][string] $Name, [Alias('Count')][int] $Size, [double] $Any)",
        "param([ValidateRange(1, 5)][int] $Count, [ValidateSet('a')][string] $Name, [ValidateScript({ $_ })] $Any)",
        "param([long] $Counter, [char] $Name, [switch] $Any)",
        "param([Nullable[int]] $Count, [string[]] $Name, [bool] $Any)",
    ],
)
@pytest.mark.parametrize("shape", ["{}", "workflow Main {{ {} }}"])
def test_a_start_binds_the_same_however_many_like_it_came_before(author, heading, shape):
    def outcome(encode, given):
        try:
            return encode(given)
        except Refused as refusal:
            return str(refusal)

    def remembering(given):
        return launching.encode_parameters(author.host, CATALOG, bundle, given)

    def afresh(given):
        runbook = launching.compile_bundle(author.host, CATALOG, bundle)
        return encode_value(launching.bind(author.host, CATALOG, runbook, given))

    author.publish(shape.format(heading))
    chance, bundle = random.Random(3), author.runbooks.bundle("Main")
    for _ in range(400):
        names = chance.sample(["count", "Name", "Any", "Verbose"], chance.randint(1, 2))
        given = {name: chance.choice([0, 2, 9, "", "a", "7", "[1]", 1.5, True, False]) for name in names}
        assert outcome(remembering, given) == outcome(afresh, given)
