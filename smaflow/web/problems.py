"""Why a request is not served."""

from __future__ import annotations

import logging
from http import HTTPStatus

from grammar.diagnostics import SourceError
from runtime.errors import Conflict, NotFound, Refused, ServiceError, StoreError

log = logging.getLogger("smaflow.web")


class Problem(Exception):
    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.message = message
        """Complete, and fit to show as text."""
        self.headers = headers or {}

    @property
    def code(self) -> str:
        return HTTPStatus(self.status).name.title().replace("_", "")

    @classmethod
    def of(cls, error: Exception) -> Problem:
        match error:
            case Problem():
                return error
            case NotFound():
                return cls(404, str(error))
            case Conflict():
                return cls(409, str(error))
            case Refused() | SourceError():
                return cls(400, str(error))
            case ServiceError():  # Its message names files and servers, which are no business of a stranger's.
                log.error("%s", error)
                status = 503 if isinstance(error, StoreError) else 500
                return cls(status, "The database or its key cannot be used. The server's log has more.")
        log.error("A request failed.", exc_info=error)
        return cls(500, f"smaflow itself failed, with {type(error).__name__}. The server's log has more.")
