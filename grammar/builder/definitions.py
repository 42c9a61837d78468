"""Nodes for scripts, script blocks, functions, parameters, classes and enums."""

from __future__ import annotations

from lark import Token

from grammar import nodes
from grammar.builder.children import Children, all_of, fault_at, first_of, span, start_of, tokens_of
from grammar.builder.strings import read_variable, read_word
from grammar.limits import MAX_ATTRIBUTES

_Attributed = nodes.ParamBlock | nodes.ClassDefinition | nodes.EnumDefinition


class DefinitionBuilder:
    # Scripts and script blocks

    def script(self, children: Children) -> nodes.Script:
        """The parser, which knows the text, adds the `#requires` lines and stretches the span over the file."""
        return nodes.Script(0, 0, [], all_of(nodes.Using, children), _script_block(0, 0, children))

    def using(self, children: Children) -> nodes.Using:
        _, kind, name = children
        if kind.lower() not in ("namespace", "module", "assembly"):
            raise fault_at(kind, f"'using {kind}' is not supported", "Write 'using namespace', 'module' or 'assembly'.")
        if isinstance(name, nodes.HashLiteral) and kind.lower() == "module":
            name = _module_name(name) or name
        if not isinstance(name, nodes.String):
            raise fault_at(name, "'using' needs a constant name", "Write the name or path out in full.")
        return nodes.Using(*span(children), kind.lower(), name.value)

    def script_block(self, children: Children) -> nodes.ScriptBlock:
        return _script_block(*span(children), children)

    def block_call(self, children: Children) -> tuple[list[nodes.TypeName], list[nodes.Expression], int]:
        """The call in `$list.Where{ ... }`, in the form of any other call."""
        return [], [self.script_block(children)], children[-1].end_pos

    def named_block(self, children: Children) -> nodes.NamedBlock:
        return nodes.NamedBlock(*span(children), children[0].lower(), children[1])

    # Functions

    def function_definition(self, children: Children) -> nodes.FunctionDefinition:
        kind, body = children[0].lower(), children[-1]
        name = read_word(children[1:2], expand=False)
        assert isinstance(name, nodes.String)
        _add_parameters(body, first_of(nodes.ParamBlock, children))
        if kind == "filter" and _is_unnamed(body.blocks[0]):
            body.blocks[0].name = "process"
        return nodes.FunctionDefinition(*span(children), kind, name.value, body)

    def configuration(self, children: Children) -> nodes.Configuration:
        _, name, body = children
        statements = [statement for block in body.blocks for statement in block.body.statements]
        return nodes.Configuration(*span(children), name, nodes.Block(body.start, body.end, statements))

    # Parameters and attributes

    def param_block(self, children: Children) -> nodes.ParamBlock:
        return nodes.ParamBlock(*span(children), [], children[1].parameters)

    def parameter_list(self, children: Children) -> nodes.ParamBlock:
        return nodes.ParamBlock(*span(children), [], children[1:-1])

    def parameter(self, children: Children) -> nodes.Parameter:
        default = first_of(nodes.Expression, children)
        return nodes.Parameter(*span(children), _decorations(children), _declared_name(children), default)

    def attribute(self, children: Children) -> nodes.Attribute:
        positional, named = all_of(nodes.Expression, children), all_of(nodes.NamedArgument, children)
        return nodes.Attribute(*span(children), children[1].value, positional, named)

    def named_argument(self, children: Children) -> nodes.NamedArgument:
        return nodes.NamedArgument(*span(children), children[0].value, first_of(nodes.Expression, children))

    def attributed_definition(self, children: Children) -> _Attributed:
        definition: _Attributed = children[1]
        if len(definition.attributes) == MAX_ATTRIBUTES:
            raise fault_at(children[0], f"this has more than {MAX_ATTRIBUTES} attributes", "Remove some.", "too-large")
        definition.attributes.insert(0, children[0])
        definition.start = children[0].start
        return definition

    # Classes and enums

    def class_definition(self, children: Children) -> nodes.ClassDefinition:
        return nodes.ClassDefinition(
            *span(children),
            attributes=[],
            name=children[1].value,
            bases=all_of(nodes.TypeName, children),
            properties=all_of(nodes.PropertyDefinition, children),
            methods=all_of(nodes.MethodDefinition, children),
        )

    def property_definition(self, children: Children) -> nodes.PropertyDefinition:
        name, default = _declared_name(children), first_of(nodes.Expression, children)
        return nodes.PropertyDefinition(*span(children), _decorations(children), *_modifiers(children), name, default)

    def method_definition(self, children: Children) -> nodes.MethodDefinition:
        name, body = tokens_of("NAME", children)[0].value, children[-1]
        if body.params or not _is_unnamed(body.blocks[0]):
            remedy = "List its parameters after its name, and write its statements directly."
            raise fault_at(body.params or body.blocks[0], "a method cannot have a 'param' or named block", remedy)
        body.params = first_of(nodes.ParamBlock, children)
        returns, base_arguments = first_of(nodes.TypeName, children), first_of(list, children)
        return nodes.MethodDefinition(*span(children), returns, *_modifiers(children), name, base_arguments, body)

    def base_call(self, children: Children) -> list[nodes.Expression]:
        if children[1].lower() != "base":
            raise fault_at(children[1], "only 'base' can follow a constructor's colon", "Write ': base(...)'.")
        return all_of(nodes.Expression, children)

    def enum_definition(self, children: Children) -> nodes.EnumDefinition:
        underlying, members = first_of(nodes.TypeName, children), all_of(nodes.EnumMember, children)
        return nodes.EnumDefinition(*span(children), [], children[1].value, underlying, members)

    def enum_member(self, children: Children) -> nodes.EnumMember:
        return nodes.EnumMember(*span(children), children[0].value, first_of(nodes.Expression, children))


def _script_block(start: int, end: int, children: Children) -> nodes.ScriptBlock:
    blocks = all_of(nodes.NamedBlock, children)
    if not blocks:
        statements = all_of(nodes.Statement, children)
        where = span(statements) if statements else (end, end)
        blocks = [nodes.NamedBlock(*where, "end", nodes.Block(*where, statements))]
    return nodes.ScriptBlock(start, end, first_of(nodes.ParamBlock, children), blocks)


def _is_unnamed(block: nodes.NamedBlock) -> bool:
    return block.start == block.body.start


def _add_parameters(body: nodes.ScriptBlock, after_name: nodes.ParamBlock | None) -> None:
    if body.params is None:
        body.params = after_name
    elif after_name and after_name.parameters:
        remedy = "Keep either the list after the name or the 'param' block."
        raise fault_at(body.params, "this function has two lists of parameters", remedy)


def _decorations(children: Children) -> list[nodes.Attribute | nodes.TypeName]:
    return [child for child in children if isinstance(child, nodes.Attribute | nodes.TypeName)]


def _declared_name(children: Children) -> str:
    token: Token = tokens_of("VARIABLE", children)[0]
    variable = read_variable(token.value, start_of(token))
    return f"{variable.qualifier}:{variable.name}" if variable.qualifier else variable.name


def _modifiers(children: Children) -> tuple[bool, bool]:
    """Whether a member is static, and whether it is hidden."""
    words = [token.lower() for token in tokens_of("MODIFIER", children)]
    return "static" in words, "hidden" in words


def _module_name(specification: nodes.HashLiteral) -> nodes.Expression | None:
    for entry in specification.entries:
        is_name = isinstance(entry.key, nodes.String) and entry.key.value.lower() == "modulename"
        if is_name and isinstance(entry.value, nodes.Pipeline):
            return entry.value.head
    return None
