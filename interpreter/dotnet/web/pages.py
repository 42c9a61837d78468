"""What Invoke-WebRequest writes."""

from __future__ import annotations

import re
from urllib.parse import urljoin

from interpreter import utf16
from interpreter.dotnet.collections.dictionaries import DICTIONARY, Dictionary
from interpreter.dotnet.core import STRING
from interpreter.dotnet.io.streams import MemoryStream
from interpreter.dotnet.types import define_type
from interpreter.dotnet.web.messages import Response
from interpreter.formatting.views import Column, ListView, add_views
from interpreter.values.arrays import Array, byte_array
from interpreter.values.base import Tracked
from interpreter.values.objects import PSObject
from interpreter.values.scalars import Int64

_TEXTUAL = re.compile(r"^text/|\+xml$|^application/(json|(x-)?javascript|xml(-dtd|-external-parsed-entity)?)$")
_ATTRIBUTE = re.compile(r"""([^\s"'<>/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+)))?""")
_LINK = re.compile(r"""<([^<>]*)>[^,<]*?;\s*rel\s*=\s*"?([^";,]+)""", re.I)
_SHOWN = 200


class Page(Tracked):
    saved = ("net_type", "response", "headers", "out_file")

    def __init__(self, response: Response, out_file: str | None = None) -> None:
        self.net_type = TEXT_PAGE if _TEXTUAL.search(response.media_type) else PAGE
        self.response = response
        self.headers = response.headers.as_dictionary()
        self.out_file = out_file

    def to_string(self) -> str:
        if self.net_type is TEXT_PAGE:
            return self.response.text()
        return re.sub(r"[^\s -~]", ".", self.response.content.decode("latin-1"), flags=re.A)

    def raw_content(self) -> str:
        return self.response.head() + self.to_string()

    def tags(self, name: str) -> Array:
        text = self.response.text()
        found = Array()
        for tag in re.finditer(rf"""<{name}(\s(?:[^<>"']|"[^"<]*"|'[^'<]*')*+)>""", text, re.I):
            end = _link_end(text, tag.end()) if name == "a" else tag.end()
            pairs = [(part[1], part[2] or part[3] or part[4]) for part in _ATTRIBUTE.finditer(tag[1])]
            found.append(PSObject.of([("outerHTML", text[tag.start() : end]), ("tagName", name.upper()), *pairs]))
        return found


def _link_end(text: str, start: int) -> int:
    following = re.compile(r"(</a\s*>)|<a\s", re.I).search(text, start)
    return following.end() if following and following[1] else start


def relation_links(response: Response) -> Dictionary:
    links = _LINK.findall(response.headers.get("Link"))
    table = Dictionary((relation, urljoin(response.url, address)) for address, relation in links)
    table.net_type = DICTIONARY.of_arguments(STRING, STRING)
    return table


def _cut(text: str) -> str:
    return text if utf16.length(text) <= _SHOWN else text[:_SHOWN] + "…"


PAGE = define_type("Microsoft.PowerShell.Commands.WebResponseObject", Page)
TEXT_PAGE = define_type("Microsoft.PowerShell.Commands.BasicHtmlWebResponseObject", base=PAGE)

PAGE.prop("BaseResponse")(lambda page: page.response)
PAGE.prop("Content")(lambda page: byte_array(page.response.content))
PAGE.prop("Headers")(lambda page: page.headers)
PAGE.prop("RawContent")(Page.raw_content)
PAGE.prop("RawContentLength")(lambda page: Int64(len(page.response.content)))
PAGE.prop("RawContentStream")(lambda page: MemoryStream(page.response.content, writable=False))
PAGE.prop("RelationLink")(lambda page: relation_links(page.response))
PAGE.prop("StatusCode")(lambda page: page.response.status)
PAGE.prop("StatusDescription")(lambda page: page.response.reason)
PAGE.prop("OutFile")(lambda page: page.out_file)
TEXT_PAGE.prop("Content")(Page.to_string)
TEXT_PAGE.prop("Encoding")(lambda page: page.response.encoding())
TEXT_PAGE.prop("InputFields")(lambda page: page.tags("input"))
TEXT_PAGE.prop("Links")(lambda page: page.tags("a"))
TEXT_PAGE.prop("Images")(lambda page: page.tags("img"))
TEXT_PAGE.lacks("ParsedHtml Forms AllElements Scripts")

_RAW = Column("RawContent", lambda page: _cut(page.raw_content()))
_STATUS, _SIZE = ("StatusCode", "StatusDescription"), ("RawContentLength", "RelationLink")
_TEXT = Column("Content", lambda page: _cut(page.to_string()))
add_views(PAGE, ListView(*_STATUS, "Content", _RAW, "Headers", *_SIZE))
add_views(TEXT_PAGE, ListView(*_STATUS, _TEXT, _RAW, "Headers", "Images", "InputFields", "Links", *_SIZE))
