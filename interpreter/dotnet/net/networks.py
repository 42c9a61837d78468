"""IPEndPoint, IPNetwork and PhysicalAddress."""

from __future__ import annotations

import re

from interpreter.dotnet.core import VALUE_TYPE
from interpreter.dotnet.net.addresses import IPAddress, family_of, read_address
from interpreter.dotnet.text.faults import at_most, bad_format, declare_parsing, required
from interpreter.dotnet.types import NetType, define_type
from interpreter.values.arrays import byte_array
from interpreter.values.base import Frozen

_MAX_PORT = 65535


class EndPoint(Frozen):
    saved = ("address", "port")

    def __init__(self, address: IPAddress, port: int) -> None:
        self.address = required(address, "address")
        self.port = at_most(port, _MAX_PORT, "port")

    def to_string(self) -> str:
        host = self.address.to_string()
        return f"[{host}]:{self.port}" if self.address.is_v6 else f"{host}:{self.port}"


def _parse_end_point(text: str) -> EndPoint:
    found = re.fullmatch(r"(\[.*\]|[^:]*):([0-9]{1,5})", text)
    host, port = found.groups() if found else (text, "0")
    address = read_address(host)
    if address is None or int(port) > _MAX_PORT:
        raise bad_format("An invalid IPEndPoint was specified.")
    return EndPoint(address, int(port))


END_POINT = define_type("System.Net.IPEndPoint", EndPoint)
END_POINT.prop("AddressFamily")(lambda point: family_of(point.address))
END_POINT.prop("Address")(lambda point: point.address)
END_POINT.prop("Port")(lambda point: point.port)
END_POINT.constant("MinPort", 0)
END_POINT.constant("MaxPort", _MAX_PORT)
declare_parsing(END_POINT, _parse_end_point)


@END_POINT.constructor
def new_end_point(_: NetType, address: IPAddress, port: int) -> EndPoint:
    return EndPoint(address, port)


class Network(Frozen):
    saved = ("base", "prefix")

    def __init__(self, address: IPAddress, prefix: int) -> None:
        size = len(required(address, "baseAddress").data)
        spare = 8 * size - at_most(prefix, 8 * size, "prefixLength")
        self.base = IPAddress((int.from_bytes(address.data) >> spare << spare).to_bytes(size))
        self.prefix = prefix

    def to_string(self) -> str:
        return f"{self.base.to_string()}/{self.prefix}"


def _parse_network(text: str) -> Network:
    host, _, prefix = text.partition("/")
    address = read_address(host)
    if address is None or not re.fullmatch("[0-9]{1,3}", prefix) or int(prefix) > 8 * len(address.data):
        raise bad_format("An invalid IP network was specified.")
    return Network(address, int(prefix))


NETWORK = define_type("System.Net.IPNetwork", Network, base=VALUE_TYPE)
NETWORK.prop("BaseAddress")(lambda network: network.base)
NETWORK.prop("PrefixLength")(lambda network: network.prefix)
declare_parsing(NETWORK, _parse_network, Network(IPAddress(bytes(4)), 0))


@NETWORK.constructor
def new_network(_: NetType, address: IPAddress, prefix: int) -> Network:
    return Network(address, prefix)


@NETWORK.method("Contains")
def contains(network: Network, address: IPAddress) -> bool:
    if not network.base.is_v6:
        address = required(address, "address").unmapped()
    return required(address, "address").is_v6 == network.base.is_v6 and Network(address, network.prefix) == network


class PhysicalAddress(Frozen):
    saved = ("data",)

    def __init__(self, data: bytes) -> None:
        self.data = data

    def to_string(self) -> str:
        return self.data.hex().upper()


def _parse_physical(text: str) -> PhysicalAddress:
    digits = re.sub("[0-9A-Fa-f]", "x", text.replace("x", "?"))
    if not re.fullmatch(r"(xx)*|xx(-xx)+|xx(:xx)+|xxxx(\.xxxx)+", digits):
        raise bad_format(f"An invalid physical address was specified: '{text}'.")
    return PhysicalAddress(bytes.fromhex(re.sub("[-:.]", "", text)))


PHYSICAL_ADDRESS = define_type("System.Net.NetworkInformation.PhysicalAddress", PhysicalAddress)
PHYSICAL_ADDRESS.method("GetAddressBytes")(lambda address: byte_array(address.data))
declare_parsing(PHYSICAL_ADDRESS, _parse_physical)


@PHYSICAL_ADDRESS.constructor
def new_physical_address(_: NetType, data: bytes) -> PhysicalAddress:
    return PhysicalAddress(data)
