"""A real `sma serve`, on each kind of database in turn."""

import re
import signal
from datetime import UTC, datetime, timedelta
from functools import cached_property
from ipaddress import ip_address
from xml.etree import ElementTree

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec

from runtime.access.hashing import digest
from runtime.access.model import PassKind, Role
from tests.cli.driver import PATIENCE
from tests.service.driver import Service

PASSWORD = "correct horse"
TENANT = "00000000-0000-0000-0000-000000000000"


def entries(reply):
    """The properties of each entry of an Atom reply, as text."""
    assert reply.status_code == 200, reply.text
    found = ElementTree.fromstring(reply.content).findall(".//{*}properties")
    return [{each.tag.partition("}")[2]: each.text for each in properties} for properties in found]


def following(reply):
    link = ElementTree.fromstring(reply.content).find("{*}link[@rel='next']")
    return None if link is None else link.get("href")


def pairs(**parameters):
    return {"parameters": [{"Name": name, "Value": value} for name, value in parameters.items()]}


def self_signed():
    """A certificate for the loopback address, and its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=smaflow tests")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    addresses = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    return builder.add_extension(addresses, critical=False).sign(key, hashes.SHA256()), key


class Web(Service):
    """The server starts when `url` is first used, with no worker. For jobs to run, call `serve()` or `worker()`."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.log = self.folder.parent / "server.log"
        self.server = None
        self._clients = []

    def serve(self, *options, **popen):
        with open(self.log, "ab") as log:
            self.server = self.start("serve", "--port", 0, "--name", "w1", "--slots", 4, *options, stderr=log, **popen)
        line = self.server.stdout.readline()
        assert line.startswith("Serving at "), self.log.read_text()
        self.url = re.search(r"http\S+", line)[0]
        return self.url

    @cached_property
    def url(self):
        return self.serve("--no-worker")

    def account(self, role):
        """The user who is named after the role. Each has PASSWORD."""
        users = self.installation.users
        return users.get(f"an-{role}") or users.add(f"an-{role}", Role(role), PASSWORD)

    def stranger(self, **options):
        self._clients.append(httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False, **options))
        return self._clients[-1]

    def program(self, role="admin"):
        """A client of the web service."""
        return self.stranger(auth=(self.account(role).name, PASSWORD))

    def service(self, role="admin", *, verbose=False):
        """One whose addresses begin at OData's root."""
        client = self.program(role)
        client.base_url = f"{self.url}/{TENANT}/"
        client.headers["Accept"] = "application/json;odata=verbose" if verbose else "*/*"
        return client

    def browser(self, role="admin"):
        """A client that is signed in to the portal, and sends the CSRF token with every request."""
        client = self.stranger()
        assert client.get(self.link(role)).status_code == 303
        (session,) = client.cookies.values()
        client.headers["X-CSRF-Token"] = digest(f"csrf {session}")
        return client

    def link(self, role="admin"):
        return f"{self.url}/sign-in/link?token={self.installation.passes.issue(self.account(role), PassKind.LINK)}"

    def stop(self):
        self.server.send_signal(signal.SIGTERM)
        assert self.server.wait(PATIENCE) == 0

    def close(self):
        for client in self._clients:
            client.close()
        super().close()
        assert not self.log.exists() or "Traceback" not in self.log.read_text(), self.log.read_text()


@pytest.fixture
def web(home, database_url, tmp_path, tmp_path_factory):
    (tmp_path / "work").mkdir()
    driver = Web(home, tmp_path / "work", tmp_path_factory.getbasetemp() / "bytecode", database_url)
    yield driver
    driver.close()
