"""Secure strings and credentials. Their text is plain in memory; it is checkpoints that are encrypted."""

from __future__ import annotations

from typing import Any

from interpreter import ambient, utf16
from interpreter.dialect import DESKTOP
from interpreter.dotnet.core import IDISPOSABLE
from interpreter.dotnet.text.faults import at_most
from interpreter.dotnet.types import NetType, define_interface, define_type
from interpreter.errors import AUTOMATION, PSError, net_error, unsupported
from interpreter.formatting.views import TableView, add_views
from interpreter.session import preference
from interpreter.streams import WARNING, WarningRecord
from interpreter.values.base import MISSING, Tracked
from interpreter.values.scalars import Char

_WINDOWS_PROTECTED = "01000000d08c9ddf0115d1118c7a00c04fc297eb"
_NOT_ENCRYPTED = (
    "A secure string was written without encryption, which Windows PowerShell would have applied. "
    "Use ConvertFrom-SecureString -Key, or keep the secret in an asset."
)


class SecureString(Tracked):
    saved = ("text", "read_only")

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.read_only = False

    @classmethod
    def from_hex(cls, digits: str) -> SecureString:
        """Raises ValueError for other text."""
        if digits.lower().startswith(_WINDOWS_PROTECTED):
            remedy = "Only the Windows account that saved it can read it. Store the secret in an asset instead."
            raise unsupported("a secure string that Windows has encrypted (DPAPI)", remedy)
        return cls(bytes.fromhex(digits).decode("utf-16-le", "surrogatepass"))

    def to_hex(self) -> str:
        """As PowerShell writes it with no key, away from Windows. This hides nothing."""
        return self.text.encode("utf-16-le", "surrogatepass").hex()

    def export(self) -> str:
        """`to_hex` for a script's eyes: as secret as the text is, and a surprise to a runbook written for Windows."""
        session, digits = ambient.session(), self.to_hex()
        if session.job.secrets.mask(self.text) != self.text:
            session.job.secrets.add(digits)
        if session.dialect is DESKTOP:
            session.report(WARNING, WarningRecord(_NOT_ENCRYPTED), preference(session.scope, WARNING))
        return digits

    def replace(self, text: str) -> None:
        if self.read_only:
            raise net_error("System.InvalidOperationException", "Instance is read-only.")
        self.text = text
        self.touch()


class NetworkCredential(Tracked):
    saved = ("user_name", "password", "domain")

    def __init__(self, user_name: str = "", password: str = "", domain: str = "") -> None:
        self.user_name = user_name
        self.password = password
        self.domain = domain

    @property
    def login(self) -> str:
        return f"{self.domain}\\{self.user_name}" if self.domain else self.user_name


class PSCredential(Tracked):
    """`PSCredential(None, None)` is `[pscredential]::Empty`."""

    saved = ("user_name", "password")

    def __init__(self, user_name: str | None, password: SecureString | None) -> None:
        self.user_name = user_name
        self.password = password

    def network(self) -> NetworkCredential | None:
        if self.user_name is None:
            return None
        domain, separator, user = self.user_name.partition("\\")
        password = self.password.text if self.password else ""
        return NetworkCredential(user, password, domain) if separator else NetworkCredential(self.user_name, password)


SECURE_STRING = define_type("System.Security.SecureString", SecureString, interfaces=(IDISPOSABLE,))
ICREDENTIALS = define_interface("System.Net.ICredentials")
NETWORK_CREDENTIAL = define_type("System.Net.NetworkCredential", NetworkCredential, interfaces=(ICREDENTIALS,))
CREDENTIAL = define_type(f"{AUTOMATION}.PSCredential", PSCredential)

SECURE_STRING.constructor(lambda _: SecureString())
SECURE_STRING.prop("Length")(lambda secure: utf16.length(secure.text))
SECURE_STRING.method("Copy")(lambda secure: SecureString(secure.text))
SECURE_STRING.method("IsReadOnly")(lambda secure: secure.read_only)


@SECURE_STRING.method("AppendChar")
def append_char(secure: SecureString, character: Char) -> None:
    secure.replace(utf16.concat(secure.text, str(character)))


