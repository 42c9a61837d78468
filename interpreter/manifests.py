"""Module manifests (.psd1), and the tables that name a module with its versions."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from grammar.decoding import read_source
from grammar.diagnostics import SourceError
from grammar.source import Source
from interpreter.commands.functions import run_block
from interpreter.conversion import to_str
from interpreter.dotnet.text.versions import Version
from interpreter.errors import PSError, nearest, net_error
from interpreter.loading import load
from interpreter.modules import Module, Selection
from interpreter.scope import Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.session import Session
from interpreter.values.base import each
from interpreter.values.tables import Hashtable

MEMBERS = (
    "RootModule ModuleToProcess ModuleVersion CompatiblePSEditions GUID Author CompanyName Copyright Description "
    "PowerShellVersion PowerShellHostName PowerShellHostVersion DotNetFrameworkVersion ClrVersion "
    "ProcessorArchitecture RequiredModules RequiredAssemblies ScriptsToProcess TypesToProcess FormatsToProcess "
    "NestedModules FunctionsToExport CmdletsToExport VariablesToExport AliasesToExport DscResourcesToExport "
    "ModuleList FileList PrivateData HelpInfoURI DefaultCommandPrefix"
)
_DATA_COMMANDS = ("convertfrom-stringdata", "join-path")
_DATA_NODES = frozenset({
    "Script", "ScriptBlock", "NamedBlock", "Block", "Pipeline", "Command", "CommandParameter", "If", "IfClause",
    "Number", "String", "ExpandableString", "Variable", "Unary", "Binary", "Paren", "SubExpression",
    "ArrayLiteral", "ArrayExpression", "HashLiteral", "HashEntry",
})  # fmt: skip


class Wanted(NamedTuple):
    """A module as a script asks for it: by name or path, and perhaps by version."""

    name: str
    lowest: Version | None = None
    highest: Version | None = None
    guid: str = ""

    @classmethod
    def of(cls, value: Any) -> Wanted:
        """From a name, or from a table such as `@{ ModuleName = 'Tools'; ModuleVersion = '1.2' }`."""
        if isinstance(value, Module):
            return cls(value.path or value.name)
        if not isinstance(value, Hashtable):
            return cls(to_str(value))
        if "ModuleName" not in value:
            raise net_error("System.ArgumentException", "A table that describes a module needs the key 'ModuleName'.")
        versions = map(value.get, ("ModuleVersion", "MaximumVersion", "RequiredVersion"))
        return cls.between(to_str(value.get("ModuleName")), *versions)._replace(guid=to_str(value.get("GUID")))

    @classmethod
    def between(cls, name: str, lowest: Any, highest: Any, exactly: Any) -> Wanted:
        bounds = (exactly or lowest, exactly or to_str(highest).replace("*", "999999999"))
        lowest, highest = (to_version(bound) if bound else None for bound in bounds)
        return cls(name, lowest, highest)

    def admits(self, module: Module) -> bool:
        version = module.version.sort_key()
        return (
            (self.lowest is None or version >= self.lowest.sort_key())
            and (self.highest is None or version <= self.highest.sort_key())
            and self.guid.lower() in ("", to_str(module.manifest.get("GUID")).lower())
        )


def to_version(value: Any) -> Version:
    text = to_str(value)
    return Version.parse(text if "." in text else f"{text}.0")


def texts(manifest: Hashtable, key: str) -> list[str]:
    return [text for item in each(manifest.get(key)) if (text := to_str(item))]


def wanted_by(manifest: Hashtable, key: str) -> list[Wanted]:
    return [Wanted.of(item) for item in each(manifest.get(key)) if item]


def root_of(manifest: Hashtable) -> str:
    return to_str(manifest.get("RootModule") or manifest.get("ModuleToProcess"))


def allowed_exports(manifest: Hashtable) -> Selection:
    keys = ("FunctionsToExport", "AliasesToExport", "VariablesToExport")
    return Selection.of(*(["*"] if manifest.get(key) is None else texts(manifest, key) for key in keys))


def invalid_manifest(message: str, error_id: str = "Modules_InvalidManifest") -> PSError:
    return net_error("System.MissingMemberException", message, error_id, category="ResourceUnavailable")


def read_manifest(session: Session, path: str) -> Hashtable:
    try:
        manifest = evaluate_data(session, read_source(Path(path)))
    except SourceError as error:
        raise invalid_manifest(f"The module manifest '{path}' could not be processed. {error}") from None
    if not isinstance(manifest, Hashtable):
        raise invalid_manifest(f"The module manifest '{path}' could not be processed: it holds no hashtable.")
    for key, _ in manifest.items():
        if to_str(key).lower() not in MEMBERS.lower().split():
            hint = nearest(to_str(key), MEMBERS.split())
            message = f"The '{path}' module cannot be imported because its member '{key}' is not valid.{hint}"
            kind = "System.InvalidOperationException"
            raise net_error(kind, message, "Modules_InvalidManifestMember", category="InvalidData")
    try:
        manifest.put("ModuleVersion", Version.parse(to_str(manifest.get("ModuleVersion"))))
    except PSError:
        message = f"The module manifest '{path}' needs the member 'ModuleVersion', with a value of the form 'n.n.n.n'."
        raise invalid_manifest(message) from None
    return manifest


def evaluate_data(session: Session, source: Source) -> Any:
    """Listing modules reads their manifests, so one may compute values but never act. Raises SourceError."""
    _require_data(source)
    output: list[Any] = []
    outer, session.catching = session.catching, 1
    try:
        run_block(ScriptBlock(load(source, cache=session.job.cache).main), session, Scope.root(), output.append, ())
    finally:
        session.catching = outer
    return output[0] if len(output) == 1 else None


@lru_cache(maxsize=256)
def _require_data(source: Source) -> None:
    from grammar import nodes
    from grammar.diagnostics import Diagnostic
    from grammar.parser import parse
    from grammar.queries import command_name

    script = parse(source)
    for node in script.walk():
        is_data = type(node).__name__ in _DATA_NODES and (type(node) is not nodes.ScriptBlock or node is script.body)
        if not is_data or (isinstance(node, nodes.Command) and command_name(node) not in _DATA_COMMANDS):
            problem, remedy = "This is not allowed in a manifest.", "Move code to the module's .psm1 file."
            raise SourceError([Diagnostic(source, node.start, node.end, problem, remedy)])
