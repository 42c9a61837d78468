"""Windows paths, text files as people save them, and what protects files from harm."""

import os
import random
import re
import zipfile

import pytest

from interpreter.text_files import Decoder, LineSplitter
from tests.cli.driver import home, migrated_home, posix_only, sma  # noqa: F401

# ruff: noqa: F811

pytestmark = posix_only


def lines(sma, script, **options):
    return sma("-c", script, **options).stdout.splitlines()


@pytest.fixture
def mapped(sma, tmp_path):
    for name in "c", "exports", "share":
        (tmp_path / name).mkdir()
    sma.environment["SMA_PATH_MAP"] = rf"C:={tmp_path}/c; D:\Exports={tmp_path}/exports;\\files\pub={tmp_path}/share"
    return tmp_path


def test_mapped_roots_lead_to_their_folders(sma, mapped):
    script = r"""
        $null = mkdir C:\Logs
        Set-Content c:\logs\App.log 1; Add-Content C:/LOGS/app.LOG 2
        'x' > D:\Exports\x.txt; [IO.File]::WriteAllText('\\FILES\pub\y.txt', 'y')
        Set-Content C:\..\..\top.txt 3
        Copy-Item C:\Logs\App.log APP.LOG; Copy-Item APP.LOG C:\Logs
        $null = New-PSDrive P FileSystem \\files\pub; Get-Content P:\y.txt
        (Get-ChildItem C:\Logs).FullName; Convert-Path C:\logs
        Set-Location C:\Logs; "$PWD"; (Get-Item .\App.log).Directory.Parent.FullName; (Resolve-Path ..\*.txt).Path
    """
    assert lines(sma, script) == ["y", r"C:\Logs\App.log", f"{mapped}/c/Logs", r"C:\Logs", "C:\\", r"C:\top.txt"]
    assert os.listdir(mapped / "c/Logs") == ["App.log"]
    assert (mapped / "c/Logs/App.log").read_text() == "1\n2\n"
    assert (mapped / "exports/x.txt").exists()
    assert (mapped / "c/top.txt").exists()


def test_an_unmapped_root_is_an_error_that_names_the_setting(sma, mapped):
    uses = [
        r"Set-Content E:\x.txt 1",
        r"1 > D:\x.txt",
        r"Test-Path E:\x -ErrorAction SilentlyContinue",
        r"Get-ChildItem \\other\pub\* -ErrorAction Ignore",
        r"New-Item \\files\public -Force",
        r"[IO.File]::Exists('E:\x')",
        r"([IO.FileInfo]'E:\x').Exists",
    ]
    found = lines(sma, "\n".join(f'try {{ {use} }} catch {{ "$_" }}' for use in uses))
    assert ["SMA_PATH_MAP" in line for line in found] == [True] * len(uses)
    assert os.listdir(sma.folder) == []
    assert sma("-c", r"if (-not (Test-Path E:\x)) { 'missing' }; 'went on'", status=1).stdout == ""


def test_a_malformed_map_is_explained(sma):
    sma.environment["SMA_PATH_MAP"] = "C:=relative"
    assert "SMA_PATH_MAP has the entry 'C:=relative'" in sma("-c", r"Test-Path C:\x", status=1).stderr


def test_the_registry_is_refused_by_name(sma):
    assert "registry drive" in sma("-c", r"Test-Path HKLM:\Software", status=1).stderr


def test_the_text_of_a_windows_path_needs_no_map(sma):
    answers = {
        r"Join-Path C:\a\ b/c.txt": r"C:\a\b\c.txt",
        r"Join-Path \\s\share x": r"\\s\share\x",
        r"Split-Path C:\a\b": r"C:\a",
        r"Split-Path C:\a": "C:\\",
        r"Split-Path \\s\share\x": r"\\s\share",
        r"Split-Path C:\a\b -NoQualifier": r"\a\b",
        r"[IO.Path]::Combine('C:\a', 'b')": r"C:\a\b",
        r"[IO.Path]::GetFileName('C:\a\b.txt')": "b.txt",
        r"[IO.Path]::GetDirectoryName('C:\a\b.txt')": r"C:\a",
        r"[IO.Path]::GetFullPath('C:\a\..\b')": r"C:\b",
        r"[IO.Path]::GetRelativePath('C:\a', 'C:\a\b\c')": r"b\c",
        r"([IO.FileInfo]'C:\a\b.txt').Directory.Name": "a",
    }
    assert lines(sma, "\n".join(answers)) == list(answers.values())


