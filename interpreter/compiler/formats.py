"""`'template' -f a, b`. Hot code reads a constant template here, and joins ASCII strings and numbers in line."""

from __future__ import annotations

import re

from grammar import nodes
from interpreter.compiler import expressions
from interpreter.compiler.emitter import Emitter, tuple_of
from interpreter.errors import PSError
from interpreter.patterns.composite import parse_composite

_MOST_ITEMS = 12
_NEVER_FAILS = re.compile("[FfNnPp][0-9]?|[#,]*0+[.][0#]+")
"""The commonest formats of fractions."""


def lower(template: nodes.Expression, right: nodes.Expression, g: Emitter) -> str:
    arguments, general = (
        (right.items, "format_with({}, ({}))") if isinstance(right, nodes.ArrayLiteral) else ([right], "op_f({}, {})")
    )
    left, values = expressions.value(template, g), [expressions.value(argument, g) for argument in arguments]
    names = [g.temp() for _ in values]
    in_line = None
    if g.is_hot and isinstance(template, nodes.String) and template.desktop_value is None:
        in_line = _in_line(template.value, names)
    if in_line is None:
        return general.format(left, tuple_of(values)[1:-1])
    joined, tests = in_line
    evaluated = " and ".join(f"({name} := {value}) is {name}" for name, value in zip(names, values, strict=True))
    return f"({joined} if {evaluated} and {tests} else {general.format(left, tuple_of(names)[1:-1])})"


def _in_line(template: str, names: list[str]) -> tuple[str, str] | None:
    """The result, and the test of the arguments under which it is right."""
    try:
        items, tail = parse_composite(template)
    except PSError:
        return None
    if not (template.isascii() and 0 < len(items) <= _MOST_ITEMS):
        return None
    parts: list[str] = []
    tests = []
    for before, index, width, pattern, digits, radix in items:
        if index >= len(names) or not (digits or _NEVER_FAILS.fullmatch(pattern)):
            return None
        name = names[index]
        is_whole = f"type({name}) is int and {name} >= 0"
        if not digits:
            test, text = f"type({name}) in REAL", f"format_number({name}, {pattern!r})"
        elif pattern:
            test, text = (
                is_whole,
                f"f'{{{name}:{radix}}}'.zfill({digits})" if radix else f"f'{{{name}}}'.zfill({digits})",
            )
        else:
            test, text = f"(type({name}) is str and {name}.isascii() or {is_whole})", f"f'{{{name}}}'"
        tests.append(test)
        parts += repr(before), text + (f".{'rjust' if width > 0 else 'ljust'}({abs(width)})" if width else "")
    return f"''.join({tuple_of(part for part in [*parts, repr(tail)] if part != repr(''))})", " and ".join(tests)
