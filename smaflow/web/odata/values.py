"""Parameters and variables travel as text that is usually JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from interpreter.errors import PSError
from interpreter.inspection import SECRET_NAME
from interpreter.json_text import parse_json
from interpreter.secrets import MASK, Secrets
from interpreter.threads import on_deep_stack
from runtime.assets.values import as_plain_data
from runtime.model import Parameter

_QUOTED = re.compile(r"""\s*("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')\s*""", re.DOTALL)
_DATE = re.compile(r'"\\/Date\(-?[0-9]+\)\\/"')


def given_parameters(pairs: Mapping[str, str | None], declared: Sequence[Parameter]) -> dict[str, Any]:
    """For `runtime.launching`, which reads text by its parameter's type. So 007 stays 007 for a string."""
    typed = {each.name.lower() for each in declared if each.type.lower().removeprefix("system.") != "object"}
    return {name: from_text(text, only_strings=name.lower() in typed) for name, text in pairs.items()}


def from_text(text: str | None, *, only_strings: bool = False) -> Any:
    """What is not JSON is a string as it stands."""
    if text is None or text == "null":
        return None
    if quoted := _QUOTED.fullmatch(text):
        if quoted[1].startswith("'"):  # No JSON writer made this, so its backslashes are a path's.
            return quoted[1][1:-1]
    elif only_strings:
        return text
    with suppress(ValueError, PSError):
        if not text.lstrip().startswith(("[", "{")):  # Those are read as leniently as ConvertFrom-Json reads them.
            value = json.loads(text, strict=False, parse_constant=int)
            if type(value) is int and -(1 << 31) <= value < 1 << 31:
                return value
        return on_deep_stack(lambda: parse_json(text, date_kind="Default" if _DATE.search(text) else "String"))
    return quoted[1][1:-1] if quoted else text


def to_text(value: Any) -> str:
    return _compact(as_plain_data(value))


def masked_text(name: str, value: Any, secrets: Secrets) -> str:
    """Without these secrets, and without any string whose name suggests one."""

    def masked(name: str, part: Any) -> Any:
        if isinstance(part, dict):
            return {secrets.mask(key): masked(key, each) for key, each in part.items()}
        if isinstance(part, list):
            return [masked(name, each) for each in part]
        if isinstance(part, str):
            return MASK if SECRET_NAME.search(name) else secrets.mask(part)
        return MASK if str(part) in secrets.known else part

    return _compact(masked(name, as_plain_data(value)))


def _compact(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
