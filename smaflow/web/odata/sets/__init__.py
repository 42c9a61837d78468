"""SMA's entity sets, by name."""

from smaflow.web.odata.sets import assets, connections, contexts, jobs, modules, runbooks, schedules, service

SETS = {
    entities.name: entities
    for part in (jobs, runbooks, contexts, schedules, assets, connections, modules, service)
    for entities in part.SETS
}
