"""The exceptions of failed requests, made so that a `catch` written for either edition of PowerShell takes them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from interpreter import ambient
from interpreter.dotnet.names import require_type
from interpreter.dotnet.types import NetType, define_type, register_type
from interpreter.errors import EXCEPTION, NetException, PSError, net_error
from interpreter.values.enums import define_enum

if TYPE_CHECKING:
    from interpreter.dotnet.web.messages import Response

STATUS = define_enum(
    "System.Net.WebExceptionStatus",
    "Success NameResolutionFailure ConnectFailure ReceiveFailure SendFailure PipelineFailure RequestCanceled "
    "ProtocolError ConnectionClosed TrustFailure SecureChannelFailure ServerProtocolViolation KeepAliveFailure "
    "Pending Timeout ProxyNameResolutionFailure UnknownError",
)
WEB_EXCEPTION = define_type("System.Net.WebException", base=require_type("System.InvalidOperationException"))


class _AlsoWebException(NetType):
    def is_a(self, other: NetType) -> bool:
        return other is WEB_EXCEPTION or super().is_a(other)


REQUEST_EXCEPTION = _AlsoWebException("System.Net.Http.HttpRequestException", base=EXCEPTION)
RESPONSE_EXCEPTION = _AlsoWebException("Microsoft.PowerShell.Commands.HttpResponseException", base=REQUEST_EXCEPTION)
register_type(REQUEST_EXCEPTION)
register_type(RESPONSE_EXCEPTION)


def _new_exception(net_type: NetType, message: str = "", inner: NetException | None = None) -> NetException:
    return NetException(net_type, message or f"Exception of type '{net_type}' was thrown.", inner)


for _type in (WEB_EXCEPTION, REQUEST_EXCEPTION):
    _type.constructor(_new_exception)
    _type.prop("Response")(lambda exception: exception.fields.get("Response"))
    _type.prop("Status")(lambda exception: exception.fields.get("Status", STATUS["UnknownError"]))
REQUEST_EXCEPTION.prop("StatusCode")(lambda exception: exception.fields.get("StatusCode"))


def request_failed(message: str, status: str, kind: NetType = REQUEST_EXCEPTION) -> PSError:
    """`status` is a member of WebExceptionStatus."""
    return net_error(
        kind.name, message, "WebCmdletWebResponseException", category="InvalidOperation", Status=STATUS[status]
    )


def status_failed(response: Response, kind: NetType = RESPONSE_EXCEPTION) -> PSError:
    if kind is WEB_EXCEPTION or ambient.dialect().web_forms:
        message = f"The remote server returned an error: ({response.status}) {response.reason}."
    else:
        message = f"Response status code does not indicate success: {response.status} ({response.reason})."
    error = request_failed(message, "ProtocolError", kind)
    error.record.exception.fields.update(Response=response, StatusCode=response.status_code)
    return error
