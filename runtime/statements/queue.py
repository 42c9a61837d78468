"""Which jobs run next: the queue, leases and dependencies."""

from __future__ import annotations

from sqlalchemy import bindparam, case, delete, exists, func, literal_column, or_, select, text

from runtime.schema.jobs import IS_CLAIMABLE, IS_UNANNOUNCED, IS_UNFINISHED_CHILD, dependencies, jobs
from runtime.schema.runbooks import IS_LIMITED, runbooks
from runtime.schema.service import deployment
from runtime.statements.building import NOW, Statements, given, insert, locking, update
from runtime.statements.jobs import is_owned, whole_jobs

_is_claimable = text(IS_CLAIMABLE)
_is_deployed = or_(~exists().select_from(deployment), exists().where(deployment.c.folded_name == bindparam("worker")))
_ours = (is_owned, *given(jobs, "owner"))
_children = jobs.alias("children")
_redirect = update(
    jobs, "lane", pinned_to=case((jobs.c.pinned_to == bindparam("old"), bindparam("new")), else_=jobs.c.pinned_to)
)

STATEMENTS: Statements = {
    "lock_queued_jobs": locking(
        whole_jobs.where(_is_claimable, *given(jobs, "lane", "pinned_to"), _is_deployed)
        .order_by(jobs.c.queued_at, jobs.c.number)
        .limit(bindparam("count")),
        jobs,
        skip_locked=True,
    ),
    # The children of the youngest parents come first, so that a tree of jobs is run depth first.
    "lock_queued_children": locking(
        whole_jobs.where(
            text(IS_UNFINISHED_CHILD),
            # As expressions, these cannot lead the planner to the whole queue's index.
            *(jobs.c[name].concat("") == bindparam(name) for name in ("state", "lane", "pinned_to")),
            _is_deployed,
        )
        .order_by(jobs.c.started_by.desc())
        .limit(bindparam("count")),
        jobs,
        skip_locked=True,
    ),
    "lock_limited_lanes": locking(
        select(runbooks.c.id, runbooks.c.concurrency).where(
            text(IS_LIMITED), exists().where(_is_claimable, jobs.c.lane == runbooks.c.id)
        ),
        runbooks,
        skip_locked=True,
    ),
    "list_limits": select(runbooks.c.id, runbooks.c.concurrency).where(text(IS_LIMITED)),
    "count_running_by_lane": select(jobs.c.lane, func.count()).where(is_owned).group_by(jobs.c.lane),
    "count_waiting_parents": select(func.count()).where(
        *_ours, exists().where(_children.c.started_by == jobs.c.number, _children.c.ended_at.is_(None))
    ),
    "redirect_jobs": _redirect.where(*given(jobs, "folded_name", "runbook_id"), jobs.c.ended_at.is_(None)),
    "redirect_job": _redirect.where(*given(jobs, "number")),
    "redirect_children": _redirect.where(jobs.c.parent == bindparam("number")),
    # Leases
    "renew_leases": update(jobs, lease_until=NOW + bindparam("seconds")).where(
        jobs.c.number.in_(locking(select(jobs.c.number).where(*_ours).order_by(jobs.c.number), jobs).correlate(None))
    ),
    "list_held_jobs": select(jobs.c.number, jobs.c.attempt, jobs.c.state).where(*_ours),
    "lock_held_jobs": locking(whole_jobs.where(*_ours).order_by(jobs.c.number), jobs),
    "lock_lapsed_jobs": locking(
        whole_jobs.where(is_owned, jobs.c.lease_until < NOW, ~jobs.c.foreground, jobs.c.owner != bindparam("owner")),
        jobs,
        skip_locked=True,
    ),
    # Dependencies
    "add_dependency": insert(dependencies),
    "mark_awaited": update(jobs, awaited=True).where(*given(jobs, "number")),
    "find_unannounced": select(literal_column("1")).select_from(jobs).where(text(IS_UNANNOUNCED)).limit(1),
    "lock_unannounced": locking(whole_jobs.where(text(IS_UNANNOUNCED)).order_by(jobs.c.number).limit(1), jobs),
    "lock_dependents": locking(
        whole_jobs.where(
            jobs.c.number == dependencies.c.dependent,
            *given(dependencies, "prerequisite"),
            jobs.c.ended_at.is_(None),
        ).order_by(dependencies.c.dependent),
        jobs,
    ),
    "find_suspended_prerequisite": whole_jobs.where(
        jobs.c.state == "Suspended",
        dependencies.c.prerequisite.in_([jobs.c.number, jobs.c.parent]),
        *given(dependencies, "dependent"),
    )
    .order_by(jobs.c.number)
    .limit(1),
    "delete_dependencies": delete(dependencies).where(*given(dependencies, "prerequisite")),
}
