"""Assignments and increments, lowered to steps that serve both as statements and within an expression."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from grammar import nodes
from interpreter.compiler import definitions, expressions, members, operators, shortcuts
from interpreter.compiler.emitter import Emitter, tuple_of
from interpreter.compiler.shortcuts import Operand
from interpreter.streams import PREFERENCE_TYPES

_FIXED = ("true", "false", "pid", "host", "error", "?")
_FIXED_IN_PLAIN_CODE = ("home", "pshome", "psversiontable", "psculture", "psuiculture", "executioncontext", "shellid")


class Target(NamedTuple):
    """Somewhere to store, with its parts evaluated once."""

    setup: list[str]
    read: str
    write: Callable[[str], str]
    """From the name of a value to an expression that stores it."""
    holder: str = "None, None"
    """The container and key, for `grow`."""
    scope: str | None = None
    """For a plain variable."""
    key: str = ""
    read_own: str | None = None
    """What `+=` and its kin read, where that differs: in a function, never a caller's variable."""
    write_nothing: str | None = None
    """For an element, a declaration or an environment variable, to which the lack of output is not null."""


def _scope_of(node: nodes.Variable, key: str, g: Emitter) -> str:
    if node.qualifier is not None or key in g.loop_variables:
        return expressions.SCOPES[node.qualifier]
    # A branch may assign its workflow's parameters without saying $workflow:.
    return "s.realm.script" if g.in_inner_scope and key in g.owner.parameters else g.assigns_to


def _target(node: nodes.Expression, g: Emitter) -> Target:
    if isinstance(node, nodes.Paren) and (head := expressions.sole_expression(node.inner)):
        return _target(head, g)
    if isinstance(node, nodes.Variable):
        return _variable(node, g)
    if isinstance(node, nodes.Cast | nodes.Attributed):
        return _declaration(node, g)
    if isinstance(node, nodes.ArrayLiteral):
        return Target([], "None", lambda name: _distribute(node.items, name, g))
    assert isinstance(node, nodes.Member | nodes.Index | nodes.MethodCall)
    on, part = g.temp(), g.temp()
    setup = [f"({on} := {expressions.value(node.target, g)})"]
    if isinstance(node, nodes.MethodCall):  # a property that takes arguments, as in $row.Item('Name') = 1
        setup.append(f"({part} := {tuple_of(expressions.value(argument, g) for argument in node.arguments)})")
        member = expressions.text(node.name, g)
        read = f"call_method({on}, 'get_' + {member}, {part})"
        return Target(setup, read, lambda name: f"call_method({on}, 'set_' + {member}, (*{part}, {name}))")
    if isinstance(node, nodes.Index):
        setup.append(f"({part} := {expressions.value(node.index, g)})")
        if not members.is_cast_to_object(node.index):
            read = members.element(Operand(on), Operand(part), node.index, g)
            write = partial(members.store, on, part, g)
            return Target(setup, read, write, f"{on}, {part}", write_nothing=f"set_to_nothing({on}, {part})")
        getter, setter = "get_by_key", "set_by_key"
    elif node.static:
        setup.append(f"({part} := {expressions.text(node.name, g)})")
        getter, setter = "get_static", "set_static"
    elif isinstance(node.name, nodes.String) and not node.name.value.isdecimal():
        part = repr(node.name.value)
        read = members.read(on, node.name.value, g)
        return Target(setup, read, partial(members.store_member, on, node.name.value, g), f"{on}, {part}")
    else:
        setup.append(f"({part} := {members.member_name(node.name, g)})")
        getter, setter = "get_keyed", "set_keyed"
    return Target(setup, f"{getter}({on}, {part})", lambda name: f"{setter}({on}, {part}, {name})", f"{on}, {part}")


