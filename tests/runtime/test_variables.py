import pytest

from runtime.assets.store import MAX_VALUE_BYTES
from runtime.errors import NotFound, Refused, Unreadable


def test_a_variable_keeps_its_name_description_and_secrecy_through_changes(store):
    variables = store.variables
    created = variables.set("ApiKey", b"one", store.actor, description="For billing", encrypted=True)
    variables.set("APIKEY", b"two", store.actor)
    variables.update("apikey", b"three", store.actor)
    variable, value = variables.read("apiKey")
    assert (variable[:4], value) == ((created.id, "ApiKey", "For billing", True), b"three")
    assert variables.all() == [variable]
    variables.remove("APIkey", store.actor)
    assert variables.all() == []


def test_refusals_change_nothing(store):
    variables = store.variables
    variables.set("Plain", b"value", store.actor)
    before = store.dump()
    with pytest.raises(Refused, match="is not encrypted"):
        variables.set("Plain", b"other", store.actor, encrypted=True)
    with pytest.raises(Refused, match="larger than"):
        variables.set("Plain", bytes(MAX_VALUE_BYTES + 1), store.actor)
    for name in ("", " ", "a\nb", "x" * 129):
        with pytest.raises(Refused, match="printable characters"):
            variables.set(name, b"", store.actor)
    with pytest.raises(NotFound, match="no variable asset named 'Missing'"):
        variables.update("Missing", b"", store.actor)
    with pytest.raises(NotFound):
        variables.remove("Missing", store.actor)
    assert store.dump() == before


def test_a_secret_cannot_be_read_by_moving_it_to_a_plain_variable(store):
    store.variables.set("Secret", b"hunter2", store.actor, encrypted=True)
    store.variables.set("Plain", b"", store.actor)
    store.sql("UPDATE variables SET sealed_value = (SELECT sealed_value FROM variables WHERE encrypted)")
    with pytest.raises(Unreadable):
        store.variables.read("Plain")
