"""`make faults`: the whole campaign, on each database. docs/reliability.md has the method."""

import shutil
import signal
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import click

from tests.databases import Cluster, find_postgresql
from tests.faults.campaign import Campaign
from tests.faults.mutants import MUTANTS, run_mutant
from tests.service.driver import Service

DATABASES = ("sqlite", "postgresql")


@click.command()
@click.option("--database", "databases", type=click.Choice(DATABASES), multiple=True, default=DATABASES)
@click.option("--faults", default=1000, help="How many on each database.")
@click.option("--seconds", default=float("inf"), help="Strike for no longer than this.")
@click.option("--seed", default=1)
@click.option("--mutant", type=click.Choice(list(MUTANTS)), help="Run a scratch copy that lacks this safeguard.")
def main(databases, faults, seconds, seed, mutant):
    """Exits with 1 if the judge has any complaint."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if mutant:
        options = [f"--faults={faults}", f"--seconds={seconds}", f"--seed={seed}"]
        sys.exit(run_mutant(mutant, [*options, *(f"--database={each}" for each in databases)]))
    verdicts = [run(database, faults, seconds, seed) for database in databases]
    sys.exit(0 if all(verdicts) else 1)


def run(database, faults, seconds, seed):
    began, folder = time.monotonic(), Path(tempfile.mkdtemp(prefix="smaflow-faults-"))
    print(f"{database}, seed {seed}, in {folder}", flush=True)
    (folder / "work").mkdir()
    with ExitStack() as stack:
        cluster = url = None
        if database == "postgresql":
            if (programs := find_postgresql()) is None:
                raise click.ClickException("PostgreSQL's server is not installed.")
            cluster = stack.enter_context(closing(Cluster(programs, "fsync = off")))  # Only processes are killed.
            url = cluster.url(cluster.create())
        service = stack.enter_context(closing(Service(folder / "home", folder / "work", "", url)))
        result = Campaign(service, cluster, seed).run(faults, seconds)
        for name, count in [*sorted(result.faults.items()), ("FAULTS", result.faults.total()), *result.facts.items()]:
            print(f"{count:8,}  {name.replace('_', ' ')}")
        print(*result.complaints, f"{len(result.complaints)} complaints in {time.monotonic() - began:.0f} s", sep="\n")
    if not result.complaints:  # Otherwise the ledger and the workers' logs are evidence.
        shutil.rmtree(folder)
    return not result.complaints


if __name__ == "__main__":
    main()
