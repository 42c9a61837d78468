"""What a builder's method is given, and how to look through it."""

from __future__ import annotations

from typing import Any, TypeVar, cast

from lark import Token

from grammar.fault import Fault

Children = list[Any]
"""A rule's tokens and nodes in order, without the terminals whose names start with an underscore."""

_Kind = TypeVar("_Kind")


def all_of(kind: type[_Kind], children: Children) -> list[_Kind]:
    return [child for child in children if isinstance(child, kind)]


def first_of(kind: type[_Kind], children: Children) -> _Kind | None:
    return next((child for child in children if isinstance(child, kind)), None)


def tokens_of(terminal: str, children: Children) -> Children:
    return [token for token in all_of(Token, children) if token.type == terminal]


def start_of(child: Any) -> int:
    return cast(int, child.start_pos if type(child) is Token else child.start)


def end_of(child: Any) -> int:
    return cast(int, child.end_pos if type(child) is Token else child.end)


def span(children: Children) -> tuple[int, int]:
    return start_of(children[0]), end_of(children[-1])


def fault_at(child: Any, message: str, remedy: str, code: str = "syntax") -> Fault:
    return Fault(start_of(child), end_of(child), message, remedy, code)
