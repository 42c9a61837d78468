"""What [MS-PSRP] and [MS-WSMV] ask of a client, and what pypsrp and psrpcore leave to their caller."""

import threading
from types import SimpleNamespace
from uuid import uuid4

from psrpcore import ClientRunspacePool

from interpreter.host import Stream
from interpreter.hosted.targets import Target
from runtime.hosts import winrm
from tests.cli.driver import until
from tests.hosts.machines import CREDENTIAL
from tests.hosts.relay import PASSWORD, USER
from tests.hosts.support import HostingHost, Run


def session_on(server):
    return f"{CREDENTIAL}; $session = New-PSSession 127.0.0.1 -Port {server.server_port} -Credential $admin"


def test_any_text_crosses_and_a_stop_leaves_the_session_usable(cloud, relay):
    server = relay()
    script = f"""
    {session_on(server)}
    $text = (-join [char[]](0, 13, 0x85, 0xD800, 32, 0xDBFF, 32, 0xDC00, 0xFEFF, 0xFFFE, 0xFFFF)) + '~2~3|~0_x0041_'
    $back, $codes = Invoke-Command $session {{ $using:text; [int[]]($using:text).ToCharArray() -join ' ' }}
    [string]::Equals("$back", $text)
    "$codes" -eq ([int[]]$text.ToCharArray() -join ' ')
    Invoke-Command $session {{ $kept = 'kept'; 1; while ($true) {{ Start-Sleep 1 }} }} | Select-Object -First 1
    Invoke-Command $session {{ $kept }}
    """
    assert cloud.run(script).lines == ["True", "True", "1", "kept"]
    timeouts = dict(server.requests)
    assert (timeouts["Create"], timeouts["Command"], timeouts["Receive"]) == ("PT60S", "PT60S", "PT20S")


def test_an_idle_session_signs_in_again_and_a_lost_request_is_not_sent_again(cloud, relay, monkeypatch):
    server, clock = relay(), SimpleNamespace(now=0, requests=0)

    def read_clock():
        now, clock.requests = clock.now, len(server.requests)
        return now

    monkeypatch.setattr(winrm, "time", SimpleNamespace(time=read_clock))

    class Network(HostingHost):
        def write(self, stream, text):
            super().write(stream, text)
            if stream is Stream.WARNING and "idle" in text:
                # The last answer has arrived once the clock has been read after it.
                until(lambda: server.requests[-1][0] == "Signal" and clock.requests == len(server.requests))
                server.hang_up()
                clock.now += 120
            elif stream is Stream.WARNING:
                server.requests.clear()
                server.before = lambda action: action == "Command" and server.hang_up()

    script = f"""
    {session_on(server)} -ConfigurationName {"Long" * 200}
    Write-Warning idle
    Invoke-Command $session {{ $args[0].Length }} -ArgumentList ('x' * 200000)
    Write-Warning lost
    try {{ Invoke-Command $session {{ 'unheard' }} -ErrorAction Stop }} catch {{ $_.Exception.Message }}
    """
    size, failure = Run(script, cloud.folder, Network()).attempt().lines
    assert size == "200000" and failure.startswith("PowerShell on 127.0.0.1 was lost")
    assert [action for action, _ in server.requests].count("Command") == 1


def test_a_redirection_is_not_followed(cloud, relay):
    first, second = relay("first"), relay("second")
    first.redirect_to = f"http://127.0.0.1:{second.server_port}/wsman"
    assert "redirects to another address" in cloud.run(session_on(first)).messages
    assert second.wire == []


def test_a_shell_that_is_closed_while_it_opens_is_deleted_and_given_no_work(relay):
    server, pool, is_closed = relay(), ClientRunspacePool(), threading.Event()
    server.before = lambda action: is_closed.wait()
    credential = SimpleNamespace(user_name=USER, password=SimpleNamespace(text=PASSWORD))
    transport = winrm.WinRM(Target("127.0.0.1", port=server.server_port, credential=credential), 60)
    pool.open()
    transport.open(first := pool.data_to_send())
    transport.start(uuid4(), first)
    until(lambda: server.requests)
    transport.close()
    is_closed.set()
    until(lambda: len(server.requests) > 1 and not server.shells)
    assert [action for action, _ in server.requests] == ["Create", "Delete"]
