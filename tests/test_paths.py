"""Windows paths, text files as people save them, and what protects files from harm."""

import os
import random
import re
import zipfile

import pytest

from interpreter.host import Abort
from interpreter.text_files import Decoder, LineSplitter
from tests.cli.driver import home, migrated_home, posix_only, sma  # noqa: F401
from tests.harness import MemoryHost, attempt, link_text, run

# ruff: noqa: F811

pytestmark = posix_only


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "here").mkdir()
    return tmp_path / "here"


def run_in(folder, script):
    """The script's own file is kept out of the folder."""
    return run(f"Set-Location {folder.name}\n{script}", folder.parent)


def lines(folder, script):
    return run_in(folder, script).stdout.splitlines()


@pytest.fixture
def mapped(tmp_path, monkeypatch):
    for name in "c", "exports", "share":
        (tmp_path / name).mkdir()
    monkeypatch.setenv("SMA_PATH_MAP", rf"C:={tmp_path}/c; D:\Exports={tmp_path}/exports;\\files\pub={tmp_path}/share")
    return tmp_path


def test_mapped_roots_lead_to_their_folders(folder, mapped):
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
    assert lines(folder, script) == ["y", r"C:\Logs\App.log", f"{mapped}/c/Logs", r"C:\Logs", "C:\\", r"C:\top.txt"]
    assert os.listdir(mapped / "c/Logs") == ["App.log"]
    assert (mapped / "c/Logs/App.log").read_text() == "1\n2\n"
    assert (mapped / "exports/x.txt").exists()
    assert (mapped / "c/top.txt").exists()


def test_an_unmapped_root_is_an_error_that_names_the_setting(folder, mapped):
    uses = [
        r"Set-Content E:\x.txt 1",
        r"1 > D:\x.txt",
        r"Test-Path E:\x -ErrorAction SilentlyContinue",
        r"Get-ChildItem \\other\pub\* -ErrorAction Ignore",
        r"New-Item \\files\public -Force",
        r"[IO.File]::Exists('E:\x')",
        r"([IO.FileInfo]'E:\x').Exists",
    ]
    found = lines(folder, "\n".join(f'try {{ {use} }} catch {{ "$_" }}' for use in uses))
    assert ["SMA_PATH_MAP" in line for line in found] == [True] * len(uses)
    assert os.listdir(folder) == []
    assert run_in(folder, r"if (-not (Test-Path E:\x)) { 'missing' }; 'went on'").stdout.strip() == "<failed>"


def test_a_malformed_map_is_explained(folder, monkeypatch):
    monkeypatch.setenv("SMA_PATH_MAP", "C:=relative")
    assert "SMA_PATH_MAP has the entry 'C:=relative'" in run_in(folder, r"Test-Path C:\x").stderr


def test_the_registry_is_refused_by_name(folder):
    assert "registry drive" in run_in(folder, r"Test-Path HKLM:\Software").stderr


def test_the_text_of_a_windows_path_needs_no_map(folder):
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
    assert lines(folder, "\n".join(answers)) == list(answers.values())


def test_a_file_reads_the_same_however_it_was_saved(folder):
    text = "plain\r\n" * 50_000 + "café – “quoted”\r\nend"
    codecs = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
    for codec in codecs:
        (folder / f"{codec}.txt").write_bytes(text.encode(codec))
    script = """Get-ChildItem | ForEach-Object {
        $all = Get-Content $_
        "$($all.Count) $($all[-2]) $(Get-Content $_ -Tail 2) $([IO.File]::ReadAllText($_).Length)"
    }"""
    assert lines(folder, script) == [f"50002 café – “quoted” café – “quoted” end {len(text)}"] * len(codecs)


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


def test_a_large_file_that_is_being_read_is_not_emptied(folder):
    original = "line\n" * 200_000
    (folder / "big.txt").write_text(original)
    assert "being used" in run_in(folder, "Get-Content big.txt | Set-Content big.txt; 'end'").stderr
    assert (folder / "big.txt").read_text() == original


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
def test_an_archive_never_writes_outside_its_folder(folder, name):
    (folder / "out").mkdir()
    (folder / "out/link").symlink_to(folder)
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        archive.writestr("fine.txt", "x")
        archive.writestr(name.format(root=folder), "x")
    script = """
        try { Expand-Archive a.zip out -Force } catch { "$_" }
        try { [IO.Compression.ZipFile]::ExtractToDirectory('a.zip', 'out') } catch { "$_" }
    """
    assert ["outside the folder" in line for line in lines(folder, script)] == [True, True]
    assert (sorted(os.listdir(folder)), os.listdir(folder / "out")) == (["a.zip", "out"], ["link"])


