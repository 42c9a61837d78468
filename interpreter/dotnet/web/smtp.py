"""Writing a mail message out, and handing it to a server."""

from __future__ import annotations

import re
import smtplib
import socket
import ssl
from contextlib import suppress
from email import encoders, utils
from email.header import Header
from email.mime.base import MIMEBase
from email.mime.multipart import MIMEMultipart
from email.policy import compat32
from ipaddress import ip_address

from interpreter import ambient
from interpreter.dotnet.net.addresses import MailAddress
from interpreter.dotnet.text.encodings import CODE_PAGES, UTF8
from interpreter.dotnet.text.faults import bad_format
from interpreter.dotnet.web.attachments import ANY_BYTES, Attachment
from interpreter.dotnet.web.mail import MAIL, MailMessage, SmtpClient
from interpreter.dotnet.web.tls import tls_context
from interpreter.dotnet.web.waiting import Line, wait_for
from interpreter.errors import PSError, net_error, unsupported
from interpreter.host import Effect

_PRIORITIES = {"High": ("1", "urgent", "high"), "Low": ("5", "non-urgent", "low")}
_NOTIFY = {"OnSuccess": "SUCCESS", "OnFailure": "FAILURE", "Delay": "DELAY", "Never": "NEVER"}
_PLAIN = re.compile(r"[ -~]*")
_TOKEN = r"[\w.+-]+"


def _header(text: str) -> str | Header:
    """Anything but plain ASCII is encoded, so no text can start another header or pass for an encoded word."""
    is_plain = _PLAIN.fullmatch(text) and "=?" not in text and len(text) < 900
    return text if is_plain else Header(UTF8.decode(UTF8.encode(text)), "utf-8")


def _mailbox(address: MailAddress) -> str:
    if not address.user.isascii():
        raise unsupported(f"the address {address.address}, which has other letters than ASCII before the @")
    try:
        return f"{address.user}@{address.host.encode('idna').decode()}"
    except UnicodeError:
        raise bad_format(f"The address {address.address} has an invalid host name.") from None


def _addresses(addresses: list[MailAddress]) -> str:
    return ", ".join(utils.formataddr((re.sub(r"[\x00-\x1f]", " ", it.display_name), _mailbox(it))) for it in addresses)


def _part(media_type: str, content: bytes) -> MIMEBase:
    if not re.fullmatch(f"{_TOKEN}/{_TOKEN}", media_type, re.A):
        raise bad_format("The specified content type is invalid.")
    part = MIMEBase(*media_type.split("/"))
    part.set_payload(content)
    encoders.encode_base64(part)
    return part


def _token(text: str) -> str:
    if not re.fullmatch(_TOKEN, text, re.A):
        raise bad_format(f"'{text}' is not valid in an attachment's header.")
    return text


def _attached(attachment: Attachment) -> MIMEBase:
    part = _part(attachment.media_type or ANY_BYTES, attachment.content)
    if attachment.char_set:
        part.set_param("charset", _token(attachment.char_set))
    name = attachment.file_name or attachment.name
    spelled = name if _PLAIN.fullmatch(name) else ("utf-8", "", name)
    part.add_header("Content-Disposition", _token(attachment.disposition_type), filename=spelled)
    if attachment.content_id:
        part["Content-ID"] = _header(f"<{attachment.content_id}>")  # type: ignore[assignment]
    return part


def _compose(message: MailMessage, sender: MailAddress) -> bytes:
    encoding = message.body_encoding or UTF8
    whole = _part("text/html" if message.is_body_html else "text/plain", encoding.encode(message.body))
    whole.set_param("charset", CODE_PAGES[encoding.code_page].web_name)
    if message.attachments.items:
        whole = MIMEMultipart(_subparts=[whole, *map(_attached, message.attachments.items)])
    headers = [
        ("From", _addresses([sender])),
        ("To", _addresses(message.to.items)),
        ("Cc", _addresses(message.cc.items)),
        ("Reply-To", _addresses(message.reply_to_list.items)),
        ("Subject", _header(message.subject)),
        ("Date", utils.formatdate(localtime=True)),
        ("Message-ID", utils.make_msgid(domain=_mailbox(sender).rpartition("@")[2])),
        *zip(("X-Priority", "Priority", "Importance"), _PRIORITIES.get(message.priority.name, ())),
        *((name, _header(value)) for name, values in message.headers.entries.values() for value in values),
    ]
    for name, value in headers:
        if not re.fullmatch(r"[!-9;-~]+", name):
            raise bad_format("An invalid character was found in header name.")
        if value:
            whole[name] = value  # type: ignore[assignment]
    return whole.as_bytes(policy=compat32.clone(linesep="\r\n"))


