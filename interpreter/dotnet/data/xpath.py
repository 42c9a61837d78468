"""XPath 1.0, compiled to closures that run on our own nodes, so that editing between queries costs nothing."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from interpreter.dotnet.data import nodes
from interpreter.dotnet.data.nodes import Node
from interpreter.dotnet.data.xpath_steps import AXES, Expression, Step, follow, in_document_order, keep
from interpreter.dotnet.data.xpath_values import FUNCTIONS, OPERATORS, boolean, node_set, number, xpath_error
from interpreter.errors import PSError, unsupported

MAX_TOKENS = 2000

_NAME = r"[^\W\d][\w.\-]*"
_TOKEN = re.compile(rf"""\d+\.?\d*|\.\d+|"[^"]*"|'[^']*'|{_NAME}(?::(?:{_NAME}|\*))?|//|::|\.\.|[<>!]=|\S""")
_LEVELS = (("or",), ("and",), ("=", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "div", "mod"))
_NODE_TYPES: dict[str, tuple[type[Node], ...]] = {
    "node": (nodes.Container, nodes.Text, nodes.Attribute, nodes.Comment, nodes.Instruction),
    "text": (nodes.Text,),
    "comment": (nodes.Comment,),
    "processing-instruction": (nodes.Instruction,),
}
_NUMERIC = frozenset(
    "position last count sum number string-length floor ceiling round + - * div mod".split()  # noqa: SIM905
)
_ANYWHERE_BELOW = Step("descendant-or-self", list)


def evaluate(node: Node, expression: str, prefixes: dict[str, str] | None = None, only_first: bool = False) -> Any:
    """`only_first` lets a search end early, so that the nodes after the first may be missing."""
    return _compile(expression, None if prefixes is None else tuple(prefixes.items()), only_first)(node, 1, 1)


def select(node: Node, expression: str, prefixes: dict[str, str] | None = None, only_first: bool = False) -> list[Node]:
    return node_set(evaluate(node, expression, prefixes, only_first))


@lru_cache(maxsize=256)
def _compile(text: str, prefixes: tuple[tuple[str, str], ...] | None, only_first: bool) -> Expression:
    return _Compiler(text, None if prefixes is None else dict(prefixes), only_first).compile()


def _root(node: Node, *_: int) -> list[Node]:
    return [node, *node.ancestors()][-1:]


def _here(node: Node, *_: int) -> list[Node]:
    return [node]


def _constant(value: Any) -> Expression:
    return lambda *_: value


def _binary(operator: str, left: Expression, right: Expression) -> Expression:
    if operator == "or":
        return lambda *context: boolean(left(*context)) or boolean(right(*context))
    if operator == "and":
        return lambda *context: boolean(left(*context)) and boolean(right(*context))
    apply = OPERATORS[operator]
    return lambda node, position, size: apply(left(node, position, size), right(node, position, size))


