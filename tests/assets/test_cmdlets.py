import pytest
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, Encoding, PrivateFormat

from interpreter.host import Stream
from runtime.assets.certificates import WrongPassword, read_certificate
from runtime.errors import Refused
from tests.assets.support import add_one_of_each, key_and_certificate, pfx, run, thumbprint, tools

SECURE = "(ConvertTo-SecureString '{}' -AsPlainText -Force)".format


def test_credentials(sma):
    done = run(
        sma,
        f"""$made = Set-SmaCredential -Name Admin -Value ([pscredential]::new('CORP\\ada', {SECURE("hunter2")})) `
            -Description Root -WebServiceEndpoint https://localhost
        'hunter2'
        'admin' | Get-SmaCredential | % {{ $_.Name; $_.UserName; $_.Description }}
        (Get-SmaCredential).CredentialID -eq $made.CredentialID
        (Get-AutomationPSCredential Admin).GetNetworkCredential() | % {{ $_.Domain; $_.Password.Length }}
        Remove-SmaCredential -Name Admin -WhatIf; @(Get-SmaCredential).Count
        Get-SmaCredential | Remove-SmaCredential; @(Get-SmaCredential).Count""",
    )
    assert done.lines == ["***", "Admin", "CORP\\ada", "Root", "True", "CORP", "7", "1", "0"]


def test_certificates(sma):
    (sma.folder / "a.pfx").write_bytes(pfx())
    done = run(
        sma,
        f"""$made = Set-SmaCertificate -Name Signer -Path .\\a.pfx -Password {SECURE("pfx-secret")}
        $made.Thumbprint; $made.ExpiryTime.ToUniversalTime().Year
        $it = Get-AutomationCertificate -Name signer
        $it.GetType().Name; $it.Thumbprint; $it.HasPrivateKey
        [IO.File]::WriteAllBytes("$PWD/a.cer", $it.Export('Cert'))
        (Set-SmaCertificate -Name Signer -Path a.cer).CertificateID -eq $made.CertificateID
        (Get-AutomationCertificate Signer).HasPrivateKey
        Set-SmaCertificate -Name Other -Path a.pfx -Password {SECURE("wrong-one")}
        Remove-SmaCertificate -Name Signer; @(Get-SmaCertificate).Count""",
        errors=True,
    )
    assert done.lines == [thumbprint(), "2090", "X509Certificate2", thumbprint(), "True", "True", "False", "0"]
    assert "Check its password" in done.errors


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_a_pem_file_keeps_its_key(encoding):
    key, certificate = key_and_certificate()
    text = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, BestAvailableEncryption(b"pw"))
    data = (text + certificate.public_bytes(Encoding.PEM)).decode().replace("\n", "\r\n").encode(encoding)
    assert read_certificate(data, "pw") == read_certificate(pfx(), "pfx-secret")
    with pytest.raises(WrongPassword):
        read_certificate(data)
    with pytest.raises(Refused, match="not a certificate"):
        read_certificate(b"")


