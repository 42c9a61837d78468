import socket
import ssl
import threading
from pathlib import Path

import pytest

from cmdlets import CATALOG
from interpreter.execution import Execution
from interpreter.host import Abort, Effect
from interpreter.values.tables import Hashtable
from tests.casefiles import read_cases, run_in_powershell, tidy
from tests.harness import MemoryHost, attempt, link_text, run
from tests.loopback import LOOPBACK, web_server, write_identity

PRELUDE = """
$ProgressPreference = 'SilentlyContinue'
$secret = ConvertTo-SecureString 'p:é' -AsPlainText -Force; $credential = [pscredential]::new('ann', $secret)
filter shown { "$($_.method) $($_.path) [$($_.headers.'content-type')] $($_.body)" }
function failure($block) { try { & $block } catch { "$($_.Exception.GetType().Name) $($_.FullyQualifiedErrorId)" } }
"""

BESIDE_POWERSHELL = read_cases(Path(__file__).with_name("loopback.cases"))


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def server():
    with web_server() as running:
        yield running


@pytest.fixture
def closed():
    """An address of our own at which nothing listens."""
    with socket.socket() as holder:
        holder.bind((LOOPBACK, 0))
        yield f"http://{LOOPBACK}:{holder.getsockname()[1]}"


def lines(server, script, folder=None):
    result = run(f"$u = '{server.url}'{PRELUDE}{script}", folder)
    assert not result.stderr
    return result.stdout.splitlines()


def workflow(server, body):
    return run(f"workflow Main {{\n$u = '{server.url}'\n{body}\n}}").stdout.splitlines()


@pytest.mark.parametrize("case", BESIDE_POWERSHELL, ids=lambda case: case.title)
def test_requests_are_as_in_powershell(pwsh, server, closed, case):
    script = f"$u = '{server.url}'; $closed = '{closed}'{PRELUDE}{case.script}"
    theirs, ours = run_in_powershell(script, pwsh), run(script)
    assert not theirs.stderr
    assert tidy(ours.stdout + ours.stderr).splitlines() == tidy(theirs.stdout).splitlines()


def test_a_failed_status_suits_code_for_either_edition(server):
    body = """
        try { Invoke-RestMethod "$u/reply?s=404&t=application/json&b={'why':1}" } catch [System.Net.WebException] {
            $_.Exception.Message
            [int]$_.Exception.Response.StatusCode
            $_.Exception.Response.StatusDescription
            ($_.ErrorDetails.Message | ConvertFrom-Json).why
            $reader = New-Object IO.StreamReader $_.Exception.Response.GetResponseStream()
            $reader.ReadToEnd()
        }
        try { Invoke-WebRequest "$u/reply?s=500" }
        catch [Net.Http.HttpRequestException] { $_.Exception.Response.ReasonPhrase }
    """
    said = ["The remote server returned an error: (404) Not Found.", "404", "Not Found", "1", "{'why':1}"]
    assert workflow(server, body) == [*said, "Internal Server Error"]


def test_a_workflow_gets_the_values_of_windows_powershell(server):
    body = """
        (Invoke-WebRequest "$u/reply?h=X-A:1&h=X-A:2").Headers['X-A']
        Invoke-RestMethod "$u/reply?t=application/json&b=null"
        (Invoke-WebRequest "$u/reply?s=302&h=Location:/echo" -MaximumRedirection 0 -ErrorAction Ignore).StatusCode
        $credential = New-Object pscredential 'u', (ConvertTo-SecureString p -AsPlainText -Force)
        (Invoke-RestMethod "$u/echo?demand=Basic" -Credential $credential).headers.authorization
    """
    assert workflow(server, body) == ["1,2", "null", "302", "Basic dTpw"]


def test_a_session_and_a_response_survive_a_resume(server):
    body = """
        $session = New-Object Microsoft.PowerShell.Commands.WebRequestSession
        $page = Invoke-WebRequest "$u/reply?t=text/plain&b=kept&h=Set-Cookie:a=1" -WebSession $session
        Suspend-Workflow
        $page.Content
        (Invoke-RestMethod $u/echo -WebSession $session).headers.cookie
    """
    assert workflow(server, body) == ["<suspended>", "kept", "a=1"]


def test_only_asked_for_retries_are_made(server):
    assert lines(server, "(irm $u/again?fail=2 -Method Post -MaximumRetryCount 5).method") == ["POST"]
    assert lines(server, "try { irm $u/once?fail=1 -Method Post } catch { $_.Exception.StatusCode }") == [
        "TooManyRequests"
    ]
    assert server.seen == [("POST", "/again")] * 3 + [("POST", "/once")]


