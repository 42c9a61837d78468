"""Sign-ins and objects, across resumes and parallel branches."""

import random

import pytest

from interpreter.host import Ending
from runtime.hosts import steps
from tests.hosts.support import SIGN_IN


def test_a_resume_restores_the_sign_in_and_keeps_the_properties(cloud, monkeypatch):
    script = f"""
    workflow Resume-It {{
        {SIGN_IN}
        foreach ($round in 1..3) {{ $null = Set-AzContext one; $null = Set-AzContext two }}
        try {{ Set-AzContext missing }} catch {{ }}
        $vm = Get-AzVM web1
        $vm.Rename('web9')
        $lease, $spare = (Use-AzLease), (Get-AzVM spare)
        try {{ $vm.Fail() }} catch {{ $failure = $_ }}
        Suspend-Workflow
        "$($vm.Id) $($vm.Storage.OsDisk.Name) $($vm.State) $($failure.Status) $($failure.GetType().Name)"
        (Get-AzVM db).Id
        $spare.Describe($spare.Tier -eq 'basic')
        $vm.Storage.OsDisk.SizeGB = 99
        $vm | Stop-AzVM
        $vm.Describe('')
        $vm | Update-AzVM
        foreach -parallel ($one in 1) {{ $lease.Renew() }}
    }}"""
    run = cloud.run(script, Ending.SUSPENDED)
    assert cloud.profiles == []

    monkeypatch.setenv("CLOUD_PASSWORD", "changed")
    reason = run.attempt(Ending.FAULTED).outcome.reason
    assert "Get-AzVM: Repeating Connect-AzAccount in a new PowerShell session failed: The password is wrong." in reason

    monkeypatch.delenv("CLOUD_PASSWORD")
    run.host.effects.clear()
    run.attempt(Ending.FAULTED)
    expected = [
        "/two/web9 web1-os Running 409 CloudException",
        "/two/db",
        "Truespare is Running",
        "web9 is Stopped",
        "web9 os=99 data= tags=",
    ]
    assert run.lines == expected
    assert "[Sample.Compute.Lease] lived in a PowerShell session that has ended" in run.outcome.reason
    assert [target for _, target in run.host.effects].count("Set-AzContext") == 1
    assert cloud.events == ["connect", "connect", "stop /two/web9 in two"]
    assert run.host.anchors == 0


def test_branches_overlap_each_in_its_own_subscription(cloud, monkeypatch):
    monkeypatch.setenv("SMA_HOST_SESSIONS", "3")
    script = f"""
    workflow Stop-All {{
        {SIGN_IN}
        $machines = Get-AzVM -Count 6
        $lease = Use-AzLease
        foreach -parallel ($vm in $machines) {{
            $null = Set-AzContext "of-$($vm.Name)"
            Wait-AzOthers meeting 3
            Checkpoint-Workflow
            $vm | Stop-AzVM
            $null = Use-AzLease $lease
        }}
        "$($machines.State -eq 'Stopped' | Measure-Object | % Count) $($lease.Renew()) $((Get-AzVM a).Id)"
    }}"""
    run = cloud.run(script)
    assert (run.lines, run.messages) == (["6 7 /default/a"], "")
    stops = sorted(event for event in cloud.events if event != "connect")
    assert stops == [f"stop /default/vm{number} in of-vm{number}" for number in range(1, 7)]
    assert len({path.read_text() for path in cloud.meeting.iterdir()}) == 3


DESK = """
workflow Use-Desk {
    InlineScript { Add-Type -AssemblyName System.Linq; Connect-Desk night }
    $processes = foreach -parallel ($each in 1..3) { Get-DeskProcess }
    @($processes | Sort-Object -Unique).Count
    Suspend-Workflow
    if ($env:SIGNS_IN_AGAIN) { Connect-Desk day }
    parallel { sequence { parallel { InlineScript { Get-Ticket; 'went on' } } } }
}
"""


