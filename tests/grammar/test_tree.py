"""What the tree says that a comparison of spans with PowerShell cannot see."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from grammar import nodes
from tests.grammar.support import command, expression, project_cases, statements, tree


@pytest.mark.parametrize(
    ("text", "value", "type_name"),
    [
        ("2147483648", 2147483648, "Int64"),
        ("-2147483648", -2147483648, "Int32"),
        ("9223372036854775808", Decimal(9223372036854775808), "Decimal"),
        ("0xFFFFFFFF", -1, "Int32"),
        ("1.5kb", 1536.0, "Double"),
        ("2.5l", 2, "Int64"),
        ("1.10d", Decimal("1.10"), "Decimal"),
        ("255uy", 255, "Byte"),
    ],
)
def test_a_number_has_its_exact_type(text, value, type_name):
    number = expression(text)
    assert (repr(number.value), number.type_name) == (repr(value), type_name)


def test_a_number_as_an_argument_keeps_its_spelling():
    text = "f 007 0x1F 2kb"
    assert [(text[n.start : n.end], n.value) for n in command(text).elements] == [
        ("007", 7),
        ("0x1F", 31),
        ("2kb", 2048),
    ]


@pytest.mark.parametrize(
    ("written", "operator"),
    [("-IEQ", "-eq"), ("–cEq", "-ceq"), ("-iin", "-in"), ("-in", "-in"), ("-isnot", "-isnot"), ("—", "-")],
)
def test_an_operator_has_one_spelling(written, operator):
    assert expression(f"$a {written} $b").operator == operator


def test_prefix_and_postfix_operators():
    assert [expression(text).operator for text in ("!$a", "-NOT $a", "-csplit $a")] == ["-not", "-not", "-split"]
    assert [(e.step, e.postfix) for e in map(expression, ("++$a", "$a--"))] == [(1, False), (-1, True)]


def test_escapes_that_windows_powershell_lacks_have_both_values():
    assert (expression('"`e`u{41}`n"').value, expression('"`e`u{41}`n"').desktop_value) == ("\x1bA\n", "eu{41}\n")
    assert expression('"`n"').desktop_value is None
    assert expression('"domain\\`user"').value == "domain\\user"


def test_a_variable_is_split_at_its_first_colon():
    variables = command("f $Using:Name ${Env:a:b} @rest").elements
    assert [(v.qualifier, v.name, v.splatted) for v in variables] == [
        ("using", "Name", False),
        ("env", "a:b", False),
        (None, "rest", True),
    ]


def test_a_type_name_loses_blanks_and_assemblies():
    assert (
        expression("[Dictionary[string, [int[ , ], mscorlib]][], System]").type.name == "Dictionary[string,[int[,]]][]"
    )
    assert [name.name for name in expression("$a.M[[int], string]()").type_arguments] == ["int", "string"]


def test_members_say_how_they_are_reached():
    accesses = map(expression, ("$a.b", "$a::b()", "${a}?.b"))
    assert [(a.static, a.null_conditional) for a in accesses] == [(False, False), (True, False), (False, True)]
    assert expression("${a}?[0]").null_conditional


def test_redirections_are_kept_apart_from_arguments():
    call = command("f a >b 2>&1 *>>c --% d  e")
    assert [(r.stream, r.target and r.target.value, r.append) for r in call.redirections] == [
        (1, "b", False),
        (2, None, False),
        (0, "c", True),
    ]
    assert call.elements[1].text == "d  e"


def test_a_command_name_expands_only_after_an_operator():
    assert command("a$b$(c)").name.value == "a$b$(...)"
    assert isinstance(command("& a$b").name, nodes.ExpandableString)


def test_a_background_pipeline_is_what_is_assigned():
    (assignment,) = statements("$job = f | g &")
    assert len(assignment.value.pipeline.commands) == 2


@pytest.mark.parametrize(
    ("header", "present"),
    [("", "---"), ("a", "a--"), (";b", "-b-"), (";;c", "--c"), ("a\nb\nc", "abc"), ("\na\n;\n;c\n", "a-c")],
)
def test_the_parts_of_a_for_loop_keep_their_places(header, present):
    (loop,) = statements(f"for ({header}) {{}}")
    parts = (loop.initializer, loop.condition, loop.iterator)
    assert "".join(part.commands[0].name.value if part else "-" for part in parts) == present


def test_options_may_be_abbreviated():
    each, switch = statements(":Outer foreach -p -throttle ($n + 1) ($a in $b) {} switch -w -r -c -f a { default {} }")
    assert (each.label, each.parallel, type(each.throttle)) == ("Outer", True, nodes.Paren)
    assert (switch.mode, switch.case_sensitive, switch.from_file, switch.subject.head.value) == (
        "regex",
        True,
        True,
        "a",
    )
    assert switch.clauses[0].pattern is None


def test_unnamed_statements_form_the_end_block_or_a_filters_process_block():
    definitions = statements("function f {} filter g { 1 } filter h { end { 1 } }")
    assert [[block.name for block in each.body.blocks] for each in definitions] == [["end"], ["process"], ["end"]]


def test_class_members():
    (definition,) = statements("[A()][B()] class C : D { static [int] $e = 1; hidden [void] F() {} C() : base(1) {} }")
    assert [attribute.name for attribute in definition.attributes] == ["A", "B"]
    assert [(p.name, p.static, p.hidden) for p in definition.properties] == [("e", True, False)]
    method, constructor = definition.methods
    assert (method.returns.name, method.hidden, method.base_arguments) == ("void", True, None)
    assert (constructor.returns, len(constructor.base_arguments)) == (None, 1)


def test_requires_lines_are_found_outside_strings_and_comments():
    script = tree("#Requires -Version 3\n<#\n#requires -a\n#>\n'\n#requires -b\n'\nf {\n #requires -Modules C\n}")
    assert [line.text for line in script.requires] == ["-Version 3", "-Modules C"]


def test_using_statements():
    script = tree("using namespace A.B\nusing module @{ ModuleName = 'C'; ModuleVersion = '1.0' }")
    assert [(using.kind, using.name) for using in script.usings] == [("namespace", "A.B"), ("module", "C")]


def test_a_child_lies_within_its_parent():
    for name, case in project_cases()[::5]:
        if "<rejected>" not in case.expected:
            for parent in tree(case.script).walk():
                inside = [child for child in parent.children() if not isinstance(child, nodes.ParamBlock)]
                assert all(parent.start <= child.start <= child.end <= parent.end for child in inside), name


def test_threads_can_parse_at_once():
    texts = [f'foreach ($a in 1..{count}) {{ f -b "c $($a + {count})" }}\n' * 30 for count in range(16)]
    with ThreadPoolExecutor(8) as pool:
        assert [repr(script) for script in pool.map(tree, texts)] == [repr(tree(text)) for text in texts]
