import json

import pytest

from cmdlets import CATALOG
from runtime import launching
from runtime.errors import Refused
from runtime.webhooks import calling
from tests.databases import sqlite_only

RUNBOOK = """workflow Main {
    param([Parameter(Mandatory)] [object] $WebhookData, [int] $Size = 1)
    $WebhookData.WebhookName; $WebhookData.RequestHeader['x-source']; $WebhookData.RequestBody; $Size + 1
}"""


def make(web, *given, name="hook"):
    return f"/webhooks?token={calling.create(web.host, CATALOG, name, 'Main', given)}"


def test_a_call_starts_the_runbook_with_its_fixed_parameters_and_the_request(web):
    web.publish(RUNBOOK)
    address = web("webhook", "add", "Alerts", "main", "-Size", 41, "--url", web.serve()).stdout.strip()
    body = '{"Size": "$(1+1) é"}'
    reply = web.stranger().post(f"{address}&Size=0", content=body, headers={"X-Source": "monitor", "Cookie": "a=b"})
    assert reply.status_code == 202
    job = web.when(web.jobs.find(*reply.json()["JobIds"]), "Completed")
    assert web.texts(job) == ["Alerts", "monitor", body, "42"]
    assert "Cookie" not in launching.parameters_of(web.host, job)["WebhookData"].values["requestheader"]
    [listed] = json.loads(web("webhook", "list", "--json").stdout)
    assert listed["LastInvokedTime"]
    assert job.id in web.installation.audit.newest_first()[0].target


def test_only_a_live_webhook_with_the_right_token_starts_a_job(web):
    runbook = web.publish("workflow Main {}")
    address, client, webhooks = make(web), web.stranger(), web.installation.webhooks
    for wrong in (f"{address}x", "/webhooks", "/webhooks?token=é", "/webhooks?token=%00"):
        assert client.post(wrong).status_code == 400
    assert client.post(address, content=bytes(513 << 10)).status_code == 413
    assert client.get(address).status_code != 202
    webhooks.enable("HOOK", False)
    assert "disabled" in client.post(address).json()["error"]["message"]
    webhooks.enable("hook", True)
    with web.installation.database:
        web.installation.database.write("extend_webhook", {"id": webhooks.find("hook").id, "seconds": -1})
    assert "expired" in client.post(address).json()["error"]["message"]
    assert web.job is None
    webhooks.extend("hook", 1)
    assert client.post(address, content=b"\xff\0").status_code == 202
    web.installation.runbooks.remove(runbook, web.user)
    assert client.post(address).status_code == 404


@sqlite_only
def test_data_declared_as_a_string_is_json(web):
    web.publish("workflow Main { param([string] $webhookData) }")
    headers = {"Content-Type": "text/plain; charset=iso-8859-2"}
    web.stranger().post(make(web), content="ř".encode("iso-8859-2"), headers=headers)
    assert json.loads(launching.parameters_of(web.host, web.job)["webhookData"])["RequestBody"] == "ř"


@sqlite_only
def test_what_could_never_start_is_refused_when_it_is_made(web):
    web.publish(RUNBOOK)
    make(web)
    for given, name, why in [
        (["-Size", "big"], "other", "big"),
        (["-WebhookData", "1"], "other", "comes with each call"),
        ([], "HOOK", "already"),
    ]:
        with pytest.raises(Refused, match=why):
            make(web, *given, name=name)
