"""`make fuzz`: spoiled and pumped inputs for our parsers, and awkward arguments. docs/reliability.md has the method."""

import sys

import click

from tests.fuzz.calls import Calls
from tests.fuzz.campaign import feed_mutant, feed_pumped, run
from tests.fuzz.odata import OData
from tests.fuzz.targets import TARGETS

ALL = {**TARGETS, "odata": OData(), "calls": Calls()}


@click.command()
@click.argument("names", type=click.Choice(list(ALL)), nargs=-1)
@click.option("--share", default=1.0, help="Run this share of the cases.")
@click.option("--growth/--no-growth", default=True, help="Also time pumped inputs.")
@click.option("--seed", default=1)
def main(names, share, growth, seed):
    """Exits with 1 if any case fails."""
    faults = 0
    for name in names or ALL:
        target = ALL[name]
        rounds = ("mutants", feed_mutant, target.cases), ("pumps", feed_pumped, target.pumps * growth)
        for kind, feed, count in rounds:
            if count := round(count * share):
                accepted, failed = run(target, feed, seed, count)
                print(f"{name}: {count:,} {kind}, {accepted:,} accepted, {failed:,} failed")
                faults += failed
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
