"""Finding modules on disk: by path, or by name in the folders of `$env:PSModulePath`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from interpreter.commands.model import Command
from interpreter.errors import PSError
from interpreter.paths import resolve_path
from interpreter.scope import Scope
from interpreter.session import Session

if TYPE_CHECKING:
    from interpreter.host import StoredModule
    from interpreter.manifests import Wanted
    from interpreter.modules import Module, NameTest

_ENDINGS = (".psd1", ".psm1", ".dll")
# Scripts join entries with a semicolon on every system. A colon divides them too, unless it follows a drive letter.
_ENTRY = r"(?:[A-Za-z]:(?=\\))?[^;:]+" if os.pathsep == ":" else r"[^;]+"
_DEFINITION = r"(?im)(?:^|[;}])[^\S\n]*(?:function|filter|workflow)\s+(?:script:|global:)?([^\s({]+)"


def _entries(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def _module_files(folder: str) -> Iterator[str]:
    """Those of a module's folder: one for each version folder, the latest first, and then its own."""
    name = os.path.basename(folder).lower()
    versions = [entry for entry in _entries(folder) if re.fullmatch(r"[0-9]+(\.[0-9]+){1,3}", entry)]
    versions.sort(key=lambda version: [*map(int, version.split("."))], reverse=True)
    for place in (*(os.path.join(folder, version) for version in versions), folder):
        files = {entry.lower(): entry for entry in _entries(place)}
        if found := next((files[name + ending] for ending in _ENDINGS if name + ending in files), None):
            yield os.path.join(place, found)


def module_folders(session: Session, is_wanted: NameTest = bool, command: str = "") -> list[str]:
    """Of the host's own modules, only those that are wanted, and that may supply the command if one is named."""

    def is_needed(module: StoredModule) -> bool:
        return is_wanted(module.name) and (not command or module.may_supply(command))

    folders = []
    for entry in re.findall(_ENTRY, session.job.environment.module_path(is_needed) or ""):
        with suppress(PSError):  # A drive that is not mapped holds no modules.
            folders.append(resolve_path(session, entry))
    return folders


def installed_files(session: Session, is_wanted: NameTest, command: str = "") -> Iterator[str]:
    for root in module_folders(session, is_wanted, command):
        for name in filter(is_wanted, _entries(root)):
            yield from _module_files(os.path.join(root, name))


def is_path(name: str) -> bool:
    return "/" in name or "\\" in name or name.lower().endswith((*_ENDINGS, ".ps1"))


def files_for(session: Session, name: str, folder: str = "") -> Iterator[str]:
    """The files that may be meant. With `folder`, where the name is written, even a bare name is tried there first."""
    if folder or is_path(name):
        is_relative = not re.match(r"[/\\~]|\w+:", name)
        path = resolve_path(session, os.path.join(folder, name) if is_relative else name)
        yield from _module_files(path)
        yield from filter(os.path.isfile, (path + ending for ending in ("", *_ENDINGS)))
    if not is_path(name):
        yield from installed_files(session, lambda entry: entry.lower() == name.lower())


def describe(session: Session, scope: Scope, path: str) -> Module:
    """The module of a file, with its manifest read and none of its code run."""
    from interpreter.manifests import read_manifest
    from interpreter.modules import Module

    name, ending = os.path.splitext(os.path.basename(path))
    module = Module(name, scope.realm.globals, path)
    if ending.lower() == ".psd1":
        module.manifest = read_manifest(session, path)
    return module


def find_module(session: Session, scope: Scope, wanted: Wanted, folder: str = "") -> Module | None:
    described = (describe(session, scope, path) for path in files_for(session, wanted.name, folder))
    return next(filter(wanted.admits, described), None)


def available_modules(session: Session, scope: Scope, is_wanted: NameTest, command: str = "") -> Iterator[Module]:
    for path in installed_files(session, is_wanted, command):
        try:
            module = describe(session, scope, path)
        except PSError:  # A broken module is reported when it is imported, and must not hide the others.
            continue
        yield module


def promised_commands(module: Module) -> list[str]:
    """The commands that a module which is not loaded seems to export, from its manifest and its text."""
    from interpreter.manifests import allowed_exports, root_of, texts
    from interpreter.text_files import read_text

    manifest, folder = module.manifest, os.path.dirname(module.path)
    listed = [name for kind in ("Functions", "Cmdlets", "Aliases") for name in texts(manifest, f"{kind}ToExport")]
    names = [name for name in listed if "*" not in name]
    if manifest.get("FunctionsToExport") is None or "*" in "".join(texts(manifest, "FunctionsToExport")):
        allowed = allowed_exports(manifest).functions
        for part in (module.path, root_of(manifest), *texts(manifest, "NestedModules")):
            if part.lower().endswith((".psm1", ".ps1")):
                with suppress(PSError):
                    text = read_text(os.path.join(folder, part.replace("\\", os.sep)))
                    names += filter(allowed, re.findall(_DEFINITION, text))
    return list(dict.fromkeys(names))


def find_in_modules(session: Session, scope: Scope, name: str) -> Command | None:
    """`Module\\Command`, or a command of an installed module, which is imported for it."""
    owner, _, key = name.lower().rpartition("\\")
    if is_path(owner) or is_path(key) or owner.startswith("."):
        return None
    if not owner and not module_folders(session, command=key):
        return None
    from interpreter.commands.elsewhere import module_needs_powershell
    from interpreter.commands.lookup import find_defined
    from interpreter.hosted import available
    from interpreter.module_loading import import_module
    from interpreter.modules import loaded_modules

    loaded = {module.name.lower(): module for module in loaded_modules(scope)}
    if owner not in loaded:
        if str(getattr(preference := scope.find("psmoduleautoloadingpreference"), "name", preference)) == "None":
            return None
        candidates = available_modules(session, scope, lambda entry: owner in ("", entry.lower()), "" if owner else key)
        fresh = (module for module in candidates if module.name.lower() not in loaded)
        found = next((each for each in fresh if owner or key in map(str.lower, promised_commands(each))), None)
        if found is None or (module_needs_powershell(found) and available(session)):
            return None
        loaded[owner] = import_module(session, scope, found, into=scope.realm.globals)
    module = loaded[owner]
    if not owner:
        return find_defined(session, scope, name)[0]
    prefixed = (each for each in module.functions.values() if module.prefixed(each.name).lower() == key)
    return module.functions.get(key) or next(prefixed, None)
