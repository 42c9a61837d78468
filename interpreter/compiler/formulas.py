"""Int32 arithmetic on variables and literals, with one test for each variable in place of several for each operator.

The compiler works out how large the variables can be for no step to overflow and no remainder to meet a negative
number. Up to there the formula means the same in Python, and any other value goes to the ordinary code.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from grammar import nodes
from interpreter.compiler import expressions, operators
from interpreter.compiler.emitter import Emitter
from interpreter.values.scalars import INT32_MAX, INT32_MIN

_BOUNDS = [2**bits - 1 for bits in range(30, 13, -1)]
_MOST_OPERATORS = 12
_RANGES: dict[str, Callable[[int, int], int]] = {"+": int.__add__, "-": int.__sub__, "*": int.__mul__}


class _Term(NamedTuple):
    code: str
    least: int
    most: int


class _NoFormulaError(Exception):
    pass


class _UnsafeError(Exception):
    """It may be safe for smaller variables."""


def with_formula(node: nodes.Expression, g: Emitter, ordinary: Callable[[], str], *, worth: int = 2) -> str:
    """`ordinary` makes the code for all values. A formula needs `worth` operators to be quicker than that."""
    if not g.is_hot or g.has_formula:
        return ordinary()
    formula = _Formula(g)
    code = formula.safest_code(node)
    if code is None or formula.operators < worth:
        return ordinary()
    with g.setting(has_formula=True):
        return f"({code} if {formula.test()} else {ordinary()})"


class _Formula:
    def __init__(self, g: Emitter) -> None:
        self.g = g
        self.bound = self.operators = 0
        self.names: dict[str, str] = {}
        """The local of each variable, by key."""
        self.divisors: set[str] = set()

    def safest_code(self, node: nodes.Expression) -> str | None:
        for self.bound in _BOUNDS:
            self.operators = 0
            try:
                return self._whole(node)
            except _UnsafeError:
                continue
            except _NoFormulaError:
                break
        return None

    def test(self) -> str:
        """It reads only the scope's own variables, which can raise no error."""
        tests = (
            f"type({name} := s.get({key!r})) is int and {int(name in self.divisors)} <= {name} <= {self.bound}"
            for key, name in self.names.items()
        )
        return " and ".join(tests) or "True"

    def _whole(self, node: nodes.Expression) -> str:
        if isinstance(node, nodes.Binary) and node.operator in operators.ORDER:
            self.operators += 1
            return f"({self._term(node.left).code} {operators.ORDER[node.operator]} {self._term(node.right).code})"
        return self._term(node).code

    def _term(self, node: nodes.Node) -> _Term:
        match node := expressions.unbracketed(node):
            case nodes.Number(type_name="Int32", value=int(number)):
                return _Term(f"({number})", number, number)
            case nodes.Variable() if key := expressions.plain_key(node, self.g):
                if key not in self.names:
                    self.names[key] = self.g.temp()
                return _Term(self.names[key], 0, self.bound)
            case nodes.Binary(operator=operator, left=left, right=right) if self.operators < _MOST_OPERATORS:
                self.operators += 1
                return self._combined(operator, self._term(left), self._term(right))
        raise _NoFormulaError

    def _combined(self, operator: str, left: _Term, right: _Term) -> _Term:
        if operator in _RANGES:
            ends = [_RANGES[operator](*pair) for pair in product(left[1:], right[1:])]
            if min(ends) < INT32_MIN or max(ends) > INT32_MAX:
                raise _UnsafeError
            return _Term(f"({left.code} {operator} {right.code})", min(ends), max(ends))
        if left.least < 0 or right.least < 0:
            raise _NoFormulaError
        if operator == "%" and (right.least > 0 or right.code in self.names.values()):
            self.divisors.add(right.code)
            return _Term(f"({left.code} % {right.code})", 0, min(left.most, right.most - 1))
        if operator == "-band":
            return _Term(f"({left.code} & {right.code})", 0, min(left.most, right.most))
        if operator == "-shr":
            return _Term(f"({left.code} >> ({right.code} & 31))", 0, left.most)
        raise _NoFormulaError
