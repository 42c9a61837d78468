"""ServicePointManager. As in PowerShell 7 its settings are remembered and steer nothing: TLS is 1.2 or later."""

from __future__ import annotations

from typing import Annotated, Any

from interpreter import ambient
from interpreter.dotnet import core
from interpreter.dotnet.security.credentials import NetworkCredential
from interpreter.dotnet.types import NetType, define_type
from interpreter.values.enums import define_enum

PROTOCOL = define_enum(
    "System.Net.SecurityProtocolType",
    {"SystemDefault": 0, "Ssl3": 48, "Tls": 192, "Tls11": 768, "Tls12": 3072, "Tls13": 12288},
    flags=True,
)
MANAGER = define_type("System.Net.ServicePointManager")
MANAGER.lacks("CertificatePolicy EncryptionPolicy MaxServicePoints ReusePort EnableDnsRoundRobin FindServicePoint")


def _declare(name: str, value_type: NetType, default: Any) -> None:
    key = f"{MANAGER.name}.{name}"
    MANAGER.prop(name, static=True)(lambda: ambient.session().job.statics.get(key, default))

    def assign(value: Any) -> None:
        ambient.session().job.statics.put(key, value)

    assign.__annotations__ = {"value": Annotated[Any, value_type], "return": None}
    MANAGER.setter(name, static=True)(assign)


_declare("SecurityProtocol", PROTOCOL, PROTOCOL["SystemDefault"])
_declare("DefaultConnectionLimit", core.INT32, 2)
_declare("MaxServicePointIdleTime", core.INT32, 100_000)
_declare("DnsRefreshTimeout", core.INT32, 120_000)
_declare("UseNagleAlgorithm", core.BOOLEAN, False)
_declare("Expect100Continue", core.BOOLEAN, True)
_declare("CheckCertificateRevocationList", core.BOOLEAN, False)
_declare("ServerCertificateValidationCallback", core.OBJECT, None)

CACHE = define_type("System.Net.CredentialCache")
CACHE.prop("DefaultCredentials", "DefaultNetworkCredentials", static=True)(lambda: NetworkCredential())
