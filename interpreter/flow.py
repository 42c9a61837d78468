"""Jumps that leave a Python function. No `catch` sees them, and every `finally` does."""

from __future__ import annotations

from typing import Any


class Flow(BaseException):
    pass


class Jump(Flow):
    """`break` or `continue`, which reach a loop in any caller."""

    def __init__(self, label: str = "") -> None:
        self.label = label.lower()


class Break(Jump):
    pass


class Continue(Jump):
    pass


class Return(Flow):
    """`return`. It carries NOTHING where its value has been written already."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Exit(Flow):
    def __init__(self, code: int = 0) -> None:
        self.code = code


class StopUpstream(Flow):
    """A stage wants no more input."""

    def __init__(self, stage: object) -> None:
        self.stage = stage


class DownstreamError(Flow):
    """A later stage's error or `exit`, passing the handlers of the stages that were feeding it."""

    def __init__(self, pipeline: object, error: Exception | Exit) -> None:
        self.pipeline = pipeline
        self.error = error
