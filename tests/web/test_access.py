import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from runtime.access.model import PassKind, Role
from runtime.schema import access
from smaflow.web.app import route_table
from smaflow.web.passwords import Allowance
from smaflow.web.routing import ANYONE, Door
from smaflow.web.sessions import own_path
from tests.cli.driver import PATIENCE
from tests.databases import sqlite_only
from tests.web.driver import PASSWORD, TENANT

JOBS = f"/{TENANT}/Jobs"
OPEN = {"GET /health", "POST /webhooks", "GET /sign-in", "POST /sign-in", "GET /sign-in/link", "GET /static/{name}"}


def address_of(route):
    return re.sub(r"\{\w+(:path)?\}", "nothing", route.path.replace("{key}", f"guid'{TENANT}'"))


def is_sent_to_sign_in(reply):
    return reply.status_code == 303 and reply.headers["Location"].startswith("/sign-in")


def test_the_routes_that_need_no_role_are_these():
    assert {f"{route.method} {route.path}" for route in route_table() if route.role is ANYONE} == OPEN


def test_below_admin_nothing_but_jobs_and_ones_own_account_can_be_changed():
    allowed = {
        Role.READER: r"/GetStatistics$|^/sign-out$|^/account\b|\{rest:path\}$",
        Role.OPERATOR: r"/(Start|Suspend|Resume|Stop)$|^/jobs/|^/runbooks/\{name\}/start$",
    }
    changes = [route for route in route_table() if route.method != "GET" and route.role in allowed]
    assert [route.path for route in changes if not re.search(allowed[route.role], route.path)] == []


