"""Source text to a syntax tree."""

from __future__ import annotations

import gc
import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lark import Token, UnexpectedInput

from grammar import nodes
from grammar.builder.children import end_of, start_of
from grammar.builder.spelling import DOUBLE_QUOTES
from grammar.decoding import check_size
from grammar.diagnostics import SourceError
from grammar.fault import Fault
from grammar.limits import MAX_NESTING, MAX_REQUOTING
from grammar.source import Source
from grammar.syntax_errors import CLOSERS, CODE_IN_TEXT, OPENERS, Stuck, explain
from grammar.tables import shared_parser
from grammar.wellformed import find_faults

_BRACKETS = OPENERS.keys() | CLOSERS
_ROUND_BRACKET = re.compile(r"[()]")
_QUOTE_ESCAPE = re.compile(f"[`{DOUBLE_QUOTES}]([{DOUBLE_QUOTES}])")
_MENTIONS_REQUIRES = re.compile("#requires", re.IGNORECASE)
_COMMENT = re.compile(r"<#.*?#>|#(?:requires[^\S\n](?P<requirement>[^\n]*)|[^\n]*)", re.IGNORECASE | re.DOTALL)


def parse(source: Source) -> nodes.Script:
    """Return the tree, or raise SourceError for what PowerShell would not parse or is beyond grammar.limits."""
    check_size(source.name, len(source.text))
    try:
        with _collector_paused():
            script: nodes.Script = _Reading(source.text).run("script")
    except Fault as fault:
        raise SourceError(fault.in_source(source)) from None
    script.end = script.body.end = len(source.text)
    if faults := find_faults(script, source.text):
        raise SourceError([fault.in_source(source) for fault in faults])
    if _MENTIONS_REQUIRES.search(source.text):
        script.requires = list(_requirements(script, source.text))
    return script


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A growing tree has no garbage, and searching it again and again would double the time for a large file."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Reading:
    """One run of Lark's parser, watched token by token to keep track of the open brackets."""

    def __init__(self, text: str, outer_nesting: int = 0, requoting: int = 0) -> None:
        self._text = text
        self._outer_nesting = outer_nesting
        self._requoting = requoting
        self._open: list[Token] = []
        self._code_ends: dict[int, int] = {}

    def run(self, rule: str) -> Any:
        session = shared_parser().parse_interactive(self._text, start=rule)
        state, lexer = session.parser_state, session.lexer_thread
        try:
            for token in lexer.lex(state):  # type: ignore[no-untyped-call]
                state.feed_token(token)
                if token.type in _BRACKETS:
                    self._track(token)
                    if token.type in CODE_IN_TEXT and (code := self._requoted_code(token)) is not None:
                        state.feed_token(code)
                        lexer.state.line_ctr.feed(self._text[end_of(token) : end_of(code)])  # type: ignore[union-attr]
            return state.feed_token(Token("$END", "", len(self._text)), is_end=True)
        except UnexpectedInput as error:
            position, expected = error.pos_in_stream or 0, set(state.parse_conf.states[state.position])
            raise explain(Stuck(self._text, position, expected, self._open, state.value_stack)) from None

    def _track(self, bracket: Token) -> None:
        if bracket.type in CLOSERS:
            opening = self._open.pop()
            if opening.type in CODE_IN_TEXT and self._code_ends.pop(end_of(opening)) != start_of(bracket):
                raise _unbalanced(end_of(opening))
            return
        self._open.append(bracket)
        if self._outer_nesting + len(self._open) > MAX_NESTING:
            raise _too_deep(bracket, f"brackets and blocks are nested more than {MAX_NESTING} deep")

    def _requoted_code(self, opening: Token) -> Token | None:
        """Parse the code after a string's `$(` apart if it has doubled or escaped quotes, as in "$(f ""a b"")".

        PowerShell finds the end of such code by counting brackets, even quoted ones, and makes each of those quotes
        single before it reads the code.
        """
        start = end_of(opening)
        end = self._code_ends[start] = self._balancing_bracket(start)
        escapes = list(_QUOTE_ESCAPE.finditer(self._text, start, end))
        if not escapes:
            return None
        if self._requoting == MAX_REQUOTING:
            raise _too_deep(opening, f"strings with doubled quotes are nested more than {MAX_REQUOTING} deep")
        dropped = [escape.start() - start - count for count, escape in enumerate(escapes)]

        def in_text(offset: int) -> int:
            return start + offset + bisect_left(dropped, offset)

        code = _QUOTE_ESCAPE.sub(r"\1", self._text[start:end])
        try:
            statements = _Reading(code, self._outer_nesting + len(self._open), self._requoting + 1).run("statements")
        except Fault as fault:
            fault.start, fault.end = in_text(fault.start), in_text(fault.end)
            if fault.code == "syntax":
                fault.remedy = """Within "$( )", two double quotes count as one. Write an empty string as ''."""
            raise
        for statement in statements:
            for node in statement.walk():
                node.start, node.end = in_text(node.start), in_text(node.end)
        token = Token("PARSED_CODE", "", start, end_pos=end)
        token.value = statements
        return token

    def _balancing_bracket(self, start: int) -> int:
        depth = 1
        for bracket in _ROUND_BRACKET.finditer(self._text, start):
            depth += 1 if bracket[0] == "(" else -1
            if depth == 0:
                return bracket.start()
        raise _unbalanced(start)


def _unbalanced(code_start: int) -> Fault:
    remedy = "Within a string every round bracket counts, even one in quotes. Balance them, or use a variable."
    return Fault(code_start - len("$("), code_start, "the brackets of this '$(' do not balance", remedy)


def _too_deep(token: Token, message: str) -> Fault:
    start = start_of(token)
    return Fault(start, start + 1, message, "Move the inner part to a variable or a function.", "too-deep")


def _requirements(script: nodes.Script, text: str) -> Iterator[nodes.Requires]:
    """The lexer skips comments, so look for them again, everywhere but in strings and words."""
    texts = nodes.String | nodes.ExpandableString | nodes.Verbatim
    spans = sorted((node.start, node.end) for node in script.walk() if isinstance(node, texts))
    position = 0
    for start, end in [*spans, (len(text), len(text))]:
        for comment in _COMMENT.finditer(text, position, start):
            if comment["requirement"]:
                yield nodes.Requires(*comment.span(), comment["requirement"].strip())
        position = max(position, end)
