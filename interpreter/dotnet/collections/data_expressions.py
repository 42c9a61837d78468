"""The SQL-like expressions of DataTable.Select, DataTable.Compute, DataView.RowFilter and computed columns.

Each compiles to a function of a row. Null is None inside an expression, and makes whatever uses it null.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from interpreter.conversion import convert, to_bool, to_int, to_number, to_str
from interpreter.dotnet import core
from interpreter.dotnet.collections.comparers import order_keys
from interpreter.dotnet.collections.data_model import Column, Row, Table, data_error
from interpreter.dotnet.collections.db_null import DBNull
from interpreter.dotnet.names import require_type
from interpreter.dotnet.types import type_of
from interpreter.errors import PSError, unsupported
from interpreter.operators import arithmetic
from interpreter.operators.comparison import compare

Formula = Callable[[Any], Any]

MAX_NESTING = 100
TOKEN = re.compile(r"'(?:[^']|'')*'|\[[^\]]*\]?|`[^`]*`|#[^#]*#|\d*\.?\d+(?:[eE][-+]?\d+)?|\w+|<>|<=|>=|\S")
_ORDERS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC = {
    "+": arithmetic.add,
    "-": arithmetic.subtract,
    "*": arithmetic.multiply,
    "/": lambda left, right: arithmetic.divide(convert(left, core.DOUBLE) if isinstance(left, int) else left, right),
    "%": arithmetic.modulo,
}
_LEVELS = {"or": 1, "and": 2, **dict.fromkeys([*_ORDERS, "like", "in", "is", "not"], 4), "+": 5, "-": 5}
_LEVELS |= dict.fromkeys("*/%", 6)
_CONSTANTS = {"true": True, "false": False, "null": None}


def _strict(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: None if any(value is None for value in values) else function(*values)


_FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "len": (1, _strict(lambda text: len(to_str(text)))),
    "trim": (1, _strict(lambda text: to_str(text).strip())),
    "substring": (3, _strict(lambda text, start, count: to_str(text)[to_int(start) - 1 :][: to_int(count)])),
    "convert": (2, _strict(lambda value, name: convert(value, require_type(to_str(name))))),
    "isnull": (2, lambda value, other: other if value is None else value),
    "iif": (3, lambda test, yes, no: yes if to_bool(test) else no),
}


def _total(values: list[Any]) -> Any:
    return reduce(arithmetic.add, values, convert(0, core.INT64) if isinstance(values[0], int) else 0)


def _average(values: list[Any]) -> Any:
    if isinstance(values[0], int):
        return convert(int(sum(values) / len(values)), type_of(values[0]))
    return arithmetic.divide(_total(values), len(values))


def _extreme(pick: Callable[..., int]) -> Callable[[list[Any]], Any]:
    return lambda values: values[pick(range(len(values)), key=order_keys(values).__getitem__)]


_AGGREGATES = {"count": len, "sum": _total, "avg": _average, "min": _extreme(min), "max": _extreme(max)}


def cell(row: Row, column: Column) -> Any:
    value = row.get(column)
    return None if isinstance(value, DBNull) else value


class _Compiler:
    def __init__(self, table: Table, text: str, rows: Callable[[], Sequence[Row]]) -> None:
        self.table = table
        self.rows = rows
        self.tokens = TOKEN.findall(text)[::-1]
        self.depth = 0

    def peek(self) -> str:
        return str(self.tokens[-1].lower()) if self.tokens else ""

    def take(self, word: str) -> bool:
        return self.peek() == word and bool(self.tokens.pop())

    def expect(self, word: str) -> None:
        if not self.take(word):
            raise self.unexpected(f"'{word}'")

    def unexpected(self, wanted: str) -> PSError:
        found = f"'{self.tokens[-1]}'" if self.tokens else "the end"
        return data_error("SyntaxError", f"Syntax error: Expected {wanted} but found {found}.")

    def expression(self, above: int = 0) -> Formula:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise data_error("SyntaxError", f"Expression is too complex: it nests more than {MAX_NESTING} deep.")
        formula = self.operand()
        while _LEVELS.get(self.peek(), 0) > above:
            formula = self.operation(formula, self.tokens.pop().lower())
        self.depth -= 1
        return formula

    def operation(self, left: Formula, word: str) -> Formula:
        if word == "not":
            if self.peek() not in ("like", "in"):
                raise self.unexpected("LIKE or IN")
            return _apply(_strict(operator.not_), self.operation(left, self.tokens.pop().lower()))
        if word == "is":
            negated = self.take("not")
            self.expect("null")
            return lambda row: (left(row) is None) != negated
        if word == "in":
            return _apply(self.is_among, left, *self.arguments())
        right = self.expression(_LEVELS[word])
        if word in ("and", "or"):
            return _apply(lambda *sides: _logic(word == "or", sides), left, right)
        if word == "like":
            return _apply(_strict(self.is_like), left, right)
        if word in _ORDERS:
            return _apply(_strict(lambda a, b: _ORDERS[word](self.order(a, b), 0)), left, right)
        return _apply(_strict(_ARITHMETIC[word]), left, right)

    def order(self, left: Any, right: Any) -> int:
        if isinstance(left, str) and not isinstance(right, str):
            return -self.order(right, left)
        if isinstance(left, str):
            left, right = left.rstrip(" "), right.rstrip(" ")
        return compare(left, right, self.table.case_sensitive)

    def is_among(self, value: Any, *choices: Any) -> bool | None:
        return None if value is None else any(c is not None and self.order(value, c) == 0 for c in choices)

    def is_like(self, value: Any, given: Any) -> bool:
        pattern = to_str(given)
        inner = re.sub(r"^[*%]|(?<!\[)[*%]$", "", pattern)
        if re.search(r"(?<!\[)[*%]", inner):
            raise data_error("Evaluate", f"Error in Like operator: the string pattern '{pattern}' is invalid.")
        text, wanted = self.table.key_of((to_str(value).rstrip(" "), re.sub(r"\[(.)\]", r"\1", inner)))
        opens, closes = pattern.startswith(("*", "%")), pattern.endswith(("*", "%"))
        if opens:
            return bool(wanted in text if closes else text.endswith(wanted))
        return bool(text.startswith(wanted) if closes else text == wanted)

    def arguments(self) -> list[Formula]:
        self.expect("(")
        formulas = [self.expression()]
        while self.take(","):
            formulas.append(self.expression())
        self.expect(")")
        return formulas

    def operand(self) -> Formula:
        if self.take("not"):
            return _apply(_strict(lambda value: not to_bool(value)), self.expression(3))
        if self.take("-"):
            return _apply(_strict(arithmetic.negate), self.expression(6))
        if self.take("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if not re.match(r"\w|['\[`#.].", self.peek(), re.DOTALL):
            raise self.unexpected("an operand")
        token = self.tokens.pop()
        if self.peek() == "(":
            return self.call(token.lower())
        if token[0] in "'#.0123456789" or token.lower() in _CONSTANTS:
            value = _literal(token)
            return lambda _: value
        column = column_named(self.table, token)
        return lambda row: cell(_some(row, column), column)

    def call(self, name: str) -> Formula:
        if name not in _FUNCTIONS and name not in _AGGREGATES:
            raise unsupported(f"the function {name}() in a DataTable expression")
        arguments = self.arguments()
        count, function = _FUNCTIONS.get(name) or (1, _AGGREGATES[name])
        if len(arguments) != count:
            raise data_error("Evaluate", f"Invalid number of arguments: function {name}().")
        if name in _FUNCTIONS:
            return _apply(function, *arguments)

        def aggregate(_: Row | None) -> Any:
            values = [value for value in map(arguments[0], self.rows()) if value is not None]
            return function(values) if values or name == "count" else None

        return aggregate


def _apply(function: Callable[..., Any], *operands: Formula) -> Formula:
    return lambda row: function(*[operand(row) for operand in operands])


def _logic(decisive: bool, sides: Sequence[Any]) -> bool | None:
    """AND is decided by a false side and OR by a true one, even if the other is null."""
    if any(side is not None and to_bool(side) is decisive for side in sides):
        return decisive
    return None if None in sides else not decisive


def _literal(token: str) -> Any:
    if token[0] == "'":
        return token[1:-1].replace("''", "'")
    if token[0] == "#":
        return convert(token[1:-1], require_type("System.DateTime"))
    return _CONSTANTS[token.lower()] if token.lower() in _CONSTANTS else to_number(token)


def column_named(table: Table, token: str) -> Column:
    name = token[1:-1] if token[0] + token[-1] in ("[]", "``") else token
    column = table.find_column(name)
    if column is None:
        raise data_error("Evaluate", f"Cannot find column [{name}].")
    return column


def _some(row: Row | None, column: Column) -> Row:
    if row is None:
        raise data_error("Evaluate", f"Cannot evaluate. Expression '{column.name}' is not an aggregate.")
    return row


def compile_expression(table: Table, text: str, rows: Sequence[Row] | None = None) -> Formula:
    """Its aggregates are over `rows`, or over the whole table."""
    compiler = _Compiler(table, text, table.live_rows if rows is None else lambda: rows)
    formula = compiler.expression()
    if compiler.tokens:
        raise compiler.unexpected("an operator")
    return formula
