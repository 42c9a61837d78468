"""The language of `$filter`, and of the literals in keys and skip tokens."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from smaflow.web.odata import edm
from smaflow.web.odata.edm import Kind
from smaflow.web.odata.model import EntitySet, Order, Property
from smaflow.web.problems import Problem

MAX_LENGTH = 8_000
MAX_DEPTH = 12
"""Of operators and functions within one another. A chain of `and`, or of `or`, counts once."""
MAX_TERMS = 400

_GRAMMAR = r"""
?filter: all ("or" all)*            -> or
?all: test ("and" test)*            -> and
?test: term | term COMPARISON term  -> compare
?term: literal | NAME -> property | NAME "(" (filter ("," filter)*)? ")" -> call | "(" filter ")" | "not" term -> not
?literal: QUOTED | NUMBER | CONSTANT
values: value ("," value)*
value: [NAME "="] literal

COMPARISON.2: /(eq|ne|gt|ge|lt|le)\b/
CONSTANT.2: /(true|false|null)\b/i
QUOTED.3: /(guid|datetimeoffset|datetime)?'[^']*(''[^']*)*'/i
NUMBER: /-?[0-9]{1,18}[Ll]?/
NAME: /[A-Za-z_][\w.\/]*/
%ignore /\s+/
"""

_FUNCTIONS = {
    **dict.fromkeys(("substringof", "startswith", "endswith"), (2, Kind.BOOLEAN)),
    **dict.fromkeys(("tolower", "toupper"), (1, Kind.STRING)),
    "length": (1, Kind.INT32),
}
"""How many strings each takes, and what it gives."""


@dataclass(frozen=True)
class Constant:
    value: Any
    kind: Kind


@dataclass(frozen=True)
class Call:
    """An operator or a function. Text is compared without regard to case, and null equals only null."""

    name: str
    operands: Sequence[Expression]
    kind: Kind = Kind.BOOLEAN


Expression = Constant | Property | Call

EVERYTHING, NOTHING = Constant(True, Kind.BOOLEAN), Constant(False, Kind.BOOLEAN)


def parse_filter(text: str, entities: EntitySet) -> Expression:
    tree = _parse(text, "filter", "$filter")
    if (
        isinstance(tree, Tree)
        and sum(isinstance(each, Token) for node in tree.iter_subtrees() for each in node.children) > MAX_TERMS
    ):
        raise Problem(400, f"A $filter can have {MAX_TERMS} names, values and comparisons at most.")
    return _as(Kind.BOOLEAN, _build(tree, entities, 0), "$filter")


def parse_values(text: str, properties: Sequence[Property], subject: str) -> list[Any]:
    """One for each of the properties, in their order unless they are named."""
    pairs = [each.children for each in _parse(text, "values", subject).children]
    names = [each.name.lower() for each in properties]
    given = [name.lower() if name else expected for (name, _), expected in zip(pairs, names, strict=False)]
    if len(pairs) != len(names) or sorted(given) != sorted(names):
        raise Problem(400, f"{subject} needs a value for {' and for '.join(each.name for each in properties)}.")
    tokens = [pairs[given.index(name)][1] for name in names]
    constants = [_as(each.kind, _constant(token), each.name) for each, token in zip(properties, tokens, strict=True)]
    return [each.value for each in constants if isinstance(each, Constant)]


def all_of(terms: Iterable[Expression]) -> Expression:
    return _chain("and", terms, EVERYTHING)


def any_of(terms: Iterable[Expression]) -> Expression:
    return _chain("or", terms, NOTHING)


def terms_of(where: Expression) -> Sequence[Expression]:
    """Each of these holds for a row that passes."""
    return where.operands if isinstance(where, Call) and where.name == "and" else [where]


def equal(property: Property, value: Any) -> Expression:
    return Call("eq", (property, Constant(value, property.kind)))


def following(order: Sequence[Order], values: Sequence[Any]) -> Expression:
    """The rows that come after the one with these values. Nulls are least."""
    if not values:
        return EVERYTHING
    ties: list[Expression] = []
    ways: list[Expression] = []
    for (property, descending), value in zip(order, values, strict=True):
        beyond: Expression = Call("lt" if descending else "gt", (property, Constant(value, property.kind)))
        if value is None:
            beyond = NOTHING if descending else Call("not", (equal(property, None),))
        elif descending and property.nullable:
            beyond = any_of([beyond, equal(property, None)])
        ways.append(all_of([*ties, beyond]))
        ties.append(equal(property, value))
    return any_of(ways)


def _chain(name: str, terms: Iterable[Expression], neutral: Constant) -> Expression:
    flat = [
        each
        for term in terms
        for each in (term.operands if isinstance(term, Call) and term.name == name else [term])
        if each is not neutral
    ]
    return Call(name, flat) if len(flat) > 1 else flat[0] if flat else neutral


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=["filter", "values"])


def _parse(text: str, start: str, subject: str) -> Any:
    if len(text) > MAX_LENGTH:
        raise Problem(400, f"{subject} can have {MAX_LENGTH:,} characters at most.")
    try:
        return _parser().parse(text, start)
    except UnexpectedInput as error:
        is_cut_short = getattr(getattr(error, "token", None), "type", "") == "$END"
        place = error.pos_in_stream or 0
        where = "It ends too soon" if is_cut_short else f"The fault is at character {place + 1}: {text[place:][:30]}"
        raise Problem(400, f"{subject} is not OData that smaflow can read. {where}") from None


def _build(node: Any, entities: EntitySet, depth: int) -> Expression:
    while isinstance(node, Tree) and node.data in ("and", "or") and len(node.children) == 1:
        [node] = node.children
    if isinstance(node, Token):
        return _constant(node)
    if node.data == "property":
        return entities.find(node.children[0])
    if depth == MAX_DEPTH:
        raise Problem(400, f"A $filter can be nested {MAX_DEPTH} deep at most.")

    def build(child: Any) -> Expression:
        return _build(child, entities, depth + 1)

    if node.data == "compare":
        left, operator, right = node.children
        return _compare(str(operator), build(left), build(right))
    if node.data == "call":
        return _call(str(node.children[0]), [build(each) for each in node.children[1:]])
    terms = node.children if node.data == "not" else _chained(node)
    return Call(str(node.data), [_as(Kind.BOOLEAN, build(each), f"'{node.data}'") for each in terms])


def _chained(chain: Tree[Token]) -> list[Any]:
    """LINQ writes ((a or b) or c) or d."""
    terms, unread = [], list(reversed(chain.children))
    while unread:
        node = unread.pop()
        is_link = isinstance(node, Tree) and node.data in ("and", "or")
        if isinstance(node, Tree) and is_link and (node.data == chain.data or len(node.children) == 1):
            unread += reversed(node.children)
        else:
            terms.append(node)
    return terms


def _compare(operator: str, left: Expression, right: Expression) -> Expression:
    kind = right.kind if isinstance(left, Constant) and (left.value is None or left.kind is Kind.STRING) else left.kind
    return Call(operator, [_as(kind, each, f"'{operator}'") for each in (left, right)])


def _call(name: str, arguments: list[Expression]) -> Expression:
    if name not in _FUNCTIONS:
        raise Problem(400, f"The function '{name[:100]}' is not supported. These are: {', '.join(_FUNCTIONS)}.")
    count, kind = _FUNCTIONS[name]
    if len(arguments) != count:
        raise Problem(400, f"{name} takes {count} argument{'s' * (count > 1)}, not {len(arguments)}.")
    strings = [_as(Kind.STRING, each, name) for each in arguments]
    return strings[0] if kind is Kind.STRING else Call(name, strings, kind)  # Case makes no difference to anything.


def _as(kind: Kind, expression: Expression, user: str) -> Expression:
    """A plain string passes for a GUID or a time."""
    if isinstance(expression, Constant):
        if expression.value is None:
            return Constant(None, kind)
        if expression.kind is Kind.STRING and kind in (Kind.GUID, Kind.TIME):
            return _typed(kind, expression.value)
    if expression.kind.family is not kind.family:
        raise Problem(400, f"{user} needs {kind} here, not {expression.kind}.")
    return expression


def _constant(token: Token) -> Constant:
    if token.type == "NUMBER":
        return Constant(int(token.rstrip("Ll")), Kind.INT32)
    if token.type == "CONSTANT":
        return Constant({"true": True, "false": False}.get(token.lower()), Kind.BOOLEAN)
    prefix, _, rest = token.partition("'")
    return _typed({"": Kind.STRING, "guid": Kind.GUID}.get(prefix.lower(), Kind.TIME), rest[:-1].replace("''", "'"))


def _typed(kind: Kind, text: str) -> Constant:
    try:
        return Constant(edm.parse(kind, text), kind)
    except ValueError:
        raise Problem(400, f"'{text[:100]}' is not an {kind}.") from None
