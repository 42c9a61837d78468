"""Arguments that arrive as text, bound as `pwsh -File` binds them. They are data, and never run as script."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from interpreter.commands.binder import bind, find_parameter, plan_for
from interpreter.commands.call import Call
from interpreter.commands.catalog import Catalog
from interpreter.commands.lookup import resolve
from interpreter.commands.model import Shape, Sink
from interpreter.commands.signature import Parameter, Signature
from interpreter.conversion import convert
from interpreter.dotnet import core
from interpreter.dotnet.types import NetType
from interpreter.errors import PSError, nearest
from interpreter.execution import CREDENTIAL_ASSET, LOOSE_ARGUMENTS, Execution
from interpreter.handling import script_error
from interpreter.host import Host
from interpreter.linking import Runbook
from interpreter.session import Session
from interpreter.values.arrays import Array
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

_NAME = re.compile(r"[-–—―]([^\W\d][^\s:]*)(:(.*))?", re.DOTALL)
_TRUTH = {"$true": True, "true": True, "1": True, "$false": False, "false": False, "0": False}
_CREDENTIAL = "System.Management.Automation.PSCredential"
_SECURE_STRING = "System.Security.SecureString"

_Arrange = Callable[[Call, Signature], tuple[Shape, list[Any]]]


class ArgumentError(Exception):
    """What a person asked for cannot be done, and nothing has run."""


def bind_command_line(runbook: Runbook, argv: Sequence[str], host: Host, commands: Catalog) -> Hashtable:
    """The arguments for `Execution.start`, converted and validated."""
    code = runbook.programs[0].main
    if not argv and runbook.workflow is None and code.declare is None:
        return Hashtable()
    return _bind(runbook, lambda call, signature: _arguments(call, signature, argv), host, commands)


def bind_values(runbook: Runbook, given: Mapping[str, Any], host: Host, commands: Catalog) -> Hashtable:
    """The same for values by name. Text means what it does on a command line, unless any type would do."""

    def arrange(call: Call, signature: Signature) -> tuple[Shape, list[Any]]:
        values = []
        named = {name: value for name, value in given.items() if name != LOOSE_ARGUMENTS}
        for name, value in named.items():
            parameter = find_parameter(signature, name.lower())
            if parameter is None:
                hint = nearest(name, (each.name for each in signature.declared))
                raise ArgumentError(f"{runbook.name} has no parameter named '{name}'.{hint}")
            is_text = isinstance(value, str) and parameter.type is not core.OBJECT
            values.append(_typed(call, parameter, value) if is_text else value)
        loose = given.get(LOOSE_ARGUMENTS, ())
        return (*(f"-{name}:" for name in named), "--", *[""] * len(loose)), [*values, None, *loose]

    return _bind(runbook, arrange, host, commands)


def names_taking(runbook: Runbook, given: Mapping[str, Any]) -> list[str] | None:
    """After `bind_values`: the parameters, if they would take any values of these classes as they are, but for ''."""
    main = runbook.programs[0].main
    entries = [each.code for each in main.hoisted if each.name == runbook.workflow] if runbook.workflow else [main]
    if len(entries) != 1 or entries[0].dynamic_parameters or any(each.main.prelude for each in runbook.programs):
        return None
    signature, names = entries[0].known_signature, []
    for name, value in given.items():
        parameter = signature and find_parameter(signature, name)
        if not parameter or parameter.is_common or not (parameter.takes is type(value) or parameter.takes_anything):
            return None
        names.append(parameter.name)
    return names


def _bind(runbook: Runbook, arrange: _Arrange, host: Host, commands: Catalog) -> Hashtable:
    execution = Execution(runbook, host, commands, os.getcwd())
    reads_arguments = bool(runbook.workflow) or "args" in runbook.programs[0].main.uses

    def check() -> Hashtable:
        try:
            return _bind_entry(execution.entry_call(), arrange, reads_arguments=reads_arguments)
        except Exception as failure:
            if isinstance(failure, ArgumentError):
                raise
            raise ArgumentError(f"{_declared_at(runbook)}: {script_error(failure).record.to_string()}") from None
        finally:
            execution.job.release()

    arguments: Hashtable = execution.in_session(check)
    return arguments


def _declared_at(runbook: Runbook) -> str:
    program = runbook.programs[0]
    starts = (workflow.start for workflow in program.outline.workflows if workflow.name == runbook.workflow)
    return str(program.source.position(next(starts, 0)))


def _bind_entry(call: Call, arrange: _Arrange, *, reads_arguments: bool) -> Hashtable:
    signature = call.command.signature(call)
    assert signature is not None
    call.prompt_for = lambda parameter: _prompt(call, parameter)
    bind(call, signature, *arrange(call, signature))
    assets = call.session.job.transient.get(CREDENTIAL_ASSET, {})
    arguments = Hashtable()
    for key, value in call.bound.items():
        name = signature.parameters[key].name
        arguments.put(*((CREDENTIAL_ASSET + name, assets[key]) if key in assets else (name, value)))
    if call.command.kind == "Workflow":
        from interpreter.workflow.options import check_workflow_targets

        settings = {key: value for key, value in call.bound.items() if signature.parameters[key].is_common}
        if settings.get("asjob"):
            raise ArgumentError("-AsJob is for a script that calls a workflow. This is a job already.")
        check_workflow_targets(call, settings)
    if call.arguments and signature.has_args:
        if not reads_arguments:
            hint = nearest(call.arguments[0].lstrip("-"), (each.name for each in signature.declared), "-{}".format)
            raise ArgumentError(f"{call.command.name} has no parameter for '{call.arguments[0]}'.{hint}")
        arguments.put(LOOSE_ARGUMENTS, Array(call.arguments))
    return arguments


def open_from_command_line(session: Session, name: str, argv: Sequence[str]) -> tuple[Call, Sink]:
    try:
        call = Call(resolve(session, session.scope, name), session, session.scope, session.job.output, None)
        call.prompt_for = lambda parameter: _prompt(call, parameter)
        signature = call.command.signature(call)
        shape, values = _arguments(call, signature, argv) if signature else (("",) * len(argv), argv)
        return call, call.routed(call.command.open(call, shape, values))
    except PSError as error:
        raise ArgumentError(error.record.describe()) from None


def _arguments(call: Call, signature: Signature, argv: Sequence[str]) -> tuple[Shape, list[Any]]:
    forms: list[str] = []
    values: list[Any] = []
    for word in argv:
        named = None if "--" in forms else _NAME.fullmatch(word)
        forms.append(f"-{named[1]}{':' if named[2] else ''}" if named else "--" if word == "--" else "")
        values.append(named[3] if named and named[2] else word)
    for parameter, index in plan_for(signature, tuple(forms), values, False).taken:
        if index >= 0:
            values[index] = _typed(call, parameter, values[index])
    return tuple(forms), values


def _typed(call: Call, parameter: Parameter, text: str) -> Any:
    if parameter.type.name not in (_CREDENTIAL, _SECURE_STRING):
        return value_from_text(text, parameter.type)
    from interpreter.dotnet.security.credentials import PSCredential, SecureString

    if parameter.type.name == _SECURE_STRING:
        return SecureString(text)
    if (credential := call.host.credential(text)) is not None:
        call.session.job.transient.setdefault(CREDENTIAL_ASSET, {})[parameter.key] = text
        return credential
    if text.lstrip().startswith("{"):  # It may hold a password, so it is not quoted.
        raise ArgumentError(f"-{parameter.name} takes the name of a credential asset, not JSON.")
    password = call.host.prompt(f"Password for {text}", True)
    if password is None:
        raise ArgumentError(
            f"-{parameter.name} takes the name of a credential asset, and there is none named '{text}'. "
            "Nor is there a terminal at which to ask for the password of a user of that name."
        )
    return PSCredential(text, SecureString(password))


def _prompt(call: Call, parameter: Parameter) -> Any:
    label = f"{parameter.name} (user name)" if parameter.type.name == _CREDENTIAL else parameter.name
    answer = call.host.prompt(label, parameter.type.name == _SECURE_STRING)
    return None if answer is None else _typed(call, parameter, answer)


def value_from_text(text: str, wanted: NetType, *, converted: bool = False) -> Any:
    """What the text means for this type: a truth value, JSON for a collection or an object, and otherwise itself."""
    value: Any = text
    wanted = wanted.arguments[0] if wanted.definition is core.NULLABLE else wanted
    is_open = wanted in (core.OBJECT, core.PSOBJECT, core.CUSTOM_OBJECT)
    if wanted in (core.BOOLEAN, core.SWITCH):
        if text.lower() not in _TRUTH:
            raise ArgumentError(f"'{text}' is not a Boolean. Write true or false.")
        value = _TRUTH[text.lower()]
    elif is_open and text.lower() in ("$true", "$false", "$null"):
        value = _TRUTH.get(text.lower())
    elif text.lstrip()[:1] in ("[", "{") and (is_open or wanted.is_a(core.ICOLLECTION)):
        from interpreter.json_text import parse_json

        try:
            value = parse_json(text)
        except PSError:
            if not is_open:
                raise
        if isinstance(value, PSObject) and wanted.is_a(core.IDICTIONARY):
            value = Hashtable(zip(value.names.values(), value.values.values(), strict=True))
    return convert(value, wanted) if converted and not is_open else value
