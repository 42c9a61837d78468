"""Operators and conditions. Hot code tries Int32 arithmetic and comparison in line, before the general function."""

from __future__ import annotations

from grammar import nodes
from interpreter.compiler import commands, expressions, formats, formulas, shortcuts
from interpreter.compiler.emitter import Emitter

ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "modulo"}
_UNARY = {"-": "negate", "+": "plus", "-bnot": "op_bnot", "-join": "unary_join", "-split": "unary_split"}
ORDER = {"-eq": "==", "-ne": "!=", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">="}
BITWISE = {"-band": "&", "-bor": "|", "-bxor": "^"}
_DIRECT = (*ARITHMETIC, *ORDER, *BITWISE, "-shl", "-shr")
_LOGICAL = {"-and": "and", "-or": "or", "-xor": "!="}
_OVER_COLLECTIONS = ("like", "match", "replace", "split", "contains")
_MEMBERSHIP = ("-in", "-notin", "-cin", "-cnotin")
_ALWAYS_BOOLEAN = ("contains", "in", "is", "isnot")
_SMALL = 2**30 - 1
"""Python compares numbers up to here twice as fast as those near the ends of Int32."""


def lower(node: nodes.Expression, g: Emitter) -> str:
    value = expressions.value
    if isinstance(node, nodes.Ternary):
        return f"({value(node.if_true, g)} if {test(node.condition, g)} else {value(node.if_false, g)})"
    if isinstance(node, nodes.Unary):
        if node.operator == "-not":
            return f"(not {test(node.operand, g)})"
        return f"{_UNARY[node.operator]}({value(node.operand, g)})"
    assert isinstance(node, nodes.Binary)
    operator = node.operator
    if operator in _LOGICAL:
        return f"({test(node.left, g)} {_LOGICAL[operator]} {test(node.right, g)})"
    if operator == "-f":
        return formats.lower(node.left, node.right, g)
    if operator in ("-in", "-notin") and g.is_hot and (ends := commands.as_range(node.right)):
        return _in_range(node, ends, g)
    left, right = _operands(node, g)
    if _asks_for_null(node):
        return f"({right} {'is' if operator == '-eq' else 'is not'} None)"
    if operator == "??":
        t = g.temp()
        return f"({t} if ({t} := {left}) is not None else {right})"
    if operator == "..":
        return f"Array(to_be_held(range_items({left}, {right})))"
    if operator.endswith("match"):
        return f"op_{operator[1:]}({left}, {right}, s)"
    if any(found := _text_shortcuts(node)):
        general = general_form(operator, g).format("{0}", shortcuts.as_written(right))
        return shortcuts.apply(found, [shortcuts.Operand(left)], general, g)
    if operator == "+" and g.is_hot and is_text(node.left) and (_is_ascii(node.right) or _ends_in_ascii(node.left)):
        return f"({left} + {right if is_text(node.right) else expressions.in_text('interpolate', right, g)})"
    if _has_shortcut(node, g):
        return with_int_shortcut(operator, left, right, g, general_form(operator, g))
    if g.is_hot and operator in _DIRECT:
        return _with_double_shortcut(node, left, right, g)
    return general_form(operator, g).format(left, right)


def _with_double_shortcut(node: nodes.Binary, left: str, right: str, g: Emitter) -> str:
    """Beside a literal Double, an Int32 or a Double is worked with as Python does."""
    a, b, operator = _Operand(left, g), _Operand(right, g), node.operator
    for literal, other in ((node.right, a), (node.left, b)):
        is_double = isinstance(literal, nodes.Number) and literal.type_name == "Double" and literal.value
        if is_double and (operator in ("+", "-", "*", *ORDER) or (operator == "/" and other is a)):
            first, second = (a.name, right) if other is a else (left, b.name)
            is_plain = f"type({other.bound}) is float or type({other.name}) is int"
            general = general_form(operator, g).format(first, second)
            return f"({first} {ORDER.get(operator, operator)} {second} if {is_plain} else {general})"
    return f"{_direct(operator, g)}[type({a.bound})][type({b.bound})]({a.name}, {b.name})"


def _in_range(node: nodes.Binary, ends: nodes.Binary, g: Emitter) -> str:
    negation = "not " * (node.operator == "-notin")
    within = shortcuts.Shortcut("int int int", "{1} <= {2} <= {1} + 1000000", f"({negation}{{1}} <= {{0}} <= {{2}})")
    general = f"op_{node.operator[1:]}({{}}, Array(to_be_held(range_items({{}}, {{}}))))"
    return shortcuts.apply(
        [within], [shortcuts.operand(each, g) for each in (node.left, ends.left, ends.right)], general, g
    )


