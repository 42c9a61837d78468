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
    _measured: tuple[object, set[int]] = (None, set())
    """A `known`, and the lengths of its secrets."""

    def __init__(self) -> None:
        self.known: set[str] = set()
        """Replaced and never changed, so that masking needs no lock."""

    def add(self, *texts: str) -> None:
        pieces: set[str] = set()
        for text in filter(str.strip, texts):
            # Formatting splits text at line ends, so each line of a key or a certificate counts by itself.
            pieces.update([text], (line.strip() for line in text.splitlines() if len(line.strip()) > 3))
            pieces |= _spellings(text)
        if not pieces <= self.known:
            with _CHANGING:  # Parallel branches read assets at the same time.
                known = self.known | pieces
                self._measured = known, self._lengths(self.known) | set(map(len, pieces))
                self.known = known
                self.touch()

    def _lengths(self, known: set[str]) -> set[int]:
        measured, lengths = self._measured
        if measured is not known:
            lengths = set(map(len, known))
            self._measured = known, lengths
        return lengths

    def mask(self, text: str) -> str:
        """It tries each part of the text or each secret, whichever are fewer."""
        known = self.known
        if not known:
            return text
        lengths = self._lengths(known)
        if len(text) * len(lengths) < len(known):
            present = [*known.intersection(text[at : at + size] for size in lengths for at in range(len(text)))]
        else:
            present = [secret for secret in known if secret in text]
        if len(present) < 2:
            return text.replace(present[0], MASK) if present else text
        return re.sub("|".join(map(re.escape, sorted(present, key=len, reverse=True))), MASK, text)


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
