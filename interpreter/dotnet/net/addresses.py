"""IPAddress and MailAddress."""

from __future__ import annotations

import re
from ipaddress import IPv6Address

from interpreter.dotnet.text.faults import bad_argument, bad_format, declare_parsing, out_of_range, required, try_into
from interpreter.dotnet.types import NetType, define_type
from interpreter.errors import net_error
from interpreter.values.arrays import byte_array
from interpreter.values.base import Frozen
from interpreter.values.enums import EnumValue, define_enum
from interpreter.values.objects import Reference
from interpreter.values.scalars import Int64

ADDRESS_FAMILY = define_enum(
    "System.Net.Sockets.AddressFamily",
    {"Unknown": -1, "Unspecified": 0, "Unix": 1, "InterNetwork": 2, "InterNetworkV6": 23},
)
_V4_PART = re.compile("0[xX][0-9A-Fa-f]{1,8}|0[0-7]{0,11}|[1-9][0-9]{0,9}")
_MAPPED = bytes(10) + b"\xff\xff"


class IPAddress(Frozen):
    saved = ("data", "scope")
    may_gain_members = True

    def __init__(self, data: bytes, scope: int = 0) -> None:
        self.data = data
        self.scope = scope

    @property
    def is_v6(self) -> bool:
        return len(self.data) == 16

    def unmapped(self) -> IPAddress:
        return IPAddress(self.data.removeprefix(_MAPPED))

    def to_string(self) -> str:
        dotted = ".".join(map(str, self.data[-4:]))
        if not self.is_v6:
            return dotted
        if self.data.startswith(_MAPPED) or (not any(self.data[:12]) and any(self.data[12:14])):
            return ("::ffff:" if self.data[10] else "::") + dotted
        return str(IPv6Address(self.data)) + (f"%{self.scope}" if self.scope else "")


def _read_v4(text: str) -> IPAddress | None:
    """As C's inet_aton: a part may be octal or hexadecimal, and the last fills the bytes that are left."""
    parts = text.split(".")
    if len(parts) > 4 or not all(map(_V4_PART.fullmatch, parts)):
        return None
    *first, last = [int(part) if part[0] != "0" else int(part, 16 if "x" in part.lower() else 8) for part in parts]
    if max(first, default=0) > 255 or last >= 256 ** (4 - len(first)):
        return None
    return IPAddress(bytes(first) + last.to_bytes(4 - len(first)))


def read_address(text: str) -> IPAddress | None:
    if ":" not in text:
        return _read_v4(text)
    address, _, scope = re.sub(r"^\[(.*)\](?::[0-9]+)?$", r"\1", text).partition("%")
    try:
        return IPAddress(IPv6Address(address).packed, int(scope) if scope.isdecimal() else 0)
    except ValueError:
        return None


def parse_address(text: str) -> IPAddress:
    address = read_address(text)
    if address is None:
        cause = net_error("System.Net.Sockets.SocketException", "Invalid argument").cause
        raise net_error("System.FormatException", "An invalid IP address was specified.", inner=cause)
    return address


IP_ADDRESS = define_type("System.Net.IPAddress", IPAddress)
declare_parsing(IP_ADDRESS, parse_address)

_WELL_KNOWN = {"Any": "0.0.0.0", "Loopback": "127.0.0.1", "Broadcast": "255.255.255.255", "None": "255.255.255.255"}
for _name, _text in (_WELL_KNOWN | {"IPv6Any": "::", "IPv6Loopback": "::1", "IPv6None": "::"}).items():
    IP_ADDRESS.constant(_name, parse_address(_text))


def _declare_range(name: str, prefix: str, bits: int) -> None:
    first = int(IPv6Address(prefix)) >> 128 - bits
    IP_ADDRESS.prop(name)(lambda address: address.is_v6 and int.from_bytes(address.data) >> 128 - bits == first)


@IP_ADDRESS.prop("AddressFamily")
def family_of(address: IPAddress) -> EnumValue:
    return ADDRESS_FAMILY["InterNetworkV6" if address.is_v6 else "InterNetwork"]


