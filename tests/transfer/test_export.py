"""An export, and importing it back."""

import json
import shutil
from datetime import datetime

import pytest

from cmdlets import CATALOG
from interpreter.snapshot import decode_value
from runtime import authoring
from runtime.assets.certificates import read_certificate
from runtime.errors import Refused
from runtime.hosting import ServiceHost
from runtime.installation import Installation
from runtime.schedules import linking
from runtime.schedules.timing import Timing
from runtime.settings import Settings
from smaflow.porting.transfer import values
from smaflow.porting.transfer.exporting import export
from tests.assets.support import add_module, key_and_certificate, pfx, tools
from tests.databases import sqlite_only
from tests.transfer.support import bring, texts, tree, write

BACKUP = """workflow Backup {
    param([string[]] $Servers, [switch] $Full, [long] $Size, [datetime] $Since, $Options, [DayOfWeek] $Day,
        [pscredential] $As, [string] $DbPassword, [securestring] $Pin)
    'Grüße'
}"""
VALUES = """
    $all = 'text', '', 42, 1.0, $true, 5000000000, [long]1, 1.5d, [char]'c', [guid]::Empty, [double]::NaN, (Get-Date),
        [datetime]'2031-03-09 02:30', [datetime]::UtcNow, @(1, @('a')), [string[]]('a'), [byte[]](1, 2),
        "$([char]0xD800)", @{ a = @{ hashtable = 1 } }, @{ 1 = 2 }, [ordered]@{ b = 1; a = 2 },
        [pscustomobject]@{ Name = 'x'; No = $null }, $null
    $ring = @{}; $ring.self = $ring
    $n = 10
    foreach ($value in $all + $ring) { $null = Set-SmaVariable -Name "V$(($n++))" -Value $value }
"""
SECRETS = """
    $secure = ConvertTo-SecureString hunter1 -AsPlainText -Force
    $null = Set-SmaVariable -Name Token -Value hunter2 -Encrypted
    $null = Set-SmaVariable -Name Nested -Value @{ deep = @([pscredential]::new('u', $secure)) }
    $null = Set-SmaVariable -Name Network -Value ([Net.NetworkCredential]::new('u', 'hunter3'))
"""


@pytest.fixture
def other(migrated_home, tmp_path):
    with Installation(Settings(shutil.copytree(migrated_home, tmp_path / "other"))) as installation:
        yield installation


def add_schedule(service, name, runbook=None, given=(), *, start="2031-03-30 02:30", **rule):
    timing = Timing.of(datetime.fromisoformat(start), datetime(2090, 1, 1), zone="Europe/Berlin", **rule)
    service.installation.schedules.save(name, service.user, timing=timing, expired=True, catch_up_minutes=5)
    if runbook:
        linking.link(service.host, CATALOG, name, runbook, given, expired=True)


def test_an_export_imports_back_the_same(service, other, tmp_path):
    installation, user = service.installation, service.user
    backup = service.publish(BACKUP, tags="a,b", description="Ü\n", log_debug=True, pinned_to="w1", concurrency=2)
    authoring.edit(installation, CATALOG, backup, "workflow Backup { unfinished (", user)
    script = service.publish("'script'", "Script.ps1")
    authoring.edit(installation, CATALOG, script, "'script'", user)
    bring(installation, write(tmp_path / "new", {"New.ps1": "workflow New {}"}))
    service("-c", VALUES)
    add_module(installation, tools())
    installation.connection_types.describe("Mail", "For mail", user)
    installation.connections.set("Relay", "Mail", {"Server": "mx", "Port": 25}, user, description="Out")
    public = read_certificate(pfx(), "pfx-secret")._replace(key=None)
    installation.certificates.set("Public", public, user)
    given = ["-Servers", '["a"]', "-Full", "-Size", "5", "-Since", "2031-01-02", "-Options", '{"a":[1]}', "-Day", "1"]
    add_schedule(service, "In the gap", "Backup", given, day_interval=3)
    add_schedule(service, "Second pass", start="2031-10-26 02:30+01:00")
    add_schedule(service, "Over", "Script", start="2020-01-01")
    add_schedule(service, "../Cron", "Script", cron="*/5 * * * *")
    installation.schedules.save("../Cron", user, enabled=False)

    first, second = service.folder / "first", service.folder / "second"
    assert service("runbook", "export", "first").stderr == "7 written.\n"
    report = bring(other, first, publish=True)
    assert set(report.values()) == {"Created", "Published", "Updated", "Unchanged"}, report.notes
    export(ServiceHost(other), second)
    assert tree(second) == tree(first)
    for each in installation.variables.all():
        assert other.variables.read(each.name)[1] == installation.variables.read(each.name)[1]
    for name in ("Backup", "Script", "New"):
        assert texts(other, name) == texts(installation, name)
    assert [it.timing for it in other.schedules.all()] == [it.timing for it in installation.schedules.all()]
    links = [list(map(it.schedules.parameters, it.schedules.links())) for it in (installation, other)]
    assert links[0] == links[1]
    for each in (installation, other):
        assert set(bring(each, first, publish=True).values()) == {"Unchanged"}
    assert set(export(service.host, first).changes.values()) == {"Unchanged"}
    readable = json.loads(tree(first)["smaflow.json"])["links"][1]["parameters"]
    assert (readable["Servers"], readable["Full"], readable["Size"], readable["Day"]) == (["a"], True, 5, "Monday")


