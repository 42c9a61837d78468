"""MailMessage, its parts, and SmtpClient."""

from __future__ import annotations

import re
from typing import Any

from interpreter.conversion import convert, to_str
from interpreter.dotnet import core
from interpreter.dotnet.fields import readable, settable
from interpreter.dotnet.names import require_type
from interpreter.dotnet.net.addresses import MailAddress
from interpreter.dotnet.net.web_text import NAME_VALUES, NameValues
from interpreter.dotnet.security.credentials import NETWORK_CREDENTIAL, NetworkCredential
from interpreter.dotnet.text.encodings import ENCODING, Encoding
from interpreter.dotnet.text.faults import bad_argument, required
from interpreter.dotnet.types import NetType, define_type
from interpreter.dotnet.web.attachments import Attachment, dispose
from interpreter.values.arrays import Array
from interpreter.values.base import Tracked
from interpreter.values.enums import define_enum

MAIL = "System.Net.Mail"
PRIORITY = define_enum(f"{MAIL}.MailPriority", "Normal Low High")
NOTIFICATIONS = define_enum(
    f"{MAIL}.DeliveryNotificationOptions",
    {"None": 0, "OnSuccess": 1, "OnFailure": 2, "Delay": 4, "Never": 1 << 27},
    flags=True,
)

_ADDRESS_IN_LIST = re.compile(r'(?:"(?:[^"\\]|\\.)*+"|[^,])++')


def read_addresses(text: str) -> list[MailAddress]:
    return [MailAddress(part) for part in _ADDRESS_IN_LIST.findall(text) or [text]]


class Parts(Tracked):
    """A message's addresses of one kind, or its attachments."""

    saved = ("net_type", "items")

    def __init__(self, net_type: NetType) -> None:
        self.net_type = net_type
        self.items = Array()

    def elements(self) -> Array:
        return self.items

    def to_string(self) -> str:
        return ", ".join(item.to_string() for item in self.items)


class MailMessage(Tracked):
    saved = (
        *("sender", "to", "cc", "bcc", "reply_to_list", "attachments", "headers", "subject", "body", "is_body_html"),
        *("priority", "delivery_notification_options", "body_encoding", "subject_encoding"),
    )

    def __init__(self) -> None:
        self.sender: MailAddress | None = None
        self.to, self.cc, self.bcc, self.reply_to_list = (Parts(ADDRESSES) for _ in range(4))
        self.attachments = Parts(ATTACHMENTS)
        self.headers = NameValues(NAME_VALUES)
        self.subject = self.body = ""
        self.is_body_html = False
        self.priority = PRIORITY["Normal"]
        self.delivery_notification_options = NOTIFICATIONS["None"]
        self.body_encoding: Encoding | None = None
        self.subject_encoding: Encoding | None = None


class SmtpClient(Tracked):
    saved = ("host", "port", "enable_ssl", "credentials", "use_default_credentials", "timeout")

    def __init__(self, host: str = "", port: int = 0) -> None:
        self.host = host
        self.port = port or 25
        self.enable_ssl = self.use_default_credentials = False
        self.credentials: NetworkCredential | None = None
        self.timeout = 100_000


ADDRESSES = define_type(f"{MAIL}.MailAddressCollection", Parts, interfaces=(core.ICOLLECTION,))
ATTACHMENTS = define_type(f"{MAIL}.AttachmentCollection", interfaces=(core.ICOLLECTION,))
MESSAGE = define_type(f"{MAIL}.MailMessage", MailMessage, interfaces=(core.IDISPOSABLE,))
CLIENT = define_type(f"{MAIL}.SmtpClient", SmtpClient, interfaces=(core.IDISPOSABLE,))
define_type(f"{MAIL}.SmtpFailedRecipientException", base=require_type(f"{MAIL}.SmtpException")).lacks("FailedRecipient")

MESSAGE.prop("From")(lambda message: message.sender)
readable(MESSAGE, "ReplyToList To Bcc CC Headers Attachments Subject")
settable(MESSAGE, Priority=PRIORITY, DeliveryNotificationOptions=NOTIFICATIONS, Body=core.STRING)
settable(MESSAGE, IsBodyHtml=core.BOOLEAN, BodyEncoding=ENCODING, SubjectEncoding=ENCODING)
MESSAGE.lacks("Sender ReplyTo HeadersEncoding BodyTransferEncoding AlternateViews")

settable(CLIENT, Host=core.STRING, Port=core.INT32, UseDefaultCredentials=core.BOOLEAN)
settable(CLIENT, Credentials=NETWORK_CREDENTIAL, Timeout=core.INT32, EnableSsl=core.BOOLEAN)
CLIENT.lacks(
    "ServicePoint DeliveryMethod DeliveryFormat PickupDirectoryLocation ClientCertificates TargetName SendAsync"
)


def clear(parts: Parts) -> None:
    parts.items.clear()


def part_at(parts: Parts, index: int) -> Any:
    return parts.items[index] if -len(parts.items) <= index < len(parts.items) else None


for _type in (ADDRESSES, ATTACHMENTS):
    _type.prop("Count")(lambda parts: len(parts.items))
    _type.method("Clear")(clear)
    _type.method("get_Item")(part_at)
for _type in (ATTACHMENTS, MESSAGE, CLIENT):
    _type.method("Dispose")(dispose)


@ADDRESSES.method("Add")
def add_addresses(parts: Parts, address: Any) -> None:
    parts.items.extend([address] if isinstance(address, MailAddress) else read_addresses(to_str(address)))


@ATTACHMENTS.method("Add")
def add_attachment(parts: Parts, attachment: Any) -> None:
    parts.items.append(attachment if isinstance(attachment, Attachment) else Attachment.of_file(to_str(attachment)))


@MESSAGE.setter("From")
def set_sender(message: MailMessage, sender: Any) -> None:
    message.sender = convert(required(sender, "value"), MailAddress.net_type)


@MESSAGE.setter("Subject")
def set_subject(message: MailMessage, subject: str) -> None:
    if re.search(r"[\r\n]", subject):
        raise bad_argument("The specified string is not in the form required for a subject.")
    message.subject = subject


MESSAGE.constructor(lambda _: MailMessage())


@MESSAGE.constructor
def new_message(_: NetType, sender: Any, to: Any, subject: str = "", body: str = "") -> MailMessage:
    message = MailMessage()
    set_sender(message, sender)
    add_addresses(message.to, to)
    set_subject(message, subject)
    message.body = body
    return message


@CLIENT.constructor
def new_client(_: NetType, host: str = "", port: int = 0) -> SmtpClient:
    return SmtpClient(host, port)


@CLIENT.method("Send")
def send(client: SmtpClient, message: MailMessage) -> None:
    from interpreter.dotnet.web.smtp import deliver

    deliver(client, required(message, "message"))


@CLIENT.method("Send")
def send_text(client: SmtpClient, sender: str, to: str, subject: str, body: str) -> None:
    send(client, new_message(MESSAGE, sender, to, subject, body))
