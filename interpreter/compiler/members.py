"""Reading a member or an element, and calling a method."""

from __future__ import annotations

from collections.abc import Callable

from grammar import nodes
from interpreter.compiler import commands, expressions, operators, shortcuts
from interpreter.compiler.emitter import Emitter, tuple_of
from interpreter.compiler.shortcuts import Operand

_SIZED = {
    "length": "type({0}) is str and {1}.isascii() or type({1}) is Array and not {1}.extended",
    "count": "type({0}) is Array and not {1}.extended",
}
"""When each of these properties is Python's `len`."""
_PLAIN_READS = nodes.Variable | nodes.Number | nodes.String | nodes.Member | nodes.Index | nodes.Unary | nodes.Binary


def lower(node: nodes.Member | nodes.MethodCall | nodes.Index, g: Emitter) -> str:
    if isinstance(node, nodes.Member):
        return _member(node, g)
    return _index(node, g) if isinstance(node, nodes.Index) else _method_call(node, g)


def _conditional(node: nodes.Member | nodes.MethodCall | nodes.Index, g: Emitter, use: Callable[[str], str]) -> str:
    target = expressions.value(node.target, g)
    if not node.null_conditional:
        return use(target)
    t = g.temp()
    return f"(None if ({t} := {target}) is None else {use(t)})"


def member_name(node: nodes.Expression, g: Emitter) -> str:
    """`$table.10` means the key 10, not '10'."""
    if isinstance(node, nodes.String) and node.bare and node.value.isascii() and node.value.isdecimal():
        return str(int(node.value))
    return expressions.value(node, g)


def read(target: str, name: str, g: Emitter, held: str | None = None) -> str:
    """`held` is a name for the target, if the caller has one."""
    key, t = name.lower(), held or g.temp()
    if not g.is_hot:
        return f"read({f'{t} := {target}' if held else target}, {key!r}, {name!r})"
    by_class = f"{g.unit.constant(f'readers({name!r})')}[type({t})]({t})"
    general = f"{by_class} if getattr({t}, 'extended', None) is None else read({t}, {key!r}, {name!r})"
    if key in _SIZED:
        return f"(len({t}) if {_SIZED[key].format(f'{t} := {target}', t)} else {general})"
    return f"({t}.values[{key!r}] if {is_record(t, target)} and {key!r} in {t}.values else {general})"


def is_record(name: str, target: str) -> str:
    """Whether the target, which it assigns to `name`, has in its `values` the properties that a script would read."""
    is_plain_table = f"type({name}) is Hashtable and not ({name}.case_sensitive or {name}.extended)"
    return f"(type({name} := {target}) is PSObject or {is_plain_table})"


def holder(node: nodes.Expression, g: Emitter) -> str:
    """A name for the target of a read. A variable has one of its own, which `+=` clears to find an array unshared."""
    return g.unit.holder(g.unit.key(node.name)) if isinstance(node, nodes.Variable) else g.temp()


def holder_for_index(node: nodes.Index, g: Emitter) -> str:
    """The index is evaluated in between, so it must be unable to put anything else in that name."""
    is_harmless = all(
        isinstance(part, _PLAIN_READS) and getattr(part, "qualifier", None) is None
        for part in (node.target, *node.index.walk())
    )
    return holder(node.target, g) if is_harmless else g.temp()


def _member(node: nodes.Member, g: Emitter) -> str:
    name = node.name
    if node.static and g.is_hot and isinstance(node.target, nodes.TypeLiteral) and isinstance(name, nodes.String):
        return (
            f"{g.unit.constant(f'StaticProperty({expressions.type_ref(node.target.type, g)}, {name.value!r})')}.get()"
        )
    if node.static:
        return f"get_static({expressions.value(node.target, g)}, {expressions.text(name, g)})"
    if isinstance(name, nodes.String) and not name.value.isdecimal():
        held = holder(node.target, g) if g.is_hot else None
        return _conditional(node, g, lambda target: read(target, name.value, g, held))
    return _conditional(node, g, lambda target: f"get_keyed({target}, {member_name(name, g)})")


def _method_call(node: nodes.MethodCall, g: Emitter) -> str:
    target, name, count = node.target, expressions.text(node.name, g), len(node.arguments)
    operands = [shortcuts.operand(argument, g) for argument in node.arguments]
    arguments = tuple_of(operand.code for operand in operands)
    constant = node.name.value if isinstance(node.name, nodes.String) else None
    if node.type_arguments:
        types = tuple_of(f"{expressions.type_ref(each, g)}.type" for each in node.type_arguments)
        return f"call_generic({expressions.value(target, g)}, {name}, {types}, {arguments})"
    if node.static and constant and isinstance(target, nodes.TypeLiteral) and g.is_hot:
        return _static_call(target, constant, operands, node.end, g)
    if node.static:
        return f"call_static({expressions.value(target, g)}, {name}, {arguments})"
    cast = expressions.sole_expression(target.inner) if isinstance(target, nodes.Paren) else None
    if g.owner.is_method and isinstance(cast, nodes.Cast):
        base = expressions.type_ref(cast.type, g)
        return f"call_as({base}.type, {expressions.value(target, g)}, {name}, {arguments})"
    if constant:
        site = g.unit.constant(f"MethodSite({constant!r})  # {node.end}")
        general = f"{site}.call({{}}{', {}' * count})"
        shortcut = shortcuts.METHODS.get((constant.lower(), count))
        return _conditional(node, g, lambda on: shortcuts.apply([shortcut], [Operand(on), *operands], general, g))
    return _conditional(node, g, lambda on: f"call_method({on}, {name}, {arguments})")


