"""Types by the module that declares them."""

TYPES: dict[str, tuple[str, ...]] = {
    "credentials": (
        "System.Security.SecureString",
        "System.Management.Automation.PSCredential",
        "System.Net.ICredentials",
        "System.Net.NetworkCredential",
    ),
}
