"""What hot code does in line for everyday operands, where a call would cost more than the work.

A shortcut adds no rule. It has a test, under which the general code is known to give what one Python operation does,
and all other operands go to that code. `tests/interpreter/test_shortcuts.py` holds the two against each other.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from keyword import iskeyword
from typing import NamedTuple

from grammar import nodes
from interpreter.compiler import expressions
from interpreter.compiler.emitter import Emitter


class Shortcut(NamedTuple):
    """In its test and its result, `{0}` and so on stand for the operands."""

    classes: str
    """Of each operand."""
    test: str
    """Conditions, with `; ` between them."""
    result: str


_ASCII = "{0}.isascii()"
_PLAIN_TEXT = "len({0}) < 200 and {0}.isascii() and {0}.isprintable()"
"""Text that English finds equal to other such text only if their letters are the same."""
_NO_HALVES = "{1}.isprintable(); {2}.isprintable(); {2} or {0}.isascii()"
"""For replacing: no character is cut in two, and no two halves come to meet."""
_FROM = "{0}.isascii(); {1} >= 0"
_ONE_MARK = "len({1}) == 1; {1}.isascii()"
_WIDTH = "{0}.isascii(); 0 <= {1} < 1000"
_ROUNDABLE = "0.0 < {0} < 1e15; 0 <= {1} <= 15"
_PLAIN_TABLE = "{0}.net_type is HASHTABLE and not ({0}.case_sensitive or {0}.extended)"

METHODS = {
    ("trim", 0): Shortcut("str", "", "{0}.strip(WHITESPACE)"),
    ("trimstart", 0): Shortcut("str", "", "{0}.lstrip(WHITESPACE)"),
    ("trimend", 0): Shortcut("str", "", "{0}.rstrip(WHITESPACE)"),
    ("trim", 1): Shortcut("str str", "{1}; {1}.isascii()", "{0}.strip({1})"),
    ("trimstart", 1): Shortcut("str str", "{1}; {1}.isascii()", "{0}.lstrip({1})"),
    ("trimend", 1): Shortcut("str str", "{1}; {1}.isascii()", "{0}.rstrip({1})"),
    ("toupper", 0): Shortcut("str", _ASCII, "{0}.upper()"),
    ("tolower", 0): Shortcut("str", _ASCII, "{0}.lower()"),
    ("contains", 1): Shortcut("str str", "{1}.isascii()", "({1} in {0})"),
    ("startswith", 1): Shortcut("str str", "{0}.isascii(); {1}.isascii()", "{0}.startswith({1})"),
    ("endswith", 1): Shortcut("str str", "{0}.isascii(); {1}.isascii()", "{0}.endswith({1})"),
    ("indexof", 1): Shortcut("str str", _ASCII, "{0}.find({1})"),
    ("lastindexof", 1): Shortcut("str str", _ASCII, "{0}.rfind({1})"),
    ("substring", 1): Shortcut("str int", _FROM + "; {1} <= len({0})", "{0}[{1}:]"),
    ("substring", 2): Shortcut("str int int", _FROM + "; {2} >= 0; {1} + {2} <= len({0})", "{0}[{1}:{1} + {2}]"),
    ("replace", 2): Shortcut("str str str", "0 < len({1}) < 99; len({2}) < 99; " + _NO_HALVES, "{0}.replace({1}, {2})"),
    ("split", 1): Shortcut("str str", _ONE_MARK, "string_array({0}.split({1}))"),
    ("split", 2): Shortcut("str str int", _ONE_MARK + "; {2} > 0", "string_array({0}.split({1}, {2} - 1))"),
    ("remove", 1): Shortcut("str int", _FROM + "; {1} < len({0})", "{0}[:{1}]"),
    ("equals", 1): Shortcut("str str", "", "({0} == {1})"),
    ("padleft", 1): Shortcut("str int", _WIDTH, "{0}.rjust({1})"),
    ("padright", 1): Shortcut("str int", _WIDTH, "{0}.ljust({1})"),
    ("padleft", 2): Shortcut("str int str", _WIDTH + "; len({2}) == 1; {2}.isascii()", "{0}.rjust({1}, {2})"),
    ("padright", 2): Shortcut("str int str", _WIDTH + "; len({2}) == 1; {2}.isascii()", "{0}.ljust({1}, {2})"),
    ("indexof", 2): Shortcut("str str int", "{0}.isascii() and 0 <= {2} <= len({0})", "{0}.find({1}, {2})"),
    ("toupperinvariant", 0): Shortcut("str", _ASCII, "{0}.upper()"),
    ("tolowerinvariant", 0): Shortcut("str", _ASCII, "{0}.lower()"),
    ("tostring", 0): Shortcut("int", "", "str({0})"),
    ("containskey", 1): Shortcut("Hashtable str", _PLAIN_TABLE, "({1}.lower() in {0}.values)"),
}  # fmt: skip
"""By the method's name and its count of arguments. The first operand is the target."""

