"""Small questions about nodes, which the outline, the rules and the compiler must all answer alike."""

from __future__ import annotations

from collections.abc import Iterator

from grammar import nodes

CHECKPOINT_COMMANDS = frozenset({"checkpoint-workflow", "persist", "suspend-workflow"})

_SHORTEST_PERSIST = "pspe"


def command_name(command: nodes.Command) -> str | None:
    """In lower case, or None if it is computed."""
    return command.name.value.lower() if isinstance(command.name, nodes.String) else None


def defined_name(definition: nodes.FunctionDefinition) -> str:
    """The name that calls it: in lower case, without a scope prefix."""
    return definition.name.lower().rpartition(":")[2]


def named_parameters(command: nodes.Command) -> Iterator[nodes.CommandParameter]:
    return (element for element in command.elements if isinstance(element, nodes.CommandParameter))


def persist_parameter(command: nodes.Command) -> nodes.CommandParameter | None:
    """`-PSPersist`, in full or abbreviated."""
    for parameter in named_parameters(command):
        name = parameter.name.lower()
        if name.startswith(_SHORTEST_PERSIST) and "pspersist".startswith(name):
            return parameter
    return None


def assigned_places(target: nodes.Expression) -> Iterator[nodes.Expression]:
    """What an assignment to `target` writes to, seen through casts, attributes, brackets and commas."""
    pending = [target]
    while pending:
        match place := pending.pop():
            case nodes.Cast(operand=inner) | nodes.Attributed(operand=inner):
                pending.append(inner)
            case nodes.Paren(inner=nodes.Pipeline(head=nodes.Expression() as inner, commands=[])):
                pending.append(inner)
            case nodes.ArrayLiteral(items=items):
                pending += reversed(items)
            case _:
                yield place


def assigned_variables(target: nodes.Expression) -> Iterator[nodes.Variable]:
    return (place for place in assigned_places(target) if isinstance(place, nodes.Variable))
