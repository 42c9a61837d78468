"""Modules, what they export, and which are loaded. A closure is a module with no name."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from interpreter.commands.model import Alias, Command, Shape, Sink
from interpreter.dotnet.types import define_type
from interpreter.errors import AUTOMATION, runtime_error
from interpreter.scope import OF_THE_CALL, STRICT_MODE, Realm, Rule, Scope
from interpreter.scriptblock import ScriptBlock
from interpreter.values.base import Value
from interpreter.values.tables import Hashtable

if TYPE_CHECKING:
    from interpreter.commands.call import Call
    from interpreter.dotnet.text.versions import Version

SERVICE_MODULE = "Microsoft.SystemCenter.ServiceManagementAutomation"
ASSET_MODULE = "Orchestrator.AssetManagement.Cmdlets"
_OF_POWERSHELL = ("Archive", "Core", "Host", "Management", "Security", "ThreadJob", "Utility")
BUILT_IN = (*(f"Microsoft.PowerShell.{name}" for name in _OF_POWERSHELL), SERVICE_MODULE, ASSET_MODULE, "PSWorkflow")
"""The modules that count as present, because their commands are built in."""
_OTHER_NAMES = {"threadjob": "Microsoft.PowerShell.ThreadJob", "runbookconstructs": ASSET_MODULE}
_LOADED = "<modules>"
"""The global variable that lists the loaded modules, so that they last exactly as long as that scope does."""

NameTest = Callable[[str], bool]


class Selection(NamedTuple):
    """Which members to export or import."""

    functions: NameTest = bool
    aliases: NameTest = bool
    variables: NameTest = bool

    @classmethod
    def of(cls, *patterns: Sequence[str] | None) -> Selection:
        """From wildcards for each kind. A kind with none is left out."""
        return cls(*(matching(each or ()) for each in patterns))


def matching(patterns: Sequence[str]) -> NameTest:
    from interpreter.patterns.wildcard import wildcard

    tests = [wildcard(pattern) for pattern in patterns]
    return lambda name: any(test(name) for test in tests)


class Module(Value, tag="module"):
    saved = (
        *("name", "scope", "path", "source_path", "manifest", "prefix", "parent", "nested", "required"),
        *("functions", "aliases", "variables", "has_chosen_exports", "imports", "on_remove", "is_listed"),
    )
    is_shared = True

    def __init__(self, name: str, globals: Scope, path: str = "") -> None:
        self.name = name
        self.scope = Scope(globals)
        self.scope.realm = Realm(self.scope, globals, self)
        self.scope.own_definitions()
        _set_apart(self.scope)
        self.path = path
        """Of the file by which it was found: its manifest, if it has one."""
        self.source_path = ""
        """Of its own script, once that is loaded."""
        self.manifest = Hashtable()
        self.prefix = ""
        self.parent: Module | None = None
        """The module whose manifest nests this one."""
        self.nested: list[Module] = []
        self.required: list[Module] = []
        self.functions: dict[str, Command] = {}
        """Those that it exports, as are the next two."""
        self.aliases: dict[str, Alias] = {}
        self.variables: list[str] = []
        self.has_chosen_exports = False
        self.imports: list[tuple[Scope, Command | Alias | str]] = []
        """What was put where, to be taken out when the module is removed."""
        self.is_listed = False
        """False while only other modules have imported it."""
        self.on_remove: ScriptBlock | None = None

    @property
    def version(self) -> Version:
        from interpreter.dotnet.text.versions import Version

        return self.manifest.get("ModuleVersion") or Version(0, 0)

    @property
    def command(self) -> Command:
        """What `& $module { }` runs."""
        return _Inside(self)

    def exporter(self) -> Module:
        return self.parent.exporter() if self.parent else self

    def to_string(self) -> str:
        return self.name

    def export(self, wanted: Selection) -> None:
        """Add to the exports, from what is defined so far."""
        definitions = self.scope.definitions
        self.functions |= {key: each for key, each in definitions.functions.items() if wanted.functions(key)}
        self.aliases |= {key: each for key, each in definitions.aliases.items() if each and wanted.aliases(key)}
        own = (key for key in self.scope if key.isidentifier() and key not in _NEVER_EXPORTED)
        self.variables += [key for key in own if wanted.variables(key) and key not in self.variables]

    def restrict(self, allowed: Selection) -> None:
        self.functions = {key: each for key, each in self.functions.items() if allowed.functions(key)}
        self.aliases = {key: each for key, each in self.aliases.items() if allowed.aliases(key)}
        self.variables = list(filter(allowed.variables, self.variables))

    def prefixed(self, name: str) -> str:
        verb, dash, noun = name.partition("-")
        return f"{verb}-{self.prefix}{noun}" if dash else self.prefix + name

    def import_into(self, scope: Scope, wanted: Selection, is_taken: NameTest = lambda name: False) -> None:
        definitions = scope.own_definitions()
        for key, function in self.functions.items():
            name = self.prefixed(function.name)
            if wanted.functions(key) and not is_taken(name) and definitions.functions.get(key) is not function:
                imported = renamed(function, name)
                definitions.set_function(name, imported)
                self.imports.append((scope, imported))
        for key, alias in self.aliases.items():
            if wanted.aliases(key) and not is_taken(self.prefixed(alias.name)):
                if self.prefix:
                    is_own = alias.target.lower() in self.functions
                    alias = Alias(self.prefixed(alias.name), self.prefixed(alias.target) if is_own else alias.target)
                definitions.set_alias(alias.name, alias)
                self.imports.append((scope, alias))
        self.import_variables(scope, wanted.variables)

    def import_variables(self, scope: Scope, is_wanted: NameTest) -> None:
        for key in filter(is_wanted, self.variables):
            _share(key, self.scope, scope)
            self.imports.append((scope, key))

    def withdraw(self, remover: Module | None) -> None:
        """Take out what was imported, unless the script has since replaced it. Other modules keep what they have."""
        for scope, member in self.imports:
            if scope.realm.module not in (None, remover):
                continue
            definitions = scope.definitions
            if isinstance(member, str):
                scope.remove(member)
            elif isinstance(member, Alias):
                if definitions.aliases.get(member.name.lower()) is member:
                    definitions.set_alias(member.name, None)
                    del definitions.aliases[member.name.lower()]  # so that a built-in one shows again
            elif definitions.functions.get(member.name.lower()) is member:
                definitions.set_function(member.name, None)
        self.imports = []


_NEVER_EXPORTED = OF_THE_CALL | {"_", "error", "input", "psdefaultparametervalues"}
MODULE = define_type(f"{AUTOMATION}.PSModuleInfo", Module)


def _set_apart(scope: Scope) -> None:
    """A module reads the global variables, but follows neither the global strict mode nor the default arguments."""
    scope[STRICT_MODE] = 0
    scope["psdefaultparametervalues"] = Hashtable()


class SharedRule(Rule, tag="shared variable rule"):
    """Keeps an exported variable the same in the module and wherever it was imported."""

    saved = (*Rule.saved, "scopes")  # type: ignore[assignment]

    def __init__(self, rule: Rule, scopes: tuple[Scope, ...]) -> None:
        super().__init__(rule.type, rule.validators, rule.options)
        self.scopes = scopes

    def admit(self, key: str, value: Any, is_local: bool = False) -> Any:
        value = super().admit(key, value, is_local)
        for scope in self.scopes:
            if scope.rules.get(key) is self:
                scope[key] = value
        return value


def _share(key: str, home: Scope, importer: Scope) -> None:
    rule = home.rules.get(key) or Rule()
    shared = SharedRule(rule, tuple({home, importer, *getattr(rule, "scopes", ())}))
    importer[key] = home.get(key)
    for scope in shared.scopes:
        if scope is importer or scope is home or scope.rules.get(key) is rule:
            scope.set_rule(key, shared)


def renamed(command: Command, name: str) -> Command:
    if name == command.name:
        return command
    copy = type(command).__new__(type(command))
    copy.load({**command.state(), "name": name})
    return copy


class _Inside(Command):
    """Runs its first argument, a script block, as a module's own code."""

    name = ""
    kind = "Script"

    def __init__(self, module: Module) -> None:
        self.module = module

    def open(self, call: Call, shape: Shape, values: Sequence[Any]) -> Sink:
        from interpreter.commands.functions import Function

        if not values or not isinstance(values[0], ScriptBlock):
            raise runtime_error("A module can only be called with a script block: & $module { ... }", "BadExpression")
        call.command = Function("", ScriptBlock(values[0].code, self.module), "Script")
        return call.command.open(call, shape[1:], values[1:])


