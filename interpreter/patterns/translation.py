"""From .NET's dialect of regular expressions to that of the `regex` library.

The two look alike and differ in many corners: named groups are numbered last, `\\Z` and `\\z` trade places,
`[[:alpha:]]` and `a++` mean nothing. So every construct is read here and written out in a form that has one meaning.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, NoReturn

from interpreter.errors import net_error, unsupported
from interpreter.utf16 import rejoin, units

IGNORE_CASE, MULTILINE, EXPLICIT_CAPTURE, SINGLELINE, IGNORE_WHITESPACE = 1, 2, 4, 16, 32
RIGHT_TO_LEFT, ECMA_SCRIPT = 64, 256
MAX_NESTING = 60
MAX_CAPTURES = 5_000
"""The library takes a time that grows as a square to compile a run of empty groups."""
MAX_REPEATED = 500_000
"""The library keeps a copy of a construct for each time that it must repeat."""

_INLINE_OPTIONS = {"i": IGNORE_CASE, "m": MULTILINE, "n": EXPLICIT_CAPTURE, "s": SINGLELINE, "x": IGNORE_WHITESPACE}
_ANCHORS = {"A": r"\A", "b": r"\b", "B": r"\B", "G": r"\G", "z": r"\Z", "Z": "$"}
_CONTROLS = {"a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_CATEGORY = r"L[ultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|S[mcko]?|Z[slp]?|C[cfson]?"
_QUANTIFIER = r"[*+?]|\{([0-9]+)(?:,([0-9]*))?\}"
_NAMED = r"<(\w+)>|'(\w+)'"


class Translation(NamedTuple):
    pattern: str
    """Its groups are named `g` and a key of `groups`."""
    groups: dict[int, str]
    """The name of each group by its .NET number, in order. A group with no name has its number for one."""
    skips_after_empty: bool
    """Whether the library, which looks for a longer match where it found an empty one, could find what .NET skips."""
    balances: bool
    """Whether it has balancing groups, written `(?P<g1-g2>` or `(?P<-g2>`, which the library cannot run."""


class Piece(NamedTuple):
    text: str
    may_be_empty: bool = False
    copies: int = 0
    """How much longer its text would be with each counted repeat written out."""


def _combine(pieces: list[Piece], between: str, may_be_empty: bool) -> Piece:
    return Piece(between.join(piece.text for piece in pieces), may_be_empty, sum(piece.copies for piece in pieces))


def translate(source: str, options: int) -> Translation:
    """Two readings, since a group's number depends on those that follow it."""
    survey = _Reader(source, options, None)
    survey.whole()
    groups = {number: str(number) for number in sorted({0, *survey.numbers})}
    number = survey.unnamed
    for name in survey.names:
        while number in groups:
            number += 1
        groups[number] = name
    reader = _Reader(source, options, {name: number for number, name in groups.items()})
    whole = reader.whole()
    if whole.copies > MAX_REPEATED:
        raise unsupported(f"a count as high as that in the regular expression '{source}'", "Test the length apart.")
    skips = whole.may_be_empty and reader.prefers_less
    return Translation(whole.text, dict(sorted(groups.items())), skips, reader.balances)


def unescape(source: str) -> str:
    """Regex.Unescape"""
    reader, pieces = _Reader(source, 0, {}), []
    while found := reader.take(r"[^\\]+|\\"):
        pieces.append(reader.escaped_character() if found[0] == "\\" else found[0])
    return rejoin("".join(pieces))


@cache
def _expression(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.S)


def _literal(character: str) -> str:
    return character if character.isalnum() else f"\\u{ord(character):04x}"


