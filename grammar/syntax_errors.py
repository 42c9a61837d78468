"""Words for the place where the parser got stuck.

Lark's own report is of little use: it lexes the offending text again with every terminal, and mostly takes it for
the rest of a string. These messages come from the position, the terminals expected there, and the parser's stack.
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from lark import Token

from grammar import nodes
from grammar.builder.children import end_of, start_of
from grammar.builder.strings import DOUBLE_QUOTES, SINGLE_QUOTES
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

_PARTNERS = {"(": ")", "{": "}", "[": "]"}
_BLOCK_KEYWORDS = frozenset(
    {"IF", "ELSEIF", "ELSE", "TRY", "CATCH", "FINALLY", "TRAP", "WHILE", "UNTIL", "DO", "FOR", "FOREACH", "SWITCH"}
    | {"PARALLEL", "SEQUENCE", "DATA", "BLOCK_NAME", "PARAM"}
)
_DEFINITION_KEYWORDS = frozenset({"FUNCTION_KEYWORD", "CLASS", "ENUM"})
_EXCERPT = re.compile(r"[^\s&(),;{|}]{1,40}|.", re.DOTALL)
_HERE_OPENING = re.compile(rf"@[{SINGLE_QUOTES}{DOUBLE_QUOTES}][^\S\n]*(?P<rest>[^\n]?)")
_LAST_WORD = re.compile(r"[a-z]{1,13}\Z", re.IGNORECASE)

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
        position = next(start_of(item) for item in reversed(stuck.stack) if _kind(item).endswith("_HEAD"))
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
    found = f"found {_found(stuck)}"
    owner = _owner(stuck.stack)
    message = f"{owner} needs {wanted} here, but " if owner else f"expected {wanted}, but "
    end = len(stuck.text[: stuck.position].rstrip())
    if stuck.position == len(stuck.text) or "\n" in stuck.text[end : stuck.position]:
        return Fault(end - 1, end, message.replace(" here,", " next,") + found, f"Add {wanted}.")
    return _at_position(stuck, message + found, f"Add {wanted}.")


def _unmatched_bracket(stuck: Stuck) -> Fault | None:
    found = stuck.text[stuck.position : stuck.position + 1]
    if found not in ("", ")", "}", "]"):
        return None
    if not stuck.open_brackets:
        remedy = "Remove it, or add the opening bracket that is missing."
        return _at_position(stuck, f"this '{found}' closes nothing", remedy) if found else None
    token = stuck.open_brackets[-1]
    bracket = OPENERS[token.type]
    partner = _PARTNERS[bracket[-1]]
    if found == partner:
        return None
    start = end_of(token) - len(bracket) if bracket == "$(" else start_of(token)
    depth = next(index for index, item in enumerate(stuck.stack) if item is token)
    owner = _owner(stuck.stack[:depth]) if token.type in ("LBRACE", "LPAR") else None
    subject = f"the '{bracket}' of {owner}" if owner else f"this '{bracket}'"
    if not found:
        return Fault(start, start + len(bracket), f"{subject} is never closed", f"Add the missing '{partner}'.")
    line = stuck.text.count("\n", 0, stuck.position) + 1
    remedy = f"Add the missing '{partner}', or remove that '{found}'."
    return Fault(start, start + len(bracket), f"{subject} is still open at the '{found}' on line {line}", remedy)


def _surplus(stuck: Stuck) -> Fault:
    """What came before could have ended, but something else follows."""
    found, innermost = _found(stuck), stuck.open_brackets[-1].type if stuck.open_brackets else ""
    if found.startswith("'<"):
        return _at_position(stuck, "PowerShell has no '<' operator", "Compare with -lt, or pipe from Get-Content.")
    if found.startswith("'=="):
        return _at_position(stuck, "PowerShell has no '==' operator", "Compare with -eq.")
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
    """Name the operator or the keyword whose rule is unfinished at the top of the stack."""
    if stack and (_kind(stack[-1]).endswith("_OPERATOR") or _kind(stack[-1]) in ("ASSIGN", "REDIRECT", "AMPERSAND")):
        return f"'{stack[-1]}'"
    closed = 0
    for index in reversed(range(len(stack))):
        item, kind = stack[index], _kind(stack[index])
        if kind in _BLOCK_KEYWORDS and (keyword := _LAST_WORD.search(item, max(len(item) - 13, 0))):
            return f"'{keyword[0].lower()}'"
        if kind in _DEFINITION_KEYWORDS:
            return " ".join([item.lower(), *(f"'{name}'" for name in stack[index + 1 : index + 2])])
        if isinstance(item, nodes.String) and item.bare and item.value.lower() == "inlinescript":
            return "'InlineScript'"
        closed += (kind in CLOSERS) - (kind in OPENERS)
        if closed < 0 or kind == "ASSIGN":
            break
    return None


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
