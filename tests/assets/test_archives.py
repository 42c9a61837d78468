import os
import random
import shutil
import stat
import struct
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from sqlalchemy import text

from runtime.assets import archives
from runtime.assets.archives import ModuleZip
from runtime.assets.importing import read_connection_type
from runtime.assets.unpacking import module_folders
from runtime.errors import Refused, Unreadable
from tests.assets.support import MAIL, SCRIPT, add_module, run, tools, zipped

MAIN = {"Tools/Tools.psm1": SCRIPT}
LINK = zipfile.ZipInfo("Tools/link")
LINK.external_attr = (stat.S_IFLNK | 0o777) << 16


def folders(installation):
    return module_folders(installation, installation.modules.pin(installation.user))


@pytest.mark.parametrize("prefix", ["Tools/", "Tools\\", "./Tools/", "Tools/2.0.1/", ""])
def test_each_usual_layout_is_the_same_module(sma, prefix):
    files = {f"{prefix}tools.PSM1": SCRIPT.encode("utf-16"), f"{prefix}data\\edition.txt": "one", "__MACOSX/._x": ""}
    module = add_module(sma.installation, zipped(files), "Renamed (1).zip")
    assert (module.name.lower(), module.activities) == ("tools", (("Get-Edition", "Tells the edition."),))
    assert run(sma, "Import-Module Tools; Get-Edition").lines == ["edition one"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        *(
            (zipped(MAIN | {name: ""}), "could lead outside")
            for name in ("Tools/../../x", "..\\x", "/x", "C:\\x", "a/.. /x")
        ),
        (zipped(MAIN | {LINK: ".."}), "symbolic link"),
        (zipped(MAIN | {"Tools\\Tools.psm1": ""}), "two entries"),
        (zipped(MAIN | {"Tools/a": "", "Tools/a/b": ""}), "both a file and a folder"),
        (zipped(MAIN | {"Tools/" + "a/" * 40 + "b": ""}), "deep"),
        (zipped(MAIN | {"Tools/" + "a" * 300: ""}), "too long"),
        (zipped(MAIN, zipfile.ZIP_BZIP2), "other than Deflate"),
        (zipped({"Tools/Other.psm1": ""}), "one folder"),
        (zipped(MAIN | {"Other/Other.psm1": ""}), "one folder"),
        (zipped({}), "one folder"),
        (b"text", "not a zip file"),
        (zipped(MAIN | {"Tools/Tools.psd1": "@{ ModuleVersion = New-Item made }"}), r"'Tools.Tools.psd1'.*not allowed"),
        (zipped(MAIN | {"Tools/Tools-Automation.json": "{"}), "does not declare"),
        (zipped(MAIN | {"Tools/Tools-Automation.json": MAIL.replace("IsEncrypted", "Encrypted")}), r"Fields\[0\]"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_and_leaves_nothing(sma, data, message):
    with pytest.raises(Refused, match=message):
        add_module(sma.installation, data)
    assert sma.installation.modules.all() == sma.installation.modules.digests() == []
    assert list(sma.home.glob("cache/modules/*")) == []


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_ARCHIVE_BYTES", "larger than"),
        ("MAX_UNPACKED_BYTES", "unpacks to more"),
        ("MAX_ENTRIES", "more than 3 files"),
    ],
)
def test_limits(monkeypatch, limit, message):
    monkeypatch.setattr(archives, limit, 3)
    with pytest.raises(Refused, match=message):
        ModuleZip("Tools.zip", tools())


def test_a_script_of_many_blank_lines_is_described(sma):
    module = add_module(sma.installation, zipped({"Tools/Tools.psm1": "\n" * 500_000 + SCRIPT}))
    assert module.activities == (("Get-Edition", "Tells the edition."),)


def test_an_entry_that_understates_its_size_expands_no_further(tmp_path):
    data = zipped({"Tools/Tools.psm1": bytes(5_000_000)}).replace(struct.pack("<I", 5_000_000), struct.pack("<I", 10))
    with pytest.raises(Refused, match="damaged"):
        ModuleZip("Tools.zip", data).unpack(tmp_path / "Tools")
    assert (tmp_path / "Tools" / "Tools.psm1").stat().st_size <= 10


def test_damage_anywhere_is_a_refusal_or_harmless(tmp_path):
    chance, whole = random.Random(5), tools()
    for number in range(400):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(Refused):
            ModuleZip("Tools.zip", bytes(data)).unpack(tmp_path / str(number))
    assert all(path.name.isdigit() for path in tmp_path.iterdir())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_declaration_is_read_as_people_save_it(encoding):
    saved = MAIL.replace("IsEncrypted", "isEncrypted").replace(", ", ",\r\n").encode(encoding)
    assert read_connection_type("a.json", saved) == read_connection_type("a.json", MAIL.encode())


def test_an_archive_of_several_parts_is_unpacked_whole_by_many_at_once(service):
    installation, bulk = service.installation, random.Random(1).randbytes(2_500_000)
    add_module(installation, zipped(MAIN | {"Tools/bulk": bulk}))
    with ThreadPoolExecutor(4) as pool:
        [folder] = {found for [found] in pool.map(folders, [installation] * 4)}
    assert [path.read_bytes() for path in service.home.glob("cache/modules/*/Tools/bulk")] == [bulk]
    shutil.rmtree(folder)
    installation.database.query(text("UPDATE module_parts SET data = (SELECT data FROM module_parts WHERE place = 0)"))
    with pytest.raises(Unreadable, match="altered"):
        folders(installation)


def test_the_cache_drops_what_the_database_has_dropped(sma):
    add_module(sma.installation, tools("one"))
    [old] = folders(sma.installation)
    os.utime(old, (0, 0))
    sma.installation.database.query(text("UPDATE module_parts SET stored_at = 0"))
    add_module(sma.installation, tools("two"))
    assert folders(sma.installation) == [str(path) for path in sma.home.glob("cache/modules/*")] != [old]


@pytest.mark.parametrize(
    ("script", "unpacked"),
    [
        ("Get-Edition", ["Tools"]),
        ("Import-Module other", ["Other"]),
        (r"Other\Get-Other", ["Other"]),
        ("Get-Command Get-Nothing -ErrorAction Ignore; try { Get-Nothing } catch { }", []),
        ("$env:PSModulePath", ["Other", "Tools"]),
    ],
)
def test_only_the_module_that_is_wanted_is_unpacked(sma, script, unpacked):
    add_module(sma.installation, tools())
    add_module(sma.installation, zipped({"Other/Other.psm1": "function Get-Other { 1 }"}), "Other.zip")
    sma("-c", f"{script}; 'done'")
    assert sorted(path.name for path in sma.home.glob("cache/modules/*/*")) == unpacked
