import random
import uuid
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from sqlalchemy import text

from runtime.jobs.output import pack
from runtime.model import Job
from runtime.states import FINAL, OWNED, Cause, State
from smaflow.web.odata import table
from smaflow.web.odata.edm import literal
from smaflow.web.odata.expressions import EVERYTHING, MAX_DEPTH, parse_filter
from smaflow.web.odata.listing import evaluate, in_order
from smaflow.web.odata.model import Order, Selection
from smaflow.web.odata.sets import SETS
from smaflow.web.odata.streams import PAGE_SIZE
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR, until
from tests.web.driver import TENANT, entries, following

JOBS = 230


@pytest.fixture
def stored(web):
    """Jobs in every state that needs no owner, of two runbooks, some of them with a context in common."""
    chance, database = random.Random(8), web.installation.database
    runbooks = [web.publish(f"workflow {name} {{}}") for name in ("Main", "Rare")]
    contexts = [None] * 12 + [str(uuid.UUID(int=chance.getrandbits(128))) for _ in range(3)]
    with database:
        for _ in range(JOBS):
            runbook = runbooks[chance.random() < 0.1]
            job = Job.new(
                runbook.name,
                version_id=runbook.published_id,
                context_id=chance.choice(contexts),
                state=chance.choice([*sorted(set(State) - OWNED), *[State.COMPLETED] * 5]),
                cause=chance.choice(list(Cause)),
                reason=chance.choice(["", "It's 100% _broken_", "disk FULL", "full"]),
                started_at=chance.choice([None, 1.8e9 + chance.randrange(20) / 7]),
                errors=chance.choice([0, 1, 3, 70_000]),
                warnings=chance.choice([0] * 9 + [2]),
            )._replace(id=str(uuid.UUID(int=chance.getrandbits(128))))
            job = job._replace(ended_at=1.8e9 + chance.randrange(200) / 7 if job.state in FINAL else None)
            database.rows("add_job", **job._asdict(), folded_name=runbook.name.lower())
        database.query(text("UPDATE jobs SET created_at = 1.7e9 + number / 3, modified_at = 1.9e9 - number / 7.0"))
    return list(web.jobs.newest_first())


def random_filter(chance, entities, rows, depth):
    if depth and chance.random() < 0.7:
        left, right = (random_filter(chance, entities, rows, depth - 1) for _ in range(2))
        return chance.choice(
            [f"({left} and {right})", f"({left} or {right})", f"not ({left})", f"({left}) eq ({right})"]
        )
    name, kind, *_ = chance.choice(entities.properties)
    value = chance.choice(rows)[name]
    if kind == "Edm.String" and value is not None:
        whole, part = ("'{}'".format(each.upper().replace("'", "''")) for each in (value, value[-3:]))
        return chance.choice(
            [
                *(f"{function}({name},{each})" for function in ("startswith", "endswith") for each in (whole, part)),
                *(f"substringof({part},tolower({name}))", f"substringof({name},'New,Failed,full')"),
                *(f"{name} eq {whole}", f"{name} lt {whole}", f"length({name}) gt 6"),
            ]
        )
    return f"{name} {chance.choice(['eq', 'eq', 'eq', 'ne', 'gt', 'ge', 'lt', 'le'])} {literal(kind, value)}"


