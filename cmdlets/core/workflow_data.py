"""The settings of the running workflow's call."""

from __future__ import annotations

from typing import Annotated, Any

from interpreter.automatic import IN_WORKFLOW
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.conversion import convert
from interpreter.dotnet.core import OBJECT
from interpreter.dotnet.types import NetType
from interpreter.errors import nearest, runtime_error
from interpreter.scope import Scope
from interpreter.values.base import MISSING
from interpreter.values.tables import Hashtable
from interpreter.workflow.options import check_workflow_targets, workflow_parameters

_COMMON = ("Verbose", "Debug", "ErrorAction", "WarningAction", "InformationAction", "Input")


def _workflow_scope(call: Call) -> Scope:
    if not call.scope.realm.is_body:
        raise runtime_error(f"{call.command.name} can be used only in a workflow's own statements.", "NotInWorkflow")
    return call.scope.realm.script


@cmdlet("Get-PSWorkflowData")
def get_workflow_data(
    call: Call,
    *,
    variable_to_retrieve: Annotated[str, Param(position=0)] = "All",
    other_variable_name: str = "",
    type: NetType = OBJECT,
) -> None:
    """Reads one of the workflow's settings or runtime variables, or All of them as a table."""
    scope = _workflow_scope(call)
    names = [*(parameter.name for parameter in workflow_parameters().values()), *_COMMON, *IN_WORKFLOW]
    wanted = variable_to_retrieve.lower()
    if wanted == "all":
        value = Hashtable((name, found) for name in names if (found := scope.find(name.lower())) is not MISSING)
    elif wanted == "other" or wanted in map(str.lower, names):
        value = scope[other_variable_name.lower() if wanted == "other" else wanted]
    else:
        message = f"A workflow has no setting named '{variable_to_retrieve}'.{nearest(wanted, names)}"
        raise runtime_error(message, "UnknownWorkflowData", category="InvalidArgument")
    call.emit(convert(value, type))


@cmdlet("Set-PSWorkflowData", lacks="PSRunningTimeoutSec PSElapsedTimeoutSec")
def set_workflow_data(
    call: Call,
    *,
    persist: Annotated[Any, Param(name="PSPersist")] = None,
    computer_name: Annotated[list[str] | None, Param(name="PSComputerName")] = None,
    connection_uri: Annotated[list[str] | None, Param(name="PSConnectionURI")] = None,
    credential: Annotated[Any, Param(name="PSCredential")] = None,
    metadata: Annotated[Any, Param(name="PSPrivateMetadata")] = None,
    other_variable_name: str = "",
    value: Any = None,
) -> None:
    """Changes a setting for the rest of the workflow."""
    scope = _workflow_scope(call)
    settings = {key: given for key, given in call.bound.items() if key.startswith("ps")}
    if other_variable_name:
        settings[other_variable_name.lower()] = value
    check_workflow_targets(call, settings)
    for key, given in settings.items():
        scope.assign(key, given)
