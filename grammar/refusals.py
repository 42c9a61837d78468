"""The words of each workflow rule. docs/workflow-rules.md explains them by code; a code never changes."""

from __future__ import annotations

from typing import NamedTuple


class Refusal(NamedTuple):
    """`{what}` stands for the offending text, and `{where}` for the place that forbids it."""

    code: str
    message: str
    remedy: str


# Checkpoints that could not be taken

CHECKPOINT_IN_PLAIN_CODE = Refusal(
    "checkpoint-in-plain-code",
    "{what} cannot take a checkpoint inside {where}, which always runs as one step",
    "Split the block in two at this line, and put this between the parts, in the workflow's own body.",
)
CHECKPOINT_IN_EXPRESSION = Refusal(
    "checkpoint-in-expression",
    "{what} cannot take a checkpoint inside an expression",
    "Make it a statement of its own, or assign its output to a variable first and use that here.",
)
CHECKPOINT_OUTSIDE_WORKFLOW = Refusal(
    "checkpoint-outside-workflow",
    "{what} cannot take a checkpoint outside a workflow",
    "Put these statements in 'workflow Name {{ ... }}'.",
)
CHECKPOINT_IN_PIPELINE = Refusal(
    "checkpoint-in-pipeline",
    "{what} cannot take a checkpoint as {where} of a pipeline",
    "Make it a statement of its own, and pass values through variables.",
)

# Arguments that would be ignored

CHECKPOINT_ARGUMENT = Refusal("checkpoint-argument", "{what} takes no arguments", "Remove them.")
SUSPEND_ARGUMENT = Refusal(
    "suspend-argument",
    "{what} takes only -Label, with a constant",
    "Write Suspend-Workflow alone, or as in: Suspend-Workflow -Label 'Approval'",
)
INLINESCRIPT_BLOCK = Refusal(
    "inlinescript-block",
    "InlineScript needs its code written out in braces",
    "Write InlineScript {{ ... }}.",
)
INLINESCRIPT_PARAMETER = Refusal(
    "inlinescript-parameter",
    "InlineScript does not take {what}",
    "Write the command between the braces, and read the workflow's variables there as $using:name.",
)

# Workflow keywords where they have no meaning

KEYWORD_IN_PLAIN_CODE = Refusal(
    "keyword-in-plain-code",
    "{what} has no meaning inside {where}",
    "Move it out of the block, into a workflow's own body.",
)
KEYWORD_OUTSIDE_WORKFLOW = Refusal(
    "keyword-outside-workflow",
    "{what} has no meaning outside a workflow",
    "Put these statements in 'workflow Name {{ ... }}'.",
)
THROTTLE_WITHOUT_PARALLEL = Refusal(
    "throttle-without-parallel",
    "-ThrottleLimit has no meaning without -Parallel",
    "Add -Parallel, or remove -ThrottleLimit.",
)
PARALLEL_SWITCH = Refusal(
    "parallel-switch",
    "'switch' cannot run in parallel",
    "Remove -Parallel, or put the switch in a 'foreach -parallel'.",
)

# Variables

OUTER_VARIABLE = Refusal(
    "outer-variable",
    "${what} belongs to an enclosing scope, and cannot be assigned inside {where}",
    "Assign $workflow:{what} to change the workflow's variable, or give this one a name of its own.",
)
WORKFLOW_SCOPE = Refusal(
    "workflow-scope",
    "$workflow:{what} is out of reach inside {where}",
    "Read it as $using:{what}. To change it, output the new value and assign that in the workflow's own body.",
)
FOREIGN_SCOPE = Refusal(
    "foreign-scope",
    "${where}:{what} cannot be used in a workflow's own body, whose checkpoints hold only its own variables",
    "Write ${what}, or $workflow:{what} to assign it from a parallel or sequence block.",
)
DOT_SOURCING = Refusal(
    "dot-sourcing",
    "a workflow's own body cannot dot-source, since no checkpoint would hold what that defines",
    "Dot-source inside the InlineScript that needs it, or call it with '&'.",
)
RUNTIME_VARIABLE = Refusal(
    "runtime-variable",
    "${what} only reports how the workflow was called, and assigning it would change nothing",
    "Give your own variable another name. To change a setting, pass it as a parameter, or use Set-PSWorkflowData.",
)

# Control flow

JUMP_WITHOUT_LOOP = Refusal(
    "jump-without-loop",
    "{what} has no {where} around it in this workflow",
    "To leave the workflow, use 'return'.",
)
JUMP_OUT_OF_BRANCH = Refusal(
    "jump-out-of-branch",
    "{what} cannot leave a branch of {where}",
    "Use 'return' to end only this branch, or 'throw' to cancel the others too.",
)
TRAP = Refusal("trap", "'trap' cannot be used in a workflow's own body", "Use 'try' and 'catch'.")
NAMED_BLOCK = Refusal(
    "named-block",
    "a workflow cannot have a {what} block",
    "Write its statements directly in the workflow, and loop over $input or a parameter with 'foreach'.",
)

# Definitions

DEFINED_TWICE = Refusal(
    "defined-twice",
    "{what} is defined twice in {where}",
    "Rename or remove one of them: a definition holds above its line too, so neither replaces the other.",
)

# What needs Windows

WORKFLOW_FOUNDATION = Refusal(
    "workflow-foundation",
    "{what} needs Windows Workflow Foundation",
    "Write this step in PowerShell.",
)
RESULT_PARAMETER = Refusal(
    "result-parameter",
    "-Result on an activity needs Windows Workflow Foundation",
    "Assign the output, as in: $result = {what}. If -Result is the command's own, call it inside InlineScript.",
)
CONFIGURATION = Refusal(
    "configuration",
    "Desired State Configuration ('configuration') is not supported",
    "Compile the configuration with Windows PowerShell, and apply the result from the runbook.",
)
