"""A file as people really save it gives the same result as a clean one."""

import codecs
import re

import pytest

from grammar.decoding import decode, read_source
from grammar.diagnostics import SourceError
from grammar.parser import parse
from tests.grammar.support import tree

CLEAN = """workflow Main {
    Write-Output -InputObject 'café €' `
        -Verbose
    if ($a -eq "b") { $a -= -1 }
    @"
two
lines
"@
}
"""


def shape(script):
    return re.sub(r"start=\d+, end=\d+", "", repr(script))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (b"", "cp1252"),
    ],
)
def test_encodings_and_line_ends(tmp_path, mark, encoding, line_end):
    path = tmp_path / "a.ps1"
    path.write_bytes(mark + CLEAN.replace("\n", line_end).encode(encoding))
    assert read_source(path) == (str(path), CLEAN)


@pytest.mark.parametrize(
    "changes",
    [
        {" -": " –"},
        {" -": " —"},
        {"'café €'": "‘café €’", '"b"': "“b”", '@"': "@“", '"@': "”@"},
        {"    ": "\u00a0\t", " -": "\u00a0-"},
        {"workflow": "\ufeffworkflow", "    if": "\ufeff# joined here\n\ufeffif"},
    ],
    ids=["en dashes", "em dashes", "curly quotes", "no-break spaces", "stray byte order marks"],
)
def test_what_word_processors_and_editors_leave(changes):
    text = CLEAN
    for old, new in changes.items():
        text = text.replace(old, new)
    assert shape(tree(text)) == shape(tree(CLEAN))


def test_decoding_leaves_line_ends_alone():
    assert decode(b"a\r\nb\r") == "a\r\nb\r"
    assert decode("é\r\n".encode("utf-16")) == "é\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_charset_named_in_the_text_is_only_text(encoding):
    text = '<?xml version="1.0" encoding="koi8-r"?> é – “”'
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE])
def test_an_empty_file_is_an_empty_script(tmp_path, data):
    (tmp_path / "a.ps1").write_bytes(data)
    assert parse(read_source(tmp_path / "a.ps1")).body.blocks[0].body.statements == []


def test_a_binary_file_is_refused(tmp_path):
    (tmp_path / "a.ps1").write_bytes(b"MZ\x90\x00\x03\x00\xff")
    with pytest.raises(SourceError, match=r"a\.ps1: error: this is not a text file"):
        read_source(tmp_path / "a.ps1")


@pytest.mark.parametrize("name", ["missing.ps1", "."])
def test_an_unreadable_file_is_refused(tmp_path, name):
    with pytest.raises(SourceError, match="error: cannot read this file"):
        read_source(tmp_path / name)
