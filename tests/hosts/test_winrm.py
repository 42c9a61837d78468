import ssl

import pytest

from interpreter.host import Effect, Ending
from tests.cli.driver import until
from tests.hosts.machines import CREDENTIAL, free_port
from tests.hosts.relay import PASSWORD
from tests.hosts.support import make_certificate


@pytest.fixture(autouse=True)
def no_local_powershell(cloud, monkeypatch):
    monkeypatch.setenv("SMA_PWSH", "none")


def test_activities_run_on_each_computer(cloud, relay):
    first = relay("first")
    relay("second", address="127.0.0.2", port=first.server_port)
    first.refusals_left = 1
    script = f"""
    workflow Child {{ Get-Service Spooler | Select-Object -ExpandProperty On; Write-Output $env:GIVEN }}
    workflow Reach {{
        {CREDENTIAL}
        $env:GIVEN = 'here only'
        $there = @{{ PSPort = {first.server_port}; PSCredential = $admin }}
        $large = 'x' * 120000
        $answers = InlineScript {{
            $secret = ($using:admin).GetNetworkCredential().Password
            "$env:MACHINE [$env:GIVEN] $(($using:large).Length) $($secret.Length)"
        }} -PSComputerName 127.0.0.1, 127.0.0.2, 127.0.0.3 @there -PSConnectionRetryCount 1
        $answers | ForEach-Object {{ "$($_.PSComputerName): $_" }} | Sort-Object
        Child -PSComputerName 127.0.0.2 @there
        try {{ Get-Item ~/nothing -ErrorAction Stop -PSComputerName 127.0.0.1 @there -PSConfigurationName Custom }}
        catch [Management.Automation.ItemNotFoundException] {{ 'typed' }}
    }}"""
    run = cloud.run(script)
    assert run.lines == [
        "127.0.0.1: first [] 120000 14",
        "127.0.0.2: second [] 120000 14",
        "second",
        "here only",
        "typed",
    ]
    assert run.messages.endswith(
        ":8:20: InlineScript: PowerShell on 127.0.0.3 cannot be reached: Connection refused.\n"
    )
    assert (Effect.REMOTE, "Get-Service on 127.0.0.2") in run.host.effects
    assert first.resources[-1].endswith("/powershell/Custom")
    assert not any(b"Envelope" in body for body in first.wire), "Messages must be encrypted."
    assert first.shells == {}


def test_a_session_keeps_its_variables_until_a_resume(cloud, relay):
    server = relay()
    script = f"""
    workflow Keep {{
        {CREDENTIAL}
        $session = New-PSSession -ConnectionUri http://127.0.0.1:{server.server_port}/wsman -Credential $admin -Name one
        $step = 2
        Invoke-Command -Session $session {{ param($start) $total = $start + $using:step }} -ArgumentList 10
        1, 2 | Invoke-Command $session {{ $input | ForEach-Object {{ $total += $_ }}; Write-Error soft; $total }}
        $item = Invoke-Command -Session $session {{ Get-Item ~ }}
        "$($item.pstypenames[0]) $($item.Name) $($item.PSComputerName) $(Get-PSSession | % State)"
        try {{ Invoke-Command -Session $session {{ throw 'hard' }} }} catch {{ "caught $_" }}
        try {{ Invoke-Command -Session $session {{ Start-Sleep 100 }} -PSActionRunningTimeoutSec 1 }}
        catch [TimeoutException] {{ 'timed out' }}
        Suspend-Workflow
        "$($session.State) $(@(Get-PSSession).Count)"
        $new = New-PSSession -ConnectionUri http://127.0.0.1:{server.server_port}/wsman -Credential $admin
        Remove-PSSession $session
        "$(Get-PSSession | % Name)"
        Invoke-Command -Session $session {{ $total }}
    }}"""
    run = cloud.run(script, Ending.SUSPENDED)
    assert run.lines == [
        "15",
        "Deserialized.System.IO.DirectoryInfo server 127.0.0.1 Opened",
        "caught hard",
        "timed out",
    ]
    assert run.messages.endswith(": soft\n")
    until(lambda: not server.shells)
    assert "in $session was made before the job was resumed" in run.attempt(Ending.FAULTED).outcome.reason
    assert run.lines == ["Broken 0", "Runspace2"]


