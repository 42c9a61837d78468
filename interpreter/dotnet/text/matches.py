"""What a regular expression found: Match, Group, Capture and their collections.

They hold plain positions in the text's UTF-16 units, so that a checkpoint can keep them.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, ClassVar

from interpreter.dotnet.core import IENUMERABLE_OF, ILIST, STRING
from interpreter.dotnet.text.faults import out_of_range
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import net_error
from interpreter.patterns.regexes import Found, Pattern, compiled
from interpreter.utf16 import rejoin
from interpreter.values.arrays import Array
from interpreter.values.base import MISSING, Frozen

NAMESPACE = "System.Text.RegularExpressions"
Span = tuple[int, int]


class Capture(Frozen):
    saved: ClassVar[tuple[str, ...]] = ("text", "spans")
    has_identity = True

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __init__(self, text: str, spans: list[Span]) -> None:
        self.text = text
        self.spans = spans
        """Of each time that its group captured, the last being its own. None did if the group failed."""

    @property
    def span(self) -> Span:
        return self.spans[-1] if self.spans else (0, 0)

    def to_string(self) -> str:
        start, end = self.spans[-1] if self.spans else (0, 0)
        return self.text[start:end] if self.text.isascii() else rejoin(self.text[start:end])


class Group(Capture):
    saved = ("text", "spans", "name")

    def __init__(self, text: str, spans: list[Span], name: str) -> None:
        self.text = text
        self.spans = spans
        self.name = name


class Match(Group):
    name = "0"

    def __init__(self, pattern: Pattern, found: Found | None) -> None:
        self.pattern = pattern
        self.found = found
        self.text = found.string if found else ""
        self.spans = [found.span()] if found else []

    def state(self) -> Any:
        r"""Searching again from its own start finds the same groups, unless `\G` ties it to the matches before it."""
        pattern, found = self.pattern, self.found
        state = [pattern.source, pattern.options, pattern.seconds, self.text, found and self.span[pattern.backwards]]
        if found and pattern.is_chained:
            state += found.endpos if pattern.backwards else found.pos, self.span
        return state

    def load(self, state: Any) -> None:
        source, options, seconds, text, start, *chain = state
        pattern = compiled(source, options, seconds)
        if chain:
            origin, span = chain
            Match.__init__(self, pattern, _chain_from(pattern, text, origin)[span])
        else:
            Match.__init__(self, pattern, None if start is None else pattern.search(text, start))

    def group(self, key: int | str) -> Group:
        number = key if isinstance(key, int) else self.pattern.numbers.get(key, -1)
        if not number:
            return self
        if self.found is None or number not in self.pattern.names:
            return Group("", [], "")
        return Group(self.text, self.found.spans(self.pattern.indexes[number]), self.pattern.names[number])


@lru_cache(maxsize=1)
def _chain_from(pattern: Pattern, text: str, origin: int) -> dict[Span, Found]:
    """Kept, since a collection's matches are loaded one after another."""
    return {found.span(): found for found in pattern.find_all(text, origin)}


class Groups(Frozen):
    saved = ("match",)

    def __init__(self, match: Match) -> None:
        self.match = match

    def elements(self) -> list[Group]:
        return [self.match.group(number) for number in self.match.pattern.names] if self.match.found else [self.match]

    def element_at(self, index: Any) -> Any:
        return self.match.group(index) if type(index) is str or (type(index) is int and index >= 0) else MISSING


class Captures(Array):
    """A MatchCollection or a CaptureCollection."""

    def __init__(self, net_type: NetType, items: Iterable[Capture]) -> None:
        super().__init__(items)
        self.net_type = net_type


def _collection(name: str, python: type | None, element: NetType) -> NetType:
    made = define_type(f"{NAMESPACE}.{name}", python, interfaces=(ILIST, IENUMERABLE_OF.of_arguments(element)))
    made.prop("Count")(lambda collection: len(collection.elements()))
    made.lacks("IsReadOnly IsSynchronized SyncRoot")
    made.method("GetEnumerator")(_enumerator)
    return made


def _enumerator(collection: Groups | Captures) -> Any:
    from interpreter.dotnet.collections.enumerators import ListEnumerator

    return ListEnumerator(list(collection.elements()))


CAPTURE = define_type(f"{NAMESPACE}.Capture", Capture)
GROUP = define_type(f"{NAMESPACE}.Group", Group, base=CAPTURE)
MATCH = define_type(f"{NAMESPACE}.Match", Match, base=GROUP)
GROUPS = _collection("GroupCollection", Groups, GROUP)
MATCHES = _collection("MatchCollection", Captures, MATCH)
CAPTURES = _collection("CaptureCollection", None, CAPTURE)

CAPTURE.prop("Index")(lambda capture: capture.span[0])
CAPTURE.prop("Length")(lambda capture: capture.span[1] - capture.span[0])
CAPTURE.prop("Value")(Capture.to_string)
CAPTURE.prop("ValueSpan")(lambda capture: None)
GROUP.prop("Success")(lambda group: bool(group.spans))
GROUP.prop("Name")(lambda group: group.name)
MATCH.prop("Groups")(Groups)
MATCH.prop("Empty", static=True)(lambda: Match(compiled(""), None))
GROUPS.prop("Keys")(lambda groups: Array.of(STRING, [group.name for group in groups.elements()]))
GROUPS.prop("Values")(lambda groups: Array.of(GROUP, groups.elements()))


@GROUP.prop("Captures")
def captures_of(group: Group) -> Captures:
    earlier = [Capture(group.text, [span]) for span in group.spans[:-1]]
    return Captures(CAPTURES, [*earlier, group] if group.spans else ())


@MATCH.method("NextMatch")
def next_match(match: Match) -> Match:
    return Match(match.pattern, match.found and match.pattern.search_after(match.found))


@MATCH.method("Result")
def result(match: Match, replacement: str) -> str:
    if match.found is None:
        raise net_error("System.NotSupportedException", "Result cannot be called on a failed Match.")
    return match.pattern.expand(match.found, replacement)


@GROUPS.method("get_Item")
def group_by_number(groups: Groups, number: int) -> Group:
    return groups.match.group(number)


@GROUPS.method("get_Item")
def group_by_name(groups: Groups, name: str) -> Group:
    return groups.match.group(name)


@GROUPS.method("ContainsKey")
def has_group(groups: Groups, name: str) -> bool:
    return name in groups.match.pattern.numbers


@MATCHES.method("get_Item")
@CAPTURES.method("get_Item")
def capture_at(collection: Captures, index: int) -> Any:
    if not 0 <= index < len(collection):
        raise out_of_range("Specified argument was out of the range of valid values.", "i")
    return collection[index]
