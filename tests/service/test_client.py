from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import uuid4

import pytest

from smaflow import Client, Credential, NotFound, Refused, State
from tests.cli.driver import PATIENCE, until
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR


@pytest.fixture
def client(service, monkeypatch):
    for name in ("SMA_HOME", "SMA_DATABASE_URL"):
        monkeypatch.setenv(name, service.environment[name])
    with Client() as client:
        yield client


def test_a_job_is_started_suspended_resumed_and_read(service, client):
    service.publish(f"workflow Main {{ 'one'; {WAIT_FOR('go')}; Checkpoint-Workflow; Write-Warning 'hm'; 'two' }}")
    job = client.start("main")
    with pytest.raises(TimeoutError, match=r"still Queued\. No worker is running"):
        job.wait(timeout=0)
    service.worker()
    until(job.output)
    job.suspend()
    service.touch("go")
    assert job.wait(PATIENCE).state is State.SUSPENDED
    client.job(job.id).resume(note="Go on.")
    assert [record[:2] for record in job.records(follow=True)] == [
        ("Output", "one\n"),
        ("Warning", "hm\n"),
        ("Output", "two\n"),
    ]
    status = job.status()
    assert (status.state, status.warnings, job.output()) == ("Completed", 1, "one\ntwo\n")
    assert status.started_at <= status.ended_at


@dataclass
class Server:
    host_name: str


@sqlite_only
def test_python_values_arrive_as_powershells(service, client):
    service.publish(
        """param([datetime] $When, [int[]] $Ports, [hashtable] $Map, $Server, $Text, [switch] $Loud, [pscredential] $As)
        "$($When.Hour) $($Ports[1] + 1) $($Map.key) $($Server.HostName) $($Text.Length) $Loud $($As.UserName)"
        $As.GetNetworkCredential().Password"""
    )
    service.worker()
    given = {"When": datetime(2030, 1, 2, 3, tzinfo=UTC), "Ports": (80, 443), "Map": {"Key": 1}, "Server": Server("a")}
    job = client.start("Main", given | {"Text": "[1]", "Loud": True, "As": Credential("ana", "correct-horse")})
    job.wait(PATIENCE)
    assert job.output() == "3 444 1 a 3 True ana\n***\n"


@sqlite_only
def test_what_is_refused_starts_nothing(service, client):
    service.publish("param([int] $Count) $Count")
    with pytest.raises(NotFound, match="Did you mean"):
        client.start("Mian")
    with pytest.raises(Refused, match="Count"):
        client.start("Main", {"Count": "many"})
    with pytest.raises(TypeError, match="parameter 'Count'"):
        client.start("Main", {"Count": object()})
    assert service.job is None

    first = client.start("Main", id=uuid4())
    with pytest.raises(Refused, match="exists already"):
        client.start("Main", id=first.id)
    second = client.start("Main", after=[first])
    first.stop(note="Not today.")
    assert (first.status().state, second.wait(PATIENCE).state) == ("Stopped", "Failed")
