import pytest

from grammar.decoding import make_source
from grammar.parser import parse
from interpreter.hosted.needs import needs_of


def needs(text):
    return [(need.kind, need.name, need.windows) for need in needs_of(parse(make_source("<text>", text)))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Acme.Widget]::Make()", ("type", "Acme.Widget", False)),
        ("function f([Acme.Widget[]]$w) {}", ("type", "Acme.Widget[]", False)),
        ("New-Object Data.SqlClient.SqlConnection $text", ("type", "Data.SqlClient.SqlConnection", False)),
        ("New-Object -ArgumentList a -Type:Acme.Widget", ("type", "Acme.Widget", False)),
        ("[adsi]'LDAP://x'", ("type", "adsi", True)),
        ("New-Object -com Excel.Application", ("com", "Excel.Application", True)),
        ("Get-Item HKLM:\\Software", ("drive", "HKLM:", True)),
        ("Add-Type 'public class A {}'", ("code", "Add-Type", False)),
        ("Add-Type -AssemblyName $name", ("code", "Add-Type", False)),
        ("[Reflection.Assembly]::LoadFrom($path)", ("code", "[System.Reflection.Assembly]::LoadFrom", False)),
        ("[Environment]::CommandLine", ("member", "[System.Environment]::CommandLine", False)),
    ],
)
def test_what_is_not_built_in_is_found(text, expected):
    assert needs(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "[Math]::Round(1.5); [Collections.Generic.List[string]]::new(); [pscustomobject]@{}; [ordered]@{}; [void]1",
        "try { 1 } catch [Acme.Failure] { 2 }",
        "function f { [OutputType([Acme.Widget])] param() }",
        "Add-Type -AssemblyName System.Web, System.Xml",
        "New-Object psobject -Property @{ Name = 'Acme.Widget' }",
        "'Cert: expired'",
    ],
)
def test_built_in_code_needs_nothing(text):
    assert needs(text) == []
