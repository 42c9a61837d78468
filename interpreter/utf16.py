""".NET's view of a string: a row of UTF-16 units, in which a character past U+FFFF takes two places.

To work by position, take `units(text)`, use it as any Python string, and `rejoin` each piece of the result.
"""

from __future__ import annotations

import re
from collections.abc import Callable

WHITESPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
"""What Char.IsWhiteSpace accepts. Python's own idea also takes U+001C to U+001F."""

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_WORTH_REMEMBERING = 64
_MAX_REMEMBERED = 16

# By identity, so that a loop over the positions of a long string scans it once. Holding the string keeps its id taken.
_remembered: dict[int, tuple[str, str]] = {}


def _halves(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def units(text: str) -> str:
    """The text with one Python character for each unit."""
    if text.isascii():
        return text
    if len(text) < _WORTH_REMEMBERING:
        is_narrow = (
            len(text.encode("utf-16", "surrogatepass")) == 2 * len(text) + 2
        )  # It starts with a byte order mark.
        return text if is_narrow else _ASTRAL.sub(_halves, text)
    known = _remembered.get(id(text))
    if known is None:
        if len(_remembered) >= _MAX_REMEMBERED:
            _remembered.clear()
        known = _remembered[id(text)] = text, _ASTRAL.sub(_halves, text)
    return known[1]


def rejoin(text: str) -> str:
    """The text with each pair of surrogates as one character again. Use it wherever halves may have met."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
    return text


def length(text: str) -> int:
    return len(text) if text.isascii() else len(units(text))


def concat(left: str, right: str) -> str:
    """`left + right`, at no more cost than that unless two halves meet."""
    if "\udc00" <= right[:1] <= "\udfff" and "\ud800" <= left[-1:] <= "\udbff":
        return left[:-1] + rejoin(left[-1] + right[0]) + right[1:]
    return left + right


class _SimpleCase(dict[int, str]):
    """A table for `str.translate` that maps one character to one, as .NET does: ß has no capital."""

    def __init__(self, *changes: Callable[[str], str]) -> None:
        self.changes = changes

    def __missing__(self, code: int) -> str:
        changed = (change(chr(code)) for change in self.changes)
        self[code] = next((letter for letter in changed if len(letter) == 1), chr(code))
        return self[code]


_UPPER = _SimpleCase(str.upper, str.title)
_LOWER = _SimpleCase(str.lower)


def upper(text: str) -> str:
    # The table is slow, and needed only where Python makes several characters of one.
    changed = text.upper()
    return changed if len(changed) == len(text) else text.translate(_UPPER)


def lower(text: str) -> str:
    # Python also has a form of sigma for the end of a word, and .NET does not.
    changed = text.lower()
    return changed if len(changed) == len(text) and "\u03a3" not in text else text.translate(_LOWER)
