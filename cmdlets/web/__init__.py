"""Commands by the module that declares them."""

COMMANDS: dict[str, tuple[str, ...]] = {
    "mail": ("Send-MailMessage",),
    "requests": ("Invoke-RestMethod", "Invoke-WebRequest"),
}

ALIASES: dict[str, str] = {"irm": "Invoke-RestMethod", "iwr": "Invoke-WebRequest"}
