import io
import zipfile
from base64 import b64encode
from datetime import UTC, datetime, timedelta

from cryptography.hazmat.primitives.serialization import Encoding

from interpreter.snapshot import decode_value
from runtime.assets.model import Field
from smaflow.web.odata.atom import ATOM, DATA, METADATA
from smaflow.web.odata.sets import SETS
from tests.databases import sqlite_only
from tests.web.driver import TENANT, entries, pairs, self_signed


def merge(client, address, **members):
    return client.request("MERGE", address, json=members)


def atom(kind, properties):
    return (
        f'<entry xmlns="{ATOM}" xmlns:d="{DATA}" xmlns:m="{METADATA}"><id /><updated />'
        f'<category term="Orchestrator.ResourceModel.{kind}" />'
        f'<content type="application/xml"><m:properties>{properties}</m:properties></content></entry>'
    )


def create(client, name, **members):
    reply = client.post(name, json=members)
    assert reply.status_code == 201, reply.text
    return reply.headers["Location"]


@sqlite_only
def test_a_runbook_is_imported_tested_published_edited_and_removed(web):
    client = web.service(verbose=True)
    made = client.post("RunbookVersions", content="workflow Main {\r\n'é' }".encode("utf-16"))
    version = made.json()["d"]
    assert (made.status_code, made.headers["Location"]) == (201, version["__metadata"]["uri"])
    assert client.post("RunbookVersions", content="workflow main {}").status_code == 409
    runbook = f"Runbooks(guid'{version['RunbookID']}')"
    assert client.post(f"{runbook}/Start").status_code == 400
    test = client.post(f"{runbook}/Test").json()["d"]["Test"]
    assert web.jobs.find(test).is_test
    assert web.service("operator").post(f"Jobs(guid'{test}')/Stop").status_code == 403
    assert client.post(f"{runbook}/Publish").json()["d"]["Publish"] == version["RunbookVersionID"]
    assert client.get(f"{runbook}/DraftRunbookVersion").status_code == 404
    assert client.put(f"{made.headers['Location']}/$value", content="workflow Main {}").status_code == 400

    draft = f"RunbookVersions(guid'{client.post(f'{runbook}/Edit').json()['d']['Edit']}')"
    read = client.get(f"{runbook}/DraftRunbookVersion/$value")
    assert (read.content, read.headers["Content-Length"]) == ("workflow Main {\n'é' }".encode(), "22")
    unchanged = {"If-Match": read.headers["ETag"]}
    assert client.put(f"{draft}/$value", content="workflow Main {", headers=unchanged).status_code == 204
    assert client.put(f"{draft}/$value", content="workflow Main { 2 }", headers=unchanged).status_code == 412
    assert "Main.ps1:1" in client.post(f"{runbook}/Publish").json()["error"]["message"]["value"]
    assert client.delete(draft).status_code == 204

    stale = client.get(runbook).json()["d"]
    assert client.request("MERGE", runbook, content=atom("Runbook", "<d:Tags>a,&lt;b</d:Tags>")).status_code == 204
    assert client.put(runbook, json={"RunbookName": "Main", "LogVerbose": True}).status_code == 204
    assert [client.get(f"{runbook}/{name}/$value").text for name in ("Tags", "LogVerbose")] == ["a,<b", "true"]
    assert client.put(runbook, json=stale | {"Description": "whole"}).status_code == 204
    assert merge(client, runbook, RunbookName="Other").status_code == 400
    assert client.delete(runbook).status_code == 204
    assert client.get(runbook).status_code == 404

    assert client.post("RunbookVersions", content="'plain'").status_code == 400
    assert client.post("RunbookVersions", content="'plain'", headers={"Slug": "Plain.ps1"}).status_code == 201
    assert not web.installation.runbooks.find("Plain").is_workflow


