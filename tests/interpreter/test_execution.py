"""What a host can do to a running job, and what a person can do to a suspended one."""

import threading
from pathlib import Path

import pytest

from cmdlets import CATALOG
from grammar.diagnostics import SourceError
from interpreter.command_line import ArgumentError, bind_command_line
from interpreter.execution import Execution
from interpreter.host import Abort, Ending
from interpreter.inspection import check_resume, inspect
from interpreter.linking import link, relink
from interpreter.values.tables import Hashtable
from tests.harness import MemoryHost, attempt, link_text


class Stop(Abort):
    pass


def suspended(script, folder):
    runbook, host = link_text(script, folder), MemoryHost()
    assert attempt(runbook, host, folder).ending is Ending.SUSPENDED
    host.records.clear()
    return runbook, host


@pytest.mark.parametrize(
    "spin",
    [
        "while ($true) { }",
        "$n = 0; while ($true) { $n = ($n + 1) % 7 }",
        "Start-Sleep 600",
        "InlineScript { function f { f2 }; function f2 { }; do { f } while ($true) }",
        "1..2000000000 | ForEach-Object { }",
        "foreach -parallel ($n in 1..3) { InlineScript { for (;;) { } } }",
        "parallel { Suspend-Workflow; Start-Sleep 600 }",
    ],
)
def test_an_interruption_passes_every_catch_and_finally(spin, tmp_path):
    if spin.startswith("1.."):
        spin = f"InlineScript {{ {spin} }}"
    script = f"workflow Main {{ try {{ 'spinning'; {spin} }} catch {{ 'caught' }} finally {{ 'finally' }} }}"
    host, stop = MemoryHost(), Stop()
    execution = Execution(link_text(script, tmp_path), host, CATALOG, str(tmp_path))
    write = host.write
    host.write = lambda *record: (write(*record), threading.Timer(0.05, execution.interrupt, [stop]).start())
    threads = threading.active_count()
    with pytest.raises(Stop) as raised:
        execution.start(Hashtable())
    assert raised.value is stop
    assert host.text(stdout=True) == "spinning\n"
    assert threading.active_count() <= threads + 3


def test_nothing_is_done_once_the_gate_refuses(tmp_path):
    class LostLease(MemoryHost):
        def admit(self, effect, target):
            if target.endswith("second.txt"):
                raise Stop

    script = """workflow Main { InlineScript {
        Set-Content first.txt x
        try { [IO.File]::WriteAllText('second.txt', 'x') } catch { } finally { Set-Content third.txt x }
    } }"""
    with pytest.raises(Stop):
        attempt(link_text(script, tmp_path), LostLease(), tmp_path)
    assert [path.name for path in tmp_path.glob("*.txt")] == ["first.txt"]


def test_a_requested_suspension_keeps_the_deadlines_of_sleeping_branches(tmp_path):
    class Requesting(MemoryHost):
        def checkpoint(self, snapshot, suspending):
            return super().checkpoint(snapshot, suspending) or True

    script = """workflow Main { parallel {
        sequence { 'sleeping'; Start-Sleep -Milliseconds 300; 'woke' }
        sequence { Checkpoint-Workflow; 'went on' }
    } }"""
    runbook, host = link_text(script, tmp_path), Requesting()
    assert "on request" in attempt(runbook, host, tmp_path).reason
    assert [position.line for position in inspect(runbook, host.chunks).positions] == [2, 3]
    assert attempt(runbook, host, tmp_path).ending is Ending.COMPLETED
    assert host.text(stdout=True).split("\n") == ["sleeping", "went on", "woke", ""]


def test_a_waiting_checkpoint_names_the_branch_and_its_line(tmp_path):
    class Releasing(MemoryHost):
        def waiting(self, reason):
            super().waiting(reason)
            (tmp_path / "go").touch()

    script = """workflow Main { foreach -parallel ($name in 'quick', 'slow') {
        if ($name -eq 'slow') { InlineScript { while (-not (Test-Path go)) { Start-Sleep -Milliseconds 10 } } }
        Checkpoint-Workflow
    } }"""
    host = Releasing()
    attempt(link_text(script, tmp_path), host, tmp_path)
    assert host.waits == ["The checkpoint at line 3 is waiting for item 2 (slow), at line 2.", None]


TWO_GATES = """workflow Main { parallel {
    sequence { Suspend-Workflow -Label Finance; 'finance' }
    sequence { Suspend-Workflow -Label Security; 'security' }
} }"""


def test_a_label_releases_only_its_own_branch(tmp_path):
    runbook, host = suspended(TWO_GATES, tmp_path)
    assert inspect(runbook, host.chunks).labels == ["Finance", "Security"]
    assert "'Finance'" in attempt(runbook, host, tmp_path, label="security").reason
    assert attempt(runbook, host, tmp_path).ending is Ending.COMPLETED
    assert host.text(stdout=True) == "security\nfinance\n"


