"""The scratch installation's assets."""

from __future__ import annotations

from contextlib import suppress

from runtime.errors import NotFound
from runtime.installation import Installation
from runtime.settings import Settings


def copy_assets(settings: Settings, scratch: Installation) -> None:
    """They are sealed again, under a key that ends with the rehearsal."""
    variables = scratch.variables
    if settings.database_url is None and not settings.database_file.exists():
        return  # Opening an installation would create it.
    with Installation(settings) as real, scratch.jobs.database:
        for listed in real.variables.all():
            with suppress(NotFound):
                variable, data = real.variables.read(listed.name)
                variables.set(
                    variable.name, data, scratch.user, description=variable.description, encrypted=variable.encrypted
                )


def asset_value(installation: Installation, name: str) -> bytes | None:
    try:
        return installation.variables.read(name)[1]
    except NotFound:
        return None
