"""docs/porting.md, followed step by step against a directory service and a mail server on this machine."""

import json
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from aiosmtpd.controller import Controller

from runtime.schedules.timing import Timing
from tests.cli.driver import PATIENCE, ROOT, until
from tests.manual.reader import follows
from tests.schedules.test_firing import make_due, moment

TOKEN = "a-token-for-the-test"


class Directory(BaseHTTPRequestHandler):
    def answer(self):
        self.server.seen.append((self.command, self.path, self.headers["Authorization"]))
        body = json.dumps([{"id": name, "manager": "lee@contoso.example"} for name in ("ana", "ben")]).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = answer

    def log_message(self, *arguments):
        pass


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(envelope)
        return "250 OK"


@pytest.fixture
def directory():
    with ThreadingHTTPServer(("127.0.0.1", 0), Directory) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def relay():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    controller = Controller(Inbox(), "127.0.0.1", port, server_hostname="localhost", ready_timeout=PATIENCE)
    controller.start()
    yield controller
    controller.stop()


def patch(path, diff):
    lines = diff.splitlines(keepends=True)
    before = "".join(line[1:] for line in lines if not line.startswith("+"))
    assert before in path.read_text()
    path.write_text(path.read_text().replace(before, "".join(line[1:] for line in lines)))


@follows("docs/porting.md")
def test_the_guide_ports_its_runbook(reader, service, directory, relay):
    shutil.copytree(ROOT / "samples/porting", service.folder, dirs_exist_ok=True)
    service.environment["DIRECTORY_TOKEN"] = TOKEN
    reader.swaps["https://directory.contoso.example"] = f"http://127.0.0.1:{directory.server_port}"
    reader.swaps["mail.contoso.example:25"] = f"127.0.0.1:{relay.port}"
    for statuses in ({}, {}, {"sma rehearse": 1}):
        reader.console(statuses)
    patch(service.folder / "Disable-Leavers.ps1", reader.take("diff"))
    for _ in range(4):
        reader.console()
    requests = [("GET", "/leavers?site=Berlin"), ("POST", "/users/ana/disable"), ("POST", "/users/ben/disable")]
    assert directory.seen == [(*each, f"Bearer {TOKEN}") for each in requests]
    assert [mail.rcpt_tos for mail in relay.handler] == [["lee@contoso.example"]] * 2
    assert TOKEN not in (service.folder / "automation/smaflow.json").read_text()
    a_moment_ago = Timing.of(moment(-1), day_interval=1, zone="UTC")
    service.installation.schedules.save("Nightly", service.user, timing=a_moment_ago)
    make_due(service)
    scheduled = service.when(until(lambda: service.job.context_id and service.job), "Completed")
    assert service.texts(scheduled) == ["Disabled ana", "Disabled ben"]