def test_connections(sma):
    add_one_of_each(sma.installation)
    done = run(
        sma,
        f"""(Get-SmaConnectionType).Name -join ' '
        (Get-SmaConnectionField -ConnectionTypeName Mail | ? IsEncrypted).Name
        $null = New-SmaConnection -Name Backup -ConnectionTypeName mail `
            -ConnectionFieldValues @{{ server = 'b'; Port = '26' }}
        $null -eq (Set-SmaConnectionFieldValue -ConnectionName Backup -ConnectionFieldName key `
            -Value {SECURE("opensesame")}).Value
        (Get-SmaConnection -ConnectionTypeName Mail).Name -join ' '
        @(Get-SmaConnection -ConnectionTypeName Azure).Count
        (Get-SmaConnection -ConnectionName Backup).ConnectionFieldValues.Value -join '|'
        $it = Get-AutomationConnection Backup
        $it.GetType().Name; $it.Port + 1; $it.Key.Length; $it.Key
        $null -eq (Get-AutomationConnection Backup -DoNotDecrypt).Key
        Get-SmaConnection -Name Backup | Remove-SmaConnection; (Get-SmaConnection).Name""",
    )
    types = "Azure AzureClassicCertificate AzureServicePrincipal Mail"
    assert done.lines == [
        types,
        "Key",
        "True",
        "Backup Relay",
        "0",
        "b|26|",
        "Hashtable",
        "27",
        "10",
        "***",
        "True",
        "Relay",
    ]
    assert "no value yet for Key" in done.texts[Stream.WARNING]


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("Server", SECURE("abcdef"), "not encrypted"),
        ("Server", "@(1, 2)", "no collection"),
        ("Sever", "1", "It has: Server"),
    ],
)
def test_a_field_refuses_what_it_cannot_hold(sma, field, value, message):
    add_one_of_each(sma.installation)
    script = f"Set-SmaConnectionFieldValue -ConnectionName Relay -ConnectionFieldName {field} -Value {value}"
    done = run(sma, f"{script}; (Get-AutomationConnection Relay).Server", errors=True)
    assert (done.lines, message in done.errors) == (["smtp"], True)


def test_modules(sma):
    (sma.folder / "Tools.zip").write_bytes(tools())
    (sma.folder / "Next.zip").write_bytes(tools("two"))
    done = run(
        sma,
        """$null -eq (Get-Command Get-Edition -ErrorAction Ignore)
        $it = Import-SmaModule -Path Tools.zip
        $it.ModuleName; $it.ModuleVersion; $it.Activities | % { "$($_.ModuleName) $($_.Name) $($_.Description)" }
        Get-Edition; (Get-Item env:PSModulePath).Value -eq $env:PSModulePath
        (Import-SmaModule -Path Tools.zip).Version; (Import-SmaModule -ModulePath Next.zip).Version
        ($it.ModuleID | Get-SmaModule).ModuleName; (Get-SmaModule -Name tools).Description
        Get-SmaModule | Remove-SmaModule
        Remove-SmaModule -Id (Import-SmaModule -Path Tools.zip).ModuleID
        'Tools' | % { $null = Import-SmaModule -Path Tools.zip; $_ } | Remove-SmaModule
        @(Get-SmaModule).Count; @(Get-Module -ListAvailable Tools).Count""",
    )
    first = ["True", "Tools", "1.2", "Tools Get-Edition Tells the edition.", "edition one", "True"]
    assert done.lines == [*first, "1", "2", "Tools", "Handy", "0", "0"]


def test_do_not_decrypt_withholds_only_a_secret(sma):
    done = run(
        sma,
        """$null = Set-SmaVariable -Name Open -Value 1; $null = Set-SmaVariable -Name Shut -Value abc -Encrypted
        Get-AutomationVariable Open -DoNotDecrypt; $null -eq (Get-AutomationVariable Shut -DoNotDecrypt)""",
    )
    assert done.lines == ["1", "True"]


@pytest.mark.parametrize("kind", ["PSCredential", "Connection", "Certificate"])
def test_a_missing_asset_is_null_and_an_error_that_does_not_end_the_runbook(sma, kind):
    done = run(
        sma,
        f"""workflow Main {{
            $it = Get-Automation{kind} -Name Absent
            if ($it -eq $null) {{ 'noticed' }}
            try {{ Get-Automation{kind} Absent -ErrorAction Stop }} catch {{ 'caught' }}
        }}""",
        errors=True,
    )
    assert done.lines == ["noticed", "caught"]
    assert done.errors.count("asset named 'Absent'") == 1


def test_no_listing_holds_a_secret(sma):
    add_one_of_each(sma.installation)
    listing = "Get-SmaCredential; Get-SmaCertificate; Get-SmaConnection; Get-SmaConnectionType; Get-SmaModule"
    text = "".join(run(sma, f"& {{ {listing} }} | ConvertTo-Json -Depth 5").lines)
    assert "smtp" in text
    assert not any(secret in text for secret in ("hunter2", "swordfish", "***"))
