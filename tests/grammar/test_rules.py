import re

import pytest

from grammar import refusals
from tests.casefiles import CASES
from tests.grammar.support import ROOT, broken_rules, project_cases, project_files

SAVER = "\nworkflow Saver { Checkpoint-Workflow }\nworkflow Relay { Saver }"
ONE_STEP = "cannot take a checkpoint inside {}, which always runs as one step"
IN_EXPRESSION = "cannot take a checkpoint inside an expression"


def body(text):
    return f"workflow Main {{ {text} }}{SAVER}"


# By code: a script with ▸ at its one fault, and the start of the message.
REFUSED = {
    "checkpoint-in-plain-code": [
        (body("InlineScript { ▸Checkpoint-Workflow }"), "Checkpoint-Workflow " + ONE_STEP.format("InlineScript")),
        (body("InlineScript { 1 | % { ▸Persist } }"), "Persist " + ONE_STEP.format("InlineScript")),
        (body("function f { ▸Suspend-Workflow }"), "Suspend-Workflow " + ONE_STEP.format("a function")),
        (body("InlineScript { f ▸-PSPersist $true }"), "-PSPersist " + ONE_STEP.format("InlineScript")),
        (body("function f { g ▸-PSPers:$true }"), "-PSPersist " + ONE_STEP.format("a function")),
        (body("1 | % { ▸& 'Relay' }"), "workflow 'Relay' " + ONE_STEP.format("a script block")),
        ("function f { ▸Relay }" + SAVER, "workflow Relay " + ONE_STEP.format("a function")),
        ("class A { B() { ▸Saver } }" + SAVER, "workflow Saver " + ONE_STEP.format("a method")),
        ("trap { ▸Saver }" + SAVER, "workflow Saver " + ONE_STEP.format("a trap")),
        ("workflow A { $PSPersistPreference = $true }; { ▸A }", "workflow A " + ONE_STEP.format("a script block")),
    ],
    "checkpoint-in-expression": [
        *(
            (body(text), "workflow Saver " + IN_EXPRESSION)
            for text in [
                "$a = (▸Saver)",
                "$a = @(▸Saver)",
                '"$(▸Saver)"',
                "f -a (▸Saver)",
                "@{ a = ▸Saver }",
                "$a -= ▸Saver",
                "$a[(▸Saver)] = 1",
                "if (-not (▸Saver)) {}",
                "throw ▸Saver",
                "f && ▸Saver",
                "▸Saver &",
                "param($a = (▸Saver))",
                "switch (1) { (▸Saver) {} }",
            ]
        ),
        (body("$(if (1) { ▸Checkpoint-Workflow })"), "Checkpoint-Workflow " + IN_EXPRESSION),
        (body("$a = (f ▸-PSPersist $true)"), "-PSPersist " + IN_EXPRESSION),
        ("(▸Saver).Count" + SAVER, "workflow Saver " + IN_EXPRESSION),
    ],
    "checkpoint-outside-workflow": [("▸Persist", "Persist cannot take a checkpoint outside a workflow")],
    "checkpoint-in-pipeline": [
        (body("▸Checkpoint-Workflow | f"), "Checkpoint-Workflow cannot take a checkpoint as a stage of a pipeline"),
        (body("1 | ▸Suspend-Workflow"), "Suspend-Workflow cannot take a checkpoint as a stage of a pipeline"),
        (body("f | ▸Saver"), "workflow Saver cannot take a checkpoint as a later stage of a pipeline"),
    ],
    "checkpoint-argument": [(body("Persist ▸-Verbose"), "Persist takes no arguments")],
    "suspend-argument": [
        (body(f"Suspend-Workflow ▸{arguments}"), "Suspend-Workflow takes only -Label, with a constant")
        for arguments in ["a", "-Label $a", '-Label "$a"', "-Label", "-Label a -Verbose", "-Force:1", "@a"]
    ],
    "inlinescript-block": [(body("▸InlineScript $a"), "InlineScript needs its code written out in braces")],
    "inlinescript-parameter": [(body("InlineScript {} ▸-CommandName a"), "InlineScript does not take -CommandName")],
    "keyword-in-plain-code": [
        (body("InlineScript { ▸parallel {} }"), "'parallel' has no meaning inside InlineScript"),
        (body("function f { ▸sequence {} }"), "'sequence' has no meaning inside a function"),
        (body("f { ▸foreach -parallel ($a in 1) {} }"), "'foreach -parallel' has no meaning inside a script block"),
        ("function f { ▸workflow A {} }", "a workflow's definition has no meaning inside a function"),
    ],
    "keyword-outside-workflow": [("▸parallel {}", "'parallel' has no meaning outside a workflow")],
    "throttle-without-parallel": [
        (body("foreach -throttlelimit ▸2 ($a in 1) {}"), "-ThrottleLimit has no meaning without -Parallel")
    ],
    "parallel-switch": [(body("▸switch -parallel (1) { 1 {} }"), "'switch' cannot run in parallel")],
    "outer-variable": [
        (body(text), "$a belongs to an enclosing scope, and cannot be assigned inside " + where)
        for text, where in [
            ("$A = 1; parallel { ▸$a = 2 }", "'parallel'"),
            ("$workflow:a = 1; sequence { ▸$a++ }", "'sequence'"),
            ("if (1) { $a = 1 } foreach -parallel ($b in 1) { $c, [int]▸$a = 1, 2 }", "'foreach -parallel'"),
            ("parallel { $a = 1; sequence { ▸$a += 1 } }", "'sequence'"),
            ("foreach ($a in 1) { parallel { ▸$a = 1 } }", "'parallel'"),
        ]
    ],
    "workflow-scope": [
        (body("InlineScript { f { ▸$workflow:a } }"), "$workflow:a is out of reach inside InlineScript"),
        (body("function f { ▸$workflow:a = 1 }"), "$workflow:a is out of reach inside a function"),
    ],
    "foreign-scope": [
        (body(f'f "▸${scope}:a"'), f"${scope}:a cannot be used in a workflow's own body")
        for scope in ["global", "script", "local", "private", "using"]
    ],
    "dot-sourcing": [(body("▸. ./a.ps1"), "a workflow's own body cannot dot-source")],
    "runtime-variable": [
        (body(f"▸${name} = 1"), f"${name} only reports how the workflow was called")
        for name in ["PSPersist", "Input", "PSRunningTimeoutSec", "PSComputerName"]
    ],
    "jump-without-loop": [
        (body("if (1) { ▸break }"), "'break' has no loop or switch around it in this workflow"),
        (body("while (1) { workflow A { ▸continue } }"), "'continue' has no loop or switch around it"),
        (body(":a while (1) { ▸break b }"), "'break' has no loop labelled 'b' around it"),
    ],
    "jump-out-of-branch": [
        (body("foreach -parallel ($a in 1) { ▸break }"), "'break' cannot leave a branch of 'foreach -parallel'"),
        (body("while (1) { parallel { ▸continue } }"), "'continue' cannot leave a branch of 'parallel'"),
        (body(":a for () { foreach -parallel ($b in 1) { ▸continue a } }"), "'continue' cannot leave a branch"),
    ],
    "trap": [(body("▸trap { continue }"), "'trap' cannot be used in a workflow's own body")],
    "named-block": [
        (body(f"▸{name} {{}}"), f"a workflow cannot have a '{name}' block")
        for name in ["begin", "process", "dynamicparam"]
    ],
    "defined-twice": [
        (body("function f {} if (1) { ▸workflow F {} }"), "'F' is defined twice in workflow 'Main'"),
        ("workflow A {} ▸workflow a {}", "workflow 'a' is defined twice in this file"),
    ],
    "workflow-foundation": [
        (body("Invoke-Expression ▸-Language XAML a"), "Invoke-Expression -Language needs Windows Workflow Foundation"),
        (body("▸Add-Item[int] 1"), "a generic activity needs Windows Workflow Foundation"),
        ("▸#requires -Assembly a.dll\n" + body(""), "an activity assembly needs Windows Workflow Foundation"),
    ],
    "result-parameter": [(body("Get-Date ▸-Result $a"), "-Result on an activity needs Windows Workflow Foundation")],
    "configuration": [
        ("▸configuration A { param($b) Node $b { File c { From = 1 } } }", "Desired State Configuration")
    ],
}

