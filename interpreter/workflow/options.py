"""The parameters that every activity and every workflow call takes."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from interpreter.commands.arguments import accept
from interpreter.commands.binder import find_parameter, match_names
from interpreter.commands.call import Call
from interpreter.commands.model import Shape
from interpreter.commands.signature import Parameter, Signature, by_key, common
from interpreter.commands.validation import Validator
from interpreter.conversion import to_str
from interpreter.dotnet.core import BOOLEAN, INT32, NULLABLE, OBJECT, STRING, SWITCH
from interpreter.errors import PSError, unsupported
from interpreter.scope import Scope
from interpreter.values.base import each
from interpreter.values.scalars import INT32_MAX, ON

_REMOTING = (
    "PSCredential PSPort PSUseSSL PSAllowRedirection PSApplicationName PSConfigurationName PSAuthentication "
    "PSCertificateThumbprint PSSessionOption PSConnectionRetryCount PSConnectionRetryIntervalSec"
)
REMOTING_KEYS = ("pscomputername", "psconnectionuri", *_REMOTING.lower().split())
_REMOTING_KEYS = frozenset(REMOTING_KEYS)
_ALWAYS_HERE = r"""
    (Write|Out|Format|ConvertTo|ConvertFrom)-(Output|Host|Error|Warning|Verbose|Debug|Progress
    |Information|Null|String|Default|Table|List|Wide|Csv|Json|Html|Xml|StringData|SecureString)
    |\w+-(Object|Member|Variable|PSWorkflowData|PSSession(Option)?|Automation\w+|Sma[A-Z]\w+)
    |Start-Sleep|Get-(Random|Unique|Host)|New-TimeSpan|Measure-Command|Invoke-Command"""
"""The commands that a workflow's own -PSComputerName leaves alone: they work on values, or on the job."""
_THIS_COMPUTER = ("", ".", "localhost")
STREAM_COLLECTIONS = ("pserror", "pswarning", "psverbose", "psdebug", "psinformation")


def _count(name: str) -> Parameter:
    return common(name, INT32, validators=(Validator("validaterange", (0, INT32_MAX)),))


def _shared() -> list[Parameter]:
    return [
        common("PSPersist", NULLABLE.of_arguments(BOOLEAN)),
        common("PSComputerName", STRING.array()),
        common("PSConnectionURI", STRING.array()),
        *(common(name, OBJECT) for name in _REMOTING.split()),
    ]


@cache
def workflow_parameters() -> dict[str, Parameter]:
    own = [
        _count("PSRunningTimeoutSec"),
        _count("PSElapsedTimeoutSec"),
        common("AsJob", SWITCH),
        common("JobName", STRING),
        *(common(name, OBJECT) for name in ("InputObject", "PSPrivateMetadata", "PSAuthenticationLevel")),
        common("PSParameterCollection", OBJECT),
    ]
    return by_key([*_shared(), *own])


@cache
def _activity_signature() -> Signature:
    own = [
        *_shared(),
        *(_count(f"PSAction{name}") for name in ("RetryCount", "RetryIntervalSec", "RunningTimeoutSec")),
        *(common(name, SWITCH) for name in ("MergeErrorToOutput", "AppendOutput", "UseDefaultInput")),
        *(common(name, OBJECT) for name in ("Input", "PSDisableSerialization", "PSRemotingBehavior", "PSProgress")),
        *(common(name, OBJECT) for name in ("PSError", "PSWarning", "PSVerbose", "PSDebug", "PSInformation")),
        *(common(name, STRING) for name in ("DisplayName", "PSProgressMessage")),
        common("PSRequiredModules", STRING.array()),
    ]
    return Signature([], advanced=True, extra=by_key(own))


def take_options(call: Call, shape: Shape, values: Sequence[Any]) -> tuple[dict[str, Any], Shape, Sequence[Any]]:
    """Split an activity's arguments into its options, by key, and those that are the command's own."""
    options = _default_options(call) if "psdefaultparametervalues" in call.session.job.spellings else {}
    if not any(shape):
        return options, shape, values
    signature = call.command.signature(call)
    memory = (signature or _activity_signature()).plans
    if ("options", shape) not in memory:
        memory["options", shape] = _split(signature, shape)
    found, own_shape, own = memory["options", shape]
    if not found:
        return options, shape, values
    for parameter, index in found:
        options[parameter.key] = accept(parameter, ON if index is None else values[index], True)
    return options, own_shape, [values[index] for index in own]


