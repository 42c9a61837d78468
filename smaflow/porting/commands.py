"""From each call to what it would run, in the order in which the interpreter looks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Protocol

from cmdlets import CATALOG
from grammar import nodes
from grammar.queries import CHECKPOINT_COMMANDS
from grammar.source import Source
from interpreter.commands.call import Call as RunningCall
from interpreter.commands.model import Command
from interpreter.commands.signature import Signature
from interpreter.errors import PSError, nearest
from interpreter.lazy import lazy
from interpreter.paths import resolve_path
from smaflow.porting import values
from smaflow.porting.arguments import signature_of
from smaflow.porting.calls import Call
from smaflow.porting.documents import Document, Region
from smaflow.porting.libraries import COMPUTED, Libraries
from smaflow.porting.model import Child, Kind, Status
from smaflow.porting.origins import IN_POWERSHELL, Origin, origin_of_command
from smaflow.porting.surroundings import Surroundings
from smaflow.porting.survey import Link, Survey

_FIRST_WORD = re.compile(r"\s*+([A-Za-z][\w.-]*+)(?:\s|$)")
_KEYWORDS = re.compile(r"(?i)if|for(each)?|while|do|switch|try|function|filter|workflow|param|return|throw|class|exit")


class Neighbourhood(Protocol):
    """The files around the one whose calls are being resolved."""

    surroundings: Surroundings

    def child(self, key: str) -> tuple[Source, Region | None] | None:
        """The file that defines this workflow, and the workflow unless that file is faulty."""

    def survey(self, document: Document, includer: Survey | None = None) -> Survey: ...


class Resolver:
    def __init__(self, survey: Survey, libraries: Libraries, neighbourhood: Neighbourhood) -> None:
        self.survey = survey
        self._libraries = libraries
        self._neighbourhood = neighbourhood
        self._surroundings = neighbourhood.surroundings
        self._signature_of: Callable[[Region], Signature | None] = cache(signature_of)
        self._routines: dict[str, Region] = {}
        """Those of the files that it takes in."""
        self._promised: dict[str, tuple[str, Status]] = {}
        self._seen: set[Survey] = {survey}

    def resolve_all(self) -> None:
        self._learn(self.survey)
        for call in self.survey.calls:
            if call.routine or (call.name and self._resolve(call)):
                self._bind(call)
            elif not call.name and not isinstance(values.origin(call.node.name, call.region)[0], nodes.ScriptBlock):
                self._need(call, Kind.COMMAND, self.survey.document.text(call.node.name), Status.UNCHECKED, COMPUTED)
            if call.key == "invoke-expression" and not call.is_remote:
                self._expression(call)
            elif call.key == "start-process" and not call.is_remote:
                self._program(call)

    def _learn(self, first: Survey) -> None:
        """What the included files define. A file that is itself included also sees what its includer does."""
        pending = [first]
        while pending:
            survey = pending.pop()
            self._promised |= survey.promised
            related = [self._neighbourhood.survey(document, survey) for document in survey.included]
            for other in (*related, *filter(None, [survey.includer])):
                if other not in self._seen:
                    self._seen.add(other)
                    self._routines |= other.document.file.definitions
                    self.survey.foreign_types |= other.document.own_types
                    pending.append(other)

    def _resolve(self, call: Call) -> bool:
        """Whether it is a routine or a command whose parameters are known."""
        built_in, name = self._surroundings.built_in(re.sub(r"(?i)^(get-psworkflowdata)\[.+", r"\1", call.name))
        key = re.sub(r"^(global|script|local):", "", name.lower())
        call.routine = _visible(call.region, key) or self._routines.get(key.rpartition("\\")[2])
        if call.routine or key in CHECKPOINT_COMMANDS:
            return call.routine is not None
        if call.is_remote and not call.targets:
            call.name, call.built_in = built_in.name if built_in else name, built_in
            return self._elsewhere(call) if built_in is None else False
        if built_in is None and isinstance(call.node.name, nodes.String) and (child := self._neighbourhood.child(key)):
            source, call.routine = child
            if source != self.survey.document.source:
                self.survey.foreign_types |= call.routine.document.own_types if call.routine else set()
                self.survey.children[source] = Child(call.routine.name if call.routine else name, source.name)
            return call.routine is not None
        call.built_in = built_in or CATALOG.find_plug_in(key) or self._by_noun(key)
        if call.built_in is None:
            return self._elsewhere(call)
        call.name = call.built_in.name
        if problem := getattr(call.built_in, "problem", ""):
            self._need(call, Kind.COMMAND, call.name, Status.MISSING, problem)
        elif call.key in ("get-smalicense", "set-smalicense"):
            self._need(call, Kind.COMMAND, call.name, Status.MISSING, "smaflow has no licence key. Remove the call.")
        elif call.key in ("new-pssession", "restart-computer", "stop-computer") and not call.targets:
            remedy = "It acts only on another computer, which must accept PowerShell remoting from here."
            self._need(call, Kind.COMMAND, call.name, Status.NEEDS_WINDOWS, remedy)
        elif call.key != "inlinescript":
            self._need(call, Kind.COMMAND, call.name, Status.PRESENT)
        return True

    def _by_noun(self, key: str) -> Command | None:
        if "-" in key or self._is_program(key):
            return None
        return self._surroundings.built_in(f"Get-{key}")[0]

    def _is_program(self, name: str) -> bool:
        try:
            if re.search(r"[\\/]", name):
                name = resolve_path(self._surroundings.at(self.survey.document.folder), name)
            return self._surroundings.has_program(name)
        except PSError:
            return False

    def _elsewhere(self, call: Call) -> bool:
        name, key, parameters = call.name, call.key, tuple(call.arguments.spelled)
        if call.is_remote:
            origin = origin_of_command(name)
            call.module = origin.module if origin else ""
            self._need(call, Kind.COMMAND, name, Status.REMOTE, module=call.module, parameters=parameters)
            return False
        if key.endswith(".ps1"):  # Reported as a script.
            return False
        if self._is_program(name):
            self._need(call, Kind.COMMAND, name, Status.PRESENT)
            return False
        if key not in self._promised and (module := self._surroundings.installed_commands.get(key)):
            self._libraries.take_in(module, call.node, call.region)
            self._learn(self.survey)
            if key in self._routines:
                call.routine = self._routines[key]
                return True
        origin = self._origin(call)
        call.module = origin.module
        self._need(call, Kind.COMMAND, name, origin.status, origin.remedy, module=call.module, parameters=parameters)
        return False

    def _origin(self, call: Call) -> Origin:
        if call.key in self._promised:
            module, status = self._promised[call.key]
            if status is Status.PRESENT:
                return Origin(module, Status.UNCHECKED, "Its module defines it in a file whose name is computed.")
            return Origin(module, status, IN_POWERSHELL if status is Status.NEEDS_POWERSHELL else "See to its module.")
        if origin := origin_of_command(call.name if re.search(r"\.\w+$", call.name) else call.name.split("\\")[-1]):
            return origin
        if installed := self._surroundings.powershell_module_of(call.key):
            return Origin(installed.name, Status.NEEDS_POWERSHELL, IN_POWERSHELL)
        if call.key in self.survey.document.routines:
            return Origin("", Status.MISSING, "Its definition is out of view here. Move it to the workflow's body.")
        if call.name.startswith("-"):
            return Origin("", Status.MISSING, "This is read as a command. End the line before it with a backtick.")
        remedy = _respelling(call.name) or "Add the runbook, module or program that supplies it."
        return Origin("", Status.MISSING, remedy)

    def _expression(self, call: Call) -> None:
        """Text that starts with a command's name is checked for that name alone."""
        text, region = values.origin(call.arguments.get("command") or call.node, call.region)
        first = text.parts[0] if isinstance(text, nodes.ExpandableString) else text
        start = first.value + "\0" * (first is not text) if isinstance(first, nodes.String) else ""
        if (word := _FIRST_WORD.match(start)) and not _KEYWORDS.fullmatch(word[1]):
            inner = call.renamed(word[1])
            self._resolve(inner)
            self._link(inner)
        what = f"Invoke-Expression {region.document.text(text)}" if text is not call.node else call.name
        self._need(call, Kind.COMMAND, what, Status.UNCHECKED, "Its text is read only when it runs.")

    def _program(self, call: Call) -> None:
        for name, node in values.items(call.arguments.get("filepath"), call.region):
            if name:
                self._elsewhere(call.renamed(name))
            else:
                self._need(call, Kind.COMMAND, self.survey.document.text(node), Status.UNCHECKED, COMPUTED)

    def _link(self, call: Call) -> None:
        if call.routine and not call.targets:
            caller, home = call.region.routine, call.routine.document
            self.survey.links.append(Link(caller, call.routine))
            if home is not self.survey.document and not home.outline.is_script:  # For its #requires and its classes.
                self.survey.links.append(Link(caller, home.file))

    def _bind(self, call: Call) -> None:
        self._link(call)
        if call.is_remote and not call.targets:
            return
        signature = self._signature_of(call.routine) if call.routine else self._built_in_signature(call)
        try:
            call.arguments.bind(signature)
        except PSError as error:
            if not call.targets:
                self._refused(call, error)
        if call.arguments.absent and not call.targets and not self._has_default_values:
            absent = " ".join(f"-{name}" for name in call.arguments.absent)
            self._need(call, Kind.PARAMETER, f"{call.name} {absent}", Status.MISSING, "It is mandatory. Give it.")

    def _built_in_signature(self, call: Call) -> Signature | None:
        session = self._surroundings.session
        command = call.built_in
        return command.signature(RunningCall(command, session, session.scope, id, None)) if command else None

    def _refused(self, call: Call, error: PSError) -> None:
        message = error.cause.message
        named = re.search(r"parameter (?:name )?(?:'|-)(\w+)", message)
        name = f"{call.name} -{named[1]}" if named else f"{call.name} (its arguments)"
        self._need(call, Kind.PARAMETER, name, Status.MISSING, message)

    @lazy
    def _has_default_values(self) -> bool:
        return "psdefaultparametervalues" in self.survey.document.source.text.lower()

    def _need(self, call: Call, kind: Kind, name: str, status: Status, remedy: str = "", **more: object) -> None:
        self.survey.need(call.node, call.region, kind, name, status, remedy, **more)


def _visible(region: Region, key: str) -> Region | None:
    """The function or workflow of this name. A function sees those of whatever calls it, so for it any will do."""
    for outer in _outwards(region):
        if key in outer.definitions:
            return outer.definitions[key]
        if outer.kind == "function":
            return region.document.routines.get(key)
    return None


def _outwards(region: Region | None) -> Iterator[Region]:
    while region:
        yield region
        region = region.outer


@cache
def _respelling(name: str) -> str:
    """Only for a slip of a letter or two. Most unknown names are right, and belong to a module."""
    letters = Counter(name.lower())
    similar = (each for key, each in CATALOG.names.items() if abs(len(key) - len(name)) <= 1)
    return nearest(name, (each for each in similar if (letters - Counter(each.lower())).total() <= 1)).strip()
