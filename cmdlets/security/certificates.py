"""Get-PfxCertificate."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated

from cmdlets.files.selection import LiteralPaths, Reporting, Selection
from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.dotnet.security.certificates import WRONG_PASSWORD, Certificate
from interpreter.dotnet.security.credentials import SecureString
from interpreter.errors import PSError
from interpreter.text_files import read_blocks


@cmdlet("Get-PfxCertificate", default_set="Path")
def get_pfx_certificate(
    call: Call,
    *,
    file_path: Annotated[
        list[str] | None, Param(position=0, mandatory=True, sets="Path", pipeline=True, by_name=True)
    ] = None,
    literal_path: LiteralPaths = None,
    password: SecureString | None = None,
    no_prompt_for_password: bool = False,
) -> Iterator[Certificate]:
    """Reads certificates from files."""

    def read(data: bytes) -> Certificate:
        certificate = Certificate()
        try:
            certificate.read(data, password.text if password else "")
        except PSError as error:
            if password or no_prompt_for_password or error.record.exception.message != WRONG_PASSWORD:
                raise
            certificate.read(data, call.ask("Enter password", secret=True))
        return certificate

    for file in Selection(call, file_path, literal_path).each_file():
        found = []
        with Reporting(call):
            found.append(read(b"".join(read_blocks(file.native))))
        yield from found