def test_a_file_reads_the_same_however_it_was_saved(sma):
    text = "plain\r\n" * 50_000 + "café – “quoted”\r\nend"
    codecs = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
    for codec in codecs:
        (sma.folder / f"{codec}.txt").write_bytes(text.encode(codec))
    script = """Get-ChildItem | ForEach-Object {
        $all = Get-Content $_
        "$($all.Count) $($all[-2]) $(Get-Content $_ -Tail 2) $([IO.File]::ReadAllText($_).Length)"
    }"""
    assert lines(sma, script) == [f"50002 café – “quoted” café – “quoted” end {len(text)}"] * len(codecs)


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_where_the_bytes_are_cut_never_changes_the_lines(codec):
    chance = random.Random(codec)
    for _ in range(100):
        text = "".join(chance.choices(["a", "é", "😀", "\r", "\n", "\r\n"], k=chance.randrange(30)))
        data, decoder, splitter, found = text.encode(codec), Decoder(), LineSplitter(), []
        while data:
            size = chance.randint(1, 7)
            found += splitter.feed(decoder.feed(data[:size]))
            data = data[size:]
        found += splitter.feed(decoder.feed(b"")) + splitter.finish()
        expected = re.split(r"\r\n|\r|\n", text)
        assert found == (expected if expected[-1] else expected[:-1])


def test_a_large_file_that_is_being_read_is_not_emptied(sma):
    original = "line\n" * 200_000
    (sma.folder / "big.txt").write_text(original)
    assert "being used" in sma("-c", "Get-Content big.txt | Set-Content big.txt; 'end'").stderr
    assert (sma.folder / "big.txt").read_text() == original


def test_a_writer_that_is_left_open_is_flushed_by_a_checkpoint(sma):
    runbook = """workflow Main {
        InlineScript { $w = [IO.StreamWriter]::new('log.txt'); $w.WriteLine('kept'); $w.BaseStream.CanWrite }
        $stream = [IO.File]::OpenWrite('raw.bin')
        $null = $stream.WriteByte(65)
        Checkpoint-Workflow
        Stop-Process -Id $PID
    }"""
    sma("run", sma.write(runbook), status=-9)
    assert (sma.lines("log.txt"), sma.lines("raw.bin")) == (["kept"], ["A"])


@pytest.mark.parametrize("name", ["../escaped.txt", "..\\escaped.txt", "{root}/escaped.txt", "link/escaped.txt"])
def test_an_archive_never_writes_outside_its_folder(sma, name):
    (sma.folder / "out").mkdir()
    (sma.folder / "out/link").symlink_to(sma.folder)
    with zipfile.ZipFile(sma.folder / "a.zip", "w") as archive:
        archive.writestr("fine.txt", "x")
        archive.writestr(name.format(root=sma.folder), "x")
    script = """
        try { Expand-Archive a.zip out -Force } catch { "$_" }
        try { [IO.Compression.ZipFile]::ExtractToDirectory('a.zip', 'out') } catch { "$_" }
    """
    assert ["outside the folder" in line for line in lines(sma, script)] == [True, True]
    assert (sorted(os.listdir(sma.folder)), os.listdir(sma.folder / "out")) == (["a.zip", "out"], ["link"])


def test_a_damaged_archive_is_an_error_and_is_left_as_it_was(sma):
    sma.write("not an archive", "a.zip")
    script = """
        Set-Content new.txt 1
        try { Expand-Archive a.zip out } catch { $_.Exception.GetType().Name }
        try { Compress-Archive new.txt a.zip -Update } catch { $_.Exception.GetType().Name }
    """
    assert lines(sma, script) == ["InvalidDataException"] * 2
    assert (sorted(os.listdir(sma.folder)), sma.lines("a.zip")) == (["a.zip", "new.txt"], ["not an archive"])


def test_what_if_changes_nothing(sma):
    (sma.folder / "d").mkdir()
    sma.write("kept", "d/a.txt")
    commands = [
        *(f"{verb}-Content d/a.txt x" for verb in ("Set", "Add")),
        *(f"{verb}-Item d/a.txt b.txt" for verb in ("Copy", "Move", "Rename")),
        "Clear-Content d/a.txt",
        "Out-File d/a.txt",
        "New-Item n.txt",
        "mkdir e",
        "Remove-Item d -Recurse",
        "Set-ItemProperty d/a.txt IsReadOnly $true",
        "Compress-Archive d d.zip",
        "Start-Process touch started",
    ]
    said = lines(sma, "\n".join(f"{command} -WhatIf" for command in commands))
    assert [line.startswith("What if:") for line in said] == [True] * len(commands)
    assert sorted(path.name for path in sma.folder.rglob("*")) == ["a.txt", "d"]
    assert sma.lines("d/a.txt") == ["kept"]


def test_loops_of_links_and_copies_into_themselves_end(sma):
    (sma.folder / "d/sub").mkdir(parents=True)
    (sma.folder / "d/sub/up").symlink_to(sma.folder / "d")
    script = """
        @(Get-ChildItem d -Recurse -FollowSymlink).Count
        (Copy-Item d d/sub -Recurse 2>&1).FullyQualifiedErrorId.Split(',')[0]
        (Copy-Item d copy -Recurse 2>&1).FullyQualifiedErrorId.Split(',')[0]
    """
    assert lines(sma, script) == ["2", "CopyError", "CopyError"]


def test_a_listed_name_is_never_read_as_a_path(sma):
    (sma.folder / "d").mkdir()
    sma.write("kept", "victim")
    for name in "..\\victim", "[v]*", "a:b":
        sma.write("x", f"d/{name}")
    sma("-c", "Get-ChildItem d -Force | Remove-Item -Force")
    assert sorted(path.name for path in sma.folder.rglob("*")) == ["d", "victim"]
