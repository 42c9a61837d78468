"""The culture and the time zone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any

from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.cultures import all_facts
from interpreter.dotnet.text.cultures import CURRENT, Culture, find_culture
from interpreter.errors import PSError, net_error
from interpreter.patterns.wildcard import has_wildcard, wildcard

_Names = Annotated[list[str] | None, Param(position=0, sets="Name", pipeline=True)]


@cmdlet("Get-Culture")
def get_culture(
    call: Call, *, name: _Names = None, no_user_overrides: bool = False, list_available: bool = False
) -> Iterator[Culture]:
    """Gets the culture in which numbers and dates are written, which is always en-US, or others by name."""
    if list_available:
        name = [facts["Name"] for facts in all_facts()]
    yield from map(find_culture, name) if name else (CURRENT,)


@cmdlet("Get-UICulture")
def get_ui_culture(call: Call) -> Culture:
    """Gets the culture of messages, which is always en-US."""
    return CURRENT


@cmdlet("Get-TimeZone", default_set="Name")
def get_time_zone(
    call: Call,
    *,
    name: _Names = None,
    id: Annotated[list[str] | None, Param(mandatory=True, sets="Id", by_name=True)] = None,
    list_available: Annotated[bool, Param(mandatory=True, sets="ListAvailable")] = False,
) -> Iterator[Any]:
    """Gets the local time zone, or others by their Windows or IANA names."""
    from interpreter.dotnet.time import zones

    def report(error: PSError) -> None:
        error.record.error_id, error.record.category = "TimeZoneNotFound", "InvalidArgument"
        call.error(error)

    if not (name or id):
        yield from zones.system_zones() if list_available else (zones.LOCAL_ZONE,)
    for wanted in id or ():
        try:
            zone = zones.find_zone(wanted)
        except PSError as error:
            report(error)
        else:
            yield zone
    for pattern in name or ():
        fits = wildcard(pattern)
        found = [zone for zone in zones.system_zones() if fits(zone.standard_name) or fits(zone.daylight_name)]
        if not found and not has_wildcard(pattern):
            message = f"The time zone name '{pattern}' was not found on the local computer."
            report(net_error("System.TimeZoneNotFoundException", message))
        yield from found
