"""Checkpoints that a release wrote must resume in every later one.

When the format gets a new version, `python -m tests.interpreter.test_stored_checkpoints` stores its
checkpoints beside the old ones, which stay for good.
"""

import json
from base64 import b64decode, b64encode
from pathlib import Path

import pytest

from grammar.decoding import read_source
from interpreter.host import Ending
from interpreter.linking import relink
from interpreter.snapshot import FORMAT_VERSION
from tests.harness import MemoryHost, attempt

STORED = Path(__file__).parent / "stored"
EXPECTED = """first switch web caught trouble on web returned | 10 20 30 | in switch | 6
1099511627776 1.10 Tuesday 1 2
ticket 7 of 1
"""


def suspensions(host):
    """Run to the end, and return the checkpoint at each suspension on the way."""
    runbook = relink([read_source(STORED / "Stored.ps1")._replace(name="Stored.ps1")], None)
    found = []
    while attempt(runbook, host, "/").ending is Ending.SUSPENDED:
        found.append([b64encode(chunk).decode() for chunk in host.chunks])
    return found


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_stored_checkpoints_resume(path):
    checkpoints = json.loads(path.read_text())
    assert len(checkpoints) == 4
    for chunks in checkpoints:
        host = MemoryHost()
        host.chunks = list(map(b64decode, chunks))
        suspensions(host)
        assert host.text(stdout=True) == EXPECTED, host.text(stdout=False)


if __name__ == "__main__":
    with open(STORED / f"version-{FORMAT_VERSION}.json", "x") as file:
        json.dump(suspensions(MemoryHost()), file, indent=1)
