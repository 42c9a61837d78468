"""Get-FileHash."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator
from typing import Annotated

from cmdlets.files.selection import LiteralPaths, PipedPaths, Selection
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.dotnet.io.file_hashes import FileHash
from interpreter.dotnet.io.streams import Stream
from interpreter.errors import PSError
from interpreter.file_access import relabel
from interpreter.text_files import read_blocks


def _digest(algorithm: str, blocks: Iterable[bytes], path: str) -> FileHash:
    digest = hashlib.new(algorithm.lower(), usedforsecurity=False)
    for block in blocks:
        digest.update(block)
    return FileHash(algorithm, digest.hexdigest().upper(), path)


@cmdlet("Get-FileHash", default_set="Path")
def get_file_hash(
    call: Call,
    *,
    path: PipedPaths = None,
    literal_path: LiteralPaths = None,
    input_stream: Annotated[Stream | None, Param(mandatory=True, sets="StreamParameterSet")] = None,
    algorithm: Annotated[str, Param(position=1, choices=("SHA1", "SHA256", "SHA384", "SHA512", "MD5"))] = "SHA256",
) -> Iterator[FileHash]:
    """Gets the hash of what a file or a stream holds."""
    if input_stream is not None:
        yield _digest(algorithm, input_stream.blocks(), "")
    selection = Selection(call, path, literal_path)
    for text in selection.texts:
        try:
            files = selection.paths(text) if literal_path else selection.existing(text)
        except PSError as error:
            call.error(relabel(error, "FileNotFound"))
            continue
        for file in files:
            try:
                yield _digest(algorithm, read_blocks(file.native), file.shown)
            except PSError as error:
                if os.path.exists(file.native):
                    call.error(relabel(error, "UnauthorizedAccessError", "InvalidData"))
                else:
                    call.error(relabel(error, "FileNotFound"))
