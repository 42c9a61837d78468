"""What Get-FileHash gives."""

from __future__ import annotations

from interpreter.dotnet.types import define_type
from interpreter.formatting.views import TableView, add_views
from interpreter.values.base import Frozen


class FileHash(Frozen):
    saved = ("algorithm", "digest", "path")

    def __init__(self, algorithm: str, digest: str, path: str) -> None:
        self.algorithm = algorithm
        self.digest = digest
        self.path = path


FILE_HASH = define_type("Microsoft.PowerShell.Commands.FileHashInfo", FileHash)
FILE_HASH.prop("Algorithm")(lambda result: result.algorithm)
FILE_HASH.prop("Hash")(lambda result: result.digest)
FILE_HASH.prop("Path")(lambda result: result.path)
add_views(FILE_HASH, TableView("Algorithm", "Hash", "Path"))
