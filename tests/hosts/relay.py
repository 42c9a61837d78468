"""A WinRM endpoint on loopback. It speaks WS-Management, and hands each shell's PSRP to a real `pwsh`.

It does Basic and NTLM, with NTLM's message encryption, and TLS. It is no Windows: it has no Kerberos and no quotas.
"""

import base64
import os
import re
import socket
import struct
import subprocess
import threading
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, Queue
from xml.etree import ElementTree

import spnego
from pypsrp.wsman import NAMESPACES
from spnego.exceptions import SpnegoError

USER, PASSWORD = "LAB\\ops", "winrm-password"
POOL = "00000000-0000-0000-0000-000000000000"
LARGEST_ENVELOPE = 153_600
SEALED = "application/HTTP-SPNEGO-session-encrypted"
BOUNDARY = b"--Encrypted Boundary"


class Fault(Exception):
    pass


class Shell:
    def __init__(self, command, environment):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, env=environment, cwd=environment["HOME"], text=True, **pipes)
        self.inbox, self.lock = defaultdict(Queue), threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()

    def _box(self, tag, guid):
        with self.lock:
            return self.inbox[tag, guid]

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                element = ElementTree.fromstring(line)
                self._box(element.tag, element.get("PSGuid")).put(element.text)
        self.process.wait()
        for box in list(self.inbox.values()):
            box.put(None)

    def send(self, guid, data, stream="stdin"):
        kind = "PromptResponse" if stream == "pr" else "Default"
        self._write(f"<Data Stream='{kind}' PSGuid='{guid}'>{data}</Data>")
        self._box("DataAck", guid).get(timeout=60)

    def control(self, tag, guid):
        self._write(f"<{tag} PSGuid='{guid}' />")
        self._box(f"{tag}Ack", guid).get(timeout=60)

    def _write(self, line):
        with self.lock, suppress(OSError, ValueError):
            print(line, file=self.process.stdin, flush=True)

    def receive(self, guid, seconds):
        box = self._box("Data", guid)
        try:
            parts = [box.get(timeout=seconds), *(box.get() for _ in range(min(box.qsize(), 20)))]
        except Empty:
            parts = []
        if not any(parts):
            raise (
                Fault(2150858793, "The time is up.") if self.process.poll() is None else Fault(995, "The shell ended.")
            )
        return filter(None, parts)

    def close(self):
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()