def closure_of(scope: Scope) -> Module:
    """A module that holds a copy of the scope's own variables."""
    closure = Module("", scope.realm.globals)
    closure.scope.update(scope)
    closure.scope[STRICT_MODE] = 0
    for key in (_LOADED, "error"):
        closure.scope.pop(key, None)
    return closure


def built_in(name: str) -> Module | None:
    from interpreter.dotnet.text.versions import Version

    key = _OTHER_NAMES.get(name.lower(), name).lower()
    for known in BUILT_IN:
        if known.lower() == key:
            module = Module(known, Scope.root())
            module.manifest.put("ModuleVersion", Version(7, 0, 0, 0))
            return module
    return None


def own_modules(scope: Scope) -> list[Module]:
    """The list of what this script, workflow or activity has loaded, to read or change."""
    return scope.realm.globals.setdefault(_LOADED, [])  # type: ignore[no-any-return]


def loaded_modules(scope: Scope) -> list[Module]:
    """With those of the workflow that an activity belongs to, whose commands it can call."""
    found: dict[str, Module] = {}
    outer: Scope | None = scope
    while outer is not None:
        root = outer.realm.globals
        found = {module.path or module.name: module for module in root.get(_LOADED, ())} | found
        outer = root.realm.outside
    return list(found.values())


def import_target(scope: Scope) -> Scope:
    """Where an import puts commands by default: in the module that imports, or else in the global scope."""
    module = scope.realm.module
    return module.scope if module and module.name and not scope.realm.is_body else scope.realm.globals