@sqlite_only
def test_no_secret_is_exported_and_the_import_asks_for_each(service, other):
    installation, user, folder = service.installation, service.user, service.folder
    service.publish(BACKUP)
    service("-c", SECRETS)
    add_module(installation, tools())
    installation.credentials.set("Sql", "CORP\\sql", "hunter4", user)
    installation.connections.set("Relay", "Mail", {"Server": "mx", "Key": "hunter5"}, user)
    installation.certificates.set("Signer", read_certificate(pfx(), "pfx-secret"), user)
    add_schedule(service, "A", "Backup", ["-Pin", "hunter6", "-DbPassword", "hunter7"], day_interval=1)
    add_schedule(service, "B", "Backup", ["-Options", '[{"ClientSecret": "hunter8"}]'], day_interval=1)
    add_schedule(service, "C", "Backup", ["-As", "Sql"], day_interval=1)
    withheld = export(service.host, folder).withheld
    manifest = (folder / "smaflow.json").read_text()
    assert "hunter" not in manifest and "encoded" not in manifest
    [certificate] = json.loads(manifest)["certificates"]
    assert len(certificate["certificate"]) < len(key_and_certificate()[1].tbs_certificate_bytes) * 3
    report = bring(other, folder, publish=True)
    assert {name for name, action in report.items() if action == "Incomplete"} == {*withheld, "link Backup on C"}
    assert len(withheld) == 8
    assert other.variables.all() == other.credentials.all() == other.certificates.all() == other.schedules.links() == []
    other.credentials.set("Sql", "CORP\\sql", "new", user)
    assert bring(other, folder, publish=True)["link Backup on C"] == "Created"
    everything = ["drafts", "assets", "modules", "schedules"]
    assert set(bring(installation, folder, publish=True, overwrite=everything).values()) == {"Unchanged"}
    assert installation.credentials.read("Sql")[1] == "hunter4"


@sqlite_only
def test_an_export_touches_only_what_an_export_wrote(service):
    gone, folder = service.publish("1", "Gone.ps1"), write(service.folder, {"README.md": "", "runbooks/Mine.ps1": "2"})
    export(service.host, folder)
    service.installation.runbooks.remove(gone, service.user)
    assert export(service.host, folder).changes == {"runbooks/Gone.ps1": "Removed", "smaflow.json": "Written"}
    before = tree(folder)
    assert before.keys() == {"README.md", "runbooks/Mine.ps1", "smaflow.json"}
    service.publish("3", "Mine.ps1")
    with pytest.raises(Refused, match=r"Mine\.ps1 is not from an export"):
        export(service.host, folder)
    with pytest.raises(Refused, match="no installation"):
        export(ServiceHost(Installation(Settings(folder / "mistyped"))), folder)
    assert tree(folder) == before


@sqlite_only
def test_changed_schedules_and_links_are_taken_only_on_request(service):
    installation, folder = service.installation, service.folder
    service.publish(BACKUP)
    add_schedule(service, "A", "Backup", ["-Size", "1"], day_interval=1)
    export(service.host, folder)
    path = folder / "smaflow.json"
    path.write_text(path.read_text().replace('"Size": 1', '"Size": 2').replace('interval": 1', 'interval": 7'))
    for overwrite, expected in [((), "Kept"), (["schedules"], "Updated"), ((), "Unchanged")]:
        report = bring(installation, folder, publish=True, overwrite=overwrite)
        assert report["schedule A"] == report["link Backup on A"] == expected
    [link] = installation.schedules.links()
    assert (linking.parameters_of(service.host, link), installation.schedules.find("A").timing.day_interval) == (
        {"Size": 2},
        7,
    )


@sqlite_only
def test_a_bad_entry_of_a_manifest_fails_alone(service):
    variables = [
        {"name": "Misspelt", "encrypt": True, "value": "hunter2"},
        {"name": "Bare", "value": {"a": 1}},
        {"name": "Torn", "value": {"encoded": "AAAA"}},
        {"name": "Deep", "value": json.loads("[" * 600 + "]" * 600)},
        {"name": "Fine", "value": [1, {"datetime": "2031-03-09T02:30:00"}]},
    ]
    schedules = [{"name": "Bad", "cron": "x"}, {"name": "Vague", "start": "03/04/2091"}, {"name": "Number", "start": 5}]
    manifest = {"format": 1, "variables": variables, "schedules": schedules, "runbooks": [{"name": "Absent"}, 7]}
    report = bring(service.installation, write(service.folder, {"smaflow.json": json.dumps(manifest)}))
    assert [name for name, action in report.items() if action != "Failed"] == ["variable Fine"]
    assert len(report) == 10 and "hunter2" not in str(report.notes)
    assert values.written(decode_value(service.installation.variables.read("Fine")[1]))[0] == 1