def _direct(operator: str, g: Emitter) -> str:
    return g.unit.constant(f"DIRECT[{operator!r}]")


def general_form(operator: str, g: Emitter) -> str:
    """For any operands, `{0}` and `{1}`. In hot code those may stand twice, so they must be names or constants."""
    if g.is_hot and operator in _DIRECT:
        return f"{_direct(operator, g)}[type({{0}})][type({{1}})]({{0}}, {{1}})"
    return f"{ARITHMETIC.get(operator) or f'op_{operator[1:]}'}({{0}}, {{1}})"


def _text_shortcuts(node: nodes.Binary) -> list[shortcuts.Shortcut | None]:
    """For a string on the left of constant strings."""
    operator = node.operator
    if operator in ("-like", "-notlike"):
        return [shortcuts.like(node.right, wanted=operator == "-like")]
    if operator in ("-eq", "-ne", "-ceq", "-cne"):
        return [shortcuts.among([node.right], wanted=operator.endswith("eq"), case_sensitive=operator[1] == "c")]
    if operator in ("-in", "-notin"):
        items, wanted = expressions.listed(node.right), operator == "-in"
        return [shortcuts.among(items, wanted=wanted), shortcuts.name_among(items, wanted=wanted)]
    return []


def is_text(node: nodes.Expression, terms: int = 12) -> bool:
    """Whether it is sure to be a plain string: a literal, or a sum of at most so many terms that begins with one."""
    if isinstance(node, nodes.Binary):
        return node.operator == "+" and terms > 1 and is_text(node.left, terms - 1)
    return isinstance(node, nodes.String | nodes.ExpandableString)


def _is_ascii(node: nodes.Expression) -> bool:
    """Beside such a string, the two halves of a character cannot meet."""
    text = shortcuts.constant_text(node)
    return bool(text and text.isascii())


def _ends_in_ascii(node: nodes.Expression) -> bool:
    return _is_ascii(node.right if isinstance(node, nodes.Binary) else node)


def _has_shortcut(node: nodes.Binary, g: Emitter) -> bool:
    return g.is_hot and node.operator in _DIRECT and may_be_int(node.left) and may_be_int(node.right)


def _asks_for_null(node: nodes.Binary) -> bool:
    """`$null -eq $x`. A literal on the right is left to the general way, since Python warns of `is` with one."""
    match node:
        case nodes.Binary(operator="-eq" | "-ne", left=nodes.Variable(name=name, qualifier=None), right=right):
            return name.lower() == "null" and isinstance(right, nodes.Variable | nodes.Member | nodes.Index)
    return False


def _operands(node: nodes.Binary, g: Emitter) -> tuple[str, str]:
    """No output is not quite null: to the operators that go through a collection, it is an empty one."""
    operator = node.operator
    if operator == "-is" and isinstance(node.right, nodes.TypeLiteral) and node.right.type.name.lower() == "psobject":
        left = _operand(node.left, "PSObject.of()", g)
    else:
        left = _operand(node.left, "Array()" if operator.endswith(_OVER_COLLECTIONS) else None, g)
    if operator == "+":
        return left, expressions.raw(node.right, g)
    return left, _operand(node.right, "Array()" if operator in _MEMBERSHIP else None, g)


def _operand(node: nodes.Expression, for_nothing: str | None, g: Emitter) -> str:
    if for_nothing is None or g.owner.in_body or not expressions.may_be_nothing(node):
        return expressions.value(node, g)
    t = g.temp()
    return f"({for_nothing} if ({t} := {expressions.raw(node, g)}) is NOTHING else {t})"


