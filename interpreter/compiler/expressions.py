"""Expressions, each lowered to one Python expression.

`value` gives a script value. `raw` may also give NOTHING, for the places that tell no output from null.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Decimal
from functools import singledispatch
from typing import TypeVar

from grammar import nodes
from interpreter.compiler import assignments, commands, definitions, formulas, members, operators, shortcuts, statements
from interpreter.compiler.emitter import Emitter, tuple_of

_Node = TypeVar("_Node", bound=nodes.Node)
_CONSTANTS = {"null": "None", "true": "True", "false": "False"}
_COMPUTED = {"?": "x.succeeded", "psscriptroot": "PROGRAM.folder", "pscommandpath": "PROGRAM.path"}
_CUSTOM_OBJECT = ("pscustomobject", "system.management.automation.pscustomobject")
SCOPES = {
    None: "s",
    "local": "s",
    "private": "s",
    "variable": "s",
    "script": "s.realm.script",
    "workflow": "s.realm.script",
    "global": "s.realm.globals",
}


def value(node: nodes.Expression, g: Emitter) -> str:
    return without_nothing(_nested(_lower, node, g), g) if _gives_nothing(node) else _nested(_lower, node, g)


def raw(node: nodes.Expression, g: Emitter) -> str:
    """Like `value`, keeping the NOTHING that a variable or a literal's entry may hold."""
    match node:
        case nodes.Paren(inner=nodes.Pipeline(head=head, commands=[], head_redirections=[])) if head:
            return _nested(raw, head, g)
        case nodes.Variable() if may_be_nothing(node):
            t, scope = g.temp(), SCOPES[node.qualifier]
            reader = "raw" if node.qualifier in (None, "variable") else "own_emptiness"
            return f"({t} if ({t} := {value(node, g)}) is not None else {scope}.{reader}({g.unit.key(node.name)!r}))"
        case nodes.Member(name=nodes.String(value=name), static=False, null_conditional=False) if not name.isdecimal():
            t, target = g.temp(), members.holder(node.target, g)
            read = members.read(value(node.target, g), name, g, target)
            return f"({t} if ({t} := {read}) is not None else emptiness({target}, {name!r}))"
        case nodes.Member(name=nodes.Variable() | nodes.Paren() as name, static=False, null_conditional=False):
            t, target, key = g.temp(), g.temp(), g.temp()
            read = f"get_keyed({target} := {value(node.target, g)}, {key} := {value(name, g)})"
            return f"({t} if ({t} := {read}) is not None else emptiness({target}, {key}))"
        case nodes.Index(index=nodes.ArrayLiteral()):
            pass
        case nodes.Index() if members.constants_of(node.target, g):
            pass
        case nodes.Index(null_conditional=False) if ends := commands.as_range(node.index):
            t, target = g.temp(), g.temp()
            read = members.slice_of(f"{target} := {value(node.target, g)}", ends, g)
            return f"({t} if ({t} := {read}) is not None else index_emptiness({target}, None))"
        case nodes.Index(null_conditional=False) if not members.is_cast_to_object(node.index):
            t, target, held = g.temp(), members.holder_for_index(node, g), g.temp()
            on, index = shortcuts.Operand(value(node.target, g), held=target), shortcuts.operand(node.index, g)
            read = members.element(on, index if index.known else index._replace(held=held), node.index, g)
            key = index.code if index.known else held
            return f"({t} if ({t} := {read}) is not None else index_emptiness({target}, {key}))"
    return _nested(_lower, node, g)


def may_be_nothing(node: nodes.Expression) -> bool:
    """Whether `raw` can give NOTHING."""
    if isinstance(node, nodes.Variable):
        return node.qualifier in SCOPES and node.name.lower() not in (*_CONSTANTS, *_COMPUTED, "_", "psitem")
    if isinstance(node, nodes.Paren) and (head := sole_expression(node.inner)):
        return may_be_nothing(head)
    return isinstance(node, nodes.Member | nodes.Index) or _gives_nothing(node)


def _gives_nothing(node: nodes.Expression) -> bool:
    if isinstance(node, nodes.Paren):
        return sole_expression(node.inner) is None
    if isinstance(node, nodes.Cast):
        return is_void(node.type)
    return isinstance(node, nodes.SubExpression | nodes.MethodCall) or _is_automation_null(node)