ACCEPTED = [
    *map(
        body,
        [
            "$a = Saver; $a += Relay; $b = $c = Saver; $d.e = f -PSPersist $true; return Saver",
            "if (Saver) {} elseif ($a = Saver) {} while (Saver) {} do {} until (Saver) for (; Saver;) {}",
            "switch (Saver) { 1 { Persist } } foreach ($a in Saver) { Persist }",
            "$a = if (1) { Checkpoint-Workflow } else { try { Saver } catch { Persist } finally { Persist } }",
            "$a = parallel { Persist; sequence { Suspend-Workflow -Label b } }",
            "Saver | f; 1 | f -PSPersist $true; InlineScript {} -PSPersist $true; Suspend-Workflow -l:'a'",
            "workflow Quiet { 1 } (Quiet); InlineScript { Quiet }; 1 | Quiet",
            "InlineScript { $using:a; $global:b = 1; . ./c.ps1; trap {}; break; $input = 1; f -Result 1 }",
            "function f { process { $script:a = $using:b } } Invoke-Command { $using:a; $workflow:b }",
            "function f($Result) {} f -Result 1",
            "parallel { $a = 1 } $a = 2; sequence { $workflow:a = 3; $b = 1 } sequence { $b = 2 }",
            "param($a) $a = 1; $null = f; $b = @{}; parallel { $a = 2; $null = f; $b.c = 1; $env:b = 1 }",
            "$a = 1; foreach -parallel ($a in 1) { $a = 2 } foreach ($b in 1) {} parallel { $b = 1 }",
            "$a = foreach -parallel ($b in 1) { $a = 1; $a }",
            "$a = 1; parallel { InlineScript { $a = 2 } }; $JobId = 1; $PSPersistPreference = $true",
            ":a foreach -parallel ($b in 1) { while (1) { break; continue a } sequence { continue } }",
            "switch (1) { 1 { break } } while (1) { sequence { break }; break $label }",
            "end { InlineScript { function f {} function f {} } }",
        ],
    ),
    "foreach ($a in 1) { try { $b = Saver -PSPersist $true } finally {} }" + SAVER,
    "function Persist($a) {} Persist 1; (Persist)",
    "$global:a = 1; . ./b.ps1; trap {} break; function f {} function f {}",
    "#requires -Assembly a.dll\nf",
]


