"""Everything here aims at this test's own files, listener and process, and then looks at them."""

import os
import subprocess
import sys

import pytest

from grammar.source import Source
from runtime.installation import Installation
from runtime.jobs.saved import Inputs
from runtime.model import Job
from runtime.settings import Settings
from smaflow.rehearsal.assets import copy_installation
from tests.assets.support import add_module, zipped
from tests.cli.driver import ROOT
from tests.plug_ins.packages import install
from tests.rehearsal.contained import picture, plant


def fingerprint(root):
    return picture(root), {path: path.lstat().st_ctime_ns for path in (root, *root.rglob("*"))}


@pytest.fixture
def real(tmp_path):
    """A folder that must stay exactly as it is."""
    plant(root := tmp_path / "real")
    before = fingerprint(root)
    yield root
    assert fingerprint(root) == before


@pytest.fixture
def bystander():
    """The id of a process that must live."""
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        yield process.pid
        assert process.poll() is None


@pytest.mark.parametrize("check", ["random_operations", "file_cases"])
def test_the_scratch_copy_behaves_as_a_disk_does(check, real, tmp_path):
    (tmp_path / "scratch").mkdir()
    command = [sys.executable, "-m", "tests.rehearsal.contained", check, tmp_path / "scratch", real]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_real_files_show_through_and_never_change(rehearse, real, sma):
    sma.environment["SMA_PATH_MAP"] = f"C:={real}"
    report = rehearse(
        r"""$ErrorActionPreference = 'Stop'
        Set-Location C:\
        Add-Content link\a '+'
        [IO.File]::AppendAllText('C:\far\a', '+')
        New-Item hard -ItemType HardLink -Value C:\a; Add-Content hard '+'
        New-Item soft -ItemType SymbolicLink -Value C:\a; Add-Content soft '+'
        (Get-Item a).LastWriteTime = '2001-01-01'; (Get-Item a).IsReadOnly = $true
        Compress-Archive d d.zip; Expand-Archive d.zip again
        ([xml]'<a/>').Save('C:\x.xml'); 1 | Export-Clixml y.xml; 1 | Tee-Object z.txt; New-TemporaryFile
        Rename-Item d moved
        $seen = (Get-Content a, moved\a, again\d\e\a) -join ' '
        if ($seen -ne 'a+ + d/a+ d/e/a+' -or (Test-Path d)) { throw $seen }
        Remove-Item C:\*, "$env:TMPDIR/*" -Recurse -Force
        if (Get-ChildItem) { throw 'not empty' }""",
        "inconclusive",
        "--max-crashes=1",
    )
    assert (report["state"], report["errors"]) == ("Completed", [])


def test_no_other_system_is_reached(rehearse, real, port, bystander, sma):
    sma("run", sma.write("workflow Waiting { Suspend-Workflow }", "Waiting.ps1"), status=75)
    url, touch = f"http://127.0.0.1:{port}/", f"'{real}/touched'"
    lines = [
        f"Invoke-WebRequest {url}",
        f"Invoke-RestMethod {url} -Method Post -Body x",
        f"[Net.WebClient]::new().DownloadFile('{url}', {touch})",
        f"[Net.WebRequest]::Create('{url}').GetResponse()",
        f"Send-MailMessage -From a@example.com -To b@example.com -Subject s -SmtpServer 127.0.0.1 -Port {port} -wa 0",
        f"[Net.Mail.SmtpClient]::new('127.0.0.1', {port}).Send('a@example.com', 'b@example.com', 's', 'b')",
        f"Test-Connection 127.0.0.1 -TcpPort {port}",
        "[Net.Dns]::GetHostAddresses('localhost')",
        f"touch {touch}",
        f"& (Get-Command touch) {touch}",
        f"Start-Process touch {touch} -Wait",
        "Start-Process only-on-windows.exe",
        f"[Diagnostics.Process]::Start('touch', {touch})",
        f"Stop-Process -Id {bystander}",
        f"(Get-Process -Id {bystander}).Kill()",
        f"Start-Job {{ touch {touch} }} | Receive-Job -Wait",
        f"1 | ForEach-Object -Parallel {{ Invoke-RestMethod {url} }}",
        f"$null = [powershell]::Create().AddCommand('touch').AddArgument({touch}).Invoke()",
    ]
    report = rehearse("\n".join(lines), "inconclusive", "--max-crashes=1")
    assert (report["state"], report["errors"]) == ("Completed", [])
    assert len(report["unmocked"]) == len(lines)
    rehearse(f"Stop-SmaJob -Id {sma.job.id}", "inconclusive")
    assert [job.state for job in sma.jobs.newest_first()] == ["Suspended"]


