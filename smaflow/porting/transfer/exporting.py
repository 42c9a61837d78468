"""Writing an installation as a folder for git. The same contents always give the same bytes."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grammar.decoding import make_source
from runtime.assets.modules import Archive
from runtime.assets.unpacking import fetch_archive
from runtime.errors import Refused
from runtime.hosting import ServiceHost
from runtime.installation import Installation
from runtime.model import Runbook
from smaflow.porting.transfer import entries, files
from smaflow.porting.transfer.assets import exported_assets
from smaflow.porting.transfer.manifest import (
    DRAFTS,
    MANIFEST,
    MAX_MANIFEST_BYTES,
    MODULES,
    PUBLISHED,
    parse_manifest,
    write_manifest,
)
from smaflow.porting.transfer.runbooks import settings_of
from smaflow.porting.transfer.schedules import exported_schedules


class Export(NamedTuple):
    changes: dict[str, str]
    """What became of each file: Written, Unchanged or Removed."""
    withheld: list[str]
    """What has a secret that was left out."""


def export(host: ServiceHost, folder: Path) -> Export:
    """Only files that an export wrote are replaced or removed. The folder's manifest says which those are."""
    installation = host.installation
    if not installation.exists:  # An export of nothing would empty the folder.
        raise Refused(f"There is no installation in {installation.settings.home} to export. Check SMA_HOME.")
    contents: dict[str, bytes | Archive] = {}
    with installation.database.snapshot():
        runbooks, modules = installation.runbooks.all(), installation.modules.all()
        sections = exported_assets(installation) | exported_schedules(host)
        sections["runbooks"] = [entries.Settings(name=each.name, **settings_of(each)) for each in runbooks]
        for runbook in runbooks:
            contents.update(_texts(installation, runbook))
    contents |= {f"{MODULES}/{each.name}.zip": Archive(each.name, each.digest, each.size) for each in modules}
    contents[MANIFEST] = write_manifest(sections, [each.name for each in modules])
    try:
        changes = _write(installation, folder, contents)
    except OSError as error:
        raise Refused(f"Cannot write {error.filename or folder}: {error.strerror}.") from error
    return Export(changes, [name for section in sections.values() for name in map(_withheld, section) if name])


def _texts(installation: Installation, runbook: Runbook) -> Iterator[tuple[str, bytes]]:
    for place, id in ((PUBLISHED, runbook.published_id), (DRAFTS, runbook.draft_id)):
        if id is not None:
            text = make_source("", installation.runbooks.text(installation.runbooks.version(id))).text
            # Without the mark, Windows PowerShell and its editor would read the file in their own code page.
            yield f"{place}/{runbook.name}.ps1", text.encode("ascii" if text.isascii() else "utf-8-sig")


def _write(installation: Installation, folder: Path, contents: dict[str, bytes | Archive]) -> dict[str, str]:
    def data(name: str) -> bytes:
        content = contents[name]
        return content if isinstance(content, bytes) else fetch_archive(installation, content)

    earlier = _written_earlier(folder)
    for name in contents.keys() - earlier:
        if (folder / name).exists() and not files.holds(folder / name, data(name)):
            raise Refused(f"{folder / name} is not from an export, and would be lost. Import it first, or move it.")
    changes = dict.fromkeys(sorted(earlier - contents.keys()), "Removed")
    for name in changes:
        (folder / name).unlink()
    for name in contents:  # The manifest is last, so that a failure on the way leaves it true of the earlier files.
        changes[name] = "Unchanged" if files.holds(folder / name, content := data(name)) else "Written"
        if changes[name] == "Written":
            files.replace(folder / name, content)
    return dict(sorted(changes.items()))


def _written_earlier(folder: Path) -> set[str]:
    """Found by listing the folder, so that no name in a manifest can lead outside it."""
    if not (path := folder / MANIFEST).exists():
        return set()
    manifest = parse_manifest(str(path), files.read_bytes(str(path), MAX_MANIFEST_BYTES))
    scripts = {f"{each.get('name')}.ps1" for each in manifest.get("runbooks", ()) if isinstance(each, dict)}
    known = {PUBLISHED: scripts, DRAFTS: scripts, MODULES: {f"{name}.zip" for name in manifest.get(MODULES, ())}}
    found = [(place, file.name) for place in known for file in (folder / place).glob("*")]
    return {MANIFEST, *(f"{place}/{name}" for place, name in found if name in known[place])}


def _withheld(entry: entries.Part) -> str | None:
    match entry:
        case entries.Variable() if "value" not in entry.model_fields_set:
            return f"variable {entry.name}"
        case entries.Credential():
            return f"credential {entry.name}"
        case entries.Certificate() if entry.has_private_key:
            return f"certificate {entry.name}"
        case entries.Connection() if entry.withheld:
            return f"connection {entry.name}"
        case entries.Link() if entry.withheld:
            return f"link {entry.name}"
    return None
