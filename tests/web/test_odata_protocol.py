"""What version 3 of OData asks of any service."""

from xml.etree import ElementTree

from runtime.model import Job
from runtime.states import Cause, State
from smaflow.web.odata.edm import Kind
from smaflow.web.odata.jsons import Verbose
from smaflow.web.odata.model import Property
from tests.databases import sqlite_only
from tests.web.driver import entries, following


def test_pages_follow_each_other_when_no_address_could_hold_the_last_row(web):
    reasons = [f"{number:03} {'é&' * 2_000 * (number < 150)}\x01" for number in range(320)]
    with web.installation.database:
        for number, reason in enumerate(reasons):
            job = Job.new("Main", state=State.FAILED, cause=Cause.EXCEPTION, reason=reason)
            job = job._replace(id=f"{319 - number:08x}-0000-0000-0000-000000000000")
            web.installation.database.rows("add_job", **job._asdict(), folded_name="main")
    client = web.service()

    def walk(address):
        while address:
            reply = client.get(address)
            assert ElementTree.fromstring(reply.content).findtext("{*}count") == "320"
            yield from (int(each["JobException"][:3]) for each in entries(reply))
            address = following(reply)

    assert list(walk("Jobs?$orderby=JobException&$inlinecount=allpages&$skip=5&$top=310")) == list(range(5, 315))
    assert list(walk("Jobs?$orderby=JobException desc&$inlinecount=allpages")) == list(range(320))[::-1]


@sqlite_only
def test_headers_that_set_a_condition_or_a_version_are_obeyed(web):
    client, runbook = web.service(verbose=True), web.publish("workflow Main {}")
    address = f"Runbooks(guid'{runbook.id}')"
    for headers in ({"If-Match": '"stale"'}, {"If-None-Match": "*"}):
        assert client.post(f"{address}/Start", headers=headers).status_code == 412
        assert client.delete(address, headers=headers).status_code == 412
    assert web.job is None
    draft = client.post(f"{address}/Edit", headers={"If-Match": "*"}).json()["d"]["Edit"]
    text = f"RunbookVersions(guid'{draft}')/$value"
    tag = client.get(text).headers["ETag"]
    for headers in ({"If-Match": '"a*b"'}, {"If-None-Match": tag}):
        assert client.put(text, content="workflow Main { 1 }", headers=headers).status_code == 412
    changed = client.put(text, content="workflow Main {\r\n2 }", headers={"If-Match": f'"other", W/{tag}'})
    assert changed.headers["ETag"] == client.get(text).headers["ETag"] != tag

    for most, given in (("2.0;NetFx", "2.0;"), ("3.0", "3.0;"), ("4.0", "3.0;")):
        assert client.get(address, headers={"MaxDataServiceVersion": most}).headers["DataServiceVersion"] == given
    for name, version in (
        ("MaxDataServiceVersion", "1.0"),
        ("MinDataServiceVersion", "4.0"),
        ("DataServiceVersion", "4.0"),
    ):
        assert "2.0 and 3.0" in client.get(address, headers={name: version}).json()["error"]["message"]["value"]


def test_a_collection_in_verbose_json_is_an_object():
    assert Verbose("/").value(Property("NameValues", Kind.PAIRS), []).body == b'{"d":{"NameValues":{"results":[]}}}'
