"""Other computers, on loopback: a WinRM relay and a real sshd."""

import getpass
import os
import shutil
import socket
import subprocess

import pytest

from tests.cli.driver import until
from tests.hosts.relay import PASSWORD, USER, Relay

CREDENTIAL = f"$admin = [pscredential]::new('{USER}', (ConvertTo-SecureString '{PASSWORD}' -AsPlainText -Force))"
# The commands of a Windows server. This Restart-Computer hides PowerShell's own, which would restart this machine.
CONFIGURATION = """@{
    SchemaVersion = '2.0.0.0'
    FunctionDefinitions = @(
        @{ Name = 'Get-Service'; ScriptBlock = { param($Name) [pscustomobject]@{ Name = $Name; On = $env:MACHINE } } }
        @{ Name = 'Get-CimInstance'; ScriptBlock = {
            # It goes on answering for a while after it is told to restart, and then it is down for a while.
            $asked = if (Test-Path ~/asked) { Add-Content ~/asked x; @(Get-Content ~/asked).Count } else { 0 }
            if ($asked -eq 2) { [Diagnostics.Process]::GetCurrentProcess().Kill() }
            @{ LastBootUpTime = [datetime]::new($(if ($asked -gt 2) { 2 } else { 1 })) }
        } }
        @{ Name = 'Restart-Computer'; ScriptBlock = { param([switch] $Force) New-Item ~/asked } }
    )
}"""


@pytest.fixture
def relay(pwsh, cloud, monkeypatch):
    """Gives a function that starts one."""
    relays, accounts, configuration = [], cloud.folder / "accounts", cloud.folder / "server.pssc"
    accounts.write_text(Relay.accounts())
    configuration.write_text(CONFIGURATION)
    monkeypatch.setenv("NTLM_USER_FILE", str(accounts))

    def start(name="server", **options):
        (cloud.folder / name).mkdir()
        command = [pwsh, "-NoProfile", "-ConfigurationFile", configuration, "-ServerMode"]
        relays.append(Relay(command, {"HOME": str(cloud.folder / name), "MACHINE": name}, **options))
        return relays[-1]

    yield start
    for each in relays:
        each.close()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Sshd:
    passphrase = "key-passphrase"

    def __init__(self, program, pwsh, folder):
        self.port, self.user, self.folder = free_port(), getpass.getuser(), folder
        for name, passphrase in (("host", ""), ("client", ""), ("locked", self.passphrase), ("other", "")):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", passphrase, "-f", folder / name], check=True)
        (folder / "authorized").write_text("".join((folder / f"{n}.pub").read_text() for n in ("client", "locked")))
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/authorized\n"
            "PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
            f"Subsystem powershell env HOME={folder} MACHINE=over-ssh {pwsh} -sshs -NoLogo -NoProfile\n"
        )
        self.configure()
        if os.getuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)
        self.process = subprocess.Popen([program, "-D", "-f", folder / "sshd_config", "-E", folder / "log"])
        until(lambda: is_listening(self.port))

    def configure(self, known="host", identity="client"):
        """Write the client's settings: the key that it takes for the server's, and its own."""
        key = (self.folder / f"{known}.pub").read_text() if known else ""
        (self.folder / "known").write_text(key and f"[127.0.0.1]:{self.port} {key}")
        (self.folder / "ssh_config").write_text(
            f"Host *.lab\n  HostName 127.0.0.1\n  Port {self.port}\nHost *\n  StrictHostKeyChecking no\n"
            f"  UserKnownHostsFile {self.folder}/known\n  GlobalKnownHostsFile none\n"
            f"  IdentityFile {self.folder}/{identity}\n  IdentitiesOnly yes\n  IdentityAgent none\n"
        )


@pytest.fixture
def sshd(pwsh, cloud, monkeypatch):
    program = shutil.which("sshd") or shutil.which("sshd", path="/usr/sbin")
    if program is None:
        pytest.skip("OpenSSH's server (sshd) is not installed")
    (cloud.folder / "ssh").mkdir()
    server = Sshd(program, pwsh, cloud.folder / "ssh")
    monkeypatch.setenv("SMA_SSH_CONFIG", str(server.folder / "ssh_config"))
    yield server
    server.process.kill()
    server.process.wait()
