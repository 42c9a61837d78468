"""Reading a request's body, within limits."""

from __future__ import annotations

from contextlib import suppress

import anyio
from python_multipart.multipart import parse_options_header
from starlette.datastructures import FormData
from starlette.formparsers import MultiPartException
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message

from grammar.decoding import decode
from smaflow.web.problems import Problem

_SLOWEST_SECONDS = 60


async def read_body(request: Request, most_bytes: int) -> bytes:
    too_large = Problem(413, f"This request's body may have at most {most_bytes:,} bytes.")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    if request.headers.get("content-encoding", "identity").lower() != "identity":
        raise Problem(415, "A compressed body is not supported. Send it as it is.")
    body = bytearray()
    try:
        with anyio.fail_after(_SLOWEST_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > most_bytes:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise Problem(408, "The request's body did not arrive.") from None
    return bytes(body)


def text_of(request: Request, body: bytes) -> str:
    """In the character set that it names, if that fits. Otherwise it is read as a file would be."""
    charset = parse_options_header(request.headers.get("content-type"))[1].get(b"charset", b"")
    if charset.lower().startswith((b"utf-", b"iso-", b"windows-")):
        with suppress(LookupError, ValueError):
            return body.decode(charset.decode()).removeprefix("\ufeff")
    return decode(body)


async def parse_form(request: Request, body: bytes) -> FormData:
    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    try:
        form = await Request(request.scope, receive).form(max_files=100, max_fields=2_000, max_part_size=len(body) + 1)
    except (MultiPartException, ValueError, LookupError) as error:
        raise Problem(400, f"The form cannot be read: {getattr(error, 'message', error)}") from None
    if any(isinstance(value, str) and "\0" in value for _, value in form.multi_items()):
        raise Problem(400, "A field of the form holds a NUL character.")
    return form
