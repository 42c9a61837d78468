"""The campaign's workflows. Each is made of strands, and each strand of steps that it counts in a variable.

A step notes in the ledger that it has begun, writes a record, takes a checkpoint, and notes that it is done.
"""

from typing import NamedTuple

# The time is the machine's steady clock, which no skew moves, and it is read before the write passes the gate.
NOTE = """function Note($Strand, $What, $Step, $Rest = 0) {
    Add-Content "ledger/$env:SMA_JOB_ID/$PID $Strand" "$What $Step $([Diagnostics.Stopwatch]::GetTimestamp())"
    if ($Rest) { Start-Sleep -Milliseconds $Rest }
}"""


class Shape(NamedTuple):
    text: str
    steps: dict[str, int]
    """How many each strand has."""
    gates: tuple[tuple[str, int], ...] = ()
    """The steps that wait for approval, in the order in which they get it. Each has its strand's name as a label."""


def step(strand="main", counter="$n", checkpoint="Checkpoint-Workflow"):
    return f"""{counter} += 1
        Note {strand} began {counter} 30
        "{strand} {counter}"
        {checkpoint}
        Note {strand} done {counter}"""


def gate(strand="main", counter="$n"):
    return step(strand, counter, f"Suspend-Workflow -Label {strand}")


RUNBOOKS = {
    "Loop": Shape(f"workflow Loop {{ foreach ($each in 1..4) {{ {step()} }} }}", {"main": 4}),
    # Its checkpoints take many writes each, and their chain is compacted along the way.
    "Bulky": Shape(
        f"""workflow Bulky {{
            do {{
                $ballast = "$n" + 'x' * 100KB
                {step(checkpoint="Write-Verbose quiet -PSPersist $true")}
            }} until ($n -eq 8)
        }}""",
        {"main": 8},
    ),
    "Guarded": Shape(
        f"""workflow Guarded {{
            for ($round = 0; $round -lt 2; $round++) {{
                try {{ {step()}; throw 'expected' }} catch {{ {step()} }} finally {{ {step()} }}
            }}
        }}""",
        {"main": 6},
    ),
    "Parent": Shape(
        f"""workflow Parent {{ {step()}; Child -Strand first; {step()}; Child -Strand second }}
        workflow Child {{ param($Strand) while ($k -lt 3) {{ {step("$Strand", "$k")} }} }}""",
        {"main": 2, "first": 3, "second": 3},
    ),
    "Branches": Shape(
        f"""workflow Branches {{
            foreach -parallel -ThrottleLimit 2 ($item in 'a', 'b', 'c') {{
                foreach ($each in 1..3) {{ {step("$item", "$k")} }}
            }}
            {step()}
        }}""",
        {"a": 3, "b": 3, "c": 3, "main": 1},
    ),
    "Approved": Shape(
        f"workflow Approved {{ foreach ($each in 1..2) {{ {step()}; {gate()} }}; {step()} }}",
        {"main": 5},
        (("main", 2), ("main", 4)),
    ),
    "Regions": Shape(
        f"""workflow Regions {{
            parallel {{
                sequence {{ {gate("east", "$e")}; {step("east", "$e")} }}
                sequence {{ {step("west", "$w")}; {gate("west", "$w")} }}
                foreach ($each in 1..3) {{ {step("free", "$f")} }}
            }}
        }}""",
        {"east": 2, "west": 2, "free": 3},
        (("east", 1), ("west", 2)),
    ),
}