def _is_automation_null(node: nodes.Expression) -> bool:
    """`[AutomationNull]::Value`, which is how a script names no output."""
    match node:
        case nodes.Member(static=True, target=nodes.TypeLiteral(type=owner), name=nodes.String(value=name)):
            return name.lower() == "value" and owner.name.lower().rpartition(".")[2] == "automationnull"
    return False


def without_nothing(expression: str, g: Emitter) -> str:
    if isinstance(expression, shortcuts.Guarded):
        return expression.of(expression.shortcuts, without_nothing(expression.general, g))
    t = g.temp()
    return f"(None if ({t} := {expression}) is NOTHING else {t})"


def sole_expression(node: nodes.Statement) -> nodes.Expression | None:
    if isinstance(node, nodes.Pipeline) and not node.commands and not node.head_redirections:
        return node.head
    return None


def unbracketed(node: nodes.Node) -> nodes.Node:
    inner = node.inner if isinstance(node, nodes.Paren) else node
    head = sole_expression(inner) if isinstance(inner, nodes.Statement) else None
    return unbracketed(head) if head else node


def plain_key(node: nodes.Variable, g: Emitter) -> str | None:
    """The variable's key, if reading it is no more than looking that up in the scope."""
    key = g.unit.key(node.name)
    return key if value(node, g) == f"s[{key!r}]" else None


def listed(node: nodes.Expression) -> list[nodes.Expression]:
    """The items of `a, b`, with or without `( )` or `@( )` around them. Any other expression is its own only item."""
    if isinstance(node, nodes.ArrayLiteral):
        return node.items
    inner = sole_expression(node.inner) if isinstance(node, nodes.Paren) else None
    inner = _only_statement(node.body) if isinstance(node, nodes.ArrayExpression) else inner
    return inner.items if isinstance(inner, nodes.ArrayLiteral) else [node]


def is_void(name: nodes.TypeName) -> bool:
    return name.name.lower() in ("void", "system.void")


def _nested(lower: Callable[[_Node, Emitter], str], node: _Node, g: Emitter) -> str:
    if g.expression_is_too_deep:
        inner = g.inner()
        inner.line(f"return {lower(node, inner)}")
        return f"{inner.finish()}(x, s, None)"
    g.depth += 1
    expression = lower(node, g)
    g.depth -= 1
    return expression


def output(node: nodes.Statement, g: Emitter) -> str:
    """The value of a statement within an expression. It may be NOTHING."""
    if head := sole_expression(node):
        return raw(head, g)
    if isinstance(node, nodes.Pipeline):
        return commands.pipeline_value(node, g)
    if isinstance(node, nodes.Assignment):
        return _nested(assignments.as_expression, node, g)
    return f"collapse({_collected([node], g)})"


def output_value(node: nodes.Statement, g: Emitter) -> str:
    head = sole_expression(node)
    return value(head, g) if head else without_nothing(output(node, g), g)


def _collected(body: list[nodes.Statement], g: Emitter) -> str:
    inner = g.inner()
    statements.run(body, inner)
    return f"collect({inner.finish()}, x, s)"


def type_ref(name: nodes.TypeName, g: Emitter) -> str:
    return g.unit.constant(f"TypeRef(PROGRAM, {name.name!r})")


@singledispatch
def _lower(node: nodes.Expression, g: Emitter) -> str:
    return formulas.with_formula(node, g, lambda: operators.lower(node, g))


@_lower.register
def _number(node: nodes.Number, g: Emitter) -> str:
    if isinstance(node.value, Decimal):
        return g.unit.constant(f"Decimal('{node.value}')")
    if node.type_name not in ("Int32", "Double"):
        return g.unit.constant(f"{node.type_name}({node.value:#x})")
    return f"({node.value!r})" if math.isfinite(node.value) else f"float('{node.value}')"


@_lower.register
def _string(node: nodes.String, g: Emitter) -> str:
    if node.desktop_value is None:
        return repr(node.value)
    return f"({node.desktop_value!r} if x.dialect.plain_escapes else {node.value!r})"


