"""Looking into a checkpoint, and the changes that a person may order before it is resumed."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any, NamedTuple, TypeVar

from grammar.source import Position
from interpreter.command_line import ArgumentError, value_from_text
from interpreter.commands.catalog import Catalog
from interpreter.conversion import to_str
from interpreter.dotnet.core import OBJECT
from interpreter.dotnet.types import type_of
from interpreter.errors import PSError, nearest
from interpreter.execution import Execution
from interpreter.host import Effect, Host, Snapshot, Stream
from interpreter.linking import Runbook
from interpreter.scope import Scope
from interpreter.secrets import MASK, secrets_in
from interpreter.snapshot import distrusting
from interpreter.values.arrays import Array
from interpreter.values.base import Value
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable
from interpreter.variables import own_variables
from interpreter.workflow.durable import DurableRun

T = TypeVar("T")

SECRET_NAME = re.compile(r"passw|pwd|secret|token|key$|connectionstring|^authorization$", re.IGNORECASE)
_LONGEST_VALUE = 200
_MOST_ITEMS = 8


class Inspection(NamedTuple):
    positions: list[Position]
    """Where each branch goes on."""
    labels: list[str]
    variables: dict[str, str]
    """Those of a child workflow or a branch have its name before theirs, with a colon."""


class _Onlooker(Host):
    def write(self, stream: Stream, text: str) -> None:
        pass

    def checkpoint(self, snapshot: Snapshot, suspending: bool) -> bool:
        return False

    def admit(self, effect: Effect, target: str) -> None:
        raise ArgumentError(f"Checking the new value would touch {target}, which only the job itself may do.")


def _look(runbook: Runbook, chunks: Sequence[bytes], task: Callable[[DurableRun], T]) -> T:
    execution = Execution(runbook, _Onlooker(), Catalog(()), "")
    with distrusting(ArgumentError):
        result: T = execution.in_session(lambda: task(DurableRun.restore(runbook, execution.session, chunks)))
    return result


def inspect(runbook: Runbook, chunks: Sequence[bytes], hidden: Set[str] = frozenset()) -> Inspection:
    """`hidden` are secrets that the job may hold without knowing them for secrets."""

    def describe(run: DurableRun) -> Inspection:
        secrets = run.session.job.secrets
        secrets.known = secrets.known | hidden
        for secret in secrets_in(run.objects):
            secrets.add(secret)
        shown = {
            secrets.mask(name): _shorten(_show(name, scope.get(key), secrets.mask, 2))
            for name, (scope, key) in _variables(run).items()
        }
        return Inspection([frame.place.position for frame in run.leaves()], _labels(run), shown)

    return _look(runbook, chunks, describe)


def describe_values(values: Mapping[str, Any], mask: Callable[[str], str] = str) -> dict[str, str]:
    """Values from outside a checkpoint, such as a job's parameters, shown as `inspect` shows variables."""
    return {name: _shorten(_show(name, value, mask, 2)) for name, value in values.items()}


def check_resume(runbook: Runbook, chunks: Sequence[bytes], label: str | None, repairs: dict[str, str]) -> None:
    """Raises DamagedSnapshot, or ArgumentError for orders that a resume could not carry out."""
    _look(runbook, chunks, lambda run: apply_orders(run, label, repairs))


def apply_orders(run: DurableRun, label: str | None, repairs: dict[str, str]) -> bool:
    """Release the suspensions that this resume is for, and set variables. Returns whether that must be stored.

    A branch may reach Suspend-Workflow while others run on. If the job then crashes or throws, the
    resume is not an answer to that suspension, so it holds unless it is named.
    """
    waiting = [frame for frame in run.leaves() if frame.stage == "suspended"]
    if label is None:
        released = waiting if run.was_suspending else []
    else:
        released = [frame for frame in waiting if frame.label.lower() == label.lower()]
        if not released:
            known = ", ".join(f"'{name}'" for name in _labels(run)) or "none"
            raise ArgumentError(f"Nothing is waiting on the label '{label}'. The labels are: {known}.")
    for frame in released:
        frame.stage = "after"
    for name, text in repairs.items():
        _repair(run, name.removeprefix("$"), text)
    return bool(repairs) or label is not None


def _repair(run: DurableRun, name: str, text: str) -> None:
    variables = {full if ":" in full else f"{run.frame.name}:{full}": place for full, place in _variables(run).items()}
    matches = [full for full in variables if f":{full.lower()}".endswith(f":{name.lower()}")]
    if not matches:
        raise ArgumentError(f"The checkpoint has no variable named '{name}'.{nearest(name, _variables(run))}")
    if len(matches) > 1:
        raise ArgumentError(f"Several variables are named '{name}'. Say which: {', '.join(matches[:10])}.")
    scope, key = variables[matches[0]]
    old, rule = scope.get(key), scope.rules.get(key)
    wanted = rule.type if rule and rule.type else OBJECT if old is None else type_of(old)
    try:
        scope.assign(key, value_from_text(text, wanted, converted=True))
    except PSError as error:
        raise ArgumentError(f"${matches[0]} cannot be set to that value. {error.record.to_string()}") from None
    secrets = run.session.job.secrets
    for secret in secrets_in([scope.get(key)]):
        secrets.add(secret)
    if isinstance(old, str) and old in secrets.known:  # What corrects a secret is one.
        secrets.add(text)


def _labels(run: DurableRun) -> list[str]:
    return list(dict.fromkeys(frame.label for frame in run.leaves() if frame.stage == "suspended" and frame.label))


def _variables(run: DurableRun) -> dict[str, tuple[Scope, str]]:
    found: dict[str, tuple[Scope, str]] = {}
    seen: set[Scope] = set()
    for frame in run.frame.tree():
        for scope in (
            *reversed(list(frame.scope.chain())),
            *(kept for kept in frame.live_slots().values() if isinstance(kept, Scope)),
        ):
            if scope not in seen:
                seen.add(scope)
                for key, variable in own_variables(run.session, scope).items():
                    name = variable.name if frame is run.frame else f"{frame.name}:{variable.name}"
                    while name in found:
                        name = f"inner {name}"
                    found[name] = scope, key
    return found


def _show(name: str, value: Any, mask: Callable[[str], str], depth: int) -> str:
    """Runs no script code, such as a property's getter or a class's ToString."""
    if value is None or type(value) is bool:
        return f"${to_str(value).lower() or 'null'}"
    if isinstance(value, str):
        return MASK if SECRET_NAME.search(name) else mask(value)
    if isinstance(value, Array):
        parts = [_show(name, item, mask, depth - 1) for item in value[:_MOST_ITEMS]] if depth else []
        return f"@({', '.join(parts + ['...'] * (len(value) > len(parts)))})"
    if isinstance(value, Hashtable | PSObject):
        names = value.keys if isinstance(value, Hashtable) else value.names
        shown = list(value.values.items())[: _MOST_ITEMS if depth else 0]
        parts = [f"{mask(str(names[key]))}={_show(str(names[key]), item, mask, depth - 1)}" for key, item in shown]
        return f"@{{{'; '.join(parts + ['...'] * (len(value.values) > len(parts)))}}}"
    return mask(value.invariant_string() if isinstance(value, Value) else to_str(value))


def _shorten(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 3]}..."
