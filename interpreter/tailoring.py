"""Functions that are written at run time, to fit what one place in a script has been seen to do."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any


def tailor(definition: str, names: dict[str, Any]) -> Callable[..., Any]:
    """`names` are its globals. All that varies comes in through them, so no text of a script's is in the definition."""
    # Python specializes code to the types that it meets, so each function has a copy of its own.
    return FunctionType(_code_of(definition).replace(), names)


@lru_cache(maxsize=512)
def _code_of(definition: str) -> CodeType:
    module = compile(definition, "<tailored>", "exec")
    return next(constant for constant in module.co_consts if isinstance(constant, CodeType))