@sqlite_only
def test_every_route_with_no_credentials_and_with_each_role(web):
    stranger = web.stranger()
    clients = {role: {Door.PORTAL: web.browser(role), Door.SERVICE: web.program(role)} for role in Role}
    guarded = [route for route in route_table() if route.role is not ANYONE]
    for route in sorted(guarded, key=lambda route: route.path == "/sign-out"):
        ask, other_door = (route.method, address_of(route)), next(door for door in Door if door is not route.door)
        for reply in (stranger.request(*ask), clients[Role.ADMIN][other_door].request(*ask)):
            if route.door is Door.SERVICE:
                assert (reply.status_code, reply.headers["WWW-Authenticate"][:5]) == (401, "Basic"), ask
            else:
                assert reply.status_code == 401 or is_sent_to_sign_in(reply), ask
            assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
        if route.method != "GET":
            admin = clients[Role.ADMIN][route.door]
            for header in ({"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
                assert admin.request(*ask, headers=header).status_code == 403, ask
            if route.door is Door.PORTAL:
                assert admin.request(*ask, headers={"X-CSRF-Token": ""}).status_code == 403, ask
        for role in Role:
            status = clients[role][route.door].request(*ask).status_code
            assert (status == 403) != role.covers(route.role), (ask, role, status)
            assert status < 500 and (status != 401 or route.path == "/account/password"), (ask, role, status)


def test_a_change_to_an_account_holds_at_once(web):
    users, passes = web.installation.users, web.installation.passes
    browser, program, name = web.browser("admin"), web.program("admin"), web.account("admin").name
    token = passes.issue(web.account("admin"), PassKind.TOKEN)
    bearer, as_password = web.stranger(headers={"Authorization": f"Bearer {token}"}), web.stranger(auth=("", token))
    (session,) = browser.cookies.values()
    assert [each.get(JOBS).status_code for each in (program, bearer, as_password)] == [200] * 3
    for wrong in (f"Bearer {session}", f"Bearer {passes.issue(users.find(name), PassKind.TOKEN, '', -1)}", "Basic ?"):
        assert program.get(JOBS, auth=None, headers={"Authorization": wrong}).status_code == 401
    users.set_role(name, Role.READER)
    assert bearer.post(f"/{TENANT}/Variables").status_code == 403
    users.set_password(name, "another pâssword")
    assert is_sent_to_sign_in(browser.get("/"))
    assert [each.get(JOBS).status_code for each in (program, bearer)] == [401, 200]
    assert program.get(JOBS, auth=(name.upper(), "another pâssword".encode("latin-1"))).status_code == 200
    users.remove(name)
    assert [bearer.get(JOBS).status_code, program.get(JOBS, auth=(name, "another pâssword")).status_code] == [401, 401]


@sqlite_only
def test_wrong_passwords_are_throttled_for_one_name_at_one_address(web):
    web.serve("--no-worker", "--proxy", "127.0.0.1")
    name, client = web.account("reader").name, web.stranger()

    def status(password, address="192.0.2.1"):
        return client.get(JOBS, auth=(name, password), headers={"X-Forwarded-For": address}).status_code

    with ThreadPoolExecutor(12) as threads:
        assert set(threads.map(status, [PASSWORD] * 12)) == {200}
        assert 5 <= list(threads.map(status, ["mistaken"] * 12)).count(401) <= 6
    assert (status(PASSWORD), status(PASSWORD, "192.0.2.2")) == (429, 200)
    [newest] = web.installation.audit.newest_first(1)
    assert (newest.actor, newest.address, newest.status) == (name, "192.0.2.1", 401)


def test_an_allowance_comes_back_one_try_at_a_time():
    now = 0
    allowance = Allowance(3, 10, lambda: now)
    for _ in range(3):
        assert allowance.wait("key") == 0
        allowance.spend("key")
    assert (allowance.wait("key"), allowance.wait("other")) == (10, 0)
    now = 10
    assert allowance.wait("key") == 0
    allowance.spend("key")
    assert allowance.wait("key") == 10


def test_a_browser_is_only_ever_sent_to_a_path_of_ours():
    assert own_path("/jobs?show=failed") == "/jobs?show=failed"
    assert {own_path(each) for each in ("//a.test", "/\\a.test", "https://a.test", "/\t/a.test", "/a\n", "")} == {"/"}


def test_the_audit_trail_has_changes_and_refusals_and_no_reads(web):
    runbook = web.publish("workflow Main {}")
    start = f"Runbooks(guid'{runbook.id}')/Start"
    web.service("reader").post(start)
    web.service("reader").get("Jobs")
    web.service("operator").post(start)
    web.service("admin").post(start, content="{")
    web.stranger(auth=("my password", "x")).get(JOBS)
    trail = web.installation.audit.newest_first()[::-1]
    assert [(each.actor, each.action, each.status) for each in trail] == [
        ("an-reader", "Start Runbook", 403),
        ("an-operator", "Start Runbook", 200),
        ("an-admin", "Start Runbook", 400),
        ("(unknown)", "sign in", 401),
    ]
    assert trail[1].target == f"{start} (Main) as job {web.job.id}"


def test_accounts_on_the_command_line(sma):
    adding = sma.start("user", "add", "Ada", "--role", "operator", "--password-stdin", stdin=subprocess.PIPE)
    assert adding.communicate(f"{PASSWORD}\r\n", timeout=PATIENCE) == ("", "")
    assert "--password-stdin" in sma("user", "add", "bob", "--role", "reader", status=2).stderr
    assert "already" in sma("user", "add", "ADA", "--role", "reader", "--no-password", status=2).stderr
    assert json.loads(sma("user", "list", "--json").stdout) == [
        {"Name": "Ada", "Role": "operator", "HasPassword": True}
    ]
    token = sma("user", "token", "ada", "--label", "monitor").stdout.strip()
    passes = sma.installation.passes
    assert passes.holder(token, PassKind.TOKEN).password_hash.startswith("$argon2id$")
    stored = repr([sma.installation.database.query(each.select()) for each in (access.users, access.passes)])
    assert token not in stored
    assert PASSWORD not in stored
    sma("user", "revoke", json.loads(sma("user", "tokens", "--json").stdout)[0]["Id"])
    assert passes.holder(token, PassKind.TOKEN) is None
    trail = json.loads(sma("user", "audit", "--json").stdout)
    assert [each["Action"] for each in trail] == ["revoke token", "issue token", "add user"]


@sqlite_only
def test_a_form_that_cannot_be_read_is_refused(web):
    client = web.stranger()
    multipart = {"Content-Type": "multipart/form-data; boundary=x"}
    assert client.post("/sign-in", content="no parts", headers=multipart).status_code == 400
    assert client.post("/sign-in", data={"name": "a\0"}).status_code == 400
    assert client.post("/sign-in", data={"name": "a" * 20_000}).status_code == 413
    assert client.post("/sign-in", content="x", headers={"Content-Encoding": "gzip"}).status_code == 415