def test_secrets_do_not_follow_a_link_to_another_site(server):
    with web_server() as other:
        script = f"""
            $open = @{{ Credential = $credential; AllowUnencryptedAuthentication = $true }}
            try {{ irm "$u/reply?s=302&h=Location:{other.url}/echo%3Fdemand=Basic" @open }}
            catch {{ $_.Exception.StatusCode }}
            $headers = @{{ Authorization = 'x'; Cookie = 'c=1' }}
            $moved = irm "$u/reply?s=302&h=Location:{other.url}/echo" -Headers $headers
            $paged = irm "$u/reply?b=1&h=Link:<{other.url}/echo>;rel=next" -Headers $headers -FollowRelLink
            $moved, $paged[1] | % {{ "$($_.method) [$($_.headers.authorization)$($_.headers.cookie)]" }}
        """
        assert lines(server, script) == ["Unauthorized", "GET []", "GET []"]


def test_a_cut_off_download_is_an_error(server):
    assert lines(server, "try { irm \"$u/reply?b=half&short\" } catch { 'failed' }") == ["failed"]


def test_windows_authentication_is_refused_by_name(server):
    result = run(f"irm '{server.url}/echo?demand=Negotiate' -UseDefaultCredentials; 'went on'")
    assert "Windows authentication" in result.stderr
    assert "went on" not in result.stdout


def test_a_proxy_is_used_when_named(server, closed):
    script = f"(irm {closed}/a -Proxy $u).path; $env:HTTP_PROXY = $u; (irm {closed}/b).path; (irm $u/c -NoProxy).path"
    assert lines(server, script) == [f"{closed}/a", f"{closed}/b", "/c"]


def test_tls_is_verified(tmp_path, server):
    with web_server(write_identity(tmp_path)) as secure:
        script = f"""
            [Net.ServicePointManager]::ServerCertificateValidationCallback = {{ $true }}
            try {{ irm $u/echo }} catch {{ $_.Exception.Message -match 'not trusted' }}
            (irm $u/echo -SkipCertificateCheck).method
            $env:SSL_CERT_FILE = "$PWD/cert.pem"; (irm $u/echo -SslProtocol Tls12).method
            try {{ irm "$u/reply?s=302&h=Location:{server.url}" }} catch {{ $_.FullyQualifiedErrorId.Split(',')[0] }}
        """
        assert lines(secure, script, tmp_path) == ["True", "GET", "GET", "InsecureRedirection"]
    assert server.seen == []


def test_a_client_certificate_is_presented(tmp_path):
    context = write_identity(tmp_path)
    context.verify_mode = ssl.CERT_REQUIRED
    context.load_verify_locations(tmp_path / "cert.pem")
    script = """
        $env:SSL_CERT_FILE = "$PWD/cert.pem"
        try { irm $u/echo } catch { 'refused' }
        $identity = Get-PfxCertificate identity.pfx -Password (ConvertTo-SecureString pw -AsPlainText)
        (irm $u/echo -Certificate $identity).method
    """
    with web_server(context) as secure:
        assert lines(secure, script, tmp_path) == ["refused", "GET"]


def test_the_gate_comes_before_each_request_and_sees_no_query(tmp_path, server):
    class Gate(MemoryHost):
        def admit(self, effect, target):
            super().admit(effect, target)
            if target.endswith("/echo"):
                raise Abort

    host = Gate()
    with pytest.raises(Abort):
        attempt(link_text(f"irm '{server.url}/reply?s=302&h=Location:/echo'", tmp_path), host, tmp_path)
    assert host.effects == [(Effect.NETWORK, f"GET {server.url}{path}") for path in ("/reply", "/echo")]
    assert server.seen == [("GET", "/reply")]


@pytest.mark.parametrize("stall", ["head", "body"])
def test_a_stop_ends_a_stalled_request(tmp_path, server, stall):
    runbook = link_text(f"try {{ irm '{server.url}/echo?stall={stall}' }} catch {{ 'caught' }}", tmp_path)
    host = MemoryHost()
    execution = Execution(runbook, host, CATALOG, str(tmp_path))
    threading.Thread(target=lambda: server.stalled.wait() and execution.interrupt(Abort()), daemon=True).start()
    with pytest.raises(Abort):
        execution.start(Hashtable())
    assert host.records == []


def test_an_address_needs_no_lookup():
    assert run(f"[Net.Dns]::GetHostAddresses('{LOOPBACK}').IPAddressToString").stdout == f"{LOOPBACK}\n"
