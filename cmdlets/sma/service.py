"""What the service's cmdlets share: the way to the installation, the connection parameters, errors and objects."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from interpreter.commands.cmdlet import Cmdlet
from interpreter.commands.declaring import DECLARED, Call
from interpreter.commands.signature import Parameter, Signature
from interpreter.commands.validation import Validator
from interpreter.dotnet import core
from interpreter.dotnet.security.credentials import CREDENTIAL
from interpreter.dotnet.time.dates import DateTime
from interpreter.errors import PSError, net_error, unsupported
from interpreter.host import Abort, Effect
from interpreter.values.arrays import Array
from interpreter.values.objects import PSObject
from runtime.errors import NotFound, NotOwner, ServiceError
from runtime.hosting import ServiceHost
from runtime.installation import machine_name

F = TypeVar("F", bound=Callable[..., Any])

NAMESPACE = "Microsoft.SystemCenter.ServiceManagementAutomation"


def service(call: Call) -> ServiceHost:
    if not isinstance(call.host, ServiceHost):
        raise unsupported(f"{call.command.name} outside an installation", "Run the script with sma.")
    return call.host


class _ServiceCmdlet(Cmdlet):
    """Also has SMA's four connection parameters. It makes no connection, so of those only the endpoint matters."""

    def __init__(self, *declaration: Any) -> None:
        super().__init__(*declaration)
        own = self.signature()
        connection = [
            Parameter("WebServiceEndpoint", core.STRING),
            Parameter("Port", core.INT32),
            Parameter("AuthenticationType", core.STRING, validators=(Validator("validateset", ("Windows", "Basic")),)),
            Parameter("Credential", CREDENTIAL),
        ]
        parameters = [*own.declared, *connection]
        self._signature = Signature(
            parameters, advanced=True, default_set=own.default_set, should_process=own.should_process
        )

    def _invoke(self, call: Call) -> None:
        _require_this_machine(call, call.bound.get("webserviceendpoint"))
        with reporting(call):
            super()._invoke(call)


def service_cmdlet(
    name: str, *, default_set: str = "", should_process: bool = False, lacks: str = ""
) -> Callable[[F], F]:
    """Like `cmdlet`, for a `*-Sma*` one. The function writes through `call.emit`."""

    def declare(function: F) -> F:
        source = f"{NAMESPACE}.{name.replace('-', '')}"
        DECLARED[name.lower()] = _ServiceCmdlet(name, function, None, default_set, should_process, lacks, source)
        return function

    return declare


@contextmanager
def reporting(call: Call) -> Iterator[None]:
    """Write what the runtime refuses as a non-terminating error."""
    try:
        yield
    except ServiceError as error:
        call.error(script_error(error))


def script_error(error: ServiceError) -> PSError:
    if isinstance(error, NotOwner):  # No `catch` may see a lost lease.
        raise Abort(str(error)) from error
    category = "ObjectNotFound" if isinstance(error, NotFound) else "InvalidOperation"
    return net_error("System.InvalidOperationException", str(error), type(error).__name__, category=category)


def entity(kind: str, **properties: Any) -> PSObject:
    made = PSObject.of(properties.items())
    made.set_type_names(Array([f"{NAMESPACE}.{kind}", "System.Object"]))
    return made


def date(seconds: float | None) -> DateTime | None:
    return None if seconds is None else DateTime.from_timestamp(round(seconds, 3))


def _require_this_machine(call: Call, endpoint: str | None) -> None:
    """Decided by name alone. Acting here on a request that was meant for another server would do real harm."""
    if not endpoint:
        return
    from urllib.parse import urlsplit

    try:
        name = urlsplit(endpoint if "//" in endpoint else f"//{endpoint}").hostname or ""
    except ValueError:
        name = ""
    own = machine_name().lower()
    if name in ("localhost", "127.0.0.1", "::1", own, own.partition(".")[0]):
        return
    import socket

    if name.startswith(f"{own}.") and not call.session.permits(Effect.NETWORK, f"DNS {own}"):
        return
    if not name.startswith(f"{own}.") or name != socket.getfqdn().lower():
        message = (
            f"-WebServiceEndpoint '{endpoint}' does not name this machine ({own}), and smaflow acts only on its own "
            "installation. Leave the parameter out, or use https://localhost."
        )
        raise net_error(
            "System.ArgumentException", message, "OtherEndpoint", category="InvalidArgument", target=endpoint
        )
