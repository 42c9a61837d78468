"""XPath 1.0's four kinds of value (a list of nodes, str, float, bool), with their conversions and functions."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from interpreter.dotnet.data.nodes import Attribute, Element, Instruction, Node
from interpreter.errors import PSError, net_error

_NUMBER = re.compile(r"\s*-?(?:[0-9]++\.?[0-9]*|\.[0-9]+)\s*")


def xpath_error(message: str) -> PSError:
    return net_error("System.Xml.XPath.XPathException", message)


def node_set(value: Any) -> list[Node]:
    if type(value) is not list:
        raise xpath_error("Expression must evaluate to a node-set.")
    return value


def string(value: Any) -> str:
    if type(value) is list:
        return str(value[0].text()) if value else ""
    if type(value) is bool:
        return str(value).lower()
    if type(value) is float:
        return str(int(value)) if value.is_integer() else f"{Decimal(repr(value)):f}"
    return str(value)


def number(value: Any) -> float:
    if type(value) is float or type(value) is bool:
        return float(value)
    text = value if type(value) is str else string(value)
    return float(text) if (text.isdigit() and text.isascii()) or _NUMBER.fullmatch(text) else math.nan


def boolean(value: Any) -> bool:
    return bool(value) and not (type(value) is float and math.isnan(value))


def _comparison(test: Callable[[Any, Any], bool], orders: bool) -> Callable[[Any, Any], bool]:
    def compare(left: Any, right: Any) -> bool:
        kinds = type(left), type(right)
        if bool in kinds and (list in kinds or not orders):
            return test(boolean(left), boolean(right))
        lefts = [node.text() for node in left] if kinds[0] is list else [left]
        rights = [node.text() for node in right] if kinds[1] is list else [right]
        if orders or float in kinds:
            lefts, rights = list(map(number, lefts)), list(map(number, rights))
        if len(lefts) == 1 == len(rights):
            return test(lefts[0], rights[0])
        return any(test(one, other) for one in lefts for other in rights)

    return compare


def _arithmetic(apply: Callable[[float, float], float]) -> Callable[[Any, Any], float]:
    return lambda left, right: apply(number(left), number(right))


def _divide(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "=": _comparison(operator.eq, False),
    "!=": _comparison(operator.ne, False),
    "<": _comparison(operator.lt, True),
    "<=": _comparison(operator.le, True),
    ">": _comparison(operator.gt, True),
    ">=": _comparison(operator.ge, True),
    "+": _arithmetic(operator.add),
    "-": _arithmetic(operator.sub),
    "*": _arithmetic(operator.mul),
    "div": _arithmetic(_divide),
    "mod": _arithmetic(lambda left, right: math.fmod(left, right) if right and math.isfinite(left) else math.nan),
}


def _whole(rounding: Callable[[float], int]) -> Callable[[float], float]:
    return lambda value: float(rounding(value)) if math.isfinite(value) else value


_round = _whole(lambda value: math.floor(value + 0.5))


def _substring(text: str, start: float, length: float = math.inf) -> str:
    first, end = _round(start), _round(start) + _round(length)
    return "".join(character for position, character in enumerate(text, 1) if first <= position < end)


def _translate(text: str, old: str, new: str) -> str:
    return text.translate({ord(old[index]): new[index : index + 1] for index in reversed(range(len(old)))})


def _name_part(part: str) -> Callable[[list[Node]], str]:
    return lambda found: (
        getattr(found[0], part) if found and isinstance(found[0], Element | Attribute | Instruction) else ""
    )


class Function(NamedTuple):
    apply: Callable[..., Any]
    parameters: tuple[Callable[[Any], Any], ...] = ()
    """What converts each argument."""
    optional: int = 0
    """How many may be left out. If that leaves none, the function gets the context node."""


FUNCTIONS = {
    "boolean": Function(bool, (boolean,)),
    "ceiling": Function(_whole(math.ceil), (number,)),
    "concat": Function(lambda *texts: "".join(texts), (string,) * 255, 253),
    "contains": Function(operator.contains, (string, string)),
    "count": Function(lambda found: float(len(found)), (node_set,)),
    "false": Function(lambda: False),
    "floor": Function(_whole(math.floor), (number,)),
    "local-name": Function(_name_part("local"), (node_set,), 1),
    "name": Function(_name_part("name"), (node_set,), 1),
    "namespace-uri": Function(_name_part("namespace"), (node_set,), 1),
    "normalize-space": Function(lambda text: re.sub(r"[ \t\r\n]+", " ", text).strip(" "), (string,), 1),
    "not": Function(operator.not_, (boolean,)),
    "number": Function(float, (number,), 1),
    "round": Function(_round, (number,)),
    "starts-with": Function(str.startswith, (string, string)),
    "string": Function(str, (string,), 1),
    "string-length": Function(lambda text: float(len(text)), (string,), 1),
    "substring": Function(_substring, (string, number, number), 1),
    "substring-after": Function(lambda text, mark: text.partition(mark)[2] if mark else text, (string, string)),
    "substring-before": Function(lambda text, mark: text[: max(text.find(mark), 0)], (string, string)),
    "sum": Function(lambda found: sum((number(node.text()) for node in found), 0.0), (node_set,)),
    "translate": Function(_translate, (string, string, string)),
    "true": Function(lambda: True),
}
