"""Types by the module that declares them."""

TYPES: dict[str, tuple[str, ...]] = {
    "addresses": ("System.Net.IPAddress", "System.Net.Mail.MailAddress", "System.Net.Sockets.AddressFamily"),
    "networks": ("System.Net.IPEndPoint", "System.Net.IPNetwork", "System.Net.NetworkInformation.PhysicalAddress"),
    "uri_builders": ("System.UriBuilder",),
    "uris": ("System.Uri", "System.UriHostNameType", "System.UriKind", "System.UriPartial"),
    "web_text": (
        "System.Collections.Specialized.NameValueCollection",
        "System.Net.WebUtility",
        "System.Security.SecurityElement",
        "System.Web.HttpUtility",
        "System.Web.HttpUtility+HttpQSCollection",
    ),
}
