"""The secret values that a job has seen, so that its text can be masked."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterable, Iterator
from typing import Any

from interpreter.values.base import Tracked

MASK = "***"
_CHANGING = threading.Lock()


class Secrets(Tracked, tag="secrets"):
    saved = ("known",)
    _pattern: tuple[object, re.Pattern[str] | None] = (None, None)

    def __init__(self) -> None:
        self.known: set[str] = set()
        """Replaced and never changed, so that masking needs no lock."""

    def add(self, text: str) -> None:
        # Formatting splits text at line ends, so each line of a key or a certificate counts by itself.
        pieces = {text, *(line.strip() for line in text.splitlines() if len(line.strip()) > 3)}
        pieces |= _spellings(text)
        if text.strip() and not pieces <= self.known:
            with _CHANGING:  # Parallel branches read assets at the same time.
                self.known = self.known | pieces
                self.touch()

    def mask(self, text: str) -> str:
        known = self.known
        if not known:
            return text
        made_from, pattern = self._pattern
        if made_from is not known or pattern is None:
            pattern = re.compile("|".join(map(re.escape, sorted(known, key=len, reverse=True))))
            self._pattern = known, pattern
        return pattern.sub(MASK, text)


def _spellings(text: str) -> set[str]:
    """The ways in which smaflow itself rewrites text: in a path, JSON, CSV, XML or HTML, and a URL."""
    import html
    import json
    from urllib.parse import quote

    in_json = json.dumps(text, ensure_ascii=False)[1:-1]
    in_old_json = re.sub("[<>&']", lambda mark: f"\\u{ord(mark[0]):04x}", in_json)
    in_markup = {html.escape(text, quote=False), html.escape(text).replace("&#x27;", "&#39;")}
    return {text.replace("\\", "/"), text.replace('"', '""'), in_json, in_old_json, quote(text, safe=""), *in_markup}


def secrets_in(values: Iterable[Any]) -> Iterator[str]:
    """The text of each secure string among the values, and of each credential's password."""
    for value in values:
        kind = getattr(value, "tag", "")
        if kind == "System.Management.Automation.PSCredential":
            yield from secrets_in([value.password])
        elif kind == "System.Security.SecureString":
            yield value.text