class Relay(ThreadingHTTPServer):
    """NTLM_USER_FILE must name a file that holds `accounts()`."""

    def __init__(self, command, environment, *, address="127.0.0.1", port=0, tls=None):
        super().__init__((address, port), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.command, self.environment = command, os.environ | environment
        self.shells, self.resources, self.wire = {}, [], []
        self.refusals_left = 0
        self.connections, self.requests = [], []
        self.redirect_to = None
        self.before = lambda action: None
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    @staticmethod
    def accounts():
        return ":".join([*USER.split("\\"), PASSWORD]) + "\n"

    def handle_error(self, request, address):
        """A client that distrusts the certificate just hangs up."""

    def hang_up(self):
        """As Windows does with connections that have been idle."""
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.shutdown()
        self.server_close()
        for shell in list(self.shells.values()):
            shell.close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    context = last_token = None

    def log_message(self, *message):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.wire.append(body)
        self.server.connections.append(self.connection)
        if self.server.redirect_to:
            return self.reply(307, headers={"Location": self.server.redirect_to})
        if self.server.refusals_left:
            self.server.refusals_left -= 1
            return self.reply(502)
        if not self.is_signed_in():
            return None
        if not body:
            return self.reply(200)
        is_sealed = SEALED in self.headers["Content-Type"]
        try:
            body = self.unseal(body) if is_sealed else body
        except SpnegoError:
            return self.reply(400)
        if len(body) > LARGEST_ENVELOPE:
            return self.reply(413)
        status, answer = self.answer(ElementTree.fromstring(body))
        if not is_sealed:
            return self.reply(status, answer, {"Content-Type": "application/soap+xml;charset=UTF-8"})
        kind = f'multipart/encrypted;protocol="{SEALED}";boundary="Encrypted Boundary"'
        return self.reply(status, self.seal(answer), {"Content-Type": kind})

    def reply(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(self.last_token or {}), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def is_signed_in(self):
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        challenge = "Negotiate"
        if scheme == "Basic" and base64.b64decode(token).decode() == f"{USER}:{PASSWORD}":
            return True
        if scheme == "Negotiate":
            self.context = self.context or spnego.server(
                protocol="negotiate", options=spnego.NegotiateOptions.use_negotiate
            )
            try:
                challenge += " " + base64.b64encode(self.context.step(base64.b64decode(token)) or b"").decode()
            except SpnegoError:
                self.context = None
        if self.context and self.context.complete:
            self.last_token = {"WWW-Authenticate": challenge} if scheme else {}
            return True
        self.reply(401, headers={"WWW-Authenticate": challenge})
        return False

    def unseal(self, body):
        sealed = body.partition(b"application/octet-stream\r\n")[2].removesuffix(BOUNDARY + b"--\r\n")
        end = 4 + struct.unpack("<i", sealed[:4])[0]
        return self.context.unwrap_winrm(sealed[4:end], sealed[end:])

    def seal(self, body):
        header, data, _ = self.context.wrap_winrm(body)
        original = f"\tOriginalContent: type=application/soap+xml;charset=UTF-8;Length={len(body)}"
        lines = [BOUNDARY, f"\tContent-Type: {SEALED}".encode(), original.encode(), BOUNDARY]
        lines += [b"\tContent-Type: application/octet-stream", struct.pack("<i", len(header)) + header + data]
        return b"\r\n".join(lines) + BOUNDARY + b"--\r\n"

    def answer(self, request):
        def find(name):
            return request.find(f".//{{*}}{name}")

        try:
            status, body = 200, self.act(find("Action").text.rpartition("/")[2], request, find)
        except Fault as fault:
            code, text = fault.args
            detail = f"<wsmanfault:WSManFault Code='{code}'><wsmanfault:Message>{text}</wsmanfault:Message>"
            status, body = 500, f"<s:Fault><s:Detail>{detail}</wsmanfault:WSManFault></s:Detail></s:Fault>"
        spaces = " ".join(
            f'xmlns:{key}="{NAMESPACES[key]}"' for key in ("s", "wsa", "wsman", "wsmanfault", "wst", "rsp")
        )
        header = f"<s:Header><wsa:RelatesTo>{find('MessageID').text}</wsa:RelatesTo></s:Header>"
        return status, f"<s:Envelope {spaces}>{header}<s:Body>{body}</s:Body></s:Envelope>".encode()

    def act(self, action, request, find):
        server = self.server
        server.requests.append((action, find("OperationTimeout").text))
        server.before(action)
        if action == "Create":
            name = find("Shell").get("ShellId")
            server.resources.append(find("ResourceURI").text)
            server.shells[name] = Shell(server.command, server.environment)
            server.shells[name].client = find("SessionId").text
            server.shells[name].send(POOL, find("creationXml").text)
            selector = f"<wsman:SelectorSet><wsman:Selector Name='ShellId'>{name}</wsman:Selector></wsman:SelectorSet>"
            reference = f"<wsa:ReferenceParameters>{selector}</wsa:ReferenceParameters>"
            return f"<wst:ResourceCreated>{reference}</wst:ResourceCreated>"
        shell = server.shells.get(find("Selector").text)
        if shell is None:
            raise Fault(2150858843, "The shell was not found.")
        if shell.client != find("SessionId").text:
            raise Fault(5, "The shell belongs to another client.")
        command = next((each.get("CommandId") for each in request.iter() if each.get("CommandId")), POOL)
        guid = command.lower()
        if action == "Command":
            shell.control("Command", guid)
            shell.send(guid, find("Arguments").text)
            return f"<rsp:CommandResponse><rsp:CommandId>{command}</rsp:CommandId></rsp:CommandResponse>"
        if action == "Receive":
            parts = shell.receive(guid, int(re.search(r"\d+", find("OperationTimeout").text)[0]))
            streams = "".join(f"<rsp:Stream Name='stdout'>{part}</rsp:Stream>" for part in parts)
            return f"<rsp:ReceiveResponse>{streams}</rsp:ReceiveResponse>"
        if action == "Send":
            shell.send(guid, find("Stream").text, find("Stream").get("Name"))
        elif action == "Signal" and find("Code").text == "powershell/signal/crtl_c":
            shell.control("Signal", guid)
        elif action == "Signal" and find("Code").text.lower().endswith("/terminate"):
            shell.control("Close", guid)
        elif action == "Delete":
            server.shells.pop(find("Selector").text).close()
        return ""
