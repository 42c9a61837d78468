"""`'template' -f a, b`. Hot code reads a constant template here, and joins ASCII strings and Int32s in line."""

from __future__ import annotations

from grammar import nodes
from interpreter.compiler import expressions
from interpreter.compiler.emitter import Emitter, tuple_of
from interpreter.errors import PSError
from interpreter.patterns.composite import parse_composite

_MOST_ITEMS = 12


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
        if index >= len(names) or not digits:
            return None
        name = names[index]
        is_number = f"type({name}) is int and {name} >= 0"
        tests.append(is_number if pattern else f"(type({name}) is str and {name}.isascii() or {is_number})")
        padding = f".{'rjust' if width > 0 else 'ljust'}({abs(width)})" if width else ""
        parts += (
            repr(before),
            f"f'{{{name}{':' + radix if radix else ''}}}'{f'.zfill({digits})' if pattern else ''}{padding}",
        )
    return f"''.join({tuple_of(part for part in [*parts, repr(tail)] if part != repr(''))})", " and ".join(tests)
