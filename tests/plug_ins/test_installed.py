import os
import shutil
import subprocess
import sys

from tests.cli.driver import ROOT


def test_a_script_without_plug_ins_does_not_look_for_them(sma):
    sma.write("workflow Child { 1 }", "Child.ps1")
    main = sma.write("workflow Main { Get-Date; Child; true }")
    imported = sma("run", main, env=sma.environment | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "interpreter.commands.lookup" in imported
    assert "plug_ins" not in imported


def test_the_sample_package_works_when_pip_installs_it(sma, tmp_path):
    sample = shutil.copytree(ROOT / "samples/plug-in", tmp_path / "sample")
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check", "--quiet"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", tmp_path / "site", sample], check=True
    )
    sma.environment["PYTHONPATH"] += f"{os.pathsep}{tmp_path / 'site'}"
    main = sma.write("""workflow Main {
        $tickets = 'Disk full', 'Fan' | New-Ticket -Desk desk.db -Priority high
        Suspend-Workflow
        ($tickets | Measure-Ticket).High
        $tickets | Select-Object -First 1 | Close-Ticket -Desk desk.db
        try { Close-Ticket 9 -Desk desk.db } catch [ArgumentException] { $_.Message }
        Close-Ticket 2 -Desk desk.db -WhatIf
        (Get-Ticket -Desk desk.db).Title
    }""")
    sma("run", main, status=75)
    assert sma("job", "resume", sma.job.id).stdout.splitlines() == [
        "2",
        "There is no open ticket 9.",
        'What if: Performing the operation "Close" on target "ticket 2".',
        "Fan",
    ]
    assert "Opens a ticket." in sma("Get-Help", "New-Ticket").stdout
