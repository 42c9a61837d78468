"""What the service's cmdlets share: the way to the installation, the connection parameters, errors and objects."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from grammar.diagnostics import SourceError
from interpreter.commands.cmdlet import Cmdlet
from interpreter.commands.declaring import DECLARED, Call
from interpreter.commands.signature import Parameter, Signature
from interpreter.commands.validation import Validator
from interpreter.conversion import to_str
from interpreter.dotnet import core
from interpreter.dotnet.security.credentials import CREDENTIAL
from interpreter.dotnet.text.guids import Guid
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

    def __init__(self, *declaration: Any, further: Sequence[Parameter]) -> None:
        super().__init__(*declaration)
        own = self.signature()
        connection = [
            Parameter("WebServiceEndpoint", core.STRING),
            Parameter("Port", core.INT32),
            Parameter("AuthenticationType", core.STRING, validators=(Validator("validateset", ("Windows", "Basic")),)),
            Parameter("Credential", CREDENTIAL),
        ]
        parameters = [*own.declared, *further, *connection]
        self._signature = Signature(
            parameters, advanced=True, default_set=own.default_set, should_process=own.should_process
        )

    def _invoke(self, call: Call) -> None:
        with reporting(call):
            _require_this_installation(call, call.bound.get("webserviceendpoint"))
            super()._invoke(call)


def service_cmdlet(
    name: str,
    *,
    default_set: str = "",
    should_process: bool = False,
    lacks: str = "",
    further: Sequence[Parameter] = (),
) -> Callable[[F], F]:
    """Like `cmdlet`, for a `*-Sma*` one. It writes through `call.emit`, and finds `further` in `call.bound`."""

    def declare(function: F) -> F:
        source = f"{NAMESPACE}.{name.replace('-', '')}"
        declaration = name, function, None, default_set, should_process, lacks, source
        DECLARED[name.lower()] = _ServiceCmdlet(*declaration, further=further)
        return function

    return declare


@contextmanager
def reporting(call: Call) -> Iterator[None]:
    """Write what the runtime refuses as a non-terminating error."""
    try:
        yield
    except ServiceError as error:
        call.error(script_error(error))
    except SourceError as error:
        call.error(net_error("System.InvalidOperationException", str(error), "BadRunbook", category="InvalidData"))


def script_error(error: ServiceError) -> PSError:
    if isinstance(error, NotOwner):  # No `catch` may see a lost lease.
        raise Abort(str(error)) from error
    category = "ObjectNotFound" if isinstance(error, NotFound) else "InvalidOperation"
    return net_error("System.InvalidOperationException", str(error), type(error).__name__, category=category)


def entity(kind: str, **properties: Any) -> PSObject:
    made = PSObject.of(properties.items())
    made.set_type_names(Array([f"{NAMESPACE}.{kind}", "System.Object"]))
    return made


def key_of(given: Any, property_name: str) -> str:
    """A name or an id, which may be given as the object that has it."""
    return to_str(given.values.get(property_name.lower(), given) if isinstance(given, PSObject) else given)


def guid(id: str | None) -> Guid | None:
    return None if id is None else Guid(id.replace("-", ""))


def date(seconds: float | None) -> DateTime | None:
    return None if seconds is None else DateTime.from_timestamp(round(seconds, 3))


def _require_this_installation(call: Call, endpoint: str | None) -> None:
    """Decided by name alone. Acting here on a request that was meant for another server would do real harm."""
    if not endpoint:
        return

    def is_alias(name: str) -> bool:
        return name in map(host_of, service(call).installation.configuration.read()["EndpointAliases"])

    if not names_this_installation(endpoint, is_alias, lambda own: call.session.permits(Effect.NETWORK, f"DNS {own}")):
        message = (
            f"-WebServiceEndpoint '{endpoint}' does not name this machine ({machine_name().lower()}), and smaflow acts "
            "only on its own installation. If this one has replaced that server, add the server's name to the setting "
            "EndpointAliases, with 'sma config' or Set-SmaAdminConfiguration."
        )
        raise net_error(
            "System.ArgumentException", message, "OtherEndpoint", category="InvalidArgument", target=endpoint
        )


def names_this_installation(
    endpoint: str, is_alias: Callable[[str], bool], may_look_up: Callable[[str], bool] = bool
) -> bool:
    """Where this machine's domain may not be looked up, any will do."""
    name, own = host_of(endpoint), machine_name().lower()
    if name in ("localhost", "127.0.0.1", "::1", own, own.partition(".")[0]) or (name and is_alias(name)):
        return True
    import socket

    return name.startswith(f"{own}.") and (not may_look_up(own) or name == socket.getfqdn().lower())


def host_of(endpoint: str) -> str:
    from urllib.parse import urlsplit

    try:
        return urlsplit(endpoint if "//" in endpoint else f"//{endpoint}").hostname or ""
    except ValueError:
        return ""