STATICS = {
    ("Math", "min", 2): Shortcut("int int", "", "({0} if {0} < {1} else {1})"),
    ("Math", "max", 2): Shortcut("int int", "", "({0} if {0} > {1} else {1})"),
    ("Math", "floor", 1): Shortcut("float", "0.0 < {0} < 1e15", "({0} // 1.0)"),
    ("Math", "ceiling", 1): Shortcut("float", "0.0 < {0} < 1e15", "(-(-{0} // 1.0))"),
    ("Math", "round", 1): Shortcut("float", "0.0 < {0} < 1e15", "float(round({0}))"),
    ("Math", "round", 2): Shortcut("float int", _ROUNDABLE, "(round({0} * 10.0**{1}) / 10.0**{1})"),
    ("Math", "abs", 1): Shortcut("int", "{0} > -2147483648", "abs({0})"),
    ("Math", "pow", 2): Shortcut("int int", "0 < {0} <= 1024; -99 <= {1} <= 99", "(float({0}) ** {1})"),
    ("String", "isnullorempty", 1): Shortcut("str", "", "(not {0})"),
    ("String", "isnullorwhitespace", 1): Shortcut("str", "len({0}) < 200", "(not {0}.strip(WHITESPACE))"),
    ("Char", "isdigit", 1): Shortcut("Char", _ASCII, "{0}.isdigit()"),
    ("Char", "isletter", 1): Shortcut("Char", _ASCII, "{0}.isalpha()"),
    ("Char", "isletterordigit", 1): Shortcut("Char", _ASCII, "{0}.isalnum()"),
    ("Char", "islower", 1): Shortcut("Char", _ASCII, "{0}.islower()"),
    ("Char", "isupper", 1): Shortcut("Char", _ASCII, "{0}.isupper()"),
}  # fmt: skip
"""By the type's name in System, the method's name and its count of arguments."""

_ENTRY = "not {0}.case_sensitive", "{0}.values.get({1}.lower())"
BY_NAME = (Shortcut("Hashtable str", *_ENTRY), Shortcut("OrderedDictionary str", *_ENTRY))
BY_NUMBER = (
    Shortcut("Array int", "{1} >= 0; {1} < len({0})", "{0}[{1}]"),
    Shortcut("Hashtable int", "", "{0}.values.get({1})"),
    Shortcut("str int", _FROM + "; {1} < len({0})", "CHARS[{0}[{1}]]"),
)
FROM_THE_END = (Shortcut("Array int", "{1} < 0; -{1} <= len({0})", "{0}[{1}]"),)
"""The three ways to an element."""

TO_INT = (
    Shortcut("str", "len({0}) < 10 and {0}.isdigit() and {0}.isascii()", "int({0})"),
    Shortcut("Char", "", "ord({0})"),
    Shortcut("float", "-2e9 < {0} < 2e9", "round({0})"),
    Shortcut("int", "", "{0}"),
)


class Guarded(str):
    """The code of some shortcuts and of the general way. What only the latter needs can be put on it alone."""

    shortcuts: str
    general: str

    @classmethod
    def of(cls, shortcuts: str, general: str) -> Guarded:
        code = cls(f"({shortcuts}{general})")
        code.shortcuts, code.general = shortcuts, general
        return code


class Operand(NamedTuple):
    code: str
    known: str | None = None
    """Its Python class, if it is a literal."""
    held: str | None = None
    """A name to which `apply` must assign it."""

    @property
    def evaluation(self) -> str:
        return f"({self.held} := {self.code})" if self.held else self.code


def operand(node: nodes.Expression, g: Emitter) -> Operand:
    is_int = isinstance(node, nodes.Number) and node.type_name == "Int32"
    return Operand(expressions.value(node, g), "int" if is_int else None if constant_text(node) is None else "str")


