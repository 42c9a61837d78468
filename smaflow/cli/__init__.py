"""The `sma` command. Each subcommand imports what it needs when it runs, because people wait for start-up."""

from __future__ import annotations

import gc
import sys
from typing import NoReturn

# Starting up makes many objects and no garbage, so the collector's first pass can come much later.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def main() -> NoReturn:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    from smaflow.cli.app import invoke

    status = invoke(sys.argv[1:])
    gc.freeze()  # Nor need it look through everything on the way out.
    sys.exit(status)
