"""The pages that change runbooks, schedules, assets, settings and users."""

from interpreter.snapshot import decode_value, encode_value
from runtime.access.model import PassKind
from runtime.assets.model import Field
from runtime.schedules import linking
from tests.databases import sqlite_only
from tests.web.driver import PASSWORD


@sqlite_only
def test_a_refused_draft_keeps_its_text_and_never_replaces_an_unseen_one(web, admin, sign_in):
    web.publish("workflow Main { 1 }")
    runbooks = web.installation.runbooks

    def digest(page):
        return page.select_one("[name=digest]")["value"]

    seen = digest(admin.get("/runbooks/Main/draft"))
    admin.post("/runbooks/Main/draft/save", {"digest": seen, "text": "workflow Main {\r\n 2 }"})
    page = admin.post("/runbooks/Main/draft/publish", {"digest": seen, "text": "workflow Main { 3 }"}, 409)
    assert page.texts("#text") == ["workflow Main { 3 }"]
    assert runbooks.bundle("Main", draft=True).sources[0].text == "workflow Main {\n 2 }"

    page = admin.post("/runbooks/Main/draft/save", {"digest": digest(page), "text": "workflow Other {}"}, 400)
    assert page.texts("#text") == ["workflow Other {}"]
    page = admin.post("/runbooks/Main/draft/publish", {"digest": digest(page), "text": "workflow Main { ( }"}, 400)
    assert "Main.ps1:1:" in page.texts("[role=alert]")[0]
    assert runbooks.bundle("Main").sources[0].text == "workflow Main { 1 }"

    admin.post("/runbooks/Main/draft/try", {"digest": digest(page), "text": "workflow Main { 4 }"})
    test = admin.post("/runbooks/Main/test/start").path
    assert "only an admin" in sign_in("operator").post(f"{test}/rerun", status=400).text
    admin.post("/runbooks/Main/draft/discard")
    admin.post("/runbooks/Main/configure", {"tags": "a,b", "concurrency": "2", "verbose": "on"})
    found = runbooks.find("Main")
    assert (found.draft_id, found.tags, found.concurrency, found.logs) == (None, "a,b", 2, 1)
    assert admin.post("/runbooks/Main/remove").texts(".empty strong") == ["No runbooks yet"]


def test_files_are_imported_as_people_save_them_and_all_or_none(web, admin):
    text = "workflow Grüße {\n 'é'\n}"
    files = [("files", ("a.ps1", text.replace("\n", "\r\n").encode("utf-16"))), ("files", ("Plain.ps1", b"1"))]
    assert admin.post("/runbooks/import", files=files).texts("[data-row]") == ["Grüße", "Plain"]
    assert web.installation.runbooks.bundle("Grüße", draft=True).sources[0].text == text
    assert admin.get("/find?q=grüße").texts("h1") == ["RunbooksGrüße"]
    admin.post("/runbooks/import", status=400, files=[("files", ("Another.ps1", b"2")), files[1]])
    assert len(web.installation.runbooks.all()) == 2


@sqlite_only
def test_a_schedule_is_made_linked_and_shows_its_next_runs(web, admin):
    web.publish("workflow Main { param([int[]] $Sizes) }")
    fields = {"name": "a/b", "start": "2099-03-27T02:30", "days": "2", "zone": "Europe/Berlin"}
    assert admin.post("/schedules/create", fields | {"zone": "Moon"}, 400).select_one("#days")["value"] == "2"
    page = admin.post("/schedules/create", fields)
    assert page.texts("#upcoming li div")[:2] == ["2099-03-27 02:30:00 CET", "2099-03-29 03:00:00 CEST"]
    admin.post(f"{page.path}/link?runbook=Main", {"lines-Sizes": "1\r\n20"})
    [link] = web.installation.schedules.links()
    assert list(linking.parameters_of(web.host, link)["Sizes"]) == [1, 20]
    assert admin.post(f"{page.path}/disable").texts("#upcoming li") == ["None, as it is disabled."]
    assert admin.post(f"{page.path}/enable").texts(".head .badge") == ["Enabled"]
    assert admin.get("/schedules").texts("td.rest") == ["Main"]
    admin.post(f"{page.path}/unlink", {"runbook": "Main"})
    assert web.installation.schedules.links() == []
    assert admin.post(f"{page.path}/remove").texts(".empty strong") == ["No schedules yet"]


