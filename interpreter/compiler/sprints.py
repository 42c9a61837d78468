"""The passes of a loop that only counts and compares Int32s, compiled once more with its variables in Python locals.

Such a pass calls nothing, so nothing can see that the scope is behind. A sprint runs whole passes, and gives up
the first that holds any surprise: an overflow, a fraction, the loop's end, a statement of another kind. It stores
the variables as they were before that pass, which the ordinary loop then runs. So a sprint knows no rule but the
arithmetic of small numbers, and raises no error. `interpreter.sprinting` has the two take turns.
"""

from __future__ import annotations

from grammar import nodes
from interpreter.compiler import assignments, expressions, operators
from interpreter.compiler.emitter import Emitter, tuple_of
from interpreter.values.scalars import INT32_MAX, INT32_MIN

_MOST_NODES = 200
_DEEPEST = 16
_GIVE_UP = "give_up()"


class _NotArithmeticError(Exception):
    pass


def with_sprints(items: str, node: nodes.While | nodes.Do | nodes.For | nodes.ForEach, g: Emitter) -> str | None:
    """What the loop must go through in place of the range `items`, if it can have sprints."""
    if g.resumable or g.in_inner_scope or g.unit.reads_success or not _is_small(node):
        return None
    try:
        return f"between_sprints({items}, {_Sprint(g).function(node)}, s)"
    except _NotArithmeticError:
        return None


def _is_small(node: nodes.Node) -> bool:
    level, count = [node], 0
    for _ in range(_DEEPEST):
        level = [child for parent in level for child in parent.children()]
        count += len(level)
        if count > _MOST_NODES:
            break
    return not level


class _Sprint:
    def __init__(self, outer: Emitter) -> None:
        self.g = outer.inner()
        self.names: dict[str, str] = {}
        """The local of each variable, by key."""
        self.assigned: dict[str, str] = {}

    def function(self, node: nodes.While | nodes.Do | nodes.For | nodes.ForEach) -> str:
        """Its function takes the scope and a range, and returns for how many of the items it ran a pass."""
        g, steps = self.g, [*self._opening(node), *self._block(node.body)]
        if not self.assigned:
            raise _NotArithmeticError
        changing = tuple_of(self.assigned.values())
        kept = tuple_of(f"kept_{name}" for name in self.assigned.values())
        stored = tuple_of(f"s[{key!r}]" for key in self.assigned)
        g.line(f"if not holds_integers(s, {tuple(self.names)}, {tuple(self.assigned)}): return 0")
        g.line(f"{tuple_of(self.names.values())} = {tuple_of(f's[{key!r}]' for key in self.names)}")
        with g.block("try"), g.block("for item in items"):
            for step in [f"{kept} = {changing}", *steps]:
                g.line(step)
        g.line(f"except ArithmeticError: {stored} = {kept}; return items.index(item)")
        g.line(f"{stored} = {changing}; return len(items)")
        return g.finish("q", "s, items")

    def _opening(self, node: nodes.While | nodes.Do | nodes.For | nodes.ForEach) -> list[str]:
        """What comes between two runs of the body."""
        if isinstance(node, nodes.ForEach):
            return [f"{self._target(node.variable)} = item"]
        steps = self._statement(node.iterator) if isinstance(node, nodes.For) and node.iterator else []
        if node.condition:
            ends_if = "" if isinstance(node, nodes.Do) and node.until else "not "
            steps.append(f"if {ends_if}{self._test(node.condition)}: {_GIVE_UP}")
        return steps

    def _block(self, body: nodes.Block) -> list[str]:
        return [step for node in body.statements for step in self._statement(node)]

    def _branch(self, header: str, body: nodes.Block) -> list[str]:
        """One that does more than arithmetic may be rare enough to leave to the ordinary loop."""
        before = dict(self.names), dict(self.assigned)
        try:
            steps = self._block(body) or ["pass"]
        except _NotArithmeticError:
            (self.names, self.assigned), steps = before, [_GIVE_UP]
        return [f"{header}:", *(f" {step}" for step in steps)]

    def _statement(self, node: nodes.Statement) -> list[str]:
        match expressions.sole_expression(node) or node:
            case nodes.Increment(target=variable, step=step):
                name = self._target(variable)
                return [f"{name} = {self._calculated('+', name, f'({step})')}"]
            case nodes.Assignment(target=variable, operator=operator, value=source):
                number, name = self._number(source), self._target(variable)
                return [f"{name} = {number if operator == '=' else self._calculated(operator[:-1], name, number)}"]
            case nodes.Jump(kind="continue", label=None):
                return ["continue"]
            case nodes.If(clauses=clauses, otherwise=otherwise):
                steps: list[str] = []
                for clause in clauses:
                    steps += self._branch(f"{'elif' if steps else 'if'} {self._test(clause.condition)}", clause.body)
                return steps + (self._branch("else", otherwise) if otherwise else [])
        raise _NotArithmeticError

    def _test(self, node: nodes.Node) -> str:
        """To Python as to PowerShell, a number is true unless it is zero."""
        match node := _bare(node):
            case nodes.Variable(name=name, qualifier=None) if name.lower() == "true":
                return "True"
            case nodes.Unary(operator="-not", operand=operand):
                return f"(not {self._test(operand)})"
            case nodes.Binary(operator="-and" | "-or" as operator, left=left, right=right):
                return f"({self._test(left)} {operator[1:]} {self._test(right)})"
            case nodes.Binary(operator=operator, left=left, right=right) if operator in operators.ORDER:
                return f"({self._number(left)} {operators.ORDER[operator]} {self._number(right)})"
        return self._number(node)

    def _number(self, node: nodes.Node) -> str:
        match _bare(node):
            case nodes.Number(type_name="Int32", value=number):
                return f"({number})"
            case nodes.Variable() as variable:
                key = self.g.unit.key(variable.name)
                if expressions.value(variable, self.g) == f"s[{key!r}]":
                    return self.names.setdefault(key, f"v{len(self.names)}")
            case nodes.Binary(operator=operator, left=left, right=right):
                return self._calculated(operator, self._number(left), self._number(right))
        raise _NotArithmeticError

    def _target(self, node: nodes.Expression) -> str:
        if not (isinstance(node, nodes.Variable) and assignments.is_plain_local(node, self.g)):
            raise _NotArithmeticError
        return self.assigned.setdefault(self.g.unit.key(node.name), self._number(node))

    def _calculated(self, operator: str, left: str, right: str) -> str:
        a, b = self.g.temp(), self.g.temp()
        if operator in ("+", "-", "*"):
            fits = f"{operators.is_small(f'({a} := {left} {operator} {right})')} or {INT32_MIN} <= {a} <= {INT32_MAX}"
            return f"({a} if {fits} else {_GIVE_UP})"
        if operator == "%":
            return f"({a} % {b} if ({a} := {left}) >= 0 and ({b} := {right}) > 0 else {_GIVE_UP})"
        if operator == "/":
            return f"({a} // {b} if ({b} := {right}) > 0 and ({a} := {left}) % {b} == 0 else {_GIVE_UP})"
        if operator in operators.BITWISE:
            return f"({left} {operators.BITWISE[operator]} {right})"
        raise _NotArithmeticError


def _bare(node: nodes.Node) -> nodes.Node:
    """The expression without its brackets."""
    inner = node.inner if isinstance(node, nodes.Paren) else node
    head = expressions.sole_expression(inner) if isinstance(inner, nodes.Statement) else None
    return _bare(head) if head else node
