"""Get-Help."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from inspect import cleandoc
from textwrap import indent
from typing import Annotated, Any

from cmdlets.session.commands import matching_commands, named_commands
from cmdlets.session.common import name_filter
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.commands.lookup import resolve
from interpreter.commands.signature import Parameter, Signature
from interpreter.comment_help import Section, read_help
from interpreter.dotnet.session.commands import CommandInfo, command_info
from interpreter.dotnet.session.parameters import set_syntax, type_label
from interpreter.errors import net_error
from interpreter.formatting.views import TextView, add_views
from interpreter.members import get_member
from interpreter.patterns.wildcard import has_wildcard, wildcard
from interpreter.values.arrays import Array, value_of
from interpreter.values.base import each
from interpreter.values.objects import PSObject

_HELP = "MamlCommandHelpInfo"
_PARAMETER_FACTS = {
    "Required?": "required",
    "Position?": "position",
    "Default value": "defaultValue",
    "Accept pipeline input?": "pipelineInput",
    "Aliases": "aliases",
}

# The objects, in the shape of PowerShell's


def _object(type_name: str = "", /, **members: Any) -> PSObject:
    made = PSObject.of(members.items())
    if type_name:
        made.set_type_names(Array([type_name]))
    return made


def _paragraphs(texts: Iterable[str]) -> Array:
    return Array(_object(Text=text) for text in texts)


def _sections(info: CommandInfo) -> list[Section]:
    if info.block:
        return read_help(info.block.code)
    summary, _, more = cleandoc(getattr(info.command, "documentation", "")).partition("\n\n")
    return [Section("synopsis", "", summary), *([Section("description", "", more)] if more else ())]


def _defaults(info: CommandInfo) -> dict[str, str]:
    """The default of each parameter, as it is written."""
    from grammar import nodes
    from grammar.parser import parse

    if not info.block:
        return {}
    source, span = info.block.code.program.source, info.block.code.span
    blocks = (node for node in parse(source).walk() if isinstance(node, nodes.ScriptBlock) and node.params)
    own = next((block.params for block in blocks if block.start in (span.start, span.start - 1)), None)
    given = [(node.name, node.default) for node in (own.parameters if own else ()) if node.default]
    return {name.lower(): source.text[value.start : value.end].strip("'\"") for name, value in given}


def _parameter(parameter: Parameter, sections: list[Section], default: str) -> PSObject:
    usage = next(iter(parameter.sets.values()))
    ways = ["ByValue"] * usage.pipeline + ["ByPropertyName"] * usage.by_name
    own = (part.text for part in sections if part.keyword == "parameter" and part.argument.lower() == parameter.key)
    return _object(
        f"{_HELP}#parameter",
        type=_object(name=parameter.type.short_name),
        parameterValue=parameter.type.short_name,
        name=parameter.name,
        description=_paragraphs(own if parameter.is_scripted else filter(None, [usage.help_message])),
        defaultValue="False" if parameter.is_switch and not default else default,
        required=str(usage.mandatory).lower(),
        pipelineInput=f"true ({', '.join(ways)})" if ways else "false",
        position="named" if usage.position is None else str(usage.position + parameter.is_scripted),
        aliases=", ".join(parameter.aliases),
    )


def _example(number: int, text: str) -> PSObject:
    code, _, remarks = text.partition("\n\n")
    title = f"{'-' * 26} EXAMPLE {number} {'-' * 26}"
    return _object(title=title, code=re.sub(r"^PS[^>\n]*>\s*", "", code), remarks=_paragraphs([remarks.strip()]))


def _help(info: CommandInfo, signature: Signature, view: str) -> PSObject:
    sections, defaults = _sections(info), _defaults(info)
    name = info.path if info.kind == "ExternalScript" else info.name

    def texts(keyword: str) -> list[str]:
        return [section.text for section in sections if section.keyword == keyword]

    def syntax(label: Callable[[Any], str]) -> list[str]:
        return [f"{name} {set_syntax(signature, each_set, label)}".rstrip() for each_set in signature.sets]

    parameters = [
        _parameter(p, sections, defaults.get(p.key, p.default_text)) for p in signature.declared if not p.is_lacking
    ]
    examples = [_example(number, text) for number, text in enumerate(texts("example"), 1)]
    return _object(
        f"{_HELP}#{view}",
        details=_object(name=name, description=_paragraphs(texts("synopsis"))),
        description=_paragraphs(texts("description")),
        alertSet=_object(alert=_paragraphs(texts("notes"))),
        examples=_object(example=value_of(examples)),
        inputTypes=_object(inputType=value_of([_object(type=_object(name=text)) for text in texts("inputs")])),
        returnValues=_object(returnValue=value_of([_object(type=_object(name=text)) for text in texts("outputs")])),
        relatedLinks=_object(navigationLink=value_of([_link(text) for text in texts("link")])),
        syntax="\n\n".join(syntax(lambda net_type: net_type.short_name)),
        parameters=_object(parameter=value_of(parameters)),
        Name=name,
        Category=info.kind,
        Synopsis="\n".join(texts("synopsis") or ([] if sections else syntax(type_label))),
        **{key.title(): value_of(texts(key)) for key in ("component", "role", "functionality")},
        ModuleName=info.module_name,
    )


def _link(text: str) -> PSObject:
    return _object(uri=text) if "://" in text else _object(linkText=text)


# Their text


def _all(item: Any, path: str) -> list[Any]:
    found = [item]
    for name in path.split("."):
        found = [value for outer in found for value in each(get_member(outer, name)) if value]
    return found


def _text(item: Any, path: str) -> str:
    return "\n\n".join(_all(item, path))


def _parameter_text(parameter: PSObject) -> str:
    facts = (f"{label:29}{_text(parameter, name)}".rstrip() for label, name in _PARAMETER_FACTS.items())
    body = "\n\n".join([*_all(parameter, "description.Text"), "\n".join(facts)])
    return f"-{_text(parameter, 'name')} <{_text(parameter, 'parameterValue')}>\n{indent(body, '    ')}"


def _example_text(example: PSObject) -> str:
    return "\n\n".join([_text(example, "title"), f"PS > {_text(example, 'code')}", *_all(example, "remarks.Text")])


_PARTS: dict[str, Callable[[PSObject], str]] = {
    "NAME": lambda item: _text(item, "Name"),
    "SYNOPSIS": lambda item: _text(item, "details.description.Text"),
    "SYNTAX": lambda item: _text(item, "syntax"),
    "DESCRIPTION": lambda item: _text(item, "description.Text"),
    "PARAMETERS": lambda item: "\n\n".join(map(_parameter_text, _all(item, "parameters.parameter"))),
    "INPUTS": lambda item: _text(item, "inputTypes.inputType.type.name"),
    "OUTPUTS": lambda item: _text(item, "returnValues.returnValue.type.name"),
    "NOTES": lambda item: _text(item, "alertSet.alert.Text"),
    "EXAMPLES": lambda item: "\n\n".join(map(_example_text, _all(item, "examples.example"))),
    "LINKS": lambda item: "\n".join(
        _all(item, "relatedLinks.navigationLink.uri") + _all(item, "relatedLinks.navigationLink.linkText")
    ),
}


def _page(headings: Iterable[str]) -> TextView:
    def text(item: PSObject) -> str:
        parts = ((heading, _PARTS[heading](item)) for heading in headings)
        return "\n\n".join(f"{heading}\n{indent(body, '    ')}" for heading, body in parts if body)

    return TextView(text)


add_views(f"{_HELP}#parameter", TextView(_parameter_text))
add_views(f"{_HELP}#Brief", _page(("NAME", "SYNOPSIS", "SYNTAX", "DESCRIPTION", "LINKS")))
add_views(f"{_HELP}#Detailed", _page(("NAME", "SYNOPSIS", "SYNTAX", "DESCRIPTION", "PARAMETERS", "EXAMPLES")))
add_views(f"{_HELP}#Examples", _page(("NAME", "SYNOPSIS", "EXAMPLES")))
add_views(f"{_HELP}#Full", _page(_PARTS))


@cmdlet("Get-Help", default_set="Brief", lacks="Path Category Component Functionality Role Online ShowWindow")
def get_help(
    call: Call,
    *,
    name: Annotated[str, Param(position=0, by_name=True)] = "Get-Help",
    detailed: Annotated[bool, Param(mandatory=True, sets="Detailed")] = False,
    full: Annotated[bool, Param(mandatory=True, sets="Full")] = False,
    examples: Annotated[bool, Param(mandatory=True, sets="Examples")] = False,
    parameter: Annotated[list[str] | None, Param(mandatory=True, sets="Parameters")] = None,
) -> Iterator[Any]:
    """Shows the help of a cmdlet, or the comment-based help of a function, a workflow or a script."""
    if has_wildcard(name):
        found = matching_commands(call, wildcard(name), installed=False, programs=False)
        found = [info for info in found if info.kind != "Alias"]
    else:
        found = [command_info(resolve(call.session, call.scope, info)) for info in named_commands(call, name)][:1]
    described = [(info, signature) for info in found if (signature := info.signature())]
    if not described and not has_wildcard(name):
        kind = "Microsoft.PowerShell.Commands.HelpNotFoundException"
        message = f"Get-Help could not find {name}. Get-Command lists the commands that there are."
        call.error(net_error(kind, message, "HelpNotFound", category="ResourceUnavailable", target=name))
    for info, signature in described:
        item = _help(info, signature, call.parameter_set)
        if parameter is None:
            yield item
        elif chosen := [p for p in _all(item, "parameters.parameter") if name_filter(parameter)(_text(p, "name"))]:
            yield from chosen
        else:
            message = f"No parameter matches criteria {', '.join(parameter)}."
            kind = "System.Management.Automation.PSArgumentException"
            call.error(net_error(kind, message, "NoParmsFound", category="InvalidArgument"))
