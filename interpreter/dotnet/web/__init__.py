"""Types by the module that declares them."""


def _in(namespace: str, names: str) -> tuple[str, ...]:
    return tuple(f"{namespace}.{name}" for name in names.split())


_COMMANDS = "Microsoft.PowerShell.Commands"

TYPES: dict[str, tuple[str, ...]] = {
    "attachments": _in("System.Net", "Mail.Attachment Mime.ContentType Mime.ContentDisposition"),
    "client": ("System.Net.WebClient",),
    "failures": (
        *_in("System.Net", "WebException WebExceptionStatus Http.HttpRequestException"),
        f"{_COMMANDS}.HttpResponseException",
    ),
    "web_requests": _in("System.Net", "WebRequest HttpWebRequest"),
    "hosts": _in("System.Net", "Dns IPHostEntry"),
    "mail": _in(
        "System.Net.Mail",
        "MailMessage MailAddressCollection AttachmentCollection SmtpClient MailPriority "
        "DeliveryNotificationOptions SmtpFailedRecipientException",
    ),
    "messages": (
        *_in("System.Net", "HttpStatusCode HttpRequestHeader WebHeaderCollection Http.HttpResponseMessage"),
        *_in("System.Net.Http", "HttpContent Headers.HttpResponseHeaders CompletedRead"),
        f"{_COMMANDS}.WebRequestMethod",
    ),
    "pages": _in(_COMMANDS, "WebResponseObject BasicHtmlWebResponseObject"),
    "service_points": _in("System.Net", "ServicePointManager SecurityProtocolType CredentialCache"),
    "sessions": (*_in("System.Net", "Cookie CookieCollection CookieContainer"), f"{_COMMANDS}.WebRequestSession"),
}
