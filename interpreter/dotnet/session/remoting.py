"""A session on another computer, as New-PSSession gives it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION, net_error
from interpreter.formatting.views import TableView, add_views
from interpreter.values.base import Value

if TYPE_CHECKING:
    from interpreter.hosted import Connection
    from interpreter.hosted.targets import Target


class PSSession(Value):
    id = 0
    name = ""
    is_removed = False

    def __init__(self, target: Target, connection: Connection) -> None:
        self.target = target
        self.connection = connection

    @property
    def status(self) -> str:
        return "Opened" if self.connection.is_open else "Closed" if self.is_removed else "Broken"

    def connected(self) -> Connection:
        if not self.connection.is_open:
            message = f"The session {self.name} on {self.target.computer} is {self.status.lower()}. Open a new one."
            raise net_error("System.InvalidOperationException", message, "InvokeCommandCommandInvalidSessionState")
        return self.connection

    def to_string(self) -> str:
        return f"[PSSession]{self.name}"


SESSION = define_type(f"{AUTOMATION}.Runspaces.PSSession", PSSession)
SESSION.prop("Id")(lambda session: session.id)
SESSION.prop("Name")(lambda session: session.name)
SESSION.prop("ComputerName")(lambda session: session.target.computer)
SESSION.prop("State")(lambda session: session.status)
SESSION.prop("ConfigurationName")(lambda session: session.target.configuration or "Microsoft.PowerShell")
SESSION.prop("Availability")(lambda session: "Available" if session.connection.is_open else "None")
SESSION.lacks("ApplicationPrivateData ComputerType ContainerId InstanceId Runspace Transport VMId VMName")
add_views(SESSION, TableView("Id", "Name", "ComputerName", "State", "ConfigurationName", "Availability"))
