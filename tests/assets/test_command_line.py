import json
import os

import pytest

from tests.assets.support import MAIL, add_one_of_each, pfx, run, thumbprint, tools
from tests.cli.driver import posix_only


def piping(sma, text, *arguments, status=0):
    with open(sma.folder / sma.write(text, "input")) as file:
        return sma("asset", *arguments, stdin=file, status=status)


def listed(sma, *filters):
    return {each["Name"]: each for each in json.loads(sma("asset", "list", "--json", *filters).stdout)}


def test_every_kind_is_set_listed_and_removed_with_no_secret_shown(sma):
    (sma.folder / "Tools.zip").write_bytes(tools())
    (sma.folder / "a.pfx").write_bytes(pfx())
    sma("asset", "import", "Tools.zip")
    piping(sma, "hunter2 \r\n", "set", "credential", "Admin", "--user", "ada", "--password-stdin")
    piping(sma, "pfx-secret", "set", "certificate", "Signer", "a.pfx", "--password-stdin", "--description", "Signs")
    piping(sma, "t0ken\n", "set", "variable", "Token", "--encrypted", "--stdin")
    relay = ["set", "connection", "Relay", "--type", "Mail", "--field", "server=smtp", "--stdin"]
    piping(sma, '{"key": "swordfish", "Port": 25}', *relay)
    script = """(Get-AutomationPSCredential Admin).Password.Length; (Get-AutomationVariable Token).Length
        (Get-AutomationConnection Relay).Key.Length; (Get-AutomationCertificate Signer).HasPrivateKey"""
    assert run(sma, script).lines == ["8", "5", "9", "True"]

    assets, table = listed(sma), sma("asset", "list").stdout
    assert list(assets) == [line.split()[1] for line in table.splitlines()[1:]]
    assert list(assets) == ["Token", "Admin", "Signer", "Relay", "Tools"]
    assert (assets["Signer"]["Thumbprint"], assets["Signer"]["Description"]) == (thumbprint(), "Signs")
    assert [field["Value"] for field in assets["Relay"]["Fields"]] == ["smtp", 25, None]
    shown = sma("asset", "show", "connection", "relay").stdout
    assert "(encrypted)" in shown
    assert not any(secret in f"{assets}{table}{shown}" for secret in ("hunter2", "t0ken", "swordfish"))

    sma("asset", "remove", "credential", "Admin", "Absent", status=2)
    assert "Admin" in sma("asset", "remove", "credential", "admin").stderr
    assert sma.installation.credentials.all() == []


def test_filters_and_completion(sma):
    add_one_of_each(sma.installation)
    assert list(listed(sma, "connection-type", "credential", "--name", "a*n*")) == ["Admin", "AzureServicePrincipal"]
    assert list(listed(sma, "--type", "mail")) == ["Relay"]
    assert (list(listed(sma, "--expiring", "30")), list(listed(sma, "--expiring", "40000"))) == ([], ["Signer"])
    asking = {"_SMA_COMPLETE": "bash_complete", "COMP_WORDS": "sma asset show module t", "COMP_CWORD": "4"}
    assert sma(env=sma.environment | asking).stdout == "plain,Tools\n"


def test_a_variable_keeps_its_type_and_any_value_can_be_listed(sma):
    run(
        sma,
        """$null = Set-SmaVariable -Name Count -Value 1
        $loop = @{ Login = [Net.NetworkCredential]::new('ada', 'hunter2'); Days = 1, [datetime]'2020-01-02' }
        $loop.Self = $loop; $null = Set-SmaVariable -Name Loop -Value $loop""",
    )
    sma("asset", "set", "variable", "Count", "-2")
    assert "not of the type int" in sma("asset", "set", "variable", "Count", "1,5", status=2).stderr
    assets = listed(sma)
    assert assets["Count"]["Value"] == -2
    days = [1, "2020-01-02T00:00:00.0000000"]
    assert assets["Loop"]["Value"] == {"Login": "System.Net.NetworkCredential", "Days": days, "Self": "..."}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("variable Token abc --encrypted", "Leave VALUE out"),
        ("variable Token --encrpyted", "no such option"),
        ("connection Relay --field Key=abc", "is a secret"),
        ("connection Other --type Mail --field Server=s", "ask for 'Key'"),
        ("credential Admin", "Give --password-stdin"),
        ("credential Admin --password-stdin", "Standard input is empty"),
    ],
)
def test_a_secret_is_never_an_argument_nor_left_out(sma, arguments, message):
    add_one_of_each(sma.installation)
    assert message in sma("asset", "set", *arguments.split(), status=2).stderr


@posix_only
def test_a_new_connection_asks_for_what_it_lacks(sma):
    sma("asset", "import", sma.write(MAIL, "Tools-Automation.json"))
    keyboard, terminal = os.openpty()
    process = sma.start("asset", "set", "connection", "Relay", "--type", "Mail", stdin=terminal, start_new_session=True)
    for question, answer in [("Server: ", "smtp"), ("Key: ", "swordfish"), ("The same again: ", "swordfish")]:
        heard = ""
        while not heard.endswith(question):
            heard += process.stderr.read(1) or pytest.fail(heard)
        os.write(keyboard, f"{answer}\n".encode())
    sma.finish(process)
    os.close(terminal), os.close(keyboard)
    assert list(sma.installation.connections.read("Relay")[1].values()) == ["smtp", None, "swordfish"]
