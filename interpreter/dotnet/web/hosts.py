"""Dns."""

from __future__ import annotations

import socket
from collections.abc import Callable
from typing import Any, TypeVar

from interpreter import ambient
from interpreter.conversion import to_str
from interpreter.dotnet.core import STRING
from interpreter.dotnet.fields import readable
from interpreter.dotnet.net.addresses import IPAddress, parse_address, read_address
from interpreter.dotnet.types import define_type
from interpreter.dotnet.web.waiting import wait_for
from interpreter.errors import net_error
from interpreter.host import Effect
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked

T = TypeVar("T")


class HostEntry(Tracked):
    saved = ("host_name", "aliases", "address_list")

    def __init__(self, host_name: str, address_list: Array) -> None:
        self.host_name = host_name
        self.aliases = Array.of(STRING, [])
        self.address_list = address_list


readable(define_type("System.Net.IPHostEntry", HostEntry), "HostName Aliases AddressList")
DNS = define_type("System.Net.Dns")
DNS.method("GetHostName", static=True)(lambda: socket.gethostname())


def _ask(name: str, question: Callable[[], T], rehearsed: T) -> T:
    if not ambient.session().permits(Effect.NETWORK, f"DNS {name}"):
        return rehearsed
    try:
        return wait_for(question)
    except (OSError, ValueError) as error:
        raise net_error("System.Net.Sockets.SocketException", getattr(error, "strerror", None) or str(error)) from None


def _look_up(name: str) -> HostEntry:
    name = name or socket.gethostname()
    found: list[Any] = _ask(
        name, lambda: socket.getaddrinfo(name, None, type=socket.SOCK_STREAM, flags=socket.AI_CANONNAME), []
    )
    addresses = dict.fromkeys(str(entry[4][0]).partition("%")[0] for entry in found)
    return HostEntry((found and found[0][3]) or name, Array.of(IPAddress.net_type, map(parse_address, addresses)))


@DNS.method("GetHostEntry", "GetHostByAddress", "Resolve", static=True)
def host_entry(host: Any) -> HostEntry:
    name = to_str(host)
    is_address = bool(name) and read_address(name) is not None
    return _look_up(_ask(name, lambda: socket.gethostbyaddr(name)[0], name) if is_address else name)


@DNS.method("GetHostByName", static=True)
def host_by_name(name: str) -> HostEntry:
    return _look_up(name)


@DNS.method("GetHostAddresses", static=True)
def host_addresses(name: str) -> Array:
    return _look_up(name).address_list