def _static_call(target: nodes.TypeLiteral, name: str, operands: list[Operand], offset: int, g: Emitter) -> str:
    site = g.unit.constant(f"StaticSite({name!r})  # {offset}")
    general = f"{site}.call({expressions.value(target, g)}{', {}' * len(operands)})"
    return shortcuts.apply([static_shortcut(target, name, len(operands), g)], operands, general, g)


def static_shortcut(owner: nodes.TypeLiteral, name: str, count: int, g: Emitter) -> shortcuts.Shortcut | None:
    type_name = owner.type.name.title().removeprefix("System.")
    shortcut = shortcuts.STATICS.get((type_name, name.lower(), count))
    is_built_in = f"{expressions.value(owner, g)}.name == 'System.{type_name}'"  # A script's class may have the name.
    return shortcut and shortcut._replace(test=f"{is_built_in}; {shortcut.test}")


def _index(node: nodes.Index, g: Emitter) -> str:
    if is_cast_to_object(node.index):
        return _conditional(node, g, lambda target: f"get_by_key({target}, {expressions.value(node.index, g)})")
    if isinstance(node.index, nodes.ArrayLiteral):
        return _conditional(node, g, lambda target: f"get_listed({target}, {expressions.value(node.index, g)})")
    if ends := commands.as_range(node.index):
        return _conditional(node, g, lambda target: slice_of(target, ends, g))
    index = shortcuts.operand(node.index, g)
    if items := constants_of(node.target, g):
        written = shortcuts.as_written(tuple_of(items))
        pick = shortcuts.Shortcut("int", f"0 <= {{0}} < {len(items)}", f"{written}[{{0}}]")
        return shortcuts.apply([pick], [index], f"get_index(Array({written}), {{}})", g)
    held = holder_for_index(node, g) if g.is_hot else None
    return _conditional(node, g, lambda on: element(Operand(on, held=held), index, node.index, g))


def constants_of(node: nodes.Expression, g: Emitter) -> list[str]:
    """The items of a literal array of strings and numbers, from which hot code picks without making the array."""
    items = expressions.listed(node)
    are_constant = g.is_hot and len(items) > 1 and all(isinstance(item, nodes.String | nodes.Number) for item in items)
    return [expressions.value(item, g) for item in items] if are_constant else []


def slice_of(target: str, ends: nodes.Binary, g: Emitter) -> str:
    return f"get_range({target}, {expressions.value(ends.left, g)}, {expressions.value(ends.right, g)})"


def element(target: Operand, index: Operand, written: nodes.Expression, g: Emitter) -> str:
    """How the index is `written` says which shortcuts are likeliest."""
    match expressions.unbracketed(written):
        case nodes.Number(value=int(number)) if number < 0:
            likely: tuple[shortcuts.Shortcut, ...] = shortcuts.FROM_THE_END
        case nodes.Binary() as computed if not operators.is_text(computed):
            likely = (*shortcuts.BY_NUMBER, *shortcuts.BY_NAME)
        case nodes.ExpandableString() | nodes.Binary():
            likely = shortcuts.BY_NAME
        case _:
            likely = (shortcuts.BY_NAME[0], *shortcuts.BY_NUMBER[:2], shortcuts.BY_NAME[1], shortcuts.BY_NUMBER[2])
    return shortcuts.apply(likely, [target, index], "get_index({}, {})", g)


def store(target: str, index: str, g: Emitter, value: str) -> str:
    """All three are names."""
    general = f"set_index({target}, {index}, {value})"
    if not g.is_hot:
        return general
    in_table = f"type({target}) is Hashtable and (type({index}) is str or type({index}) is int)"
    in_array = f"type({target}) is Array and type({index}) is int and 0 <= {index} < len({target})"
    is_of_its_type = f"({target}.net_type is OBJECT_ARRAY or {target}.net_type is ARRAYS_OF.get(type({value})))"
    in_ordered = f"type({target}) is OrderedDictionary and type({index}) is str"
    fits = f"{in_table} or {in_array} and {is_of_its_type} or {in_ordered}"
    return f"({target}.put({index}, {value}) if {fits} else {general})"


def store_member(target: str, name: str, g: Emitter, value: str) -> str:
    """`target` and `value` are names."""
    general = f"set_member({target}, {name!r}, {value})"
    is_plain = f"type({target}) is Hashtable and not {target}.extended"
    is_note = f"type({target}) is PSObject and {name.lower()!r} in {target}.values"
    return f"({target}.put({name!r}, {value}) if {is_plain} or {is_note} else {general})" if g.is_hot else general


def is_cast_to_object(node: nodes.Expression) -> bool:
    """That is how a script says that a number is an ordered dictionary's key, and not a position."""
    return isinstance(node, nodes.Cast) and node.type.name.lower() in ("object", "system.object")
