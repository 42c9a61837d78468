"""`sma asset set ...`. Other users can see a command line, so a secret is typed at a prompt or piped in."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from grammar.decoding import decode
from runtime.assets.connections import Value, find_field, unfilled
from runtime.assets.store import MAX_VALUE_BYTES
from runtime.errors import Refused
from smaflow.cli.arguments import Refusal, completing, split_assignments
from smaflow.cli.session import Session

F = TypeVar("F", bound=Callable[..., Any])

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_TYPES = ("string", "int", "long", "double", "bool", "datetime", "json")
_WHOLE = r"[-+]?[0-9]+"
_NUMERALS = {"int": _WHOLE, "long": _WHOLE, "double": rf"{_WHOLE}(\.[0-9]+)?([eE]{_WHOLE})?"}
"""PowerShell's own conversions round, make 0 of an empty string, and make 15 of `1,5`."""

complete_type = completing(lambda installation: (each.name for each in installation.connection_types.all()))
_description = click.option("--description", metavar="TEXT", help="Say what it is for.")
_password_stdin = click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")


def _name(store: str) -> Callable[[F], F]:
    names = completing(lambda installation: (each.name for each in getattr(installation, store).all()))
    return click.argument("name", shell_complete=names)


@click.group("set")
def set_asset() -> None:
    """Create or change an asset."""


@set_asset.command(context_settings={"ignore_unknown_options": True})
@_name("variables")
@click.argument("value", required=False)
@click.option(
    "--type", "kind", type=click.Choice(_TYPES, False), help="The default is the type that it has, or string."
)
@click.option("--encrypted", is_flag=True, help="Make a new variable a secret.")
@click.option("--stdin", "from_stdin", is_flag=True, help="Read the value from standard input.")
@_description
@click.pass_obj
def variable(
    session: Session,
    name: str,
    value: str | None,
    kind: str | None,
    encrypted: bool,
    from_stdin: bool,
    description: str | None,
) -> None:
    """Set a variable. With no VALUE, it is asked for."""
    from interpreter.snapshot import decode_value, encode_value

    if any(re.match(r"--?[a-zA-Z]", word or "") for word in (name, value)):  # Only a negative number is to get by.
        raise click.UsageError("It has no such option. If that is the value, pipe it in with --stdin.")
    variables = session.installation.variables
    old = variables.get(name)
    is_secret = encrypted or (old is not None and old.encrypted)
    if value is not None and (is_secret or from_stdin):
        raise Refusal("Leave VALUE out: an encrypted variable's is typed at a prompt, or piped in with --stdin.")
    kind = kind or (_type_of(decode_value(variables.read(name)[1])) if old else "string")
    if value is None:
        value = _piped() if from_stdin else _ask(session, "Value", "--stdin", secret=is_secret)
    data = encode_value(_typed(value, kind))
    variables.set(name, data, session.installation.user, description=description, encrypted=encrypted)
    session.terminal.say(f"The variable {name} is set.")


def _type_of(value: Any) -> str:
    """A count or a flag that silently became text would change what runbooks do with it."""
    from interpreter.dotnet.types import type_of

    name = "System.String" if value is None else type_of(value).name
    known = {
        "String": "string",
        "Int32": "int",
        "Int64": "long",
        "Double": "double",
        "Boolean": "bool",
        "DateTime": "datetime",
    }
    if (kind := known.get(name.removeprefix("System."))) is None:
        raise Refusal(f"The variable holds a {name}. Say with --type what it is to hold now.")
    return kind


def _typed(text: str, kind: str) -> Any:
    from interpreter.command_line import ArgumentError, value_from_text
    from interpreter.dotnet import core
    from interpreter.dotnet.time.dates import DATE_TIME
    from interpreter.errors import PSError
    from interpreter.json_text import parse_json

    if kind == "string":
        return text
    types = {"int": core.INT32, "long": core.INT64, "double": core.DOUBLE, "bool": core.BOOLEAN, "datetime": DATE_TIME}
    try:
        if kind in _NUMERALS and not re.fullmatch(_NUMERALS[kind], text.strip()):
            raise ArgumentError
        return parse_json(text) if kind == "json" else value_from_text(text, types[kind], converted=True)
    except (ArgumentError, PSError):  # Their messages quote what may be a secret.
        raise Refusal(f"The value is not of the type {kind}. Correct it, or name another with --type.") from None


@set_asset.command()
@_name("credentials")
@click.option("--user", metavar="NAME", help="The default is the user that it has.")
@_password_stdin
@_description
@click.pass_obj
def credential(session: Session, name: str, user: str | None, password_stdin: bool, description: str | None) -> None:
    """Set a credential. Its password is asked for."""
    credentials = session.installation.credentials
    if user is None:
        old = credentials.get(name)
        user = old.user_name if old else _ask(session, "User name", "--user", secret=False)
    password = _piped() if password_stdin else _ask(session, f"Password for {user}", "--password-stdin", secret=True)
    credentials.set(name, user, password, session.installation.user, description=description)
    session.terminal.say(f"The credential {name} is set.")