class _Compiler:
    def __init__(self, text: str, prefixes: dict[str, str] | None, only_first: bool) -> None:
        self.text = text
        self.only_first = only_first
        self.prefixes = prefixes
        self.tokens = [*_TOKEN.findall(text), "", ""]
        self.at = 0
        if len(self.tokens) > MAX_TOKENS:
            raise xpath_error("The xpath query is too complex.")

    def compile(self) -> Expression:
        expression = self._expression()
        self._expect("")
        return expression

    def _take(self, *wanted: str) -> str:
        token = self.tokens[self.at]
        if token not in wanted:
            return ""
        self.at += 1
        return str(token)

    def _expect(self, token: str) -> None:
        if self.tokens[self.at] != token:
            raise self._invalid()
        self.at += 1

    def _invalid(self) -> PSError:
        return xpath_error(f"'{self.text}' has an invalid token.")

    def _expression(self, level: int = 0) -> Expression:
        if level == len(_LEVELS):
            return self._unary()
        left = self._expression(level + 1)
        while operator := self._take(*_LEVELS[level]):
            left = _binary(operator, left, self._expression(level + 1))
        return left

    def _unary(self) -> Expression:
        if self._take("-"):
            operand = self._unary()
            return lambda *context: -number(operand(*context))
        paths = [self._path()]
        while self._take("|"):
            paths.append(self._path())
        if len(paths) == 1:
            return paths[0]
        return lambda *context: in_document_order(node for path in paths for node in node_set(path(*context)))

    def _path(self) -> Expression:
        steps: list[Step] = []
        begin = first = self.at
        start = self._filter()
        if start is None and self.tokens[self.at] not in ("/", "//"):
            steps.append(self._step())
        elif start is None and self.tokens[self.at] == "/" and not re.match(r"[\w*@.]", self.tokens[self.at + 1]):
            self.at += 1
            return _root
        origin = start or (_here if steps else _root)
        while slash := self._take("/", "//"):
            first = self.at
            step = self._step()
            if slash == "//" and step.axis == "child" and not self._counts(first):
                step = step._replace(axis="descendant")
            elif slash == "//":
                steps.append(_ANYWHERE_BELOW)
            steps.append(step)
        is_whole_query = begin == 0 and not self.tokens[self.at]
        only_first = self.only_first and is_whole_query and not self._counts(first)
        if origin is _here:
            return lambda node, *_: follow([node], steps, only_first)
        return (lambda *context: follow(node_set(origin(*context)), steps, only_first)) if steps else origin

    def _counts(self, first: int) -> bool:
        """Whether the step just read may select by position, so that `//a[1]` is not `descendant::a[1]`."""
        tokens = self.tokens[first : self.at]
        compared = ("=", "!=", "<", "<=", ">", ">=")
        return any(
            token in _NUMERIC or (re.match(r"\.?\d", token) and before not in compared)
            for before, token in zip(tokens, tokens[1:])  # noqa: RUF007
        )

    def _filter(self) -> Expression | None:
        primary = self._primary()
        if primary is None or not (predicates := self._predicates()):
            return primary
        return lambda *context: keep(node_set(primary(*context)), predicates)

    def _primary(self) -> Expression | None:
        token = self.tokens[self.at]
        if self._take("("):
            inner = self._expression()
            self._expect(")")
            return inner
        if re.match(r"""\.?\d|["'].""", token, re.S):
            self.at += 1
            return _constant(token[1:-1] if token[0] in "\"'" else float(token))
        if self.tokens[self.at + 1] == "(" and token not in _NODE_TYPES and re.match(_NAME, token):
            self.at += 2
            return self._call(token)
        return None

    def _call(self, name: str) -> Expression:
        arguments: list[Expression] = []
        while not self._take(")"):
            if arguments:
                self._expect(",")
            arguments.append(self._expression())
        if name in ("position", "last") and not arguments:
            return lambda _, position, size: float(position if name == "position" else size)
        if name in ("id", "lang"):
            raise unsupported(f"the XPath function {name}()")
        if name not in FUNCTIONS:
            raise self._needs_context()
        apply, parameters, optional = FUNCTIONS[name]
        if not len(parameters) - optional <= len(arguments) <= len(parameters):
            raise xpath_error(f"Function '{name}' in '{self.text}' has an invalid number of arguments.")
        pairs = list(zip(parameters, arguments or [_here]))
        return lambda *context: apply(*[convert(argument(*context)) for convert, argument in pairs])

    def _needs_context(self) -> PSError:
        return xpath_error(
            "Namespace Manager or XsltContext needed. This query has a prefix, variable, or user-defined function."
        )

    def _predicates(self) -> list[Expression]:
        predicates = []
        while self._take("["):
            predicates.append(self._text_match() or self._expression())
            self._expect("]")
        return predicates

    def _text_match(self) -> Expression | None:
        """A short cut for the commonest predicates, `[@name='text']` and `[name='text']`."""
        of_attribute = self.tokens[self.at] == "@"
        name, equals, literal, closer = [*self.tokens[self.at + of_attribute :], "", ""][:4]
        if (equals, closer) != ("=", "]") or not re.fullmatch(_NAME, name) or not re.match("[\"'].", literal, re.S):
            return None
        self.at += of_attribute + 3
        kind, text = nodes.Attribute if of_attribute else nodes.Element, literal[1:-1]

        def matches(node: Node, position: int, size: int) -> bool:
            for each in node.attributes if of_attribute else node.children:
                if each.name == name and type(each) is kind and each.text() == text and not each.namespace:
                    return True
            return False

        return matches

    def _step(self) -> Step:
        if dots := self._take(".", ".."):
            return Step("self" if dots == "." else "parent", list)
        axis = "attribute" if self._take("@") else "child"
        if self.tokens[self.at + 1] == "::":
            axis = self.tokens[self.at]
            if axis not in AXES:
                raise unsupported("the namespace axis of XPath") if axis == "namespace" else self._invalid()
            self.at += 2
        test = self._test(nodes.Attribute if axis == "attribute" else nodes.Element)
        numbered = re.fullmatch(r"\[ ([0-9]{1,9}) \]", " ".join(self.tokens[self.at : self.at + 3]))
        return Step(axis, test, self._predicates(), int(numbered[1]) if numbered else None)

    def _test(self, kind: type[Node]) -> Callable[[Iterable[Node]], list[Node]]:
        token = self.tokens[self.at]
        if not re.match(rf"\*|{_NAME}", token):
            raise xpath_error("Expression must evaluate to a node-set.")
        self.at += 1
        if token in _NODE_TYPES and self._take("("):
            kinds, target = _NODE_TYPES[token], self._take(self.tokens[self.at]) if self.tokens[self.at] != ")" else ""
            self._expect(")")
            return lambda found: [node for node in found if isinstance(node, kinds) and target[1:-1] in ("", node.name)]
        prefix, _, local = token.rpartition(":")
        namespace = self._namespace(prefix)
        if local == "*":
            return lambda found: [
                node for node in found if type(node) is kind and (node.namespace == namespace or not prefix)
            ]
        return lambda found: [
            node for node in found if node.local == local and type(node) is kind and node.namespace == namespace
        ]

    def _namespace(self, prefix: str) -> str:
        if prefix in nodes.BUILT_IN_PREFIXES:
            return nodes.BUILT_IN_PREFIXES[prefix]
        if self.prefixes is None:
            raise self._needs_context()
        if prefix not in self.prefixes:
            raise xpath_error(f"Namespace prefix '{prefix}' is not defined.")
        return self.prefixes[prefix]
