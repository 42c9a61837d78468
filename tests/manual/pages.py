"""The manual as a Markdown parser sees it."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from tests.cli.driver import ROOT

PAGES = ["README.md", *sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "docs").rglob("*.md"))]


class Block(NamedTuple):
    """A fenced or indented one."""

    place: str
    language: str
    text: str

    @property
    def steps(self):
        """Of a console session: each command, with what it is shown to print."""
        assert self.language == "console" and self.text.startswith("$ "), self.place
        return re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", self.text)


@cache
def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def blocks(page):
    found = (token for token in _tokens(page) if token.type in ("fence", "code_block"))
    return [Block(f"{page}:{token.map[0] + 1}", token.info, token.content) for token in found]


def spans(page):
    """The code within its lines."""
    return [token.content for token in _inline(page) if token.type == "code_inline"]


def links(page):
    return [
        token.attrs.get("href") or token.attrs["src"] for token in _inline(page) if token.type in ("link_open", "image")
    ]


def anchors(page):
    """As GitHub makes them."""
    tokens, seen = _tokens(page), Counter()
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            words = "".join(child.content for child in heading.children).lower()
            anchor = re.sub(r"[^\w -]", "", words).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1
