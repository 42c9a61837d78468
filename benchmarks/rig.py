"""What the service's benchmarks share: scratch installations on each database, real workers, and the peers."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from cmdlets import CATALOG  # noqa: E402
from grammar.source import Source  # noqa: E402
from runtime import authoring, launching  # noqa: E402
from runtime.hosting import ServiceHost  # noqa: E402
from runtime.installation import Installation  # noqa: E402
from runtime.jobs.submitting import Terms  # noqa: E402
from runtime.model import Job  # noqa: E402
from runtime.settings import Settings  # noqa: E402
from tests.databases import Cluster, find_postgresql  # noqa: E402

PEERS = Path(os.environ.get("SMA_BENCH_PEERS", ROOT / ".tools/peers"))
"""Where `make bench` installs them."""


class Kind:
    """SQLite, or a PostgreSQL cluster with its default settings."""

    def __init__(self, folder: Path, cluster: Cluster | None) -> None:
        self.name = "PostgreSQL" if cluster else "SQLite"
        self.cluster = cluster
        self.folder = folder
        self._numbers = count()

    def new_url(self) -> str:
        if self.cluster:
            return self.cluster.url(self.cluster.create())
        return f"sqlite:///{self.folder}/{next(self._numbers)}.db"

    def peer(self, name: str, work: str, count: int) -> float:
        command = [PEERS / "bin/python", ROOT / f"benchmarks/peers/with_{name}.py", work, self.new_url(), str(count)]
        return float(subprocess.run(command, stdout=subprocess.PIPE, check=True, cwd=self.folder).stdout.split()[-1])

    @contextmanager
    def rig(self) -> Iterator[Rig]:
        settings = Settings(self.folder / "home", self.new_url())
        with Installation(settings) as installation, closing(Rig(installation, self.folder)) as rig:
            yield rig


def kinds() -> Iterator[Kind]:
    """The command line may name one of them."""
    wanted = {"sqlite", "postgresql"}.intersection(sys.argv) or {"sqlite", "postgresql"}
    with tempfile.TemporaryDirectory() as scratch:
        if "sqlite" in wanted:
            yield Kind(Path(scratch), None)
        if "postgresql" in wanted:
            with closing(Cluster(find_postgresql())) as cluster:
                yield Kind(Path(scratch), cluster)


class Rig:
    def __init__(self, installation: Installation, folder: Path) -> None:
        self.installation = installation
        self.host = ServiceHost(installation)
        self.folder = folder
        self._workers: list[subprocess.Popen[bytes]] = []
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("SMA_", "PYTHONDONTWRITE"))}
        settings = installation.settings
        self.environment = kept | {"SMA_HOME": str(settings.home), "SMA_DATABASE_URL": str(settings.database_url)}
        self.environment |= {"PYTHONPATH": str(ROOT), "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}

    def publish(self, text: str) -> None:
        runbooks, user = self.installation.runbooks, self.installation.user
        draft = runbooks.save_draft(authoring.define(Source("Main.ps1", text), CATALOG), user)
        authoring.publish(self.installation, CATALOG, draft, user)

    def start(self, name: str, parameters: dict[str, object] | None = None, **terms: object) -> Job:
        return launching.start(self.host, CATALOG, name, parameters or {}, Terms(**terms))

    def worker(self, name: str = "bench", **environment: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "smaflow", "worker", "--name", name]
        with open(self.folder / "worker.log", "ab") as log:
            process = subprocess.Popen(command, cwd=self.folder, env=self.environment | environment, stderr=log)
        self._workers.append(process)
        until(lambda: any(worker.process_id == process.pid for worker in self.installation.workers.all()))
        return process

    def wait(self, job: Job) -> Job:
        return until(lambda: (seen := self.installation.jobs.refresh(job)).at_rest and seen)

    def output(self, job: Job) -> str:
        return "".join(record.text for record in self.installation.jobs.output(self.wait(job)))

    def close(self) -> None:
        for process in self._workers:
            process.kill()
            process.wait()


def until(condition: Callable[[], object], pause: float = 0.01):
    deadline = time.monotonic() + 300
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)
    return result
