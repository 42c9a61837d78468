"""Lark's parser for powershell.lark. Its tables take a second to build, so they are kept on disk."""

from __future__ import annotations

import hashlib
import io
import os
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import lark
from platformdirs import user_cache_path

from grammar.builder.tree import TreeBuilder

GRAMMAR = Path(__file__).with_name("powershell.lark")
_DIGEST_SIZE = hashlib.sha256().digest_size


def build_parser() -> lark.Lark:
    return lark.Lark(
        GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        start=["script", "statements"],
        transformer=TreeBuilder(),
        g_regex_flags=re.IGNORECASE,
        maybe_placeholders=False,
    )


@cache
def shared_parser() -> lark.Lark:
    """One parser serves all threads: neither it nor the builder keeps anything from a parse."""
    # The tables depend on nothing in SMA_HOME, so all of a user's homes share them. SMA_HOME serves
    # an account that has no cache folder of its own.
    folders = [user_cache_path("smaflow", appauthor=False)]
    if home := os.environ.get("SMA_HOME"):
        folders.append(Path(home, "cache"))
    return load_parser(folders)


def load_parser(folders: list[Path]) -> lark.Lark:
    """Use the first sound copy of the tables, or else build them and keep them in the first folder that allows it."""
    recipe = GRAMMAR.read_bytes() + Path(__file__).read_bytes() + f"{lark.__version__} {sys.version}".encode()
    paths = [folder / f"parser-{hashlib.sha256(recipe).hexdigest()[:24]}.tables" for folder in folders]
    for path in paths:
        if tables := _read(path):
            return lark.Lark.load(io.BytesIO(tables))
    parser = build_parser()
    saved = io.BytesIO()
    parser.save(saved)
    for path in paths:
        with suppress(OSError):
            _write(path, saved.getvalue())
            break
    return parser


def _read(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            # The tables are a pickle, which is code: never load another user's.
            if sys.platform != "win32" and os.fstat(file.fileno()).st_uid != os.geteuid():
                return None
            digest, tables = file.read(_DIGEST_SIZE), file.read()
    except OSError:
        return None
    return tables if hashlib.sha256(tables).digest() == digest else None


def _write(path: Path, tables: bytes) -> None:
    from tempfile import mkstemp

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = mkstemp(dir=path.parent)
    try:
        with open(handle, "wb") as file:
            file.write(hashlib.sha256(tables).digest() + tables)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
