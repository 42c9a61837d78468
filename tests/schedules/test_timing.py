import random
from datetime import UTC, datetime, time, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import pytest

from runtime.errors import Refused
from runtime.schedules.timing import Kind, Timing

at = datetime.fromisoformat


def runs(timing, count):
    return [timing.shown(each)[5:].replace(":00 ", " ") for each in islice(timing.occurrences(0), count)]


# Berlin's clocks skip from 02:00 to 03:00 on 30 March 2031, and go back from 03:00 to 02:00 on 26 October.
@pytest.mark.parametrize(
    ("start", "rule", "expected"),
    [
        ("2031-03-29 02:30", {"day_interval": 1}, "03-29 02:30 CET, 03-30 03:00 CEST, 03-31 02:30 CEST"),
        ("2031-03-30 02:30", {"day_interval": 1}, "03-30 03:00 CEST, 03-31 02:30 CEST, 04-01 02:30 CEST"),
        ("2031-10-25 02:30", {"day_interval": 1}, "10-25 02:30 CEST, 10-26 02:30 CEST, 10-27 02:30 CET"),
        ("2031-03-25 09:00", {"day_interval": 7}, "03-25 09:00 CET, 04-01 09:00 CEST, 04-08 09:00 CEST"),
        ("2031-03-30 02:30", {}, "03-30 03:00 CEST"),
        ("2031-10-26 02:30", {}, "10-26 02:30 CEST"),
        ("2031-10-26 02:30+01:00", {}, "10-26 02:30 CET"),
        ("2031-03-30 00:00", {"cron": "0,30 2,3 * * *"}, "03-30 03:00 CEST, 03-30 03:30 CEST, 03-31 02:00 CEST"),
        ("2031-10-26 00:00", {"cron": "0,30 2 * * *"}, "10-26 02:00 CEST, 10-26 02:30 CEST, 10-27 02:00 CET"),
        ("2031-03-30 01:00", {"cron": "30 * * * *"}, "03-30 01:30 CET, 03-30 03:30 CEST, 03-30 04:30 CEST"),
        ("2031-10-26 02:30", {"cron": "*/30 * * * *"}, "10-26 02:30 CEST, 10-26 02:00 CET, 10-26 02:30 CET"),
        ("2031-01-01 00:00", {"cron": "0 22 * * TUE#2"}, "01-14 22:00 CET, 02-11 22:00 CET, 03-11 22:00 CET"),
        ("2031-01-01 00:00", {"cron": "0 0 L * *"}, "01-31 00:00 CET, 02-28 00:00 CET, 03-31 00:00 CEST"),
    ],
)
@pytest.mark.parametrize("zone", ["europe/berlin", "W. Europe Standard Time"])
def test_occurrences_across_daylight_saving(start, rule, expected, zone):
    assert ", ".join(runs(Timing.of(at(start), **rule, zone=zone), 3)) == expected


def test_an_occurrence_at_the_expiry_is_the_last():
    timing = Timing.of(at("2031-01-01 06:00"), at("2031-01-02 06:00"), day_interval=1, zone="UTC")
    assert runs(timing, 5) == ["01-01 06:00 UTC", "01-02 06:00 UTC"]
    assert Timing.of(at("2031-01-01"), datetime.max, day_interval=1, zone="Asia/Tokyo").expires_at is None


