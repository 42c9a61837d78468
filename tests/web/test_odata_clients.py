"""The requests that SMA's real clients make, and the shapes that they depend on."""

import json
import re
import subprocess

import pyodata
import requests

from runtime.assets.values import as_plain_data
from runtime.launching import parameters_of
from tests.cli.driver import PATIENCE
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR
from tests.web.driver import PASSWORD, TENANT, entries, pairs

GREETING = """workflow Greet {
    param([Parameter(Mandatory)] [string] $Name, [int] $Times = 1, [string[]] $Also)
    foreach ($n in 1..$Times) { "Hello, <$Name>" }
    Write-Warning ($Also -join '+')
}"""

POWERSHELL_CLIENT = r"""
param($Root, $User, $Password)
$ErrorActionPreference = 'Stop'
$as = @{ AllowUnencryptedAuthentication = $true; NoProxy = $true }
$as.Credential = [pscredential]::new("CONTOSO\$User", (ConvertTo-SecureString $Password -AsPlainText))

[xml] $feed = (Invoke-WebRequest "$Root/Runbooks?`$filter=RunbookName eq 'greet'" @as).Content
$runbook = $feed.feed.entry.content.properties
$runbook.RunbookName, $runbook.RunbookType, $runbook.Tags.null, $runbook.RunbookWorker.null -join ' '
function follow($entry, $title) { Invoke-RestMethod "$Root/$(($entry.link | Where-Object title -eq $title).href)" @as }
$declared = follow (follow $feed.feed.entry PublishedRunbookVersion).entry RunbookParameters
$declared.content.properties.Type -join ' '

$given = @{ Name = 'Zoë & co'; Times = '"2"'; Also = "['a','b']"; MicrosoftApplicationManagementStartedBy = 'me' }
$body = @{ parameters = @($given.Keys | ForEach-Object { @{ Name = $_; Value = $given[$_] } }) } | ConvertTo-Json
$start = "$Root/Runbooks(guid'$($runbook.RunbookID.'#text')')/Start"
$started = Invoke-RestMethod $start -Method Post -Body $body -ContentType 'application/json;odata=verbose' @as
$id = $started.Start.'#text'
do { $job = (Invoke-RestMethod "$Root/Jobs(guid'$id')" @as).entry.properties }
while ($job.JobStatus -in 'New', 'Activating', 'Running')
$job.JobStatus
foreach ($item in Invoke-RestMethod "$Root/JobStreams/GetStreamItems?jobId='$id'&streamType='Any' " @as) {
    "$($item.content.properties.StreamTypeName): $($item.content.properties.StreamText.InnerText.Trim())"
}
$context = "$Root/JobContexts(guid'$($job.JobContextID.'#text')')"
(Invoke-RestMethod "$context/JobParameters" @as).content.properties.Value -join ' '
$as.Headers = @{ Accept = 'application/json;odata=verbose' }
$json = Invoke-RestMethod "$Root/Jobs?`$inlinecount=allpages" @as
$json.d.__count, $json.d.results[0].__metadata.type, ($json.d.results[0].EndTime -is [datetime]) -join ' '
"""


@sqlite_only
def test_powershell_finds_a_runbook_starts_it_and_reads_its_output(web, pwsh):
    web.publish(GREETING)
    arguments = [f"{web.serve()}/{TENANT}", web.account("operator").name, PASSWORD]
    command = [pwsh, "-NoProfile", "-File", web.folder / web.write(POWERSHELL_CLIENT), *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=4 * PATIENCE)
    assert done.stdout.splitlines() == [
        "Greet Script true true",
        "System.String[] System.String System.Int32",
        "Completed",
        *["Output: Hello, <Zoë & co>"] * 2,
        "Warning: a+b",
        '["a","b"] "Zoë & co" 2',
        "1 Orchestrator.ResourceModel.Job True",
    ], done.stderr


@sqlite_only
def test_pyodata_reads_the_metadata_and_a_filtered_feed(web):
    runbook = web.publish(GREETING)
    web.publish("workflow Main {}")
    job = web.queue()
    with requests.Session() as session:
        session.auth, session.trust_env = (web.account("reader").name, PASSWORD), False
        client = pyodata.Client(f"{web.url}/{TENANT}/", session)
        assert (len(client.schema.entity_sets), len(client.schema.function_imports)) == (22, 9)
        [found] = client.entity_sets.Runbooks.get_entities().filter("RunbookName eq 'Greet'").execute()
        assert (found.RunbookID, found.LogVerbose) == (runbook.id, False)
        assert abs(found.CreationTime.timestamp() - runbook.created_at) < 0.002
        assert client.entity_sets.Jobs.get_entity(job.id).execute().JobStatus == "New"
        assert client.entity_sets.Jobs.get_entities().count().execute() == 1


