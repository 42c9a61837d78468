"""The exception hierarchy. Other families declare the exceptions that only they throw."""

from __future__ import annotations

from typing import Any

from interpreter.dotnet.automation import EXCEPTIONS, FIELDS
from interpreter.dotnet.types import TYPES_BY_KEY, NetType, define_type
from interpreter.errors import EXCEPTION, NetException
from interpreter.values.tables import Hashtable

for _base, _names in EXCEPTIONS.items():
    for _name in _names:
        define_type(_name, base=TYPES_BY_KEY[_base.lower()]).constructors = EXCEPTION.constructors

ARGUMENT = TYPES_BY_KEY["system.argumentexception"]
_NAME_COMES_FIRST = (TYPES_BY_KEY["system.argumentnullexception"], TYPES_BY_KEY["system.argumentoutofrangeexception"])
_DEFAULT_MESSAGES = {
    "ArgumentException": "Value does not fall within the expected range.",
    "ArgumentNullException": "Value cannot be null.",
    "ArgumentOutOfRangeException": "Specified argument was out of the range of valid values.",
    "DivideByZeroException": "Attempted to divide by zero.",
    "FileNotFoundException": "Unable to find the specified file.",
    "FormatException": "One of the identified items was in an invalid format.",
    "IOException": "I/O error occurred.",
    "InvalidOperationException": "Operation is not valid due to the current state of the object.",
    "KeyNotFoundException": "The given key was not present in the dictionary.",
    "NotImplementedException": "The method or operation is not implemented.",
    "NotSupportedException": "Specified method is not supported.",
    "NullReferenceException": "Object reference not set to an instance of an object.",
    "OperationCanceledException": "The operation was canceled.",
    "TimeoutException": "The operation has timed out.",
    "UnauthorizedAccessException": "Attempted to perform an unauthorized operation.",
}


def _default_message(net_type: NetType) -> str:
    return _DEFAULT_MESSAGES.get(net_type.short_name) or f"Exception of type '{net_type}' was thrown."


def _about_argument(net_type: NetType, message: str, name: str, inner: NetException | None = None) -> NetException:
    return NetException(net_type, f"{message} (Parameter '{name}')", inner, ParamName=name)


@EXCEPTION.constructor
def _blank(net_type: NetType) -> NetException:
    return NetException(net_type, _default_message(net_type))


@EXCEPTION.constructor
def _with_message(net_type: NetType, message: str, inner: NetException | None = None) -> NetException:
    if inner is None and any(map(net_type.is_a, _NAME_COMES_FIRST)):
        return _about_argument(net_type, _default_message(net_type), message)
    return NetException(net_type, message, inner)


@EXCEPTION.constructor
def _with_name(net_type: NetType, first: str, second: str, inner: NetException | None = None) -> NetException:
    if any(map(net_type.is_a, _NAME_COMES_FIRST)):
        return _about_argument(net_type, second, first, inner)
    if net_type.is_a(ARGUMENT):
        return _about_argument(net_type, first, second, inner)
    return NetException(net_type, first, inner, FileName=second)


def _declare_field(owner: NetType, name: str, default: Any = None, *, writable: bool = False) -> None:
    owner.prop(name)(lambda exception: exception.fields.get(name, default))
    if writable:

        @owner.setter(name)
        def assign(exception: NetException, value: Any) -> None:
            exception.fields[name] = value


EXCEPTION.prop("Message")(lambda exception: exception.message)


@EXCEPTION.prop("Data")
def _data(exception: NetException) -> Any:
    if "Data" not in exception.fields:
        exception.fields["Data"] = Hashtable()
        exception.touch()
    return exception.fields["Data"]


EXCEPTION.prop("InnerException")(lambda exception: exception.inner)
for _name in ("HelpLink", "Source"):
    _declare_field(EXCEPTION, _name, writable=True)
_declare_field(EXCEPTION, "HResult", -2146233088, writable=True)
for _name in ("StackTrace", "TargetSite"):
    _declare_field(EXCEPTION, _name)
for _owner, _fields in FIELDS.items():
    for _name in _fields.split():
        _declare_field(TYPES_BY_KEY[_owner.lower()], _name)


RUNTIME = TYPES_BY_KEY["system.management.automation.runtimeexception"]
RUNTIME.prop("ErrorRecord")(NetException.as_record)
_declare_field(RUNTIME, "WasThrownFromThrowStatement", False)


@EXCEPTION.method("GetBaseException")
def _base_exception(exception: NetException) -> NetException:
    while exception.inner is not None:
        exception = exception.inner
    return exception
