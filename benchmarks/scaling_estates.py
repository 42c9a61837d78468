"""An installation with n of everything, and the files beside it, for the workloads of commands and pages."""

from __future__ import annotations

import json
import shutil
import zipfile
from contextlib import chdir
from datetime import datetime
from pathlib import Path

from cmdlets import CATALOG
from grammar.source import Source
from interpreter.snapshot import encode_value
from interpreter.values.tables import Hashtable
from runtime import authoring, launching
from runtime.access.model import PassKind, Role
from runtime.assets.certificates import read_certificate
from runtime.assets.importing import import_module
from runtime.assets.model import Field
from runtime.foreground import Foreground
from runtime.hosting import NO_SCREEN
from runtime.installation import Installation
from runtime.jobs.submitting import Terms
from runtime.model import Job
from runtime.rotation import Rotation
from runtime.runbooks import Definition
from runtime.schedules import linking
from runtime.schedules.timing import Timing
from runtime.settings import Settings
from tests.loopback import write_identity

Facts = dict[str, str]
"""What a workload can name in braces: ids, mostly."""


class Estates:
    """Each size is built once, and each run gets a copy."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._facts: dict[int, Facts] = {}

    def copy_here(self, size: int) -> Facts:
        original = self._folder / str(size)
        if size not in self._facts:
            original.mkdir()
            with chdir(original), Installation(Settings(original / "home")) as installation:
                self._facts[size] = _build(installation, size)
        shutil.copytree(original, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("many"))
        return self._facts[size] | {"many": str(original / "many")}


def _sources(size: int) -> dict[str, str]:
    lines = "".join(f"    $v{number} = 'Value {number}'\n" for number in range(size))
    parameters = ", ".join(f"$P{number}" for number in range(size // 10))
    return {
        "Small": "workflow Small { param($Size) 'Before'; Suspend-Workflow; 'After' }",
        "Quick": "workflow Quick { param($Size) 'Done' }",
        "Long": f"workflow Long {{\n    param({parameters})\n{lines}    Suspend-Workflow\n}}",
        "Talk": f"workflow Talk {{ foreach ($i in 1..{size * 10}) {{ $i }} }}",
        "Again": "workflow Again { while ($true) { 'Once more'; Suspend-Workflow } }",
        "Parent": "workflow Parent {\n" + "".join(f"    R{number}\n" for number in range(size // 10)) + "}",
    }


def _build(installation: Installation, size: int) -> Facts:
    foreground = Foreground(installation, CATALOG, NO_SCREEN)
    _write_files(size)
    with installation.database:
        _add_many(foreground, size)
    facts = _add_named(foreground, size)
    admin = installation.users.add("bench", Role.ADMIN)
    facts |= {kind.name.lower(): installation.passes.issue(admin, kind) for kind in PassKind}
    facts["key"] = Rotation(installation).all()[0].id
    facts["token_id"] = installation.passes.tokens()[0].id
    facts |= {kind: getattr(installation, f"{kind}s").find("A1").id for kind in _KINDS}
    return facts | {"n": str(size), "module": installation.modules.find("Tools").id}


_KINDS = ("variable", "credential", "certificate", "connection", "schedule")


def _write_files(size: int) -> None:
    write_identity(Path())
    Path("many").mkdir()
    for number in range(size // 5):
        Path(f"many/New{number}.ps1").write_text(f"workflow New{number} {{ Get-AutomationVariable A{number} }}")
    for name, text in _sources(size).items():
        Path(f"{name}.ps1").write_text(text)
    Path("Fresh.ps1").write_text("workflow Fresh { Set-Content a.txt 1; Checkpoint-Workflow }")
    Path("items.json").write_text(json.dumps(list(range(size * 10))))
    with zipfile.ZipFile("Tools.zip", "w") as archive:
        archive.writestr("Tools/Tools.psm1", "".join(f"function Get-T{n} {{ param($A) }}\n" for n in range(size // 10)))


def _add_many(foreground: Foreground, size: int) -> None:
    host = foreground.host
    installation, user = host.installation, host.actor
    certificate = read_certificate(Path("cert.pem").read_bytes())
    yearly = Timing.of(datetime(2030, 1, 1), cron="0 0 1 1 *", zone="UTC")
    installation.connection_types.set("Server", [Field("Host"), Field("Secret", encrypted=True)], user)
    for number in range(size):
        name, definition = f"A{number}", Definition(f"R{number}", True, f"workflow R{number} {{ }}")
        runbook = installation.runbooks.publish(installation.runbooks.save_draft(definition, user), definition, user)
        installation.variables.set(name, encode_value(f"value {number}"), user, encrypted=number % 2 == 0)
        installation.credentials.set(name, "user", f"password {number}", user)
        installation.certificates.set(name, certificate, user)
        installation.connections.create(name, "Server", {"Host": name, "Secret": f"secret {number}"}, user)
        installation.schedules.save(name, user, timing=yearly)
        linking.link(host, CATALOG, name, runbook.name, {})
        installation.webhooks.add(name, runbook, encode_value(Hashtable()))
        installation.passes.issue(installation.users.add(name, Role.READER), PassKind.TOKEN)
        installation.audit.record(name, "127.0.0.1", "sign in")
        installation.jobs.stop(launching.start(host, CATALOG, runbook.name, {}), user)
        launching.start(host, CATALOG, runbook.name, {})


def _add_named(foreground: Foreground, size: int) -> Facts:
    """The runbooks of `_sources`, and a job of each, which is named like it in lower case."""
    host, facts = foreground.host, {}
    installation, user = host.installation, host.actor
    for name, text in _sources(size).items():
        definition = authoring.define(Source(f"{name}.ps1", text), CATALOG)
        runbook = authoring.publish(installation, CATALOG, installation.runbooks.save_draft(definition, user), user)
        compiled = launching.compile_bundle(host, CATALOG, installation.runbooks.bundle(name))
        job = foreground.run(compiled, Hashtable(), Job.new(name))
        for _ in range(size if name == "Again" else 0):
            job = foreground.resume(job, user)
        installation.runbooks.save_draft(definition, user)
        key = name.lower()
        facts |= {key: job.id, f"{key}_runbook": runbook.id, f"{key}_version": str(runbook.published_id)}
    import_module(host, CATALOG, "Tools.zip", Path("Tools.zip").read_bytes())
    facts["queued"] = launching.start(host, CATALOG, "Quick", {"Size": 1}).id
    facts["array"] = launching.start(host, CATALOG, "R0", {}, Terms(array_size=size)).id
    facts["hook"] = installation.webhooks.add("Hook", installation.runbooks.find("Quick"), encode_value(Hashtable()))
    return facts
