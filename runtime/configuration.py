"""The settings that hold for the whole installation. Workers see a change within a second."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from runtime.database import Database
from runtime.errors import Refused
from runtime.fencing import check_actor
from runtime.model import Actor


class Setting(NamedTuple):
    default: int | str | bool | list[str]
    meaning: str
    most: int = 0
    least: int = 0
    choices: tuple[str | bool, ...] = ()


SETTINGS = {
    "DrainTimeInSeconds": Setting(900, "How long a worker that is told to stop waits for checkpoints", 1_200),
    "FairShareSeconds": Setting(1_800, "How long a job keeps its slot while others wait. 0 is for ever", 31_622_400),
    "JobMemoryLimitInMB": Setting(2_048, "The most that one job's process may hold", 1 << 20, least=128),
    "PurgeJobsOlderThanCountDays": Setting(30, "How long a finished job is kept. 0 is for ever", 36_500),
    "MaxJobRecords": Setting(120_000, "Above this many jobs, the oldest finished ones go. 0 is no limit", 2**31 - 1),
    "FailureRunbook": Setting("", "The runbook to start when a job fails, or suspends on an error"),
    "EndpointAliases": Setting([], "Other servers' names that -WebServiceEndpoint may give for this installation"),
    "AutomationAccountAliases": Setting([], "The Azure Automation accounts that mean this installation"),
    "ChartTimeSliceSampleSize": Setting(
        "Medium", "How finely the portal's chart divides time", choices=("Small", "Medium", "Large", "ExtraLarge")
    ),
    "ScriptExecutionPolicy": Setting("Unrestricted", "smaflow checks no signatures", choices=("Unrestricted",)),
    "Telemetry": Setting(False, "smaflow sends none", choices=(False,)),
}


class Configuration:
    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self) -> dict[str, Any]:
        stored = {name: json.loads(value) for name, value, _ in self._database.rows("list_settings")}
        return {name: stored.get(name, setting.default) for name, setting in SETTINGS.items()}

    def modified_at(self) -> dict[str, float]:
        """Of those that have ever been changed."""
        return {name: time for name, _, time in self._database.rows("list_settings")}

    def change(self, values: Mapping[str, Any], actor: Actor) -> dict[str, Any]:
        """Change all of these or none. A value may be given as text."""
        checked = dict(_checked(name, value) for name, value in values.items())
        with self._database:
            check_actor(self._database, actor)
            for name, value in sorted(checked.items()):  # One order of locks for all.
                self._database.write("save_setting", {"name": name, "value": json.dumps(value)})
            return self.read()


def _checked(given_name: str, value: Any) -> tuple[str, Any]:
    name = next((name for name in SETTINGS if name.lower() == given_name.lower()), None)
    if name is None:
        raise Refused(f"There is no setting named '{given_name}'. The settings are {', '.join(SETTINGS)}.")
    setting = SETTINGS[name]
    if setting.choices:
        for choice in setting.choices:
            if str(choice).lower() == str(value).lower():
                return name, choice
        raise Refused(f"{name} can be {' or '.join(map(str, setting.choices))}, not {value}: {setting.meaning}.")
    from typing import Annotated

    from pydantic import Field, StringConstraints, TypeAdapter, ValidationError

    kind: Any = Annotated[int, Field(ge=setting.least, le=setting.most)]
    if isinstance(setting.default, str):
        kind = Annotated[str, StringConstraints(strip_whitespace=True, max_length=255)]
    elif isinstance(setting.default, list):
        kind = list[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=255)]]
        value = [part for part in value.split(",") if part.strip()] if isinstance(value, str) else value
    try:
        return name, TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        raise Refused(f"{name} cannot be {value!r}. {error.errors()[0]['msg']}.") from None
