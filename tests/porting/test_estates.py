import os
import random

import pytest

from cmdlets import CATALOG
from grammar.decoding import make_source, read_source
from grammar.diagnostics import SourceError
from interpreter.linking import folder_candidates, link
from smaflow.porting.checking import check_source
from smaflow.porting.model import rank
from tests.casefiles import CASES, read_cases
from tests.porting.support import check, check_files, unmet, write


def verdicts(reports):
    return {name: report.verdict for name, report in reports.items()}


def test_children_count_all_the_way_down_and_round_circles(tmp_path):
    reports = check_files(
        tmp_path,
        {
            "Top.ps1": "workflow Top { Middle; Fine }",
            "any.ps1": "workflow Middle { Bottom; Top }",
            "Bottom.ps1": "workflow Bottom {\n Get-AzVM }",
            "Fine.ps1": "workflow Fine { 1 }",
        },
    )
    assert verdicts(reports) == dict.fromkeys(("Top", "any", "Bottom"), "needs-powershell") | {"Fine": "ready"}
    assert reports["Top"].needs[0].position[:2] == (str(tmp_path / "Bottom.ps1"), 2)
    assert [child.name for child in reports["Top"].children] == ["Middle", "Fine"]


def test_a_call_to_a_child_is_bound(tmp_path):
    reports = check_files(
        tmp_path,
        {
            "Child.ps1": "workflow Child { param([Parameter(Mandatory)][Alias('n')] $Name, [switch] $Force) }",
            "Good.ps1": "workflow Good { Child -Force a; Child -n a -PSPersist $true -Verbose }",
            "Extra.ps1": "workflow Extra { Child -Name a -Colour red }",
            "Short.ps1": "workflow Short { Child }",
        },
    )
    assert [unmet(reports[name]) for name in ("Good", "Extra", "Short")] == [
        [],
        [("parameter", "Child -Colour", "missing")],
        [("parameter", "Child -Name", "missing")],
    ]


def test_a_child_in_another_folder_is_pointed_out(tmp_path):
    reports = check_files(tmp_path, {"a/Top.ps1": "workflow Top { Child }", "b/Child.ps1": "workflow Child { 1 }"})
    assert unmet(reports["a/Top"]) == [("runbook", "Child", "missing")]
    assert str(tmp_path / "b" / "Child.ps1") in reports["a/Top"].needs[0].remedy


def test_one_text_finds_its_children_through_a_lookup():
    stored = {"child": [make_source("<Child>", "workflow Child { Get-Service }")]}
    report = check_source(make_source("<draft>", "workflow Draft { Child }"), lambda name: stored.get(name, ()))
    assert (report.name, report.verdict) == ("Draft", "needs-windows")


def test_only_the_functions_used_of_a_module_count(tmp_path, monkeypatch):
    monkeypatch.setenv("PSModulePath", str(tmp_path / "modules"))
    reports = check_files(
        tmp_path,
        {
            "modules/Kit/Kit.psd1": "@{ ModuleVersion = '1.0'; RootModule = 'Kit.psm1' }",
            "modules/Kit/Kit.psm1": "Set-Content $PSScriptRoot/ran 1; . $PSScriptRoot\\more.ps1\n"
            "function Get-Plain { Get-More }; function Get-Bios { Get-WmiObject x }; function Get-Base { 1 }",
            "modules/Kit/more.ps1": "function Get-More { Get-Base }",
            "modules/Bin/Bin.psd1": "@{ ModuleVersion = '1.0'; RootModule = 'Bin.dll'; CmdletsToExport = 'Get-Bin' }",
            "Imports.ps1": "workflow Imports { Import-Module Kit; Get-Plain }",
            "Finds.ps1": "workflow Finds { Get-Plain }",
            "Windows.ps1": "workflow Windows { Get-Bios }",
            "Binary.ps1": "workflow Binary { Get-Bin }",
        },
    )
    found = [reports[name].verdict for name in ("Imports", "Finds", "Windows", "Binary")]
    assert found == ["ready", "ready", "needs-windows", "needs-powershell"]
    assert not (tmp_path / "modules/Kit/ran").exists()


