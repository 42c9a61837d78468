"""Regular expressions that find, replace and split as .NET's do.

They run on UTF-16 units: `search` and `find_all` take `units(text)`, and the other methods ordinary text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import islice
from typing import Any, TypeVar

import regex

from interpreter import ambient
from interpreter.cancellation import Cancellation
from interpreter.errors import net_error, unsupported
from interpreter.patterns.translation import ECMA_SCRIPT, IGNORE_CASE, RIGHT_TO_LEFT, Translation, translate
from interpreter.utf16 import rejoin, units
from interpreter.values.tables import Hashtable

T = TypeVar("T")
Found = regex.Match[str]

MAX_SECONDS = 60.0
_FIRST_TRY = 0.1
_SHORT = 200
_LIBRARY_FLAGS = {IGNORE_CASE: regex.IGNORECASE, RIGHT_TO_LEFT: regex.REVERSE, ECMA_SCRIPT: regex.ASCII}
_SUBSTITUTION = re.compile(r"\$(?:([0-9]{1,9})(?![0-9])|\{(\w+)\}|([$&`'+_]))")
_AROUND: dict[str, Callable[[Found], str]] = {
    "`": lambda found: found.string[: found.start()],
    "'": lambda found: found.string[found.end() :],
    "_": lambda found: found.string,
}


def _engine(translation: Translation, flags: int) -> Any:
    if not translation.balances:
        return regex.compile(translation.pattern, flags, cache_pattern=False)
    from interpreter.patterns.balancing import Engine

    return Engine(translation.pattern, flags)


class Pattern:
    def __init__(self, source: str, options: int, seconds: float) -> None:
        translation = translate(source, options)
        flags = sum(flag for option, flag in _LIBRARY_FLAGS.items() if options & option)
        try:
            # Its methods are called with positional arguments, since keywords double the cost of a short match.
            self.engine: Any = _engine(translation, flags | regex.VERSION0)
        except regex.error as error:
            raise unsupported(
                f"the regular expression '{source}' ({error.args[0].partition(' at position')[0]})"
            ) from None
        self.source = source
        self.options = options
        self.seconds = seconds
        self.first_try = min(seconds, _FIRST_TRY)
        self.backwards = bool(options & RIGHT_TO_LEFT)
        self.one_by_one = translation.skips_after_empty or translation.balances
        """Whether matches must be searched for one by one."""
        self.is_chained = r"\G" in source and not translation.balances
        """Whether a match may depend on where the one before it ended."""
        self.names = translation.groups
        """Each group's name by its number."""
        self.numbers = {name: number for number, name in self.names.items()}
        self.indexes = {number: number and self.engine.groupindex[f"g{number}"] for number in self.names}
        """The library's index of each group, by its number."""
        # PowerShell lists $Matches with the highest number first.
        keys = [(number if name.isdigit() else name, self.indexes[number]) for number, name in self.names.items()][::-1]
        self._keys = {Hashtable().fold(key): key for key, _ in keys}
        self._key_indexes = [(Hashtable().fold(key), index) for key, index in keys]

    def _in_background(self, attempt: Callable[..., T], *arguments: Any) -> T:
        """The library cannot be interrupted, so a slow search is tried again on a thread that a stop can abandon.

        After its arguments, `attempt` takes whether to let other threads run meanwhile, and its seconds.
        """
        from concurrent.futures import Future
        from threading import Event, Thread

        outcome: Future[T] = Future()
        ended = Event()

        def run() -> None:
            try:
                outcome.set_result(attempt(*arguments, True, self.seconds))
            except Exception as error:
                outcome.set_exception(error)
            ended.set()

        session = ambient.current()
        with (session.cancel if session else Cancellation()).on_cancel(ended.set):
            Thread(target=run, name="slow regex", daemon=True).start()
            ended.wait()
        try:
            return outcome.result()
        except TimeoutError:
            message = (
                "The Regex engine has timed out while trying to match a pattern to an input string. "
                f"'{self.source}' ran for {self.seconds:g} seconds: look for nested quantifiers in it."
            )
            raise net_error("System.Text.RegularExpressions.RegexMatchTimeoutException", message) from None

    def search(self, text: str, start: int | None = None) -> Found | None:
        low, high = (None, start) if self.backwards else (start, None)
        try:
            found: Found | None = self.engine.search(text, low, high, False, False, self.first_try)
        except TimeoutError:
            found = self._in_background(self._search, text, low, high)
        return found

    def _search(self, text: str, low: int | None, high: int | None, shared: bool, seconds: float) -> Found | None:
        return self.engine.search(text, low, high, shared, False, seconds)  # type: ignore[no-any-return]

    def search_after(self, found: Found) -> Found | None:
        step = found.start() == found.end()
        start = found.start() - step if self.backwards else found.end() + step
        return self.search(found.string, start) if 0 <= start <= len(found.string) else None

    def find_all(self, text: str, start: int | None = None, most: int | None = None) -> list[Found]:
        """In the order in which they are found."""
        if self.one_by_one:
            matches: list[Found] = []
            found = self.search(text, start)
            while found and len(matches) != most:
                matches.append(found)
                found = self.search_after(found)
            return matches
        low, high = (None, start) if self.backwards else (start, None)
        try:
            return self._scan(text, low, high, most, False, self.first_try)
        except TimeoutError:
            return self._in_background(self._scan, text, low, high, most)

    def _scan(
        self, text: str, low: int | None, high: int | None, most: int | None, shared: bool, seconds: float
    ) -> list[Found]:
        return list(islice(self.engine.finditer(text, low, high, False, shared, False, seconds), most))

    def test(self, text: str) -> bool:
        return self.search(text if text.isascii() else units(text)) is not None

    def table(self, found: Found) -> Hashtable:
        """`$Matches`"""
        keys, values, is_ascii = self._keys.copy(), {}, found.string.isascii()
        for key, index in self._key_indexes:
            if (text := found[index]) is None:
                del keys[key]
            else:
                values[key] = text if is_ascii else rejoin(text)
        return Hashtable.literal(keys, values)

    def replace(self, text: str, replacement: str, most: int | None = None, start: int | None = None) -> str:
        parts, template = _substitution(self, replacement)
        if template is None or self.one_by_one or most is not None:
            return self.replace_each(text, partial(_expand, parts), most, start)
        text = text if text.isascii() else units(text)
        if len(parts) > 1 and len(text) < _SHORT:  # The library reads a template with groups anew for each text.
            template = _filler(self, replacement)
        try:
            result: str = self.engine.sub(template, text, 0, None, None, False, self.first_try)
        except TimeoutError:
            result = self._in_background(self.engine.sub, template, text, 0, None, None)
        return result if result.isascii() else rejoin(result)

    def replace_each(
        self, text: str, evaluate: Callable[[Found], str], most: int | None = None, start: int | None = None
    ) -> str:
        """All matches are found first, so that a search which is tried again never runs `evaluate` twice."""
        return rejoin("".join(self._cut(units(text), lambda found: [evaluate(found)], most, start)))

    def expand(self, found: Found, replacement: str) -> str:
        return rejoin(_expand(_substitution(self, replacement)[0], found))

    def split(self, text: str, most_pieces: int = 0, start: int | None = None) -> list[str]:
        """What groups captured is put between the pieces, and does not count among them."""
        is_plain = len(self.indexes) == 1 and not (most_pieces == 1 or start or self.backwards or self.one_by_one)
        if is_plain and text.isascii():
            cuts = most_pieces and most_pieces - 1
            try:
                return self.engine.split(text, cuts, False, self.first_try)  # type: ignore[no-any-return]
            except TimeoutError:
                return list(self._in_background(self.engine.split, text, cuts))
        pieces = self._cut(units(text), self._captured, most_pieces - 1 if most_pieces else None, start)
        return pieces if text.isascii() else list(map(rejoin, pieces))

    def _captured(self, found: Found) -> list[str]:
        return [text for number, index in self.indexes.items() if number and (text := found[index]) is not None]

    def _cut(
        self, text: str, between: Callable[[Found], Iterable[str]], most: int | None, start: int | None
    ) -> list[str]:
        cuts = [(found.span(), between(found)) for found in self.find_all(text, start, most)]
        pieces, position = [], 0
        for (begin, end), inserted in reversed(cuts) if self.backwards else cuts:
            pieces.append(text[position:begin])
            pieces += inserted
            position = end
        pieces.append(text[position:])
        return pieces


