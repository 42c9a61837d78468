import os

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.casefiles import run_in_powershell
from tests.harness import MemoryHost, attempt, link_text, run
from tests.loopback import write_identity

SECRET = "(ConvertTo-SecureString 'pé' -AsPlainText)"


def test_a_secret_stays_masked_when_it_is_written_as_a_secure_string(tmp_path):
    class Person(MemoryHost):
        def prompt(self, question, secret):
            return "hunter2"

    script = "$c = Get-Credential ann; $c.Password | ConvertFrom-SecureString; $c | ConvertTo-CliXml"
    attempt(link_text(script, tmp_path), host := Person(), tmp_path)
    assert host.text(stdout=True).count("***") == 2
    assert "hunter2".encode("utf-16-le").hex() not in host.text(stdout=True)


@pytest.mark.parametrize(
    ("command", "warns"),
    [
        ("ConvertFrom-SecureString", True),
        ("Export-Clixml s.xml", True),
        ("ConvertFrom-SecureString -Key (1..16)", False),
    ],
)
def test_a_workflow_is_warned_where_windows_would_have_encrypted(command, warns):
    result = run(f"workflow Main {{ InlineScript {{ {SECRET} | {command} }} }}")
    assert ("without encryption" in result.stderr) is warns
    assert run(f"{SECRET} | {command}").stderr == ""


def test_a_typed_password_is_hidden_and_then_masked(tmp_path):
    class Person(MemoryHost):
        def prompt(self, question, secret):
            return "hunter2" if secret else "ann"

    script = "$c = Get-Credential -Message Hi; $c.UserName; $c.Password.Length; $c.GetNetworkCredential().Password"
    attempt(link_text(script, tmp_path), host := Person(), tmp_path)
    assert host.text(stdout=True) == "ann\n7\n***\n"


def test_asking_nobody_for_a_credential_is_an_error():
    assert "no terminal" in run("Get-Credential ann").stderr


def test_passwords_are_not_shown_by_accident():
    result = run("[Net.NetworkCredential]::new('ann', 'hunter2'); ConvertTo-SecureString hunter2")
    assert "ann" in result.stdout
    assert "-AsPlainText" in result.stderr
    assert "hunter2" not in result.stdout + result.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_saved_credential_is_for_its_owner_alone(tmp_path):
    run(f"[pscredential]::new('ann', {SECRET}) | Export-Clixml c.xml", tmp_path)
    assert (tmp_path / "c.xml").stat().st_mode & 0o077 == 0


def test_powershell_reads_what_we_save(pwsh, tmp_path):
    saving = f"""
        $keyed = ConvertFrom-SecureString {SECRET} -Key (1..32)
        @{{ Who = [pscredential]::new('ann', {SECRET}); Keyed = $keyed }} | Export-Clixml c.xml
    """
    reading = f"""
        $saved = Import-Clixml '{tmp_path / "c.xml"}'
        $saved.Who.Password, (ConvertTo-SecureString $saved.Keyed -Key (1..32)) | ConvertFrom-SecureString -AsPlainText
    """
    run(saving, tmp_path)
    assert run_in_powershell(reading, pwsh).stdout == "pé\npé\n"


def test_a_certificate_signs_as_in_powershell(pwsh, tmp_path):
    write_identity(tmp_path, rsa.generate_private_key(65537, 2048))
    script = f"""
        using namespace System.Security.Cryptography
        using namespace System.Security.Cryptography.X509Certificates
        $certificate = [X509Certificate2]::new('{tmp_path / "identity.pfx"}', 'pw')
        $keys, $data = [RSACertificateExtensions], [byte[]](1, 2)
        $name, $padding = [HashAlgorithmName]::SHA256, [RSASignaturePadding]::Pkcs1
        $signature = $keys::GetRSAPrivateKey($certificate).SignData($data, $name, $padding)
        [Convert]::ToBase64String($signature); $certificate.SerialNumber
        $data, [byte[]]3 | % {{ $keys::GetRSAPublicKey($certificate).VerifyData($_, $signature, $name, $padding) }}
    """
    assert run(script).stdout == run_in_powershell(script, pwsh).stdout