def test_scripts_are_followed(tmp_path):
    reports = check_files(
        tmp_path,
        {
            "lib.ps1": "function Get-Lib { Get-AzVM }",
            "step.ps1": "param($Name) Get-Service",
            "broken.ps1": "if (",
            "Dots.ps1": "workflow Dots { InlineScript { . (Join-Path $PSScriptRoot lib.ps1); Get-Lib } }",
            "Calls.ps1": "workflow Calls { .\\step.ps1 -Name a }",
            "Breaks.ps1": "workflow Breaks { .\\broken.ps1 }",
        },
    )
    found = [reports[name].verdict for name in ("Dots", "Calls", "Breaks")]
    assert found == ["needs-powershell", "needs-windows", "missing"]


def test_a_bad_file_is_reported_and_the_others_are_checked(tmp_path):
    os.mkfifo(tmp_path / "pipe.ps1")
    (tmp_path / "dangling.ps1").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to(tmp_path)
    files = {"binary.ps1": b"MZ\0\0\x90", "Broken.ps1": "workflow Broken { (", "empty.ps1": "", ".git/x.ps1": "("}
    reports = check_files(
        tmp_path, files | {"Good.PS1": "workflow Good { Odd-One }", "Top.ps1": "workflow Top { Broken }"}
    )
    assert {name: [error.code for error in report.errors] for name, report in reports.items() if report.errors} == {
        "pipe": ["unreadable-file"],
        "dangling": ["unreadable-file"],
        "binary": ["binary-file"],
        "Broken": ["syntax"],
    }
    assert [reports[name].verdict for name in ("empty", "Good.PS1", "Top")] == ["ready", "missing", "invalid"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_a_file_as_people_save_it_gives_the_same_report(tmp_path, encoding):
    clean = "workflow W {\n Restart-Thing -Name 'café'\n Get-Date -Odd\n Get-Thing }"
    saved = clean.replace("\n", "\r\n").replace(" -", " –").replace("'café'", "‘café’").encode(encoding)
    one, other = (check_files(tmp_path, {"W.ps1": text})["W"] for text in (clean, saved))
    assert one.needs == other.needs
    assert [advice[:4] for advice in one.advice] == [advice[:4] for advice in other.advice] != []


def test_blockers_are_ranked_by_the_runbooks_that_they_block(tmp_path):
    files = {f"{name}.ps1": f"workflow {name} {{ {body} }}" for name, body in
             {"A": "Get-AzVM; Get-AzDisk", "B": "A", "C": "Stop-AzVM; Do-It", "D": "1"}.items()}  # fmt: skip
    ranking = rank(check_files(tmp_path, files).values())
    assert [(each.kind, each.name, len(each.paths), each.alone) for each in ranking] == [
        ("module", "Az", 3, 2),
        ("command", "Do-It", 1, 0),
    ]


def is_refused(source, candidates=lambda name: ()):
    try:
        link(source, CATALOG, candidates=candidates)
    except SourceError:
        return True
    return False


@pytest.mark.parametrize("seed", range(25))
def test_invalid_means_that_a_run_is_refused(tmp_path, seed):
    chance = random.Random(seed)
    statements = ["{}", "{}", "{}", "$a = ({})", "1 | {}", "InlineScript {{ {} }}", "Persist", "1", "1", "trap {{ }}"]
    files = {}
    for number in range(6):
        body = "; ".join(chance.choice(statements).format(f"W{chance.randrange(7)}") for _ in range(2))
        name = f"W{chance.randrange(6)}" if chance.random() < 0.2 else f"W{number}"
        files[f"{chance.choice('WF')}{number}.ps1"] = f"workflow {name} {{ {body} }}"
    write(tmp_path, files)
    for report in check_files(tmp_path, {}).values():
        assert (report.verdict == "invalid") == is_refused(read_source(report.path), folder_candidates(tmp_path)), files


@pytest.mark.parametrize("name", ["admin-scripts", "admin-chores", "dotnet-text", "dates", "object-reports"])
def test_scripts_that_are_known_to_run_are_ready(name):
    for case in read_cases(CASES / "language" / f"{name}.cases"):
        report = check(case.script)
        assert report.verdict == "ready", (case.title, unmet(report))
