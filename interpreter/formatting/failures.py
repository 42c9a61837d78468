"""Which failures may be shown as an empty value."""

from __future__ import annotations

from interpreter.errors import PSError


def is_refusal(error: PSError) -> bool:
    """Whether the error says what smaflow lacks. It is never swallowed, since the result would be silently wrong."""
    return error.record.error_id == "NotSupportedBySmaflow"