def test_a_crash_after_a_labelled_resume_does_not_release_the_other_gate(tmp_path):
    class Crashing(MemoryHost):
        def write(self, stream, text):
            raise Stop

    runbook, host = suspended(TWO_GATES, tmp_path)
    crashing = Crashing()
    crashing.chunks = host.chunks
    with pytest.raises(Stop):
        attempt(runbook, crashing, tmp_path, label="Security")
    host.chunks = crashing.chunks
    assert attempt(runbook, host, tmp_path).ending is Ending.SUSPENDED
    assert host.text(stdout=True) == "security\n"


def test_an_unknown_label_is_refused(tmp_path):
    runbook, host = suspended(TWO_GATES, tmp_path)
    with pytest.raises(ArgumentError, match=r"'Legal'\. The labels are: 'Finance', 'Security'"):
        check_resume(runbook, host.chunks, "Legal", {})


NESTED = """
workflow Child { $Name = 'inner'; [ValidateRange(1, 5)][int]$Tries = 1; Suspend-Workflow; "$Name $($Tries + 1)" }
workflow Main {
    $Name = 'outer'; $Ready = $true; $Hosts = 'a', 'b'; $AdminPassword = 'hunter2'
    $Login = [pscredential]::new('me', (ConvertTo-SecureString 'swordfish' -AsPlainText -Force)); $Note = 'a swordfish'
    Child
    "$Name $Ready $($Hosts -join '+')"
}"""


def test_variables_are_shown_without_secrets(tmp_path):
    runbook, host = suspended(NESTED, tmp_path)
    variables = inspect(runbook, host.chunks).variables
    assert (variables["Child:Name"], variables["Ready"], variables["Hosts"]) == ("inner", "$true", "@(a, b)")
    assert "hunter2" not in str(variables)
    assert "swordfish" not in str(variables)


def test_a_repair_keeps_the_variables_type(tmp_path):
    runbook, host = suspended(NESTED, tmp_path)
    attempt(runbook, host, tmp_path, repairs={"child:name": "x", "tries": "4", "$Ready": "false", "Hosts": '["c"]'})
    assert host.text(stdout=True) == "x 5\nouter False c\n"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("Name", "x", "Say which: Main:Name, Child:Name"),
        ("Redy", "1", "Did you mean 'Ready'"),
        ("Tries", "9", "cannot be set"),
        ("Ready", "no", "not a Boolean"),
    ],
)
def test_a_bad_repair_is_refused(name, text, message, tmp_path):
    runbook, host = suspended(NESTED, tmp_path)
    with pytest.raises(ArgumentError, match=message):
        check_resume(runbook, host.chunks, None, {name: text})


def test_a_secret_is_still_masked_after_a_resume(tmp_path):
    script = "workflow Main { $word = 'sword' + 'fish'; Suspend-Workflow; $word; Write-Warning $word; throw $word }"
    runbook, host = link_text(script, tmp_path), MemoryHost()
    execution = Execution(runbook, host, CATALOG, str(tmp_path))
    execution.secrets.add("swordfish")
    execution.start(Hashtable())
    outcome = attempt(runbook, host, tmp_path)
    assert len(host.records) == 3
    assert "swordfish" not in f"{host.records}{outcome}"


def test_children_are_found_by_workflow_name_and_pinned(tmp_path):
    (tmp_path / "Library.ps1").write_text("function Get-Word { 'old' }\nworkflow Step { Leaf; Get-Word }")
    (tmp_path / "Leaf.ps1").write_text("workflow Leaf { Suspend-Workflow; 'leaf' }", encoding="utf-16")
    (tmp_path / "Broken.ps1").write_text("workflow Unused { if (")
    runbook, host = suspended("function Get-Word { 'mine' }\n'top'; Step; Get-Word", tmp_path)
    assert [Path(source.name).name for source in runbook.sources] == ["case.ps1", "Library.ps1", "Leaf.ps1"]
    for path in tmp_path.glob("*.ps1"):
        path.unlink()
    attempt(runbook, host, tmp_path)
    assert host.text(stdout=True) == "leaf\nold\nmine\n"


def test_a_child_that_checkpoints_cannot_be_called_from_plain_code(tmp_path):
    (tmp_path / "Step.ps1").write_text("workflow Step { Leaf }")
    (tmp_path / "Leaf.ps1").write_text("workflow Leaf { Checkpoint-Workflow }")
    with pytest.raises(SourceError, match=r"case.ps1:1:32.*InlineScript"):
        link_text("workflow Main { InlineScript { Step } }", tmp_path)