def _splice(secure: SecureString, index: int, removed: int, inserted: str) -> None:
    text = utf16.units(secure.text)
    at_most(index, len(text) - removed, "index")
    secure.replace(utf16.rejoin(text[:index] + inserted + text[index + removed :]))


@SECURE_STRING.method("InsertAt")
def insert_at(secure: SecureString, index: int, character: Char) -> None:
    _splice(secure, index, 0, character)


@SECURE_STRING.method("SetAt")
def set_at(secure: SecureString, index: int, character: Char) -> None:
    _splice(secure, index, 1, character)


@SECURE_STRING.method("RemoveAt")
def remove_at(secure: SecureString, index: int) -> None:
    _splice(secure, index, 1, "")


@SECURE_STRING.method("Clear")
def clear(secure: SecureString) -> None:
    secure.replace("")


@SECURE_STRING.method("MakeReadOnly")
def make_read_only(secure: SecureString) -> None:
    secure.read_only = True
    secure.touch()


@SECURE_STRING.method("Dispose")
def dispose(secure: SecureString) -> None:
    """There is no unmanaged memory to release."""


CREDENTIAL.constant("Empty", PSCredential(None, None))
CREDENTIAL.prop("UserName")(lambda credential: credential.user_name)
CREDENTIAL.prop("Password")(lambda credential: credential.password)
CREDENTIAL.lacks("GetSymmetricEncryptionKeyDelegate")
CREDENTIAL.method("GetNetworkCredential")(PSCredential.network)


def _bad_argument(exception: str, name: str, fault: str, remedy: str) -> PSError:
    message = (
        f'Cannot process argument because the value of argument "{name}" is {fault}. Change the value of {remedy}.'
    )
    return net_error(f"{AUTOMATION}.{exception}", message, ParamName=name)


@CREDENTIAL.constructor
def new_credential(_: NetType, user_name: str, password: SecureString | None) -> PSCredential:
    if not user_name:
        remedy = 'the "userName" argument and run the operation again'
        raise _bad_argument("PSArgumentException", "userName", "not valid", remedy)
    if password is None:
        raise _bad_argument("PSArgumentNullException", "password", "null", 'argument "password" to a non-null value')
    return PSCredential(user_name, password)


NETWORK_CREDENTIAL.constructor(lambda _: NetworkCredential())
NETWORK_CREDENTIAL.prop("UserName")(lambda credential: credential.user_name)
NETWORK_CREDENTIAL.prop("Password")(lambda credential: credential.password)
NETWORK_CREDENTIAL.prop("SecurePassword")(lambda credential: SecureString(credential.password))
NETWORK_CREDENTIAL.prop("Domain")(lambda credential: credential.domain)
add_views(NETWORK_CREDENTIAL, TableView("UserName", "Domain"))


@NETWORK_CREDENTIAL.constructor
def new_plain(_: NetType, user_name: str, password: str, domain: str = "") -> NetworkCredential:
    return NetworkCredential(user_name, password, domain)


@NETWORK_CREDENTIAL.constructor
def new_secure(_: NetType, user_name: str, password: SecureString | None, domain: str = "") -> NetworkCredential:
    return NetworkCredential(user_name, password.text if password else "", domain)


@NETWORK_CREDENTIAL.conversion
def to_network_credential(_: NetType, value: Any) -> Any:
    return value.network() if isinstance(value, PSCredential) else MISSING


@NETWORK_CREDENTIAL.setter("UserName")
def set_user_name(credential: NetworkCredential, user_name: str) -> None:
    credential.user_name = user_name


@NETWORK_CREDENTIAL.setter("Password")
def set_password(credential: NetworkCredential, password: str) -> None:
    credential.password = password


@NETWORK_CREDENTIAL.setter("SecurePassword")
def set_secure_password(credential: NetworkCredential, password: SecureString | None) -> None:
    credential.password = password.text if password else ""


@NETWORK_CREDENTIAL.setter("Domain")
def set_domain(credential: NetworkCredential, domain: str) -> None:
    credential.domain = domain
