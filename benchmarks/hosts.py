"""What a real PowerShell behind a job costs: `python benchmarks/hosts.py`, with pwsh on the PATH. Exits 1 on a miss."""

from __future__ import annotations

import base64
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from uuid import UUID
from xml.etree import ElementTree

import psrpcore
from checkpoints import Bench, in_turns, report
from psrpcore.types import RunspacePoolState

CALLS = 300
WARM_UP = 200
OBJECTS = 100_000
# Its name makes it one of Az's, which always run in a real PowerShell.
MODULE = """
class Machine { [string] $Name; [int] $Cores; [bool] $IsOn }
function Get-AzMachine([int] $Count) {
    for ($i = 0; $i -lt $Count; $i++) { $machine = [Machine]::new(); $machine.Name = "vm$i"; $machine }
}
function Get-AzPeak { [Diagnostics.Process]::GetCurrentProcess().PeakWorkingSet64 }
"""
CALLING = f"""workflow Main {{
    for ($i = 0; $i -lt {WARM_UP}; $i++) {{ $policy = Get-ExecutionPolicy }}
    $began = [datetime]::UtcNow
    for ($i = 0; $i -lt {CALLS}; $i++) {{ $policy = Get-ExecutionPolicy }}
    ([datetime]::UtcNow - $began).TotalSeconds
}}"""
STREAMING = f"""
function Get-Peaks {{ (Get-Process -Id $PID).WorkingSet64, (Get-AzPeak) | ForEach-Object {{ $_ / 1MB }} }}
$null = Get-AzMachine {OBJECTS // 10} | Measure-Object
$before, $began = (Get-Peaks), [datetime]::UtcNow
$count = (Get-AzMachine {OBJECTS} | Where-Object Name -like vm* | Measure-Object).Count
"$count $(([datetime]::UtcNow - $began).TotalSeconds) $(($before + (Get-Peaks)).ForEach([int]))"
"""
PLAIN = "workflow Main { InlineScript { [Math]::Abs(-1) }; Checkpoint-Workflow; Get-Date }"


class Bare:
    """psrpcore and a pipe, with nothing else."""

    def __init__(self) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(["pwsh", "-NoProfile", "-ServerMode"], text=True, bufsize=1, **pipes)
        self.pool = psrpcore.ClientRunspacePool()
        self.pool.open()
        self.flush()
        while self.pool.state != RunspacePoolState.Opened:
            self.read()

    def flush(self) -> None:
        while payload := self.pool.data_to_send():
            data, guid = base64.b64encode(payload.data).decode(), payload.pipeline_id or UUID(int=0)
            print(f"<Data Stream='Default' PSGuid='{guid}'>{data}</Data>", file=self.process.stdin)

    def read(self) -> list[object]:
        element = ElementTree.fromstring(self.process.stdout.readline())
        if element.tag != "Data":
            return [element.tag]
        self.pool.receive_data(psrpcore.PSRPPayload(base64.b64decode(element.text), psrpcore.StreamType.default, None))
        return list(iter(self.pool.next_event, None))

    def control(self, tag: str, pipeline: psrpcore.ClientPowerShell) -> None:
        print(f"<{tag} PSGuid='{pipeline.pipeline_id}' />", file=self.process.stdin)
        while f"{tag}Ack" not in self.read():
            pass

    def seconds(self, calls: int) -> float:
        began = time.perf_counter()
        for _ in range(calls):
            pipeline = psrpcore.ClientPowerShell(self.pool).add_command("Get-ExecutionPolicy")
            pipeline.start()
            self.control("Command", pipeline)
            self.flush()
            while not any(isinstance(event, psrpcore.PipelineStateEvent) for event in self.read()):
                pass
            self.control("Close", pipeline)
            pipeline.close()
        return time.perf_counter() - began


def bare_seconds() -> float:
    bare = Bare()
    with bare.process:
        bare.seconds(WARM_UP)
        seconds = bare.seconds(CALLS)
        bare.process.kill()
    return seconds


def measure(bench: Bench) -> bool:
    (bench.folder / "Az.Bench").mkdir()
    (bench.folder / "Az.Bench" / "Az.Bench.psm1").write_text(MODULE)
    bench.environment["PSModulePath"] = str(bench.folder)
    bench.sma(PLAIN)  # Creates the database and warms the caches.

    ours, bare, ratio = in_turns(lambda: float(bench.sma(CALLING).last_line), bare_seconds, 3)
    figure = f"{ours / CALLS * 1000:.1f} ms: {ratio:.2f} times psrpcore's own {bare / CALLS * 1000:.1f} ms"
    results = [report("A warm hosted call", figure, "under 2", ratio < 2)]

    count, seconds, *sizes = map(float, bench.sma(STREAMING).last_line.split())
    if count != OBJECTS:
        sys.exit(f"The pipeline counted {count} objects, which is wrong.")
    growth = max(sizes[2] / sizes[0], sizes[3] / sizes[1])
    figure = f"{growth:.2f}: sma {sizes[2]:.0f} MiB, pwsh {sizes[3]:.0f} MiB, {count / seconds:,.0f} a second"
    results.append(report("Memory: 100,000 objects to 10,000", figure, "under 1.3", growth < 1.3))

    def plain_seconds(pwsh: str) -> float:
        bench.environment["SMA_PWSH"] = pwsh
        return bench.sma(PLAIN).seconds

    *_, ratio = in_turns(lambda: plain_seconds("pwsh"), lambda: plain_seconds("none"), 9)
    bench.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    plain_seconds("pwsh")
    imports = (bench.folder / "err.txt").read_text()
    loaded = sum(map(imports.count, ("psrp", "runtime.hosts", "interpreter.hosted")))
    figure = f"{ratio:.2f} of its time with no pwsh; {loaded} imports of hosts"
    results.append(report("A job that needs no host", figure, "under 1.1, and none", ratio < 1.1 and not loaded))
    return all(results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if measure(Bench(Path(scratch))) else 1)
