"""The process's time, which jumps ahead where a runbook would sleep."""

from __future__ import annotations

import time
from collections.abc import Callable


class Clock:
    def __init__(self) -> None:
        self.skipped = 0.0
        """How many seconds it is ahead."""

    def install(self) -> None:
        for name in ("time", "monotonic", "perf_counter"):
            setattr(time, name, self._ahead(getattr(time, name), float, 1))
            setattr(time, f"{name}_ns", self._ahead(getattr(time, f"{name}_ns"), int, 10**9))

    def _ahead(self, read: Callable[[], float], kind: Callable[[float], float], per_second: int) -> Callable[[], float]:
        return lambda: read() + kind(self.skipped * per_second)
