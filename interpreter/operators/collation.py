"""The order and equality of strings in English, as ICU has them.

Letters are compared first, then accents, then case. A key holds those three levels, with a zero byte between
them. The weight of an ASCII character is one byte; any other has that of the ASCII character that it follows,
and then a tail of high bytes.
"""

from __future__ import annotations

import unicodedata
from functools import cache

from interpreter import ambient
from interpreter.lazy import Memo

_ASCII_ORDER = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"
_CONTROLS = bytes([*range(9), *range(14, 32), 127])
_WEIGHTS = {character: weight for weight, character in enumerate(_ASCII_ORDER, len(_CONTROLS) + 1)}
_PRIMARY = bytes(_WEIGHTS.get(chr(code).lower()) or _CONTROLS.find(code) + 1 for code in range(256))
_CASES = bytes(3 if 65 <= code <= 90 else 1 for code in range(256))

_LONG, _HEAD = 1000, 32

_FOLLOWERS = {
    "\r": "\x85\u2028\u2029",
    "_": "‗",
    "-": "‐‒–—―",
    "!": "¡",
    "?": "¿",
    ".": "·",
    "'": "‘’‚‛‹›",
    '"': "“”„‟«»",
    "}": "‖§¶",
    "%": "‰†‡•‣‧",
    "`": "´",
    "^": "¯¨¸°©®",
    "+": "±÷×",
    ">": "¬",
    "|": "¦",
    "~": "¤¢",
    "$": "£¥€",
    "i": "ı",
    "n": "ŋ",
    "q": "ĸ",
    "t": "ŧ",
}
_PLACES = {character: (anchor, place) for anchor, run in _FOLLOWERS.items() for place, character in enumerate(run)}
_ANCHORS_BY_CATEGORY = {"C": "z", "L": "z", "M": "z", "N": "9", "P": "%", "S": "~", "Z": " "}
_ACCENT_ORDER = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304\u0335"
_SPELLED_OUT = {
    "ß": "s\u036fs",
    "æ": "a\u036fe",
    "œ": "o\u036fe",
    "ø": "o\u0338",
    "ł": "l\u0335",
    "đ": "d\u0335",
    "ð": "d\u036f",
    "ħ": "h\u0335",
    "ſ": "s\u036f",
    "ς": "σ",
    "й": "й",
}


def same_text(left: str, right: str, case_sensitive: bool = False) -> bool:
    if left == right:
        return True
    if len(left) > _LONG and _start_apart(left[:_HEAD], right[:_HEAD]):
        return False
    if not case_sensitive and left.lower() == right.lower():
        return True
    both = left + right
    if (both.isascii() and both.isprintable()) or _start_apart(left[:2], right[:2]):
        return False
    return text_key(left, case_sensitive) == text_key(right, case_sensitive)


def _start_apart(left: str, right: str) -> bool:
    """Whether the heads of two strings show that they differ, whatever follows."""
    both = left + right
    return left.lower() != right.lower() and both.isascii() and set(both.lower()) <= _WEIGHTS.keys()


def text_key(text: str, case_sensitive: bool = False) -> bytes:
    """What sorts strings in the culture's order, and is equal for strings that `-eq` finds equal."""
    ignored = _CONTROLS if text.isprintable() or not ambient.dialect().compares_control_characters else b"\0"
    if text.isascii():
        data = text.encode()
        letters = data.translate(_PRIMARY, ignored)
        return b"%b\0\0%b" % (letters, data.translate(_CASES, ignored)) if case_sensitive else letters
    parts = unicodedata.normalize("NFD", text).replace("и\u0306", "й").replace("И\u0306", "Й")  # a letter of its own
    if not parts.isprintable():
        parts = parts.translate(dict.fromkeys(ignored))
    key, accents = parts.translate(_LETTERS), parts.translate(_ACCENTS).rstrip("\1")
    if case_sensitive:
        return f"{key}\0{accents}\0{parts.translate(_CAPITALS)}".encode("latin-1")
    return (f"{key}\0{accents}" if accents else key).encode("latin-1")


def _level(level: int) -> Memo[int, str]:
    """A table for `str.translate`, which gives a character for each byte of the weight."""
    return Memo(lambda code: _weigh(chr(code))[level].decode("latin-1"))


_LETTERS, _ACCENTS, _CAPITALS = map(_level, range(3))


@cache
def _weigh(character: str) -> tuple[bytes, bytes, bytes]:
    """One character's weights at the three levels."""
    if character not in _PLACES and character > "\x7f":
        if unicodedata.category(character) in ("Cc", "Cf") or "\ufe00" <= character <= "\ufe0f":
            return b"", b"", b""
        if unicodedata.combining(character):
            place = _ACCENT_ORDER.find(character)
            return b"", bytes([place + 2]) if place >= 0 else _tail(ord(character)), b""
    lower = character.lower()
    case = b"\1" if lower == character else b"\3"
    if character.isascii():
        return character.encode().translate(_PRIMARY), b"\1", case
    spelled = _SPELLED_OUT.get(lower) or (lower if lower in _PLACES else unicodedata.normalize("NFKD", lower))
    if spelled != lower:
        parts = [_weigh(part) for part in spelled]
        # A variant, such as ² or ﬁ, differs as case does. Another width differs even where case is ignored.
        width = b"\x7f" * (lower != "\u3000" and unicodedata.east_asian_width(lower) in "FH")
        variant = bytes([case[0] + 1]) * sum(bool(p[2]) for p in parts)
        return b"".join(p[0] for p in parts), b"".join(p[1] for p in parts) + width, variant
    if lower.isdecimal():
        return _weigh(str(int(lower)))
    anchor, place = _PLACES.get(lower) or (_ANCHORS_BY_CATEGORY[unicodedata.category(lower)[0]], ord(lower))
    return bytes([_WEIGHTS[anchor]]) + _tail(place), b"\1", case


def _tail(place: int) -> bytes:
    return bytes([0x80 | place >> 14, 0x80 | place >> 7 & 0x7F, 0x80 | place & 0x7F])
