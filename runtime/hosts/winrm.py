"""PSRP over WS-Management. pypsrp makes the requests, which block, so a thread takes them in order."""

from __future__ import annotations

import base64
import logging
import math
import re
import ssl
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any
from uuid import UUID, uuid4
from xml.etree.ElementTree import Element

from psrpcore import PSRPPayload, StreamType
from pypsrp.exceptions import AuthenticationError, WinRMTransportError, WSManFaultError
from pypsrp.shell import SignalCode, WinRS
from pypsrp.wsman import NAMESPACES, OptionSet, WSMan

from interpreter.hosted.targets import Target
from runtime.hosts.transport import Broken, Transport

_POWERSHELL = "http://schemas.microsoft.com/powershell"
_NOTHING_YET = 2150858793
"""The fault that ends a Receive when its time is up."""
_STOP = "powershell/signal/crtl_c"
"""So [MS-PSRP] spells it, and PowerShell's server. pypsrp's constant does not."""
_LONGEST_RECEIVE = 20
_LONGEST_IDLE_SECONDS = 15.0
"""Windows closes an idle connection, and the keys of its messages go with it. pypsrp would go on using them."""
_ENVELOPE_MARGIN = 512
"""pypsrp measures a Send to cmd.exe. A Command has more around its data."""
_PARTING_SECONDS = 3
_AUTHENTICATION = {
    "default": "negotiate",
    "negotiate": "negotiate",
    "negotiatewithimplicitcredential": "negotiate",
    "kerberos": "kerberos",
    "credssp": "credssp",
    "basic": "basic",
}
_EXTRAS = {"kerberos": "pypsrp[kerberos]", "credssp": "pypsrp[credssp]"}

logging.getLogger("pypsrp").propagate = False  # It logs whole messages, and a traceback for each timeout.


