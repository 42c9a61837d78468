"""Background jobs: script blocks and workflows that run on threads of this process, and end with it."""

from interpreter.background.workflows import start_workflow

__all__ = ["start_workflow"]