@lru_cache(maxsize=512)
def compiled(source: str, options: int = 0, seconds: float = MAX_SECONDS) -> Pattern:
    """`options` are the bits of RegexOptions."""
    return Pattern(source, options, seconds)


_Part = str | int | Callable[[Found], str]
"""Of a replacement: text, the library's index of a group, or a way to the text around the match."""


@lru_cache(maxsize=512)
def _substitution(pattern: Pattern, replacement: str) -> tuple[list[_Part], Any]:
    """The parts of a replacement, and the library's template if it has one for them."""
    parts: list[_Part] = []
    position = 0
    for found in _SUBSTITUTION.finditer(replacement):
        name, symbol = found[1] or found[2], found[3]
        part: _Part | None
        if symbol:
            symbols: dict[str, _Part] = {"$": "$", "&": 0, "+": pattern.indexes[max(pattern.indexes)], **_AROUND}
            part = symbols[symbol]
        else:
            part = pattern.indexes.get(int(name) if re.fullmatch("[0-9]{1,9}", name) else pattern.numbers.get(name, -1))
        if part is not None:
            parts += replacement[position : found.start()], part
            position = found.end()
    parts.append(replacement[position:])
    if any(map(callable, parts)):
        return parts, None
    return parts, "".join(part.replace("\\", r"\\") if isinstance(part, str) else rf"\g<{part}>" for part in parts)


@lru_cache(maxsize=512)
def _filler(pattern: Pattern, replacement: str) -> Callable[[Found], str]:
    """`_expand`, for a replacement of text and groups alone."""
    parts = _substitution(pattern, replacement)[0]
    escaped = (part.replace("{", "{{").replace("}", "}}") if isinstance(part, str) else f"{{{part}}}" for part in parts)
    fill = "".join(escaped).format
    return lambda found: fill(found[0], *found.groups(""))


def _expand(parts: list[_Part], found: Found) -> str:
    text = ""
    for part in parts:
        text += part if isinstance(part, str) else (found[part] or "") if isinstance(part, int) else part(found)
    return text


_ESCAPES = {ord(special): f"\\{special}" for special in "\\*+?|{[()^$.# "}
_ESCAPES |= {ord("\t"): r"\t", ord("\n"): r"\n", ord("\r"): r"\r", ord("\f"): r"\f"}


def escape(text: str) -> str:
    """Regex.Escape"""
    return text.translate(_ESCAPES)
