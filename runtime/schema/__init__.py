"""The tables as they are today. `runtime.migrations` builds them; `runtime.model` explains the columns."""

from runtime.schema import assets, jobs, runbooks, service
from runtime.schema.building import metadata

__all__ = ["assets", "jobs", "metadata", "runbooks", "service"]
