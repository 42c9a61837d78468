"""The parameters by which the remoting commands name computers. `targets_of` reads them from the call."""

from __future__ import annotations

from typing import Annotated, Any

from interpreter.commands.declaring import Param

WINRM = "ComputerName Uri"
CONNECTING = f"{WINRM} SSHHost"

ComputerNames = Annotated[list[Any] | None, Param(position=0, mandatory=True, sets="ComputerName", aliases="Cn")]
Uris = Annotated[list[str] | None, Param(mandatory=True, sets="Uri", aliases="URI CU")]
HostNames = Annotated[list[str] | None, Param(mandatory=True, sets="SSHHost")]
Credential = Annotated[Any, Param(sets=CONNECTING)]
Port = Annotated[int, Param(sets="ComputerName SSHHost", limits=(1, 65535))]
UseSsl = Annotated[bool, Param(name="UseSSL", sets="ComputerName")]
ApplicationName = Annotated[str, Param(sets="ComputerName")]
ForWinRM = Annotated[str, Param(sets=WINRM)]
SessionOption = Annotated[Any, Param(sets=WINRM)]
ForSsh = Annotated[str, Param(sets="SSHHost")]
KeyFile = Annotated[str, Param(sets="SSHHost", aliases="IdentityFilePath")]
SshOptions = Annotated[Any, Param(sets="SSHHost")]
Milliseconds = Annotated[int, Param(sets="SSHHost")]
SshTransport = Annotated[bool, Param(name="SSHTransport", sets="SSHHost")]

LACKING = "AllowRedirection EnableNetworkAccess RunAsAdministrator SSHConnection VMId VMName ContainerId"