@sqlite_only
def test_atom_has_the_literal_text_that_scripts_match(web):
    runbook = web.publish('workflow Main { "a<b & `"c`"`0" }')
    web.serve()
    client = web.service()
    started = client.post(f"Runbooks(guid'{runbook.id}')/Start")
    job = web.when(web.job, "Completed")
    assert re.search(r"[0-9a-f-]{36}", started.text)[0] == job.id
    assert f' m:type="Edm.Guid">{job.id}</d:Start>' in started.text
    entry = client.get(f"Jobs(guid'{job.id}')").text
    for part in (
        '/$value" /><m:properties><d:JobID m:type="Edm.Guid">',
        "<d:JobStatus>Completed</d:JobStatus>",
        '<d:ErrorCount m:type="Edm.Int16">0</d:ErrorCount>',
        '<d:JobException m:null="true" />',
        '<category term="Orchestrator.ResourceModel.Job"',
        f"""title="Stop" target="{web.url}/{TENANT}/Jobs(guid'{job.id}')/Stop" />""",
    ):
        assert part in entry
    assert re.search(r'<d:EndTime m:type="Edm.DateTime">[-\d]{10}T[:\d]{8}(\.\d*[1-9])?<', entry)
    stream = client.get("JobStreams/GetStreamItems", params={"jobId": f"'{job.id}'", "streamType": "'Output'"})
    assert '<d:StreamText xml:space="preserve">a&lt;b &amp; "c"\ufffd\n</d:StreamText>' in stream.text
    assert client.get(f"Jobs(guid'{job.id}')/$value").text == 'a<b & "c"\0\n'
    assert len(entries(client.get(f"RunbookVersions(guid'{runbook.published_id}')/JobContexts"))) == 1

    light = client.get(
        "Jobs?$inlinecount=allpages", headers={"Accept": "application/json;odata=minimalmetadata"}
    ).json()
    assert (light["odata.count"], light["value"][0]["JobID"]) == ("1", job.id)
    verbose = client.get(f"Jobs(guid'{job.id}')?$format=json&$select=EndTime")
    assert f'"EndTime":"\\/Date({round(job.ended_at * 1000)})\\/"}}' in verbose.text
    assert "JobStatus" not in verbose.text


def test_a_job_is_suspended_resumed_and_stopped(web):
    runbook = web.publish(f"workflow Main {{ {WAIT_FOR('go')}; Checkpoint-Workflow; {WAIT_FOR('never')} }}")
    web.serve()
    client = web.service("operator", verbose=True)
    id = client.post(f"Runbooks(guid'{runbook.id}')/Start", json={"parameters": None}).json()["d"]["Start"]
    job, address = web.when(web.jobs.find(id), "Running"), f"Jobs(guid'{id}')"
    assert client.post(f"{address}/Resume").status_code == 400
    assert client.get(f"Runbooks(guid'{runbook.id}')/Statistics/RunningCount/$value").text == "1"
    assert client.post(f"{address}/Suspend", json={}).status_code == 204
    web.touch("go")
    web.when(job, "Suspended")
    assert client.post(f"{address}/Resume", json={"label": "obsolete"}).status_code == 204
    web.when(job, "Running")
    assert client.post(f"{address}/Stop").status_code == 204
    assert "an-operator" in web.when(job, "Stopped").reason
    assert client.post(f"{address}/Stop").status_code == 400
    [counts] = client.post(f"Runbooks(guid'{runbook.id}')/GetStatistics").json()["d"]["results"]
    assert (counts["StoppedCount"], counts["TotalJobCount"], counts["FailedCount"]) == (1, 1, 0)


@sqlite_only
def test_a_parameter_is_json_or_else_a_string(web):

    cases = [
        ("string", "plain text", "plain text"),
        ("string", '"quoted"', "quoted"),
        ("string", r"'C:\new'", r"C:\new"),
        ("string", "007", "007"),
        ("string", 1.5, "1.5"),
        ("string", '{"a": 1}', '{"a": 1}'),
        ("string", json.dumps('{"a":1}'), '{"a":1}'),
        ("string", '"2033-12-31T20:00:00"', "2033-12-31T20:00:00"),
        ("string", "$(Get-Date)", "$(Get-Date)"),
        ("int", 2, 2),
        ("bool", False, False),
        ("bool", '"false"', False),
        ("datetime", "2033-12-31", "2033-12-31T00:00:00.0000000"),
        ("string[]", '["Joe",2]', ["Joe", "2"]),
        ("hashtable", {"a": "b"}, {"a": "b"}),
        ("object", "20:00", "20:00"),
        ("object", "007", "007"),
        ("object", "NaN", "NaN"),
        ("object", "[INFO] x", "[INFO] x"),
        ("object", '"2"', "2"),
        ("object", "2", 2),
        ("object", '{"a":[true]}', {"a": [True]}),
        ("object", "null", None),
    ]
    declared = ", ".join(f"[{kind}] $p{place}" for place, (kind, *_) in enumerate(cases))
    runbook = web.publish(f"workflow Main {{ param({declared}) }}")
    body = pairs(**{f"p{place}": sent for place, (_, sent, _) in enumerate(cases)})
    body["parameters"] = {"__metadata": {}, "results": body["parameters"]}
    web.service().post(f"Runbooks(guid'{runbook.id}')/Start", json=body).raise_for_status()
    stored = parameters_of(web.host, web.job)
    assert [as_plain_data(stored[f"p{place}"]) for place in range(len(cases))] == [case[2] for case in cases]
