"""Every value can be saved in a checkpoint. tests/specimens has an expression for each kind."""

import pkgutil
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pytest

import interpreter
from interpreter.commands.catalog import Catalog
from interpreter.dotnet.types import TYPES_BY_KEY
from interpreter.errors import EXCEPTION, NetException
from interpreter.host import Ending
from interpreter.snapshot import decode_value, encode_value
from interpreter.values.base import CLASSES_BY_TAG, Value
from interpreter.values.enums import EnumType
from tests.harness import MemoryHost, attempt, link_text

FILES = sorted(Path(__file__).parents[1].glob("specimens/*.ps1"))
DESCRIBE = """
workflow Wait-Here { Suspend-Workflow }
function Show($Number, $Value) {
    $parts = foreach ($property in $Value.psobject.Properties) {
        if ($property.Name -notmatch 'Elapsed|Free|Used|ThreadId') { "$($property.Name)=$($property.Value)" }
    }
    $items = if ($Value -isnot [Collections.IEnumerator]) { $Value | ForEach-Object { $_.GetType().Name } }
    "$Number $($Value.GetType()) $($parts | Sort-Object) $items" -replace '\\s+', ' '
}
"""
SHOW_ALL = "0..($values.Count - 1) | ForEach-Object { Show $_ $values[$_] }"
OF_THE_ENGINE = {"frame", "fork", "step", "clock", "remnant", "copier", "alias", "script file"}
OF_THE_ENGINE |= {"System.Management.Automation.PSScriptCmdlet"}  # Only a running workflow's or script's is kept.
OF_THE_ENGINE |= {"hosted command", "hosted object"}  # These need a real PowerShell, and tests/hosts has them.
"""These are no script's values. The workflow cases take them through checkpoints."""
OF_THE_SERVICE = {"job parameters"}
"""It needs an installation. The tests of the SMA cmdlets take it through a checkpoint."""
OF_EARLIER_RELEASES = {"arguments"}


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path == "/" else 404)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<a href='/next'>next</a>")

    def log_message(self, *message):
        pass


@cache
def web_page():
    """What `$url` stands for in a specimen."""
    server = HTTPServer(("127.0.0.1", 0), Page)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


@cache
def through_a_checkpoint(path):
    """What the specimens look like before and after, and the checkpoint's bytes."""
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]
    lines = [line.replace("$url", web_page()) if "$url" in line else line for line in lines]
    making = "\n".join(f"$value = {line}\n$null = $values.Add($value)" for line in lines)
    script = f"{DESCRIBE}\n$values = [Collections.ArrayList]::new()\n{making}\n{SHOW_ALL}\nWait-Here\n{SHOW_ALL}"
    with TemporaryDirectory() as folder:
        runbook, host = link_text(script, folder), MemoryHost()
        assert attempt(runbook, host, folder).ending is Ending.SUSPENDED, host.text(stdout=False)
        before, chunks, host.records = host.text(stdout=True), host.chunks, []
        assert attempt(runbook, host, folder).ending is Ending.COMPLETED, host.text(stdout=False)
    assert len(before.splitlines()) == len(lines)
    return before.splitlines(), host.text(stdout=True).splitlines(), chunks


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_specimens_look_the_same_after_a_resume(path):
    before, after, _ = through_a_checkpoint(path)
    kept = [line for line in after if "Deserialized." not in line]
    assert kept == [old for old, new in zip(before, after, strict=True) if new in kept]


@cache
def load_everything():
    for module in pkgutil.walk_packages(interpreter.__path__, "interpreter."):
        import_module(module.name)
    Catalog.load_all()


def strings_in(data):
    parts = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return {data} if isinstance(data, str) else set().union(*map(strings_in, parts))


def test_every_class_that_can_be_kept_has_a_specimen():
    load_everything()
    stored = set().union(*(strings_in(msgspec.msgpack.decode(through_a_checkpoint(path)[2][0])) for path in FILES))
    concrete = {tag for tag, kind in CLASSES_BY_TAG.items() if tag in stored or not kind.__subclasses__()}
    handles = {tag for tag, kind in CLASSES_BY_TAG.items() if kind.saved is None and kind.state is Value.state}
    assert sorted(concrete - handles - stored - OF_THE_ENGINE - OF_THE_SERVICE - OF_EARLIER_RELEASES) == []


def test_every_type_enum_and_exception_is_kept():
    load_everything()
    for net_type in TYPES_BY_KEY.values():
        assert decode_value(encode_value(net_type)) is net_type
        assert decode_value(encode_value(net_type.array())) is net_type.array()
        if isinstance(net_type, EnumType):
            assert all(decode_value(encode_value(member)) == member for member in net_type.by_key.values())
        elif net_type.is_a(EXCEPTION):
            copy = decode_value(encode_value(NetException(net_type, "message", Code=1)))
            assert (copy.net_type, copy.message, copy.fields) == (net_type, "message", {"Code": 1})
