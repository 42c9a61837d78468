"""Whatever a workflow does, a resume from any of its checkpoints must do the rest of it, once."""

import os
import subprocess
from pathlib import Path

import pytest

from interpreter.host import Abort, Ending, Stream
from tests.harness import MemoryHost, attempt, link_text
from tests.interpreter.generated import Generator, as_functions

SEEDS = range(int(os.environ.get("SMA_TEST_SEEDS", "60")))
MOST_CHECKPOINTS = 400


class Crash(Abort):
    pass


class WatchingHost(MemoryHost):
    """Keeps what a resume from each checkpoint would start with."""

    def __init__(self, folder, crashes=False):
        super().__init__()
        self.folder = folder
        self.crashes = crashes
        self.pictures = []

    def checkpoint(self, snapshot, suspending):
        super().checkpoint(snapshot, suspending)
        self.pictures.append((self.chunks, list(self.records), ledgers(self.folder)))
        if self.crashes:
            raise Crash
        return False


def ledgers(folder):
    return {path.name: path.read_text() for path in Path(folder).glob("*.txt")}


def result(host, outcome, folder):
    text = "".join(text for stream, text in host.records if stream is Stream.OUTPUT)
    if outcome.ending is Ending.FAULTED:
        assert outcome.reason.rpartition(": ")[2].startswith("e"), outcome.reason
        text += f"uncaught {outcome.reason.rpartition(': ')[2]}\n"
    return text, ledgers(folder)


def put_back(folder, files):
    for path in Path(folder).glob("*.txt"):
        path.unlink()
    for name, text in files.items():
        Path(folder, name).write_text(text)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_resume_from_any_checkpoint_does_the_rest(seed, tmp_path):
    runbook = link_text(Generator(seed, portable=False).script(), tmp_path, workflow="Main")
    undisturbed = WatchingHost(tmp_path)
    expected = result(undisturbed, attempt(runbook, undisturbed, tmp_path), tmp_path)
    pictures = undisturbed.pictures

    # From a base and its deltas, to the end.
    for chunks, records, files in pictures[:: 1 + len(pictures) // 25]:
        host = MemoryHost()
        host.chunks, host.records = chunks, records
        put_back(tmp_path, files)
        assert result(host, attempt(runbook, host, tmp_path), tmp_path) == expected

    # A crash at every checkpoint, each resumed in a fresh interpreter.
    put_back(tmp_path, {})
    host = WatchingHost(tmp_path, crashes=True)
    while True:
        host.crashes = len(host.pictures) < MOST_CHECKPOINTS
        try:
            outcome = attempt(runbook, host, tmp_path)
            break
        except Crash:
            continue
    assert result(host, outcome, tmp_path) == expected


def test_a_workflow_does_what_the_same_function_does_in_powershell(pwsh, tmp_path):
    ours = {}
    for seed in SEEDS:
        script, folder = Generator(seed, portable=True).script(), tmp_path / str(seed)
        folder.mkdir()
        host = MemoryHost()
        ours[seed] = result(host, attempt(link_text(script, folder, workflow="Main"), host, folder), folder)
        put_back(folder, {})
        (folder / "functions.ps1").write_text(as_functions(script))
    each = "Get-ChildItem -Directory | % { Set-Location $_; ./functions.ps1 | Set-Content output; Set-Location .. }"
    done = subprocess.run([pwsh, "-NoProfile", "-Command", each], cwd=tmp_path, capture_output=True, text=True)
    assert not done.stderr
    for seed in SEEDS:
        folder = tmp_path / str(seed)
        assert ours[seed] == ((folder / "output").read_text(), ledgers(folder)), seed
