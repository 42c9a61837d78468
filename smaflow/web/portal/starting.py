"""The form that starts a job, made from a runbook's `param` block."""

from __future__ import annotations

from typing import NamedTuple

from starlette.responses import Response

from cmdlets import CATALOG
from interpreter.inspection import SECRET_NAME
from interpreter.values.arrays import Array
from runtime import launching
from runtime.jobs.submitting import Terms
from runtime.model import Parameter, Runbook, Version
from smaflow.web.portal.pages import done, whole_number
from smaflow.web.visit import Visit

_VALUE, _LINES = "value", "lines"
"""A field's name is one of these, a dash, and its parameter's name."""
_PLAIN_LISTS = ("string[]", "int[]", "int32[]", "long[]", "int64[]", "object[]", "array")
"""Those whose items mean the same when they are given as text."""


class Field(NamedTuple):
    name: str
    parameter: Parameter
    control: str
    """`text`, `password`, `select` or `textarea`."""
    choices: list[str]
    hint: str


def fields_of(visit: Visit, version: Version) -> list[Field]:
    return [_field(visit, parameter) for parameter in version.parameters]


def _field(visit: Visit, parameter: Parameter) -> Field:
    kind = parameter.type.lower()
    name = kind.rpartition(".")[2]
    prefix, control, choices, hint = _VALUE, "text", list(parameter.choices), ""
    if name in _PLAIN_LISTS:
        prefix, control = _LINES, "textarea"
        hint = f"One on each line{', from ' if choices else ''}{', '.join(choices)}."
    elif kind.endswith("[]") or name == "arraylist":
        control, hint = "textarea", "As a JSON array."
    elif name in ("hashtable", "idictionary", "psobject", "pscustomobject"):
        control, hint = "textarea", 'As JSON: {"Name": "value"}'
    elif name in ("bool", "boolean", "switch", "switchparameter"):
        control, choices = "select", ["true", "false"]
    elif name == "pscredential":
        hint, choices = "The name of a credential asset.", [each.name for each in visit.installation.credentials.all()]
    elif choices:
        control = "select"
    elif name == "securestring" or SECRET_NAME.search(parameter.name):
        control = "password"
    elif name == "datetime":
        hint = "Such as 2027-01-31 18:00"
    return Field(
        f"{prefix}-{parameter.name}", parameter, control, choices, " ".join(filter(None, (parameter.help, hint)))
    )


def given_parameters(visit: Visit) -> dict[str, str | Array]:
    """A field that is left empty gives no value, so the parameter has its default."""
    given: dict[str, str | Array] = {}
    for field in visit.form:
        (prefix, _, name), text = field.partition("-"), visit.field(field).replace("\r\n", "\n")
        if prefix == _VALUE and text:
            given[name] = text
        elif prefix == _LINES and (lines := [line.strip() for line in text.split("\n") if line.strip()]):
            given[name] = Array(lines)
    return given


def start(visit: Visit, runbook: Runbook, *, draft: bool = False) -> Response:
    terms = Terms(
        array_size=whole_number(visit.field("array"), "The array's size"),
        retries=whole_number(visit.field("retries"), "Retries") or 0,
        timeout=whole_number(visit.field("timeout"), "The timeout"),
        worker=visit.field("worker").strip(),
    )
    job = launching.start(visit.host, CATALOG, runbook.name, given_parameters(visit), terms, draft=draft)
    visit.target = f"{visit.target}: job {job.id}"
    return done(f"/jobs/{job.id}")
