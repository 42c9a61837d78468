"""The codes of the advice. They never change their meaning."""

from enum import StrEnum


class Code(StrEnum):
    REPEATED_ACTION = "repeated-action"
    LONG_LOOP = "long-loop"
    LOST_SESSION = "lost-session"
    SHARED_SESSION = "shared-session"
    POLLING_BRANCH = "polling-branch"
    MISSING_USING = "missing-using"
    LOST_ERROR = "lost-error"


SUMMARIES = {
    Code.REPEATED_ACTION: "An action that should not repeat has no checkpoint after it",
    Code.LONG_LOOP: "A long loop has no checkpoint",
    Code.LOST_SESSION: "A session that cannot be rebuilt is relied on after a checkpoint",
    Code.SHARED_SESSION: "A session that cannot be rebuilt is shared by parallel branches",
    Code.POLLING_BRANCH: "A branch polls while a sibling waits to checkpoint",
    Code.MISSING_USING: "InlineScript reads a workflow's variable without $using:",
    Code.LOST_ERROR: "An error in a parallel branch would be lost",
}