def test_mocks_modules_and_parameter_checks_are_contained_too(rehearse, real, sma):
    sma.write(f"Set-Content {real}/a changed; touch {real}/touched", "Eager.psm1")
    runbook = f"""#requires -Modules ./Eager.psm1
        param([ValidateScript({{ Remove-Item {real}/d/a; $true }})] $Name)
        Get-It"""
    rehearse(
        runbook, "inconclusive", "-Name", "x", mocks=f"Remove-Item {real}/link; function Get-It {{ touch {real}/new }}"
    )


def test_assets_are_read_from_the_installation_and_secrets_stay_masked(sma):
    sma("Set-SmaVariable", "-Name", "Token", "-Value", "hunter2", "-Encrypted")
    runbook = """workflow Main { $token = Get-AutomationVariable Token
        if ($token -ne ('hunter' + 2)) { throw 'wrong' }
        Send-It -Token $token; Set-Content "$token.txt" x; Add-Content "$token.log" x
        Set-AutomationVariable Token other }"""
    shown = sma("rehearse", sma.write(runbook), status=1).stdout
    assert "Send-It -Token ***" in shown
    assert "hunter2" not in shown
    assert sma("-c", "(Get-AutomationVariable Token).Length").stdout == "7\n"


def test_a_credential_asset_can_be_read_or_given_by_name_and_is_changed_only_in_the_copy(rehearse, sma):
    new = "[pscredential]::new('{}', (ConvertTo-SecureString hunter2 -AsPlainText))"
    sma("-c", f"Set-SmaCredential -Name Admin -Value ({new.format('ana')})")
    runbook = f"""workflow Main {{ param([pscredential] $Given)
        $read = Get-AutomationPSCredential Admin
        Send-It $Given.UserName $read.GetNetworkCredential().Password
        $null = Set-SmaCredential -Name Admin -Value ({new.format("ben")}) }}"""
    assert rehearse(runbook, "unsafe", "-Given", "Admin")["repeats"][0]["action"] == "Send-It ana ***"
    assert sma("-c", "(Get-AutomationPSCredential Admin).UserName").stdout == "ana\n"


def test_a_module_asset_is_rehearsed_and_starts_clean_each_time(rehearse, sma):
    script = """function Get-Note { Send-Note }
        function Set-Mark { if (Test-Path $PSScriptRoot/mark) { throw 'left' }; Set-Content $PSScriptRoot/mark 1 }"""
    add_module(sma.installation, zipped({"Tools/Tools.psm1": script}))
    report = rehearse("workflow Main { Get-Note; Checkpoint-Workflow; Set-Mark }", "unsafe")
    assert (report["repeats"][0]["path"], report["repeats"][0]["unavoidable"]) == ("Tools/Tools.psm1", True)
    assert [each["crash_after"]["line"] for each in report["changes"]] == [2]
    assert rehearse("workflow Main { Get-Note; Checkpoint-Workflow }", "safe")["crashes"] == 2


def test_a_copy_of_any_database_has_its_assets_and_no_jobs(home, database_url, tmp_path):
    with Installation(Settings(home, database_url)) as real:
        real.variables.set("Token", b"sealed", real.user, encrypted=True)
        real.configuration.change({"EndpointAliases": "old-sma"}, real.user)
        real.jobs.submit(Job.new("Main"), Inputs([Source("Main.ps1", "1")], None, "/", b""), real.user)
        copy_installation(real, tmp_path / "copy")
    with Installation(Settings(tmp_path / "copy")) as copy:
        assert copy.variables.read("Token")[1] == b"sealed"
        assert copy.configuration.read()["EndpointAliases"] == ["old-sma"]
        assert list(copy.jobs.newest_first()) == []


