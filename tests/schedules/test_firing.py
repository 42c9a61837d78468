"""The store and the firing of schedules, on both databases. Time passes by moving a schedule's rows into the past."""

import time
from datetime import UTC, datetime

import pytest
from sqlalchemy import text

from cmdlets import CATALOG
from runtime.errors import NotFound, Refused, StoreError
from runtime.schedules import firing, linking
from runtime.schedules.timing import Timing
from tests.cli.driver import until
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR

DAY = 86_400
GREETER = 'workflow Main { param([Parameter(Mandatory)] [string] $Name, [int] $Count = 1) "$Name $Count" }'


def moment(seconds_from_now):
    return datetime.fromtimestamp(time.time() + seconds_from_now, UTC)


def sql(service, statement):
    return service.installation.database.query(text(statement))


def add(service, name="Nightly", *runbooks, ago=10, days=0, **changes):
    """A daily schedule whose last occurrence was `ago` seconds ago, and whose first was so many days before that."""
    timing = Timing.of(moment(-ago - days * DAY), day_interval=1, zone="UTC")
    schedule = service.installation.schedules.save(name, service.user, timing=timing, **changes)
    for runbook in runbooks:
        link(service, name, runbook)
    return schedule


def link(service, schedule="Nightly", runbook="Main", given=(), **options):
    return linking.link(service.host, CATALOG, schedule, runbook, given, **options)


def make_due(service):
    sql(service, "UPDATE schedule_links SET created_at = 0")
    sql(service, "UPDATE schedules SET next_run = start_at WHERE enabled")


def fire(service):
    return [(run.outcome, run.runbook_name) for _, runs in firing.fire_some(service.installation) for run in runs]


@pytest.fixture
def schedules(service):
    service.publish("workflow Main { 'ran' }")
    return service.installation.schedules


def test_an_occurrence_starts_each_linked_runbook_once(service, schedules):
    service.publish("'other'", "Other.ps1")
    schedule = add(service, "Nightly", "Main", "Other")
    assert schedule.next_run == schedule.timing.start_at + DAY
    assert fire(service) == []
    make_due(service)
    assert fire(service) == [("Started", "Main"), ("Started", "Other")]
    assert fire(service) == []
    jobs = list(service.jobs.newest_first())
    assert {job.context_id for job in jobs} == {each.id for each in schedules.links(schedule)}
    assert [run.job_id for run in schedules.history(schedule)] == [job.id for job in jobs]
    assert service.jobs.history(jobs[0])[0].actor == "schedule Nightly"
    now = schedules.find("NIGHTLY")
    assert (now.last_run, now.next_run, now.problem) == (schedule.timing.start_at, schedule.next_run, "")


def test_jobs_and_the_next_run_are_stored_together_or_not_at_all(service, schedules, monkeypatch):
    add(service, "Nightly", "Main")
    make_due(service)
    database = service.installation.database
    write = database.write

    def fail_last(name, parameters):
        if name == "advance_schedule":
            raise StoreError("The disk is full.")
        write(name, parameters)

    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(database, "write", fail_last)
        fire(service)
    assert service.job is None
    assert fire(service) == [("Started", "Main")]


def test_a_damaged_link_is_on_record_and_stops_no_other(service, schedules):
    service.publish("'other'", "Other.ps1")
    schedule = add(service, "Nightly", "Main", "Other")
    main, other = schedules.links(schedule)
    swapped = f"(SELECT sealed_parameters FROM schedule_links WHERE id = '{other.id}')"
    sql(service, f"UPDATE schedule_links SET sealed_parameters = {swapped} WHERE id = '{main.id}'")
    make_due(service)
    assert fire(service) == [("Failed", "Main"), ("Started", "Other")]
    assert "'Main' to the schedule 'Nightly' is damaged" in schedules.find("Nightly").problem


@sqlite_only
def test_a_zone_that_the_worker_lacks_disables_only_its_schedule(service, schedules):
    add(service, "Far", "Main", ago=20)
    add(service, "Near", "Main")
    sql(service, "UPDATE schedules SET zone = 'Mars/Olympus' WHERE name = 'Far'")
    make_due(service)
    assert fire(service) == [("Failed", ""), ("Started", "Main")]
    assert [each.state for each in schedules.all()] == ["Disabled", "Enabled"]


