"""What PowerShell reads beyond strict JSON, and the place of the fault in what it does not.

It takes comments, single quotes, bare keys, trailing commas, holes in arrays, and JavaScript's numbers.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from interpreter.errors import PSError, net_error
from interpreter.utf16 import rejoin

_GAP = re.compile(r"(?:\s+|//[^\r\n]*|/\*.*?\*/)*+", re.S)
_STRINGS = {quote: re.compile(rf"{quote}((?:[^{quote}\\]++|\\.)*+){quote}", re.S) for quote in "\"'"}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.S)
_ESCAPED = dict(zip("bfnrt\\/\"'", "\b\f\n\r\t\\/\"'", strict=True))
_BARE_KEY = re.compile(r"[\w$]+")
_WORD = re.compile(r"[\w.+-]+")
_WORDS = {"true": True, "false": False, "null": None, "undefined": None}
_REAL = re.compile(r"NaN|-?(?:Infinity|(?:[0-9]++\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)")
_MAX_DIGITS = 380


class LenientReader:
    def __init__(
        self,
        text: str,
        make_object: Callable[[dict[str, Any]], Any],
        make_integer: Callable[[str], Any],
        max_depth: int,
    ) -> None:
        self.text = text
        self.make_object = make_object
        self.make_integer = make_integer
        self.max_depth = max_depth
        self.at = int(text.startswith("\ufeff"))
        self.path: list[str] = []

    def read(self) -> Any:
        value = self._value() if self._peek() else None
        if extra := self._peek():
            raise self._fault(f"Additional text encountered after finished reading JSON content: {extra}.")
        return value

    def _peek(self) -> str:
        """The next character that is neither blank nor in a comment."""
        if gap := _GAP.match(self.text, self.at):
            self.at = gap.end()
        return self.text[self.at : self.at + 1]

    def _value(self) -> Any:
        first = self._peek()
        if first in _STRINGS:
            return self._string(first)
        if first not in ("[", "{"):
            return self._word(first)
        self.at += 1
        if len(self.path) >= self.max_depth:
            raise self._fault(f"The reader's MaxDepth of {self.max_depth} has been exceeded.")
        self.path.append("")
        value = self._array() if first == "[" else self._object()
        self.path.pop()
        self.at += 1
        return value

    def _array(self) -> list[Any]:
        items: list[Any] = []
        while (first := self._peek()) != "]":
            self.path[-1] = f"[{len(items)}]"
            items.append(None if first == "," else self._value())
            self._separator("]", "array")
        return items

    def _object(self) -> Any:
        members = {}
        while (first := self._peek()) != "}":
            key = self._string(first) if first in _STRINGS else self._bare_key(first)
            if (colon := self._peek()) != ":":
                raise self._fault(f"Invalid character after parsing property name. Expected ':' but got: {colon}.")
            self.at += 1
            self.path[-1] = f".{key}"
            members[key] = None if self._peek() == "," else self._value()
            self._separator("}", "object")
        return self.make_object(members)

    def _separator(self, closer: str, kind: str) -> None:
        following = self._peek()
        if following == ",":
            self.at += 1
        elif not following:
            raise self._fault(f"Unexpected end when deserializing {kind}.")
        elif following != closer:
            raise self._fault(f"After parsing a value an unexpected character was encountered: {following}.")

    def _bare_key(self, first: str) -> str:
        key = _BARE_KEY.match(self.text, self.at)
        if key is None:
            ended = "Unexpected end when deserializing object."
            raise self._fault(f"Invalid property identifier character: {first}." if first else ended)
        self.at = key.end()
        return key[0]

    def _string(self, quote: str) -> str:
        found = _STRINGS[quote].match(self.text, self.at)
        if found is None:
            self.at = len(self.text)
            raise self._fault(f"Unterminated string. Expected delimiter: {quote}.")

        def unescape(escape: re.Match[str]) -> str:
            if len(escape[1]) > 1:
                return chr(int(escape[1][1:], 16))
            if escape[1] not in _ESCAPED:
                self.at = found.start(1) + escape.end()
                raise self._fault(f"Bad JSON escape sequence: {escape[0]}.")
            return _ESCAPED[escape[1]]

        self.at = found.end()
        return rejoin(_ESCAPE.sub(unescape, found[1])) if "\\" in found[1] else found[1]

    def _word(self, first: str) -> Any:
        if not first:
            raise self._fault("Unexpected end of the text.")
        found = _WORD.match(self.text, self.at)
        word = found[0] if found else ""
        if word not in _WORDS and word not in ("NaN", "Infinity") and first not in "-.0123456789":
            raise self._fault(f"Unexpected character encountered while parsing value: {first}.")
        self.at += len(word)
        return _WORDS[word] if word in _WORDS else self._number(word)

    def _number(self, word: str) -> Any:
        if len(word) > _MAX_DIGITS:
            raise self._fault(f"A number has more than the limit of {_MAX_DIGITS} digits.")
        if re.match(r"0[0-9xX]", word):
            # Octal or hexadecimal, as the 64 bits of a signed number. So `089` and `01.5` are no numbers at all.
            is_valid = re.fullmatch(r"0[xX][0-9a-fA-F]+|0[0-7]+", word)
            if is_valid and (bits := int(word, 8 if word.isdigit() else 16)) < 2**64:
                return self.make_integer(str(bits - (bits >> 63 << 64)))
        elif re.fullmatch(r"-?[0-9]+", word):
            return self.make_integer(word)
        elif _REAL.fullmatch(word):
            return float(word)
        raise self._fault(f"Input string '{word}' is not a valid number.")

    def _fault(self, reason: str) -> PSError:
        line = self.text.count("\n", 0, self.at) + 1
        position = self.at - self.text.rfind("\n", 0, self.at) - 1
        line = line if self.at else 0  # Until something is read, PowerShell counts no line.
        place = f"Path '{''.join(self.path).removeprefix('.')}', line {line}, position {position}."
        return net_error("System.ArgumentException", f"Conversion from JSON failed with error: {reason} {place}")
