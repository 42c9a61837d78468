"""Servers on this machine's loopback address, and a certificate for them."""

import datetime
import gzip
import ipaddress
import json
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote_to_bytes, urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import pkcs12

LOOPBACK = "127.0.0.1"


def write_identity(folder, key=None):
    """A self-signed certificate for the loopback address: cert.pem, key.pem, and both in identity.pfx under `pw`."""
    key, now = key or ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=loopback"), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(LOOPBACK))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "cert.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))
    protection = serialization.BestAvailableEncryption(b"pw")
    (folder / "identity.pfx").write_bytes(
        pkcs12.serialize_key_and_certificates(None, key, certificate, None, protection)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return context


class Handler(BaseHTTPRequestHandler):
    """`/reply` answers as its query says (s: status, t: type, b: body, h: a header). Any other path echoes."""

    def answer(self):
        address = urlsplit(self.path)
        pairs = parse_qsl(address.query, keep_blank_values=True)
        query, body = dict(pairs), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.command, address.path))
        status, headers = int(query.get("s", 200)), [value.split(":", 1) for name, value in pairs if name == "h"]
        if address.path == "/reply":
            content = unquote_to_bytes(query.get("b", ""))
            headers += [("Content-Type", query["t"])] if "t" in query else []
        else:
            sent = {name.lower(): value for name, value in self.headers.items()}
            echo = {"method": self.command, "path": self.path, "headers": sent, "body": body.decode("latin-1")}
            content = json.dumps(echo).encode()
            headers.append(("Content-Type", "application/json"))
        if "demand" in query and "Authorization" not in self.headers:
            status, headers = 401, [("WWW-Authenticate", query["demand"])]
        if self.server.seen.count((self.command, address.path)) <= int(query.get("fail", 0)):
            status, headers = 429, [("Retry-After", "0")]
        if "gzip" in query:
            content, headers = gzip.compress(content), [*headers, ("Content-Encoding", "gzip")]
        self.stall_if(query.get("stall") == "head")
        self.send_response_only(status)
        for name, value in [*headers, ("Content-Length", len(content) + ("short" in query)), ("Connection", "close")]:
            self.send_header(name, value)
        self.end_headers()
        self.stall_if(query.get("stall") == "body")
        if self.command != "HEAD":
            self.wfile.write(content)

    def stall_if(self, asked):
        if asked:
            self.server.stalled.set()
            self.server.closing.wait()

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_PURGE = answer


class Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


@contextmanager
def web_server(tls=None):
    with Server((LOOPBACK, 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"http{'s' * bool(tls)}://{LOOPBACK}:{server.server_port}"
        server.seen, server.stalled, server.closing = [], threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
