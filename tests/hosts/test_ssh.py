from interpreter.host import Ending
from tests.cli.driver import posix_only, until
from tests.hosts.test_processes import is_gone

pytestmark = posix_only


def test_an_unedited_activity_goes_over_ssh(cloud, sshd, monkeypatch):
    monkeypatch.setenv("SMA_SSH_COMPUTERS", "*.lab")
    sshd.configure(identity="locked")
    script = f"""
    workflow Reach {{
        function Get-Greeting([string] $Name) {{ "$Name from $env:MACHINE"; Write-Warning far; $PID }}
        $admin = [pscredential]::new('{sshd.user}', (ConvertTo-SecureString '{sshd.passphrase}' -AsPlainText -Force))
        Get-Greeting -Name '$(1); two' -PSComputerName web1.lab -PSCredential $admin
        $session = New-PSSession -HostName {sshd.user}@127.0.0.1:{sshd.port} -KeyFilePath ssh/client
        Invoke-Command $session {{ ($using:admin).GetNetworkCredential().Password; $PID }}
        try {{ Invoke-Command $session {{ [Threading.Thread]::Sleep(5000) }} -PSActionRunningTimeoutSec 1 }}
        catch [TimeoutException] {{ $session.State }}
    }}"""
    run = cloud.run(script)
    greeting, first, secret, second, state = run.lines
    assert (greeting, secret, state) == ("$(1); two from over-ssh", sshd.passphrase, "Broken")
    assert run.messages == "WARNING: far\n"
    until(lambda: is_gone(int(first)) and is_gone(int(second)))
    assert cloud.profiles == []


def test_host_keys_are_verified_whatever_the_configuration_says(cloud, sshd):
    script = f"workflow W {{ Get-Date -PSConnectionUri ssh://127.0.0.1:{sshd.port} -PSConnectionRetryCount 5 }}"
    for known, identity, words in [
        ("", "client", "Host key verification failed"),
        ("other", "client", "Host key verification failed"),
        ("host", "other", "Permission denied"),
    ]:
        sshd.configure(known, identity)
        run = cloud.run(script, Ending.FAULTED)
        assert words in run.outcome.reason
        assert len(run.host.effects) == 1, "A refusal must not be tried again."