@set_asset.command()
@_name("certificates")
@click.argument("file", type=FILE)
@_password_stdin
@_description
@click.pass_obj
def certificate(session: Session, name: str, file: Path, password_stdin: bool, description: str | None) -> None:
    """Set a certificate, from a .cer, .pem or .pfx file. Its password is asked for, if it has one."""
    from runtime.assets.certificates import WrongPassword, read_certificate

    data = read_file(file, MAX_VALUE_BYTES)
    try:
        contents = read_certificate(data, _piped() if password_stdin else "")
    except WrongPassword:
        if password_stdin:
            raise
        password = _ask(session, f"Password for {file.name}", "--password-stdin", secret=True, twice=False)
        contents = read_certificate(data, password)
    session.installation.certificates.set(name, contents, session.installation.user, description=description)
    session.terminal.say(f"The certificate {name} is set, {'with' if contents.key else 'without'} a private key.")


@set_asset.command()
@_name("connections")
@click.option("--type", "type_name", metavar="NAME", shell_complete=complete_type, help="A new connection needs one.")
@click.option("--field", "given", metavar="NAME=VALUE", multiple=True, callback=split_assignments, help="Set a field.")
@click.option("--ask", "asked", metavar="NAME", multiple=True, help="Ask for this field's value.")
@click.option("--stdin", "from_stdin", is_flag=True, help="Read a JSON object of fields from standard input.")
@_description
@click.pass_obj
def connection(
    session: Session,
    name: str,
    type_name: str | None,
    given: dict[str, str],
    asked: list[str],
    from_stdin: bool,
    description: str | None,
) -> None:
    """Set a connection's fields. The others keep their values, and a new one's required fields are asked for."""
    installation = session.installation
    old = installation.connections.get(name)
    if not (type_name := type_name or (old.type_name if old else None)):
        raise Refusal(f"The connection '{name}' is new, so it needs --type. See: sma asset list connection-type")
    kind = installation.connection_types.find(type_name)
    values: dict[str, Value] = {}
    for field_name, text in given.items():
        if (field := find_field(kind, field_name)).encrypted:
            raise Refusal(f"The field '{field.name}' is a secret. Give --ask {field.name}, or pipe it in with --stdin.")
        values[field.name] = text
    if from_stdin:
        values |= {find_field(kind, field_name).name: value for field_name, value in _piped_fields().items()}
    needed = [] if old else unfilled({field: values.get(field.name) for field in kind.fields})
    for field in dict.fromkeys(find_field(kind, each) for each in (*asked, *needed)):
        option = "it with --stdin" if field.encrypted else f"--field {field.name}=VALUE"
        values[field.name] = _ask(session, field.name, option, secret=field.encrypted)
    installation.connections.set(name, kind.name, values, installation.user, description=description)
    session.terminal.say(f"The connection {name} is set.")


def read_file(file: Path, most_bytes: int) -> bytes:
    """With one byte more if it is too large, which is for the runtime to refuse."""
    try:
        with open(file, "rb") as opened:
            return opened.read(most_bytes + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror}.") from error


def _piped() -> str:
    """Without the one line end that `echo` adds."""
    if os.isatty(0):
        raise Refusal("Standard input is a terminal, which would show the value. Pipe it in, or leave that option out.")
    with open(0, "rb", closefd=False) as pipe:
        data = pipe.read(MAX_VALUE_BYTES + 1)
    if len(data) > MAX_VALUE_BYTES:
        raise Refused(f"Standard input has more than an asset can hold, {MAX_VALUE_BYTES >> 20} MiB.")
    if not data:
        raise Refusal("Standard input is empty, so nothing has changed. For an empty value, pipe in an empty line.")
    text = decode(data)
    return text[:-1].removesuffix("\r") if text.endswith("\n") else text


def _piped_fields() -> dict[str, Value]:
    try:
        fields = json.loads(_piped(), parse_float=str)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or any(isinstance(value, dict | list) for value in fields.values()):
        raise Refusal('Standard input must be a JSON object of simple values, such as {"Password": "..."}.')
    return fields


def _ask(session: Session, question: str, option: str, *, secret: bool, twice: bool = True) -> str:
    answer = session.terminal.prompt(question, secret)
    if answer is None:
        raise Refusal(f"There is no terminal at which to ask for '{question}'. Give {option}.")
    if secret and twice and session.terminal.prompt("The same again", secret) != answer:
        raise Refusal("The two differ. Nothing has changed.")
    return answer
