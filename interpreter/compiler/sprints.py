"""The passes of a loop that only works out numbers, compiled once more with its variables in Python locals.

Such a pass calls nothing and changes nothing but variables, so nothing can see that the scope is behind. A sprint runs
whole passes, and gives up the first that holds any surprise: an overflow, an element that is no Int32 or Double, the
loop's end, a statement of another kind. It stores the variables as they were before that pass, which the ordinary loop
then runs. So a sprint knows no rule but the arithmetic that Python shares with PowerShell, and raises no error.
`interpreter.sprinting` has the two take turns.
"""

from __future__ import annotations

import re

from grammar import nodes
from interpreter.compiler import assignments, expressions, members, operators, shortcuts
from interpreter.compiler.emitter import Emitter, tuple_of
from interpreter.values.scalars import INT32_MAX, INT32_MIN

Loop = nodes.While | nodes.Do | nodes.For | nodes.ForEach

_MOST_NODES = 300
_DEEPEST = 20
_GIVE_UP = "give_up()"
_DOUBLE, _COUNT = re.compile(r"\(-?[0-9]+\.[0-9]+\)"), re.compile(r"\([1-9][0-9]*\)")
"""Literals, as they are compiled."""


class _NotArithmeticError(Exception):
    pass


def with_sprints(items: str, node: Loop, g: Emitter) -> str | None:
    """What the loop must go through in place of `items`, if it can have sprints."""
    if g.resumable or g.in_inner_scope or g.unit.reads_success or not _is_small(node):
        return None
    try:
        return f"{g.unit.constant(f'Sprinter({_Sprint(node, g).function()})')}.leftovers({items}, s)"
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
    def __init__(self, loop: Loop, outer: Emitter) -> None:
        self.loop = loop
        self.g = outer.inner()
        self.g.is_hot = True
        self.names: dict[str, str] = {}
        """The local of each variable, by key."""
        self.assigned: dict[str, str] = {}
        reads = (part.target for part in loop.walk() if isinstance(part, nodes.Member | nodes.Index))
        self.containers = {self.g.unit.key(each.name) for each in reads if isinstance(each, nodes.Variable)}
        """The variables that are read from. All the others hold numbers."""
        self.has_doubles = any(isinstance(part, nodes.Number) and part.type_name == "Double" for part in loop.walk())

    def function(self) -> str:
        """It is an `interpreter.sprinting.Sprint`."""
        g, steps = self.g, [*self._opening(), *self._block(self.loop.body)]
        if not self.assigned:
            raise _NotArithmeticError
        changing = tuple_of(self.assigned.values())
        kept = tuple_of(f"kept_{name}" for name in self.assigned.values())
        stored = tuple_of(f"s[{key!r}]" for key in self.assigned)
        numbers, others = ([key for key in self.names if (key in self.containers) is each] for each in (False, True))
        are_own = [f"type({self.names[key]} := s.get({key!r})) in REAL" for key in numbers]
        are_own += [f"({self.names[key]} := s.get({key!r})) is not None" for key in others]
        with g.block(f"if not ({' and '.join([*are_own, *(f'{key!r} not in s.rules' for key in self.assigned)])})"):
            g.line(f"if not can_sprint(s, {tuple(numbers)}, {tuple(others)}, {tuple(self.assigned)}): return 0")
            g.line(f"{tuple_of(self.names.values())} = {tuple_of(f's[{key!r}]' for key in self.names)}")
        for key, name in self.assigned.items():
            g.line(f"typed_{name} = {key!r} in s.rules")
        with g.block("try"), g.block("for position in positions"):
            for step in [*(f"kept_{name} = {name}" for name in self.assigned.values()), *steps]:
                g.line(step)
        g.line(f"except SURPRISES: {stored} = {kept}; return position - positions.start")
        g.line(f"{stored} = {changing}; return len(positions)")
        return g.finish("q", "s, items, positions")

    def _opening(self) -> list[str]:
        """What comes between two runs of the body."""
        node = self.loop
        if isinstance(node, nodes.ForEach):
            item = "items[position]"
            return self._assignment(node.variable, item if self._is_container(node.variable) else self._checked(item))
        steps = self._statement(node.iterator) if isinstance(node, nodes.For) and node.iterator else []
        if node.condition:
            ends_if = "" if isinstance(node, nodes.Do) and node.until else "not "
            steps.append(f"if {ends_if}{self._test(node.condition)}: {_GIVE_UP}")
        return steps

    def _block(self, body: nodes.Block) -> list[str]:
        """What follows a `continue` may be as rare as a branch."""
        steps: list[str] = []
        for place, node in enumerate(body.statements):
            steps += self._statement(node)
            if any(isinstance(part, nodes.Jump) and part.kind == "continue" for part in node.walk()):
                return steps + self._or_give_up(nodes.Block(node.end, body.end, body.statements[place + 1 :]))
        return steps

    def _or_give_up(self, body: nodes.Block) -> list[str]:
        before = dict(self.names), dict(self.assigned)
        try:
            return self._block(body)
        except _NotArithmeticError:
            self.names, self.assigned = before
            return [_GIVE_UP]

    def _branch(self, header: str, body: nodes.Block) -> list[str]:
        """One that does more than arithmetic may be rare enough to leave to the ordinary loop."""
        return [f"{header}:", *(f" {step}" for step in self._or_give_up(body) or ["pass"])]

    def _statement(self, node: nodes.Statement) -> list[str]:
        match expressions.sole_expression(node) or node:
            case nodes.Increment(target=variable, step=step):
                return self._assignment(variable, self._calculated("+", self._number(variable), f"({step})"))
            case nodes.Assignment(target=variable, operator="=", value=source):
                is_container = self._is_container(variable)
                return self._assignment(variable, self._part(source) if is_container else self._number(source))
            case nodes.Assignment(target=variable, operator=operator, value=source):
                result = self._calculated(operator[:-1], self._number(variable), self._number(source))
                return self._assignment(variable, result)
            case nodes.Jump(kind="continue", label=None):
                return ["continue"]
            case nodes.If(clauses=clauses, otherwise=otherwise):
                steps: list[str] = []
                for clause in clauses:
                    steps += self._branch(f"{'elif' if steps else 'if'} {self._test(clause.condition)}", clause.body)
                return steps + (self._branch("else", otherwise) if otherwise else [])
        raise _NotArithmeticError

    def _assignment(self, node: nodes.Expression, value: str) -> list[str]:
        """A typed variable would convert the value, and a null may stand for no output."""
        if not (isinstance(node, nodes.Variable) and assignments.is_plain_local(node, self.g)):
            raise _NotArithmeticError
        name = self.assigned.setdefault(self.g.unit.key(node.name), self._variable(node))
        surprise = f"or {name} is None" if self._is_container(node) else f"and type({name}) is float"
        return [f"{name} = {value}", f"if typed_{name} {surprise}: {_GIVE_UP}"]

    def _test(self, node: nodes.Node) -> str:
        """To Python as to PowerShell, a number is true unless it is zero."""
        match node := expressions.unbracketed(node):
            case nodes.Variable(name=name, qualifier=None) if name.lower() == "true":
                return "True"
            case nodes.Unary(operator="-not", operand=operand):
                return f"(not {self._test(operand)})"
            case nodes.Binary(operator="-and" | "-or" as operator, left=left, right=right):
                return f"({self._test(left)} {operator[1:]} {self._test(right)})"
            case nodes.Binary(operator=operator, left=left, right=right) if operator in operators.ORDER:
                return f"({self._number(left)} {operators.ORDER[operator]} {self._number(right)})"
            case nodes.Member() | nodes.Index():
                t = self.g.temp()
                return f"({t} if type({t} := {self._part(node)}) is bool else {self._checked(t)})"
        return self._number(node)

    def _number(self, node: nodes.Node) -> str:
        match node := expressions.unbracketed(node):
            case nodes.Number(type_name="Int32" | "Double"):
                return expressions.value(node, self.g)
            case nodes.Variable() if not self._is_container(node):
                return self._variable(node)
            case nodes.Binary(operator=operator, left=left, right=right):
                return self._calculated(operator, self._number(left), self._number(right))
            case nodes.Member() | nodes.Index():
                return self._checked(self._part(node))
            case nodes.MethodCall(static=True, target=nodes.TypeLiteral() as owner, name=nodes.String(value=name)):
                shortcut = members.static_shortcut(owner, name, len(node.arguments), self.g)
                if shortcut and set(shortcut.classes.split()) <= {"int", "float"} and not node.type_arguments:
                    operands = [shortcuts.Operand(self._number(argument)) for argument in node.arguments]
                    return shortcuts.apply([shortcut], operands, _GIVE_UP, self.g)
        raise _NotArithmeticError

    def _checked(self, value: str) -> str:
        t = self.g.temp()
        return f"({t} if type({t} := {value}) is int or type({t}) is float else {_GIVE_UP})"

    def _part(self, node: nodes.Node) -> str:
        """A container, an element of a list, or a note property or entry that is there."""
        t = self.g.temp()
        match node := expressions.unbracketed(node):
            case nodes.Variable() if self._is_container(node):
                return self._variable(node)
            case nodes.Index(target=target, index=index, null_conditional=False):
                return f"({t} if isinstance({t} := {self._part(target)}, Array) else {_GIVE_UP})[{self._number(index)}]"
            case nodes.Member(target=target, name=nodes.String(value=name), static=False) if name.isidentifier():
                whole = self._part(target)
                if name.lower() in ("count", "length"):
                    return f"(len({t}) if type({t} := {whole}) is Array and not {t}.extended else {_GIVE_UP})"
                return f"({t}.values[{name.lower()!r}] if {members.is_record(t, whole)} else {_GIVE_UP})"
        raise _NotArithmeticError

    def _is_container(self, node: nodes.Node) -> bool:
        return isinstance(node, nodes.Variable) and self.g.unit.key(node.name) in self.containers

    def _variable(self, node: nodes.Variable) -> str:
        key = expressions.plain_key(node, self.g)
        if key is None:
            raise _NotArithmeticError
        return self.names.setdefault(key, f"v{len(self.names)}")

    def _calculated(self, operator: str, left: str, right: str) -> str:
        a, b = self.g.temp(), self.g.temp()
        if operator in ("+", "-", "*"):
            result = f"{left} {operator} {right}"
            if _DOUBLE.fullmatch(left) or _DOUBLE.fullmatch(right):
                return f"({result})"
            fits = f"{INT32_MIN} <= {a} <= {INT32_MAX}"
            if self.has_doubles and right not in ("(1)", "(-1)"):  # Python is slow to compare a float with an int.
                return f"({a} if type({a} := {result}) is float or {operators.is_small(a)} or {fits} else {_GIVE_UP})"
            is_small = operators.is_small(f"({a} := {result})")
            return f"({a} if {is_small} or type({a}) is float or {fits} else {_GIVE_UP})"
        if operator == "%" and _COUNT.fullmatch(right):
            return f"({a} % {right} if ({a} := {left}) > 0 or type({a}) is int and not {a} else {_GIVE_UP})"
        if operator == "%":
            is_plain = f"({b} := {right}) > 0 and (({a} := {left}) > 0 or type({a}) is int and not {a})"
            return f"({a} % {b} if {is_plain} else {_GIVE_UP})"
        if operator == "/":
            is_whole = f"type({a} := {left}) is type({b} := {right}) is int and not {a} % {b}"
            return f"(({a} // {b} if {b} > 0 else {_GIVE_UP}) if {is_whole} else {a} / {b})"
        if operator in operators.BITWISE:
            return f"({left} {operators.BITWISE[operator]} {right})"
        raise _NotArithmeticError