def _variable(node: nodes.Variable, g: Emitter) -> Target:
    read = expressions.value(node, g)
    if node.qualifier not in expressions.SCOPES:
        start = f"write_drive(x, s, {node.qualifier!r}, {node.name!r}, "
        emptying = f"{start}'')" if node.qualifier == "env" else None
        return Target([], read, lambda name: f"{start}{name})", write_nothing=emptying)
    key = g.unit.key(node.name)
    if key == "null":
        return Target([], read, lambda name: "None")
    if key in _FIXED or (key in _FIXED_IN_PLAIN_CODE and not g.owner.in_body):
        return Target([], read, lambda name: f"refuse(not_writable({node.name!r}))")
    if node.qualifier == "private":
        return Target([], read, lambda name: f"make_private(s, {key!r}, {name})")
    scope = _scope_of(node, key, g)
    if key in PREFERENCE_TYPES and not g.owner.in_body:
        return Target([], read, lambda name: f"set_preference({scope}, {key!r}, {name})")
    own = None
    if node.qualifier is None and g.owner.block_key is not None:
        is_own = f"{key!r} in s or {key!r} in s.rules or s.made_for is not PROGRAM.blocks[{g.owner.block_key}]"
        own = f"({read} if {is_own} else None)"
    return Target([], read, lambda name: f"{scope}.assign({key!r}, {name})", f"{scope}, {key!r}", scope, key, own)


def is_plain_local(node: nodes.Variable, g: Emitter) -> bool:
    """Whether assigning it does nothing but store in the present scope, if that has no rule for it."""
    return _variable(node, g).scope == "s"


def _declaration(node: nodes.Cast | nodes.Attributed, g: Emitter) -> Target:
    notes: list[nodes.Attribute | nodes.TypeName] = []
    operand: nodes.Expression = node
    while isinstance(operand, nodes.Cast | nodes.Attributed):
        notes.append(operand.type if isinstance(operand, nodes.Cast) else operand.attribute)
        operand = operand.operand
    inner = _target(operand, g)
    types = [expressions.type_ref(note, g) for note in notes if isinstance(note, nodes.TypeName)]
    if inner.scope is None:
        converting = f"{types[0]}.convert" if types else ""
        return inner._replace(
            write=lambda name: f"({name} := {converting}({name}), {inner.write(name)})", write_nothing=None
        )
    rule = f"{types[0]}.rule" if len(notes) == len(types) == 1 else f"rule_of({definitions.notes(notes, g)})"
    read = inner.read_own or inner.read
    if types:  # `[array]$a += 1` converts the old value first.
        read = f"{types[0]}.convert_any({read})"
    declare = f"{inner.scope}.declare({inner.key!r}, {rule}, "
    return Target([], read, lambda name: f"({name} := {declare}{name}))", write_nothing=f"{declare}NOTHING)")


def _distribute(targets: list[nodes.Expression], name: str, g: Emitter) -> str:
    if g.expression_is_too_deep:
        inner = g.inner()
        inner.line(_distribute(targets, name, inner))
        return f"{inner.finish(parameters=f'x, s, out, {name}')}(x, s, None, {name})"
    shares = g.temp()
    steps = [f"({shares} := split_among({name}, {len(targets)}))"]
    with g.setting(depth=g.depth + 1):
        for index, node in enumerate(targets):
            target, share = _target(node, g), g.temp()
            steps += [*target.setup, f"({share} := {shares}[{index}])", target.write(share)]
    return tuple_of(steps)


def _steps(node: nodes.Assignment, target: Target, source: str, unsure: bool, g: Emitter) -> tuple[list[str], str]:
    """The steps up to the store, and the name of the value to store. `source` may be NOTHING if `unsure`."""
    t, operator = g.temp(), node.operator[:-1]
    if unsure and operator != "+" and (operator or not (target.scope or target.write_nothing)):
        source = expressions.without_nothing(source, g)
    if not operator:
        return [f"({t} := {source})", *target.setup], t
    steps = [*target.setup, f"({t} := {target.read_own or target.read})"]
    if operator == "??":
        return [*steps, f"({t} := {source} if {t} is None else {t})"], t
    general = operators.general_form(operator, g)
    if operator == "+":
        grown = f"grow({{0}}, {{1}}, {shortcuts.as_written(target.holder)})"
        general = f"({grown} if type({{0}}) in GROWABLE else {general})" if g.is_hot else grown
    head = expressions.sole_expression(node.value)
    if g.is_hot and operator == "+" and head and operators.is_text(head):
        text = g.temp()
        joined = f"{t} + {text} if ({text} := {source}).isascii() and type({t}) is str else {general.format(t, text)}"
        return [*steps, f"({t} := {joined})"], t
    if g.is_hot and head and operators.may_be_int(head):
        return [*steps, f"({t} := {operators.with_int_shortcut(operator, t, source, g, general)})"], t
    right = g.temp()
    return [*steps, f"({right} := {source})", f"({t} := {general.format(t, right)})"], t


