import json
import shutil
import subprocess

from runtime.states import State
from tests.assets.support import add_module, add_one_of_each, run, thumbprint, tools, zipped
from tests.cli.driver import job_id, until
from tests.service.driver import WAIT_FOR

USES_ALL = """workflow Main {
    $admin = Get-AutomationPSCredential -Name Admin
    $relay = InlineScript { Get-AutomationConnection -Name Relay }
    $signer = Get-AutomationCertificate -Name Signer
    Get-Edition
    Suspend-Workflow
    "$($admin.GetNetworkCredential().Password) $($relay.Key) $($relay.Server)"
    InlineScript {
        $it, $data = $using:signer, [byte[]](1, 2)
        $key = [Security.Cryptography.X509Certificates.RSACertificateExtensions]::GetRSAPrivateKey($it)
        $padding = [Security.Cryptography.RSASignaturePadding]::Pkcs1
        "$($it.Thumbprint) $($key.VerifyData($data, $key.SignData($data, 'SHA256', $padding), 'SHA256', $padding))"
    }
    foreach -parallel ($each in 1..3) {
        InlineScript { "$((Get-AutomationPSCredential Admin).UserName) $(Get-Edition)" }
    }
}"""

TAKES_ONE = """workflow Main { param([pscredential] $As)
    $As.UserName; $As.GetNetworkCredential().Password; $As.Password.Length }"""


def test_a_job_keeps_its_assets_secrets_and_module_over_a_resume_on_a_worker_with_no_cache(service):
    add_one_of_each(service.installation)
    service.publish(USES_ALL)
    worker = service.worker()
    job = service.when(service.queue(), State.SUSPENDED)
    worker.drain()
    add_module(service.installation, tools("two"))
    shutil.rmtree(service.home / "cache" / "modules")
    service.worker("w2")
    service.when(service.host.resume(job), State.COMPLETED)
    assert service.texts(job) == ["edition one", "*** *** smtp", f"{thumbprint()} True", *["CORP\\ada edition one"] * 3]
    assert service.texts(service.when(service.queue(), State.SUSPENDED)) == ["edition two"]


def test_a_running_job_keeps_a_removed_module_and_gains_one_that_it_imports(service):
    add_module(service.installation, tools())
    service.publish(f"""workflow Main {{ InlineScript {{
        Get-Edition; $null = New-Item ready; {WAIT_FOR("go")}
        $null = New-Item Extra/Extra.psm1 -Force -Value 'function Get-Extra {{ "extra" }}'
        Compress-Archive Extra Extra.zip; $null = Import-SmaModule -Path Extra.zip
        Get-Extra }}; InlineScript {{ Get-Edition }} }}""")
    service.worker()
    job = service.queue()
    until(lambda: (service.folder / "ready").exists())
    service.installation.modules.remove("Tools", service.user)
    service.touch("go")
    assert service.texts(service.when(job, State.COMPLETED)) == ["edition one", "extra", "edition one"]


def test_a_script_that_uses_no_module_never_asks_for_one(sma):
    add_module(sma.installation, tools())
    sma.installation.modules = None
    script = "workflow Main { $env:TEMP.Length -gt 0; InlineScript { 1 | % { $_ } }; Checkpoint-Workflow; echo 2 }"
    assert run(sma, script).lines == ["True", "1", "2"]


def test_a_credential_parameter_is_read_again_when_the_job_starts(service):
    credentials = service.installation.credentials
    credentials.set("Admin", "ada", "old-secret", service.user)
    credentials.set("Gone", "eve", "old-secret", service.user)
    service.publish(TAKES_ONE)
    assert "none named 'Absent'" in service("job", "start", "Main", "-As", "Absent", status=2).stderr
    job = service.jobs.find(job_id(service("job", "start", "Main", "-As", "admin").stdout))
    orphan = service.queue(parameters={"As": "Gone"})
    credentials.set("Admin", "bob", "hunter2", service.user)
    credentials.remove("Gone", service.user)
    service.worker()
    assert service.texts(service.when(job, State.COMPLETED)) == ["bob", "***", "7"]
    assert "'Gone', which was given for -As, has been removed" in service.when(orphan, State.FAILED).reason


def test_sma_run_takes_a_credential_by_its_name(sma):
    sma.installation.credentials.set("Admin", "ada", "hunter2", sma.installation.user)
    assert sma("run", sma.write(TAKES_ONE), "-As", "Admin").stdout == "ada\n***\n7\n"
    sma.installation.settings.key_file.write_text("ab" * 32)
    assert "which is not in" in sma("run", "Main.ps1", "-As", "Admin", status=2).stderr


def test_a_rehearsal_sees_every_kind_and_changes_none(sma):
    add_one_of_each(sma.installation)
    runbook = """workflow Main { param([pscredential] $As)
        Send-It $As.GetNetworkCredential().Password (Get-AutomationConnection Relay).Server (Get-Edition)
        Send-It (Get-AutomationCertificate Signer).Subject
        Remove-SmaCertificate -Name Signer }"""
    shown = sma("rehearse", sma.write(runbook), "-As", "Admin", status=1).stdout
    assert all(text in shown for text in ("***", "smtp", "edition one", "CN=signer", "no certificate asset named")), (
        shown
    )
    assert "hunter2" not in shown
    assert sma.installation.certificates.get("Signer")


def test_a_check_counts_every_kind(sma):
    add_one_of_each(sma.installation)
    runbook = """workflow Main { Get-Edition; Get-AutomationPSCredential Admin; Get-AutomationConnection Relay
        Get-AutomationCertificate Signer; Get-AutomationCertificate Absent }"""
    [report] = json.loads(sma("check", sma.write(runbook), "--json").stdout)
    assert report["verdict"] == "ready"
    assert [need["name"] for need in report["needs"] if need["status"] != "present"] == ["Absent"]


def test_real_powershell_finds_a_stored_binary_module(sma, pwsh):
    source = """using System.Management.Automation;
        [Cmdlet("Get", "Twice")] public class Twice : Cmdlet {
            [Parameter] public int Number { get; set; }
            protected override void EndProcessing() { WriteObject(Number * 2); } }"""
    build = f"Add-Type -Path {sma.write(source, 'Twice.cs')} -OutputAssembly Twice.dll"
    subprocess.run([pwsh, "-NoProfile", "-Command", build], cwd=sma.folder, check=True)
    manifest = "@{ ModuleVersion = '1.0'; RootModule = 'Twice.dll'; CmdletsToExport = 'Get-Twice' }"
    files = {"Twice/Twice.psd1": manifest, "Twice/Twice.dll": (sma.folder / "Twice.dll").read_bytes()}
    assert add_module(sma.installation, zipped(files)).activities == (("Get-Twice", ""),)
    runbook = sma.write("workflow Main { Get-Twice -Number 21 }")
    assert sma("run", runbook, env=sma.environment | {"SMA_PWSH": pwsh}).stdout == "42\n"