@pytest.mark.parametrize(("code", "marked", "message"), [(code, *row) for code in REFUSED for row in REFUSED[code]])
def test_the_message_and_its_place(code, marked, message):
    (diagnostic,) = broken_rules(marked.replace("▸", ""))
    assert (diagnostic.code, diagnostic.start) == (code, marked.index("▸"))
    assert diagnostic.message.startswith(message)
    assert diagnostic.remedy


@pytest.mark.parametrize("text", ACCEPTED)
def test_what_has_a_meaning_is_accepted(text):
    assert broken_rules(text) == []


def test_every_rule_is_tested_and_documented():
    codes = {each.code for each in vars(refusals).values() if isinstance(each, refusals.Refusal)}
    manual = (ROOT / "docs" / "workflow-rules.md").read_text(encoding="utf-8")
    assert codes == set(REFUSED)
    assert codes <= set(re.findall(r"^\| `([a-z-]+)` \|", manual, re.MULTILINE))


def test_every_fault_is_reported_in_order_with_its_line_and_remedy():
    first, second = broken_rules("workflow Main {\n  InlineScript {\n    Checkpoint-Workflow\n  }\n  break\n}")
    assert first.render().startswith("test.ps1:3:5: error: ")
    assert first.remedy.startswith("Split the block")
    assert second.render().startswith("test.ps1:5:3: error: ")


def test_a_workflow_of_another_file_counts_unless_a_function_hides_it():
    assert broken_rules("workflow A { (Far) }", frozenset({"far"}))
    assert not broken_rules("workflow A { function Far {} (Far) }", frozenset({"far"}))


def test_the_workflow_cases_are_refused_where_they_say_so():
    for name, case in project_cases(CASES / "workflow"):
        if "<rejected>" not in case.expected or name.startswith("rejected"):
            assert bool(broken_rules(case.script)) == ("<rejected>" in case.expected), name


def test_the_samples_and_benchmarks_are_accepted():
    assert [source.name for source in project_files() if broken_rules(source.text)] == []
