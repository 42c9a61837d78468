from runtime.hosting import ServiceHost
from smaflow.porting.transfer.importing import import_paths
from smaflow.porting.transfer.model import Target


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Report(dict):
    """What became of each thing, by its kind and name, or by its file's name if that could not be read."""

    def __init__(self, results):
        keys = [f"{it.kind} {it.name}" if it.name else it.path.rpartition("/")[2] for it in results]
        super().__init__(zip(keys, (each.action for each in results), strict=True))
        self.notes = dict(zip(keys, (each.note for each in results), strict=True))


def bring(installation, *paths, publish=False, overwrite=(), zone=None):
    return Report(import_paths(Target(ServiceHost(installation), publish, overwrite), map(str, paths), zone))


def texts(installation, name):
    """The published one and the draft."""
    runbooks = installation.runbooks
    found = runbooks.find(name)
    return tuple(id and runbooks.text(runbooks.version(id)) for id in (found.published_id, found.draft_id))