def with_int_shortcut(operator: str, left: str, right: str, g: Emitter, general: str) -> str:
    """`general` is the expression for all other operands, in which `{0}` and `{1}` stand for their names."""
    a, b = (_Operand(operand, g) for operand in (left, right))
    unknown = [operand.bound for operand in (a, b) if not operand.is_int]
    both = " is ".join([*(f"type({operand})" for operand in unknown), "int"]) if unknown else "True"
    otherwise = general.format(a.name, b.name)
    if unknown and (operator in ("+", "-", "*") or (operator == "/" and b.is_int and b.name != "(0)")):
        are_doubles = " is ".join(f"type({operand.name})" for operand in (a, b) if not operand.is_int)
        otherwise = f"{a.name} {operator} {b.name} if {are_doubles} is float else {otherwise}"
    if operator in ("+", "-", "*"):
        t, plainly = g.temp(), f"{a.name} {operator} {b.name}"
        if operator != "*" and b.is_int and abs(step := int(b.name.strip("()"))) <= _SMALL:
            has_room = f"{a.name} < {_SMALL}" if (step > 0) == (operator == "+") else f"{a.name} > {-_SMALL}"
            return f"({plainly} if {both} and {has_room} else {otherwise})"
        return f"({t} if {both} and {is_small(f'({t} := {plainly})')} else {otherwise})"
    if operator == "%":
        return f"({a.name} % {b.name} if {both} and {a.name} >= 0 < {b.name} else {otherwise})"
    if operator in ORDER and len(unknown) == 1:
        either = f"{both} or type({b.name if a.is_int else a.name}) is float"
        return f"({a.name} {ORDER[operator]} {b.name} if {either} else {otherwise})"
    if operator in ORDER and unknown:
        both += f" or type({a.name}) in REAL and type({b.name}) in REAL"
    if symbol := ORDER.get(operator) or BITWISE.get(operator):
        return f"({a.name} {symbol} {b.name} if {both} else {otherwise})"
    if operator == "/":
        quotient = f"{a.name} / {b.name} if {a.name} % {b.name} else {a.name} // {b.name}"
        return f"(({quotient}) if {both} and {b.name} > 0 else {otherwise})"
    if operator == "-shr":
        return f"({a.name} >> ({b.name} & 31) if {both} else {otherwise})"
    t = g.temp()
    return f"({t} if {both} and {is_small(f'({t} := {a.name} << ({b.name} & 31))')} else {otherwise})"


def is_small(expression: str) -> str:
    return f"{-_SMALL} <= {expression} <= {_SMALL}"


class _Operand:
    def __init__(self, expression: str, g: Emitter) -> None:
        self.is_int = expression.strip("(-)").isdecimal()
        self.name = expression if self.is_int or expression.isidentifier() else g.temp()
        self.bound = expression if self.name is expression else f"{self.name} := {expression}"


def may_be_int(node: nodes.Expression) -> bool:
    if isinstance(node, nodes.Number):
        return node.type_name == "Int32"
    if isinstance(node, nodes.Variable):
        return node.name.lower() not in ("null", "true", "false")
    if isinstance(node, nodes.Binary) and node.operator == "+":
        return not is_text(node.left) and may_be_int(node.right)
    literals = nodes.String | nodes.ExpandableString | nodes.ArrayLiteral | nodes.ArrayExpression | nodes.HashLiteral
    return not isinstance(node, literals)


def test(node: nodes.Expression, g: Emitter) -> str:
    """The expression as a Python bool."""
    if isinstance(node, nodes.Binary) and node.operator in ORDER and _has_shortcut(node, g):
        return formulas.with_formula(node, g, lambda: _comparison_test(node, g))
    expression = expressions.value(node, g)
    return expression if _is_boolean(node) else _as_bool(expression, g)


def _comparison_test(node: nodes.Binary, g: Emitter) -> str:
    with g.setting(depth=g.depth + 1):
        general = _as_bool(general_form(node.operator, g), g)
        return with_int_shortcut(node.operator, *_operands(node, g), g, general)


def _as_bool(expression: str, g: Emitter) -> str:
    t = g.temp()
    rest = f"to_bool({t})"
    if g.is_hot:
        rest = f"{t} is not None and ({t} != '' if type({t}) is str else {t} != 0 if type({t}) is int else {rest})"
    return f"(({t} := {expression}) is True or ({t} is not False and {rest}))"


def _is_boolean(node: nodes.Expression) -> bool:
    if isinstance(node, nodes.Paren) and (head := expressions.sole_expression(node.inner)):
        return _is_boolean(head)
    if isinstance(node, nodes.Binary):
        is_always = node.operator.endswith(_ALWAYS_BOOLEAN) and node.operator != "-join"
        return is_always or node.operator in _LOGICAL or _asks_for_null(node)
    return isinstance(node, nodes.Unary) and node.operator == "-not"


def cannot_fail(node: nodes.Expression) -> bool:
    """Whether it raises nothing outside strict mode, so that `$( )` needs no statement of its own to catch an error."""
    if isinstance(node, nodes.Member):
        return not node.static and isinstance(node.name, nodes.String) and cannot_fail(node.target)
    return isinstance(node, nodes.Variable | nodes.String | nodes.Number)