IP_ADDRESS.prop("ScopeId")(lambda address: Int64(address.scope) if address.is_v6 else None)
_declare_range("IsIPv6Multicast", "ff00::", 8)
_declare_range("IsIPv6LinkLocal", "fe80::", 10)
_declare_range("IsIPv6SiteLocal", "fec0::", 10)
_declare_range("IsIPv6Teredo", "2001::", 32)
_declare_range("IsIPv6UniqueLocal", "fc00::", 7)
_declare_range("IsIPv4MappedToIPv6", "::ffff:0:0", 96)
IP_ADDRESS.prop("Address")(lambda address: None if address.is_v6 else Int64(int.from_bytes(address.data, "little")))
IP_ADDRESS.prop("IPAddressToString")(IPAddress.to_string)
IP_ADDRESS.method("GetAddressBytes")(lambda address: byte_array(address.data))
IP_ADDRESS.method("MapToIPv4")(lambda address: IPAddress(address.data[-4:]))
IP_ADDRESS.method("MapToIPv6")(lambda address: address if address.is_v6 else IPAddress(_MAPPED + address.data))


@IP_ADDRESS.constructor
def from_number(_: NetType, number: Int64) -> IPAddress:
    if not 0 <= number < 2**32:
        raise out_of_range("Specified argument was out of the range of valid values.", "newAddress")
    return IPAddress(number.to_bytes(4, "little"))


@IP_ADDRESS.constructor
def from_bytes(_: NetType, data: bytes, scope: int = 0) -> IPAddress:
    if len(data) not in (4, 16):
        raise bad_argument("An invalid IP address was specified.", "address")
    return IPAddress(data, scope)


@IP_ADDRESS.method("IsValid", static=True)
def is_valid(text: str) -> bool:
    return read_address(text) is not None


@IP_ADDRESS.method("IsLoopback", static=True)
def is_loopback(address: IPAddress) -> bool:
    data = required(address, "address").unmapped().data
    return data[0] == 127 if len(data) == 4 else int.from_bytes(data) == 1


def _swap_bytes(number: int, size: int) -> int:
    return int.from_bytes(number.to_bytes(size, "little", signed=True), signed=True)


@IP_ADDRESS.method("HostToNetworkOrder", "NetworkToHostOrder", static=True)
def swap_int(number: int) -> int:
    return _swap_bytes(number, 4)


@IP_ADDRESS.method("HostToNetworkOrder", "NetworkToHostOrder", static=True)
def swap_long(number: Int64) -> Int64:
    return Int64(_swap_bytes(number, 8))


_ATOM = r"[-!#$%&'*+/=?^`{|}~\w\x80-\U0010ffff]+"
_QUOTED = r'"(?:[^"\\\r\n]|\\.)*"'
_ADDRESS = rf"((?:{_ATOM})(?:\.{_ATOM})*\.?|{_QUOTED})@({_ATOM}(?:\.{_ATOM})*\.?|\[[^\[\]\\\s]+\])"


class MailAddress(Frozen):
    saved = ("display_name", "user", "host")

    def __init__(self, text: str, display_name: str = "") -> None:
        if not text:
            raise bad_argument("The value cannot be an empty string.", "address")
        text = text.strip(" \t")
        name, _, address = text[:-1].rpartition("<") if text.endswith(">") and "<" in text else text.rpartition(" ")
        found = re.fullmatch(_ADDRESS, address.strip(" "))
        # A line break here would start a new header in the message.
        if found is None or re.search(r"[\r\n]", name + display_name):
            raise bad_format("The specified string is not in the form required for an e-mail address.")
        name = (display_name or name).strip()
        self.display_name = name[1:-1] if re.fullmatch(_QUOTED, name) else name
        self.user, self.host = found.groups()

    @property
    def address(self) -> str:
        return f"{self.user}@{self.host}"

    def identity(self) -> str:
        return self.to_string().lower()

    def to_string(self) -> str:
        name = self.display_name.replace('"', '\\"')
        return f'"{name}" <{self.address}>' if name else self.address


MAIL_ADDRESS = define_type("System.Net.Mail.MailAddress", MailAddress)
MAIL_ADDRESS.prop("DisplayName")(lambda mail: mail.display_name)
MAIL_ADDRESS.prop("User")(lambda mail: mail.user)
MAIL_ADDRESS.prop("Host")(lambda mail: mail.host)
MAIL_ADDRESS.prop("Address")(lambda mail: mail.address)


@MAIL_ADDRESS.constructor
def new_mail_address(_: NetType, text: str, display_name: str = "") -> MailAddress:
    return MailAddress(text, display_name)


@MAIL_ADDRESS.method("TryCreate", static=True)
def try_mail_address(text: str, result: Reference) -> bool:
    return try_into(result, lambda: MailAddress(text))
