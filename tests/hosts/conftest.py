import shutil
import subprocess
from pathlib import Path

import pytest

from tests.cli.driver import home, migrated_home, sma  # noqa: F401
from tests.hosts.machines import relay, sshd  # noqa: F401
from tests.hosts.support import Cloud

SOURCES = Path(__file__).parent / "modules"
BUILD = """
Add-Type -Path $env:SOURCE -OutputAssembly Az.Sample/Az.Sample.dll
$names = [regex]::Matches((Get-Content $env:SOURCE -Raw), 'Cmdlet."(.+?)", "(.+?)"') | % { $_.Groups[1, 2] -join '-' }
$exports = @{ CmdletsToExport = $names; AliasesToExport = 'Login-AzAccount' }
New-ModuleManifest Az.Sample/Az.Sample.psd1 -RootModule Az.Sample.dll @exports
'<Types />' > Desk/Desk.types.ps1xml
New-ModuleManifest Desk/Desk.psd1 -RootModule Desk.psm1 -TypesToProcess Desk.types.ps1xml
"""


@pytest.fixture(scope="session")
def modules(pwsh, tmp_path_factory):
    """A folder for PSModulePath, with the compiled module Az.Sample and the script module Desk."""
    folder = tmp_path_factory.mktemp("modules")
    for name in ("Az.Sample", "Desk"):
        (folder / name).mkdir()
    shutil.copy(SOURCES / "Desk.psm1", folder / "Desk")
    script = f"$ErrorActionPreference = 'Stop'; $env:SOURCE = '{SOURCES / 'Az.Sample.cs'}'{BUILD}"
    subprocess.run([pwsh, "-NoProfile", "-Command", script], cwd=folder, check=True)
    return folder


@pytest.fixture
def cloud(pwsh, modules, tmp_path, monkeypatch):
    return Cloud(pwsh, modules, tmp_path, monkeypatch)