@sqlite_only
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"ago": 3000}, ["Started"]),
        ({"ago": 3700}, ["Missed"]),
        ({"ago": 3700, "catch_up_minutes": 120}, ["Started"]),
        ({"ago": 60, "days": 400}, ["Missed", "Started"]),
        ({"ago": 3700, "days": 400}, ["Missed"]),
    ],
)
def test_only_the_latest_missed_run_is_made_up_and_only_while_it_is_fresh(service, schedules, options, expected):
    schedule = add(service, "Nightly", "Main", **options)
    make_due(service)
    assert [outcome for outcome, _ in fire(service)] == expected
    assert len(list(service.jobs.newest_first())) == expected.count("Started")
    now = schedules.find("Nightly")
    assert now.next_run == schedule.next_run
    assert ("No worker was running" in now.problem) == ("Missed" in expected)


@pytest.mark.parametrize(
    ("state", "allow_overlap", "expected"),
    [("Queued", False, "Skipped"), ("Queued", True, "Started"), ("Suspended", False, "Started")],
)
def test_overlap(service, schedules, state, allow_overlap, expected):
    add(service, "Nightly", "Main", allow_overlap=allow_overlap)
    service.queue()  # A job that the link did not start is no obstacle.
    make_due(service)
    assert fire(service) == [("Started", "Main")]
    sql(service, f"UPDATE jobs SET state = '{state}'")
    make_due(service)
    assert fire(service) == [(expected, "Main")]


@sqlite_only
def test_a_link_made_after_an_occurrence_waits_for_the_next(service, schedules):
    add(service)
    make_due(service)
    link(service)
    assert fire(service) == []
    assert service.job is None


def test_a_disabled_schedule_does_not_make_up_its_runs(service, schedules):
    schedule = add(service, "Nightly", "Main")
    make_due(service)
    assert schedules.save("Nightly", service.user, enabled=False).next_run is None
    assert fire(service) == []
    assert schedules.save("Nightly", service.user, enabled=True).next_run == schedule.next_run
    assert fire(service) == []


@sqlite_only
def test_a_change_neither_loses_a_due_run_nor_repeats_one(service, schedules):
    timing = add(service, "Nightly", "Main", allow_overlap=True).timing
    make_due(service)
    schedules.save("Nightly", service.user, timing=timing._replace(day_interval=2), description="Slower")
    assert fire(service) == [("Started", "Main")]
    schedules.save("Nightly", service.user, timing=timing)
    assert fire(service) == []


def test_a_schedule_ends_with_its_last_occurrence(service, schedules):
    add(service, "Nightly", "Main")
    sql(service, "UPDATE schedules SET expires_at = start_at")
    make_due(service)
    assert fire(service) == [("Started", "Main")]
    assert schedules.find("Nightly").state == "Expired"
    service.publish("'other'", "Other.ps1")
    with pytest.raises(Refused, match="will not run again"):
        link(service, runbook="Other")


def test_history_is_bounded(service, schedules, monkeypatch):
    monkeypatch.setattr(firing, "KEPT_OCCURRENCES", 2)
    schedule = add(service, "Nightly", "Main")
    for _ in range(4):
        make_due(service)
        fire(service)
    assert [run.outcome for run in schedules.history(schedule)] == ["Skipped", "Skipped"]


def test_links_are_checked_sealed_and_never_doubled(service, schedules):
    runbook, schedule = service.publish(GREETER), add(service)
    for given, complaint in [({}, "Name"), ({"Name": "a", "Cuont": 1}, "Count"), (["a", "-Count", "x"], "Int32")]:
        with pytest.raises(Refused, match=complaint):
            link(service, given=given)
    first = link(service, given={"Name": "hunter2", "Count": 2})
    assert b"hunter2" not in bytes(sql(service, "SELECT sealed_parameters FROM schedule_links")[0][0])
    assert link(service, given=["-Count", "2", "-Name", "hunter2"]) == first
    with pytest.raises(Refused, match="with other parameters"):
        link(service, given={"Name": "b"})
    assert link(service, given={"Name": "b"}, replace=True) == first == schedules.get_link(first.id)
    assert linking.parameters_of(service.host, first) == {"Name": "b"}
    schedules.unlink(schedule, runbook, service.user)
    with pytest.raises(NotFound, match="does not start"):
        schedules.unlink(schedule, runbook, service.user)


