"""Plants a secret in every place that takes one, and looks for them in every place that keeps or shows anything."""

import json
import os
import subprocess
import sys
from base64 import b64encode
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from cryptography.hazmat.primitives import serialization

from interpreter.dotnet.security.credentials import PSCredential, SecureString
from runtime.settings import Settings
from smaflow.web.odata.sets import SETS
from tests.assets.support import add_module, key_and_certificate, pfx, run, tools
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR

MARK = "Zq7planted"
"""Every planted secret begins with it, and a word for its place follows."""

RUNBOOK = f"""workflow Main {{
    param([string] $ApiToken, [pscredential] $As, [object] $WebhookData)
    $token = Get-AutomationVariable Token
    $password = (Get-AutomationPSCredential Admin).GetNetworkCredential().Password
    $relay = Get-AutomationConnection Relay
    $certificate = Get-AutomationCertificate Signer
    $ownSecret = $token.Replace('variable', 'derived')
    Checkpoint-Workflow
    {WAIT_FOR("go")}
    "$token $password $($relay.Key) $env:SMA_DATABASE_URL $(if ($As) {{ $As.GetNetworkCredential().Password }})"
    $relay | ConvertTo-Json
    [pscustomobject]@{{ Wide = 'x' * 100; Token = $token }} | Format-Table | Out-String -Width 115
    Write-Warning $token
    Write-Error $password
    InlineScript {{
        $certificate = $using:certificate
        $certificate.PrivateKey.ExportPkcs8PrivateKeyPem()
        $certificate.PrivateKey.ExportRSAPrivateKeyPem()
        [Convert]::ToBase64String($certificate.PrivateKey.ExportRSAPrivateKey(), 'InsertLineBreaks')
        [Convert]::ToBase64String($certificate.Export('Pfx'))
    }}
    throw "refused $token"
}}"""


