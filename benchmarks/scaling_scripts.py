"""Times a workload that is PowerShell, in this process and in the current folder."""

from __future__ import annotations

import gc
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from scaling_workloads import FOLDER, Broken, Workload

from cmdlets import CATALOG
from grammar.source import Source
from interpreter.execution import Execution
from interpreter.host import Abort, Ending, Stream
from interpreter.linking import Runbook, link
from interpreter.values.tables import Hashtable
from runtime.hosting import NoScreen, ServiceHost
from runtime.installation import Installation
from runtime.settings import Settings
from tests.loopback import LOOPBACK, Server
from tests.test_mail import mail_server

MOST_SECONDS = 5
START = "The set-up is done."


class Stopwatch(NoScreen):
    """Drops the output, and starts when the script says so."""

    def __init__(self) -> None:
        self.started = 0.0
        self.errors: list[str] = []
        self.settle: Callable[[], object] = list
        """Syncs the files that the set-up wrote."""

    def write(self, stream: Stream, text: str) -> None:
        if stream is Stream.ERROR:
            self.errors.append(text)
        elif not self.started and text.startswith(START):
            self.settle()
            gc.collect(0)
            self.started = time.process_time()


class Echo(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response_only(200)
        self.send_header("Content-Type", self.headers.get("Content-Type", "text/plain"))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def servers() -> Iterator[str]:
    """The statements that tell a script where they are."""
    with Server((LOOPBACK, 0), Echo) as web, mail_server() as box:
        threading.Thread(target=web.serve_forever, daemon=True).start()
        try:
            yield f"$url = 'http://{LOOPBACK}:{web.server_port}/'; {box.prelude}"
        finally:
            web.shutdown()


@lru_cache(1)
def compiled(workload: Workload, variables: str) -> Runbook:
    script = f"{variables}\n{workload.set_up}"
    prelude = (FOLDER / "prelude.ps1").read_text(encoding="utf-8").splitlines()
    called = [line for line in prelude if line.startswith("function") and line.split()[1].split("(")[0] in script]
    lines = ["param($n)", *called, script, f"Write-Host '{START}'", workload.text]
    return link(Source("workload.ps1", "\n".join(lines)), CATALOG)


def time_script(workload: Workload, size: int, variables: str) -> float:
    watch, arguments = Stopwatch(), Hashtable([("n", size)])
    with Installation(Settings(Path("home").resolve())) as installation:
        execution = Execution(compiled(workload, variables), ServiceHost(installation, watch), CATALOG, str(Path.cwd()))
        watch.settle = partial(execution.job.settle, closing=False)
        limit = threading.Timer(MOST_SECONDS, execution.interrupt, [Abort("Too slow.")])
        limit.start()
        try:
            outcome = execution.start(arguments)
        except Abort:
            raise Broken(f"It was stopped after {MOST_SECONDS} seconds, at a size of {size:,}.") from None
        finally:
            limit.cancel()
        seconds = time.process_time() - watch.started
    if watch.errors or outcome.ending is not Ending.COMPLETED:
        raise Broken("".join(watch.errors[:1]) or outcome.reason)
    return seconds
