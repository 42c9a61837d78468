"""Types by the module that declares them."""


def _in(namespace: str, names: str) -> tuple[str, ...]:
    return tuple(f"{namespace}.{name}" for name in names.split())


TYPES: dict[str, tuple[str, ...]] = {
    "enums": _in("System.IO", "FileAttributes UnixFileMode FileMode FileAccess FileShare SearchOption SeekOrigin"),
    "files": _in("System.IO", "File Directory FileSystemInfo FileInfo DirectoryInfo ReadLinesIterator"),
    "locations": _in("System.Management.Automation", "PathInfo PSDriveInfo ProviderInfo"),
    "path": ("System.IO.Path",),
    "streams": _in("System.IO", "Stream MemoryStream FileStream"),
    "text_streams": _in("System.IO", "TextReader TextWriter StringReader StringWriter StreamReader StreamWriter"),
}