@pytest.fixture
def no_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def spellings(*more):
    """As text, as .NET and dumps encode it, and a stretch of the private key in each form that it takes."""
    key, texts = key_and_certificate()[0], [MARK, *more]
    found = [text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-16-le")]
    for form in (serialization.PrivateFormat.PKCS8, serialization.PrivateFormat.TraditionalOpenSSL):
        der = key.private_bytes(serialization.Encoding.DER, form, serialization.NoEncryption())
        found += [der[600:630], *(b64encode(der[start : start + 18]) for start in (576, 577, 578))]
    return [*found, *(each.hex().encode() for each in found)]


def plant(web):
    """Returns the webhook's address."""
    installation = web.installation
    add_module(installation, tools())
    (web.folder / "signer.pfx").write_bytes(pfx(f"{MARK}-pfx"))
    for arguments, secret in [
        (["variable", "Token", "--encrypted", "--stdin"], f"{MARK}-variable"),
        (["credential", "Admin", "--user", "ada", "--password-stdin"], f"{MARK}-credential"),
        (["certificate", "Signer", "signer.pfx", "--password-stdin"], f"{MARK}-pfx"),
        (["connection", "Relay", "--type", "Mail", "--stdin"], json.dumps({"Server": "a", "Key": f"{MARK}-field"})),
    ]:
        process = web.start("asset", "set", *arguments, stdin=subprocess.PIPE)
        said = process.communicate(secret)
        assert process.returncode == 0 and MARK not in "".join(said), said
    web.publish(RUNBOOK)
    web("schedule", "add", "Nightly", "--cron", "0 0 1 1 *")
    assert MARK not in web("schedule", "link", "Nightly", "Main", "-ApiToken", f"{MARK}-link").stderr
    return web("webhook", "add", "Hook", "Main", "-ApiToken", f"{MARK}-webhook", "--url", web.url).stdout.strip()


def command_lines(pid):
    children = [child for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()]
    return [Path(f"/proc/{pid}/cmdline").read_bytes(), *(line for child in children for line in command_lines(child))]


def pages(client):
    """All that can be reached by links."""
    found, unseen = {}, ["/"]
    while unseen:
        if (address := unseen.pop()) not in found:
            reply = client.get(address, follow_redirects=True)
            assert reply.status_code == 200, address
            found[address] = reply.content
            links = BeautifulSoup(reply.text, "html.parser").select("a[href^='/']")
            unseen += [urlsplit(urljoin(address, link["href"])).path for link in links]
    return found


def replies(client, jobs):
    """Each entity set, and each job's streams."""
    streams = [f"JobStreams/GetStreamItems?jobId='{job.id}'&streamType='Any'" for job in jobs]
    found = {address: client.get(address) for address in (*SETS, *streams)}
    assert all(found[address].status_code == 200 for address in ("Variables", "JobParameters", *streams))
    return {address: reply.content for address, reply in found.items()}


def reports(web, jobs):
    commands = [(noun, "list", "--json") for noun in ("job", "asset", "schedule", "webhook", "worker", "key")]
    commands += [("asset", "show", "connection", "Relay", "--json"), ("schedule", "show", "Nightly", "--json")]
    commands += [("job", "show", job.id, "--json") for job in jobs]
    commands += [("job", "output", jobs[0].id, "--all-attempts"), ("runbook", "export", web.home / "exported")]
    commands += [("backup", web.home / "backup.db")]
    return {command: ((done := web(*command)).stdout + done.stderr).encode() for command in commands}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_planted_secret_is_kept_or_shown(web, database_url, no_umask, request):
    if database_url:  # The tests' server takes any password.
        web.environment["SMA_DATABASE_URL"] = database_url.replace("sma@", f"sma:{MARK}%2Fdatabase@")
    web.serve()
    hook = plant(web)
    given = {"ApiToken": f"{MARK}-parameter", "As": PSCredential("bo", SecureString(f"{MARK}-given"))}
    called = web.stranger().post(hook, content="{}", headers={"Authorization": f"Bearer {MARK}-header"})
    jobs = [web.queue("Main", given), web.jobs.find(*called.json()["JobIds"])]
    for job in jobs:
        web.when(job, "Running", checkpoint=1)
    places = {"command lines": b"".join(command_lines(web.server.pid))}
    assert b"worker" in places["command lines"]
    mistaken = json.dumps({"UserName": "bo", "Password": f"{MARK}-refused"})
    places["refusal"] = web("job", "start", "Main", "-As", mistaken, status=2).stderr.encode()
    unreachable = web.environment | {"SMA_DATABASE_URL": f"{database_url}_absent?password={MARK}-url"}
    places["failure"] = web("job", "list", status=2, env=unreachable).stderr.encode()
    web.touch("go")
    web.host.resume(web.when(jobs[0], "Suspended"), repairs={"token": f"{MARK}-repair"})
    assert web.when(jobs[0], "Suspended", attempt=2).reason.endswith("refused ***")
    web.when(jobs[1], "Suspended")
    assert web.texts(jobs[0])[0].count("***") == (5 if database_url else 4)
    assert "MII" not in "".join(web.texts(jobs[0]))

    places |= pages(web.browser()) | replies(web.service(), jobs) | reports(web, jobs) | {"log": web.log.read_bytes()}
    files = [path for path in web.home.rglob("*") if path.is_file()]
    # If this process itself closed the database's file, it would lose SQLite's locks.
    places |= {path: subprocess.check_output(["cat", path]) for path in files}
    if database_url:
        program = (request.getfixturevalue("cluster").programs / "pg_ctl").resolve().with_name("pg_dump")
        places["dump"] = subprocess.check_output([program, database_url])
    assert f"/jobs/{jobs[0].id}" in places
    assert b"refused ***" in places["log"]
    assert b"refused ***" in places.get("dump", places.get(web.home / "smaflow.db-wal"))

    wanted = spellings(hook.rpartition(".")[2], (web.home / "key").read_text().strip())
    del places[web.home / "key"]
    assert [place for place, content in places.items() if any(each in content for each in wanted)] == []
    private = [path for path in (web.home, *web.home.rglob("*")) if "exported" not in path.parts]
    assert [path for path in private if path.stat().st_mode & 0o077] == []


@sqlite_only
def test_a_key_that_a_script_makes_is_its_own_to_print(service):
    script = "[Security.Cryptography.RSA]::Create(1024).ExportPkcs8PrivateKeyPem()"
    assert "***" not in "".join(run(service, script).lines)


@pytest.mark.parametrize(
    ("url", "passwords"),
    [
        ("postgres://sma:a%40b:c@db:5432/sma", {"a%40b:c", "a@b:c"}),
        ("postgresql+psycopg://db:5432/sma?user=sma&password=one&sslpassword=two", {"one", "two"}),
        ("postgresql://sma@db:5432/sma", set()),
    ],
)
def test_the_databases_password_is_found_however_it_is_given(monkeypatch, url, passwords):
    monkeypatch.setenv("PGPASSWORD", "inherited")
    assert set(Settings(Path(), url).database_passwords) == passwords | {"inherited"}