@pytest.mark.parametrize(
    ("zone", "change"),
    [
        ("America/New_York", "2031-03-09"),
        ("America/New_York", "2031-11-02"),
        ("America/Havana", "2024-03-10"),  # At midnight.
        ("America/Havana", "2024-11-03"),
        ("Australia/Lord_Howe", "2024-04-07"),  # By half an hour.
        ("Australia/Lord_Howe", "2024-10-06"),
        ("Pacific/Apia", "2011-12-30"),  # A whole day was left out.
    ],
)
def test_occurrences_are_those_of_someone_who_watches_the_clock(zone, change):
    chance, rules = random.Random(zone + change), ZoneInfo(zone)
    start = at(change).replace(tzinfo=UTC) - timedelta(2)
    moments = [start.timestamp() + 900 * step for step in range(-1, 400)]
    walls = [datetime.fromtimestamp(each, rules).replace(tzinfo=None) for each in moments]
    for _ in range(12):
        minutes, hours = chance.sample([0, 15, 30, 45], 2), chance.choice([None, [0, 2], [1], [2, 3], [23]])
        cron = f"{minutes[0]},{minutes[1]} {','.join(map(str, hours or '*'))} * * *"
        expected, reached = [], walls[0]
        for moment, wall in zip(moments[1:], walls[1:], strict=True):
            passed = [wall] if hours is None else []
            while hours and reached < wall:
                passed.append(reached := reached + timedelta(minutes=15))
            if any(each.minute in minutes and each.hour in (hours or range(24)) for each in passed):
                expected.append(moment)
        timing = Timing.of(start, cron=cron, zone=zone)
        assert list(takewhile(moments[-1].__ge__, timing.occurrences(0))) == expected, cron
        for until in (chance.uniform(expected[0], expected[-1]) for _ in range(10)):
            assert timing.latest(expected[0], until) == max(each for each in expected if each <= until)
            assert timing.after(until) == min(each for each in expected if each > until)


def test_a_long_outage_is_not_walked_through(monkeypatch):
    timing, asked, after = Timing.of(at("2001-01-01"), cron="* * * * *", zone="UTC"), [], Timing.after
    monkeypatch.setattr(Timing, "after", lambda self, moment: asked.append(moment) or after(self, moment))
    assert timing.latest(timing.start_at, timing.start_at + 600_000_030) == timing.start_at + 600_000_000
    assert len(asked) < 100


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"cron": "61 * * * *"}, "Bad minute"),
        ({"cron": "0 0 3 * * *"}, "It has 6 fields"),
        ({"cron": ""}, "It has 0 fields"),
        ({"cron": "0 0 30 2 *"}, "Bad day-of-month"),
        ({"cron": "0 0 */20 * MON#2"}, "No day fits it"),
        ({"cron": "0 0 * * 1#2/2"}, "not a usable cron"),
        ({"cron": "0," * 300 + "0 * * * *"}, "512 characters"),
        ({"cron": "0 0 * * *", "day_interval": 1}, "not both"),
        ({"day_interval": 0}, "1 to 255"),
        ({"day_interval": 256}, "1 to 255"),
        ({"zone": "Berlin"}, "no time zone named 'Berlin'"),
        ({"zone": "localtime"}, "no time zone named"),
        ({"zone": "../../etc/passwd"}, "no time zone named"),
        ({"expiry": at("2030-12-31")}, "before it starts"),
        ({"expiry": datetime.min}, "before it starts"),
        ({"start": datetime.min}, "in the year 1"),
        ({"start": None}, "needs a start time"),
    ],
)
def test_bad_timings_are_refused(options, complaint):
    with pytest.raises(Refused, match=complaint):
        Timing.of(**{"start": at("2031-01-01"), "zone": "UTC"} | options)


def test_a_revision_keeps_what_it_does_not_name():
    old = Timing.of(at("2031-01-01 06:00"), at("2032-01-01"), day_interval=2, zone="UTC")
    assert Timing.revised(old) == Timing.revised(old, kind=Kind.DAILY, zone="utc") == old
    moved = Timing.revised(old, zone="Asia/Tokyo")
    assert (runs(moved, 2), moved.expires_at) == (["01-01 06:00 JST", "01-03 06:00 JST"], old.expires_at)
    assert runs(Timing.revised(old, cron="0 7 * * *"), 1) == runs(Timing.of(at("2031-01-01 07:00"), zone="UTC"), 2)
    assert runs(Timing.revised(old, kind=Kind.ONCE), 2) == ["01-01 06:00 UTC"]
    assert runs(Timing.revised(old, start=time(23)), 2) == ["01-01 23:00 UTC", "01-03 23:00 UTC"]
    with pytest.raises(Refused, match="has no cron expression"):
        Timing.revised(old, kind=Kind.DAILY, cron="0 7 * * *")


def test_a_time_of_day_is_its_next_coming():
    before = datetime.now(UTC).timestamp()
    timing = Timing.revised(None, start=time(2, 30), zone="Asia/Tokyo")
    assert timing.wall_start.time() == time(2, 30)
    assert before < timing.start_at <= datetime.now(UTC).timestamp() + 86_400