@sqlite_only
def test_assets_are_changed_and_no_secret_comes_back(web, admin):
    installation, secret = web.installation, "s3cret-value"
    installation.variables.set("Count", encode_value(3), web.user)
    installation.connection_types.set("Vmm", [Field("Server"), Field("Pin", encrypted=True)], web.user)
    installation.connections.create("Lab", "Vmm", {"Server": "vmm01", "Pin": secret}, web.user)
    variable = {"new": 1, "name": "Licence", "value": secret, "encrypted": "on"}
    pages = [
        admin.post("/assets/variable", variable),
        admin.post("/assets/variable", variable | {"value": f"{secret}2"}, 409),
        admin.post("/assets/variable", {"name": "Licence", "description": "Kept"}),
        admin.post("/assets/variable", {"name": "Count", "value": "4"}, 400),
        admin.post("/assets/credential", {"new": 1, "name": "Farm", "user": "ana", "password": secret}),
        admin.post("/assets/credential", {"name": "Farm", "user": "ben"}),
        admin.get("/assets?kind=connections"),
        admin.get("/audit"),
    ]
    assert not any(secret in str(page) for page in pages)
    assert pages[-2].texts("td.mono") == ["Server=vmm01; Pin=***"]
    assert [decode_value(installation.variables.read(name)[1]) for name in ("Licence", "Count")] == [secret, 3]
    credential, password = installation.credentials.read("Farm")
    assert (credential.user_name, password) == ("ben", secret)
    assert admin.post("/assets/remove?kind=credentials", {"name": "Farm"}).texts(".empty strong") == [
        "No credentials yet"
    ]


@sqlite_only
def test_the_deployment_settings_and_users_are_changed_on_the_record(web, admin):
    users, passes = web.installation.users, web.installation.passes
    page = admin.post("/workers/deploy", {"names": "one\r\n two \r\n"})
    assert page.texts(".badge") == ["one: not running", "two: not running"]
    admin.post("/workers/configure", {"setting": "MaxJobRecords", "value": "-1"}, 400)
    admin.post("/workers/configure", {"setting": "MaxJobRecords", "value": "10"})
    assert web.installation.configuration.read()["MaxJobRecords"] == 10

    admin.post("/users/add", {"name": "ben", "role": "reader"})
    admin.post("/users/change", {"user": "ben", "role": "operator"})
    assert users.find("ben").role == "operator"
    passes.issue(users.find("ben"), PassKind.TOKEN)
    assert admin.post("/users/revoke", {"token": passes.tokens()[0].id}).texts(".empty strong") == ["No tokens"]
    admin.post("/users/remove", {"user": "AN-ADMIN"}, 400)
    admin.post("/users/remove", {"user": "ben"})
    assert users.get("ben") is None
    assert admin.get("/audit").texts("tbody tr")[0].endswith("an-admin 127.0.0.1 remove user Done ben")


@sqlite_only
def test_a_password_is_changed_only_by_one_who_knows_it(web, sign_in):
    reader, new = sign_in("reader"), "another long phrase"
    reader.post("/account/password", {"present": "wrong", "password": new, "again": new}, 401)
    reader.post("/account/password", {"present": PASSWORD, "password": new, "again": "typo"}, 400)
    page = reader.post("/account/password", {"present": PASSWORD, "password": new, "again": new})
    assert page.texts("main .notice") == ["Your password was changed."]
    replies = [
        web.stranger().post("/sign-in", data={"name": "an-reader", "password": each}) for each in (PASSWORD, new)
    ]
    assert [reply.status_code for reply in replies] == [401, 303]
    assert "The name or the password is wrong." in replies[0].text
