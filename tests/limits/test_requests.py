"""What starts a job, and what is sent to the web service."""

import http.client
import json
import socket
from urllib.parse import urlsplit

from runtime.assets.store import MAX_VALUE_BYTES
from runtime.jobs import submitting
from runtime.jobs.submitting import MAX_PARAMETER_BYTES
from smaflow.web import routing, server, webhooks
from smaflow.web.odata import expressions, payloads
from smaflow.web.odata import routes as odata
from smaflow.web.odata.sets import SETS
from tests.cli.driver import PATIENCE
from tests.web.driver import pairs


def test_parameters(sma):
    sma.publish("workflow Main($Text) { $Text.Length }")
    start = "Start-SmaRunbook -Name Main -Parameters @{{ Text = 'x' * {} }}".format
    refusal = sma("-c", start(MAX_PARAMETER_BYTES + 1), status=1).stderr
    assert "<command>:1:1: Start-SmaRunbook: A job's parameters hold 16 MiB at most. Pass a file." in refusal
    assert sma.job is None
    sma("-c", start(MAX_PARAMETER_BYTES - 200))
    sma.worker(slots=1)
    assert sma.texts(sma.when(sma.job, "Completed")) == [str(MAX_PARAMETER_BYTES - 200)]


def test_parameters_have_no_limit_on_their_number(sma):
    script = f"param({', '.join(f'$p{n}' for n in range(5000))}) $p4999; $args.Count"
    assert sma.run(script, *range(25_000)).stdout == "4999\n20000\n"


def test_a_parameter_that_nests_too_deep(sma):
    sma.publish("workflow Main([object[]] $List) {}")
    assert "MaxDepth of 1024" in sma("job", "start", "Main", "-List", "[" * 100_000, status=2).stderr
    assert sma.job is None


def test_the_terms_of_a_job(sma):
    sma.publish("workflow Main {}")
    others = [sma.queue().id for _ in range(submitting.MAX_DEPENDENCIES + 1)]
    for options, refusal in [
        (["--array", submitting.MAX_ARRAY_SIZE + 1], "10,000"),
        (["--retries", submitting.MAX_RETRIES + 1], "0 to 9"),
        (["--timeout", submitting.MAX_TIMEOUT_SECONDS + 1], "31,622,400 at most"),
        ([f"--after={each}" for each in others], "20 others at most"),
    ]:
        assert refusal in sma("job", "start", "Main", *options, status=2).stderr
    assert sma.job.id == others[-1]


def test_an_asset_that_is_too_large_leaves_the_old_value(sma):
    change = "$null = Set-SmaVariable -Name A -Value ('x' * {})\n".format
    done = sma.run(change(MAX_VALUE_BYTES - 100) + change(MAX_VALUE_BYTES) + "(Get-AutomationVariable A).Length")
    assert "Main.ps1:2:9: Set-SmaVariable: The value for 'A' is larger than a variable can hold, 4 MiB." in done.stderr
    assert done.stdout == f"{MAX_VALUE_BYTES - 100}\n"


def announce(client, path, length):
    """Sends only the head of a POST, so the answer cannot have waited for its body."""
    address = urlsplit(str(client.base_url))
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=PATIENCE)
    request = client.build_request("POST", path)
    request = next(client.auth.auth_flow(request)) if client.auth else request
    try:
        connection.request("POST", request.url.raw_path.decode(), None, {**request.headers, "content-length": length})
        reply = connection.getresponse()
        return reply.status, reply.read().decode()
    finally:
        connection.close()


def test_bodies_and_heads(sma):
    runbook = sma.publish("workflow Main($Text) {}")
    hook = sma("webhook", "add", "Hook", "Main", "--url", sma.url).stdout.strip()
    client, start = sma.service(), f"Runbooks(guid'{runbook.id}')/Start"
    for sender, path, most in [
        (client, "Variables", SETS["Variables"].writes.most_bytes),
        (client, "Modules", SETS["Modules"].writes.most_bytes),
        (client, start, odata.MOST_ACTION_BYTES),
        (sma.stranger(), hook, webhooks.MOST_BYTES),
        (sma.browser(), "/runbooks/Main/start", routing.MOST_BYTES),
    ]:
        status, text = announce(sender, path, most + 1)
        assert (status, f"at most {most:,} bytes" in text) == (413, True), path
    deep = '{"parameters":' + "[" * payloads.MAX_NESTING + "]" * payloads.MAX_NESTING + "}"
    assert "nested more than 100 deep" in client.post(start, content=deep).text
    with socket.create_connection((client.base_url.host, client.base_url.port), PATIENCE) as line:
        line.sendall(b"GET /health HTTP/1.1\r\nHost: a\r\nX: ".ljust(server.LONGEST_HEAD_BYTES + 1, b"x"))
        assert line.recv(100).startswith(b"HTTP/1.1 400")
    assert sma.job is None

    assert sma.stranger().post(hook, content=b"x" * webhooks.MOST_BYTES).status_code == 202
    body = json.dumps(pairs(Text="x" * (odata.MOST_ACTION_BYTES - 200)))
    assert client.post(start, content=body).status_code == 200
    assert len(list(sma.jobs.newest_first())) == 2


def test_filters(service):
    client = service.service()
    for make, most, refusal in [
        (lambda n: "JobStatus eq '".ljust(n - 1, "x") + "'", expressions.MAX_LENGTH, "8,000 characters at most"),
        (lambda n: " or ".join(["true"] * n), expressions.MAX_TERMS, "400 names, values and comparisons at most"),
        (lambda n: "not " * n + "true", expressions.MAX_DEPTH, "nested 12 deep at most"),
    ]:
        assert client.get("Jobs", params={"$filter": make(most)}).status_code == 200
        reply = client.get("Jobs", params={"$filter": make(most + 1)})
        assert (reply.status_code, refusal in reply.text) == (400, True), reply.text
    assert "NUL" in client.get("Jobs?$filter=JobStatus eq '%00'").text
