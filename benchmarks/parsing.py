"""How many lines a second become a checked, typed tree. The target is 10,000 on real runbooks.

    python benchmarks/parsing.py [PATH...]

A path is a script, a case file or a folder of them. The default is the project's own scripts, whose lines are
denser than a runbook's.
"""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from grammar.decoding import make_source, read_source
from grammar.diagnostics import SourceError
from grammar.parser import parse
from grammar.source import Source

ROOT = Path(__file__).parents[1]
OWN_SCRIPTS = [ROOT / "samples", ROOT / "benchmarks", ROOT / "tests" / "cases"]
CASE_SCRIPT = re.compile(r"^=== [^\n]*\n(.*?)^--- output", re.MULTILINE | re.DOTALL)
ROUNDS = 3


def scripts_in(path: Path) -> Iterator[Source]:
    for file in sorted([*path.rglob("*.ps1"), *path.rglob("*.cases")]) if path.is_dir() else [path]:
        source = read_source(file)
        if file.suffix == ".cases":
            yield from (make_source(source.name, text) for text in CASE_SCRIPT.findall(source.text))
        else:
            yield source


def parses(source: Source) -> bool:
    try:
        parse(source)
    except SourceError:
        return False
    return True


def seconds_to_parse(sources: list[Source]) -> float:
    start = time.process_time()
    for source in sources:
        parse(source)
    return time.process_time() - start


def main() -> None:
    try:
        sources = [source for path in [*map(Path, sys.argv[1:])] or OWN_SCRIPTS for source in scripts_in(path)]
    except SourceError as error:
        sys.exit(str(error))
    valid = [source for source in sources if parses(source)]
    if not valid:
        sys.exit("None of these paths holds a script that parses.")
    lines = sum(len(source.text.splitlines()) for source in valid)
    seconds = max(min(seconds_to_parse(valid) for _ in range(ROUNDS)), time.get_clock_info("process_time").resolution)
    characters = sum(len(source.text) for source in valid)
    print(f"{len(valid):,} of {len(sources):,} scripts parse: {lines:,} lines in {seconds:.2f} s of CPU time")
    print(f"{lines / seconds:,.0f} lines a second, {characters / seconds:,.0f} characters a second")


if __name__ == "__main__":
    main()