def _split(signature: Signature | None, shape: Shape) -> tuple[list[tuple[Parameter, int | None]], Shape, list[int]]:
    """Each option with the index of its value, if it has one; and the shape and indexes of what is left."""
    found = find_options(signature, shape)
    used = {index for _, first, last in found for index in (first, last)}
    own = [index for index in range(len(shape)) if index not in used]
    valued = [
        (parameter, None if parameter.is_switch and first == last and not shape[last].endswith(":") else last)
        for parameter, first, last in found
    ]
    return valued, tuple(shape[index] for index in own), own


def _default_options(call: Call) -> dict[str, Any]:
    """What $PSDefaultParameterValues says of the -PS options. The command's own binding sees to the rest."""
    from interpreter.commands.defaults import with_default_values

    signature = _activity_signature()
    shape, values = with_default_values(call, signature, (), ())
    keys = (form.strip("@-:").lower() for form in shape)
    pairs = zip(keys, values, strict=True)
    return {key: accept(signature.parameters[key], value, True) for key, value in pairs if key.startswith("ps")}


def find_options(signature: Signature | None, shape: Shape) -> list[tuple[Parameter, int, int]]:
    """Each option with the indexes of its name and its value."""
    found = []
    for index, form in enumerate(shape[: shape.index("--") if "--" in shape else None]):
        name = form.lstrip("@")[1:].removesuffix(":").lower()
        if not name or (parameter := _option_named(signature, name)) is None:
            continue
        # The original's Booleans took a value, and scripts also write them as switches.
        has_value = not form.endswith(":") and shape[index + 1 : index + 2] in (("",), (",",))
        if parameter.key in ("verbose", "debug"):
            has_value = False
        if not has_value and not parameter.is_switch and not form.endswith(":"):
            match_names(_activity_signature(), (form,))  # raises the usual error for a missing argument
        found.append((parameter, index, index + has_value))
    return found


def _option_named(signature: Signature | None, name: str) -> Parameter | None:
    options = _activity_signature()
    if signature and name == "input" and name not in signature.names:  # and not short for -InputObject
        return options.names[name]
    try:
        own = signature and find_parameter(signature, name)
    except PSError:
        return None
    if own:
        # Whether the error action is Suspend matters to the activity, so it takes that one over.
        return options.parameters[own.key] if own.is_common and own.key == "erroraction" else None
    if name.startswith("ps") and len(name) > 2:
        return find_parameter(options, name)
    return options.names.get(name) if signature else None


def is_this_computer(name: Any) -> bool:
    return to_str(name).strip().lower() in _THIS_COMPUTER


def other_computers(settings: Mapping[str, Any]) -> list[str]:
    names = [to_str(name) for name in each(settings.get("pscomputername")) if not is_this_computer(name)]
    return names + [uri for each_uri in each(settings.get("psconnectionuri")) if (uri := to_str(each_uri))]


def check_workflow_targets(call: Call, settings: Mapping[str, Any]) -> None:
    """A workflow's computer is where its activities run. With several, its conditions would mix their answers."""
    names = [*(settings.get("pscomputername") or ()), *(settings.get("psconnectionuri") or ())]
    if settings.get("psparametercollection") is not None or (len(names) > 1 and other_computers(settings)):
        remedy = f"Call '{call.command.name}' once for each, as in a foreach -parallel."
        raise unsupported("running one call of a workflow on several computers", remedy)


def with_workflow_target(call: Call, options: dict[str, Any]) -> dict[str, Any]:
    """An activity's options, with the remoting ones that its workflow was called with."""
    command, given = call.command, call.scope.realm.script
    is_aimed = "pscomputername" in options or "psconnectionuri" in options
    if not (options or "pscomputername" in given or "psconnectionuri" in given) or _REMOTING_KEYS.isdisjoint(given):
        return options
    if command.kind == "Workflow" or not call.scope.realm.is_body:
        return options
    if not is_aimed and command.kind == "Cmdlet" and re.fullmatch(_ALWAYS_HERE, command.name, re.VERBOSE):
        return options
    return {key: given[key] for key in REMOTING_KEYS[2 * is_aimed :] if given.get(key) is not None} | options


def require_no_workflow_target(scope: Scope) -> None:
    """For a pipeline that cannot run as activities do. Work that is meant for another computer must never run here."""
    if targets := other_computers(scope.realm.script):
        what = f"splatting or -PipelineVariable before a pipe, in a workflow that runs on {targets[0]}"
        raise unsupported(what, "Assign the command's output to a variable, and pipe that.")
