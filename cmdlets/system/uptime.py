"""Get-Uptime."""

from __future__ import annotations

import time

import psutil

from interpreter.commands.declaring import Call, cmdlet
from interpreter.dotnet.time.dates import DateTime
from interpreter.dotnet.time.spans import TimeSpan


@cmdlet("Get-Uptime")
def get_uptime(call: Call, *, since: bool = False) -> TimeSpan | DateTime:
    """Tells how long this machine has been running, or since when."""
    started = psutil.boot_time()
    return DateTime.from_timestamp(started) if since else TimeSpan.from_seconds(int(time.time() - started))
