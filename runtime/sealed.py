"""Every column whose values the installation's key seals. A rotation rewrites these, and only these."""

from __future__ import annotations

from typing import NamedTuple


class Sealed(NamedTuple):
    table: str
    column: str
    purpose: str
    """The word that stands before a row's id in the purpose that its value is sealed for."""
    noun: str
    batch: int = 16
    """How many a transaction rewrites. A value may have megabytes."""


SEALED = (
    Sealed("variables", "sealed_value", "variable", "variable"),
    Sealed("credentials", "sealed_value", "credential", "credential"),
    Sealed("certificates", "sealed_value", "certificate", "certificate"),
    Sealed("connections", "sealed_value", "connection", "connection"),
    Sealed("schedule_links", "sealed_parameters", "link", "schedule link"),
    Sealed("webhooks", "sealed_parameters", "webhook", "webhook"),
    Sealed("job_inputs", "sealed_key", "job", "job", batch=200),
)