def test_a_restart_is_waited_for(cloud, relay):
    server = relay()
    there = f"-PSComputerName 127.0.0.1 -PSPort {server.server_port} -PSCredential $admin"
    script = f"""
    workflow Restart-It {{
        {CREDENTIAL}
        $kind = InlineScript {{ "$((Get-Command Restart-Computer).CommandType)" }} {there}
        if ($kind -ne 'Function') {{ throw 'The stand-in is missing, and the real command must never run.' }}
        Restart-Computer -Wait -For PowerShell -Delay 1 -Force {there}
        Get-Content server/asked | Measure-Object | ForEach-Object Count
    }}"""
    run = cloud.run(script)
    assert (run.lines, run.messages) == (["3"], "")


def test_a_windows_host_gets_what_only_it_has(cloud, relay, sma, pwsh):
    sma.environment |= {"SMA_WINDOWS_HOST": f"http://127.0.0.1:{relay().server_port}/wsman", "SMA_PWSH": pwsh}
    sma.environment["SMA_WINDOWS_CREDENTIAL"] = "Admin"
    del sma.environment["PSModulePath"]
    sma("-c", f"{CREDENTIAL}; Set-SmaCredential -Name Admin -Value $admin")
    script = """
    workflow Main {
        (Get-Service Spooler).On
        (Get-AzEcho ([Text.StringBuilder]'x')).Length
        (Use-AzLease).Renew()
        InlineScript {
            if ($false) { Get-Item HKLM:\\Software }
            "$env:MACHINE $((Get-AutomationPSCredential Admin).UserName)"
        }
        InlineScript { Add-Type -AssemblyName System.Linq; "[$env:MACHINE]" }
    }"""
    assert sma("run", sma.write(script)).stdout.splitlines() == ["server", "1", "1", "server LAB\\ops", "[]"]


def test_certificates_and_passwords_are_checked(cloud, relay, monkeypatch):
    key, certificate = make_certificate(cloud.folder)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    secure, plain = relay("secure", tls=context), relay("plain")
    misnamed = relay("misnamed", address="127.0.0.2", tls=context)

    def reach(server, options, setup=""):
        address, port = server.server_address
        command = f"Invoke-Command {address} {{ $env:MACHINE }} -Port {port} -Credential $admin {options}"
        run = cloud.run(f"{CREDENTIAL}\n{setup}\n{command}")
        return "".join(run.lines) + run.messages

    basic = "-UseSSL -Authentication Basic"
    assert "its certificate is not trusted: self-signed certificate. Add its issuer" in reach(secure, basic)
    assert "is not trusted" in reach(secure, f"{basic} -SessionOption (New-PSSessionOption -SkipCNCheck)")
    assert secure.wire == []
    assert reach(misnamed, f"{basic} -SessionOption (New-PSSessionOption -SkipCACheck -SkipCNCheck)") == "misnamed"
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert reach(secure, basic) == "secure"
    assert "is not trusted: IP address mismatch" in reach(misnamed, basic)

    assert "would send the password unencrypted" in reach(plain, "-Authentication Basic")
    assert plain.wire == []
    refused = reach(plain, "", CREDENTIAL.replace(PASSWORD, "wrong"))
    assert "it refused the user 'LAB\\ops'" in refused and plain.resources == []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-PSComputerName 'a b'", "not a computer's name"),
        ("-PSComputerName '-oProxyCommand=x'", "not a computer's name"),
        ("-PSComputerName 127.0.0.1 -PSPort 70000", "70000 is not a port"),
        ("-PSConnectionUri ftp://127.0.0.1", "not a connection URI"),
        ("-PSConnectionUri https://me:hidden@127.0.0.1", "'https://127.0.0.1' is not a connection URI"),
        ("-PSConnectionUri 'ssh://-oX@127.0.0.1'", "not a user name"),
        ("-PSComputerName 127.0.0.1 -PSAuthentication Digest", "no Digest authentication"),
        ("-PSComputerName 127.0.0.1 -PSCertificateThumbprint A1", "-CertificateThumbprint"),
        ("-PSComputerName 127.0.0.1 -PSPort PORT -PSConnectionRetryCount 1 -PSConnectionRetryIntervalSec 0", "refused"),
    ],
)
def test_a_bad_target_is_an_exception_and_nothing_runs_here(cloud, options, words):
    script = f"workflow W {{ Set-Content ran.txt x {options.replace('PORT', str(free_port()))} }}"
    reason = cloud.run(script, Ending.FAULTED).outcome.reason
    assert "case.ps1:1:14: Set-Content: " in reason and words in reason
    assert not (cloud.folder / "ran.txt").exists()