@pytest.mark.parametrize("name", ["Jobs", "JobContexts"])
def test_sql_finds_the_rows_that_the_plain_evaluator_does_whichever_way_it_looks(web, stored, name, monkeypatch):
    chance, entities, visit = random.Random(1), SETS[name], SimpleNamespace(installation=web.installation)
    by_key = Order(entities.key[0])
    rows = entities.source.select(visit, entities, Selection(EVERYTHING, [by_key], limit=1_000))
    if name == "Jobs":
        assert {row["JobID"]: (row["JobStatus"], row["JobException"]) for row in rows} == {
            job.id: (job.status, job.exception) for job in stored
        }
    else:
        assert [row["JobContextID"] for row in rows] == sorted({job.context_id or job.id for job in stored})
    for _ in range(600):
        monkeypatch.setattr(table, "_FEW", chance.choice([1, 30, 1_000]))
        monkeypatch.setattr(table, "_ROWS_READ_FOR_EACH_WANTED", chance.choice([1, 5, 40]))
        written = random_filter(chance, entities, rows, chance.randrange(3))
        where = parse_filter(written, entities)
        first = [
            Order(each, chance.random() < 0.7) for each in chance.sample(entities.properties[1:], chance.randrange(2))
        ]
        order, skip, limit = (
            [*first, by_key._replace(descending=chance.random() < 0.2)],
            chance.choice([0, 0, 7]),
            chance.randrange(1, 12),
        )
        expected = in_order((row for row in rows if evaluate(where, row)), order)
        assert entities.source.count(visit, entities, where) == len(expected), written
        passed = chance.choice([0, chance.randrange(len(expected) + 1)])
        after = [expected[passed - 1][each.property.name] for each in order] if passed else []
        found = entities.source.select(visit, entities, Selection(where, order, after, skip, limit))
        assert found == expected[passed + skip :][:limit], (written, order, after)


def test_every_way_of_paging_gives_each_job_once(web, stored):
    client, ids = web.service(), sorted(job.id for job in stored)

    def walk(address):
        while address:
            reply = client.get(address)
            yield from (each["JobID"] for each in entries(reply))
            address = following(reply)

    assert list(walk("Jobs()")) == ids
    assert list(walk("Jobs?$skip=5&$top=210")) == ids[5:215]
    assert list(walk("Jobs?$top=0")) == []
    for order in ("StartTime desc", "JobException,StartTime", "CreationTime desc", "JobID desc"):
        assert sorted(walk(f"Jobs?$orderby={order}&$filter=JobStatus ne 'a%26b'")) == ids
    assert [each["JobID"] for each in entries(client.get(f"Jobs?$skiptoken=guid'{ids[-3]}'"))] == ids[-2:]
    page = client.get("Jobs?%24top=50&%24skip=200&%24inlinecount=allpages&$format=json").json()["d"]
    assert (len(page["results"]), page["__count"], "__next" in page) == (30, str(JOBS), False)

    linq = "(" * 99 + f"JobID eq guid'{ids[0]}'" + "".join(f" or JobID eq guid'{id}')" for id in ids[1:100])
    assert client.get("Jobs/$count", params={"$filter": linq}).text == "100"
    for wrap in ("not ({})", "(JobStatus eq 'New') eq ({})"):
        deepest = "JobStatus ne 'x'"
        for _ in range(MAX_DEPTH - 1):
            deepest = wrap.format(deepest)
        assert client.get("Jobs", params={"$filter": deepest, "$orderby": "JobException"}).status_code == 200
        assert client.get("Jobs", params={"$filter": f"not ({deepest})"}).status_code == 400


def test_a_job_is_found_by_its_warnings_while_it_runs_and_afterwards(web):
    web.worker()
    web.publish(f"workflow Main {{ Write-Warning 'careful'; Checkpoint-Workflow; {WAIT_FOR('end')} }}")
    job, client = web.queue(), web.service()

    def found(name):
        return [each["JobID"] for each in entries(client.get(f"Jobs?$filter={name} gt 0"))]

    until(lambda: web.jobs.refresh(job).checkpoint)
    assert (found("WarningCount"), found("ErrorCount")) == ([job.id], [])
    web.touch("end")
    web.when(job, "Completed")
    assert (found("WarningCount"), found("ErrorCount")) == ([job.id], [])


