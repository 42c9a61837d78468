import pytest

from tests.porting.support import check, in_workflow, unmet


@pytest.mark.parametrize(
    "body",
    [
        "Write-Output 1; gci; 1 | % { $_ }; Microsoft.PowerShell.Utility\\Get-Date; Location",
        "Later; function Later { Earlier }; function Earlier { 1 }",
        "InlineScript { function f { 1 }; f; Set-Alias g f; g }",
        "Get-Date -Form s -PSPersist $true -PSActionRetryCount 2 -DisplayName x -ErrorAction Suspend",
        "InlineScript { 1 } -PSComputerName localhost; InlineScript { 2 } -PSComputerName $null",
        "try { 1 } catch [Acme.Failure] { 2 }",
        "$p = @{ Path = 'a' }; $p.Value = 1; Set-Content @p",
        "[Math]::Round(1.5); 'a'.ToUpper().Trim().Length; (Get-Date).AddDays(1).NoSuchProperty",
        "$list = New-Object Collections.ArrayList; $list.PassedOnToItems()",
        "$x = 'a'; $x = Get-Date; $x.AddDays(1)",
        "$o = New-Object Text.StringBuilder; $o | Add-Member ScriptMethod Mine { 1 }; $o.Mine()",
        "$block = { 1 }; & $block; Get-PSWorkflowData[Hashtable] -VariableToRetrieve All",
    ],
)
def test_what_the_interpreter_has_is_ready(body):
    report = in_workflow(body)
    assert (report.verdict, unmet(report)) == ("ready", [])


@pytest.mark.parametrize(
    ("body", "verdict", "kind", "name"),
    [
        ("Get-AzVM", "needs-powershell", "command", "Get-AzVM"),
        ("Import-Module Az.Compute", "needs-powershell", "module", "Az"),
        ("InlineScript { [Acme.Widget]::Make() }", "needs-powershell", "type", "Acme.Widget"),
        ("InlineScript { Add-Type 'class A {}' }", "needs-powershell", "feature", "Add-Type"),
        ("Get-WmiObject Win32_Bios", "needs-windows", "command", "Get-WmiObject"),
        ("Get-ADUser ana", "needs-windows", "command", "Get-ADUser"),
        ("InlineScript { .\\x.exe }", "needs-windows", "command", ".\\x.exe"),
        ("New-Object -ComObject Excel.Application", "needs-windows", "type", "COM object Excel.Application"),
        ("Get-Item HKLM:\\Software", "needs-windows", "drive", "HKLM:"),
        ("InlineScript { 1 } -PSComputerName web01", "needs-windows", "computer", "web01"),
        ("$p = @{ PSComputerName = 'a' }; Get-Date @p", "needs-windows", "computer", "a"),
        ("Invoke-Command web01 { 1 }", "needs-windows", "computer", "web01"),
        ("Start-Process setup.exe -Wait", "needs-windows", "command", "setup.exe"),
        ("Do-Something", "missing", "command", "Do-Something"),
        ("Get-Schedule", "missing", "command", "Get-Schedule"),
        ("$name = 'Do-It'; & $name", "missing", "command", "Do-It"),
        ("InlineScript { function f { 1 } }; InlineScript { f }", "missing", "command", "f"),
        ("Import-Module Nowhere", "missing", "module", "Nowhere"),
        ("InlineScript { . .\\absent.ps1 }", "missing", "script", ".\\absent.ps1"),
        ("Get-Date -Nonsense", "missing", "parameter", "Get-Date -Nonsense"),
        ("New-Object string -Strict", "missing", "parameter", "New-Object -Strict"),
        ("$p = @{ Nonsense = 1 }; Get-Date @p", "missing", "parameter", "Get-Date -Nonsense"),
        ("InlineScript { Get-Date -DisplayName x }", "missing", "parameter", "Get-Date -DisplayName"),
        ("function f { param([Parameter(Mandatory)] $a) }; f", "missing", "parameter", "f -a"),
        ("[Math]::Nonsense()", "missing", "member", "[System.Math]::Nonsense"),
        (
            "InlineScript { [Environment]::CommandLine }",
            "needs-powershell",
            "member",
            "[System.Environment]::CommandLine",
        ),
        ("Get-Date -PSConnectionUri ssh://web01", "needs-powershell", "computer", "ssh://web01"),
        ("'a'.Nonsense()", "missing", "member", "[System.String].Nonsense"),
        ("$d = Get-Date; InlineScript { ($using:d).AddDays(1).Odd() }", "missing", "member", "[System.DateTime].Odd"),
        ("param([guid] $id) $id.Odd()", "missing", "member", "[System.Guid].Odd"),
        ("[Math]::Abs(1, 2)", "missing", "member", "[System.Math]::Abs with 2 arguments"),
        ("(New-Object Net.WebClient).OpenWrite('a')", "missing", "member", "[System.Net.WebClient].OpenWrite"),
        ("param([Odd()] $a)", "missing", "type", "Odd attribute"),
        ("$PSHOME", "missing", "feature", "$PSHOME"),
    ],
)
def test_what_is_lacking_sets_the_verdict(body, verdict, kind, name):
    report = in_workflow(body)
    assert (report.verdict, unmet(report)) == (verdict, [(kind, name, verdict)])
    assert report.needs[0].remedy


