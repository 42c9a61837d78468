"""Sending work to the workers. What needs the interpreter is checked here, in the process that asks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from interpreter.snapshot import decode_value, encode_value
from interpreter.threads import on_deep_stack
from interpreter.values.tables import Hashtable
from runtime.errors import Refused
from runtime.jobs.submitting import NO_TERMS, Terms

if TYPE_CHECKING:
    from interpreter.commands.catalog import Catalog
    from interpreter.linking import Runbook
    from runtime.hosting import ServiceHost
    from runtime.model import Job
    from runtime.runbooks import Bundle

Given = Mapping[str, Any] | Sequence[str]
"""Parameters: values by name, or the words of a command line."""

_STARTED_BY = "microsoftapplicationmanagementstartedby"
"""SMA's clients add it to any runbook's parameters. Here the caller is in the job's history."""

_MOST_FORMS = 256
_names_by_form: dict[tuple[object, ...], list[str]] = {}
"""For certain sources, names and classes of values: the parameters that take them as they are."""


def start(
    host: ServiceHost, commands: Catalog, name: str, given: Given, terms: Terms = NO_TERMS, *, draft: bool = False
) -> Job:
    """Queue a job of the published runbook, or a test of its draft."""
    runbooks = host.installation.runbooks
    bundle = runbooks.bundle(name, draft=draft)
    return runbooks.start(bundle, encode_parameters(host, commands, bundle, given), host.actor, terms)


def encode_parameters(host: ServiceHost, commands: Catalog, bundle: Bundle, given: Given) -> bytes:
    """Raises Refused if the runbook would not take them, and SourceError for a draft that does not compile."""
    version = bundle.version
    if not (given or version.is_draft or any(parameter.mandatory for parameter in version.parameters)):
        return _no_parameters()
    if isinstance(given, Mapping) and not version.is_draft and all(map(_is_plain, given.values())):
        return _encode_plain(host, commands, bundle, given)
    # Compiling and binding each need a deep stack, and one change of threads serves both.
    return on_deep_stack(lambda: encode_value(bind(host, commands, compile_bundle(host, commands, bundle), given)))


def _is_plain(value: Any) -> bool:
    return type(value) in (str, int, float, bool) and value != ""


def _encode_plain(host: ServiceHost, commands: Catalog, bundle: Bundle, given: Mapping[str, Any]) -> bytes:
    """Binding is a quarter of the cost of a start, and is skipped where it has been seen to change nothing."""
    form = (*bundle.sources, *given, *map(type, given.values()))
    if names := _names_by_form.get(form):
        return encode_value(Hashtable(zip(names, given.values(), strict=True)))

    def learn() -> bytes:
        from interpreter.command_line import names_taking

        runbook = compile_bundle(host, commands, bundle)
        arguments, names = bind(host, commands, runbook, given), names_taking(runbook, given)
        if names == [name for name, _ in arguments.items()]:  # Nothing was prompted for, or dropped.
            if len(_names_by_form) >= _MOST_FORMS:
                _names_by_form.clear()
            _names_by_form[form] = names
        return encode_value(arguments)

    return on_deep_stack(learn)


@cache
def _no_parameters() -> bytes:
    return encode_value(Hashtable())


def compile_bundle(host: ServiceHost, commands: Catalog, bundle: Bundle) -> Runbook:
    from interpreter.linking import link, relink

    installation, runbook = host.installation, bundle.runbook
    if bundle.version.is_draft:  # A published version has passed the rules already.
        link(bundle.sources[0], commands, candidates=installation.runbooks.published_workflow, cache=installation.cache)
    return relink(bundle.sources, runbook.name if runbook.is_workflow else None, installation.cache)


def bind(host: ServiceHost, commands: Catalog, runbook: Runbook, given: Given) -> Hashtable:
    from interpreter.command_line import ArgumentError, bind_command_line, bind_values

    try:
        if isinstance(given, Mapping):
            values = {name: value for name, value in given.items() if name.lower() != _STARTED_BY}
            return bind_values(runbook, values, host, commands)
        return bind_command_line(runbook, given, host, commands)
    except ArgumentError as error:
        raise Refused(str(error)) from error


def parameters_of(host: ServiceHost, job: Job) -> dict[str, Any]:
    return decode_parameters(host.installation.jobs.load(job).inputs.parameters)


def decode_parameters(encoded: bytes) -> dict[str, Any]:
    """As they would be given again: a credential asset by its name."""
    from interpreter.execution import CREDENTIAL_ASSET

    arguments = decode_value(encoded)
    return {name.removeprefix(CREDENTIAL_ASSET): value for name, value in arguments.items()}


def rerun(host: ServiceHost, commands: Catalog, job: Job) -> Job:
    """A new job with the same parameters, of the runbook as it is published now. It waits for no other job."""
    if job.runbook_id is None:
        raise Refused(f"Job {job.id} ran a file, not a stored runbook. To run that again: sma job rerun {job.id}")
    if job.parent is not None:
        raise Refused(f"Job {job.id} is one child of an array, and only the whole array can be run again.")
    terms = Terms(array_size=job.array_size, sequential=job.sequential, retries=job.retries, timeout=job.timeout)
    if job.pinned_to and not host.installation.runbooks.find(job.runbook_name).pinned_to:
        terms = terms._replace(worker=job.pinned_to)
    return start(host, commands, job.runbook_name, parameters_of(host, job), terms, draft=job.is_test)


def resume(
    host: ServiceHost,
    job: Job,
    label: str | None = None,
    repairs: Mapping[str, str] | None = None,
    note: str | None = None,
) -> Job:
    """Give a suspended job back to the workers. All that can be refused is refused before the job changes."""
    from runtime.resuming import prepare_run

    installation = host.installation
    plan = installation.jobs.plan_resume(job, label, repairs or {})
    if plan.orders.label is not None or plan.orders.repairs:
        prepare_run(plan, installation.cache, check=True)
    return installation.jobs.resume(plan._replace(chunks=[]), host.actor, list(repairs or ()), note).job
