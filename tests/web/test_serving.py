import re
import signal
import socket
import ssl
from ipaddress import ip_network

import anyio
import psutil
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from starlette.responses import Response

from smaflow.web.server import only_from
from tests.cli.driver import PATIENCE, until
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR
from tests.web.driver import TENANT, self_signed


def test_a_new_installation_gives_a_link_that_works_once_and_runs_jobs(web):
    web.serve()
    link = re.search(r"http\S+", web.server.stdout.readline())[0]
    browser = web.stranger(follow_redirects=True)
    assert browser.get("/").url.path == "/sign-in"
    assert "admin" in browser.get(link).text
    assert web.stranger().get(link).status_code == 403
    web.publish("workflow Main { 'hello' }")
    assert web.texts(web.when(web.queue(), "Completed")) == ["hello"]
    web.stop()
    assert web.installation.workers.all() == []


@sqlite_only
def test_the_worker_dies_with_a_killed_server(web):
    web.serve()
    web.publish(f"workflow Main {{ {WAIT_FOR('never')} }}")
    web.when(web.queue(), "Running")
    family = psutil.Process(web.server.pid).children(recursive=True)
    web.server.kill()
    web.server.wait(PATIENCE)
    until(lambda: all(map(has_ended, family)))


@sqlite_only
def test_the_worker_drains_while_the_server_still_answers(web):
    web.serve()
    web.publish(f"workflow Main {{ {WAIT_FOR('go')}; Checkpoint-Workflow; 'after' }}")
    job = web.when(web.queue(), "Running")
    web.server.send_signal(signal.SIGINT)
    until(lambda: web.installation.workers.all()[0].draining)
    assert web.stranger().get("/health").status_code == 200
    web.touch("go")
    assert web.server.wait(PATIENCE) == 0
    assert (web.see(job).state, web.see(job).checkpoint, web.texts(job)) == ("Queued", 1, [])


@sqlite_only
def test_the_server_ends_with_a_failure_if_its_worker_dies(web):
    web.serve()
    [worker] = until(web.installation.workers.all)
    psutil.Process(worker.process_id).kill()
    assert web.server.wait(PATIENCE) == 1


@sqlite_only
def test_tls_makes_addresses_and_cookies_secure(web):
    certificate, key = self_signed()
    web.write(certificate.public_bytes(Encoding.PEM).decode(), "tls.pem")
    web.write(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode(), "tls.key")
    assert "PEM" in web("serve", "--port", 0, "--certificate", "tls.pem", status=2).stderr
    assert web.serve("--no-worker", "--certificate", "tls.pem", "--key", "tls.key").startswith("https://127.0.0.1:")
    client = web.stranger(verify=ssl.create_default_context(cafile=web.folder / "tls.pem"))
    cookie = client.get(web.link()).headers["Set-Cookie"]
    assert re.fullmatch(r"__Host-\S+; HttpOnly; Path=/; SameSite=lax; Secure", cookie)
    web.stop()


@sqlite_only
def test_only_a_declared_proxy_is_believed(web):
    forwarded = {"X-Forwarded-Proto": "https", "Host": "sma.test"}
    for options, scheme in ((["--proxy", "127.0.0.0/8"], "https"), ([], "http")):
        web.serve("--no-worker", *options)
        assert f'xml:base="{scheme}://sma.test/{TENANT}/"' in web.service().get("Jobs", headers=forwarded).text


def test_without_tls_only_the_proxy_is_served():
    app, statuses = only_from([ip_network("192.0.2.0/24")], Response()), []

    async def send(message):
        statuses.append(message.get("status"))

    for peer, path in (("192.0.2.7", "/"), ("198.51.100.1", "/"), ("198.51.100.1", "/health")):
        anyio.run(app, {"type": "http", "client": (peer, 1), "path": path}, None, send)
    assert statuses[::2] == [200, 403, 200]


def test_what_cannot_be_served_is_refused(sma):
    assert "in the clear" in sma("serve", "--host", "0.0.0.0", "--port", 0, status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in sma("serve", "--port", taken.getsockname()[1], status=2).stderr


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
