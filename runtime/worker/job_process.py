"""A job's process. It runs one job after another, for as long as each leaves it as it found it."""

from __future__ import annotations

import gc
import os
import resource
import select
import socket
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import cast

from grammar.diagnostics import SourceError
from grammar.source import Source
from interpreter.commands.catalog import Catalog
from interpreter.execution import Execution
from interpreter.host import Effect
from interpreter.linking import link
from interpreter.threads import start_thread
from interpreter.values.tables import Hashtable
from runtime.errors import ServiceError
from runtime.hosting import NO_SCREEN, ServiceHost
from runtime.installation import Installation
from runtime.job_host import JobHost, own_fault
from runtime.jobs.attempts import Attempt, Lease
from runtime.jobs.ledger import Conclusion, Ledger
from runtime.jobs.saved import Saved
from runtime.model import Token
from runtime.resuming import prepare_run
from runtime.settings import Settings
from runtime.states import Cause, State
from runtime.worker.bypass import BypassingLedger
from runtime.worker.channel import Channel
from runtime.worker.remote import Link, remote_installation

_TICK_SECONDS = 0.2
"""How soon output is stored between checkpoints."""
_MOST_JOBS = 10_000
_MOST_GROWTH_BYTES = 64 << 20
_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000
_NICENESS = 5
"""Jobs that spin must not keep their supervisor from renewing the others' leases."""

_WARM_UP = """workflow Warm-Up {
    param([string] $Name = 'a')
    foreach -parallel ($each in 1, 2) { Start-Sleep 0 }
    $done = InlineScript { [pscustomobject]@{ Name = $using:Name; Time = Get-Date } } | Where-Object Name
    Checkpoint-Workflow
    Write-Output "$env:TEMP $($done.Name)" $done
}"""


def warm_up(settings: Settings, commands: Catalog) -> None:
    """Load what most jobs need, before forking, so that all processes share one copy and none waits for it."""
    commands.load_all()
    driver = "runtime.database.postgresql" if settings.postgresql_url else "runtime.database.sqlite"
    for module in ("interpreter.code_cache", "interpreter.snapshot.decoder", "interpreter.snapshot.writer", driver):
        import_module(module)
    runbook = link(Source("<warm-up>", _WARM_UP), commands)
    Execution(runbook, ServiceHost(Installation(settings)), commands, os.getcwd()).start(Hashtable())


class _SupervisedHost(JobHost):
    supervisor: socket.socket

    def admit(self, effect: Effect, target: str) -> None:
        """A dead worker's jobs are taken up at once on its own machine, so a fresh lease is not enough."""
        super().admit(effect, target)
        with suppress(BlockingIOError):
            if not self.supervisor.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT):
                os._exit(1)


class JobProcess:
    def __init__(self, settings: Settings, commands: Catalog, requests: socket.socket, orders: socket.socket) -> None:
        self._commands = commands
        self._link = Link(Channel(requests))
        self._orders = Channel(orders)
        self._installation = remote_installation(settings, self._link)
        self._ledger = BypassingLedger(self._link, settings)
        self._directory = os.getcwd()
        self._running: tuple[Token, JobHost] | None = None
        self._cut: tuple[Token, str] | None = None

    def run(self) -> None:
        """This thread tends the job and hears orders. The process ends when the supervisor's sockets close."""
        os.nice(_NICENESS)
        with suppress(OSError):  # Where memory runs out before any limit is reached, Linux then kills a job first.
            Path("/proc/self/oom_score_adj").write_text("500")
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        start_thread(self._run_jobs)
        orders = select.poll()
        orders.register(self._orders.socket, select.POLLIN)
        with suppress(EOFError):
            while True:
                if orders.poll(_TICK_SECONDS * 1000):
                    self._cut = self._orders.receive()
                if (running := self._running) is not None:
                    token, host = running
                    if self._cut is not None and self._cut[0] == token:
                        host.cut_off(self._cut[1])
                    host.tend(alone=False)
                    self._ledger.rest()

    def _run_jobs(self) -> None:
        try:
            usual_size = _peak_bytes()
            saved, lease = self._link.first_job()
            for count in range(1, _MOST_JOBS + 1):
                host, conclusion = self._run_job(saved, lease)
                self._running = None
                is_clean = threading.active_count() == 2 and _peak_bytes() < usual_size + _MOST_GROWTH_BYTES
                parting = host.part(conclusion)
                self._ledger.rest(job_has_ended=True)
                saved, lease = self._link.next_job(parting, is_clean and count < _MOST_JOBS)
        except EOFError:
            pass
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _run_job(self, saved: Saved, lease: Lease) -> tuple[JobHost, Conclusion]:
        job, directory = saved.job, saved.inputs.directory or self._directory
        host = _SupervisedHost(self._installation, NO_SCREEN, Attempt(cast(Ledger, self._ledger), saved, lease))
        host.supervisor = self._orders.socket
        self._running = job.token, host
        try:
            if not os.path.isdir(directory):
                raise ServiceError(f"It runs in {directory}, which the worker {job.worker} does not have.")
            runbook, run = prepare_run(saved, self._installation.cache, check=False)
            execution = Execution(runbook, host, self._commands, directory, job.id)
            return host, host.carry_out(lambda: run(execution), execution.interrupt)
        except (ServiceError, SourceError) as error:
            return host, Conclusion(State.SUSPENDED, str(error), Cause.EXCEPTION)
        except EOFError:
            raise
        except Exception as error:
            if os.environ.get("SMA_TRACEBACK"):
                traceback.print_exc()
            return host, own_fault(error)


def _peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
