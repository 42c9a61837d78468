"""Which text both databases can store."""

from __future__ import annotations

import re

_NOT_TEXT = re.compile(r"[\0\ud800-\udfff]")


def is_storable(text: str) -> bool:
    """PostgreSQL's text holds no NUL, and UTF-8 no half of a surrogate pair. A script's string can have both."""
    return not _NOT_TEXT.search(text)