@_lower.register
def _expandable(node: nodes.ExpandableString, g: Emitter) -> str:
    parts = [_interpolated(part, g) for part in node.parts]
    joined = f"({' + '.join(parts)})" if len(parts) in (1, 2, 3) else f"''.join({tuple_of(parts)})"
    computed = [not isinstance(part, nodes.String) for part in node.parts]
    # Two halves of one character can only meet where two computed parts do.
    return f"rejoin({joined})" if any(map(bool.__and__, computed, computed[1:])) else joined


def _interpolated(node: nodes.Expression, g: Emitter) -> str:
    if isinstance(node, nodes.String):
        return value(node, g)
    head = _only_statement(node.body) if isinstance(node, nodes.SubExpression) else None
    if head is None or g.expression_is_too_deep:
        return in_text("interpolate", value(node, g), g)
    with g.setting(depth=g.depth + 1):
        return in_text("interpolate_output", _as_statement(head, g), g)


def in_text(general: str, expression: str, g: Emitter) -> str:
    if not g.is_hot:
        return f"{general}({expression})"
    t = g.temp()
    return f"({t} if type({t} := {expression}) is str else f'{{{t}}}' if type({t}) is int else {general}({t}))"


def text(node: nodes.Expression, g: Emitter) -> str:
    return value(node, g) if isinstance(node, nodes.String | nodes.ExpandableString) else f"to_str({value(node, g)})"


@_lower.register
def _variable(node: nodes.Variable, g: Emitter) -> str:
    if node.qualifier == "env":
        return f"x.job.environment.get({node.name!r})"
    key = g.unit.key(node.name)
    if node.qualifier == "using":
        g.owner.mentions.add(f"using:{key}")
        return f"s[{f'using:{key}'!r}]"
    if node.qualifier not in SCOPES:
        return f"read_drive(x, s, {node.qualifier!r}, {node.name!r})"
    g.owner.mentions.add(key)
    if key in _CONSTANTS or key in _COMPUTED:
        return (_CONSTANTS | _COMPUTED)[key]
    # A script block under a workflow reads the workflow's variables through its parents.
    is_plain = node.qualifier in (None, "variable") or (node.qualifier == "workflow" and not g.owner.in_body)
    return f"s[{key!r}]" if is_plain else f"{SCOPES[node.qualifier]}.own({key!r}, s)"


@_lower.register
def _type(node: nodes.TypeLiteral, g: Emitter) -> str:
    return f"{type_ref(node.type, g)}.type"


@_lower.register
def _cast(node: nodes.Cast, g: Emitter) -> str:
    name, operand = node.type.name.lower(), node.operand
    if is_void(node.type):
        return f"({value(operand, g)}, NOTHING)[1]"
    if isinstance(operand, nodes.HashLiteral) and name == "ordered":
        return _table(operand, g, "OrderedDictionary")
    if isinstance(operand, nodes.HashLiteral) and name in _CUSTOM_OBJECT:
        return _custom_object(operand, g)
    if name == "ref":
        if isinstance(operand, nodes.Variable) and operand.qualifier in SCOPES:
            return f"reference({SCOPES[operand.qualifier]}, {g.unit.key(operand.name)!r})"
        return f"Reference(boxed={value(operand, g)})"
    if name in _CUSTOM_OBJECT:
        return f"to_custom_object({value(operand, g)})"
    if name in ("string", "system.string") and may_be_nothing(operand) and not g.owner.in_body:
        t = g.temp()
        return f"(None if ({t} := {raw(operand, g)}) is NOTHING else {type_ref(node.type, g)}.convert({t}))"
    written = type_ref(node.type, g)
    is_built_in = f"{written}.convert is to_int; "  # A script's class may have the name.
    found = [each._replace(test=is_built_in + each.test) for each in shortcuts.TO_INT if name in ("int", "int32")]
    return shortcuts.apply(found, [shortcuts.Operand(value(operand, g))], f"{written}.convert({{}})", g)


@_lower.register
def _attributed(node: nodes.Attributed, g: Emitter) -> str:
    return value(node.operand, g)


@_lower.register
def _increment(node: nodes.Increment, g: Emitter) -> str:
    return assignments.increment_expression(node, g)