def _may_be_nothing(node: nodes.Assignment) -> bool:
    head = expressions.sole_expression(node.value)
    return head is None or expressions.may_be_nothing(head)


def as_expression(node: nodes.Assignment, g: Emitter, source: str | None = None) -> str:
    target = _target(node.target, g)._replace(write_nothing=None)
    steps, t = _steps(node, target, source or expressions.output(node.value, g), _may_be_nothing(node), g)
    ending = [f"s.assign_and_give({target.key!r}, {t})"] if target.scope == "s" else [target.write(t), t]
    return f"{tuple_of([*steps, *ending])}[-1]"


def update_by_statement(node: nodes.Assignment, g: Emitter, run_source: Callable[[], str]) -> None:
    """`$a += if (...) {...}` and its kin, whose target is read before the statement runs."""
    target = _target(node.target, g)
    for step in target.setup:
        g.line(step)
    old = g.temp()
    g.line(f"{old} = {target.read_own or target.read}")
    taken = f"({old}, {old} := None)[0]"  # or `+=` would find the array shared
    with g.block(f"if {old} is None" if node.operator == "??=" else None):
        _assign(node, target._replace(setup=[], read=taken, read_own=None), run_source(), g)


def as_statement(node: nodes.Assignment, g: Emitter, source: str) -> None:
    targets = node.target.items if isinstance(node.target, nodes.ArrayLiteral) and node.operator == "=" else []
    variables = [target for target in targets if isinstance(target, nodes.Variable)]
    if not (g.is_hot and targets and variables == targets):
        return _assign(node, _target(node.target, g), source, g)
    g.offset = node.start
    shares, whole = [g.temp() for _ in variables], expressions.without_nothing(source, g)
    g.line(f"{tuple_of(shares)} = split_among({whole}, {len(shares)})")
    for variable, share in zip(variables, shares, strict=True):
        store_variable(variable, share, g)
    return None


def _assign(node: nodes.Assignment, target: Target, source: str, g: Emitter) -> None:
    g.offset, unsure = node.start, _may_be_nothing(node)
    steps, t = _steps(node, target, source, unsure, g)
    if node.operator == "+=" and target.scope and g.is_hot:
        g.line(f"{g.unit.holder(target.key)} = None")
    for step in steps:
        g.line(step)
    _store(target, t, unsure and node.operator == "=", g)
    if node.operator == "+=":
        g.line(f"{t} = None")  # or the next `+=` would find the array shared


def _store(target: Target, name: str, unsure: bool, g: Emitter) -> None:
    if unsure and target.write_nothing:
        return g.line(f"{target.write_nothing} if {name} is NOTHING else {target.write(name)}")
    if target.scope is None:
        return g.line(target.write(name))
    is_nothing = f"{name} is NOTHING or " if unsure else ""
    is_ruled = f"{target.key!r} in {target.scope}.rules"
    if g.is_hot:
        is_ruled += f" and {target.scope}.rules[{target.key!r}].takes is not type({name})"
    g.line(f"if {is_nothing}{is_ruled}: {target.write(name)}")
    return g.line(f"else: {target.scope}[{target.key!r}] = {name}")


def store_variable(node: nodes.Variable, name: str, g: Emitter) -> None:
    _store(_variable(node, g), name, False, g)


def _incremented(node: nodes.Increment, target: Target, g: Emitter) -> tuple[list[str], str, str]:
    old, new = g.temp(), g.temp()
    stepped = operators.with_int_shortcut("+", old, f"({node.step})", g, "increment({}, {})")
    return [*target.setup, f"({old} := {target.read})", f"({new} := {stepped})"], old, new


def increment_expression(node: nodes.Increment, g: Emitter) -> str:
    target = _target(node.target, g)
    steps, old, new = _incremented(node, target, g)
    result = f"(0 if {old} is None else {old})" if node.postfix else new
    return f"{tuple_of([*steps, target.write(new), result])}[-1]"


def increment_statement(node: nodes.Increment, g: Emitter) -> None:
    target = _target(node.target, g)
    steps, _, new = _incremented(node, target, g)
    for step in steps:
        g.line(step)
    _store(target, new, False, g)
