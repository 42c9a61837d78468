"""Nodes for expressions and types."""

from __future__ import annotations

from lark import Token

from grammar import nodes
from grammar.builder.children import Children, all_of, fault_at, first_of, span
from grammar.builder.numbers import read_number
from grammar.builder.spelling import plain
from grammar.builder.strings import read_here_string, read_string, read_variable

_PREFIX_SYNONYMS = {"!": "-not", "-isplit": "-split", "-csplit": "-split"}
_BEGIN_WITH_I = ("-in", "-is", "-isnot")

# A call's type arguments, its arguments, and where it ends.
_Call = tuple[list[nodes.TypeName], list[nodes.Expression], int]


class ExpressionBuilder:
    # Operators

    def ternary(self, children: Children) -> nodes.Ternary:
        condition, _, if_true, _, if_false = children
        return nodes.Ternary(condition.start, if_false.end, condition, if_true, if_false)

    def binary(self, children: Children) -> nodes.Binary:
        left, token, right = children
        operator = plain(token.value)
        if operator.startswith("-i") and operator not in _BEGIN_WITH_I:
            operator = "-" + operator[2:]
        return nodes.Binary(left.start, right.end, operator, left, right)

    def array_literal(self, children: Children) -> nodes.ArrayLiteral:
        return nodes.ArrayLiteral(*span(children), children)

    def single_item_array(self, children: Children) -> nodes.ArrayLiteral:
        return nodes.ArrayLiteral(*span(children), children[1:])

    def prefix_operation(self, children: Children) -> nodes.Expression:
        operator, operand = plain(children[0].value), children[1]
        if operator in ("++", "--"):
            return nodes.Increment(*span(children), operand, 1 if operator == "++" else -1, postfix=False)
        return nodes.Unary(*span(children), _PREFIX_SYNONYMS.get(operator, operator), operand)

    def postfix_increment(self, children: Children) -> nodes.Increment:
        target, operator = children
        return nodes.Increment(*span(children), target, 1 if operator == "++" else -1, postfix=True)

    def cast(self, children: Children) -> nodes.Cast:
        return nodes.Cast(*span(children), *children)

    def attributed(self, children: Children) -> nodes.Attributed:
        return nodes.Attributed(*span(children), *children)

    # Members and elements

    def member(self, children: Children) -> nodes.Member:
        target, dot, name = children
        return nodes.Member(target.start, name.end, target, name, dot == "::", dot == "?.")

    def method_call(self, children: Children) -> nodes.MethodCall:
        target, dot, name, (type_arguments, arguments, end) = children
        return nodes.MethodCall(target.start, end, target, name, dot == "::", dot == "?.", type_arguments, arguments)

    def call(self, children: Children) -> _Call:
        return first_of(list, children) or [], all_of(nodes.Expression, children), children[-1].end_pos

    def type_arguments(self, children: Children) -> list[nodes.TypeName]:
        names = all_of(nodes.TypeName, children)
        return [nodes.TypeName(n.start, n.end, n.name[1:-1]) if n.name[0] == "[" else n for n in names]

    def index(self, children: Children) -> nodes.Index:
        target, bracket, index, _ = children
        return nodes.Index(*span(children), target, index, bracket == "?[")

    def name(self, children: Children) -> nodes.String:
        return nodes.String(*span(children), children[0].value, bare=True)

    simple_member_name = name

    # Operands

    def variable(self, children: Children) -> nodes.Variable:
        return read_variable(children[0].value, children[0].start_pos)

    def number(self, children: Children) -> nodes.Number:
        if number := read_number(children[0].value, children[0].start_pos):
            return number
        raise fault_at(children[0], "this number does not fit its type", "Change its suffix, or quote it as text.")

    def string(self, children: Children) -> nodes.Expression:
        return read_string(children)

    def here_string(self, children: Children) -> nodes.Expression:
        return read_here_string(children)

    def paren(self, children: Children) -> nodes.Paren:
        return nodes.Paren(*span(children), children[1])

    def subexpression(self, children: Children) -> nodes.SubExpression:
        return nodes.SubExpression(*span(children), nodes.Block(*span(children), children[1]))

    def array_expression(self, children: Children) -> nodes.ArrayExpression:
        return nodes.ArrayExpression(*span(children), nodes.Block(*span(children), children[1]))

    def hash_literal(self, children: Children) -> nodes.HashLiteral:
        return nodes.HashLiteral(*span(children), children[1:-1])

    def hash_entry(self, children: Children) -> nodes.HashEntry:
        key, _, value = children
        return nodes.HashEntry(key.start, value.end, key, value)

    def equals(self, children: Children) -> Token:
        token: Token = children[0]
        if token != "=":
            raise fault_at(token, f"'{token}' cannot give a name its first value", "Use '='.")
        return token

    # Types

    def type_literal(self, children: Children) -> nodes.TypeLiteral:
        return nodes.TypeLiteral(*span(children), children[0])

    def type_spec(self, children: Children) -> nodes.TypeName:
        name = children[0].value
        if arguments := all_of(nodes.TypeName, children):
            name += f"[{','.join(argument.name for argument in arguments)}]"
        for token in all_of(Token, children):
            if token.type == "ARRAY_RANK":
                name += "".join(token.split())
        return nodes.TypeName(*span(children), name)

    def bracketed_type_argument(self, children: Children) -> nodes.TypeName:
        return nodes.TypeName(*span(children), f"[{children[0].name}]")

    def type(self, children: Children) -> nodes.TypeName:
        return nodes.TypeName(*span(children), children[1].name)
