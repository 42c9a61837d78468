"""Schedules and their links, into an installation and out of it."""

from __future__ import annotations

from datetime import datetime
from shlex import quote

from cmdlets import CATALOG
from runtime.hosting import ServiceHost
from runtime.model import Version
from runtime.schedules import linking
from runtime.schedules.model import Link, Schedule
from runtime.schedules.store import Changes
from runtime.schedules.timing import Timing, zone_rules
from smaflow.porting.transfer import entries, values
from smaflow.porting.transfer.model import UNCHANGED, Action, Done, Target, settle


def import_schedule(target: Target, entry: entries.Schedule) -> Done:
    schedules = target.host.installation.schedules
    old = schedules.get(entry.name)
    start = entry.start or (old.timing.wall_start if old and entry.cron else None)
    timing = Timing.of(start, entry.expiry, day_interval=entry.day_interval, cron=entry.cron, zone=entry.zone)
    wanted = Changes(
        timing=timing,
        description=entry.description,
        enabled=entry.enabled,
        allow_overlap=entry.allow_overlap,
        catch_up_minutes=entry.catch_up_minutes,
    )
    done = settle(
        target,
        "schedules",
        old and old == old._replace(**wanted),
        lambda: schedules.save(entry.name, target.host.actor, expired=True, **wanted),
    )
    if done.action not in (Action.CREATED, Action.UPDATED):
        return done
    state = schedules.find(entry.name).state
    return done._replace(note=f"{state}: {timing.describe()} ({timing.zone}).")


def import_link(target: Target, entry: entries.Link) -> Done:
    host = target.host
    schedules, runbooks = host.installation.schedules, host.installation.runbooks
    schedule, runbook = schedules.find(entry.schedule), runbooks.find(entry.runbook)
    old = next(iter(schedules.links(schedule, runbook)), None)
    if old and (entry.parameters is None or _is_same(host, old, entry)):
        return UNCHANGED
    if not target.publish:
        return Done(Action.SKIPPED, "It would start jobs, so only --publish brings it in.")
    bundle = runbooks.bundle(runbook.name)
    if needs := _lacking(host, entry, bundle.version):
        command = f"sma schedule link {quote(schedule.name)} {runbook.name}{' --replace' if old else ''}"
        return Done(Action.INCOMPLETE, f"It needs {needs}. Then make it with: {command} ...")
    given = {name: values.read(value) for name, value in (entry.parameters or {}).items()}
    parameters = linking.encode_parameters(host, CATALOG, bundle, given)
    done = settle(
        target,
        "schedules",
        old and schedules.parameters(old) == parameters,
        lambda: schedules.link(schedule, runbook, parameters, host.actor, replace=bool(old), expired=True),
    )
    if entry.parameters is None and bundle.version.parameters:
        return done._replace(note="The file does not say what parameters it had, so the runbook's defaults apply.")
    return done


def _is_same(host: ServiceHost, link: Link, entry: entries.Link) -> bool:
    return values.same(values.written_parameters(host, link), (entry.parameters, entry.withheld))


def _lacking(host: ServiceHost, entry: entries.Link, version: Version) -> str:
    names = entry.withheld
    if entry.parameters is None:
        names = [each.name for each in version.parameters if each.mandatory]
    given = {name.lower(): value for name, value in (entry.parameters or {}).items()}
    assets = [given.get(each.name.lower()) for each in version.parameters if each.type.lower().endswith("pscredential")]
    absent = [name for name in assets if isinstance(name, str) and not host.installation.credentials.get(name)]
    return " and ".join([*(f"a value for -{name}" for name in names), *(f"the credential '{name}'" for name in absent)])


def exported_schedules(host: ServiceHost) -> dict[str, list[entries.Part]]:
    """By the manifest's sections."""
    schedules = host.installation.schedules
    return {"schedules": list(map(_schedule, schedules.all())), "links": [_link(host, it) for it in schedules.links()]}


def _schedule(schedule: Schedule) -> entries.Schedule:
    timing = schedule.timing
    rules = zone_rules(timing.zone)
    start = datetime.fromtimestamp(timing.start_at, rules)
    return entries.Schedule(
        name=schedule.name,
        description=schedule.description,
        enabled=schedule.enabled,
        zone=timing.zone,
        start=start if start.fold else timing.wall_start,  # Only an offset can name a time's second pass.
        expiry=None if timing.expires_at is None else datetime.fromtimestamp(timing.expires_at, rules),
        day_interval=timing.day_interval,
        cron=timing.cron,
        catch_up_minutes=schedule.catch_up_minutes,
        allow_overlap=schedule.allow_overlap,
    )


def _link(host: ServiceHost, link: Link) -> entries.Link:
    given, withheld = values.written_parameters(host, link)
    return entries.Link(schedule=link.schedule_name, runbook=link.runbook_name, parameters=given, withheld=withheld)