class _Reader:
    def __init__(self, source: str, options: int, known: dict[str, int] | None) -> None:
        self.source = source
        self.text = units(source)
        self.at = 0
        self.options = options
        self.outer_case = options & IGNORE_CASE
        self.known = known
        """Each group's number by its name; None in the first reading."""
        self.known_numbers = set(known.values() if known else ())
        self.depth = 0
        self.captures = 0
        self.unnamed = 0
        self.numbers: set[int] = set()
        self.names: dict[str, None] = {}
        self.prefers_less = False
        self.balances = False

    def take(self, pattern: str) -> re.Match[str] | None:
        found = _expression(pattern).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def sees(self, *texts: str) -> bool:
        return self.text.startswith(texts, self.at)

    def next(self, at_end: str) -> str:
        if self.at == len(self.text):
            self.fail(at_end)
        self.at += 1
        return self.text[self.at - 1]

    def fail(self, reason: str) -> NoReturn:
        message = f"Invalid pattern '{self.source}' at offset {self.at}. {reason}"
        raise net_error("System.Text.RegularExpressions.RegexParseException", message, category="OperationStopped")

    def whole(self) -> Piece:
        piece = self.alternatives()
        if self.take(r"\)"):
            self.fail("Too many )'s.")
        return piece

    def alternatives(self) -> Piece:
        branches = [self.sequence()]
        while self.take(r"\|"):
            self.prefers_less = True
            branches.append(self.sequence())
        return _combine(branches, "|", any(branch.may_be_empty for branch in branches))

    def sequence(self) -> Piece:
        pieces = []
        self.skip_comments()
        while self.at < len(self.text) and not self.sees("|", ")"):
            if found := self.take(r"[0-9A-Za-z]+(?![*+?{(\s#])"):  # None of these letters can have a quantifier.
                pieces.append(self.cased(Piece(found[0])))
            elif found := self.take(r"\(\?([-+imnsxIMNSX]+)\)"):
                self.set_options(found[1])
            else:
                pieces.append(self.repeated(self.atom()))
            self.skip_comments()
        return _combine(pieces, "", all(piece.may_be_empty for piece in pieces))

    def skip_comments(self) -> None:
        blanks = r"|[ \t\n\f\r]+|#[^\n]*" if self.options & IGNORE_WHITESPACE else ""
        self.take(rf"(?:\(\?#[^)]*\){blanks})*")

    def set_options(self, letters: str) -> None:
        on = True
        for letter in letters.lower():
            if letter in "+-":
                on = letter == "+"
            else:
                self.options = self.options & ~_INLINE_OPTIONS[letter] | _INLINE_OPTIONS[letter] * on

    def repeated(self, atom: Piece) -> Piece:
        self.skip_comments()
        count = self.take(_QUANTIFIER)
        if count is None:
            return atom
        if any(len(bound) > 10 or int(bound) >= 2**31 for bound in count.groups() if bound):
            self.fail("Quantifier and capture group numbers must be less than or equal to Int32.MaxValue.")
        if count[2] and int(count[2]) < int(count[1]):
            self.fail("Illegal {x,y} with x > y.")
        self.skip_comments()
        lazy = bool(self.take(r"\?"))
        self.prefers_less |= lazy
        self.skip_comments()
        if nested := self.take(_QUANTIFIER):
            self.fail(f"Nested quantifier '{nested[0][0]}'.")
        optional = count[0] in "*?" or int(count[1] or 1) == 0
        text = f"(?:{atom.text})" if atom.may_be_empty else atom.text
        copies = atom.copies + (atom.copies + len(text)) * max(int(count[1] or 1) - 1, 0)
        return Piece(text + count[0] + "?" * lazy, atom.may_be_empty or optional, copies)

    def atom(self) -> Piece:
        if found := self.take(_QUANTIFIER):
            self.fail(f"Quantifier '{found[0][0]}' following nothing.")
        match character := self.next(""):
            case "(":
                return self.nested(self.group)
            case "[":
                return self.cased(self.character_class())
            case "\\":
                return self.escape()
            case ".":
                return Piece("(?s:.)" if self.options & SINGLELINE else ".")
            case "^" | "$":
                return Piece(f"(?m:{character})" if self.options & MULTILINE else character, True)
        return self.cased(Piece(_literal(character)))

    def cased(self, piece: Piece) -> Piece:
        """An inline option lasts to the end of its group, across `|`, so it is put on each atom that it governs."""
        if self.options & IGNORE_CASE == self.outer_case:
            return piece
        return piece._replace(text=f"(?{'-i' if self.outer_case else 'i'}:{piece.text})")

    def nested(self, read: Callable[[], Piece]) -> Piece:
        if self.depth == MAX_NESTING:
            raise unsupported(f"a regular expression that is nested more than {MAX_NESTING} deep")
        self.depth += 1
        options = self.options
        piece = read()
        self.options = options
        self.depth -= 1
        return piece

    def group(self) -> Piece:
        opening = self.opening()
        inside = self.alternatives()
        self.next("Not enough )'s.")
        asserts = opening.startswith(("(?=", "(?!", "(?<", "(?("))
        return Piece(f"{opening}{inside.text})", inside.may_be_empty or asserts, inside.copies)

    def opening(self) -> str:
        if not self.take(r"\?"):
            if self.options & EXPLICIT_CAPTURE:
                return "(?:"
            self.unnamed += 1
            return self.capture(str(self.unnamed))
        if found := self.take(r"[=!>]|<[=!]"):
            return f"(?{found[0]}"
        if found := self.take(r"([-+imnsxIMNSX]*):"):
            self.set_options(found[1])
            return "(?:"
        if found := self.take(_NAMED):
            return self.capture(found[1] or found[2])
        if self.take(r"\("):
            return self.condition()
        if found := self.take(r"[<'](\w*)-(\w+)[>']"):
            return self.balance(found[1], found[2])
        if self.take(r"[<']\w*"):
            self.fail("Invalid group name: Group names must begin with a word character.")
        self.take(".")
        return self.fail("Unrecognized grouping construct.")

    def capture(self, name: str) -> str:
        self.captures += 1
        if self.captures > MAX_CAPTURES:
            raise unsupported(f"a regular expression with over {MAX_CAPTURES:,} groups", "Write '(?:' for some '('.")
        if re.fullmatch(r"[0-9]{1,9}", name):
            if not int(name):
                self.fail("Capture number cannot be zero.")
            self.numbers.add(int(name))
        elif name[0].isdigit():
            self.fail("Invalid group name: Group names must begin with a word character.")
        else:
            self.names[name] = None
        return f"(?P<g{self.number_of(name)}>"

    def balance(self, pushed: str, popped: str) -> str:
        number = self.number_of(popped)
        if number is None:
            self.fail(f"Reference to undefined group name '{popped}'.")
        self.balances = True
        return f"{self.capture(pushed)[:-1] if pushed else '(?P<'}-g{number}>"

    def number_of(self, name: str) -> int | None:
        if self.known is None:
            return 1
        if re.fullmatch(r"[0-9]{1,9}", name):
            return int(name) if int(name) in self.known_numbers else None
        return self.known.get(name)

    def condition(self) -> str:
        start = self.at
        if (found := self.take(r"(\w+)\)")) and (number := self.number_of(found[1])):
            return f"(?(g{number})"
        self.at = start
        if self.sees("?=", "?!", "?<=", "?<!"):
            return "(?" + self.nested(self.group).text
        test = self.nested(self.alternatives)
        self.next("Not enough )'s.")
        return f"(?(?={test.text})"

    def escape(self) -> Piece:
        if found := self.take("[AbBGzZ]"):
            return Piece(_ANCHORS[found[0]], True)
        if shorthand := self.shorthand():
            return self.cased(Piece(shorthand))
        start = self.at
        if found := self.take(rf"k?(?:{_NAMED})|([1-9][0-9]*)"):
            name = found[1] or found[2] or found[3]
            if number := self.number_of(name):
                return self.cased(Piece(f"(?P=g{number})", True))
            if not found[3] or len(name) == 1:
                self.fail(
                    "Reference to undefined group " + (f"number {name}." if name.isdigit() else f"name '{name}'.")
                )
            self.at = start
        return self.cased(Piece(_literal(self.escaped_character())))

    def shorthand(self) -> str:
        """After a backslash: a class such as `d` or `p{Lu}`, if there is one."""
        if found := self.take(rf"[dDsSwW]|[pP]\{{(?:{_CATEGORY})\}}"):
            return "\\" + found[0]
        if found := self.take(r"([pP])\{Is([\w-]+)\}"):
            return f"\\{found[1]}{{Block={found[2]}}}"
        if found := self.take(r"[pP](?:\{([\w-]*)\})?"):
            self.fail(f"Unknown property '{found[1]}'." if found[1] else "Incomplete \\p{X} character escape.")
        return ""

    def escaped_character(self) -> str:
        if found := self.take(r"[0-7]{1,3}"):
            return chr(int(found[0], 8) & 0xFF)
        if found := self.take(r"x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}"):
            return chr(int(found[0][1:], 16))
        if found := self.take(r"c([@-_a-z])"):
            return chr(ord(found[1].upper()) - 64)
        character = self.next("Illegal \\ at end of pattern.")
        if character in "xu":
            self.fail("Insufficient or invalid hexadecimal digits.")
        if character not in _CONTROLS and (character.isalnum() or character == "_") and not self.options & ECMA_SCRIPT:
            self.fail(f"Unrecognized escape sequence \\{character}.")
        return _CONTROLS.get(character, character)

    def character_class(self) -> Piece:
        negation = "^" if self.take(r"\^") else ""
        members: list[str] = []
        while not (members and self.take(r"\]")):
            if members and self.take(r"-\["):
                removed = self.nested(self.character_class).text
                if self.next("Unterminated [] set.") != "]":
                    self.fail("A subtraction must be the last element in a character class.")
                return Piece(f"(?:(?!{removed})[{negation}{''.join(members)}])")
            members.append(self.class_member())
        return Piece(f"[{negation}{''.join(members)}]")

    def class_member(self) -> str:
        low = self.next("Unterminated [] set.")
        if low == "\\":
            if shorthand := self.shorthand():
                return shorthand
            low = self.escaped_character()
        if not self.take(r"-(?![\[\]]|\Z)"):
            return _literal(low)
        high = self.next("")
        if high == "\\":
            if shorthand := self.shorthand():
                self.fail(f"Cannot include class {shorthand[:2]} in character range.")
            high = self.escaped_character()
        if low > high:
            self.fail("[x-y] range in reverse order.")
        return f"{_literal(low)}-{_literal(high)}"
