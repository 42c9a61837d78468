"""The syntax tree.

Every node spans `source.text[start:end]`, and a child's span lies within its parent's. Names keep
their spelling unless a field says otherwise. Operators are lower case with a plain dash.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal


@dataclass(slots=True, eq=False)
class Node:
    start: int
    end: int

    def children(self) -> Iterator[Node]:
        names: tuple[str, ...] = self.__match_args__
        for name in names[2:]:
            field = getattr(self, name)
            if isinstance(field, Node):
                yield field
            elif type(field) is list:
                yield from (item for item in field if isinstance(item, Node))

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first, without recursion."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(list(node.children())))


class Statement(Node):
    __slots__ = ()


class Expression(Node):
    __slots__ = ()


# Types, attributes and parameters


@dataclass(slots=True, eq=False)
class TypeName(Node):
    """`[List[string][]]`. `name` is what stands between the outer brackets, less blanks and any assembly."""

    name: str


@dataclass(slots=True, eq=False)
class NamedArgument(Node):
    name: str
    value: Expression | None
    """None for a bare `Mandatory`, which means true."""


@dataclass(slots=True, eq=False)
class Attribute(Node):
    name: str
    positional: list[Expression]
    named: list[NamedArgument]


@dataclass(slots=True, eq=False)
class Parameter(Node):
    attributes: list[Attribute | TypeName]
    name: str
    default: Expression | None


@dataclass(slots=True, eq=False)
class ParamBlock(Node):
    """`param(...)` with the attributes before it, or the list that follows a function's name."""

    attributes: list[Attribute]
    parameters: list[Parameter]


# Blocks


@dataclass(slots=True, eq=False)
class Block(Node):
    statements: list[Statement]


@dataclass(slots=True, eq=False)
class NamedBlock(Node):
    name: Literal["begin", "process", "end", "clean", "dynamicparam"]
    body: Block


@dataclass(slots=True, eq=False)
class ScriptBlock(Expression):
    """`{ ... }` with its braces, a function's body, or a whole file.

    Statements outside any named block form an `end` block (`process` in a filter).
    """

    params: ParamBlock | None
    blocks: list[NamedBlock]


@dataclass(slots=True, eq=False)
class Using(Node):
    kind: Literal["namespace", "module", "assembly"]
    name: str


@dataclass(slots=True, eq=False)
class Requires(Node):
    """A `#requires` line; `text` is what follows that word."""

    text: str


@dataclass(slots=True, eq=False)
class Script(Node):
    requires: list[Requires]
    usings: list[Using]
    body: ScriptBlock


# Expressions


@dataclass(slots=True, eq=False)
class Number(Expression):
    value: int | float | Decimal
    type_name: str
    """Int32, Int64, Double, Decimal, Byte, SByte, Int16, UInt16, UInt32, UInt64 or BigInteger."""


@dataclass(slots=True, eq=False)
class String(Expression):
    """Text with nothing to expand, escapes resolved."""

    value: str
    bare: bool = False
    """Written without quotes: an argument, a command or member name, a key or a label."""
    desktop_value: str | None = None
    """The value in Windows PowerShell where that differs: it has no `e or `u{} escape."""


@dataclass(slots=True, eq=False)
class ExpandableString(Expression):
    """A string or bare word made of String, Variable and SubExpression parts."""

    parts: list[Expression]
    bare: bool = False


@dataclass(slots=True, eq=False)
class Variable(Expression):
    name: str
    qualifier: str | None = None
    """The scope or drive before the colon, in lower case: `using`, `env`, `script`."""
    splatted: bool = False


@dataclass(slots=True, eq=False)
class TypeLiteral(Expression):
    type: TypeName


@dataclass(slots=True, eq=False)
class Cast(Expression):
    type: TypeName
    operand: Expression


@dataclass(slots=True, eq=False)
class Attributed(Expression):
    attribute: Attribute
    operand: Expression


@dataclass(slots=True, eq=False)
class Unary(Expression):
    operator: str
    """`-`, `+`, `-not` (also for `!`), `-bnot`, `-join` or `-split`."""
    operand: Expression


@dataclass(slots=True, eq=False)
class Increment(Expression):
    target: Expression
    step: Literal[1, -1]
    postfix: bool


@dataclass(slots=True, eq=False)
class Binary(Expression):
    operator: str
    """As written, but for the `i` prefix, which is dropped: `+`, `..`, `??`, `-eq`, `-ceq`, `-and`."""
    left: Expression
    right: Expression


@dataclass(slots=True, eq=False)
class Ternary(Expression):
    condition: Expression
    if_true: Expression
    if_false: Expression


@dataclass(slots=True, eq=False)
class ArrayLiteral(Expression):
    """`a, b`, or `,a`."""

    items: list[Expression]


@dataclass(slots=True, eq=False)
class ArrayExpression(Expression):
    """`@( ... )`"""

    body: Block


@dataclass(slots=True, eq=False)
class SubExpression(Expression):
    """`$( ... )`"""

    body: Block


@dataclass(slots=True, eq=False)
class Paren(Expression):
    inner: Statement


@dataclass(slots=True, eq=False)
class HashEntry(Node):
    key: Expression
    value: Statement


@dataclass(slots=True, eq=False)
class HashLiteral(Expression):
    entries: list[HashEntry]


@dataclass(slots=True, eq=False)
class Member(Expression):
    target: Expression
    name: Expression
    static: bool
    null_conditional: bool


@dataclass(slots=True, eq=False)
class MethodCall(Expression):
    target: Expression
    name: Expression
    static: bool
    null_conditional: bool
    type_arguments: list[TypeName]
    arguments: list[Expression]


