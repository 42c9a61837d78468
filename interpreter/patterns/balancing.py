"""A small backtracking engine for patterns with balancing groups, which the `regex` library cannot run.

It reads a translated pattern, keeps a stack of captures for each group, and leaves each atom to the library.
"""

from __future__ import annotations

import re
from time import monotonic
from typing import Any

import regex

_TOKEN = re.compile(
    r"""(?x) \(\?P=g\d+\) | \(\?P<[-g\d]+> | \(\?\(g\d+\) | \(\?(?=\() | \(\?(?:-?[ims]?:|<?[=!]|>)
    | (?:[*+?]|\{[\d,]+\})\?? | \[[^\]]*\] | \\u.... | \\[pP]\{[^}]*\} | \\. | ."""
)
_FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL}
_COUNTS = {"*": "0,", "+": "1,", "?": "0,1"}
_STEPS_BETWEEN_CHECKS = 4096

Span = tuple[int, int]
Node = tuple[Any, ...]
"""A kind, and what that kind needs."""
Stacks = dict[int, Any]
"""Each group's captures, as a linked list with the latest first. Replaced and never changed."""


class Found:
    """As much of the library's match as `regexes` uses."""

    def __init__(self, string: str, stacks: Stacks) -> None:
        self.string = string
        self.stacks = stacks

    def spans(self, index: int) -> list[Span]:
        spans, link = [], self.stacks.get(index)
        while link:
            span, link = link
            spans.append(span)
        return spans[::-1]

    def span(self) -> Span:
        return self.spans(0)[0]

    def start(self) -> int:
        return self.span()[0]

    def end(self) -> int:
        return self.span()[1]

    def __getitem__(self, index: int) -> str | None:
        link = self.stacks.get(index)
        return self.string[slice(*link[0])] if link else None


class Engine:
    def __init__(self, pattern: str, flags: int) -> None:
        self.groupindex = {f"g{number}": int(number) for number in re.findall(r"\(\?P<g(\d+)", pattern)}
        self._tokens = [")", *reversed(_TOKEN.findall(pattern))]
        if flags & regex.REVERSE or r"\G" in self._tokens:
            raise regex.error(r"balancing groups with \G or RightToLeft")
        self._root = "open", 0, None, ("any", self._branches(flags))

    def _branches(self, flags: int) -> list[list[Node]]:
        """Up to the closing parenthesis."""
        branches: list[list[Node]] = [[]]
        while (token := self._tokens.pop()) != ")":
            if token == "|":
                branches.append([])
            elif token[0] in "*+?{":
                least, comma, most = _COUNTS.get(token[0], token.strip("{}?")).partition(",")
                limit = int(most) if most else None if comma else int(least)
                branches[-1][-1] = "repeat", branches[-1][-1], int(least), limit, token[1:].endswith("?"), 0, -1
            else:
                branches[-1].append(self._node(token, flags))
        return branches

    def _node(self, token: str, flags: int) -> Node:
        if token.startswith("(?<"):
            return self._look_behind(token, flags)
        if token[0] != "(":
            return "atom", regex.compile(token, flags).match
        if token.startswith("(?P="):
            return "again", int(token[5:-1]), flags
        if token == "(?" or token.startswith("(?("):
            test = self._node(self._tokens.pop(), flags) if token == "(?" else ("captured", int(token[4:-1]))
            return "if", test, *[*self._branches(flags), []][:2]
        if flag := _FLAGS.get(token[-2], 0) * token.endswith(":"):
            flags = flags & ~flag if "-" in token else flags | flag
        inside = "any", self._branches(flags)
        if token.startswith("(?P<"):
            pushed, _, popped = token[4:-1].replace("g", "").partition("-")
            return "open", int(pushed) if pushed else None, int(popped) if popped else None, inside
        return inside if token.endswith(":") else ("once", token[2], inside)

    def _look_behind(self, text: str, flags: int) -> Node:
        while text.count("(") > text.count(")"):
            text += self._tokens.pop()
        if "(?P" in text or "(?(g" in text:
            raise regex.error("balancing groups with a group inside a look-behind")
        return "atom", regex.compile(text, flags).match

    def search(
        self, text: str, start: int | None, _: None, shared: bool, partial: bool, seconds: float
    ) -> Found | None:
        deadline = monotonic() + seconds
        for at in range(start or 0, len(text) + 1):
            if reached := _run(self._root, text, at, {}, deadline):
                return Found(text, reached[1])
        return None


def _then(nodes: list[Node], rest: Any) -> Any:
    for node in reversed(nodes):
        rest = node, rest
    return rest


def _run(root: Node, text: str, start: int, stacks: Stacks, deadline: float) -> tuple[int, Stacks] | None:
    """Where a match from `start` ends, and its captures. What is left to match is a linked list of nodes."""
    ways: list[tuple[Any, int, Stacks]] = [((root, None), start, stacks)]
    steps = 0
    while ways:
        if steps % _STEPS_BETWEEN_CHECKS == 0 and monotonic() > deadline:
            raise TimeoutError
        steps += 1
        left, at, stacks = ways.pop()
        if left is None:
            return at, stacks
        node, rest = left
        match node:
            case "atom", match:
                if found := match(text, at):
                    ways.append((rest, found.end(), stacks))
            case "any", branches:
                ways += [(_then(branch, rest), at, stacks) for branch in reversed(branches)]
            case "repeat", body, least, most, lazy, count, last_at:
                more = _then([body, ("repeat", body, least, most, lazy, count + 1, at)], rest)
                options = [more] if count < least else [rest] if count == most or at == last_at else [rest, more]
                ways += [(option, at, stacks) for option in (options[::-1] if lazy else options)]
            case "open", pushed, popped, body:
                ways.append((_then([body, ("close", pushed, popped, at)], rest), at, stacks))
            case "close", pushed, popped, opened:
                if popped is None or stacks.get(popped):
                    ways.append((rest, at, _captured(stacks, pushed, popped, (opened, at))))
            case "captured", index:
                if stacks.get(index):
                    ways.append((rest, at, stacks))
            case "again", index, flags:
                earlier = Found(text, stacks)[index]
                if earlier is not None and (found := regex.compile(regex.escape(earlier), flags).match(text, at)):
                    ways.append((rest, found.end(), stacks))
            case "if", test, yes, no:
                reached = _run(test, text, at, stacks, deadline)
                ways.append((_then(yes, rest), at, reached[1]) if reached else (_then(no, rest), at, stacks))
            case "once", how, body:
                reached = _run(body, text, at, stacks, deadline)
                if reached and how != "!":
                    ways.append((rest, reached[0] if how == ">" else at, reached[1]))
                elif not reached and how == "!":
                    ways.append((rest, at, stacks))
    return None


def _captured(stacks: Stacks, pushed: int | None, popped: int | None, span: Span) -> Stacks:
    """A balancing group captures what lies between the capture that it removes and itself."""
    stacks = dict(stacks)
    if popped is not None:
        (_, end), stacks[popped] = stacks[popped]
        span = min(end, span[0]), span[0]
    if pushed is not None:
        stacks[pushed] = span, stacks.get(pushed)
    return stacks
