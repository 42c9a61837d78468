"""A short part of the campaign, and proof that its judge can tell."""

import pytest

from interpreter.host import Stream
from runtime.jobs.output import Record
from runtime.model import Event, EventKind, Job
from runtime.states import State
from tests.cli.driver import ROOT
from tests.faults.campaign import Campaign
from tests.faults.judge import Line, Order, judge
from tests.faults.mutants import MUTANTS, mutated
from tests.faults.runbooks import Shape
from tests.service.driver import service  # noqa: F401


def test_the_promise_holds_through_every_kind_of_fault(service, database_url, request):  # noqa: F811
    campaign = Campaign(service, database_url and request.getfixturevalue("cluster"), seed=10)
    result = campaign.run(25)
    assert result.complaints == []
    assert result.faults.keys() == campaign.weights.keys()
    assert result.facts["attempts"] > result.facts["jobs"]


def verdict(ledger="began 1, done 1, began 2, done 2", output=(1, 2), writers=(1, 2), approved=2.5, **changes):
    """Of a job of two steps, the second a gate. A ledger's lines are a tick apart, and `*` is another process."""
    facts = {"state": State.COMPLETED, "suspension": "The workflow suspended itself.", "seen_ended": 9} | changes
    lines = [
        Line(time, what.count("*"), "main", what.strip("*"), int(step))
        for time, (what, step) in enumerate(map(str.split, ledger.split(",")))
    ]
    records = [Record(0, Stream.OUTPUT, f"main {n}", 0, by, False) for n, by in zip(output, writers, strict=True)]
    history = [Event(0, EventKind.STATE, State.SUSPENDED, 1, "", facts["suspension"])]
    order = Order(Shape("", {"main": 2}, (("main", 2),)), {2: approved}, seen_ended=facts["seen_ended"])
    return list(judge(order, Job.new("Main", state=facts["state"], attempt=2), lines, records, history))


def test_the_judge_allows_what_the_promise_does():
    assert verdict() == verdict("began 1, *began 1, *done 1, *began 2, *done 2") == []


@pytest.mark.parametrize(
    ("facts", "complaint"),
    [
        ({"ledger": "began 1, done 1, began 1, began 2, done 2"}, "ran again after its checkpoint"),
        ({"ledger": "began 1, done 1", "approved": 0}, "main 2 was skipped"),
        ({"ledger": "began 1, *began 1, done 1, *began 2, *done 2"}, "a stale owner had an effect"),
        ({"writers": (2, 1)}, "a stale owner's write"),
        ({"output": (1, 1, 2), "writers": (1, 2, 2)}, "the output of main"),
        ({"output": (2,), "writers": (2,)}, "the output of main"),
        ({"approved": 5}, "without approval"),
        ({"state": State.RUNNING}, "left Running"),
        ({"state": State.STOPPED}, "left Stopped"),
        ({"suspension": "Its checkpoint is damaged."}, "for no fault that it met"),
        ({"seen_ended": 2}, "after its end"),
    ],
)
def test_the_judge_finds_each_breach(facts, complaint):
    [found] = verdict(**facts)
    assert complaint in found


@pytest.mark.parametrize("name", MUTANTS)
def test_each_mutant_still_fits_the_code(name):
    for path, text in mutated(name, ROOT):
        compile(text, path, "exec")
