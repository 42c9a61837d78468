"""Workers, each as if on a machine of its own, and all that the campaign can do to them and their database.

A fault takes a worker's name and a source of chance. It returns False if it found nothing to strike.
"""

import os
import signal
import sqlite3
import struct
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from runtime.errors import StoreError
from tests.cli.driver import until
from tests.relay import Relay
from tests.service.driver import LEASE, elsewhere, family, send

SQLITE_WRITE_LOCK = "120"
"""The byte of the -shm file that a writer locks."""


def soon(condition, seconds=1.0, interval=0.0005):
    """Unlike `until`, this gives up quietly: another fault may have taken the target away."""
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(interval)
    return bool(result)


def spring(relay, cut):
    """Whether the relay has met what it is to cut."""
    relay.cut = cut
    is_sprung = soon(lambda: relay.cut is None)
    relay.cut = None
    return is_sprung


@contextmanager
def unable_to_write(processes, user):
    def limit(size):
        for process in processes:
            command = ["prlimit", f"--pid={process.pid}", f"--fsize={size}:"]
            done = subprocess.run(command, user=user, capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"})
            assert not done.returncode or "No such process" in done.stderr, done.stderr

    limit(0)
    try:
        yield
    finally:
        limit("unlimited")


class Farm:
    def __init__(self, service, cluster=None, names="abc", slots=6):
        self.service, self.cluster, self.names, self.slots = service, cluster, names, slots
        self.workers, self.relays, self.environments = {}, {}, {}
        self._starting = threading.Lock()
        for name in names:
            environment = self.environments[name] = elsewhere(service, name)
            environment["CLOCK_SKEW_FILE"] = f"{environment['SMA_HOME']}/skew"
            environment["PYTHONPATH"] = f"{Path(__file__).parent}/skew:{service.environment['PYTHONPATH']}"
            Path(environment["CLOCK_SKEW_FILE"]).write_bytes(bytes(8))
            if cluster:
                self.relays[name] = Relay(cluster.port)
                environment["SMA_DATABASE_URL"] = self.relays[name].route(environment["SMA_DATABASE_URL"])
        for name, worker in [(name, self._launch(name)) for name in names]:
            self._employ(name, worker)

    def close(self):
        for relay in self.relays.values():
            relay.close()

    def complaints(self):
        for name, worker in self.workers.items():
            if worker.process.poll() not in (None, -signal.SIGKILL):
                yield f"worker {name} exited by itself, with status {worker.process.returncode}"

    def _launch(self, name):
        with self._starting:
            return self.service.worker(name, self.slots, ready=False, **self.environments[name])

    def _employ(self, name, worker):
        """One that starts while its database is away says so and exits, and its service manager tries again."""
        while worker.process.poll() is not None or "worker.started" not in worker.log.read_text():
            if worker.process.poll() is not None:
                assert "cannot be used" in worker.log.read_text(), worker.log.read_text()
                worker.log.write_text("")
                worker = self._launch(name)
            time.sleep(0.05)
        self.workers[name] = worker

    def _owned(self):
        with suppress(StoreError):
            return self.service.jobs.owned()
        return []

    def _busy_processes(self, name):
        """Those that the ledger shows to be running one of the worker's jobs."""
        jobs = [job for job in self._owned() if job.worker == name]
        pids = {int(file.split()[0]) for job in jobs for file in os.listdir(self.service.folder / "ledger" / job.id)}
        return [process for process in family(self.workers[name]) if process.pid in pids] if pids else []

    @contextmanager
    def _in_a_write(self, name):
        """Yields whether the worker is being held in the middle of one."""
        if self.cluster:
            relay = self.relays[name]
            relay.flowing.clear()
            try:
                yield spring(relay, "stall")
            finally:
                relay.flowing.set()
            return
        [supervisor, *_] = family(self.workers[name])

        def is_writing():
            locks = map(str.split, Path("/proc/locks").read_text().splitlines())
            return any(lock[3:5] == ["WRITE", str(supervisor.pid)] and lock[6] == SQLITE_WRITE_LOCK for lock in locks)

        def catch():
            if is_writing():
                supervisor.suspend()
                until(lambda: supervisor.status() == psutil.STATUS_STOPPED)
                return is_writing() or supervisor.resume()
            return False

        try:
            yield soon(catch)
        finally:
            send([supervisor], signal.SIGCONT)

    # Processes

    def kill_job_process(self, name, chance):
        if busy := self._busy_processes(name):
            send([chance.choice(busy)], signal.SIGKILL)
        return bool(busy)

    def kill_job_processes_in_a_write(self, name, chance):
        if not (busy := self._busy_processes(name)):
            return False
        with self._in_a_write(name) as is_held:
            send(busy if is_held else [], signal.SIGKILL)
        return is_held

    def kill_worker(self, name, chance):
        if not self._busy_processes(name):
            return False
        self.workers[name].kill()
        self._employ(name, self._launch(name))
        return True

    def kill_worker_in_a_write(self, name, chance):
        with self._in_a_write(name) as is_held:
            if not is_held:
                return False
            self.workers[name].kill()
            if self.cluster and chance.random() < 0.5:  # Otherwise its commit outlives it.
                self.relays[name].sever()
        self._employ(name, self._launch(name))
        return True

    def pause_past_the_lease(self, name, chance):
        """The supervisor alone, or its whole machine. It wakes when it can do most harm: as a job runs elsewhere."""
        if not self._busy_processes(name):
            return False
        processes = family(self.workers[name])[: chance.choice([1, None])]
        held = {job.id for job in self._owned() if job.worker == name}
        send(processes, signal.SIGSTOP)
        try:
            time.sleep(LEASE)
            soon(lambda: any(job.id in held and job.worker != name for job in self._owned()), LEASE * 1.5, 0.01)
        finally:
            send(processes, signal.SIGCONT)
        return True

    def stall_in_a_write(self, name, chance):
        with self._in_a_write(name) as is_held:
            time.sleep(LEASE * chance.uniform(1.3, 2.3) * is_held)
        return is_held

    def skew_the_clock(self, name, chance):
        with open(self.environments[name]["CLOCK_SKEW_FILE"], "r+b") as file:
            file.write(struct.pack("q", chance.choice([-1, 1]) * chance.randint(1, chance.choice([5, 86_400]))))
        return True

    def change_the_deployment(self, name, chance):
        serving = [other for other in self.names if other != name or chance.random() < 0.5]
        with suppress(StoreError):
            return bool(self.service.installation.workers.deploy(serving, self.service.user))
        return False

    # The database

    def fill_the_disk(self, name, chance):
        """Whoever writes the database's files can write no byte. PostgreSQL then crashes, and recovers."""
        if self.cluster:
            writers = self.cluster.processes()
        else:
            writers = [worker.process for worker in self.workers.values() if worker.process.poll() is None]
        with unable_to_write(writers, self.cluster and self.cluster.user):
            time.sleep(LEASE * chance.uniform(0.1, 0.7))
        return True

    def lock_the_file(self, name, chance):
        with closing(sqlite3.connect(self.service.installation.settings.database_file, timeout=120)) as stranger:
            stranger.execute("BEGIN EXCLUSIVE")
            time.sleep(LEASE * chance.choice([0.1, 0.3, 1.3]))
        return True

    def restart_the_database(self, name, chance):
        self.cluster.stop(chance.choice(["fast", "immediate"]))
        self.cluster.start()
        return True

    def cut_the_connections(self, name, chance):
        has_any = bool(self.relays[name].ends)
        self.relays[name].sever()
        return has_any

    def lose_a_commit(self, name, chance):
        """Its sender cannot know the outcome. It may yet arrive."""
        relay = self.relays[name]
        is_sprung = spring(relay, "request")
        time.sleep(chance.uniform(0, 0.2))
        while relay.delayed:
            with suppress(OSError):
                relay.delayed.pop()()
        return is_sprung

    def lose_a_commits_answer(self, name, chance):
        return spring(self.relays[name], "answer")
