"""The exception hierarchy. Other families declare the exceptions that only they throw."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from interpreter.conversion import to_str
from interpreter.dotnet.automation import EXCEPTIONS, FIELDS, LACKING, WITH_RECORD
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import TYPES_BY_KEY, Method, NetType, define_type
from interpreter.errors import EXCEPTION, NetException
from interpreter.values.arrays import Array
from interpreter.values.tables import Hashtable

for _base, _names in EXCEPTIONS.items():
    for _name in _names:
        define_type(_name, base=TYPES_BY_KEY[_base.lower()]).constructors = EXCEPTION.constructors

ARGUMENT = TYPES_BY_KEY["system.argumentexception"]
_NAME_COMES_FIRST = (TYPES_BY_KEY["system.argumentnullexception"], TYPES_BY_KEY["system.argumentoutofrangeexception"])
_DEFAULTS = {
    "Application": (0x80131600, "Error in the application."),
    "Argument": (0x80070057, "Value does not fall within the expected range."),
    "ArgumentNull": (0x80004003, "Value cannot be null."),
    "ArgumentOutOfRange": (0x80131502, "Specified argument was out of the range of valid values."),
    "Arithmetic": (0x80070216, "Overflow or underflow in the arithmetic operation."),
    "DirectoryNotFound": (0x80070003, "Attempted to access a path that is not on the disk."),
    "DivideByZero": (0x80020012, "Attempted to divide by zero."),
    "FileNotFound": (0x80070002, "Unable to find the specified file."),
    "Format": (0x80131537, "One of the identified items was in an invalid format."),
    "IndexOutOfRange": (0x80131508, "Index was outside the bounds of the array."),
    "InvalidCast": (0x80004002, "Specified cast is not valid."),
    "InvalidOperation": (0x80131509, "Operation is not valid due to the current state of the object."),
    "IO": (0x80131620, "I/O error occurred."),
    "KeyNotFound": (0x80131577, "The given key was not present in the dictionary."),
    "NotImplemented": (0x80004001, "The method or operation is not implemented."),
    "NotSupported": (0x80131515, "Specified method is not supported."),
    "NullReference": (0x80004003, "Object reference not set to an instance of an object."),
    "OperationCanceled": (0x8013153B, "The operation was canceled."),
    "Overflow": (0x80131516, "Arithmetic operation resulted in an overflow."),
    "System": (0x80131501, "System error."),
    "Timeout": (0x80131505, "The operation has timed out."),
    "UnauthorizedAccess": (0x80070005, "Attempted to perform an unauthorized operation."),
}
"""The HResult and the message, by the type's name less `Exception`."""
_GENERAL_RESULT = 0x80131500


def _defaults(net_type: NetType) -> tuple[int, str] | None:
    return _DEFAULTS.get(net_type.short_name.removesuffix("Exception"))


def _default_message(net_type: NetType) -> str:
    defaults = _defaults(net_type)
    return defaults[1] if defaults else f"Exception of type '{net_type}' was thrown."


def _result(exception: NetException) -> Any:
    code, _ = next(filter(None, map(_defaults, exception.net_type.ancestry())), (_GENERAL_RESULT, ""))
    return exception.fields.get("HResult", code - 2**32)


def _about_argument(net_type: NetType, message: str, name: str, inner: NetException | None = None) -> NetException:
    return NetException(net_type, f"{message} (Parameter '{name}')", inner, ParamName=name)


@EXCEPTION.constructor
def _blank(net_type: NetType) -> NetException:
    return NetException(net_type, _default_message(net_type))


@EXCEPTION.constructor
def _with_message(net_type: NetType, message: str) -> NetException:
    if any(map(net_type.is_a, _NAME_COMES_FIRST)):
        return _about_argument(net_type, _default_message(net_type), message)
    if net_type.short_name == "ObjectDisposedException":
        return _with_name(net_type, message, "Cannot access a disposed object.")
    return NetException(net_type, message)


@EXCEPTION.constructor
def _with_inner(net_type: NetType, message: str, inner: NetException | None) -> NetException:
    return NetException(net_type, message, inner)


@EXCEPTION.constructor
def _with_name(net_type: NetType, first: str, second: str, inner: NetException | None = None) -> NetException:
    if any(map(net_type.is_a, _NAME_COMES_FIRST)):
        return _about_argument(net_type, second, first, inner)
    if net_type.is_a(ARGUMENT):
        return _about_argument(net_type, first, second, inner)
    if net_type.short_name == "ObjectDisposedException":
        return NetException(net_type, f"{second}\nObject name: '{first}'.", inner, ObjectName=first)
    return NetException(net_type, first, inner, FileName=second)


def _with_value(net_type: NetType, name: str, value: Any, message: str) -> NetException:
    made = _about_argument(net_type, message, name)
    made.message += f"\nActual value was {to_str(value)}."
    made.fields["ActualValue"] = value
    return made


def _aggregate(net_type: NetType, message: str, *inner: NetException) -> NetException:
    text = " ".join([message, *(f"({required(each, 'innerExceptions').message})" for each in inner)])
    return NetException(net_type, text, inner[0] if inner else None, InnerExceptions=Array.of(EXCEPTION, inner))


def _aggregate_of(net_type: NetType, *inner: NetException) -> NetException:
    return _aggregate(net_type, "One or more errors occurred.", *inner)


def _give_constructors(name: str, *functions: Callable[..., NetException]) -> None:
    constructors = TYPES_BY_KEY[name].constructors = Method(".ctor", receiver=True)
    constructors.functions += functions


_give_constructors("system.argumentoutofrangeexception", _with_value, *EXCEPTION.constructors.functions)
_give_constructors("system.aggregateexception", _aggregate, _aggregate_of)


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
_declare_field(EXCEPTION, "HResult", writable=True)
EXCEPTION.own.properties["hresult"].get = _result
for _name in ("StackTrace", "TargetSite"):
    _declare_field(EXCEPTION, _name)
for _owner, _fields in FIELDS.items():
    for _name in _fields.split():
        _declare_field(TYPES_BY_KEY[_owner.lower()], _name)


for _owner, _fields in LACKING.items():
    TYPES_BY_KEY[_owner.lower()].lacks(_fields)
for _owner in WITH_RECORD:
    TYPES_BY_KEY[_owner.lower()].prop("ErrorRecord")(
        lambda exception: exception.fields.get("ErrorRecord") or exception.as_record()
    )
_declare_field(TYPES_BY_KEY["system.management.automation.runtimeexception"], "WasThrownFromThrowStatement", False)


@EXCEPTION.method("GetBaseException")
def _base_exception(exception: NetException) -> NetException:
    while exception.inner is not None:
        exception = exception.inner
    return exception