@sqlite_only
def test_streams_are_paged_and_can_begin_at_a_time(web):
    web.publish("workflow Main {}")
    job, database, total = web.queue(), web.installation.database, PAGE_SIZE * 2 + 1_000
    with database:
        for first in range(0, total, 1_000):
            batch, streams, *_ = pack([(1 if n % 10 else 4, n * 1000, str(n)) for n in range(first, first + 1_000)])
            database.write("add_batch", {"slot": job.slot + first, "attempt": 1, "streams": streams, "batch": batch})
        database.write("save_job", job._replace(records=total)._asdict())
    client = web.service("reader", verbose=True)

    def numbers(query):
        address = f"JobStreams/GetStreamItems?jobId='{job.id}'&{query}"
        while address:
            page = client.get(address).json()["d"]
            yield from (int(each["StreamText"]) for each in page["results"])
            address = page.get("__next")

    assert list(numbers("streamType='Any'")) == list(range(total))
    assert list(numbers("streamType='Error'&$top=3")) == [0, 10, 20]
    for time in ("1970-01-01T03:00:00Z", "1/1/1970 3:00:00 AM", "1970-01-01T04:00:00+01:00"):
        assert list(numbers(f"streamsCreatedSinceDateTime='{time}'")) == list(range(10_801, total))


@sqlite_only
def test_bad_input_is_refused_in_the_form_that_the_client_asked_for(web):
    runbook = web.publish("workflow Main { param([int] $Size) }")
    client, start = web.service(verbose=True), f"Runbooks(guid'{runbook.id}')/Start"
    filters = [
        "JobStatus eq",
        "JobStatus eq 'x",
        "Nope eq 1",
        "JobID eq 1",
        "JobID eq guid'1'",
        "ErrorCount",
        "1 add 1",
    ]
    filters += ["year(EndTime) eq 1", "length() eq 1", "(" * 3_000, "not " * 1_500 + "true", "true or " * 900 + "true"]
    filters += ["x" * 9_000, "EndTime gt datetime'2020-13-01'", "ErrorCount eq " + "9" * 30, "JobStatus eq '\0'"]
    reads = {f"Jobs?$filter={quote(each)}": 400 for each in filters}
    reads |= dict.fromkeys(
        ["Jobs?$top=-1", "Jobs?$skip=" + "9" * 30, "Jobs?$expand=JobContext", "Jobs?$top=1&$top=2"], 400
    )
    reads |= dict.fromkeys(["Jobs?$orderby=a b c", "Jobs?$skiptoken=1,2", "Jobs(1)", "Jobs(guid'", "Jobs(%00)"], 400)
    reads |= dict.fromkeys(["JobStreams/GetStreamItems", "JobParameters('x')", "Jobs?$inlinecount=yes"], 400)
    reads |= dict.fromkeys(["<b>Nothing</b>"], 400) | dict.fromkeys(["Nothing", f"Jobs(guid'{TENANT}')", "Jobs/x"], 404)
    reads |= {start: 405, f"JobStreams/GetStreamItems?jobId='{TENANT}'": 404, "Jobs(null)": 404}
    for address, status in reads.items():
        reply = client.get(address)
        assert (reply.status_code, bool(reply.json()["error"]["message"]["value"])) == (status, True), address
    bodies = ["{", "[]", "[" * 10_000, '{"parameters":[1]}', '{"parameters":7}', '{"other":1}', b"\xff\xfe\x00"]
    bodies += [f'{{"parameters":[{{"Name":"{name}","Value":"big"}}]}}' for name in ("Size", "Nope", "\\ud800", "")]
    for body in bodies:
        assert client.post(start, content=body).status_code == 400, body
    entity = '<!DOCTYPE e [<!ENTITY x "y">]><entry><properties><Name>&x;</Name></properties></entry>'
    for body in ("<a", "<a/>", entity, "<a>" * 50_000 + "</a>" * 50_000, '{"Name":"a","IsEncrypted":"maybe"}', "{}"):
        assert client.post("Variables", content=body).status_code == 400, body[:50]
    for time in ("0001-01-01T00:00:00", "9999-12-31T23:59:59.9999999", "/Date(999999999999999)/"):
        assert client.post("Schedules", json={"Name": "s", "StartTime": time}).status_code == 400, time
    assert client.post("Variables", content=iter([bytes(1 << 20)] * 9)).status_code == 413
    assert client.post(start, headers={"Accept": "text/csv"}).status_code == 406
    assert client.post("Jobs").status_code == 405
    assert web.job is None
    assert "<m:code>BadRequest</m:code>" in (reply := web.service().get("Jobs?$filter=<b>")).text
    assert "<b>" not in reply.text
