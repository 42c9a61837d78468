"""The XML that Microsoft's SMART toolkit exports from SMA: one runbook, with its assets and schedules."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pyexpat import ErrorString
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from grammar.decoding import make_source
from interpreter.cultures import INVARIANT_NAME
from interpreter.dotnet.data.reading import decode_xml
from interpreter.dotnet.time.date_parsing import read_date
from interpreter.dotnet.time.dates import UNSPECIFIED, DateTime
from interpreter.errors import PSError
from runtime.errors import Refused
from smaflow.porting.transfer import entries, values
from smaflow.porting.transfer.model import Action, Item, Result
from smaflow.porting.transfer.runbooks import Text

MAX_XML_BYTES = 32 << 20
_NO_TEXT = ("", "No Published Version", "Draft Not Unique")
_LOGS = {"LogVerbose": "log_verbose", "LogDebug": "log_debug", "LogProgress": "log_progress"}


class NotAnExport(Refused):
    """It is XML, but of some other kind."""


class _Builder(TreeBuilder):
    def doctype(self, name: str, public: str | None, system: str | None) -> None:
        raise NotAnExport("It has a DOCTYPE, which no SMART export has. Its entities were not read.")


def read_export(path: str, data: bytes, zone: str | None) -> Iterator[Item | Result]:
    """Its times have no zone, and are taken as `zone`'s."""
    root = _parse(path, data)
    name = _text(root, "Name")
    texts = {state: root.findtext(f"{state}/Definition", "") for state in ("Published", "Draft")}
    texts = {state: text for state, text in texts.items() if text.strip() not in _NO_TEXT}
    if not name or not texts:
        raise Refused(f"{path} lacks its runbook's Name, or a Definition under Published or Draft.")
    for state, text in texts.items():
        source = make_source(f"{path}/{state}/{name}.ps1", text)
        yield Item(path, "runbook" if state == "Published" else "draft", name, Text(source, state == "Draft", name))

    def attempt(kind: str, own_name: str, make: Callable[[], Any]) -> Item | Result:
        try:
            return Item(path, kind, own_name, make())
        except Refused as error:
            return Result(path, kind, own_name, Action.FAILED, f"{path}: the {kind} '{own_name}': {error}")

    yield attempt("settings", name, partial(_settings, root))
    for kind, tag, read in (("variable", "Variable", _variable), ("credential", "Credential", _credential)):
        found = [each for state in ("Draft", "Published") for each in root.iterfind(f"{state}/{tag}s") if len(each)]
        for own_name, element in {_text(each, f"{tag}Name"): each for each in found}.items():
            yield attempt(kind, own_name, partial(read, element))
    for element in filter(len, root.iterfind("Schedules")):
        own_name = _text(element, "ScheduleName")
        if not _text(element, "ScheduleNextRun"):
            yield Result(path, "schedule", own_name, Action.SKIPPED, "It has no next run.")
            continue
        yield (schedule := attempt("schedule", own_name, partial(_schedule, element, zone)))
        if isinstance(schedule, Item):
            link = entries.Link(schedule=own_name, runbook=name)
            yield Item(path, "link", link.name, link)


def _parse(path: str, data: bytes) -> Element:
    parser = XMLParser(target=_Builder())
    try:
        parser.feed(decode_xml(data).lstrip())
        root: Element = parser.close()
    except ParseError as error:
        line, column = error.position
        raise Refused(f"{path}:{line}:{column + 1}: this is not XML: {ErrorString(error.code)}.") from None
    except (PSError, ValueError):
        raise Refused(f"{path} is not text in a known encoding. Save it as UTF-8.") from None
    if root.tag != "Runbook":
        raise NotAnExport("It is not a SMART export, whose root element is Runbook.")
    return root


def _settings(root: Element) -> entries.Settings:
    given: dict[str, Any] = {"tags": root.findtext("Tag"), "description": root.findtext("Configuration/Description")}
    for tag, setting in _LOGS.items():
        given[setting] = _truth(text, tag) if (text := _text(root, f"Configuration/{tag}")) else None
    return entries.Settings(name=_text(root, "Name"), **{key: each for key, each in given.items() if each is not None})


def _variable(element: Element) -> entries.Variable:
    text, kind = element.findtext("VariableValue", ""), _text(element, "VariableType")
    variable = entries.Variable(
        name=_text(element, "VariableName"),
        description=element.findtext("VariableDescription", ""),
        encrypted=_truth(_text(element, "IsEncrypted") or "False", "IsEncrypted"),
    )
    if text or not variable.encrypted:
        variable.value = values.written(_typed(text, kind))
    return variable


def _typed(text: str, kind: str) -> Any:
    """No message quotes the value, which may be a secret."""
    match kind.lower().removeprefix("system."):
        case "string":
            return text
        case _ if not text.strip():
            return None
        case "int" | "int32":
            if not re.fullmatch(r"\s*[-+]?[0-9]{1,10}\s*", text) or not -(2**31) <= int(text) < 2**31:
                raise Refused("VariableValue is not a whole number of 32 bits.")
            return int(text)
        case "bool" | "boolean":
            return _truth(text, "VariableValue")
        case "datetime":
            return _date(text, "VariableValue")
    raise Refused(f"An export cannot hold a value of the type '{kind}'. Set it with Set-SmaVariable.")


def _credential(element: Element) -> entries.Credential:
    return entries.Credential(
        name=_text(element, "CredentialName"),
        description=element.findtext("CredentialDescription", ""),
        user=_text(element, "CredentialUserName"),
        password=element.findtext("CredentialPassword") or None,
    )


def _schedule(element: Element, zone: str | None) -> entries.Schedule:
    kind, days = _text(element, "ScheduleType").lower(), _text(element, "ScheduleDayInterval") or "0"
    if not re.fullmatch("[0-9]{1,3}", days):
        raise Refused("ScheduleDayInterval is not a number of days.")
    is_daily = "onetime" not in kind and ("daily" in kind or int(days) > 0)
    return entries.Schedule(
        name=_text(element, "ScheduleName"),
        description=element.findtext("ScheduleDescription", ""),
        zone=zone,
        start=_time(element, "ScheduleNextRun"),
        expiry=_time(element, "ScheduleExpiryTime") if is_daily else None,
        day_interval=(int(days) or 1) if is_daily else None,
    )


def _time(element: Element, tag: str) -> datetime | None:
    if not (text := _text(element, tag)):
        return None
    date = _date(text, tag)
    return date.to_python() if date.kind == UNSPECIFIED else date.to_utc().to_python().replace(tzinfo=UTC)


def _date(text: str, tag: str) -> DateTime:
    """Month first, as PowerShell writes dates. 09.03.2031 is from a country that puts the day first."""
    with suppress(PSError):
        if not re.match(r"\s*\d\d?[.-]\d", text):
            return read_date(text, culture=INVARIANT_NAME).date_time()
    raise Refused(f"{tag} is not a date of the form 2031-03-09 02:30 or 03/09/2031 02:30, month first.")


def _truth(text: str, tag: str) -> bool:
    if (word := text.strip().lower()) not in ("true", "false"):
        raise Refused(f"{tag} is neither True nor False.")
    return word == "true"


def _text(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()
