"""Importing scripts, folders and modules."""

import json
import os

import pytest

from cmdlets import CATALOG
from runtime import authoring
from tests.assets.support import tools, zipped
from tests.cli.driver import posix_only
from tests.databases import sqlite_only
from tests.transfer.support import bring, texts, tree, write

ONE, TWO, THREE = (f"workflow Main {{ {number} }}" for number in (1, 2, 3))


def bring_text(service, text, **options):
    return bring(service.installation, write(service.folder, {"Main.ps1": text}), **options)["runbook Main"]


def edit(service, text):
    authoring.edit(service.installation, CATALOG, service.installation.runbooks.find("Main"), text, service.user)


@sqlite_only
def test_a_parent_may_come_before_its_child(service):
    write(service.folder, {"a/first.ps1": "workflow Parent { Child; .\\Tail.ps1 }", "b/Tail.ps1": "'tail'"})
    write(service.folder, {"z/deep/last.ps1": "workflow Child { 'child' }", ".git/Hook.ps1": "'hidden'"})
    done = service("runbook", "import", "a", ".", "--publish")
    assert done.stdout.splitlines() == [
        "FILE             KIND     NAME    RESULT     NOTE",
        "a/first.ps1      runbook  Parent  Published  Version 1.",
        "b/Tail.ps1       runbook  Tail    Published  Version 1.",
        "z/deep/last.ps1  runbook  Child   Published  Version 1.",
    ]
    assert len(service.installation.runbooks.bundle("Parent").sources) == 3


@sqlite_only
def test_a_workflow_that_becomes_no_runbook_is_named(service):
    text = "workflow Main { Helper }\nworkflow Helper { }\n<# workflow Old { } #>"
    write(service.folder, {"Main.ps1": text})
    assert "Only it can call Helper:" in service("runbook", "import", "Main.ps1").stdout


def test_repeating_an_import_makes_no_new_version(service):
    steps = [(ONE, False), (ONE, False), (ONE, True), (ONE, True), (ONE, False), (TWO, False), (THREE, True)]
    done = [bring_text(service, text, publish=publish) for text, publish in steps]
    assert done == ["Created", "Unchanged", "Published", "Unchanged", "Unchanged", "Updated", "Published"]
    runbooks = service.installation.runbooks
    assert list(map(runbooks.text, runbooks.versions(runbooks.find("Main")))) == [ONE, THREE]


def test_a_draft_that_was_edited_here_is_lost_only_on_request(service):
    bring_text(service, ONE, publish=True)
    edit(service, TWO)
    write(service.folder, {"smaflow.json": '{"format": 1, "runbooks": [{"name": "Main", "tags": "new"}]}'})
    assert bring_text(service, ONE) == bring_text(service, ONE, publish=True) == "Unchanged"
    assert service.installation.runbooks.find("Main").tags == "new"
    assert bring_text(service, THREE) == bring_text(service, THREE, publish=True) == "Failed"
    assert texts(service.installation, "Main") == (ONE, TWO)
    assert bring_text(service, THREE, publish=True, overwrite=["drafts"]) == "Published"
    assert texts(service.installation, "Main") == (THREE, None)


@sqlite_only
def test_going_back_to_the_published_text_drops_an_imported_draft(service):
    assert [bring_text(service, ONE, publish=True), bring_text(service, TWO)] == ["Published", "Updated"]
    assert bring_text(service, ONE) == "Updated"
    assert texts(service.installation, "Main") == (ONE, None)


@sqlite_only
@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_a_file_saved_another_way_is_unchanged(service, encoding):
    text = "workflow Main {\n'Grüße'\n}\n"
    bring_text(service, text, publish=True)
    assert bring_text(service, text.replace("\n", "\r\n").encode(encoding), publish=True) == "Unchanged"


@posix_only
@sqlite_only
def test_each_bad_file_is_reported_and_the_rest_are_imported(service):
    service.publish(ONE)
    files = {
        "Binary.ps1": b"MZ\x90\x00\x03\x00\x00\x00",
        "Main.ps1": "workflow Main {\n if ( }",
        "bad name.ps1": "1",
        "one/Twice.ps1": "1",
        "two/Twice.ps1": "2",
        "Cut.zip": tools()[:200],
        "Escape.zip": zipped({"Escape/Escape.psm1": "", "../outside.txt": "!"}),
        "Torn.xml": "<Runbook>\n<Name>",
        "smaflow.json": "{\n,",
        "Good.ps1": "'good'",
        "web.xml": "<configuration/>",
        "Kit/Kit.psm1": "",
        "Kit/Public/Get-Thing.ps1": "function Get-Thing {}",
    }
    os.mkfifo(write(service.folder, files) / "Pipe.ps1")
    done = service("runbook", "import", ".", "Absent.ps1", "Kit/Kit.psm1", "--publish", "--json", status=2)
    results = {each["Path"]: each for each in json.loads(done.stdout)}
    assert results.keys() == {*files, "Pipe.ps1", "Absent.ps1"}
    others = {path: each["Result"] for path, each in results.items() if each["Result"] != "Failed"}
    assert others == {"Good.ps1": "Published", "web.xml": "Skipped", "Kit/Public/Get-Thing.ps1": "Skipped"}
    assert all(path in each["Note"] for path, each in results.items() if each["Result"] == "Failed")
    assert all(results[path]["Note"].startswith(f"{path}:2:") for path in ("Main.ps1", "Torn.xml", "smaflow.json"))
    assert [each.name for each in service.installation.runbooks.all()] == ["Good", "Main"]
    assert texts(service.installation, "Main") == (ONE, None)
    assert not list(service.folder.parent.rglob("outside.txt"))


@sqlite_only
def test_a_folder_with_nothing_to_import_is_an_error(service):
    assert "no .ps1" in service("runbook", "import", ".", status=2).stderr


def test_a_module_brings_its_connection_type_and_is_replaced_only_on_request(service):
    installation, folder = service.installation, write(service.folder, {"download.zip": tools()})
    assert [bring(installation, folder), bring(installation, folder)] == [
        {"module Tools": "Created"},
        {"module Tools": "Unchanged"},
    ]
    assert [field.name for field in installation.connection_types.find("Mail").fields] == ["Server", "Port", "Key"]
    write(folder, {"download.zip": tools("two")})
    assert bring(installation, folder) == {"module Tools": "Kept"}
    assert bring(installation, folder, overwrite=["modules"]) == {"module Tools": "Updated"}
    assert installation.modules.find("Tools").version == 2


def test_a_dry_run_reports_what_a_real_one_does_and_changes_nothing(service):
    service.publish(ONE)
    write(service.folder, {"Main.ps1": TWO, "New.ps1": "1", "Broken.ps1": "(", "Tools.zip": tools()})
    dry = service("runbook", "import", ".", "--publish", "--dry-run", status=2)
    assert dry.stderr.endswith("nothing has changed. It would be: 1 created, 1 failed, 2 published.\n")
    installation = service.installation
    assert (len(installation.runbooks.all()), installation.modules.all()) == (1, [])
    assert texts(installation, "Main") == (ONE, None)
    assert service("runbook", "import", ".", "--publish", status=2).stdout == dry.stdout


@sqlite_only
def test_a_dry_run_makes_no_installation(service, tmp_path):
    manifest = '{"format": 1, "variables": [{"name": "A", "value": 1}]}'
    write(service.folder, {"Main.ps1": ONE, "smaflow.json": manifest})
    service("runbook", "import", ".", "--dry-run", env=service.environment | {"SMA_HOME": str(tmp_path / "fresh")})
    assert tree(tmp_path / "fresh") == {}