def apply(shortcuts: Sequence[Shortcut | None], operands: Sequence[Operand], general: str, g: Emitter) -> str:
    """`general` has a `{}` for each operand. All are evaluated once, in order, before anything is tested."""
    fitting = [left for each in shortcuts if each and g.is_hot and (left := _left_to_test(each, operands))]
    if not fitting:
        return general.format(*(given.evaluation for given in operands))
    operands = [
        given if given.known or given.held or _is_name(given.code) else given._replace(held=g.temp())
        for given in operands
    ]
    names = [given.held or given.code for given in operands]
    unknown = [place for place, given in enumerate(operands) if not given.known]
    choices = ""
    for shortcut in fitting:
        kinds = shortcut.classes.split()
        tests = [f"type({names[place]}) is {kinds[place]}" for place in unknown]
        if unknown and not choices:
            *others, last = unknown
            evaluated = [f"{operands[at].evaluation} is {names[at]}" for at in others if operands[at].held]
            tests = [*evaluated, f"type({operands[last].evaluation}) is {kinds[last]}", *tests[:-1]]
        test = " and ".join(filter(None, [*tests, shortcut.test.format(*names)])) or "True"
        choices += f"{shortcut.result.format(*names)} if {test} else "
    return Guarded.of(choices, general.format(*names))


def _is_name(code: str) -> bool:
    return code.isidentifier() and not iskeyword(code)


def _left_to_test(shortcut: Shortcut, operands: Sequence[Operand]) -> Shortcut | None:
    """Without the conditions that the literals among the operands meet. None if they fail one."""
    if any(given.known not in (None, kind) for given, kind in zip(operands, shortcut.classes.split(), strict=True)):
        return None
    open_conditions = []
    for condition in filter(None, shortcut.test.split("; ")):
        places = re.findall(r"(?<!\{)\{(\d)\}", condition)
        if not (places and all(operands[int(place)].known for place in places)):
            open_conditions.append(f"({condition})")
        elif not eval(condition.format(*(given.code for given in operands)), {}):  # Those are `repr`s.
            return None
    return shortcut._replace(test=" and ".join(open_conditions))


def constant_text(node: nodes.Node) -> str | None:
    """The value of a string that is the same in both dialects."""
    return node.value if isinstance(node, nodes.String) and node.desktop_value is None else None


def as_written(code: str) -> str:
    """Python code as a part of a shortcut or of general code, whose braces stand for no operand."""
    return code.replace("{", "{{").replace("}", "}}")


def among(items: Sequence[nodes.Expression], *, wanted: bool, case_sensitive: bool = False) -> Shortcut | None:
    """Whether the operand is `-eq` to any of these, if they are constant strings."""
    texts = [constant_text(item) for item in items]
    if not (texts and all(text is not None and text.isascii() and text.isprintable() for text in texts)):
        return None
    plain = sorted({str(text) if case_sensitive else str(text).lower() for text in texts})
    if len(plain) == 1:
        comparison = f"{'==' if wanted else '!='} {plain[0]!r}"
    else:
        comparison = f"{'in' if wanted else 'not in'} {{{', '.join(map(repr, plain))}}}"
    return Shortcut("str", _PLAIN_TEXT, f"({{0}}{'' if case_sensitive else '.lower()'} {as_written(comparison)})")


def name_among(items: Sequence[nodes.Expression], *, wanted: bool) -> Shortcut | None:
    """Whether an enum is `-in` these, which compares its name. A script can give it another ToString."""
    texts = among(items, wanted=wanted)
    is_plain = "{0}.extended is None; not x.job.type_data.values; {0}.name.isascii()"
    return texts and Shortcut("EnumValue", is_plain, texts.result.replace("{0}", "{0}.name", 1))


def like(node: nodes.Expression, *, wanted: bool = True) -> Shortcut | None:
    """For a constant wildcard pattern that is plain but for stars at its ends."""
    pattern = constant_text(node)
    if pattern is None or not (pattern.isascii() and set("*?[`").isdisjoint(pattern.strip("*"))):
        return None
    part = as_written(repr(pattern.strip("*").lower()))
    if pattern.startswith("*"):
        fits = f"{part} in {{0}}.lower()" if pattern.endswith("*") else f"{{0}}.lower().endswith({part})"
    else:
        fits = f"{{0}}.lower().startswith({part})" if pattern.endswith("*") else f"{{0}}.lower() == {part}"
    return Shortcut("str", _ASCII, f"({fits})" if wanted else f"(not {fits})")