@_lower.register
def _array(node: nodes.ArrayLiteral, g: Emitter) -> str:
    return f"Array({tuple_of(value(item, g) for item in node.items)})"


def _as_statement(node: nodes.Expression, g: Emitter) -> str:
    """An expression that is a statement by itself, so that its error may end it alone. It may be NOTHING."""
    if g.owner.in_body or operators.cannot_fail(node):
        return raw(node, g)
    return formulas.with_formula(node, g, lambda: _guarded(node, g), worth=1)


def _guarded(node: nodes.Expression, g: Emitter) -> str:
    inner = g.inner()
    inner.offset = node.start
    inner.line(f"try: return {raw(node, inner)}")
    inner.line("except Exception as e: statement_failed(x, s, e)")
    inner.line("return NOTHING")
    return f"{inner.finish()}(x, s, None)"


def _only_statement(body: nodes.Block) -> nodes.Expression | None:
    head = sole_expression(body.statements[0]) if len(body.statements) == 1 else None
    return None if isinstance(head, nodes.Increment) else head


@_lower.register
def _array_expression(node: nodes.ArrayExpression, g: Emitter) -> str:
    if not node.body.statements:
        return "Array()"
    head = _only_statement(node.body)
    if isinstance(head, nodes.ArrayLiteral):
        return value(head, g)
    if head:
        return f"Array(each({_as_statement(head, g)}))"
    return f"Array({_collected(node.body.statements, g)})"


@_lower.register
def _subexpression(node: nodes.SubExpression, g: Emitter) -> str:
    head = _only_statement(node.body)
    if head:
        return f"unrolled({_as_statement(head, g)})"
    return f"collapse({_collected(node.body.statements, g)})"


@_lower.register
def _paren(node: nodes.Paren, g: Emitter) -> str:
    head = sole_expression(node.inner)
    return value(head, g) if head else output(node.inner, g)


def _constant_keys(node: nodes.HashLiteral) -> list[str] | None:
    keys = [entry.key.value for entry in node.entries if isinstance(entry.key, nodes.String)]
    return keys if len(keys) == len(node.entries) else None


def _entries(node: nodes.HashLiteral, keys: list[str], g: Emitter) -> tuple[str, str, bool]:
    """The spellings and the values by folded key, and whether a value can be NOTHING."""
    pairs = zip(keys, node.entries, strict=True)
    values = ", ".join(f"{key.lower()!r}: {output(entry.value, g)}" for key, entry in pairs)
    heads = [sole_expression(entry.value) for entry in node.entries]
    unsure = any(head is None or may_be_nothing(head) for head in heads)
    return g.unit.constant(repr({key.lower(): key for key in keys})), f"{{{values}}}", unsure


def _table(node: nodes.HashLiteral, g: Emitter, kind: str) -> str:
    keys = _constant_keys(node)
    if keys is None:
        pairs = (f"({value(entry.key, g)}, {output_value(entry.value, g)})" for entry in node.entries)
        return f"table_of({kind}, {tuple_of(pairs)})"
    spellings, values, unsure = _entries(node, keys, g)
    made = f"{kind}.literal({spellings}.copy(), {values})"
    return f"without_nothings({made})" if unsure else made


def _custom_object(node: nodes.HashLiteral, g: Emitter) -> str:
    keys = _constant_keys(node)
    if keys is None or "pstypename" in map(str.lower, keys):
        return f"to_custom_object({_table(node, g, 'OrderedDictionary')})"
    spellings, values, unsure = _entries(node, keys, g)
    made = f"PSObject({spellings}, {values})"
    return f"without_nothings({made})" if unsure else made


@_lower.register
def _hash(node: nodes.HashLiteral, g: Emitter) -> str:
    return _table(node, g, "Hashtable")


@_lower.register
def _script_block(node: nodes.ScriptBlock, g: Emitter) -> str:
    return f"ScriptBlock({definitions.literal(node, g)}, s.realm.module)"


@_lower.register(nodes.Member)
@_lower.register(nodes.MethodCall)
@_lower.register(nodes.Index)
def _access(node: nodes.Member | nodes.MethodCall | nodes.Index, g: Emitter) -> str:
    return "NOTHING" if _is_automation_null(node) else members.lower(node, g)
