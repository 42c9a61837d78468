"""A worker's log, on standard error: a JSON object a line, or plain words on a terminal."""

from __future__ import annotations

import json
import logging
import os
import threading
import time
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from runtime.model import Job

_MOST_HELD = 100_000
_GATHERING_SECONDS = 0.05
_CLOSING_SECONDS = 2.0


class Log(logging.Handler):
    """A thread does the writing, so that a reader who has stalled cannot stall the jobs. It also takes `logging`'s."""

    def __init__(self, worker: str) -> None:
        super().__init__(logging.WARNING)
        self._worker = worker
        self._is_terminal = os.isatty(2)
        self._held: deque[tuple[float, str, str, dict[str, Any]]] = deque(maxlen=_MOST_HELD)
        self._has_news = threading.Event()
        self._is_closed = False
        self._writer = threading.Thread(target=self._write, name="log", daemon=True)
        self._writer.start()
        logging.getLogger().addHandler(self)

    def event(self, name: str, level: str = "info", **facts: Any) -> None:
        self._held.append((time.time(), level, name, facts))
        if not self._has_news.is_set():
            self._has_news.set()

    def job(self, name: str, job: Job) -> None:
        facts = {"job": job.id, "runbook": job.title, "attempt": job.attempt, "state": job.state}
        self.event(
            name, "warning" if job.exception else "info", **facts, **{"reason": job.reason} if job.reason else {}
        )

    def emit(self, record: logging.LogRecord) -> None:
        self.event("message", record.levelname.lower(), message=record.getMessage())

    def close(self) -> None:
        logging.getLogger().removeHandler(self)
        self._is_closed = True
        self._has_news.set()
        self._writer.join(_CLOSING_SECONDS)
        super().close()

    def _write(self) -> None:
        while self._held or not self._is_closed:
            self._has_news.wait()
            time.sleep(0 if self._is_closed else _GATHERING_SECONDS)
            self._has_news.clear()
            data = "".join(self._line(*self._held.popleft()) for _ in range(len(self._held))).encode()
            with suppress(OSError):
                while data:
                    data = data[os.write(2, data) :]
            if self._is_closed:
                self._has_news.set()

    def _line(self, seconds: float, level: str, name: str, facts: dict[str, Any]) -> str:
        if self._is_terminal:
            details = " ".join(f"{key}={json.dumps(value)}" for key, value in facts.items())
            return f"{datetime.fromtimestamp(seconds):%H:%M:%S} {level:<7} {name:<16} {details}\n"
        when = datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
        return json.dumps({"time": when, "level": level, "event": name, "worker": self._worker, **facts}) + "\n"