def test_the_worst_need_wins():
    report = in_workflow("Get-AzVM\nGet-Service\nDo-It")
    assert [(need.status, need.position.line) for need in report.needs] == [
        ("missing", 3),
        ("needs-windows", 2),
        ("needs-powershell", 1),
    ]
    assert (report.verdict, report.reasons) == ("missing", ["Do-It"])


def test_remote_code_is_the_other_computers_to_supply():
    report = in_workflow(
        "param($Server) $b = { Import-Module Odd; Do-It C:\\x; [Acme.Widget]::new() }\n"
        "Invoke-Command -ComputerName $Server -ScriptBlock $b -Credential (Get-Secret)"
    )
    assert set(unmet(report)) == {
        ("command", "Get-Secret", "missing"),
        ("computer", "$Server", "needs-windows"),
        ("command", "Do-It", "remote"),
        ("module", "Odd", "remote"),
        ("type", "Acme.Widget", "remote"),
    }


def test_assets_and_drives_are_listed_and_leave_the_verdict_alone(monkeypatch, tmp_path):
    monkeypatch.setenv("SMA_PATH_MAP", f"D:={tmp_path}")
    report = in_workflow(
        "param($Name) Get-AutomationVariable -Name Region; Get-AutomationVariable $Name\n"
        "Get-Content c:\\a.txt, D:\\b.txt, \\\\files\\share\\c.txt"
    )
    assert report.verdict == "ready"
    assert unmet(report) == [
        ("variable", "Region", "to-set-up"),
        ("drive", "C:", "to-set-up"),
        ("drive", "\\\\files\\share", "to-set-up"),
        ("variable", "$Name", "unchecked"),
    ]


def test_a_computed_command_is_said_to_be_unchecked():
    assert unmet(in_workflow("param($tool) & $tool")) == [("command", "$tool", "unchecked")]
    assert ("command", "Do-It", "missing") in unmet(in_workflow('param($a) Invoke-Expression "Do-It $a"'))


def test_a_slip_is_respelled():
    assert in_workflow("Get-Contnet a").needs[0].remedy == "Did you mean 'Get-Content'?"


@pytest.mark.parametrize(
    ("text", "code"),
    [("workflow W { if ( }", "syntax"), ("workflow W { InlineScript { Persist } }", "checkpoint-in-plain-code")],
)
def test_what_would_be_refused_is_invalid(text, code):
    report = check(text)
    assert (report.verdict, [error.code for error in report.errors]) == ("invalid", [code])


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("#requires -Version 3", "ready"),
        ("#requires -Version 99", "missing"),
        ("#requires -PSSnapin Old", "needs-windows"),
        ("#requires -Modules @{ ModuleName = 'Az.Compute'; ModuleVersion = '1.0' }", "needs-powershell"),
        ("using module Nowhere", "missing"),
    ],
)
def test_requirements_count(line, verdict):
    assert check(f"{line}\n1").verdict == verdict


def test_variables_that_define_each_other_end():
    doubling = "\n".join(f'$v{n + 1} = "$v{n}$v{n}"' for n in range(60))
    assert in_workflow(f"$a = $b; $b = $a; & $a; $a.Odd(); $v0 = 'x'\n{doubling}\n& $v60").verdict == "ready"


def test_the_deepest_code_that_parses_is_checked():
    depth = 240
    report = in_workflow("while ($a) { if ($b) { " * depth + "Restart-Thing" + " } }" * depth)
    assert (report.verdict, len(report.advice)) == ("missing", 1)
