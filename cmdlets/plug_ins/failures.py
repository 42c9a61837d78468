"""A Python exception as an error that a script can catch."""

from __future__ import annotations

import os

from interpreter.errors import PSError, net_error

_COUNTERPARTS: dict[type, tuple[str, str]] = {
    ValueError: ("System.ArgumentException", "InvalidArgument"),
    TypeError: ("System.InvalidCastException", "InvalidType"),
    KeyError: ("System.Collections.Generic.KeyNotFoundException", "ObjectNotFound"),
    IndexError: ("System.IndexOutOfRangeException", "InvalidArgument"),
    ZeroDivisionError: ("System.DivideByZeroException", "InvalidArgument"),
    OverflowError: ("System.OverflowException", "InvalidArgument"),
    NotImplementedError: ("System.NotImplementedException", "NotImplemented"),
    RuntimeError: ("System.InvalidOperationException", "InvalidOperation"),
    FileNotFoundError: ("System.IO.FileNotFoundException", "ObjectNotFound"),
    PermissionError: ("System.UnauthorizedAccessException", "PermissionDenied"),
    TimeoutError: ("System.TimeoutException", "OperationTimeout"),
    OSError: ("System.IO.IOException", "NotSpecified"),
    BaseException: ("System.Exception", "NotSpecified"),
}


def script_failure(error: BaseException) -> PSError:
    """The class's own name is the error's id, since .NET has a counterpart for only the common ones."""
    if isinstance(error, PSError):
        return error
    if os.environ.get("SMA_TRACEBACK"):
        import traceback

        traceback.print_exception(error)
    kind, category = next(_COUNTERPARTS[base] for base in type(error).__mro__ if base in _COUNTERPARTS)
    name = type(error).__name__
    message = f"The plug-in called sys.exit({error.code!r})." if isinstance(error, SystemExit) else str(error)
    return net_error(kind, message or name, name, category=category)
