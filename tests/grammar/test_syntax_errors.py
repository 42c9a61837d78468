import pickle

import pytest

from grammar.diagnostics import Diagnostic, SourceError
from grammar.source import Source
from tests.grammar.support import syntax_error, tree

# ▸ marks where the caret belongs.
MESSAGES = [
    ("workflow Main ▸{\n  f\n", "the '{' of workflow 'Main' is never closed"),
    ("if ($a) {} else ▸{", "the '{' of 'else' is never closed"),
    ("try {} catch [a] ▸{", "the '{' of 'catch' is never closed"),
    ("foreach ($a in $b) ▸{", "the '{' of 'foreach' is never closed"),
    ("process ▸{", "the '{' of 'process' is never closed"),
    ("$a = InlineScript\n▸{", "the '{' of 'InlineScript' is never closed"),
    ("if ($a) { $b = ▸@{ c = 1", "this '@{' is never closed"),
    ("if ($a) { $b = ▸(1 }", "this '(' is still open at the '}' on line 1"),
    ("if ▸($a\n  -and $b) {}", "the '(' of 'if' is still open at the end of line 1"),
    ("f\n▸}", "this '}' closes nothing"),
    ("f ▸'a\nb", "this string is never closed"),
    ('▸"a $(1) b', "this string is never closed"),
    ('f a$(1)▸"b$(2) c', "this string is never closed"),
    ('▸@"\na\n  "@', "this here-string is never closed"),
    ('@" ▸a\n"@', "nothing may follow the opening of a here-string on its line"),
    ("f ▸<# a", "this comment is never closed"),
    ("▸${a", "this variable's name is never closed"),
    ("\"▸$($a.Split('(')[0])\"", "the brackets of this '$(' do not balance"),
    ('"$(f ""a"" ▸"")"', "this string is never closed"),
    ("if ▸$a {}", "'if' needs '(' next, not '$a'"),
    ("while ($a) ▸f", "'while' needs a block in '{ }' next, not 'f'"),
    ("try {▸}\nf", "'try' needs a 'catch' or 'finally' block next, not the end of the line"),
    ("do {▸}", "'do' needs 'while (...)' or 'until (...)' next, not the end of the script"),
    ("function ▸{}", "'function' needs a name next, not '{'"),
    ("if (1) { 1 ▸+\n}", "'+' needs a value next, not '}'"),
    ("foreach ($a ▸$b) {}", "expected 'in', not '$b'"),
    ("f | ▸| g", "expected a command, not '|'"),
    ("param([string]▸Name)", "expected a variable, not 'Name'"),
    ("$a ▸$b", "'$b' is not expected here"),
    ("if ($a ▸< 1) {}", "PowerShell has no '<' operator"),
    ("f;\n▸| g", "a statement cannot start with '|'"),
    ("begin {} ▸f", "a statement cannot stand beside named blocks"),
    ("▸1 = 2", "'=' cannot assign to this"),
    ("▸1++", "'++' cannot change this"),
    ('"▸$a: b"', "'$a:' names a scope or drive, but no variable in it"),
    ("▸${}", "this variable has no name"),
    ("▸256uy", "this number does not fit its type"),
    ("@{ a = 1; ▸A = 2 }", "the key 'A' appears twice"),
    ("@{ a ▸+= 1 }", "'+=' cannot give a name its first value"),
    ("param($a, ▸$A)", "the parameter '$A' appears twice"),
    ("param([a(▸$b)] $c)", "an attribute's argument must be a constant or a script block"),
    ("function f($a) { ▸param($b) }", "this function has two lists of parameters"),
    ("end {} ▸end {}", "the block 'end' appears twice"),
    ("1 | ▸2", "a command must follow '|'"),
    ("▸&\nf", "'&' needs a command after it"),
    ("f ▸>\na", "'>' needs a file's name after it"),
    ("f ▸-a:\n1", "'-a:' needs a value after it"),
    ("f >a ▸>b", "this stream is already redirected"),
    ("f ▸1>&2", "PowerShell has no redirection '1>&2'"),
    ("▸@$a", "a command's name cannot start with '@'"),
    ("$a.b(1, ▸, 2)", "an argument is missing before this comma"),
    ("▸var a", "'var' is a reserved word"),
    ("f; ▸using module a", "'using' must come before all other statements"),
    ("$a = ▸trap {}", "a 'trap' has no value"),
    ("@{ a = ▸trap {} }", "a 'trap' has no value"),
    ("using ▸type a", "'using type' is not supported"),
    ("using module ▸$a", "'using' needs a constant name"),
    ("switch ▸-x (1) { 1 {} }", "'switch' has no option '-x'"),
    ("try {} ▸catch {} catch [a] {}", "a 'catch' without a type must be the last one"),
    ("try {} finally { ▸return }", "'return' cannot leave a 'finally' block"),
    ("▸[ordered]$a", "[ordered] must stand directly before '@{'"),
    ("class A { $b; ▸$B }", "the property 'B' appears twice"),
    ("class A { B() { ▸param($c) } }", "a method cannot have a 'param' or named block"),
    ("class A { A() : ▸this() {} }", "only 'base' can follow a constructor's colon"),
]


@pytest.mark.parametrize(("marked", "message"), MESSAGES)
def test_the_message_and_its_place(marked, message):
    diagnostic = syntax_error(marked.replace("▸", ""))
    assert (diagnostic.message, diagnostic.start) == (message, marked.index("▸"))
    assert diagnostic.remedy


def test_indentation_points_to_the_block_that_lacks_its_brace():
    text = "workflow Main {\n    if ($a) {\n        f\n    }\n    if ($b) {\n        g\n    h\n}\n"
    assert "it is the block on line 5" in syntax_error(text).remedy


def test_else_if_is_told_its_spelling():
    assert "'elseif'" in syntax_error("if (1) {} else if (2) {}").remedy


def test_an_error_shows_the_line_a_caret_and_the_remedy():
    with pytest.raises(SourceError) as refusal:
        tree("f\n\t$a,\t12 = 3\n4++")
    assert str(refusal.value).splitlines()[:5] == [
        "test.ps1:2:2: error: '=' cannot assign to this [syntax]",
        "    $a, 12 = 3",
        "    ^~~~~~",
        "  Assign to a variable, a property or an element. To compare, use -eq.",
        "test.ps1:3:1: error: '++' cannot change this [syntax]",
    ]


def test_a_long_line_is_clipped_around_the_fault():
    _, line, caret = Diagnostic(Source("a", "x" * 5000 + "!" + "y" * 5000), 5000, 5001, "b").render().splitlines()
    assert len(line) < 140
    assert line.index("!") == caret.index("^")


def test_a_script_cannot_steer_the_terminal():
    assert "\x1b" not in syntax_error("$a \x1b[2J").render()


def test_a_flood_of_errors_is_cut_short():
    with pytest.raises(SourceError) as refusal:
        tree("1 = 2\n" * 150)
    assert len(refusal.value.diagnostics) == 150
    assert str(refusal.value).endswith("... and 50 more")


def test_an_error_can_cross_to_another_process():
    error = SourceError(syntax_error("1 = 2"))
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
