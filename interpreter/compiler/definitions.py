"""Whatever owns statements: a file, a script block, a function, a workflow, a class."""

from __future__ import annotations

from collections.abc import Sequence

from grammar import nodes
from grammar.queries import command_name
from interpreter.compiler import activities, commands, expressions, statements
from interpreter.compiler.emitter import Emitter, Owner, Unit, tuple_of
from interpreter.hosted.needs import needs_of
from interpreter.program import WHOLE_FILE

_OWN_TO_EACH_BLOCK = frozenset({"args", "input"})
_SEEN_FROM_INNER_BLOCKS = frozenset({"psboundparameters", "pscmdlet", "myinvocation"})
_SCOPE_COMMANDS = ("new-variable", "set-variable", "remove-variable", "nv", "sv", "set", "rv")
_PARTS = {"dynamicparam": "dynamic_parameters"}


def file(unit: Unit, script: nodes.Script, *, hoisting: bool) -> None:
    owner, parts = Owner(), {}
    if hoisting:
        top = (node for block in script.body.blocks for node in block.body.statements)
        owner.hoisted = [function(node, unit) for node in top if isinstance(node, nodes.FunctionDefinition)]
    g = Emitter(unit, owner, 0)
    for requirement in script.requires:
        g.offset = requirement.start
        g.line(f"require(x, s, {requirement.text!r}, PROGRAM)")
    for using in script.usings:
        g.offset = using.start
        if using.kind != "namespace":
            g.line(f"import_for_using(x, s, PROGRAM, {using.kind!r}, {using.name!r})")
    for definition in unit.classes:
        made = _class(definition, g) if isinstance(definition, nodes.ClassDefinition) else _enum(definition, g)
        unit.constant(made, definition.start)
    if unit.classes:
        g.line("define_classes(x, s, PROGRAM)")
    if script.requires or script.usings or unit.classes:
        parts["prelude"] = g.finish()
    _block(script.body, unit, owner, parts, is_file=True)


def literal(node: nodes.ScriptBlock, g: Emitter) -> str:
    """The name of a script block's code. What it mentions and cannot have itself, its surroundings must."""
    if node not in g.unit.blocks:
        _block(node, g.unit, Owner(), _needs(node, g.unit) if g.owner.in_body else {}, is_literal=True)
    name, owner = g.unit.blocks[node]
    g.owner.mentions |= {key for key in owner.mentions if key in _SEEN_FROM_INNER_BLOCKS or key.startswith("using:")}
    return name


def function(node: nodes.FunctionDefinition, unit: Unit) -> str:
    if node.body not in unit.blocks:
        parameters = node.body.params.parameters if node.body.params else []
        keys = frozenset(parameter.name.lower() for parameter in parameters)
        parts = _needs(node.body, unit) if unit.workflows and node.kind != "workflow" else {}
        _block(node.body, unit, Owner(in_body=node.kind == "workflow", parameters=keys), parts)
    attributes = node.body.params.attributes if node.body.params else []
    named = (argument for each in attributes if _attribute_name(each) == "alias" for argument in each.positional)
    aliases = tuple(argument.value for argument in named if isinstance(argument, nodes.String))
    return unit.constant(f"Definition({node.kind.title()!r}, {node.name!r}, {unit.blocks[node.body][0]}, {aliases})")


def _needs(node: nodes.ScriptBlock, unit: Unit) -> dict[str, str]:
    own = {definition.name.lower() for definition in unit.classes}
    needs = (need for need in needs_of(node, unit.namespaces) if need.kind != "type" or need.name.lower() not in own)
    return {"has_needs": "True"} if any(needs) else {}


def _block(
    node: nodes.ScriptBlock,
    unit: Unit,
    owner: Owner,
    parts: dict[str, str],
    *,
    is_file: bool = False,
    is_literal: bool = False,
) -> str:
    owner.is_called = not (is_file or owner.in_body)
    if owner.in_body or _works_on_scopes(node):
        parts["works_on_scopes"] = "True"
    elif not owner.is_method:
        owner.block_key = WHOLE_FILE if is_file else node.start
    for block in node.blocks:
        g = Emitter(unit, owner, block.start)
        only_block = len(node.blocks) == 1 and block.name == "end"
        if owner.in_body or (is_file and only_block and activities.can_pause(block.body, g)):
            resumable = Emitter(unit, owner, block.start, resumable=True)
            statements.run(block.body.statements, resumable)
            parts["resumable"] = resumable.finish("w")
        if not owner.in_body:
            statements.run(block.body.statements, g)
            parts[_PARTS.get(block.name, block.name)] = g.finish()
    if node.params or owner.in_body:
        parts["declare"] = _signature(node.params, Emitter(unit, owner, node.start))
    if is_file:  # Its functions may look for these in its scope, also after a resume, when its call is gone.
        wanted = ("myinvocation", "psboundparameters") if "resumable" in parts else ("myinvocation",)
        owner.mentions.update(filter(unit.source.text.lower().__contains__, wanted))
    uses = owner.mentions & _OWN_TO_EACH_BLOCK
    if node.params or not is_literal:
        uses |= owner.mentions & _SEEN_FROM_INNER_BLOCKS
    elif called := owner.mentions & _SEEN_FROM_INNER_BLOCKS:
        parts["uses_if_called"] = f"frozenset({sorted(called)})"
    if uses:
        parts["uses"] = f"frozenset({sorted(uses)})"
    elif is_literal and (head := _pure_expression(node)):
        g = Emitter(unit, owner, head.start)
        g.line(f"return {expressions.raw(head, g)}")
        parts["value"] = g.finish("v", "x, s")
    if is_literal and unit.steps_pipelines:
        parts |= _stages(node, Emitter(unit, owner, node.start))
    if using := sorted(key for key in owner.mentions if key.startswith("using:")):
        parts["using"] = repr(tuple(using))
    if node.params and node.params.start < node.start and node.params.parameters:
        written = (unit.source.text[each.start : each.end] for each in node.params.parameters)
        parts["heading"] = repr(f"param({', '.join(written)})\n")
    if owner.hoisted:
        parts["hoisted"] = tuple_of(owner.hoisted)
    place = (
        f"{WHOLE_FILE}, 0, {len(unit.source.text)}" if is_file else f"{node.start}, {node.start + 1}, {node.end - 1}"
    )
    name = unit.constant(f"BlockCode(PROGRAM, {place}, {', '.join(map('='.join, parts.items()))})", node.start)
    unit.blocks[node] = name, owner
    return name