def test_links_go_with_their_runbook_or_schedule(service, schedules):
    other = service.publish("'other'", "Other.ps1")
    first, second = add(service, "A", "Main", "Other"), add(service, "B", "Main", "Other")
    assert [each.schedule_name for each in schedules.links(runbook=other)] == ["A", "B"]
    service.installation.runbooks.remove(other, service.user)
    schedules.remove(first, service.user)
    assert [(each.schedule_id, each.runbook_name) for each in schedules.links()] == [(second.id, "Main")]


@sqlite_only
@pytest.mark.parametrize(
    ("name", "changes", "complaint"),
    [
        ("", {}, "name is 1 to 128"),
        ("a\nb", {}, "name is 1 to 128"),
        ("A", {"description": "x" * 513}, "512 characters"),
        ("A", {"catch_up_minutes": 0}, "catches up for 1"),
        ("A", {"timing": Timing.of(datetime(2020, 1, 1), zone="UTC")}, "2020-01-01 00:00:00 UTC, has passed"),
        ("A", {"timing": Timing.of(datetime(2020, 1, 1), datetime(2021, 1, 1), cron="0 0 * * *")}, "before its expiry"),
    ],
)
def test_bad_schedules_are_refused(service, name, changes, complaint):
    schedules = service.installation.schedules
    with pytest.raises(Refused, match=complaint):
        schedules.save(name, service.user, **{"timing": Timing.of(moment(DAY), zone="UTC")} | changes)
    assert schedules.all() == []


def test_three_workers_start_each_occurrence_once_though_one_is_killed(service, schedules):
    service.publish("param($Tag) $Tag", "Echo.ps1")
    count, rounds = 60, 3
    with service.installation.database:
        for number in range(count):
            add(service, f"S{number}", allow_overlap=True)
            link(service, f"S{number}", "Echo", {"Tag": number})
    workers = [service.worker(name, ready=False) for name in ("w1", "w2", "w3")]
    until(lambda: all(worker.events("worker.started") for worker in workers))
    for turn in range(rounds):
        make_due(service)
        if turn == rounds - 1:
            until(lambda: any(each.fired == rounds for each in schedules.all()))
            workers[0].kill()
        until(lambda turn=turn: all(each.fired > turn for each in schedules.all()))
    jobs = [service.when(job, "Completed") for job in service.jobs.newest_first()]
    assert sorted(int(*service.texts(job)) for job in jobs) == sorted([*range(count)] * rounds)
    assert {each.fired for each in schedules.all()} == {rounds}


@sqlite_only
def test_a_worker_fires_by_the_clock_and_logs_what_it_skips(service, schedules):
    service.publish(f"workflow Main {{ {WAIT_FOR('go')} }}")
    worker = service.worker()
    with service.installation.database:  # However long this takes, the worker sees all of it or none.
        once = schedules.save("Once", service.user, timing=Timing.of(moment(2), zone="UTC"), expired=True)
        link(service, "Once", expired=True)
        make_due(service)
    job = service.when(until(lambda: service.job), "Running")
    assert job.created_at >= once.timing.start_at
    assert schedules.find("Once").state == "Expired"
    make_due(service)
    [skipped] = until(lambda: worker.events("schedule.skipped"))
    assert (skipped["level"], skipped["reason"]) == ("warning", f"Job {job.id} of Main was still Running.")
    assert [event["job"] for event in worker.events("schedule.started")] == [job.id]


@sqlite_only
def test_a_link_that_no_longer_fits_its_runbook_gives_a_job_that_says_so(service, schedules):
    add(service, "Nightly", "Main")
    service.publish(GREETER)
    make_due(service)
    service.worker()
    job = until(lambda: service.job and service.job.at_rest and service.job)
    assert "Name" in job.exception
