import marshal
import subprocess
import sys

import pytest

from grammar.outline import Outline, WorkflowOutline, checkpointing, outline
from tests.grammar.support import ROOT, tree


def test_what_a_file_defines_and_calls():
    text = "workflow Outer { Get-A; workflow Inner { Persist } & $b }\nfunction global:Get-C { 'x' | & 'Get-D' }"
    assert outline(tree(text)) == Outline(
        workflows=(
            WorkflowOutline("Outer", 0, top_level=True, checkpoints=False, calls=frozenset({"get-a", "persist"})),
            WorkflowOutline("Inner", 24, top_level=False, checkpoints=True, calls=frozenset({"persist"})),
        ),
        functions=frozenset({"get-c"}),
        calls=frozenset({"get-a", "persist", "get-d"}),
        is_script=False,
    )


@pytest.mark.parametrize(
    ("body", "checkpoints"),
    [
        ("Checkpoint-Workflow", True),
        ("if (1) { suspend-workflow }", True),
        ("f -PSPersist $a", True),
        ("[bool]$workflow:PSPersistPreference = 1", True),
        ("param($PSPersistPreference)", True),
        ("$a = $PSPersistPreference; f -PSPath a; 'Checkpoint-Workflow'", False),
        ("function Persist {} Persist", False),
    ],
)
def test_whether_a_workflow_checkpoints_itself(body, checkpoints):
    assert outline(tree(f"workflow A {{ {body} }}")).workflows[0].checkpoints is checkpoints


@pytest.mark.parametrize(
    ("text", "is_script"),
    [("", True), ("function f {}", True), ("workflow A {}; A", True), ("enum B { c } class D {} workflow A {}", False)],
)
def test_whether_a_file_is_a_script(text, is_script):
    assert outline(tree(text)).is_script is is_script


def test_checkpointing_follows_calls_across_files_and_round_cycles():
    files = [
        "workflow A { B } workflow Quiet { Quiet }",
        "workflow B { A; C }",
        "workflow C { Persist }",
        "workflow Hidden { function C {} C }",
    ]
    assert checkpointing(outline(tree(text)) for text in files) == {"a", "b", "c"}


def test_an_outline_survives_marshal():
    original = outline(tree("workflow A { Persist } function f {}"))
    restored = Outline.from_plain(marshal.loads(marshal.dumps(original.to_plain())))
    assert (restored, restored.workflows[0].name) == (original, "A")


def test_a_run_from_the_cache_imports_nothing_heavy():
    code = "import sys, grammar.decoding, grammar.outline; grammar.decoding.decode(b'a'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT, capture_output=True, text=True, check=True)
    assert not {"lark", "bs4", "dataclasses", "grammar.nodes"} & set(loaded.stdout.split())
