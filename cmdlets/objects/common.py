"""What the object cmdlets share."""

from __future__ import annotations

from typing import Any

from interpreter.commands.declaring import Call, Param
from interpreter.errors import AUTOMATION, PSError, net_error

INPUT = Param(name="InputObject")


def argument_error(message: str, error_id: str, target: Any = None) -> PSError:
    return net_error(f"{AUTOMATION}.PSArgumentException", message, error_id, category="InvalidArgument", target=target)


def operation_error(message: str, error_id: str, target: Any = None) -> PSError:
    return net_error("System.InvalidOperationException", message, error_id, category="InvalidOperation", target=target)


def refuse_null(call: Call, parameter: str = "InputObject") -> None:
    message = f"Cannot bind argument to parameter '{parameter}' because it is null."
    kind, error_id = (
        f"{AUTOMATION}.ParameterBindingValidationException",
        "ParameterArgumentValidationErrorNullNotAllowed",
    )
    error = net_error(kind, message, error_id, category="InvalidData")
    if not call.piped:
        raise error
    call.error(error)


def one_member(target: Any, pattern: str, error_id: str) -> str:
    """The name of the only member that a wildcard matches; the pattern itself if none does."""
    from interpreter.dotnet.reflection.member_infos import members_of
    from interpreter.patterns.wildcard import wildcard

    names = list(filter(wildcard(pattern), (member.name for member in members_of(target))))
    if len(names) > 1:
        message = (
            f'Input name "{pattern}" is ambiguous. It can be resolved to multiple matched members. '
            f"Possible matches include: {' '.join(names)}."
        )
        raise argument_error(message, error_id, target)
    return names[0] if names else pattern
