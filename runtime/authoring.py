"""From text to a runbook's definition, and publishing one. Nothing of the runbook is run."""

from __future__ import annotations

import re
from pathlib import PurePath
from typing import TYPE_CHECKING

from grammar import nodes
from grammar.diagnostics import SourceError
from grammar.outline import outline
from grammar.parser import parse
from grammar.source import Source
from interpreter.linking import KEYWORD_COMMANDS, WORKFLOW_DEFINITION, entry_workflow, link, stored_script
from interpreter.threads import on_deep_stack
from runtime.errors import Refused
from runtime.model import Actor, Parameter, Runbook
from runtime.runbooks import Definition, source_of

if TYPE_CHECKING:
    from interpreter.commands.catalog import Catalog
    from runtime.installation import Installation


def define(source: Source, commands: Catalog, *, was_script: bool = False) -> Definition:
    """A workflow's runbook is named after the workflow, and a script's after its file. A draft need not parse."""
    stem = PurePath(source.name).stem
    try:
        return on_deep_stack(lambda: _define(source, stem, commands))
    except SourceError:
        names = [] if was_script else re.findall(WORKFLOW_DEFINITION, source.text)
        name = next((name for name in names if name.lower() == stem.lower()), names[-1] if names else stem)
        return Definition(name, bool(names), source.text)


def edit(
    installation: Installation,
    commands: Catalog,
    runbook: Runbook,
    text: str,
    actor: Actor,
    *,
    overwrite: bool = True,
    seen: str | None = None,
) -> Runbook:
    """Give a runbook that exists a new draft."""
    definition = define(source_of(runbook.name, text), commands, was_script=not runbook.is_workflow)
    if definition.name.lower() != runbook.name.lower():
        raise Refused(f"This text defines '{definition.name}', not '{runbook.name}'. A runbook's name never changes.")
    return installation.runbooks.save_draft(definition, actor, create=False, overwrite=overwrite, seen=seen)


def publish(installation: Installation, commands: Catalog, runbook: Runbook, actor: Actor) -> Runbook:
    """Raises SourceError if the draft does not compile. Its children may be published before it or after."""
    runbooks = installation.runbooks
    source = runbooks.bundle(runbook.id, draft=True).sources[0]
    return runbooks.publish(runbook, check(installation, commands, source), actor)


def check(installation: Installation, commands: Catalog, source: Source) -> Definition:
    """The definition of a text that is fit to publish. Raises SourceError if it does not compile."""
    link(source, commands, candidates=installation.runbooks.published_workflow, cache=installation.cache)
    return define(source, commands)


def _define(source: Source, stem: str, commands: Catalog) -> Definition:
    script = parse(source)
    found = outline(script)
    workflow = entry_workflow(source, found, None)
    body = script.body
    for statement in (statement for block in body.blocks for statement in block.children()):
        for node in statement.children():
            if isinstance(node, nodes.FunctionDefinition) and node.kind == "workflow" and node.name == workflow:
                body = node.body
    own = KEYWORD_COMMANDS | found.functions | {each.name.lower() for each in found.workflows}
    calls = sorted({stored_script(call) or call for call in found.calls - own if call not in commands})
    parameters = [_describe(each, source.text) for each in (body.params.parameters if body.params else ())]
    return Definition(workflow or stem, workflow is not None, source.text, parameters, calls)


def _describe(parameter: nodes.Parameter, text: str) -> Parameter:
    types = [each.name for each in parameter.attributes if isinstance(each, nodes.TypeName)]
    attributes = [each for each in parameter.attributes if isinstance(each, nodes.Attribute)]
    options = [option for each in attributes if each.name.lower() == "parameter" for option in each.named]

    def written(node: nodes.Node) -> str:
        return node.value if isinstance(node, nodes.String) else text[node.start : node.end]

    def values(name: str) -> list[str]:
        return [written(each.value) if each.value else "$true" for each in options if each.name.lower() == name]

    return Parameter(
        parameter.name,
        types[0] if types else "object",
        mandatory=any(value.lower() not in ("$false", "0") for value in values("mandatory")),
        default=text[parameter.default.start : parameter.default.end] if parameter.default else None,
        choices=[
            written(choice) for each in attributes if each.name.lower() == "validateset" for choice in each.positional
        ],
        help="".join(values("helpmessage")[:1]),
    )