def test_a_resume_skips_the_rules(tmp_path):
    source = link_text("workflow Main { 'ran' }", tmp_path).sources[0]
    broken = source._replace(text="workflow Main { if ($false) { $global:x = 1 }; 'ran' }")
    with pytest.raises(SourceError):
        link(broken, CATALOG)
    host = MemoryHost()
    attempt(relink([broken], "Main"), host, tmp_path)
    assert host.text(stdout=True) == "ran\n"


def test_a_cached_program_runs_and_a_damaged_entry_is_replaced(tmp_path):
    cache = tmp_path / "cache"
    for damage in (None, None, b"", b"\xff junk"):
        if damage is not None:
            next(cache.iterdir()).write_bytes(damage)
        host = MemoryHost()
        Execution(link_text("1 + 2", tmp_path, cache=cache), host, CATALOG, str(tmp_path)).start(Hashtable())
        assert host.text(stdout=True) == "3\n"
    assert len(list(cache.iterdir())) == 1


PARAMETERS = """workflow Main {
    param([Parameter(Mandatory)][string]$Name, [int]$Count, [bool]$Force, [switch]$Loud,
        [string[]]$Tags, [hashtable]$Map, $Any)
    "$Name|$Count|$Force|$Loud|$($Tags -join '+')|$($Map.a)|$($Any.b)"
}"""


@pytest.mark.parametrize(
    ("argv", "expected"),
    [
        (["$(exit 3); x"], "$(exit 3); x|0|False|False|||"),
        (["-N", "007", "–Count", "-5", "-Force", "false", "-Loud"], "007|-5|False|True|||"),
        (["a", "-Force:$true", "-Loud:$false", "-Tags", '["x", "y"]'], "a|0|True|False|x+y||"),
        (["a", "-Tags", "x,y", "-Map", '{"a": 1}', "-Any", '{"b": 2}'], "a|0|False|False|x,y|1|2"),
    ],
)
def test_command_line_arguments_are_data(argv, expected, tmp_path):
    runbook, host = link_text(PARAMETERS, tmp_path), MemoryHost()
    Execution(runbook, host, CATALOG, str(tmp_path)).start(bind_command_line(runbook, argv, host, CATALOG))
    assert host.text(stdout=True) == f"{expected}\n"


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ([], r"case.ps1:1:1: .*mandatory parameters: Name"),
        (["a", "-Cuont", "1"], "Did you mean -Count"),
        (["a", "-Count", "many"], "parameter 'Count'"),
        (["a", "-Force", "maybe"], "not a Boolean"),
        (["a", "-PSParameterCollection", "web01"], "several computers"),
    ],
)
def test_bad_arguments_are_refused_before_anything_runs(argv, message, tmp_path):
    with pytest.raises(ArgumentError, match=message):
        bind_command_line(link_text(PARAMETERS, tmp_path), argv, MemoryHost(), CATALOG)


def test_a_secret_is_masked_as_other_formats_spell_it(tmp_path):
    script = """workflow Main {
        $row = [pscustomobject]@{ Key = 'sw\\<"&ordfish' }
        $row | ConvertTo-Json; $row | ConvertTo-Csv; $row | ConvertTo-Html -Fragment; ($row | ConvertTo-Xml).OuterXml
        [uri]::EscapeDataString($row.Key); Get-Content $row.Key
    }"""
    host = MemoryHost()
    execution = Execution(link_text(script, tmp_path), host, CATALOG, str(tmp_path))
    execution.secrets.add('sw\\<"&ordfish')
    execution.start(Hashtable())
    assert str(host.records).count("***") == 6
    assert "ordfish" not in str(host.records)


def test_a_child_that_two_files_define_is_not_guessed(tmp_path):
    (tmp_path / "Step - Copy.ps1").write_text("workflow Step { 'copy' }")
    (tmp_path / "old.ps1").write_text("workflow Step { 'old' }")
    with pytest.raises(SourceError, match=r"old\.ps1:1:1.*'Step' is defined both here and in .*Copy\.ps1"):
        link_text("workflow Main { Step }", tmp_path)
    (tmp_path / "step.ps1").write_text("workflow Step { 'right' }")
    assert link_text("workflow Main { Step }", tmp_path).sources[1].name.endswith("step.ps1")


def test_a_job_completes_only_after_the_workflows_that_it_started(tmp_path):
    script = "workflow Late { Start-Sleep -Milliseconds 200; Set-Content done.txt x }; $null = Late -AsJob"
    assert attempt(link_text(script, tmp_path), MemoryHost(), tmp_path).ending is Ending.COMPLETED
    assert (tmp_path / "done.txt").exists()
