"""Importing a module: its archive is checked and described, with none of its code run, and then stored."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from grammar.decoding import decode
from interpreter import module_path
from interpreter.comment_help import synopses
from interpreter.conversion import to_str
from interpreter.errors import PSError
from interpreter.session import Job, Session
from runtime.assets.archives import ModuleZip
from runtime.assets.connections import check_fields
from runtime.assets.model import Activity, Field, Module
from runtime.assets.modules import PART_BYTES, Archive, Package
from runtime.assets.store import MAX_DESCRIPTION_LENGTH, check_name
from runtime.assets.unpacking import scratch_folder
from runtime.errors import Refused

if TYPE_CHECKING:
    from interpreter.commands.catalog import Catalog
    from runtime.hosting import ServiceHost

MAX_DECLARATION_BYTES = 1 << 20
MAX_ACTIVITIES = 20_000
_LARGEST_SCRIPT_READ = 16 << 20


def import_module(host: ServiceHost, commands: Catalog, file_name: str, data: bytes) -> Module:
    """Add the module that a zip file holds, or make that its next version. The archive's content names it."""
    zipped, modules = ModuleZip(file_name, data), host.installation.modules
    check_name(zipped.name, "A module's name")
    archive = Archive(zipped.name, hashlib.sha256(data).hexdigest(), len(data))
    with scratch_folder(host.installation) as scratch:
        zipped.unpack(folder := scratch / zipped.name)
        job = Job(host, commands, "", zipped.name, None)
        try:
            package = _describe(Session(job, job.globals, str(folder), job.cancel), folder, archive)
        except PSError as error:
            problem = error.record.to_string().replace(f"{scratch}{os.sep}", "")
            raise Refused(f"{file_name} cannot be a module. {problem}") from None
    for place in archive.places:
        modules.add_part(archive.digest, place, data[place * PART_BYTES : (place + 1) * PART_BYTES], host.actor)
    return modules.set(package, host.actor)


def _describe(session: Session, folder: Path, archive: Archive) -> Package:
    main_file = next(module_path.files_for(session, str(folder)))
    module = module_path.describe(session, session.scope, main_file)
    names = module_path.promised_commands(module)
    if len(names) > MAX_ACTIVITIES:
        raise Refused(f"The module '{archive.name}' has more than {MAX_ACTIVITIES:,} commands.")
    summaries: dict[str, str] = {}
    for path in sorted(Path(main_file).parent.rglob("*")):
        if path.suffix.lower() in (".psm1", ".ps1") and path.is_file() and path.stat().st_size <= _LARGEST_SCRIPT_READ:
            summaries |= synopses(decode(path.read_bytes()))
    activities = tuple(Activity(name, _line(summaries.get(name.lower(), ""))) for name in sorted(names, key=str.lower))
    beside = (*Path(main_file).parent.iterdir(), *folder.iterdir())
    declaration = next(
        (path for path in beside if path.name.lower() == f"{archive.name}-automation.json".lower()), None
    )
    connection_type = None
    if declaration is not None:
        with open(declaration, "rb") as file:
            connection_type = read_connection_type(declaration.name, file.read(MAX_DECLARATION_BYTES + 1))
    description, version = (_line(to_str(module.manifest.get(key))) for key in ("Description", "ModuleVersion"))
    return Package(archive.name, description, version, archive.digest, archive.size, activities, connection_type)


def _line(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())[:MAX_DESCRIPTION_LENGTH]))


class _AnyCase(BaseModel):
    model_config = ConfigDict(alias_generator=str.lower, loc_by_alias=False)

    @model_validator(mode="before")
    @classmethod
    def _fold(cls, given: object) -> object:
        return {name.lower(): value for name, value in given.items()} if isinstance(given, dict) else given


class _DeclaredField(_AnyCase):
    model_config = ConfigDict(extra="forbid")  # A misspelt IsEncrypted would put a secret on show.

    Name: str
    TypeName: str = "System.String"
    IsEncrypted: bool = False
    IsOptional: bool = False


class _Declaration(_AnyCase):
    ConnectionTypeName: str
    ConnectionFields: list[_DeclaredField]


def read_connection_type(file_name: str, data: bytes) -> tuple[str, tuple[Field, ...]]:
    """The name and the fields that a `Name-Automation.json` declares."""
    if len(data) > MAX_DECLARATION_BYTES:
        raise Refused(f"{file_name} is larger than a connection type can be, {MAX_DECLARATION_BYTES >> 20} MiB.")
    try:
        declared = _Declaration.model_validate_json(decode(data))
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"]).lstrip(".")
        problem = f"{place}: {first['msg']}" if place else first["msg"]
        raise Refused(f"{file_name} does not declare a connection type. {problem}.") from None
    fields = tuple(Field(it.Name, it.TypeName, it.IsEncrypted, it.IsOptional) for it in declared.ConnectionFields)
    check_fields(fields)
    return declared.ConnectionTypeName, fields
