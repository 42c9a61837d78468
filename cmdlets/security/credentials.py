"""The cmdlets for secure strings and credentials."""

from __future__ import annotations

import base64
import os
from typing import Annotated, Any

from interpreter.commands.declaring import Call, Param, cmdlet
from interpreter.conversion import to_str
from interpreter.dotnet.security.credentials import PSCredential, SecureString
from interpreter.errors import AUTOMATION, PSError, net_error

SecureKey = Annotated[SecureString | None, Param(position=1, sets="Secure")]
Key = Annotated[bytes | None, Param(sets="Open")]

_KEYED_HEADER = "76492d1116743f0423413b16050a5345"
_UTF16 = "utf-16-le"


def _bad_argument(message: str, error_id: str) -> PSError:
    return net_error(f"{AUTOMATION}.PSArgumentException", message, error_id, category="InvalidArgument")


def _chosen_key(key: bytes | None, secure_key: SecureString | None) -> bytes | None:
    chosen = bytes.fromhex(secure_key.to_hex()) if secure_key else key
    if chosen is not None and len(chosen) not in (16, 24, 32):
        message = (
            "The specified key is not valid. Valid key length settings are either 128 bits, 192 bits, or 256 bits."
        )
        raise _bad_argument(message, "Argument")
    return chosen


@cmdlet("ConvertFrom-SecureString", default_set="Secure")
def convert_from_secure_string(
    call: Call,
    *,
    secure_string: Annotated[SecureString, Param(position=0, pipeline=True)],
    as_plain_text: Annotated[bool, Param(sets="AsPlainText")] = False,
    secure_key: SecureKey = None,
    key: Key = None,
) -> str:
    """Converts a secure string to text. Only with a key is that text encrypted."""
    chosen = _chosen_key(key, secure_key)
    if as_plain_text or chosen is None:
        return secure_string.text if as_plain_text else secure_string.export()
    from interpreter.dotnet.security.ciphers import BLOCK, Transform

    iv = os.urandom(BLOCK)
    encrypted = Transform(chosen, iv, encrypts=True).run(bytes.fromhex(secure_string.to_hex()))
    package = f"2|{base64.b64encode(iv).decode()}|{encrypted.hex()}"
    return _KEYED_HEADER + base64.b64encode(package.encode(_UTF16)).decode()


@cmdlet("ConvertTo-SecureString", default_set="Secure")
def convert_to_secure_string(
    call: Call,
    *,
    string: Annotated[str, Param(position=0, pipeline=True)],
    as_plain_text: Annotated[bool, Param(sets="PlainText")] = False,
    force: Annotated[bool, Param(sets="PlainText")] = False,
    secure_key: SecureKey = None,
    key: Key = None,
) -> SecureString | None:
    """Makes a secure string from plain text, or from what ConvertFrom-SecureString wrote."""
    if as_plain_text:
        return SecureString(str(string))
    chosen = _chosen_key(key, secure_key)
    try:
        return SecureString.from_hex(string.strip() if chosen is None else _decrypt(string.strip(), chosen).hex())
    except ValueError:
        # PowerShell repeats the value here, which is most often a password given without -AsPlainText.
        message = "The value is not a valid encrypted string. For plain text, add -AsPlainText."
        call.error(_bad_argument(message, "ImportSecureString_InvalidArgument"))
    except PSError as error:
        if not error.fatal:
            error.record.error_id = "ImportSecureString_InvalidArgument_CryptographicError"
            error.record.category = "InvalidArgument"
        call.error(error)
    return None


def _decrypt(text: str, key: bytes) -> bytes:
    from interpreter.dotnet.security.ciphers import Transform

    _, iv, encrypted = base64.b64decode(text.removeprefix(_KEYED_HEADER)).decode(_UTF16).split("|")
    return Transform(key, base64.b64decode(iv), encrypts=False).run(bytes.fromhex(encrypted))


@cmdlet("Get-Credential", default_set="CredentialSet")
def get_credential(
    call: Call,
    *,
    credential: Annotated[Any, Param(position=0, sets="CredentialSet")] = None,
    message: Annotated[str, Param(sets="MessageSet")] = "",
    user_name: Annotated[str, Param(position=0, sets="MessageSet")] = "",
    title: Annotated[str, Param(sets="MessageSet")] = "",
) -> PSCredential:
    """Asks the person at the terminal for a user name and a password."""
    if isinstance(credential, PSCredential):
        return credential
    heading = "".join(f"{line}\n" for line in (title, message) if line)
    user = user_name or to_str(credential)
    if not user:
        user, heading = call.ask(f"{heading}User"), ""
    password = call.ask(f"{heading}Password for user {user}", secret=True)
    call.session.job.secrets.add(password)
    return PSCredential(user, SecureString(password))
