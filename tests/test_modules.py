"""What modules do here that PowerShell cannot be asked about."""

import pytest

from tests.harness import run


def import_manifest(members, tmp_path):
    (tmp_path / "Tools.psd1").write_text(f"@{{ ModuleVersion = '1.0'; {members} }}", encoding="utf-16")
    return run("Import-Module ./Tools.psd1 -ErrorAction Stop; 'imported'", tmp_path)


@pytest.mark.parametrize("member", ["RootModule", "NestedModules", "RequiredAssemblies"])
def test_a_compiled_module_is_refused_by_name(member, tmp_path):
    (tmp_path / "Native.dll").touch()
    result = import_manifest(f"{member} = 'Native.dll'", tmp_path)
    assert result.stdout == "<failed>\n"
    assert "the module 'Tools', which needs the compiled file 'Native.dll'" in result.stderr


@pytest.mark.parametrize("action", ["(Set-Content ran.txt 1)", "[IO.File]::WriteAllText('ran.txt', '1')", "(& { 1 })"])
def test_a_manifest_cannot_act(action, tmp_path):
    assert "not allowed in a manifest" in import_manifest(f"Author = {action}", tmp_path).stderr
    assert not (tmp_path / "ran.txt").exists()


def test_a_manifest_can_compute_its_paths(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "Core.psm1").touch()
    root = r"if ($PSEdition -eq 'Core') { Join-Path $PSScriptRoot 'lib\Core.psm1' } else { 'missing.psm1' }"
    assert import_manifest(f"RootModule = {root}", tmp_path) == ("imported\n", "")


def test_a_misspelled_member_gets_a_suggestion(tmp_path):
    assert "Did you mean 'RootModule'?" in import_manifest("RootModul = 'x'", tmp_path).stderr


def test_modules_that_import_each_other_both_load(tmp_path):
    for own, other in ("AB", "BA"):
        (tmp_path / f"{own}.psm1").write_text(f"Import-Module $PSScriptRoot/{other}.psm1; function Get-{own} {{ 1 }}")
    assert run("Import-Module ./A.psm1; Get-A; Get-B", tmp_path) == ("1\n1\n", "")


def test_a_missing_requirement_fails_before_anything_runs():
    result = run("#requires -Modules Azure\n'ran'")
    assert result.stdout == "<failed>\n"
    assert "the module 'Azure'" in result.stderr


def test_a_built_in_command_has_help():
    assert run("(Get-Help Get-Variable).Synopsis").stdout == "Gets variables, or their values.\n"
    assert "-ValueOnly <SwitchParameter>" in run("Get-Help gv -Full").stdout
