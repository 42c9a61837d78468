"""Send-MailMessage."""

from __future__ import annotations

from typing import Annotated, Any

from interpreter.commands.declaring import Call, Param, Sink, cmdlet
from interpreter.conversion import to_str
from interpreter.dotnet.security.credentials import PSCredential
from interpreter.dotnet.text.encodings import Encoding
from interpreter.dotnet.web import mail
from interpreter.dotnet.web.mail import NOTIFICATIONS, PRIORITY, MailMessage, SmtpClient
from interpreter.errors import PSError, net_error
from interpreter.members import find_property
from interpreter.text_files import FileEncoding
from interpreter.values.base import each
from interpreter.values.enums import EnumValue

_ATTACHMENTS = Param(name="Attachments", aliases="PsPath")


@cmdlet("Send-MailMessage", input=_ATTACHMENTS, error_source="Microsoft.PowerShell.Commands.SendMailMessage")
def send_mail_message(
    call: Call,
    *,
    to: Annotated[list[str], Param(position=0)],
    from_: str,
    subject: Annotated[str, Param(position=1, aliases="sub")] = "",
    body: Annotated[str, Param(position=2)] = "",
    smtp_server: Annotated[str, Param(position=3, aliases="ComputerName")] = "",
    cc: list[str] | None = None,
    bcc: list[str] | None = None,
    reply_to: list[str] | None = None,
    body_as_html: Annotated[bool, Param(aliases="BAH")] = False,
    encoding: Annotated[FileEncoding | None, Param(aliases="BE")] = None,
    delivery_notification_option: Annotated[EnumValue, NOTIFICATIONS, Param(aliases="DNO")] = NOTIFICATIONS["None"],
    priority: Annotated[EnumValue, PRIORITY] = PRIORITY["Normal"],
    credential: PSCredential | None = None,
    use_ssl: bool = False,
    port: Annotated[int, Param(limits=(0, 65535))] = 0,
) -> Sink:
    """Sends one mail message, with any piped files attached."""
    message = MailMessage()
    client = SmtpClient(smtp_server or to_str(call.scope["psemailserver"]), port)

    def begin() -> None:
        if not client.host:
            text = (
                "The email cannot be sent because no SMTP server was specified. You must specify an SMTP server by "
                "using either the SmtpServer parameter or the $PSEmailServer variable."
            )
            raise net_error("System.InvalidOperationException", text, "MissingSmtpServer", category="InvalidArgument")
        client.enable_ssl, client.credentials = use_ssl, credential.network() if credential else None
        try:
            mail.set_sender(message, from_)
        except PSError as error:
            raise _bad_address(error) from None
        for parts, given in ((message.to, to), (message.cc, cc), (message.bcc, bcc), (message.reply_to_list, reply_to)):
            for address in given or ():
                try:
                    mail.add_addresses(parts, address)
                except PSError as error:
                    call.error(_bad_address(error))
        mail.set_subject(message, subject)
        message.body, message.is_body_html = body, body_as_html
        message.body_encoding = Encoding.find(encoding.codec) if encoding else None
        message.priority, message.delivery_notification_options = priority, delivery_notification_option

    def attach(files: Any) -> None:
        for file in filter(None, each(files)):
            mail.add_attachment(message.attachments, find_property(file, "FullName") or file)

    def end() -> None:
        try:
            mail.send(client, message)
        except PSError as error:
            call.error(error)

    return Sink(attach, end, begin=begin)


def _bad_address(error: PSError) -> PSError:
    exception = error.record.exception
    while exception.inner:
        exception = exception.inner
    return net_error("System.FormatException", exception.message, "FormatException", category="InvalidType")
