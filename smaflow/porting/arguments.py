"""A command's arguments as they are written, put through the interpreter's binder."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, NamedTuple

from grammar import nodes
from interpreter.commands import attributes
from interpreter.commands.binder import match_names, plan_for
from interpreter.commands.model import Shape
from interpreter.commands.signature import Signature
from interpreter.dotnet.names import find_type
from interpreter.errors import PSError
from interpreter.values.arrays import Array
from interpreter.workflow.options import find_options
from smaflow.porting import values
from smaflow.porting.documents import Region, Written
from smaflow.porting.model import Given

_SHAPING_ATTRIBUTES = ("parameter", "alias", "cmdletbinding")


class Argument(NamedTuple):
    form: str
    """As in a `Shape`."""
    node: nodes.Node


class Arguments:
    def __init__(self, written: Written) -> None:
        self._written = written
        self._list: list[Argument] = []
        self.is_complete = True
        """False if a splatted table may bring more."""
        for element in written.node.elements:
            self._add(element)
        self.named: dict[str, nodes.Node | None] = {}
        """By lower-case name, which is the full one once they are bound. None is a switch."""
        self.spelled: list[Given] = []
        self.positional: list[nodes.Node] = []
        self.absent: list[str] = []
        """The mandatory parameters that are not given, once they are bound."""
        self._guess()

    def _add(self, element: nodes.Node) -> None:
        match element:
            case nodes.CommandParameter(name=name, argument=argument):
                self._list.append(Argument(f"-{name}:" if argument else f"-{name}", argument or element))
            case nodes.Variable(splatted=True):
                self.is_complete = False
                table, holder = values.origin(element, self._written.region)
                for entry in table.entries if isinstance(table, nodes.HashLiteral) else ():
                    if key := values.constant_text(entry.key, holder):
                        self._list.append(Argument(f"@-{key.removeprefix('-')}:", entry.value))
            case _:
                self._list.append(Argument("--%" if isinstance(element, nodes.Verbatim) else "", element))

    def _guess(self) -> None:
        """With no signature, a value is taken to belong to the name before it."""
        for index, (form, node) in enumerate(self._list):
            if name := form.strip("@-:%"):
                following = self._list[index + 1 : index + 2]
                value = node if form.endswith(":") else next((n for form, n in following if not form), None)
                self.named[name.lower()] = value
                is_switch = value is None or (form.endswith(":") and not form.startswith("@"))
                self.spelled.append(Given(name, is_switch))
            elif not form and (not index or self._list[index - 1].form[-1:] in ("", ":")):
                self.positional.append(node)

    def get(self, *names: str) -> nodes.Node | None:
        return next((self.named[name] for name in names if self.named.get(name)), None)

    @property
    def name(self) -> nodes.Node | None:
        """-Name, which many commands also take first."""
        return self.get("name", "n") or next(iter(self.positional), None)

    def has(self, *names: str) -> bool:
        region = self._written.region
        return any(name in self.named and not values.is_false(self.named[name], region) for name in names)

    def bind(self, signature: Signature | None) -> None:
        """Learn the parameters' full names. Raises the PSError that the call would raise, whatever the values."""
        given = self._list
        if self._written.region.kind == "workflow":
            options = find_options(signature, self._shape(given))
            self.named |= {
                option.key: given[last].node if self._is_value(last) else None for option, _, last in options
            }
            used = {index for _, first, last in options for index in (first, last)}
            given = [argument for index, argument in enumerate(given) if index not in used]
        if signature is None:
            return
        shape = self._shape(given)
        taken = match_names(signature, shape)[0]
        try:
            plan = plan_for(signature, shape, [""] * len(shape), self._written.piped)
        except PSError as error:
            depends_on_values = not self.is_complete or ("" in shape and _has_contested_position(signature))
            if not depends_on_values or not error.record.error_id.startswith(("Positional", "AmbiguousParameterSet")):
                raise
        else:
            taken = dict(plan.taken)
            if self.is_complete and not _has_contested_position(signature):
                self.absent = [each.name for each in plan.mandatory if each not in taken and each is not plan.rest]
        self.named |= {parameter.key: given[index].node if index >= 0 else None for parameter, index in taken.items()}

    def _is_value(self, index: int) -> bool:
        return not isinstance(self._list[index].node, nodes.CommandParameter)

    @staticmethod
    def _shape(given: list[Argument]) -> Shape:
        return tuple(argument.form for argument in given)


def _has_contested_position(signature: Signature) -> bool:
    claims = {(use.position, p) for p in signature.declared for use in p.sets.values() if use.position is not None}
    return len(claims) > len({position for position, _ in claims})


def attribute_of(node: nodes.Attribute) -> attributes.Attribute:
    name = node.name.rpartition(".")[2].lower().removesuffix("attribute")
    options = {each.name.lower(): _literal(each.value) if each.value else True for each in node.named}
    return attributes.Attribute(name, [_literal(each) for each in node.positional], options)


def _literal(node: nodes.Node) -> Any:
    match node:
        case nodes.String(value=value) | nodes.Number(value=value):
            return value
        case nodes.Variable(name=name):
            return name.lower() == "true"
        case nodes.ArrayLiteral(items=items):
            return Array(map(_literal, items))
    return None


def signature_of(routine: Region) -> Signature | None:
    """Of a function, a workflow or a script. None if it has a fault, or makes parameters as it runs."""
    block, namespaces = routine.node, routine.document.namespaces

    def shaping(written: list[nodes.Attribute] | list[nodes.Attribute | nodes.TypeName]) -> list[Any]:
        notes = (attribute_of(n) if isinstance(n, nodes.Attribute) else find_type(n.name, namespaces) for n in written)
        return [n for n in notes if n and (not isinstance(n, attributes.Attribute) or n.name in _SHAPING_ATTRIBUTES)]

    if all(part.name != "dynamicparam" for part in block.blocks):
        parameters = block.params.parameters if block.params else []
        declared = [attributes.Declared(each.name, shaping(each.attributes), None) for each in parameters]
        with suppress(PSError):
            is_workflow = routine.kind == "workflow"
            heading = shaping(block.params.attributes) if block.params else []
            signature = attributes.signature_of(heading, declared, workflow=is_workflow)
            if is_workflow:
                signature.has_args = any(variable.name.lower() == "args" for variable in routine.reads)
            return signature
    return None