def test_a_damaged_archive_is_an_error_and_is_left_as_it_was(folder):
    (folder / "a.zip").write_text("not an archive")
    script = """
        Set-Content new.txt 1
        try { Expand-Archive a.zip out } catch { $_.Exception.GetType().Name }
        try { Compress-Archive new.txt a.zip -Update } catch { $_.Exception.GetType().Name }
    """
    assert lines(folder, script) == ["InvalidDataException"] * 2
    assert (sorted(os.listdir(folder)), (folder / "a.zip").read_text().splitlines()) == (
        ["a.zip", "new.txt"],
        ["not an archive"],
    )


def test_what_if_changes_nothing(folder):
    (folder / "d").mkdir()
    (folder / "d/a.txt").write_text("kept")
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
    said = lines(folder, "\n".join(f"{command} -WhatIf" for command in commands))
    assert [line.startswith("What if:") for line in said] == [True] * len(commands)
    assert sorted(path.name for path in folder.rglob("*")) == ["a.txt", "d"]
    assert (folder / "d/a.txt").read_text().splitlines() == ["kept"]


def test_loops_of_links_and_copies_into_themselves_end(folder):
    (folder / "d/sub").mkdir(parents=True)
    (folder / "d/sub/up").symlink_to(folder / "d")
    script = """
        @(Get-ChildItem d -Recurse -FollowSymlink).Count
        (Copy-Item d d/sub -Recurse 2>&1).FullyQualifiedErrorId.Split(',')[0]
        (Copy-Item d copy -Recurse 2>&1).FullyQualifiedErrorId.Split(',')[0]
    """
    assert lines(folder, script) == ["2", "CopyError", "CopyError"]


def test_a_listed_name_is_never_read_as_a_path(folder):
    (folder / "d").mkdir()
    (folder / "victim").write_text("kept")
    for name in "..\\victim", "[v]*", "a:b":
        (folder / f"d/{name}").write_text("x")
    run_in(folder, "Get-ChildItem d -Force | Remove-Item -Force")
    assert sorted(path.name for path in folder.rglob("*")) == ["d", "victim"]


class ClosedGate(MemoryHost):
    def admit(self, effect, target):
        raise Abort


CHANGES = [
    "Set-Content a.txt x",
    "Add-Content a.txt x",
    "Clear-Content a.txt",
    "1 > a.txt",
    "New-Item n/b.txt -Force",
    "New-Item l -ItemType SymbolicLink -Target a.txt",
    "Copy-Item a.txt b.txt",
    "Move-Item a.txt b.txt",
    "Remove-Item a.txt",
    "Compress-Archive a.txt a.zip",
    "(Get-Item a.txt).IsReadOnly = $true",
    "(Get-Item a.txt).Delete()",
    "[IO.File]::WriteAllBytes('a.txt', 1)",
    "[IO.File]::Open('a.txt', 'Truncate')",
    "[IO.StreamWriter]::new('b.txt')",
    "[IO.Directory]::CreateDirectory('n')",
    "touch b.txt",
    "Start-Process touch b.txt -Wait",
]


@pytest.mark.parametrize("change", CHANGES)
def test_nothing_changes_without_passing_the_gate(tmp_path, change):
    (tmp_path / "a.txt").write_text("kept")
    runbook = link_text(change, tmp_path)
    before = {path.name: path.lstat()[:7] for path in tmp_path.iterdir()}
    with pytest.raises(Abort):
        attempt(runbook, ClosedGate(), tmp_path)
    assert {path.name: path.lstat()[:7] for path in tmp_path.iterdir()} == before


def test_a_checkpoint_syncs_what_was_written_wherever_it_has_moved(tmp_path, monkeypatch):
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    script = "workflow Main { New-Item -Path a/b.txt -Force; Move-Item -Path a -Destination c; Suspend-Workflow }"
    attempt(link_text(script, tmp_path), MemoryHost(), tmp_path)
    assert synced >= {(tmp_path / name).stat().st_ino for name in (".", "c", "c/b.txt")}