def _stages(node: nodes.ScriptBlock, g: Emitter) -> dict[str, str]:
    match node.blocks:
        case [nodes.NamedBlock(body=nodes.Block(statements=[nodes.Pipeline(head=None) as only]))]:
            g.line(f"return {tuple_of(str(commands.stage(command, g)) for command in only.commands)}")
            return {"stages": g.finish("v", "x, s")}
    return {}


def _works_on_scopes(node: nodes.ScriptBlock) -> bool:
    pending = list(node.children())
    while pending:
        part = pending.pop()
        if isinstance(part, nodes.Command) and (part.operator == "." or command_name(part) in _SCOPE_COMMANDS):
            return True
        if not isinstance(part, nodes.ScriptBlock):
            pending += part.children()
    return False


def _pure_expression(node: nodes.ScriptBlock) -> nodes.Expression | None:
    """The block's only statement, if that is an expression that neither assigns nor jumps."""
    match node:
        case nodes.ScriptBlock(params=None, blocks=[nodes.NamedBlock(name="end", body=nodes.Block(statements=[only]))]):
            impure = nodes.Assignment | nodes.Increment | nodes.Return | nodes.Loop | nodes.ScriptBlock
            pending: list[nodes.Node] = [only]
            while pending and not isinstance(pending[-1], impure):
                pending += pending.pop().children()
            return None if pending else expressions.sole_expression(only)
    return None


def _attribute_name(attribute: nodes.Attribute) -> str:
    return attribute.name.rpartition(".")[2].lower().removesuffix("attribute")


def notes(written: Sequence[nodes.Attribute | nodes.TypeName], g: Emitter) -> str:
    """A declaration's types and attributes, as `rule_of` takes them."""
    return tuple_of(
        f"{expressions.type_ref(note, g)}.type" if isinstance(note, nodes.TypeName) else _attribute(note, g)
        for note in written
    )


def _attribute(node: nodes.Attribute, g: Emitter) -> str:
    name = _attribute_name(node)
    # An output type is only a remark, and often names a type of a module that is not here.
    arguments = tuple_of(
        repr(each.type.name)
        if name == "outputtype" and isinstance(each, nodes.TypeLiteral)
        else expressions.value(each, g)
        for each in node.positional
    )
    options = (
        f"{each.name.lower()!r}: {expressions.value(each.value, g) if each.value else True}" for each in node.named
    )
    return f"Attribute({name!r}, {arguments}, {{{', '.join(options)}}})"


def _lazily(node: nodes.Expression | None, g: Emitter) -> str:
    if node is None:
        return "None"
    inner = Emitter(g.unit, g.owner, node.start)
    inner.line(f"return {expressions.value(node, inner)}")
    return inner.finish("v", "x, s")


def _signature(params: nodes.ParamBlock | None, g: Emitter) -> str:
    declared = []
    for parameter in params.parameters if params else ():
        g.unit.key(parameter.name)
        declared.append(
            f"Declared({parameter.name!r}, {notes(parameter.attributes, g)}, {_lazily(parameter.default, g)})"
        )
    attributes = notes(params.attributes if params else (), g)
    g.offset = params.start if params else g.offset
    g.line(f"return signature_of({attributes}, {tuple_of(declared)}, workflow={g.owner.in_body})")
    return g.finish("p", "x, s")


def _class(node: nodes.ClassDefinition, g: Emitter) -> str:
    properties = []
    for each in node.properties:
        declaring = Emitter(g.unit, Owner(), each.start)
        declaring.line(f"return {notes(each.attributes, declaring)}")
        described = f"{each.name!r}, {each.static}, {each.hidden}, {declaring.finish('p', 'x, s')}"
        properties.append(f"ClassProperty({described}, {_lazily(each.default, declaring)})")
    methods = tuple_of(_method(method, g.unit) for method in node.methods)
    bases = tuple_of(expressions.type_ref(base, g) for base in node.bases)
    return f"ScriptClass(PROGRAM, {node.name!r}, {bases}, {tuple_of(properties)}, {methods})"


def _method(node: nodes.MethodDefinition, unit: Unit) -> str:
    g = Emitter(unit, Owner(is_method=True), node.start)
    code = _block(node.body, unit, g.owner, {})
    returns = expressions.type_ref(node.returns, g) if node.returns and not expressions.is_void(node.returns) else None
    base = None
    if node.base_arguments is not None:
        base = _lazily(nodes.ArrayLiteral(node.start, node.end, node.base_arguments), g)
    return f"ClassMethod({node.name!r}, {node.static}, {node.hidden}, {returns}, {code}, {base})"


def _enum(node: nodes.EnumDefinition, g: Emitter) -> str:
    members = tuple_of(f"({member.name!r}, {_lazily(member.value, g)})" for member in node.members)
    flags = any(_attribute_name(attribute) == "flags" for attribute in node.attributes)
    underlying = expressions.type_ref(node.underlying, g) if node.underlying else None
    return f"ScriptEnum(PROGRAM, {node.name!r}, {members}, {flags}, {underlying})"
