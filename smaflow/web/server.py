"""Listening, and the worker that lives and dies with the server."""

from __future__ import annotations

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from ipaddress import IPv4Network, IPv6Network, ip_address
from types import FrameType
from typing import NamedTuple

import uvicorn
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from runtime.errors import Refused
from runtime.settings import Settings
from smaflow.web.app import make_app
from smaflow.web.pool import Pool

LONGEST_HEAD_BYTES = 1 << 16
_CLOSING_SECONDS = 5


class Endpoint(NamedTuple):
    host: str
    port: int
    certificate: str | None = None
    key: str | None = None
    proxies: Sequence[IPv4Network | IPv6Network] = ()


class Server(uvicorn.Server):
    """The first signal drains the worker, while pages are still served. The server stops when its worker has."""

    def __init__(self, settings: Settings, endpoint: Endpoint) -> None:
        self._pool = Pool(settings)
        self._worker: subprocess.Popen[bytes] | None = None
        self._was_told_to_stop = False
        super().__init__(_configure(make_app(self._pool), endpoint))
        self._socket = _listen(endpoint)
        host, port = self._socket.getsockname()[:2]
        host = socket.getfqdn() if ip_address(host).is_unspecified else endpoint.host
        self.url = f"{'https' if endpoint.certificate else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"

    def serve_until_stopped(self, worker_options: Sequence[str] | None, announce: Callable[[], None]) -> bool:
        """Returns False if the worker ended unasked, so that a service manager starts both again."""
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self.handle_exit)
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # Not under nohup.
            signal.signal(signal.SIGHUP, self.handle_exit)
        with closing(self._pool), self._socket:
            announce()
            if worker_options is not None:
                self._start_worker(worker_options)
            self.run([self._socket])
        return self._was_told_to_stop

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._was_told_to_stop = True
        if self._worker is not None and self._worker.returncode is None:
            os.kill(self._worker.pid, signal.SIGTERM)
        else:
            self.force_exit, self.should_exit = self.should_exit, True

    def _start_worker(self, options: Sequence[str]) -> None:
        # In a session of its own it hears each Ctrl+C once, from us. It ends when its input does, however we die.
        sma = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]  # As we were run: a script, or -m smaflow.
        command = [sys.executable, *sma, "worker", "--attached", *options]
        self._worker = worker = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)

        def follow() -> None:
            worker.wait()
            self.should_exit = True

        threading.Thread(target=follow, name="worker", daemon=True).start()


def _configure(app: ASGIApp, endpoint: Endpoint) -> uvicorn.Config:
    if endpoint.proxies:
        app = ProxyHeadersMiddleware(app, [str(each) for each in endpoint.proxies])  # type: ignore[arg-type, assignment]
        app = app if endpoint.certificate else only_from(endpoint.proxies, app)
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        interface="asgi3",
        log_config=None,
        access_log=False,  # An address may hold a webhook's token.
        server_header=False,
        proxy_headers=False,
        ssl_certfile=endpoint.certificate,
        ssl_keyfile=endpoint.key,
        h11_max_incomplete_event_size=LONGEST_HEAD_BYTES,
        timeout_graceful_shutdown=_CLOSING_SECONDS,
    )
    try:
        config.load()
    except OSError as error:
        raise Refused(
            f"The certificate {endpoint.certificate} cannot be used: {error.strerror}. It and its key must be PEM "
            "files that belong together."
        ) from error
    return config


def _listen(endpoint: Endpoint) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(endpoint.host, endpoint.port, type=socket.SOCK_STREAM)[0]
        if not (ip_address(address[0]).is_loopback or endpoint.certificate or endpoint.proxies):
            raise Refused(
                f"Passwords would cross the network in the clear on {endpoint.host}. Give --certificate and --key, "
                "or name the proxy that ends TLS with --proxy."
            )
        listener = socket.create_server(address, family=family, backlog=2_048)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else error
        raise Refused(
            f"Cannot listen on {endpoint.host}, port {endpoint.port}: {reason}. Choose another --host or --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # Or a reply's body waits 40 ms behind its head.
    return listener


def only_from(proxies: Sequence[IPv4Network | IPv6Network], app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        peer = ip_address(scope["client"][0])
        is_allowed = peer.is_loopback or any(peer in proxy for proxy in proxies) or scope["path"] == "/health"
        await (app if is_allowed else PlainTextResponse("Use the proxy's address.", 403))(scope, receive, send)

    return serve
