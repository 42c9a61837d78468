"""SMART's XML exports. These are written from the paths that the toolkit's importer reads."""

from xml.sax.saxutils import escape

import pytest

from interpreter.snapshot import decode_value, encode_value
from tests.databases import sqlite_only
from tests.transfer.support import bring, texts, write

pytestmark = sqlite_only

TEXT = "workflow Report {\n param([int] $Days = 1)\n 'Grüße <&>'\n}"


def element(tag, prefix="", **children):
    return f"<{tag}>{''.join(f'<{prefix}{k}>{escape(v)}</{prefix}{k}>' for k, v in children.items())}</{tag}>"


def variable(name, kind, value, encrypted="False"):
    return element("Variables", VariableName=name, VariableValue=value, VariableType=kind, IsEncrypted=encrypted)


def schedule(name, kind="DailySchedule", start="03/09/2031 02:30:00", days="2"):
    times = {"NextRun": start, "ExpiryTime": "12/31/9999 23:59:59"}
    return element("Schedules", "Schedule", Name=name, Type=f"Orchestrator.{kind}", DayInterval=days, **times)


def export(published=TEXT, draft="Draft Not Unique", assets="", schedules="", name="Report"):
    settings = element("Configuration", Description="Counts", LogDebug="False", LogProgress="false", LogVerbose="True")
    return f"""<?xml version="1.0" encoding="utf-8"?>
        <Runbook><Name>{name}</Name><Tag>daily,hr</Tag>{settings}
        <Published><Definition>{escape(published)}</Definition>{assets}<Variables/></Published>
        <Draft><Definition>{escape(draft)}</Definition></Draft>{schedules}<Schedules/></Runbook>"""


def bring_xml(service, content, **options):
    return bring(service.installation, write(service.folder, {"Report.xml": content}) / "Report.xml", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_export_brings_its_runbook_settings_assets_and_schedules(service, encoding):
    assets = [
        variable("Server", "string", " sql01 "),
        variable("Count", "Int32", "42"),
        variable("Flag", "bool", "False"),
        variable("Since", "DateTime", "3/9/2031 2:30:00 PM"),
        variable("Nothing", "", ""),
        variable("Token", "string", "hunter2", "True"),
        element("Credentials", "Credential", Name="Sql", UserName="CORP\\sql", Password="hunter3"),
    ]
    schedules = schedule("Often") + schedule("Once", "OneTimeSchedule", "2091-01-01T06:00:00Z", "")
    data = export(assets="".join(assets), schedules=schedules).replace("\n", "\r\n").encode(encoding)
    report = bring_xml(service, data, publish=True, zone="W. Europe Standard Time")
    assert set(report.values()) == {"Published", "Updated", "Created"}
    assert "defaults apply" in report.notes["link Report on Often"]
    installation = service.installation
    runbook = installation.runbooks.find("Report")
    assert (runbook.tags, runbook.description, runbook.logs) == ("daily,hr", "Counts", 1)
    assert texts(installation, "Report") == (TEXT, None)
    held = {each.name: decode_value(installation.variables.read(each.name)[1]) for each in installation.variables.all()}
    assert held.pop("Since").format("s") == "2031-03-09T14:30:00"
    assert held == {"Count": 42, "Flag": False, "Nothing": None, "Server": " sql01 ", "Token": "hunter2"}
    assert installation.variables.find("Token").encrypted
    assert installation.credentials.read("Sql")[1] == "hunter3"
    described = [each.timing.describe() for each in installation.schedules.all()]
    assert described == ["every 2 days at 02:30", "once at 2091-01-01 07:00"]
    assert len(installation.schedules.links(runbook=runbook)) == 2
    assert set(bring_xml(service, data, publish=True, zone="W. Europe Standard Time").values()) == {"Unchanged"}


def test_nothing_can_run_without_publish(service):
    content = export(draft=TEXT + "\n#", schedules=schedule("Often"))
    report = bring_xml(service, content)
    assert (report["runbook Report"], report["link Report on Often"]) == ("Skipped", "Skipped")
    assert (texts(service.installation, "Report"), service.installation.schedules.links()) == ((None, TEXT + "\n#"), [])
    assert bring_xml(service, content, publish=True)["link Report on Often"] == "Created"
    assert texts(service.installation, "Report") == (TEXT, TEXT + "\n#")


def test_a_runbook_that_was_never_published_stays_a_draft(service):
    bring_xml(service, export("No Published Version", "workflow Report { if ("), publish=True)
    assert texts(service.installation, "Report") == (None, "workflow Report { if (")


def test_an_asset_that_exists_is_replaced_only_on_request(service):
    variables = service.installation.variables
    variables.set("Count", encode_value(7), service.user)
    content = export(assets=variable("Count", "int", "42"))
    assert bring_xml(service, content)["variable Count"] == "Kept"
    assert decode_value(variables.read("Count")[1]) == 7
    assert bring_xml(service, content, overwrite=["assets"])["variable Count"] == "Updated"
    assert decode_value(variables.read("Count")[1]) == 42


def test_what_the_export_lacks_gets_no_stand_in(service):
    assets = variable("Token", "string", "", "True") + element("Credentials", CredentialName="Sql")
    text = "workflow Report { param([Parameter(Mandatory)] $Server) }"
    report = bring_xml(service, export(text, assets=assets, schedules=schedule("Often")), publish=True)
    assert [name for name, action in report.items() if action == "Incomplete"] == [
        "variable Token",
        "credential Sql",
        "link Report on Often",
    ]
    assert "-Server" in report.notes["link Report on Often"]
    installation = service.installation
    assert installation.variables.all() == installation.credentials.all() == installation.schedules.links() == []


def test_a_bad_entry_fails_alone_and_is_not_quoted(service):
    assets = [
        variable("A", "int", "hunter2", "True"),
        variable("B", "Hashtable", "x"),
        variable("C", "int", "1", "Yes"),
    ]
    schedules = schedule("Dotted", start="09.03.2031 02:30") + schedule("Rare", days="999") + schedule("Fine")
    report = bring_xml(service, export(assets="".join(assets), schedules=schedules), publish=True)
    failed = {name for name, action in report.items() if action == "Failed"}
    assert failed == {"variable A", "variable B", "variable C", "schedule Dotted", "schedule Rare"}
    assert report["link Report on Fine"] == "Created"
    assert "hunter2" not in str(report.notes)


def test_a_runbook_that_fails_takes_no_settings_or_links(service):
    service.publish("workflow Report {}")
    report = bring_xml(service, export("workflow Other {}", schedules=schedule("Often")), publish=True)
    assert "defines 'Other'" in report.notes["runbook Report"]
    assert (report["settings Report"], report["link Report on Often"]) == ("Skipped", "Skipped")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('<!DOCTYPE R [<!ENTITY a SYSTEM "secret.txt">]><Runbook><Name>&a;</Name></Runbook>', "DOCTYPE"),
        ('<!DOCTYPE R [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><Runbook>&b;</Runbook>', "DOCTYPE"),
        ("<Runbook>" + "<a>" * 100_000 + "</a>" * 100_000 + "</Runbook>", "lacks its runbook's Name"),
        ('<?xml version="1.0" encoding="klingon"?><Runbook/>', "known encoding"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not XML"),
        ("", "not XML"),
        ("<Other/>", "not a SMART export"),
    ],
    ids=lambda given: repr(given)[:24],
)
def test_other_files_are_refused(service, content, complaint):
    report = bring_xml(service, content)
    assert report == {"Report.xml": "Failed"}
    assert complaint in report.notes["Report.xml"]
