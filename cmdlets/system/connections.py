"""Test-Connection."""

from __future__ import annotations

import errno
import os
import select
import socket
import struct
import time
from collections.abc import Iterator
from typing import Annotated, Any

from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.conversion import convert
from interpreter.dotnet.names import require_type
from interpreter.errors import PSError, net_error, unsupported
from interpreter.formatting.views import Column, TableView, add_views
from interpreter.host import Effect
from interpreter.values.arrays import Array
from interpreter.values.objects import PSObject
from interpreter.values.scalars import Int64

_PING_STATUS = "Microsoft.PowerShell.Commands.TestConnectionCommand+PingStatus"
_ECHO = {socket.AF_INET: (socket.IPPROTO_ICMP, 8, 0), socket.AF_INET6: (58, 128, 129)}
"""The protocol, and the types of a request and a reply."""
_POLL_SECONDS = 0.1
_POSITIVE = (1, 2**31 - 1)

add_views(
    _PING_STATUS,
    TableView("Ping", "Source", "Address", Column("Latency(ms)", "Latency"), "Status", group=Column("Destination")),
)


def _is_ready(call: Call, channel: socket.socket, deadline: float, *, to_write: bool = False) -> bool:
    while (left := deadline - time.monotonic()) > 0:
        call.session.cancel.check()
        watched = ([], [channel], [channel]) if to_write else ([channel], [], [])
        if any(select.select(*watched, min(left, _POLL_SECONDS))):
            return True
    return False


def _connects(call: Call, family: int, address: Any, seconds: float) -> bool:
    with socket.socket(family) as channel:
        channel.setblocking(False)
        if channel.connect_ex(address) not in (0, errno.EINPROGRESS, errno.EWOULDBLOCK):
            return False
        is_ready = _is_ready(call, channel, time.monotonic() + seconds, to_write=True)
        return is_ready and not channel.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)


def open_echo_socket(family: socket.AddressFamily) -> socket.socket:
    """The first kind needs no privileges, where the system allows it."""
    for kind in socket.SOCK_DGRAM, socket.SOCK_RAW:
        try:
            return socket.socket(family, kind, _ECHO[family][0])
        except OSError:
            continue
    remedy = "Allow them with the sysctl net.ipv4.ping_group_range, or test a port with -TcpPort."
    raise unsupported("pings for a user who may not open an ICMP socket", remedy)


def _checksum(data: bytes) -> int:
    return 0xFFFF - (int.from_bytes(data + b"\0" * (len(data) % 2)) % 0xFFFF or 0xFFFF)


def echo(call: Call, family: socket.AddressFamily, address: Any, size: int, seconds: float) -> float | None:
    """The seconds until the reply, or None if there is none."""
    _, request, reply = _ECHO[family]
    body = os.urandom(4 + size)  # The kernel may replace the first two bytes; the rest tell our reply from others.
    checksum = _checksum(bytes([request, 0, 0, 0]) + body)
    with open_echo_socket(family) as channel:
        sent = time.monotonic()
        try:
            channel.sendto(struct.pack("!BBH", request, 0, checksum) + body, address)
            while _is_ready(call, channel, sent + seconds):
                answer = channel.recv(0xFFFF)[-len(body) - 4 :]  # An IP header may come first.
                if answer[0] == reply and answer[6:] == body[2:]:
                    return time.monotonic() - sent
        except OSError:
            return None
    return None


def _failed(target: str, reason: str) -> PSError:
    message = f"Testing connection to computer '{target}' failed: {reason}"
    kind = "System.Net.NetworkInformation.PingException"
    return net_error(kind, message, "TestConnectionException", category="ResourceUnavailable", target=target)


def _status(call: Call, number: int, target: str, address: str, size: int, seconds: float | None) -> PSObject:
    latency, parsed = Int64(round((seconds or 0) * 1000)), convert(address, require_type("System.Net.IPAddress"))
    fields = {"Ping": number, "Source": socket.gethostname(), "Destination": target, "Address": parsed}
    fields |= {"DisplayAddress": address, "Latency": latency, "BufferSize": size}
    fields["Status"] = "TimedOut" if seconds is None else "Success"
    if call.dialect.edition == "Desktop":  # the names of Win32_PingStatus
        fields |= {"Address": target, "IPV4Address": parsed, "ResponseTime": latency, "StatusCode": 0}
    status = PSObject.of(fields.items())
    status.set_type_names(Array([_PING_STATUS, "System.Object"]))
    return status


@cmdlet(
    "Test-Connection",
    lacks="ResolveDestination Source MaxHops DontFragment Repeat MtuSize Traceroute Detailed Credential AsJob",
)
def test_connection(
    call: Call,
    *,
    target_name: Annotated[list[str], Param(position=0, pipeline=True, by_name=True, aliases="ComputerName CN")],
    ping: bool = False,
    ipv4: Annotated[bool, Param(name="IPv4")] = False,
    ipv6: Annotated[bool, Param(name="IPv6")] = False,
    count: Annotated[int | None, Param(limits=_POSITIVE)] = None,
    delay: Annotated[int, Param(limits=_POSITIVE)] = 1,
    buffer_size: Annotated[int, Param(aliases="Size Bytes BS", limits=(0, 65500))] = 32,
    quiet: bool = False,
    timeout_seconds: Annotated[int, Param(limits=_POSITIVE)] = 5,
    tcp_port: Annotated[int | None, Param(limits=(0, 65535))] = None,
) -> Iterator[Any]:
    """Pings computers, or tries one of their TCP ports."""
    for target in target_name:
        if not call.session.permits(Effect.NETWORK, f"PING {target}"):
            yield from [True] * (quiet or tcp_port is not None)
            continue
        wanted = socket.AF_INET if ipv4 else socket.AF_INET6 if ipv6 else socket.AF_UNSPEC
        try:
            family, *_, address = min(socket.getaddrinfo(target, tcp_port, wanted, socket.SOCK_STREAM))
        except (OSError, UnicodeError):
            if quiet:
                yield False
            else:
                call.error(_failed(target, "Cannot resolve the target name."))
            continue
        answered = False
        for number in range(1, 1 + (count or (4 if tcp_port is None else 1))):
            call.session.cancel.sleep(delay * (number > 1))
            if tcp_port is not None:
                answered = _connects(call, family, address, timeout_seconds)
                result: Any = answered
            else:
                seconds = echo(call, family, address, buffer_size, timeout_seconds)
                answered, result = (
                    seconds is not None,
                    _status(call, number, target, str(address[0]), buffer_size, seconds),
                )
            if quiet and answered:
                break
            if quiet:
                continue
            if answered or tcp_port is not None or call.dialect.edition != "Desktop":
                yield result
            else:
                call.error(_failed(target, "The request timed out."))
        if quiet:
            yield answered