@dataclass(slots=True, eq=False)
class Index(Expression):
    target: Expression
    index: Expression
    null_conditional: bool


# Pipelines


@dataclass(slots=True, eq=False)
class Redirection(Node):
    stream: int
    """1 to 6, or 0 for `*`."""
    target: Expression | None
    """The file; None merges the stream into the output."""
    append: bool


@dataclass(slots=True, eq=False)
class CommandParameter(Node):
    """`-Name`, or `-Name:argument`. The end-of-parameters mark `--` has the name `-`."""

    name: str
    argument: Expression | None


@dataclass(slots=True, eq=False)
class Verbatim(Node):
    """What follows the stop-parsing mark `--%`."""

    text: str


@dataclass(slots=True, eq=False)
class Command(Node):
    """A call. InlineScript is one too, with its block among the elements."""

    name: Expression
    operator: Literal["&", "."] | None
    elements: list[Expression | CommandParameter | Verbatim]
    redirections: list[Redirection]


@dataclass(slots=True, eq=False)
class Pipeline(Statement):
    """An expression, commands, or an expression piped to commands."""

    head: Expression | None
    head_redirections: list[Redirection]
    commands: list[Command]


@dataclass(slots=True, eq=False)
class Chain(Statement):
    operator: Literal["&&", "||"]
    left: Pipeline | Chain
    right: Pipeline


@dataclass(slots=True, eq=False)
class Background(Statement):
    """A pipeline followed by `&`."""

    pipeline: Pipeline | Chain


# Statements


@dataclass(slots=True, eq=False)
class Assignment(Statement):
    target: Expression
    operator: str
    """`=`, `+=`, `-=`, `*=`, `/=`, `%=` or `??=`."""
    value: Statement


@dataclass(slots=True, eq=False)
class IfClause(Node):
    condition: Statement
    body: Block


@dataclass(slots=True, eq=False)
class If(Statement):
    clauses: list[IfClause]
    otherwise: Block | None


@dataclass(slots=True, eq=False)
class Loop(Statement):
    """A statement that `break` and `continue` steer."""

    label: str | None


@dataclass(slots=True, eq=False)
class While(Loop):
    condition: Statement
    body: Block


@dataclass(slots=True, eq=False)
class Do(Loop):
    body: Block
    until: bool
    condition: Statement


@dataclass(slots=True, eq=False)
class For(Loop):
    initializer: Statement | None
    condition: Statement | None
    iterator: Statement | None
    body: Block


@dataclass(slots=True, eq=False)
class ForEach(Loop):
    parallel: bool
    throttle: Expression | None
    variable: Variable
    subject: Statement
    body: Block


@dataclass(slots=True, eq=False)
class SwitchClause(Node):
    pattern: Expression | None
    """None for `default`."""
    body: Block


@dataclass(slots=True, eq=False)
class Switch(Loop):
    mode: Literal["exact", "wildcard", "regex"]
    case_sensitive: bool
    parallel: bool
    from_file: bool
    subject: Statement
    """With `from_file`, a pipeline that holds only the path."""
    clauses: list[SwitchClause]


@dataclass(slots=True, eq=False)
class Catch(Node):
    types: list[TypeName]
    body: Block


@dataclass(slots=True, eq=False)
class Try(Statement):
    body: Block
    catches: list[Catch]
    final: Block | None


@dataclass(slots=True, eq=False)
class Trap(Statement):
    type: TypeName | None
    body: Block


@dataclass(slots=True, eq=False)
class Jump(Statement):
    kind: Literal["break", "continue"]
    label: Expression | None


@dataclass(slots=True, eq=False)
class Return(Statement):
    value: Statement | None


@dataclass(slots=True, eq=False)
class Throw(Statement):
    value: Statement | None


@dataclass(slots=True, eq=False)
class Exit(Statement):
    value: Statement | None


@dataclass(slots=True, eq=False)
class Parallel(Statement):
    body: Block


@dataclass(slots=True, eq=False)
class Sequence(Statement):
    body: Block


@dataclass(slots=True, eq=False)
class Data(Statement):
    variable: str | None
    body: Block


# Definitions


@dataclass(slots=True, eq=False)
class FunctionDefinition(Statement):
    """Parameters written after the name are in `body.params`, the one child that lies before its parent."""

    kind: Literal["function", "filter", "workflow"]
    name: str
    """With any scope prefix, as in `global:Get-Thing`."""
    body: ScriptBlock


@dataclass(slots=True, eq=False)
class Configuration(Statement):
    """A Desired State Configuration block, which is parsed only to be refused by name."""

    name: Expression
    body: Block


@dataclass(slots=True, eq=False)
class PropertyDefinition(Node):
    attributes: list[Attribute | TypeName]
    static: bool
    hidden: bool
    name: str
    default: Expression | None


@dataclass(slots=True, eq=False)
class MethodDefinition(Node):
    """A method, or a constructor when it has its class's name. Its parameters are in `body.params`."""

    returns: TypeName | None
    static: bool
    hidden: bool
    name: str
    base_arguments: list[Expression] | None
    body: ScriptBlock


@dataclass(slots=True, eq=False)
class ClassDefinition(Statement):
    attributes: list[Attribute]
    name: str
    bases: list[TypeName]
    properties: list[PropertyDefinition]
    methods: list[MethodDefinition]


@dataclass(slots=True, eq=False)
class EnumMember(Node):
    name: str
    value: Expression | None


@dataclass(slots=True, eq=False)
class EnumDefinition(Statement):
    attributes: list[Attribute]
    name: str
    underlying: TypeName | None
    members: list[EnumMember]