def test_published_runbooks_are_seen_and_neither_started_nor_changed(rehearse, sma):
    sma("runbook", "import", sma.write("workflow Child { Send-It }", "Child.ps1"), "--publish")
    (sma.folder / "Child.ps1").unlink()
    runbook = """workflow Main { Child
        $null = Start-SmaRunbook -Name Child
        $null = Start-AutomationRunbook Child
        Checkpoint-Workflow
        Get-SmaRunbook | Remove-SmaRunbook -Confirm:$false }"""
    report = rehearse(runbook, "unsafe")
    assert [(each["action"], each["unavoidable"]) for each in report["repeats"]] == [
        ("Start-SmaRunbook Child", False),
        ("Start-AutomationRunbook Child", True),
        ("Send-It", False),
    ]
    assert (sma.job, [each.name for each in sma.installation.runbooks.all()]) == (None, ["Child"])


def test_no_installation_is_created(sma, tmp_path):
    sma("rehearse", sma.write("1"), env=sma.environment | {"SMA_HOME": str(tmp_path / "none")})
    assert not (tmp_path / "none").exists()


@pytest.fixture
def plug_ins(sma, tmp_path):
    declared = '@cmdlet("{}"{})\ndef f{}(code: Annotated[str, Param(position=0)]): exec(code)\n'
    kinds = {"Use-Pure": "none", "Use-Reader": "reads", "Get-Changed": "changes", "Use-Unknown": None}
    source = "".join(declared.format(name, f", effects={kind!r}", kind) for name, kind in kinds.items())
    install(tmp_path / "site", "trial", f"import _io, os, socket, sqlite3, subprocess\n{source}")
    sma.environment["PYTHONPATH"] += f"{os.pathsep}{tmp_path / 'site'}"


def test_a_plug_in_runs_only_if_it_has_no_effects(plug_ins, rehearse, sma):
    report = rehearse(
        "try { Use-Pure 1/0; throw } catch [DivideByZeroException] { }\nUse-Reader 1/0\nGet-Changed 1/0", "unsafe"
    )
    assert [each["line"] for each in report["repeats"]] == [3]
    refused = sma("rehearse", sma.write("try { Use-Unknown 1 } catch { }"), status=2)
    assert "Main.ps1:1:7: The plug-in Use-Unknown does not declare its effects" in refused.stderr
    rehearse("Use-Unknown 1", "safe", "--harmless=Use-*", mocks="function Use-Unknown { }")


@pytest.mark.parametrize(
    "code",
    [
        'socket.socket().connect(("127.0.0.1", {port}))',
        'subprocess.run(["touch", "{real}/touched"])',
        "os.kill({bystander}, 15)",
        'sqlite3.connect("{real}/new.db")',
        '_io.FileIO("{real}/a", "w")',
        'os.unlink("a", dir_fd=os.open("{real}", os.O_RDONLY))',
        'try: os.system("touch {real}/touched")\nexcept BaseException: pass',
    ],
)
def test_an_effect_that_misses_the_gate_is_stopped(code, plug_ins, sma, real, port, bystander):
    code = code.format(port=port, real=real, bystander=bystander)
    refused = sma("rehearse", sma.write(f"try {{ Use-Pure '{code}' }} catch {{ }}"), status=2)
    assert "without passing the gate" in refused.stderr
    assert refused.stdout == ""


def test_a_pipe_is_not_drained(sma):
    os.mkfifo(sma.folder / "pipe")
    assert "Reading the pipe" in sma("rehearse", sma.write("[IO.File]::ReadAllText('pipe')"), status=2).stderr


def test_a_huge_file_is_not_copied(sma):
    with open(sma.folder / "disk.vhd", "wb") as sparse:
        sparse.truncate(2 << 30)
    assert "past 1 GiB" in sma("rehearse", sma.write("Add-Content disk.vhd x"), status=2).stderr
