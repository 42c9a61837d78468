"""Feeds a target its cases in a process with capped memory and CPU time, and goes on after one that kills it."""

import mmap
import os
import resource
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path
from random import Random

MEMORY_BYTES = 2 << 30
CPU_SECONDS = 10
"""For one case."""
_WORST_GROWTH = 9
"""For an input four times as long. Linear cost gives 4, and quadratic 16."""
_CLOCK_STEP_SECONDS = 0.005


def feed_mutant(target, dice, tell):
    case = target.make(dice)
    tell(case)
    return target.feed(case)


def feed_pumped(target, dice, tell):
    """Fails if the cost outgrows the length twice running, which noise does not bring about."""
    pump, before = target.pump(dice), 0.0
    tell(pump)
    shortest = dice.randrange(3_500, 4_500)  # A text that was fed before would be answered from a cache.
    for length in (shortest, 4 * shortest, 16 * shortest):
        text, began = pump.of_length(length), time.process_time()
        accepted = target.feed(text)
        seconds = max(time.process_time() - began, _CLOCK_STEP_SECONDS)
        if seconds < _WORST_GROWTH * before:
            return accepted
        before = seconds
    raise AssertionError(f"Its cost is not linear: {seconds:.2f} s for {length:,} characters.")


def run(target, feed, seed, count):
    """Prints each kind of fault once. Returns how many cases were accepted, and how many failed."""
    with mmap.mmap(-1, 4096) as shared, memoryview(shared)[:24].cast("q") as counts:
        while counts[0] < count:
            sys.stdout.flush()
            with tempfile.TemporaryDirectory(prefix="fuzz-") as folder:
                if not (child := os.fork()):
                    _feed_the_rest(target, feed, seed, count, Path(folder), shared, counts)
                status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            if status > 0:
                raise SystemExit("The target could not be prepared.")
            if status:
                case = shared[24:].partition(b"\0")[0].decode()
                print(f"Case {counts[0]}: {case}\n  Killed by {signal.Signals(-status).name}.")
                counts[0] += 1
                counts[2] += 1
        return counts[1], counts[2]


def _feed_the_rest(target, feed, seed, count, folder, shared, counts):
    """`counts` are the cases done, accepted and failed. The case in hand follows them in `shared`."""

    def tell(case):
        nonlocal shown
        shown = ascii(case)
        shown = shown if len(shown) < 1000 else f"{shown[:500]}...{shown[-500:]}"
        shared[24 : 25 + len(shown)] = shown.encode() + b"\0"

    shown, seen = "", set()
    try:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        target.prepare(folder)
        for number in range(counts[0], count):
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # Unhandled, it kills even a regex.
            signal.alarm(CPU_SECONDS * 6)
            try:
                counts[1] += feed(target, Random(f"{seed} {number}"), tell)
            except Exception as fault:
                counts[2] += 1
                *_, place = traceback.extract_tb(fault.__traceback__)
                kind = place.filename, place.lineno, str(fault)[:90] if isinstance(fault, AssertionError) else ""
                if kind not in seen:
                    print(
                        f"Case {number}: {shown}\n  {place.filename}:{place.lineno}: {ascii(fault)[:400]}", flush=True
                    )
                seen.add(kind)
            counts[0] += 1
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)
