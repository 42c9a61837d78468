"""A seeded part of `make fuzz`. It times nothing but hangs."""

import re
import subprocess
import sys
from random import Random

import pytest

from tests.cli.driver import ROOT
from tests.fuzz.__main__ import ALL
from tests.fuzz.mutating import pump

FAULTY = """
import sys
from tests.fuzz import campaign, targets
campaign.CPU_SECONDS = 1
class Faulty(targets.TextTarget):
    seeds, marks = ["a b"], ["c"]
    def feed(self, text):
        {}
print(campaign.run(Faulty(), campaign.feed_mutant, 1, 1))
"""


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize("name", ALL)
def test_no_spoiled_input_gives_a_traceback_or_a_hang(name):
    done = python("-m", "tests.fuzz", name, "--share", "0.01", "--no-growth")
    assert done.returncode == 0, done.stdout + done.stderr
    cases, accepted = map(int, re.search(r"(\d+) mutants, (\d+) accepted, 0 failed", done.stdout).groups())
    assert 0 < accepted <= cases


@pytest.mark.parametrize(("fault", "report"), [("{}[text]", "KeyError"), ("while True: pass", "Killed by SIGPROF")])
def test_the_campaign_sees_a_fault(fault, report):
    said = python("-c", FAULTY.format(fault)).stdout
    assert report in said
    assert said.endswith("(0, 1)\n")


def test_a_pump_reaches_the_length_that_is_asked_for():
    for seed in range(50):
        assert len(pump(["a (b) c"], ["{", "''"], Random(seed)).of_length(500)) >= 500
