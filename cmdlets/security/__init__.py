"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "certificates": ("Get-PfxCertificate",),
    "credentials": ("ConvertFrom-SecureString", "ConvertTo-SecureString", "Get-Credential"),
}

ALIASES: dict[str, str] = {}
