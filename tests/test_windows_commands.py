import pytest

from tests.harness import run


@pytest.mark.parametrize("name", ["Get-WmiObject", "Rename-Computer", "get-service", "Get-Acl", "gwmi"])
def test_a_windows_command_says_what_it_needs(name):
    result = run(f"try {{ {name} }} catch [Management.Automation.CommandNotFoundException] {{ $_.Exception.Message }}")
    assert "needs Windows" in result.stdout
