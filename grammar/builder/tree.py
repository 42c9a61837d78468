"""The builder for the whole grammar."""

from grammar.builder.commands import CommandBuilder
from grammar.builder.definitions import DefinitionBuilder
from grammar.builder.expressions import ExpressionBuilder
from grammar.builder.statements import StatementBuilder


class TreeBuilder(ExpressionBuilder, CommandBuilder, StatementBuilder, DefinitionBuilder):
    """Lark's inline transformer: a method for each rule, which gets that rule's tokens and finished nodes."""
