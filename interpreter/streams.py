"""The streams other than output: their records, their preferences, and where they lead."""

from __future__ import annotations

import time
from typing import Any, NamedTuple

from interpreter.conversion import bare_string
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION
from interpreter.values.arrays import Array
from interpreter.values.base import Out, Tracked
from interpreter.values.enums import define_enum

ACTION_PREFERENCE = define_enum(
    f"{AUTOMATION}.ActionPreference", "SilentlyContinue Stop Continue Inquire Ignore Suspend Break"
)
CONFIRM_IMPACT = define_enum(f"{AUTOMATION}.ConfirmImpact", "None Low Medium High")

ERROR, WARNING, VERBOSE, DEBUG, INFORMATION = range(5)
"""Indexes into `Streams`. PowerShell's number for each is two more."""
PREFERENCE_KEYS = (
    "erroractionpreference",
    "warningpreference",
    "verbosepreference",
    "debugpreference",
    "informationpreference",
)


PREFERENCE_TYPES = {
    **dict.fromkeys((*PREFERENCE_KEYS, "progresspreference"), ACTION_PREFERENCE),
    "confirmpreference": CONFIRM_IMPACT,
}


class MessageRecord(Tracked):
    saved = ("message",)

    def __init__(self, message: str) -> None:
        self.message = message

    def to_string(self) -> str:
        return self.message


class WarningRecord(MessageRecord):
    pass


class VerboseRecord(MessageRecord):
    pass


class DebugRecord(MessageRecord):
    pass


class HostMessage(Tracked):
    """What Write-Host puts in its record."""

    saved = ("message", "newline", "foreground", "background")

    def __init__(self, message: str = "", newline: bool = True, foreground: Any = None, background: Any = None) -> None:
        self.message = message
        self.newline = newline
        self.foreground = foreground
        self.background = background

    def to_string(self) -> str:
        return self.message


class InformationRecord(Tracked):
    saved = ("data", "tags", "source", "newline", "written_at")
    written_at = 0.0

    def __init__(self, data: Any, tags: Array, source: str, newline: bool = True) -> None:
        self.data = data
        self.tags = tags
        self.source = source
        self.newline = newline
        self.written_at = time.time()

    def to_string(self) -> str:
        return bare_string(self.data)


MESSAGE_RECORD = define_type(f"{AUTOMATION}.InformationalRecord", MessageRecord)
WARNING_RECORD = define_type(f"{AUTOMATION}.WarningRecord", WarningRecord, base=MESSAGE_RECORD)
VERBOSE_RECORD = define_type(f"{AUTOMATION}.VerboseRecord", VerboseRecord, base=MESSAGE_RECORD)
DEBUG_RECORD = define_type(f"{AUTOMATION}.DebugRecord", DebugRecord, base=MESSAGE_RECORD)
HOST_MESSAGE = define_type(f"{AUTOMATION}.HostInformationMessage", HostMessage)
INFORMATION_RECORD = define_type(f"{AUTOMATION}.InformationRecord", InformationRecord)


class Route(NamedTuple):
    """Where one stream leads at present."""

    sink: Out
    redirected: bool = False
    captures: tuple[Array, ...] = ()
    """The lists of -ErrorVariable and its kin, which also get the records that a preference silences."""


Streams = tuple[Route, ...]