class WinRM(Transport):
    hears_pool = False

    def __init__(self, target: Target, patience: float) -> None:
        self._target = target
        self._options = _options(target, patience)
        self._receive_seconds = min(_LONGEST_RECEIVE, math.ceil(patience / 3))
        self._session_id = str(uuid4())
        resource = target.configuration or "Microsoft.PowerShell"
        try:
            connection = self._connect()
        except ValueError as error:
            raise Broken(str(error), is_refusal=True) from None
        self._shell = WinRS(
            connection,
            resource_uri=resource if "/" in resource else f"{_POWERSHELL}/{resource}",
            id=str(uuid4()).upper(),
            input_streams="stdin pr",
            output_streams="stdout",
            idle_time_out=math.ceil(target.idle_seconds) or None,
        )
        self.largest_payload = connection.max_payload_size - _ENVELOPE_MARGIN - len(resource.encode())
        self._commands: dict[UUID | None, str | None] = {None: None}
        self._requests: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._results: SimpleQueue[bytes | Broken | None] = SimpleQueue()
        """None is the answer to anything but a Receive."""
        self._is_receiving = False
        self._closed = False
        threading.Thread(target=self._serve, daemon=True).start()

    def _connect(self) -> WSMan:
        connection = WSMan(self._target.computer, **self._options)
        connection.session_id = self._session_id  # The server tells the shell's own client by it.
        return connection

    @staticmethod
    def _prepare(connection: WSMan) -> None:
        """requests would follow a redirection, and sign in wherever it led."""
        if connection.transport.session is None:
            connection.transport.session = connection.transport._build_session()
            connection.transport.session.max_redirects = 0

    def _serve(self) -> None:
        """Each request is sent once. One whose answer is lost may have been obeyed, so that ends the shell."""
        try:
            used_at = time.time()  # Unlike the steady clock, this counts the time that the machine slept.
            while (request := self._requests.get()) is not None and not self._closed:
                if time.time() - used_at > _LONGEST_IDLE_SECONDS:
                    self._shell.wsman.close()
                    self._shell.wsman = self._connect()
                self._prepare(self._shell.wsman)
                result = request()
                self._results.put(result if isinstance(result, bytes) else None)
                used_at = time.time()
        except Exception as error:
            self._results.put(self._explain(error))
        finally:
            self._shell.wsman.close()

    def _explain(self, error: Exception) -> Broken:
        method = self._options["auth"]
        if isinstance(error, AuthenticationError):
            return Broken(f"it refused the user '{self._options['username']}' ({method})", is_refusal=True)
        if isinstance(error, ImportError):
            return Broken(f"{method} needs a library: pip install '{_EXTRAS.get(method)}'", is_refusal=True)
        if isinstance(error, WinRMTransportError):
            return Broken(f"it answered with HTTP status {error.code}")
        if isinstance(error, WSManFaultError):
            return Broken(error.reason or str(error))
        if untrusted := re.search(r"certificate verify failed: ([^(]*)", str(error)):
            remedy = "Add its issuer to this system's certificates, or name that in SSL_CERT_FILE"
            return Broken(f"its certificate is not trusted: {untrusted[1].strip(' .')}. {remedy}", is_refusal=True)
        if type(error).__module__.startswith(("spnego", "gssapi")):
            return Broken(f"no sign-in could be made ({method}): {error}. Give a credential", is_refusal=True)
        if type(error).__name__ == "TooManyRedirects":
            return Broken("it redirects to another address, which smaflow does not follow", is_refusal=True)
        if "Timeout" in type(error).__name__:
            return Broken("it did not answer in time")
        cause: BaseException = error
        while cause.__context__ is not None:
            cause = cause.__context__
        return Broken(getattr(cause, "strerror", None) or str(cause))

    def open(self, first: PSRPPayload) -> None:
        content = Element("creationXml", xmlns=_POWERSHELL)
        content.text = base64.b64encode(first.data).decode()
        options = OptionSet()
        options.add_option("protocolversion", "2.3", {"MustComply": "true"})

        def create() -> None:
            self._shell.open(options, content)
            if self._closed:  # While there was as yet nothing to delete.
                self._shell.close()

        self._requests.put(create)

    def start(self, pipeline: UUID, first: PSRPPayload) -> None:
        def start() -> None:
            asked = self._commands[pipeline]
            answer = self._shell.command("", [base64.b64encode(first.data).decode()], command_id=asked)
            self._commands[pipeline] = answer.findtext("rsp:CommandResponse/rsp:CommandId", asked, NAMESPACES)

        self._commands[pipeline] = str(pipeline).upper()
        self._requests.put(start)

    def send(self, payload: PSRPPayload) -> None:
        stream = "pr" if payload.stream_type is StreamType.prompt_response else "stdin"
        self._requests.put(lambda: self._shell.send(stream, payload.data, self._commands[payload.pipeline_id]))

    def stop(self, pipeline: UUID) -> None:
        self._aside(lambda shell: shell.signal(_STOP, self._commands[pipeline] or ""))

    def finish(self, pipeline: UUID) -> None:
        self._requests.put(lambda: self._shell.signal(SignalCode.TERMINATE, self._commands.pop(pipeline) or ""))

    def _aside(self, request: Callable[[WinRS], object]) -> threading.Thread:
        """On a connection of its own, since the usual one may be waiting for output."""

        def run() -> None:
            shell = copy(self._shell)
            with suppress(Exception), self._connect() as shell.wsman:
                self._prepare(shell.wsman)
                request(shell)

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    def _receive(self, pipeline: UUID | None) -> bytes:
        """Only this is answered early, as a sign of life. Any other request that timed out would end the shell."""
        connection = self._shell.wsman
        usual, connection.operation_timeout = connection.operation_timeout, self._receive_seconds
        try:
            return self._shell.receive("stdout", self._commands[pipeline])[2]["stdout"]
        except WSManFaultError as fault:
            if fault.code != _NOTHING_YET:
                raise
            return b""
        finally:
            connection.operation_timeout = usual

    def receive(self, pipeline: UUID | None, seconds: float) -> bytes | None:
        if not self._is_receiving:
            self._is_receiving = True
            self._requests.put(partial(self._receive, pipeline))
        try:
            result = self._results.get(timeout=seconds)
        except Empty:
            return None
        if isinstance(result, Broken):
            raise result
        if result is None:  # A long request on a slow line is not silence.
            return b""
        self._is_receiving = False
        return result

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._requests.put(None)
            self._aside(WinRS.close).join(_PARTING_SECONDS)


def _options(target: Target, patience: float) -> dict[str, Any]:
    method, is_tls = _AUTHENTICATION.get(target.authentication.lower()), target.scheme == "https"
    if method is None:
        known = "Default, Negotiate, Kerberos, CredSSP or Basic"
        raise Broken(f"smaflow has no {target.authentication} authentication. Use {known}", is_refusal=True)
    if method == "basic" and target.encrypts and not is_tls:
        remedy = "Use SSL, or allow that with New-PSSessionOption -NoEncryption"
        raise Broken(f"Basic authentication would send the password unencrypted. {remedy}", is_refusal=True)
    if not target.verifies:
        warnings.filterwarnings("ignore", "Unverified HTTPS request")
    longest = math.ceil(max(patience, target.open_seconds))
    credential, trusted = target.credential, ssl.get_default_verify_paths()
    return {
        "port": target.port or None,
        "path": target.path,
        "ssl": is_tls,
        "auth": method,
        "username": credential and credential.user_name,
        "password": credential and credential.password and credential.password.text,
        "cert_validation": target.verifies and (trusted.cafile or trusted.capath or True),
        "encryption": "auto" if target.encrypts else "never",
        "no_proxy": True,
        "connection_timeout": target.open_seconds or patience,
        "operation_timeout": longest,
        "read_timeout": longest + 1,
    }
