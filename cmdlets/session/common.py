"""What the commands that work on a session's own items share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated

from interpreter.dotnet.automation.blocks import SCOPED_ITEM_OPTIONS
from interpreter.errors import AUTOMATION, PSError, net_error
from interpreter.patterns.wildcard import any_wildcard
from interpreter.values.enums import EnumValue

Options = Annotated[EnumValue | None, SCOPED_ITEM_OPTIONS]


def option_names(option: EnumValue | None) -> frozenset[str]:
    return frozenset(option.name.split(", ") if option else ()) - {"None", "Unspecified"}


def is_locked(options: frozenset[str], force: bool) -> bool:
    return "Constant" in options or ("ReadOnly" in options and not force)


def name_filter(include: Sequence[str] | None, exclude: Sequence[str] | None = None) -> Callable[[str], bool]:
    """With nothing to include, every name is."""
    wanted, unwanted = any_wildcard(include or ["*"]), any_wildcard(exclude or ())
    return lambda name: wanted(name) and not unwanted(name)


def refusal(message: str, error_id: str, name: str) -> PSError:
    kind = f"{AUTOMATION}.SessionStateUnauthorizedAccessException"
    return net_error(kind, message, error_id, category="WriteError", target=name, ItemName=name)


def already_exists(message: str, error_id: str, name: str) -> PSError:
    kind = f"{AUTOMATION}.SessionStateException"
    return net_error(kind, message, error_id, category="ResourceExists", target=name, ItemName=name)


def item_not_found(message: str, error_id: str, name: str) -> PSError:
    kind = f"{AUTOMATION}.ItemNotFoundException"
    return net_error(kind, message, error_id, category="ObjectNotFound", target=name, ItemName=name)
