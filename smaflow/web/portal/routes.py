"""The portal's routes. Each module declares its own as it is imported."""

from smaflow.web.portal import accounts, assets, dashboard, drafts, job, jobs, output, runbooks, schedules, workers
from smaflow.web.portal.pages import routes

__all__ = [
    "accounts",
    "assets",
    "dashboard",
    "drafts",
    "job",
    "jobs",
    "output",
    "routes",
    "runbooks",
    "schedules",
    "workers",
]
