"""The modules and scripts that a file takes in, read and never run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from grammar import nodes
from grammar.decoding import read_source
from grammar.diagnostics import SourceError
from grammar.source import Source
from interpreter import manifests, module_loading, module_path, paths, requirements
from interpreter.commands.elsewhere import module_needs_powershell
from interpreter.errors import PSError
from interpreter.linking import stored_script
from interpreter.manifests import Wanted
from interpreter.modules import Module
from smaflow.porting import values
from smaflow.porting.calls import Call
from smaflow.porting.documents import Document, Region, document_of
from smaflow.porting.model import Kind, Status
from smaflow.porting.origins import IN_POWERSHELL, origin_of_module
from smaflow.porting.surroundings import Surroundings
from smaflow.porting.survey import Link, Survey

COMPUTED = "Its name is computed, so see to it yourself."


class Libraries:
    def __init__(self, survey: Survey, surroundings: Surroundings) -> None:
        self._survey = survey
        self._surroundings = surroundings
        self._folder = survey.document.folder
        self._taken: set[tuple[str, Region]] = set()

    def take_in_all(self) -> None:
        document = self._survey.document
        for line in document.script.requires:
            self._requirement(line, document.file)
        for using in document.script.usings:
            if using.kind == "module":
                self._written_module(using.name, using, document.file)
            elif using.kind == "assembly":
                self._assembly(using.name, using, document.file)
        for call in self._survey.calls:
            if call.key in ("import-module", "ipmo"):
                self._modules(call, call.arguments.name)
            self._modules(call, call.arguments.get("psrequiredmodules"))
            if call.name.lower().endswith(".ps1") and not call.is_remote:
                self._script(call)

    def _requirement(self, line: nodes.Requires, file: Region) -> None:
        try:
            given = requirements.options_of(line.text)
            requirements.require_edition(self._surroundings.session, given, bool(file.document.outline.workflows))
        except PSError as error:
            status = Status.NEEDS_WINDOWS if re.search(r"(?i)snap-in|edition desktop", str(error)) else Status.MISSING
            self._survey.need(line, file, Kind.FEATURE, f"#requires {line.text}", status, error.cause.message)
            return
        for name in given.get("Modules", ()):
            self._written_module(name, line, file)
        for name in given.get("Assembly", ()):
            self._assembly(name, line, file)

    def _assembly(self, name: str, node: nodes.Node, region: Region) -> None:
        try:
            requirements.require_assembly(name)
        except PSError:
            remedy = "Load it with Add-Type, in the InlineScript that uses it."
            self._survey.need(node, region, Kind.FEATURE, f"assembly {name}", Status.MISSING, remedy)

    def _written_module(self, written: str, node: nodes.Node, region: Region) -> None:
        try:
            wanted = requirements.wanted_module(self._surroundings.session, written)
        except PSError as error:
            self._survey.need(node, region, Kind.MODULE, written, Status.MISSING, error.cause.message)
        else:
            self._module(wanted, self._folder, node, region)

    def _modules(self, call: Call, names: nodes.Node | None) -> None:
        for name, node in values.items(names, call.region):
            if call.is_remote:
                self._survey.need(
                    node, call.region, Kind.MODULE, name or call.region.document.text(node), Status.REMOTE
                )
            elif name:
                self._module(Wanted(name), self._folder, node, call.region)
            else:
                text = call.region.document.text(node)
                self._survey.need(node, call.region, Kind.MODULE, text, Status.UNCHECKED, COMPUTED)

    def _module(self, wanted: Wanted, folder: str, node: nodes.Node, region: Region) -> None:
        try:
            module = self._surroundings.module(wanted, folder * module_path.is_path(wanted.name))
        except PSError as error:
            self._survey.need(node, region, Kind.MODULE, wanted.name, Status.MISSING, error.cause.message)
            return
        if module:
            self.take_in(module, node, region)
            return
        name = re.sub(r"(?i)^.*[\\/]|\.(ps[dm]1|dll)$", "", wanted.name)
        if origin := origin_of_module(name):
            self._survey.need(node, region, Kind.MODULE, origin.module, origin.status, origin.remedy)
        elif self._surroundings.powershell_has_module(wanted.name):
            self._survey.need(node, region, Kind.MODULE, name, Status.NEEDS_POWERSHELL, IN_POWERSHELL)
        else:
            remedy = "Put it in a folder of $env:PSModulePath, or correct its name, path or version."
            self._survey.need(node, region, Kind.MODULE, wanted.name, Status.MISSING, remedy)

    def take_in(self, module: Module, node: nodes.Node, region: Region) -> None:
        if (module.path, region.routine) in self._taken and module.path:
            return
        self._taken.add((module.path, region.routine))
        files: list[str] = []
        status, remedy = Status.PRESENT, ""
        try:
            if module_needs_powershell(module):
                _, status, remedy = origin_of_module(module.name) or ("", Status.NEEDS_POWERSHELL, IN_POWERSHELL)
            elif module.path:
                files = list(self._files_of(module, node, region))
        except PSError as error:
            status, remedy = Status.MISSING, error.cause.message
        self._survey.need(node, region, Kind.MODULE, module.name, status, remedy)
        promised = module_path.promised_commands(module) if module.path else ()
        self._survey.promised |= {name.lower(): (module.name, status) for name in promised}
        for path in files:
            if document := self._read(path, Kind.MODULE, module.name, node, region):
                self._survey.included.append(document)

    def _files_of(self, module: Module, node: nodes.Node, region: Region) -> Iterator[str]:
        manifest, session = module.manifest, self._surroundings.session
        if not manifest.values:
            yield module.path
            return
        module_loading.check_demands(module, 0)
        for wanted in manifests.wanted_by(manifest, "RequiredModules"):
            self._module(wanted, os.path.dirname(module.path), node, region)
        parts = [("ScriptsToProcess", name) for name in manifests.texts(manifest, "ScriptsToProcess")]
        parts += [("NestedModules", wanted.name) for wanted in manifests.wanted_by(manifest, "NestedModules")]
        for field, name in (*parts, ("RootModule", manifests.root_of(manifest))):
            path = module_loading.part_of(session, module, name, field) if name else ""
            if path.lower().endswith(".psd1"):
                self._module(Wanted(path), "", node, region)
            elif path:
                yield path

    def _script(self, call: Call) -> None:
        survey = self._survey
        try:
            script = self._surroundings.published_script(stored_script(call.name) or "") or self._path_of(call.name)
        except PSError as error:
            survey.need(call.node, call.region, Kind.SCRIPT, call.name, Status.MISSING, error.cause.message)
            return
        if script is None:
            remedy = "Put it there, or correct its path. A script is called by its path, such as .\\Name.ps1."
            survey.need(call.node, call.region, Kind.SCRIPT, call.name, Status.MISSING, remedy)
        elif document := self._read(script, Kind.SCRIPT, call.name, call.node, call.region):
            survey.need(call.node, call.region, Kind.SCRIPT, call.name, Status.PRESENT)
            call.routine = document.file
            if call.node.operator == ".":
                survey.included.append(document)

    def _path_of(self, name: str) -> str | None:
        path = paths.resolve_path(self._surroundings.at(self._folder), name)
        return path if re.search(r"[\\/]", name) and os.path.isfile(path) else None

    def _read(self, file: Source | str, kind: Kind, name: str, node: nodes.Node, region: Region) -> Document | None:
        try:
            document = document_of(file if isinstance(file, Source) else read_source(file))
            if broken := document.broken_rules():
                raise SourceError(broken)
        except SourceError as error:
            fault = error.diagnostics[0]
            remedy = f"It cannot be loaded. {fault.source.position(fault.start)}: {fault.message}."
            self._survey.need(node, region, kind, name, Status.MISSING, remedy)
            return None
        self._survey.links.append(Link(region.routine, document.file))
        return document
