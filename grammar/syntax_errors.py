"""Words for the place where the parser got stuck.

Lark's own report is of little use: it lexes the offending text again with every terminal, and mostly takes it for
the rest of a string. These messages come from the position, the terminals expected there, and the parser's stack.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lark import Token, Tree

from grammar import nodes
from grammar.builder.children import end_of, start_of
from grammar.builder.spelling import DOUBLE_QUOTES, SINGLE_QUOTES
from grammar.fault import Fault

CODE_IN_TEXT = frozenset({"STRING_HEAD", "STRING_MID", "WORD_HEAD", "WORD_MID", "QUOTED_WORD_HEAD", "QUOTED_WORD_MID"})
"""The terminals that end in the `$(` of a string or word, here-strings apart."""

OPENERS = {
    **dict.fromkeys([*CODE_IN_TEXT, "HERE_HEAD", "HERE_MID", "SUBEXPRESSION_OPEN"], "$("),
    **dict.fromkeys(["LPAR", "CALL_OPEN"], "("),
    **dict.fromkeys(["LBRACE", "CALL_BRACE"], "{"),
    **dict.fromkeys(["LBRACKET", "INDEX_OPEN", "TYPE_ARGUMENTS_OPEN"], "["),
    "ARRAY_OPEN": "@(",
    "HASH_OPEN": "@{",
}
"""Each terminal that opens a bracket, with that bracket."""

CLOSERS = frozenset({"RPAR", "RBRACE", "RBRACKET"})

_STRING_STARTS = frozenset({"STRING_HEAD", "HERE_HEAD", "QUOTED_WORD_HEAD", "QUOTED_WORD_MID"})
_PARTNERS = {"(": ")", "{": "}", "[": "]"}
_BLOCK_KEYWORDS = frozenset(
    {"IF", "ELSEIF", "ELSE", "TRY", "CATCH", "FINALLY", "TRAP", "WHILE", "UNTIL", "DO", "FOR", "FOREACH", "SWITCH"}
    | {"PARALLEL", "SEQUENCE", "DATA", "PARAM"}
)
_DEFINITION_KEYWORDS = frozenset({"FUNCTION_KEYWORD", "CLASS", "ENUM"})
_EXCERPT = re.compile(r"[^\s&(),;{|}]{1,40}|.", re.DOTALL)
_HERE_OPENING = re.compile(rf"@[{SINGLE_QUOTES}{DOUBLE_QUOTES}][^\S\n]*(?P<rest>[^\n]?)")
_CLOSING_LINE = re.compile(r"^(?P<indent>[ \t]*+)\}", re.MULTILINE)

# What the parser wants, told by a terminal that it would accept. The first that applies is used.
_WANTS = (
    ("CATCH", "LBRACE", "a 'catch' or 'finally' block"),
    ("UNTIL", "", "'while (...)' or 'until (...)'"),
    ("IN", "", "'in'"),
    ("TYPE_NAME", "", "a type's name"),
    ("MEMBER_NAME", "", "the name of a property or method"),
    ("DOT_SOURCE", "VARIABLE", "a command"),
    ("NUMBER", "", "a value"),
    ("ARGUMENT_NUMBER", "", "an argument"),
    ("VARIABLE", "", "a variable"),
    ("LPAR", "LBRACE", "'('"),
    ("LBRACE", "", "a block in '{ }'"),
    ("WORD", "", "a name"),
    ("NAME", "", "a name"),
)


class Stuck(NamedTuple):
    text: str
    position: int
    expected: set[str]
    open_brackets: list[Token]
    stack: list[Any]
    """The tokens and nodes of the unfinished rules, outermost first."""


def explain(stuck: Stuck) -> Fault:
    return _unclosed_text(stuck) or _missing_part(stuck) or _unmatched_bracket(stuck) or _surplus(stuck)


def _unclosed_text(stuck: Stuck) -> Fault | None:
    text, position = stuck.text, stuck.position
    if stuck.expected & {"STRING_TAIL", "HERE_TAIL"}:
        position = next(start_of(item) for item in reversed(stuck.stack) if _kind(item) in _STRING_STARTS)
    elif text.startswith("<#", position):
        return Fault(position, position + 2, "this comment is never closed", "End it with '#>'.")
    elif "STRING" not in stuck.expected:
        return None
    if here := _HERE_OPENING.match(text, position):
        if here["rest"]:
            remedy = "Start its text on the next line."
            return Fault(*here.span("rest"), "nothing may follow the opening of a here-string on its line", remedy)
        remedy = f"End it with {text[position + 1]}@ at the very start of a line, and close each '${{' in it."
        return Fault(position, position + 2, "this here-string is never closed", remedy)
    if text.startswith("${", position):
        return Fault(position, position + 2, "this variable's name is never closed", "End it with '}'.")
    if position != stuck.position or text.startswith((*SINGLE_QUOTES, *DOUBLE_QUOTES), position):
        remedy = "Add the closing quote, here or in an earlier string."
        if text[position] not in SINGLE_QUOTES:
            remedy += " A backtick before a quote escapes it, and '${' needs its '}'."
        return Fault(position, position + 1, "this string is never closed", remedy)
    return None


def _missing_part(stuck: Stuck) -> Fault | None:
    """The construct in hand cannot end here."""
    if stuck.expected & {"_SEMICOLON", "$END", *CLOSERS} or not stuck.stack:
        return None
    wanted = next((want for sign, unless, want in _WANTS if {sign, unless} & stuck.expected == {sign}), None)
    if wanted is None:
        return None
    last, found = stuck.stack[-1], _found(stuck)
    is_operator = _kind(last).endswith("_OPERATOR") or _kind(last) in ("ASSIGN", "REDIRECT", "AMPERSAND")
    owner = f"'{last}'" if is_operator else _owner(stuck.stack)
    message = f"{owner} needs {wanted} next, not {found}" if owner else f"expected {wanted}, not {found}"
    remedy = "Write 'elseif' as one word." if (_kind(last), found.lower()) == ("ELSE", "'if'") else f"Add {wanted}."
    end = len(stuck.text[: stuck.position].rstrip())
    if stuck.position == len(stuck.text) or "\n" in stuck.text[end : stuck.position + 1]:
        return Fault(end - 1, end, message, remedy)
    return _at_position(stuck, message, remedy)


def _unmatched_bracket(stuck: Stuck) -> Fault | None:
    found = stuck.text[stuck.position : stuck.position + 1]
    if not stuck.open_brackets:
        remedy = "Remove it, or add the opening bracket that is missing."
        return _at_position(stuck, f"this '{found}' closes nothing", remedy) if found in _PARTNERS.values() else None
    token = stuck.open_brackets[-1]
    bracket = OPENERS[token.type]
    partner = _PARTNERS[bracket[-1]]
    line = _line_number(stuck.text, stuck.position)
    remedy = f"Add the missing '{partner}'."
    if not found:
        fate = "is never closed"
        remedy += _likely_unclosed_block(stuck) if partner == "}" else ""
    elif found == "\n" and bracket in _PARTNERS and bracket != "{":
        fate = f"is still open at the end of line {line}"
        remedy += " To go on to the next line, end this one with an operator or a backtick."
    elif found in _PARTNERS.values() and found != partner:
        fate = f"is still open at the '{found}' on line {line}"
    else:
        return None
    start = end_of(token) - len(bracket) if bracket == "$(" else start_of(token)
    depth = next(index for index, item in enumerate(stuck.stack) if item is token)
    owner = _owner(stuck.stack[:depth]) if token.type in ("LBRACE", "LPAR") else None
    subject = f"the '{bracket}' of {owner}" if owner else f"this '{bracket}'"
    return Fault(start, start + len(bracket), f"{subject} {fate}", remedy)


def _likely_unclosed_block(stuck: Stuck) -> str:
    """A block without its `}` takes the next one, so that the outermost stays open. Indentation gives it away."""
    text, opened = stuck.text, start_of(stuck.open_brackets[-1])
    closings = {line.end(): len(line["indent"].expandtabs(4)) for line in _CLOSING_LINE.finditer(text, opened)}
    blocks = (node for node in _finished_nodes(stuck.stack) if isinstance(node, nodes.Block | nodes.ScriptBlock))
    for end, start in sorted((block.end, block.start) for block in blocks if text.startswith("{", block.start)):
        if end in closings:
            before = text[text.rfind("\n", 0, start) + 1 : start].expandtabs(4)
            if len(before) - len(before.lstrip()) > closings[end]:
                return f" By its indentation, it is the block on line {_line_number(text, start)} that lacks one."
    return ""


def _finished_nodes(stack: list[Any]) -> Iterator[nodes.Node]:
    pending = list(stack)
    while pending:
        item = pending.pop()
        if isinstance(item, nodes.Node):
            yield from item.walk()
        elif isinstance(item, Tree | list):
            pending += item.children if isinstance(item, Tree) else item


def _surplus(stuck: Stuck) -> Fault:
    """What came before could have ended, but something else follows."""
    found, innermost = _found(stuck), stuck.open_brackets[-1].type if stuck.open_brackets else ""
    if found.startswith("'<"):
        return _at_position(stuck, "PowerShell has no '<' operator", "Compare with -lt, or pipe from Get-Content.")
    if "BLOCK_NAME" in stuck.expected and "IF" not in stuck.expected:
        remedy = "Move it into 'begin', 'process' or 'end'."
        return _at_position(stuck, "a statement cannot stand beside named blocks", remedy)
    if "IF" in stuck.expected:
        return _at_position(stuck, f"a statement cannot start with {found}", "Remove it, or join it to the line above.")
    if innermost == "HASH_OPEN":
        remedy = "Write each entry as 'key = value', on its own line or after a ';'. Quote a key that is not one word."
    elif innermost in ("LPAR", "CALL_OPEN", "INDEX_OPEN", "LBRACKET"):
        partner = _PARTNERS[OPENERS[innermost]]
        remedy = f"Look for a missing operator, comma or '{partner}' before it."
    else:
        remedy = "Look for a missing operator, quote or line break before it."
    return _at_position(stuck, f"{found} is not expected here", remedy)


def _owner(stack: list[Any]) -> str | None:
    """Name the keyword whose rule is unfinished at the top of the stack."""
    closed = 0
    for index in reversed(range(len(stack))):
        item, kind = stack[index], _kind(stack[index])
        if kind in _BLOCK_KEYWORDS:
            return f"'{kind.lower()}'"
        if kind in _DEFINITION_KEYWORDS:
            name = stack[index + 1 : index + 2]
            return f"{item.lower()} '{name[0]}'" if name else f"'{item.lower()}'"
        if kind == "BLOCK_NAME" or (isinstance(item, nodes.String) and item.value.lower() == "inlinescript"):
            return f"'{item.value}'"
        closed += (kind in CLOSERS) - (kind in OPENERS)
        if closed < 0 or kind == "ASSIGN":
            break
    return None


def _line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _kind(item: Any) -> str:
    return item.type if isinstance(item, Token) else ""


def _found(stuck: Stuck) -> str:
    excerpt = _EXCERPT.match(stuck.text, stuck.position)
    if excerpt is None:
        return "the end of the script"
    return "the end of the line" if excerpt[0] == "\n" else f"'{excerpt[0]}'"


def _at_position(stuck: Stuck, message: str, remedy: str) -> Fault:
    excerpt = _EXCERPT.match(stuck.text, stuck.position)
    return Fault(stuck.position, excerpt.end() if excerpt else stuck.position, message, remedy)
