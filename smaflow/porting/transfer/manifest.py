"""The layout of an exported folder, and reading and writing its manifest."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from grammar.decoding import decode
from runtime.errors import Refused
from smaflow.porting.transfer import entries
from smaflow.porting.transfer.model import Action, Item, Result

MANIFEST = "smaflow.json"
PUBLISHED, DRAFTS, MODULES = "runbooks", "drafts", "modules"
FORMAT = 1
MAX_MANIFEST_BYTES = 64 << 20

SECTIONS: dict[str, tuple[str, type[entries.Part]]] = {
    "runbooks": ("settings", entries.Settings),
    "variables": ("variable", entries.Variable),
    "credentials": ("credential", entries.Credential),
    "certificates": ("certificate", entries.Certificate),
    "connection_types": ("connection type", entries.ConnectionType),
    "connections": ("connection", entries.Connection),
    "schedules": ("schedule", entries.Schedule),
    "links": ("link", entries.Link),
}
"""With what a report calls an entry of each."""


def is_exported_draft(path: str) -> bool:
    folder, name = os.path.split(os.path.dirname(os.path.abspath(path)))
    return name == DRAFTS and os.path.isfile(os.path.join(folder, MANIFEST))


def write_manifest(sections: Mapping[str, Sequence[entries.Part]], modules: Sequence[str]) -> bytes:
    lists = {name: [each.model_dump(mode="json", exclude_unset=True) for each in sections[name]] for name in SECTIONS}
    document = {"format": FORMAT, **lists, MODULES: modules}
    return f"{json.dumps(document, indent=2, ensure_ascii=False)}\n".encode(errors="backslashreplace")


def parse_manifest(path: str, data: bytes) -> dict[str, list[Any]]:
    try:
        document = json.loads(decode(data))
    except json.JSONDecodeError as error:
        raise Refused(f"{path}:{error.lineno}:{error.colno}: this is not JSON. {error.msg}.") from None
    except (RecursionError, ValueError):
        raise Refused(f"{path} nests too deeply, or has a number that is too long.") from None
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise Refused(f"{path} is not a manifest of format {FORMAT}. A later release of smaflow may have written it.")
    for name, section in document.items():
        if name not in (*SECTIONS, MODULES) or not isinstance(section, list):
            raise Refused(f"{path}: '{name}' is not one of a manifest's lists: {', '.join(SECTIONS)}, {MODULES}.")
    return document


def read_manifest(path: str, data: bytes) -> Iterator[Item | Result]:
    """An entry that is wrong fails by itself."""
    document = parse_manifest(path, data)
    for section, (kind, model) in SECTIONS.items():
        for place, given in enumerate(document.get(section, ())):
            try:
                entry: Any = model.model_validate(given)
                yield Item(path, kind, entry.name, entry)
            except ValidationError as error:  # Its own text would quote the values.
                first = error.errors()[0]
                where = ".".join([f"{section}[{place}]", *map(str, first["loc"])])
                name = str(given.get("name", "")) if isinstance(given, dict) else ""
                yield Result(path, kind, name, Action.FAILED, f"{path}: {where}: {first['msg']}.")
