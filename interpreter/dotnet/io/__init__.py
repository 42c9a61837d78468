"""Types by the module that declares them."""


def _in(namespace: str, names: str) -> tuple[str, ...]:
    return tuple(f"{namespace}.{name}" for name in names.split())


TYPES: dict[str, tuple[str, ...]] = {
    "archives": _in("System.IO.Compression", "ZipFile ZipFileExtensions ZipArchive ZipArchiveEntry ZipArchiveMode"),
    "binary": _in("System.IO", "BinaryReader BinaryWriter"),
    "compression": _in("System.IO.Compression", "GZipStream DeflateStream ZLibStream CompressionMode CompressionLevel"),
    "console": ("System.Console", "System.IO.TextWriter+SyncTextWriter"),
    "enums": _in("System.IO", "FileAttributes UnixFileMode FileMode FileAccess FileShare SearchOption SeekOrigin"),
    "file_hashes": ("Microsoft.PowerShell.Commands.FileHashInfo",),
    "files": _in("System.IO", "File Directory FileSystemInfo FileInfo DirectoryInfo ReadLinesIterator"),
    "hex_rows": ("Microsoft.PowerShell.Commands.ByteCollection",),
    "locations": _in("System.Management.Automation", "PathInfo PSDriveInfo ProviderInfo"),
    "machine": _in(
        "System",
        "Environment Environment+SpecialFolder EnvironmentVariableTarget OperatingSystem PlatformID "
        "Reflection.Assembly "
        "Runtime.InteropServices.OSPlatform Runtime.InteropServices.RuntimeInformation",
    ),
    "processes": _in("System.Diagnostics", "Process ProcessStartInfo ProcessWindowStyle"),
    "path": ("System.IO.Path",),
    "streams": _in("System.IO", "Stream MemoryStream FileStream"),
    "text_streams": _in("System.IO", "TextReader TextWriter StringReader StringWriter StreamReader StreamWriter"),
    "threads": ("System.Threading.Thread",),
    "volumes": _in("System.IO", "DriveInfo DriveType"),
}
