"""What a file asks for before it runs: `#requires`, `using module` and `using assembly`."""

from __future__ import annotations

import os
import re
import sys
from typing import TYPE_CHECKING, Any

from interpreter.dialect import CORE, DESKTOP
from interpreter.errors import AUTOMATION, PSError, net_error, unsupported
from interpreter.program import Program
from interpreter.scope import Scope
from interpreter.session import Session

if TYPE_CHECKING:
    from interpreter.manifests import Wanted

_OPTIONS = ("Version", "Modules", "PSEdition", "PSSnapin", "RunAsAdministrator", "ShellId", "Assembly")
_OPTION = r"(?:^|\s)[-\u2013\u2014]([A-Za-z]+):?"
_ITEM = r"""@\{[^}\n]*\}?|'[^']*'|"[^"]*"|#.*|[^,\s@()]+"""


def require(session: Session, scope: Scope, text: str, program: Program | None = None) -> None:
    given = options_of(text)
    require_edition(session, given, bool(program and program.outline.workflows))
    if "RunAsAdministrator" in given and not _is_administrator():
        raise _unmet("an administrator's rights", "ScriptRequiresElevation")
    for item in given.get("Modules", ()):
        if name := _import(session, scope, item, program.folder if program else ""):
            raise _unmet(f"the module '{name}', which cannot be found", "ScriptRequiresMissingModules")
    for name in given.get("Assembly", ()):
        require_assembly(name)


def options_of(text: str) -> dict[str, list[str]]:
    _, *parts = re.split(_OPTION, text)
    return {
        _option(name): [item for item in re.findall(_ITEM, rest) if not item.startswith("#")]
        for name, rest in zip(parts[::2], parts[1::2], strict=True)
    }


def require_edition(session: Session, given: dict[str, list[str]], has_workflows: bool) -> None:
    if "PSSnapin" in given:
        raise unsupported(f"the snap-in {', '.join(given['PSSnapin'])} that '#requires' names")
    for version in given.get("Version", ()):
        if [*map(int, re.findall("[0-9]+", version))] > [*map(int, CORE.version.split("."))]:
            raise _unmet(f"PowerShell {version}, and this is {CORE.version}", "ScriptRequiresUnmatchedPSVersion")
    editions = [CORE.edition, session.dialect.edition, DESKTOP.edition * has_workflows]
    for edition in given.get("PSEdition", ()):
        if edition.strip("'\"").title() not in editions:
            raise _unmet(f"the edition {edition}, and runs as {CORE.edition}", "ScriptRequiresUnmatchedPSEdition")


def import_for_using(session: Session, scope: Scope, program: Program, kind: str, name: str) -> None:
    if kind == "assembly":
        require_assembly(name)
    elif missing := _import(session, scope, name, program.folder or session.location):
        message = f"Could not find the module '{missing}' that a using statement names."
        raise net_error(f"{AUTOMATION}.ParseException", message, "ModuleNotFoundDuringParse", category="ParserError")


def _option(name: str) -> str:
    for option in _OPTIONS:
        if option.lower().startswith(name.lower()):
            return option
    message = f"'#requires' has no option -{name}. Use one of: -{', -'.join(_OPTIONS)}."
    raise net_error(f"{AUTOMATION}.ParseException", message, "NamedParameterNotFound", category="ParserError")


def wanted_module(session: Session, written: str) -> Wanted:
    from grammar.decoding import make_source
    from grammar.diagnostics import SourceError
    from interpreter.manifests import Wanted, evaluate_data

    value: Any = written.strip("'\"")
    if written.startswith("@{"):
        try:
            value = evaluate_data(session, make_source("<module name>", written))
        except SourceError as error:
            raise net_error(f"{AUTOMATION}.ParseException", str(error), category="ParserError") from None
    return Wanted.of(value)


def _import(session: Session, scope: Scope, written: str, folder: str) -> str:
    """Returns the module's name if it is missing."""
    from interpreter.module_loading import import_module, is_in_host, locate
    from interpreter.module_path import is_path

    wanted = wanted_module(session, written)
    module = locate(session, scope, wanted, folder * is_path(wanted.name))
    if module is None:
        return "" if is_in_host(session, scope, wanted) else wanted.name
    import_module(session, scope, module)
    return ""


def require_assembly(name: str) -> None:
    """The types of .NET's own assemblies need no loading, and each one that is missing says so when it is used."""
    if not os.path.basename(name.strip("'\"")).lower().startswith("system."):
        raise unsupported(f"loading the assembly '{name}'")


def _is_administrator() -> bool:
    """As in PowerShell, only Windows has the notion."""
    if sys.platform != "win32":
        return True
    import ctypes

    return bool(ctypes.windll.shell32.IsUserAnAdmin())


def _unmet(what: str, error_id: str) -> PSError:
    message = f"The script cannot be run because its '#requires' line asks for {what}."
    return net_error(f"{AUTOMATION}.ScriptRequiresException", message, error_id, category="ResourceUnavailable")
