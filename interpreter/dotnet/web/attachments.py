"""A mail's Attachment, and the two headers through which a script describes it."""

from __future__ import annotations

import os
from email.message import Message

from interpreter import ambient
from interpreter.dotnet import core
from interpreter.dotnet.fields import settable
from interpreter.dotnet.io.streams import Stream
from interpreter.dotnet.text.encodings import CODE_PAGES, UTF8, Encoding
from interpreter.dotnet.text.faults import required
from interpreter.dotnet.types import NetType, define_type
from interpreter.members import call_static
from interpreter.paths import resolve_path
from interpreter.text_files import read_blocks
from interpreter.values.base import Tracked

ANY_BYTES = "application/octet-stream"


class Attachment(Tracked):
    saved = ("name", "content", "media_type", "content_id", "char_set", "disposition_type", "file_name")
    char_set: str | None = None
    disposition_type = "attachment"
    file_name: str | None = None

    def __init__(self, name: str, content: bytes, media_type: str = "") -> None:
        self.name = name
        self.content = content
        self.media_type = media_type
        self.content_id = ""

    @classmethod
    def of_file(cls, path_text: str, media_type: str = "") -> Attachment:
        path = resolve_path(ambient.session(), path_text)
        return cls(os.path.basename(path), b"".join(read_blocks(path)), media_type)


class _Header(Tracked):
    """Its properties are the attachment's."""

    saved = ("owner",)

    def __init__(self, owner: Attachment) -> None:
        self.owner = owner


def _header_text(value: str, **parameters: str | None) -> str:
    return "; ".join([value, *(f"{key}={text}" for key, text in parameters.items() if text)])


class ContentType(_Header):
    def to_string(self) -> str:
        return _header_text(self.owner.media_type or ANY_BYTES, charset=self.owner.char_set, name=self.owner.name)

    def describe(self, attachment: Attachment) -> Attachment:
        attachment.media_type, attachment.char_set = self.owner.media_type, self.owner.char_set
        attachment.name = self.owner.name or attachment.name
        return attachment


class ContentDisposition(_Header):
    def to_string(self) -> str:
        return _header_text(self.owner.disposition_type, filename=self.owner.file_name)


ATTACHMENT = define_type("System.Net.Mail.Attachment", Attachment, interfaces=(core.IDISPOSABLE,))
CONTENT_TYPE = define_type("System.Net.Mime.ContentType", ContentType)
DISPOSITION = define_type("System.Net.Mime.ContentDisposition", ContentDisposition)

settable(ATTACHMENT, Name=core.STRING, ContentId=core.STRING)
ATTACHMENT.prop("ContentDisposition")(lambda it: ContentDisposition(it))
ATTACHMENT.prop("ContentType")(lambda it: ContentType(it))
ATTACHMENT.lacks("NameEncoding ContentStream TransferEncoding")
CONTENT_TYPE.lacks("Boundary Parameters")
DISPOSITION.lacks("Parameters CreationDate ModificationDate ReadDate Size")


@ATTACHMENT.method("Dispose")
def dispose(_: object) -> None:
    """Nothing is held open."""


def _declare_field(header: NetType, name: str, attribute: str, default: str | None = None) -> None:
    header.prop(name)(lambda it: getattr(it.owner, attribute) or default)

    @header.setter(name)
    def assign(it: _Header, value: str) -> None:
        setattr(it.owner, attribute, value)
        it.owner.touch()


_declare_field(CONTENT_TYPE, "CharSet", "char_set")
_declare_field(CONTENT_TYPE, "MediaType", "media_type", ANY_BYTES)
_declare_field(CONTENT_TYPE, "Name", "name")
_declare_field(DISPOSITION, "DispositionType", "disposition_type")
_declare_field(DISPOSITION, "FileName", "file_name")
DISPOSITION.prop("Inline")(lambda it: it.owner.disposition_type == "inline")


@DISPOSITION.setter("Inline")
def set_inline(header: ContentDisposition, inline: bool) -> None:
    header.owner.disposition_type = "inline" if inline else "attachment"
    header.owner.touch()


@CONTENT_TYPE.constructor
def new_content_type(_: NetType, text: str = ANY_BYTES) -> ContentType:
    parsed = Message()
    parsed["Content-Type"] = text
    owner = Attachment(parsed.get_filename(""), b"", text.partition(";")[0].strip())
    owner.char_set = parsed.get_content_charset()
    return ContentType(owner)


@ATTACHMENT.constructor
def attach_file(_: NetType, path: str, media_type: str = "") -> Attachment:
    return Attachment.of_file(path, media_type)


@ATTACHMENT.constructor
def attach_described_file(_: NetType, path: str, content_type: ContentType) -> Attachment:
    return required(content_type, "contentType").describe(Attachment.of_file(path))


@ATTACHMENT.constructor
def attach_stream(_: NetType, stream: Stream, name: str, media_type: str = "") -> Attachment:
    return Attachment(name, required(stream, "contentStream").read_bytes(), media_type)


@ATTACHMENT.constructor
def attach_described_stream(_: NetType, stream: Stream, content_type: ContentType) -> Attachment:
    return required(content_type, "contentType").describe(attach_stream(_, stream, ""))


@ATTACHMENT.method("CreateAttachmentFromString", static=True)
def attach_text(text: str, name: str, encoding: Encoding | None = None, media_type: str = "") -> Attachment:
    encoding = encoding or UTF8
    attachment = Attachment(name, encoding.encode(text), media_type or "text/plain")
    attachment.char_set = CODE_PAGES[encoding.code_page].web_name
    return attachment


@ATTACHMENT.method("CreateAttachmentFromString", static=True)
def attach_described_text(text: str, content_type: ContentType) -> Attachment:
    wanted = required(content_type, "contentType").owner.char_set
    attachment = attach_text(text, "", call_static(Encoding.net_type, "GetEncoding", [wanted]) if wanted else None)
    char_set = attachment.char_set
    content_type.describe(attachment).char_set = char_set
    return attachment
