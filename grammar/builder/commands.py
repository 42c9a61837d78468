"""Nodes for pipelines, commands and their arguments."""

from __future__ import annotations

from lark import Token

from grammar import nodes
from grammar.builder.children import Children, all_of, fault_at, span
from grammar.builder.numbers import read_number
from grammar.builder.spelling import plain
from grammar.builder.strings import read_variable, read_word

_Element = nodes.Expression | nodes.CommandParameter | nodes.Verbatim
_END_OF_PARAMETERS = "-"


class CommandBuilder:
    def background(self, children: Children) -> nodes.Background:
        return nodes.Background(*span(children), children[0])

    def chain(self, children: Children) -> nodes.Chain:
        left, operator, right = children
        return nodes.Chain(left.start, right.end, operator.value, left, right)

    def pipeline(self, children: Children) -> nodes.Pipeline:
        first, end = children[0], children[-1].end
        if type(first) is nodes.Command:
            return nodes.Pipeline(first.start, end, None, [], children)
        if len(children) == 1:
            return nodes.Pipeline(first.start, end, first, [], [])
        redirections, commands = all_of(nodes.Redirection, children), all_of(nodes.Command, children)
        return nodes.Pipeline(first.start, end, first, redirections, commands)

    def command(self, children: Children) -> nodes.Command:
        operator = children[0].value if isinstance(children[0], Token) else None
        name, *rest = children[1:] if operator else children
        elements: list[_Element] = []
        parameters_ended = False
        for element in rest:
            if type(element) is not nodes.CommandParameter:
                if type(element) is not nodes.Redirection:
                    elements.append(element)
            elif parameters_ended:
                elements += _as_arguments(element)
            else:
                elements.append(element)
                parameters_ended = element.name == _END_OF_PARAMETERS
        return nodes.Command(*span(children), name, operator, elements, all_of(nodes.Redirection, rest))

    def command_parameter(self, children: Children) -> nodes.CommandParameter:
        name = children[0].value[1:]
        if len(children) == 2:
            return nodes.CommandParameter(*span(children), name[:-1], children[1])
        return nodes.CommandParameter(*span(children), _END_OF_PARAMETERS if plain(name) == "-" else name, None)

    def splat(self, children: Children) -> nodes.Variable:
        return read_variable(children[0].value, children[0].start_pos)

    def verbatim(self, children: Children) -> nodes.Verbatim:
        return nodes.Verbatim(*span(children), children[0].value.removeprefix("--%").lstrip())

    def redirection(self, children: Children) -> nodes.Redirection:
        operator = children[0].value
        stream = 1 if operator[0] == ">" else 0 if operator[0] == "*" else int(operator[0])
        if len(children) == 2:
            return nodes.Redirection(*span(children), stream, children[1], operator.endswith(">>"))
        if stream == 1 or operator.endswith("2"):
            remedy = (
                "Only another stream can be merged into the output, as in 2>&1. To write an error, use Write-Error."
            )
            raise fault_at(children[0], f"PowerShell has no redirection '{operator}'", remedy)
        return nodes.Redirection(*span(children), stream, None, False)

    def argument_number(self, children: Children) -> nodes.Expression:
        return read_number(children[0].value, children[0].start_pos) or read_word(children)

    def word(self, children: Children) -> nodes.Expression:
        return read_word(children)

    def literal_word(self, children: Children) -> nodes.Expression:
        """A command's name, in which nothing expands unless it follows `&` or `.`."""
        return read_word(children, expand=False)


def _as_arguments(parameter: nodes.CommandParameter) -> list[nodes.Expression]:
    """After `--`, what looks like a parameter is text."""
    text = f"-{parameter.name}:" if parameter.argument else f"-{parameter.name}"
    word = nodes.String(parameter.start, parameter.start + len(text), text, bare=True)
    return [word, parameter.argument] if parameter.argument else [word]