class _Connection(smtplib.SMTP):
    def __init__(self, client: SmtpClient, line: Line) -> None:
        self.line = line
        super().__init__(client.host, client.port, local_hostname=socket.gethostname())

    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        connected = socket.create_connection((host, port))
        self.line.hold(connected)
        return connected


def _is_local(server: smtplib.SMTP) -> bool:
    return server.sock is not None and ip_address(server.sock.getpeername()[0]).is_loopback


def deliver(client: SmtpClient, message: MailMessage) -> None:
    recipients = [_mailbox(address) for parts in (message.to, message.bcc, message.cc) for address in parts.items]
    sender = message.sender
    if not (client.host and sender and recipients):
        absent = "The SMTP host" if not client.host else "A recipient" if sender else "A from address"
        raise net_error("System.InvalidOperationException", f"{absent} must be specified.")
    data, line = _compose(message, sender), Line()
    account = client.credentials if client.credentials and client.credentials.user_name else None
    context = tls_context() if client.enable_ssl or account else None
    wanted = message.delivery_notification_options.name.split(", ")
    notify = ",".join(_NOTIFY[name] for name in wanted if name in _NOTIFY)

    def converse() -> dict[str, tuple[int, bytes]]:
        server = _Connection(client, line)
        try:
            server.ehlo_or_helo_if_needed()
            secure = client.enable_ssl or (account is not None and server.has_extn("starttls"))
            if secure:
                server.starttls(context=context)
                server.ehlo_or_helo_if_needed()
            if account and server.has_extn("auth"):
                if not (secure or _is_local(server)):
                    raise smtplib.SMTPException("The server offers no TLS, so the password was not sent to it.")
                server.login(account.login, account.password)
            options = [f"NOTIFY={notify}"] if notify and server.has_extn("dsn") else []
            refused = server.sendmail(_mailbox(sender), recipients, data, rcpt_options=options)
            # The message is accepted. Waiting for a goodbye could only turn that into a failure, and a second sending.
            with suppress(OSError):
                server.putcmd("quit")
            return refused
        finally:
            server.close()

    if not ambient.session().permits(Effect.MAIL, ", ".join(recipients)):
        return
    try:
        refused = wait_for(converse, client.timeout / 1000 if client.timeout > 0 else None)
    except smtplib.SMTPRecipientsRefused as error:
        raise _refusal(error.recipients, "It was sent to nobody.") from None
    except (OSError, ValueError, OverflowError) as error:
        raise _failure("SmtpException", f"{_reason(error)} ({client.host}:{client.port})") from None
    finally:
        line.cut()
    if refused:
        raise _refusal(refused, "It was sent to the other recipients.")


def _reason(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        return f"The server response was: {error.smtp_code} {_text(error.smtp_error)}"
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"The server's certificate is not trusted: {error.verify_message}"
    if isinstance(error, smtplib.SMTPNotSupportedError):
        return "Server does not support secure connections."
    if isinstance(error, UnicodeEncodeError):
        return "The user name and the password must be ASCII."
    if isinstance(error, TimeoutError):
        return "The operation has timed out."
    return getattr(error, "strerror", None) or str(error)


def _text(reply: bytes | str) -> str:
    return reply if isinstance(reply, str) else reply.decode(errors="replace")


def _refusal(refused: dict[str, tuple[int, bytes]], outcome: str) -> PSError:
    replies = "; ".join(f"{address}: {code} {_text(reply)}" for address, (code, reply) in refused.items())
    return _failure(
        "SmtpFailedRecipientException", f"Mailbox unavailable. The server response was: {replies}. {outcome}"
    )


def _failure(kind: str, message: str) -> PSError:
    return net_error(f"{MAIL}.{kind}", message, "SmtpException", category="InvalidOperation")
