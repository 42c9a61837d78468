import json
import re
import shutil

import pytest

from cmdlets import CATALOG
from grammar.decoding import read_source
from runtime import authoring
from runtime.runbooks import source_of
from smaflow.porting.installed import check_stored
from tests.porting.support import unmet, write

ESTATE = {
    "runbooks/Patch-Farm.ps1": "workflow Patch-Farm { Restart-Web }",
    "runbooks/Restart-Web.ps1": """workflow Restart-Web {
    $name = 'web01'
    if ($name) {
        Restart-AzVM -Name $name -ResourceGroupName web
        Tell-Team
    }
}""",
    "runbooks/Tell-Team.ps1": "workflow Tell-Team { Send-MailMessage -To a@b.c -From a@b.c -Subject done "
    "-SmtpServer (Get-AutomationVariable MailServer) }",
}


@pytest.fixture
def estate(sma):
    write(sma.folder, ESTATE)
    return sma


def publish(sma, *names):
    installation = sma.installation
    for name in names:
        definition = authoring.define(read_source(sma.folder / name), CATALOG)
        draft = installation.runbooks.save_draft(definition, installation.user)
        authoring.publish(installation, CATALOG, draft, installation.user)


def test_json_has_a_verdict_for_each_file_once(estate):
    found = json.loads(estate("check", "runbooks/Tell-Team.ps1", "./runbooks", "--json").stdout)
    assert [(each["path"], each["verdict"]) for each in found] == [
        ("runbooks/Tell-Team.ps1", "ready"),
        ("runbooks/Patch-Farm.ps1", "needs-powershell"),
        ("runbooks/Restart-Web.ps1", "needs-powershell"),
    ]
    assert [(each["code"], each["line"]) for each in found[2]["warnings"]] == [("repeated-action", 4)]
    assert found[1]["children"] == [{"name": "Restart-Web", "path": "runbooks/Restart-Web.ps1"}]


def test_what_the_installation_holds_counts(estate):
    publish(estate, "runbooks/Tell-Team.ps1")
    estate("Set-SmaVariable", "-Name", "mailserver", "-Value", "localhost")
    estate.write("workflow Main { Tell-Team }")
    (found,) = json.loads(estate("check", "Main.ps1", "--json").stdout)
    assert (found["verdict"], found["needs"], len(found["children"])) == ("ready", [], 1)


def test_a_stored_text_finds_published_workflows_and_scripts(estate):
    estate.write("Get-Service", "Step.ps1")
    publish(estate, *ESTATE, "Step.ps1")
    report = check_stored(estate.installation, source_of("Draft", "workflow Draft { Patch-Farm; .\\Step.ps1 }"))
    assert [name for _, name, _ in unmet(report)] == ["Get-Service", "Restart-AzVM", "MailServer"]


def test_an_automation_account_is_to_be_set_up_until_it_is_an_alias(sma):
    sma.installation.configuration.change({"AutomationAccountAliases": "Ours"}, sma.installation.user)
    text = "; ".join(f"Get-AzAutomationJob -AutomationAccountName {name}" for name in ("ours", "Theirs", "$args"))
    report = check_stored(sma.installation, source_of("Draft", text))
    assert unmet(report) == [("account", "Theirs", "to-set-up"), ("account", "$args", "unchecked")]


def test_the_old_server_and_a_runbook_to_start_are_to_be_set_up(estate):
    publish(estate, *ESTATE)
    estate.installation.configuration.change({"EndpointAliases": "sma01"}, estate.installation.user)
    text = """$old = 'https://SMA02:9090'
        Start-SmaRunbook -Name patch-farm -WebServiceEndpoint https://localhost
        Start-SmaRunbook -Name Ghost -WebServiceEndpoint https://sma01
        Get-SmaJob -WebServiceEndpoint $old; Get-SmaJob -WebServiceEndpoint $args; Get-SmaLicense"""
    assert sorted(unmet(check_stored(estate.installation, source_of("Draft", text)))) == [
        ("command", "Get-SmaLicense", "missing"),
        ("endpoint", "$args", "unchecked"),
        ("endpoint", "sma02", "to-set-up"),
        ("runbook", "Ghost", "to-set-up"),
    ]


def test_exit_statuses(estate):
    estate("check", "runbooks", "--strict", status=1)
    estate("check", "runbooks", "--strict", "--ignore", "repeated-action")
    shown = estate("check", "absent.ps1", "runbooks", status=2).stdout
    assert "absent.ps1: error: cannot read this file" in shown
    assert "4 runbooks" in shown
    (estate.folder / "empty").mkdir()
    assert "no .ps1 file" in estate("check", "empty", status=2).stderr


def test_nothing_is_run_or_created(sma):
    shutil.rmtree(sma.home)
    sma.write("param($a = (Set-Content ran 1)) Set-Content ran 1; Get-AutomationVariable a; Do-It")
    sma("check", "Main.ps1")
    assert [path.name for path in sma.folder.iterdir()] == ["Main.ps1"]
    assert not sma.home.exists()


def test_a_report_never_takes_the_place_of_a_script(estate):
    estate("check", "--html", "runbooks/Tell-Team.ps1", "runbooks/Patch-Farm.ps1", status=2)
    estate("check", "--write-mocks", "runbooks/Tell-Team.ps1", "runbooks/Patch-Farm.ps1", status=2)
    assert estate.lines("runbooks/Tell-Team.ps1") == [ESTATE["runbooks/Tell-Team.ps1"]]
    assert "cannot be written" in estate("check", "runbooks", "--sarif", "no/such/folder", status=2).stderr


def test_sarif_gives_each_finding_once_with_its_rule(estate):
    estate.write("workflow {", "bad one.ps1")
    (run,) = json.loads(estate("check", ".", "--sarif", "-", status=2).stdout)["runs"]
    places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    found = [
        (result["ruleId"], result["level"], place["artifactLocation"]["uri"], place["region"]["startLine"])
        for result, place in zip(run["results"], places, strict=True)
    ]
    assert sorted(found) == [
        ("needs-powershell", "note", "runbooks/Restart-Web.ps1", 4),
        ("repeated-action", "warning", "runbooks/Restart-Web.ps1", 4),
        ("syntax", "error", "bad%20one.ps1", 1),
        ("to-set-up", "note", "runbooks/Tell-Team.ps1", 1),
    ]
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == {code for code, *_ in found}


def test_a_runbooks_text_cannot_steer_the_terminal(sma):
    sma.write("workflow W { & 'Restart-\x1b[2J'; Get-Thing }")
    assert "\x1b" not in sma("check", "Main.ps1").stdout


def test_the_skeleton_of_mocks_can_be_rehearsed_once_it_is_filled_in(sma):
    sma.write("workflow Main { foreach ($vm in Get-AzVM) { Restart-AzVM -Name $vm -NoWait -EA Stop; & 'a;b' } }")
    sma("check", "Main.ps1", "--write-mocks", "mocks.ps1")
    skeleton = "\n".join(sma.lines("mocks.ps1"))
    assert re.findall(r"function (\S+) {\n +(.*)", skeleton) == [
        ("Get-AzVM", "param()"),
        ("Restart-AzVM", "param($Name, [switch] $NoWait)"),
    ]
    assert "no output yet" in sma("rehearse", "Main.ps1", "--mocks", "mocks.ps1", status=3).stdout
    sma.write(re.sub("throw '.*", "'a', 'b'", skeleton), "mocks.ps1")
    assert "Restart-AzVM" in sma("rehearse", "Main.ps1", "--mocks", "mocks.ps1", status=1).stdout
