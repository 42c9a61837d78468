"""The deployment, the settings of the whole installation, and the licence that there is none of."""

from __future__ import annotations

from typing import Annotated, Any

from cmdlets.sma.service import date, entity, key_of, service, service_cmdlet
from interpreter.commands.declaring import Call, Param
from interpreter.commands.signature import Parameter
from interpreter.dotnet import core
from interpreter.errors import unsupported
from interpreter.host import Effect
from interpreter.values.arrays import Array
from runtime.configuration import SETTINGS

_TYPES = {bool: core.BOOLEAN, int: core.INT32, str: core.STRING, list: core.STRING.array()}
_NO_LICENCE = "It has no licence key to show or set. Remove the call."


@service_cmdlet("Get-SmaRunbookWorkerDeployment")
def get_sma_runbook_worker_deployment(call: Call) -> None:
    """Gets the workers that may take jobs: those of the deployment or, while there is none, all that are running."""
    store = service(call).installation.workers
    running = {worker.name.lower(): worker for worker in store.all() if worker.is_alive}
    for place, (name, since) in enumerate(store.in_effect(), 1):
        state = running[name.lower()].state if name.lower() in running else "Absent"
        call.emit(entity("Deployment", InstanceId=place, ComputerName=name, State=state, CreationTime=date(since)))


@service_cmdlet("New-SmaRunbookWorkerDeployment", default_set="ComputerName", should_process=True)
def new_sma_runbook_worker_deployment(
    call: Call,
    *,
    computer_name: Annotated[list[str] | None, Param(position=0, sets="ComputerName", mandatory=True)] = None,
    runbook_workers: Annotated[list[Any] | None, Param(sets="RunbookWorkers", mandatory=True)] = None,
    force: bool = False,
) -> None:
    """Replaces the list of the workers that may take jobs.

    SMA asks first, unless -Force is given. Here the change is safe while workers run.
    """
    host = service(call)
    names = [key_of(each, "ComputerName") for each in computer_name or runbook_workers or ()]
    if call.should_process(", ".join(names), call.command.name):
        call.admit(Effect.ASSET, "the deployment")
        host.installation.workers.deploy(names, host.actor)


@service_cmdlet("Get-SmaAdminConfiguration")
def get_sma_admin_configuration(call: Call) -> None:
    """Gets the settings of the whole installation, as one object."""
    values = service(call).installation.configuration.read()
    settings = {name: Array(value) if isinstance(value, list) else value for name, value in values.items()}
    call.emit(entity("AdminConfiguration", **settings))


@service_cmdlet(
    "Set-SmaAdminConfiguration",
    should_process=True,
    further=[Parameter(name, _TYPES[type(setting.default)]) for name, setting in SETTINGS.items()],
)
def set_sma_admin_configuration(call: Call, *, force: bool = False) -> None:
    """Changes the settings that are given: all of them or, if one is refused, none."""
    host = service(call)
    given = {name: call.bound[name.lower()] for name in SETTINGS if name.lower() in call.bound}
    changes = {name: list(value or ()) if isinstance(value, Array | None) else value for name, value in given.items()}
    if call.should_process(", ".join(changes), call.command.name):
        call.admit(Effect.ASSET, "the settings")
        host.installation.configuration.change(changes, host.actor)


@service_cmdlet("Get-SmaLicense")
def get_sma_license(call: Call) -> None:
    """Is an error, since smaflow has no licence key."""
    raise unsupported(call.command.name, _NO_LICENCE)


@service_cmdlet("Set-SmaLicense")
def set_sma_license(call: Call, *, product_key: Annotated[str, Param(position=0)] = "") -> None:
    """Is an error, since smaflow has no licence key."""
    raise unsupported(call.command.name, _NO_LICENCE)
