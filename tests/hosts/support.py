"""Runs runbooks in this process, with real PowerShells behind them."""

import os
import subprocess
import tempfile

from interpreter.host import Ending
from runtime.hosts.job_hosts import JobHosts
from tests.harness import MemoryHost, attempt, link_text

SIGN_IN = """
$credential = [pscredential]::new('ops', (ConvertTo-SecureString 's3cret|~' -AsPlainText -Force))
$null = Connect-AzAccount -Credential $credential
"""


def make_certificate(folder):
    """The files of a private key and of its self-signed certificate, which is for 127.0.0.1."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    subject = ["-subj", "/CN=sample", "-addext", "subjectAltName=IP:127.0.0.1"]
    making = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate, *subject]
    subprocess.run(making, check=True, capture_output=True)
    return key, certificate


class HostingHost(MemoryHost):
    anchors = 0

    def hosting(self, job):
        return JobHosts(job)

    def anchor(self):
        self.anchors += 1


class Run:
    """One job. Each of its attempts has new PowerShells."""

    def __init__(self, script, folder, host=None):
        self.folder, self.runbook, self.host = folder, link_text(script, folder), host or HostingHost()

    def attempt(self, expected=Ending.COMPLETED):
        self.host.records = []
        self.outcome = attempt(self.runbook, self.host, self.folder)
        assert self.outcome.ending is expected, f"{self.outcome}\n{self.host.text(stdout=True)}{self.messages}"
        return self

    @property
    def lines(self):
        return self.host.text(stdout=True).splitlines()

    @property
    def messages(self):
        return self.host.text(stdout=False)


class Cloud:
    def __init__(self, pwsh, modules, folder, monkeypatch):
        self.folder = folder
        self.log, self.meeting, self.temporary = (folder / name for name in ("log", "meeting", "temporary"))
        for each in (self.log, self.meeting, self.temporary):
            each.mkdir()
        for name in [name for name in os.environ if name.startswith("SMA_")]:
            monkeypatch.delenv(name)
        self.environment = {"SMA_PWSH": pwsh, "PSModulePath": modules, "CLOUD_LOG": self.log, "TMPDIR": self.temporary}
        self.environment["DOTNET_TieredPGO"] = 0  # These PowerShells are too short-lived to gain by being profiled.
        self.environment = {name: str(value) for name, value in self.environment.items()}
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(tempfile, "tempdir", None)

    def run(self, script, expected=Ending.COMPLETED):
        return Run(script, self.folder).attempt(expected)

    @property
    def events(self):
        return [path.read_text() for path in sorted(self.log.iterdir())]

    @property
    def profiles(self):
        return list(self.temporary.glob("smaflow-host-*"))