def test_secrets_can_be_written_and_are_never_read(web):
    client, installation = web.service(verbose=True), web.installation
    plain = create(
        client, "Variables", Name="plain", Value='{"a":1}', VariableID=TENANT, CreationTime="0001-01-01T00:00:00"
    )
    hidden = create(client, "Variables", Name="hidden", Value='"s3cret-1"', IsEncrypted=True)
    assert client.post("Variables", json={"Name": "PLAIN"}).status_code == 409
    assert client.get(plain).json()["d"]["Value"] == '{"a":1}'
    assert client.put(hidden, json=client.get(hidden).json()["d"] | {"Description": "kept"}).status_code == 204
    assert merge(client, hidden, IsEncrypted=False).status_code == 400
    assert decode_value(installation.variables.read("hidden")[1]) == "s3cret-1"

    credential = create(client, "Credentials", Name="db", UserName="sa", RawValue="s3cret-2")
    merge(client, credential, UserName="dba").raise_for_status()
    assert installation.credentials.read("db")[1] == "s3cret-2"
    file = b64encode(self_signed()[0].public_bytes(Encoding.DER)).decode()
    assert len(client.get(create(client, "Certificates", Name="tls", RawValue=file)).json()["d"]["Thumbprint"]) == 40

    kind = installation.connection_types.set("Sql", [Field("Server"), Field("Pass", encrypted=True)], web.user)
    connection = create(client, "Connections", Name="main", ConnectionTypeID=kind.id)
    for field in client.get(f"{connection}/ConnectionFieldValues").json()["d"]["results"]:
        merge(
            client, field["__metadata"]["uri"], Value="s3cret-3" if field["IsEncrypted"] else "db1"
        ).raise_for_status()
    assert list(installation.connections.read("main")[1].values()) == ["db1", "s3cret-3"]

    web.publish("workflow Main { param($Text, [pscredential] $As, [securestring] $Safe, $Password) }")
    web.queue(parameters={"Text": "a s3cret-1 s3cret-2 s3cret-3", "As": "db", "Safe": "s3cret-4", "Password": "s3cret"})
    for name in SETS:
        for form in ("atom", "json", "application/json;odata=nometadata"):
            assert "s3cret" not in client.get(name, params={"$format": form}).raise_for_status().text
    for name in ("Variables", "Credentials", "ConnectionFieldValues", "JobParameters"):
        assert client.get(f"{name}/$count?$filter=substringof('s3cret',Value)").text == "0"
    assert client.get(f"{hidden}/Value/$value").status_code == 404
    assert entries(web.service().get("JobParameters"))[-1]["Value"] == '"a *** *** ***"'
    assert {each["Value"] for each in entries(web.service("reader").get("JobParameters"))} == {None}
    assert "s3cret" not in repr(installation.audit.newest_first())
    for address in (plain, credential, connection):
        assert (client.delete(address).status_code, client.get(address).status_code) == (204, 404)


def test_a_schedule_is_made_linked_and_changed(web):
    client, runbook = web.service(), web.publish("workflow Main { param([int] $Size) }")
    start = (datetime.now(UTC) + timedelta(days=2)).replace(microsecond=0)
    properties = (
        f"<d:Name>Nightly</d:Name><d:StartTime>{start:%FT%T}.0000000Z</d:StartTime><d:DayInterval>2</d:DayInterval>"
    )
    address = client.post("Schedules", content=atom("DailySchedule", properties)).headers["Location"]
    assert client.post("Schedules", content=atom("OneTimeSchedule", properties.replace("Ni", "Li"))).status_code == 400
    schedule = web.installation.schedules.find("Nightly")
    assert (schedule.next_run, schedule.timing.day_interval) == (start.timestamp(), 2)
    body = pairs(Size="3") | {"scheduleId": schedule.id}
    context = client.post(f"Runbooks(guid'{runbook.id}')/StartOnSchedule?$format=json", json=body).json()["d"][
        "StartOnSchedule"
    ]
    assert [each["RunbookName"] for each in entries(client.get(f"{address}/Runbooks"))] == ["Main"]
    assert [each["JobContextID"] for each in entries(client.get(f"{address}/JobContexts"))] == [context]
    assert client.get(f"JobParameters(Name='size',JobContextID=guid'{context}')/Value/$value").text == "3"
    merge(client, address, DayInterval=3, IsEnabled=False).raise_for_status()
    [changed] = entries(client.get(f"Runbooks(guid'{runbook.id}')/Schedules"))
    assert (changed["DayInterval"], changed["NextRun"], "Cron" in changed) == ("3", None, False)

    runbooks = web.installation.runbooks
    parameters = web.installation.schedules.parameters(web.installation.schedules.get_link(context))
    jobs = {runbooks.start(runbooks.bundle("Main"), parameters, web.user, context_id=context).id for _ in range(2)}
    client.delete(address).raise_for_status()
    [left] = entries(client.get(f"JobContexts?$filter=RunbookVersionID eq guid'{runbook.published_id}'"))
    assert (left["JobContextID"], left["ScheduleID"]) == (context, None)
    assert {each["JobID"] for each in entries(client.get(f"Jobs?$filter=JobContextID eq guid'{context}'"))} == jobs
    assert [each["Value"] for each in entries(client.get("JobParameters"))] == ["3"]


@sqlite_only
def test_a_module_is_uploaded_and_a_setting_changed(web):
    client, archive = web.service(), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("Tools/Tools.psm1", "function Get-Tool { 1 }")
    module = client.post("Modules", content=archive.getvalue()).raise_for_status().headers["Location"]
    assert [(each["ModuleName"], each["Name"]) for each in entries(client.get(f"{module}/Activities"))] == [
        ("Tools", "Get-Tool")
    ]
    assert client.get(f"{module}/$value").content == archive.getvalue()
    assert web.service("operator").get(f"{module}/$value").status_code == 403
    assert client.post("Modules", content=b"no zip").status_code == 400
    assert merge(client, "AdminConfigurations('DrainTimeInSeconds')", Value="60").status_code == 204
    assert merge(client, "AdminConfigurations('DrainTimeInSeconds')", Value="-1").status_code == 400
    assert web.installation.configuration.read()["DrainTimeInSeconds"] == 60
    web.installation.workers.deploy(["a", "b"], web.user)
    assert entries(client.get("Deployment(2)"))[0]["ComputerName"] == "b"
