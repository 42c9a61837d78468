import json
import re
import sys
from pathlib import Path

import pytest

from cmdlets import CATALOG
from grammar.source import Source
from runtime import authoring
from tests.cli.driver import job_id

GREET = """workflow Greet {
    param([Parameter(Mandatory)][string] $Name, [ValidateSet('en', 'fr')][string] $Language = 'en')
    "hello $Name"
}
"""


def draft(sma, text, name="Main.ps1"):
    installation = sma.installation
    return installation.runbooks.save_draft(authoring.define(Source(name, text), CATALOG), installation.user)


def names(sma, *filters):
    return [each["RunbookName"] for each in json.loads(sma("runbook", "list", "--json", *filters).stdout)]


def test_a_runbook_from_draft_to_removal(sma):
    draft(sma, GREET)
    assert sma("runbook", "test", "greet", "-Name", "Ana").stdout == "hello Ana\n"
    assert sma.job is None
    assert "Version 1 of Greet is published" in sma("runbook", "publish", "Greet").stderr

    sma("runbook", "edit", "Greet", sma.write(GREET.replace("hello", "bye")))
    shown = sma("runbook", "show", "Greet").stdout
    assert re.search(r"State +Edit\n", shown)
    assert re.search(r"-Name +string +mandatory\n +-Language +string += 'en', one of en, fr\n", shown)
    assert re.search(r"1 +Published .*\n +2 +Draft", shown)
    assert sma("runbook", "show", "Greet", "--text").stdout == GREET
    assert "bye" in json.loads(sma("runbook", "show", "Greet", "--draft", "--json").stdout)["Content"]

    sma("runbook", "discard", "Greet")
    assert "has no version 2" in sma("runbook", "show", "Greet", "--version", 2, status=2).stderr
    assert "Did you mean" in sma("runbook", "remove", "Greet", "Gret", status=2).stderr
    sma("runbook", "remove", "Greet")
    assert names(sma) == []


def test_a_test_can_be_resumed_and_stays_out_of_the_history(sma):
    draft(sma, "workflow Main { Suspend-Workflow; 'through' }")
    id = job_id(sma("runbook", "test", "Main", status=75).stderr)
    assert (sma("job", "resume", id).stdout, sma.job) == ("through\n", None)


def test_settings_and_filters(sma):
    draft(sma, GREET)
    draft(sma, "'plain'", "Plain.ps1")
    sma("runbook", "publish", "Plain")
    sma("runbook", "configure", "Greet", "--tags", "Mail, Daily", "--log-verbose", "--worker", "w1", "--concurrency", 2)
    greet = json.loads(sma("runbook", "list", "--json", "--tag", "daily").stdout)
    assert [(each["Tags"], each["LogVerbose"], each["RunbookWorker"], each["Concurrency"]) for each in greet] == [
        (["Mail", "Daily"], True, "w1", 2)
    ]
    assert names(sma, "--state", "published") == ["Plain"]
    freed = sma("runbook", "configure", "Greet", "--any-worker", "--no-limit").stdout
    assert re.search(r"Logs +verbose\nWorker +any\nConcurrency +no limit", freed)


def test_what_does_not_compile_is_not_published_and_holds_no_other_back(sma):
    draft(sma, "workflow Bad {\n if ( }")
    draft(sma, GREET)
    assert "Bad.ps1:2" in sma("runbook", "publish", "Bad", "Greet", status=2).stderr
    assert names(sma, "--state", "new") == ["Bad"]


@pytest.mark.parametrize(("old", "new", "status"), [("hello", "bye", 0), ("Greet", "Other", 2)])
def test_an_editor_changes_the_draft_and_refused_text_is_kept(sma, old, new, status):
    draft(sma, GREET)
    editor = (
        f"import sys, pathlib; p = pathlib.Path(sys.argv[1]); p.write_text(p.read_text().replace({old!r}, {new!r}))"
    )
    sma.environment |= {"VISUAL": f"{sys.executable} {sma.write(editor, 'editor.py')}", "TMPDIR": str(sma.folder)}
    said = sma("runbook", "edit", "Greet", status=status).stderr
    stored = sma("runbook", "show", "Greet", "--text").stdout
    if status:
        assert (stored, Path(said.split("kept in ")[1].strip()).read_text()) == (GREET, GREET.replace(old, new))
    else:
        assert (stored, list(sma.folder.glob("*.ps1"))) == (GREET.replace(old, new), [])


def test_names_are_completed(sma):
    draft(sma, GREET)
    asking = {"_SMA_COMPLETE": "bash_complete", "COMP_WORDS": "sma runbook publish gr", "COMP_CWORD": "3"}
    assert sma(env=sma.environment | asking).stdout == "plain,Greet\n"
