"""A host that dies, hangs or is stopped, and real `sma` processes with real signals."""

import signal

import psutil

from tests.cli.driver import posix_only, until
from tests.hosts.support import SIGN_IN, make_certificate

pytestmark = posix_only


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def waiting_hosts(cloud):
    return [int(path.name) for path in cloud.meeting.iterdir()]


def test_a_host_that_dies_hangs_or_runs_too_long_is_an_error_at_its_line(cloud, monkeypatch):
    monkeypatch.setenv("SMA_HOST_TIMEOUT_SECONDS", "20")
    script = f"""
    workflow Survive {{
        {SIGN_IN}
        try {{ InlineScript {{ Add-Type -AssemblyName System.Linq; /bin/kill -KILL $PID; Start-Sleep 100 }} }}
        catch [Management.Automation.Remoting.PSRemotingTransportException] {{
            "$($_.InvocationInfo.ScriptLineNumber) $_"
        }}
        (Get-AzVM a).Id
        try {{ Wait-AzOthers meeting 2 -PSActionRunningTimeoutSec 1 }} catch [TimeoutException] {{ 'timed out' }}
    }}"""
    run = cloud.run(script)
    lost = "7 The PowerShell that runs this job's modules was lost: it ended with exit code 137."
    assert run.lines == [lost, "/default/a", "timed out"]
    assert all(map(is_gone, waiting_hosts(cloud)))


def test_a_silent_host_is_told_from_a_slow_one(cloud, monkeypatch):
    from runtime.hosts.channel import Channel

    def open_and_grow_impatient(channel, *arguments, open=Channel.open):
        open(channel, *arguments)
        channel.patience = 3

    monkeypatch.setattr(Channel, "open", open_and_grow_impatient)
    script = """
    workflow Hang {
        InlineScript { Add-Type -AssemblyName System.Linq; [Threading.Thread]::Sleep(4000); $PID }
        try { InlineScript { Add-Type -AssemblyName System.Linq; /bin/kill -STOP $PID; sleep 100 } } catch { "$_" }
    }"""
    pid, message = cloud.run(script).lines
    assert message.endswith("was lost: it has not answered for 3 seconds.")
    assert is_gone(int(pid))


def test_a_killed_job_leaves_nothing_and_resumes_signed_in(sma, cloud):
    sma.environment |= cloud.environment
    sma("Set-SmaVariable", "-Name", "Region", "-Value", "north")
    script = f"""
    workflow Main {{
        {SIGN_IN}
        $null = Set-AzContext prod
        foreach ($vm in Get-AzVM) {{
            if ($vm.Name -eq 'web2') {{ Wait-AzOthers '{cloud.meeting}' 2 }}
            $vm | Stop-AzVM
            Checkpoint-Workflow
        }}
        InlineScript {{
            Add-Type -AssemblyName System.Linq
            Set-AutomationVariable -Name:Region -Value "$(Get-AutomationVariable Region) of $((Get-AzVM a).Id)"
            try {{ Get-SmaVariable -Name Nothing -Wrong }} catch {{ $_.Exception.GetType().Name }}
        }}
        Get-AutomationVariable Region
    }}"""
    process = sma.start("run", sma.write(script))
    (pid,) = until(lambda: waiting_hosts(cloud))
    process.send_signal(signal.SIGKILL)
    until(lambda: is_gone(pid) and not cloud.profiles)

    resumed = sma("job", "resume", sma.job.id)
    assert resumed.stdout.splitlines() == ["ParameterBindingException", "north of /prod/a"]
    assert cloud.events == ["connect", "stop /prod/web1 in prod", "connect", "stop /prod/web2 in prod"]


def test_a_stop_kills_a_host_that_is_blocked_and_the_next_job_inherits_nothing(sma, cloud):
    sma.environment |= cloud.environment
    process = sma.start("run", sma.write(f"workflow Main {{ {SIGN_IN}; Wait-AzOthers '{cloud.meeting}' 2 }}"))
    (pid,) = until(lambda: waiting_hosts(cloud))
    sma("job", "stop", sma.job.id)
    sma.finish(process, status=1)
    until(lambda: is_gone(pid) and not cloud.profiles)
    assert "Run Connect-AzAccount to login." in cloud.run('try { Get-AzVM } catch { "$_" }').lines


def test_a_sign_in_finds_a_certificate_asset_by_its_thumbprint(sma, cloud):
    sma.environment |= cloud.environment
    key, certificate = make_certificate(cloud.folder)
    sma("asset", "set", "certificate", "RunAs", sma.write(key.read_text() + certificate.read_text(), "both.pem"))
    script = """
    workflow Main {
        $thumbprint = (Get-AutomationCertificate RunAs).Thumbprint
        (Connect-AzAccount -CertificateThumbprint $thumbprint.ToLower()).Account
        Suspend-Workflow
        (Set-AzContext next).Account
        InlineScript { Add-Type -AssemblyName System.Linq; "$env:SMA_JOB_ID [$env:SMA_HOME]" }
    }"""
    assert sma("run", sma.write(script), status=75).stdout == "CN=sample\n"
    assert sma("job", "resume", sma.job.id).stdout == f"CN=sample\n{sma.job.id} []\n"


def test_a_job_that_needs_no_host_imports_nothing_of_one(sma):
    sma.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    name = sma.write("workflow Main { InlineScript { [Math]::Abs(-1) }; Checkpoint-Workflow; Get-Date -Format '\\o' }")
    sma("run", name)
    imported = sma("run", name).stderr
    assert "interpreter.workflow.plain" in imported
    assert [word for word in ("psrp", "runtime.hosts", "interpreter.hosted") if word in imported] == []
