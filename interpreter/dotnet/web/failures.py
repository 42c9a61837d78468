"""The exceptions of failed requests. A `catch` written for either edition of PowerShell takes a failed status."""

from __future__ import annotations

from typing import TYPE_CHECKING

from interpreter import ambient
from interpreter.dotnet.names import require_type
from interpreter.dotnet.types import NetType, define_type, register_type
from interpreter.errors import EXCEPTION, PSError, net_error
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
REQUEST_EXCEPTION = define_type("System.Net.Http.HttpRequestException", base=EXCEPTION)


class _AlsoWebException(NetType):
    def is_a(self, other: NetType) -> bool:
        return other is WEB_EXCEPTION or super().is_a(other)


RESPONSE_EXCEPTION = _AlsoWebException("Microsoft.PowerShell.Commands.HttpResponseException", base=REQUEST_EXCEPTION)
register_type(RESPONSE_EXCEPTION)
WEB_EXCEPTION.constructors = REQUEST_EXCEPTION.constructors = EXCEPTION.constructors

REQUEST_EXCEPTION.prop("StatusCode")(lambda exception: exception.fields.get("StatusCode"))
REQUEST_EXCEPTION.lacks("HttpRequestError")
for _type in (WEB_EXCEPTION, RESPONSE_EXCEPTION):
    _type.prop("Response")(lambda exception: exception.fields.get("Response"))
    _type.prop("Status")(lambda exception: exception.fields.get("Status", STATUS["UnknownError"]))


def request_failed(message: str, status: str, kind: NetType | None = None) -> PSError:
    """`status` is a member of WebExceptionStatus."""
    kind = kind or (WEB_EXCEPTION if ambient.dialect().web_forms else REQUEST_EXCEPTION)
    error_id = "WebCmdletWebResponseException"
    return net_error(kind.name, message, error_id, category="InvalidOperation", Status=STATUS[status])


def status_failed(response: Response, kind: NetType = RESPONSE_EXCEPTION) -> PSError:
    if kind is WEB_EXCEPTION or ambient.dialect().web_forms:
        message = f"The remote server returned an error: ({response.status}) {response.reason}."
    else:
        message = f"Response status code does not indicate success: {response.status} ({response.reason})."
    error = request_failed(message, "ProtocolError", kind)
    error.record.exception.fields.update(Response=response, StatusCode=response.status_code)
    return error
