"""From -Body and -Form to the bytes of a request, and from a response's bytes to objects."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from interpreter.conversion import net_string, to_str
from interpreter.dotnet import core
from interpreter.dotnet.data.markup import Markup, outer_xml
from interpreter.dotnet.data.nodes import Document, Node
from interpreter.dotnet.data.reading import declaration_fields, load_document
from interpreter.dotnet.io.streams import Stream
from interpreter.dotnet.net.web_text import url_encode
from interpreter.dotnet.text.encodings import UTF8, Encoding
from interpreter.dotnet.types import type_of
from interpreter.dotnet.web.messages import Response, charset_of
from interpreter.dotnet.web.requests import Request, multipart
from interpreter.errors import PSError
from interpreter.json_text import nests_within, parse_json
from interpreter.members import get_member
from interpreter.values.base import each
from interpreter.values.objects import PSObject
from interpreter.values.tables import Hashtable

_MAX_SHOWN_DEPTH = 64


def set_body(request: Request, body: Any) -> None:
    if isinstance(body, Hashtable):
        body = "&".join(f"{url_encode(to_str(name))}={url_encode(net_string(value))}" for name, value in body.items())
        if request.method == "GET":
            query = "&".join(filter(None, [request.url.query.decode(), body.replace("%7E", "~")]))
            request.url = request.url.copy_with(query=query.encode() or None)
            return
    if isinstance(body, Stream):
        request.body = body.read_bytes()
    elif type_of(body) is core.BYTE.array():
        request.body = bytes(body)
    elif isinstance(body, Node):
        request.body = (_declared_encoding(body) or UTF8).encode(outer_xml(body))
    else:
        encoding = charset_of(request.headers.get("Content-Type", "")) or UTF8
        request.body = encoding.encode("" if type(body) is PSObject else to_str(body))


def _declared_encoding(node: Node) -> Encoding | None:
    declaration = node.first("XmlDeclaration") if isinstance(node, Document) else None
    return Encoding.find(declaration_fields(declaration.text())[1]) if declaration else None


def set_form(request: Request, form: Hashtable) -> None:
    parts = [(to_str(name), _form_part(item)) for name, value in form.items() for item in each(value)]
    request.headers["Content-Type"], request.body = multipart(parts)


def _form_part(value: Any) -> tuple[str | None, bytes, str]:
    if value is None or type_of(value).name != "System.IO.FileInfo":
        return None, UTF8.encode(to_str(value)), "text/plain; charset=utf-8"
    from interpreter import ambient
    from interpreter.paths import resolve_path
    from interpreter.text_files import read_blocks

    path = resolve_path(ambient.session(), get_member(value, "FullName"))
    return get_member(value, "Name"), b"".join(read_blocks(path)), "application/octet-stream"


def _as_xml(text: str) -> Document | None:
    try:
        return load_document(Document(), text) if text.lstrip().startswith("<") else None
    except PSError:
        return None


def _feed_items(root: Node) -> Iterator[Node]:
    """Those inside another, as OData's `$expand` gives, stay there."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.kind == "Element" and node.name.lower() in ("item", "entry"):
            yield node
        else:
            waiting.extend(reversed(node.children))


def objects_of(response: Response, null_is_text: bool) -> Iterator[Any]:
    """JSON's value, the items of a feed, an XML document, or else the text."""
    text = response.text()
    document = _as_xml(text)
    if document is not None:
        root = document.first("Element")
        yield from _feed_items(root) if root is not None and root.name.lower() in ("rss", "feed") else [document]
        return
    try:
        value = parse_json(text)
    except PSError as error:
        if error.fatal:
            raise
        value = text
    yield text if value is None and (null_is_text or text.strip() not in ("null", "undefined")) else value


def error_details(response: Response, lays_out: bool) -> str | None:
    """The content of a failed response, for ErrorDetails."""
    text = response.text()
    if response.media_type.endswith("json") and nests_within(text, _MAX_SHOWN_DEPTH):
        import msgspec

        try:
            return "\n" + msgspec.json.format(text, indent=2) if lays_out else text
        except msgspec.DecodeError:
            pass
    if lays_out and response.media_type.endswith(("application/xml", "+xml")) and (document := _as_xml(text)):
        markup = Markup("  ")
        markup.node(document)
        return "\n" + markup.take()
    return re.sub(r"<[^<>]*>", "", text) or None
