"""The tables as they are today. `runtime.migrations` builds them; `runtime.model` explains the columns."""

from runtime.schema import access, assets, jobs, runbooks, schedules, service, triggers
from runtime.schema.building import metadata

__all__ = ["access", "assets", "jobs", "metadata", "runbooks", "schedules", "service", "triggers"]
