"""An installation with something of every kind in it."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import text

from cmdlets import CATALOG
from interpreter.snapshot import encode_value
from runtime.schedules import linking
from runtime.schedules.timing import Timing
from runtime.webhooks import calling
from tests.assets.support import add_one_of_each

GATED = """workflow Main {
    param([string] $Word = 'default')
    'before'; Suspend-Workflow; "$Word $((Get-AutomationVariable Token).Length)"
}"""


def sql(installation, statement):
    return installation.database.query(text(statement))


def furnish(service):
    """Returns the webhook's token."""
    installation = service.installation
    service.publish(GATED)
    add_one_of_each(installation)
    installation.variables.set("Token", encode_value("the-token"), service.user, encrypted=True)
    timing = Timing.of(datetime.now(UTC) + timedelta(hours=5), day_interval=1, zone="UTC")
    installation.schedules.save("Nightly", service.user, timing=timing)
    linking.link(service.host, CATALOG, "Nightly", "Main", {"Word": "scheduled"})
    return calling.create(service.host, CATALOG, "Hook", "Main", {"Word": "hooked"})


def read_all(installation, token):
    """Every sealed value, through the store that owns it."""
    schedules = installation.schedules
    return [
        installation.variables.read("Token"),
        installation.credentials.read("Admin"),
        installation.certificates.read("Signer"),
        installation.connections.read("Relay"),
        [schedules.parameters(link) for link in schedules.links(schedules.find("Nightly"))],
        installation.webhooks.open(token),
        [installation.jobs.load(job).inputs for job in installation.jobs.newest_first()],
    ]


def make_due(installation):
    sql(installation, "UPDATE schedule_links SET created_at = 0")
    sql(installation, "UPDATE schedules SET next_run = start_at - 864000, start_at = start_at - 864000")
    sql(installation, "UPDATE schedules SET local_start = '2020' || substr(local_start, 5), catch_up_minutes = 10080")