def test_work_is_never_skipped_for_a_sign_in_that_cannot_be_restored(cloud, monkeypatch):
    run = cloud.run(DESK, Ending.SUSPENDED)
    assert (run.lines, run.host.anchors) == (["1"], 1)

    reason = run.attempt(Ending.FAULTED).outcome.reason
    assert "Get-Ticket: Not connected. This is a new PowerShell session" in reason
    assert "Desk" in reason and "SMA_SIGN_IN_COMMANDS" in reason and run.lines == []

    monkeypatch.setenv("SIGNS_IN_AGAIN", "1")
    assert (run.attempt().lines, run.messages) == (["ticket of day", "went on"], "")


def test_a_setting_adds_sign_in_commands(cloud, monkeypatch):
    monkeypatch.setenv("SMA_SIGN_IN_COMMANDS", "Connect-Other, connect-desk")
    monkeypatch.setenv("SMA_HOST_SESSIONS", "1")
    run = cloud.run(DESK, Ending.SUSPENDED).attempt()
    assert (run.lines, run.messages, run.host.anchors) == (["ticket of night", "went on"], "", 0)


def step(name, argument):
    return steps.Step(name, ("",), [argument], None, "", f"{name} {argument}")


def state_after(history):
    """A model of a session: what was loaded and added, and the last value of each part."""
    parts = {part: each.key for each in history for part in each.sets}
    return parts, {each.key for each in history if not each.sets and not each.is_import}


@pytest.mark.parametrize("seed", range(20))
def test_any_plan_brings_a_shell_to_the_state_that_was_wanted(seed):
    chance = random.Random(seed)
    names = ["Connect-AzAccount", "Set-AzContext", "Set-AzContext", "Connect-MgGraph", "Connect-VIServer", "Add-Type"]

    def history(kept=()):
        ran = list(kept)
        for _ in range(chance.randrange(6)):
            ran.append(step(chance.choice(names), chance.randrange(2)))
            kept = steps.extended(kept, ran[-1])
        assert state_after(kept) == state_after(ran)
        return kept

    for _ in range(200):
        parent = history()
        applied, wanted = history(parent), history(parent)
        plan = steps.plan(applied, wanted)
        assert steps.plan(parent[:0], wanted) == wanted
        if plan is not None:
            assert state_after([*applied, *plan]) == state_after(wanted)
            assert {each.key for each in wanted} <= {each.key for each in (*applied, *plan)}


def test_a_loop_that_signs_in_each_time_adds_no_steps():
    kept = ()
    for number in range(100):
        for each in (
            step("Add-AzureAccount", 1),
            step("Set-AzureSubscription", 1),
            step("Select-AzureSubscription", 1),
        ):
            kept = steps.extended(kept, each)
        assert len(kept) == 3, number


def test_a_static_member_that_was_set_is_not_read_as_new_after_a_resume(cloud):
    script = """
    workflow Wait-Here { Suspend-Workflow }
    Add-Type 'public class Limits { public static int Most; }'
    [Limits]::Most = 5
    Wait-Here
    try { [Limits]::Most } catch { "$_" }
    [Limits]::Most = 6
    [Limits]::Most"""
    refusal, value = cloud.run(script, Ending.SUSPENDED).attempt().lines
    assert "[Limits]::most was set in a PowerShell session that has ended" in refusal
    assert value == "6"


def test_the_parts_of_an_object_that_is_made_again_are_still_its_parts(cloud):
    script = """
    workflow Wait-Here { Suspend-Workflow }
    Add-Type 'public class Rule {
        public int Port { get; set; }
        public System.Collections.Generic.List<Rule> Inner { get; } = new System.Collections.Generic.List<Rule>();
        public int Sum() { int sum = Port++; foreach (var rule in Inner) sum += rule.Sum(); return sum; } }'
    $group = [Rule]::new(); $rules = $group.Inner; $rules.Add([Rule]::new()); $null = $group.Sum()
    $rule = $group.Inner[0]
    Wait-Here
    $group.Sum()
    $rule.Port
    $rule.Port = 80; $rules.Add([Rule]@{ Port = 400 })
    $group.Sum()"""
    assert cloud.run(script, Ending.SUSPENDED).attempt().lines == ["2", "2", "482"]
