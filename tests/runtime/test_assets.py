import pytest

from runtime.assets.certificates import Contents
from runtime.assets.model import Field
from runtime.assets.modules import Archive, Package
from runtime.errors import NotFound, NotOwner, Refused, Unreadable
from runtime.model import Actor
from runtime.states import State

MAIL = (Field("Server"), Field("Port", "System.Int32"), Field("Tls", "System.Boolean"), Field("Key", encrypted=True))


def store_module(installation, name, digest, actor):
    installation.modules.add_part(digest, 0, b"zip", actor)
    return installation.modules.set(Package(name, "", "", digest, 3, (), None), actor)


CREATE = {
    "variables": lambda it, name, actor: it.variables.set(name, b"hunter2", actor, encrypted=True),
    "credentials": lambda it, name, actor: it.credentials.set(name, "ada", "hunter2", actor),
    "certificates": lambda it, name, actor: it.certificates.set(name, Contents(b"c", b"hunter2", "A", "B", 1), actor),
    "connections": lambda it, name, actor: it.connections.set(name, "Azure", {"SubscriptionId": "hunter2"}, actor),
    "connection_types": lambda it, name, actor: it.connection_types.set(name, MAIL, actor),
    "modules": lambda it, name, actor: store_module(it, name, "d1", actor),
}


def test_every_kind_is_named_described_fenced_and_removed_alike(store):
    ended = store.start()
    stale = Actor("runbook", ended.job.token)
    ended.finish(State.COMPLETED)
    for kind, create in CREATE.items():
        assets = getattr(store.installation, kind)
        first = create(store.installation, "Größe", store.actor)
        assets.describe("größe", "Why", store.actor)
        assert assets.with_id(first.id.upper())[:3] == (first.id, "Größe", "Why")
        assert create(store.installation, "GRÖßE", store.actor)[:2] == first[:2]
        assert assets.find("größe") in assets.all()
        before = store.dump()
        assert "hunter2" not in str(before)
        with pytest.raises(NotOwner):
            create(store.installation, "Other", stale)
        with pytest.raises(NotOwner):
            assets.remove("Größe", stale)
        with pytest.raises(Refused, match="description"):
            assets.describe("Größe", "a\0", store.actor)
        assert store.dump() == before
        with pytest.raises(Refused, match="printable"):
            create(store.installation, "a\0\ud800", store.actor)
        assets.remove("größe", store.actor)
        assert assets.get("Größe") is assets.get("a\0\ud800") is None
        with pytest.raises(NotFound, match="named 'Größe'"):
            assets.remove("Größe", store.actor)


def test_a_credential_can_change_its_user_and_keep_its_password(store):
    credentials = store.installation.credentials
    with pytest.raises(Refused, match="needs a password"):
        credentials.set("Admin", "ada", None, store.actor)
    credentials.set("Admin", "ada", "pä\0ss\ud800", store.actor, description="Root")
    credentials.set("Admin", "bob", None, store.actor)
    credential, password = credentials.read("admin")
    assert (credential.user_name, credential.description, password) == ("bob", "Root", "pä\0ss\ud800")


def test_a_connection_has_typed_fields_and_shows_no_secret(store):
    connections = store.installation.connections
    store.installation.connection_types.set("Mail", MAIL, store.actor)
    connections.create("Relay", "mail", {"port": "25", "KEY": "hunter2"}, store.actor)
    connections.update("Relay", {"Tls": "True"}, store.actor)
    assert list(connections.read("relay")[1].values()) == [None, 25, True, "hunter2"]
    assert list(connections.shown("relay")[1].values()) == [None, 25, True, None]
    before = store.dump()
    for values, message in [({"Prot": 1}, "It has: Server, Port"), ({"Port": "x"}, "number"), ({"Tls": 2}, "true or")]:
        with pytest.raises(Refused, match=message):
            connections.update("Relay", {"Server": "s"} | values, store.actor)
    with pytest.raises(Refused, match="exists"):
        connections.create("Relay", "Mail", {}, store.actor)
    with pytest.raises(Refused, match="is of the type 'Mail'"):
        connections.set("Relay", "Azure", {}, store.actor)
    assert store.dump() == before


def test_a_type_in_use_can_grow_but_not_lose_or_expose_a_value(store):
    types, connections = store.installation.connection_types, store.installation.connections
    types.set("Mail", MAIL, store.actor)
    connections.create("Relay", "Mail", {"Key": "hunter2"}, store.actor)
    for last in ([], [Field("Key")], [Field("Key", "System.Int32", True)]):
        with pytest.raises(Refused, match="'Key' cannot be dropped"):
            types.set("Mail", [*MAIL[:3], *last], store.actor)
    with pytest.raises(Refused, match="cannot be removed"):
        types.remove("Mail", store.actor)
    types.set("Mail", [Field("From"), *MAIL], store.actor)
    assert list(connections.read("Relay")[1].values()) == [None, None, None, None, "hunter2"]


def test_an_archive_is_kept_until_the_jobs_that_have_it_end(store):
    modules, attempt = store.installation.modules, store.start()
    job, old = Actor("runbook", attempt.job.token), Archive("Tools", "d1", 3)
    store_module(store.installation, "Tools", "d1", store.actor)
    assert modules.pin(job) == [old]
    store.sql("UPDATE module_parts SET stored_at = 0")
    assert store_module(store.installation, "Tools", "d2", store.actor).version == 2
    store_module(store.installation, "Extra", "d3", store.actor)
    assert [each.digest for each in modules.pin(job)] == ["d3", "d1"]
    assert [each.digest for each in modules.pin(store.actor)] == ["d3", "d2"]
    assert modules.part(old, 0) == b"zip"
    attempt.finish(State.COMPLETED)
    modules.remove("Extra", store.actor)
    with pytest.raises(Unreadable):
        modules.part(old, 0)
