"""Every statement of the stores, by name. `runtime.database` keeps their compiled SQL and runs it."""

from runtime.statements import access, assets, jobs, keys, overview, queue, runbooks, schedules, service, triggers, web

_PARTS = [
    part.STATEMENTS
    for part in (access, assets, jobs, keys, overview, queue, runbooks, schedules, service, triggers, web)
]
STATEMENTS = {name: statement for part in _PARTS for name, statement in part.items()}
assert len(STATEMENTS) == sum(map(len, _PARTS)), "two statements have one name"
