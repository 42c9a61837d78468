"""Nodes for statements."""

from __future__ import annotations

from typing import Any, Literal

from lark import Token

from grammar import nodes
from grammar.builder.children import Children, all_of, fault_at, first_of, span, tokens_of
from grammar.builder.spelling import plain
from grammar.builder.strings import read_variable

_EXITS = {"return": nodes.Return, "throw": nodes.Throw, "exit": nodes.Exit}
_FOREACH_FLAGS = ("Parallel", "ThrottleLimit")
_SWITCH_FLAGS = ("Regex", "Wildcard", "Exact", "CaseSensitive", "Parallel", "File")
_SWITCH_MODES: dict[str, Literal["exact", "wildcard", "regex"]] = {
    "Exact": "exact",
    "Wildcard": "wildcard",
    "Regex": "regex",
}


class StatementBuilder:
    def statements(self, children: Children) -> list[nodes.Statement]:
        return children

    def block(self, children: Children) -> nodes.Block:
        return nodes.Block(*span(children), children[1])

    def assignment(self, children: Children) -> nodes.Assignment:
        target, operator, value = children
        return nodes.Assignment(target.start, value.end, target, plain(operator.value), value)

    # Choices and errors

    def if_statement(self, children: Children) -> nodes.If:
        return nodes.If(*span(children), all_of(nodes.IfClause, children), first_of(nodes.Block, children))

    def if_clause(self, children: Children) -> nodes.IfClause:
        keyword, _, condition, _, body = children
        return nodes.IfClause(_keyword_start(keyword), body.end, condition, body)

    def switch_statement(self, children: Children) -> nodes.Switch:
        flags = [_flag(token, "switch", _SWITCH_FLAGS) for token in tokens_of("FLAG", children)]
        modes = [_SWITCH_MODES[flag] for flag in flags if flag in _SWITCH_MODES]
        return nodes.Switch(
            *span(children),
            label=None,
            mode=modes[-1] if modes else "exact",
            case_sensitive="CaseSensitive" in flags,
            parallel="Parallel" in flags,
            from_file=not tokens_of("LPAR", children),
            subject=all_of(nodes.Statement, children)[0],
            clauses=all_of(nodes.SwitchClause, children),
        )

    def file_option(self, children: Children) -> nodes.Pipeline:
        flag, path = children
        _flag(flag, "switch", _SWITCH_FLAGS)
        return nodes.Pipeline(path.start, path.end, path, [], [])

    def switch_clause(self, children: Children) -> nodes.SwitchClause:
        pattern, body = children
        is_default = isinstance(pattern, nodes.String) and pattern.bare and pattern.value.lower() == "default"
        return nodes.SwitchClause(pattern.start, body.end, None if is_default else pattern, body)

    def try_statement(self, children: Children) -> nodes.Try:
        final = first_of(nodes.Block, children[2:])
        return nodes.Try(*span(children), children[1], all_of(nodes.Catch, children), final)

    def catch_clause(self, children: Children) -> nodes.Catch:
        keyword, *types, body = children
        return nodes.Catch(_keyword_start(keyword), body.end, types, body)

    def trap_statement(self, children: Children) -> nodes.Trap:
        return nodes.Trap(*span(children), first_of(nodes.TypeName, children), children[-1])

    # Loops

    def labelled_loop(self, children: Children) -> nodes.Loop:
        loop: nodes.Loop = children[1]
        loop.start, loop.label = children[0].start_pos, children[0].value[1:]
        return loop

    def while_loop(self, children: Children) -> nodes.While:
        _, _, condition, _, body = children
        return nodes.While(*span(children), None, condition, body)

    def do_loop(self, children: Children) -> nodes.Do:
        _, body, keyword, _, condition, _ = children
        return nodes.Do(*span(children), None, body, keyword.type == "UNTIL", condition)

    def for_loop(self, children: Children) -> nodes.For:
        initializer, condition, iterator, *_ = *children[2:-2], None, None
        return nodes.For(*span(children), None, initializer, condition, iterator, children[-1])

    def for_part(self, children: Children) -> nodes.Statement | None:
        return children[0] if children else None

    def foreach_loop(self, children: Children) -> nodes.ForEach:
        _, *options, _, name, _, subject, _, body = children
        flags = [_flag(token, "foreach", _FOREACH_FLAGS) for token in all_of(Token, options)]
        throttle = first_of(nodes.Expression, options[::-1])
        variable = read_variable(name.value, name.start_pos)
        return nodes.ForEach(*span(children), None, "Parallel" in flags, throttle, variable, subject, body)

    def throttle_option(self, children: Children) -> nodes.Expression:
        _flag(children[0], "foreach", _FOREACH_FLAGS)
        limit: nodes.Expression = children[1]
        return limit

    # Leaving

    def jump_statement(self, children: Children) -> nodes.Jump:
        return nodes.Jump(*span(children), children[0].lower(), first_of(nodes.Expression, children))

    def exit_statement(self, children: Children) -> nodes.Statement:
        return _EXITS[children[0].lower()](*span(children), first_of(nodes.Statement, children))

    # Blocks with a keyword

    def parallel_statement(self, children: Children) -> nodes.Parallel:
        return nodes.Parallel(*span(children), children[1])

    def sequence_statement(self, children: Children) -> nodes.Sequence:
        return nodes.Sequence(*span(children), children[1])

    def data_statement(self, children: Children) -> nodes.Data:
        for flag in tokens_of("FLAG", children):
            _flag(flag, "data", ("SupportedCommand",))
        names = tokens_of("NAME", children)
        return nodes.Data(*span(children), names[0].value if names else None, children[-1])


def _keyword_start(token: Any) -> int:
    """The tokens of `elseif` and `catch` begin with the gap before them. Their terminals are named for them."""
    start: int = token.end_pos - len(token.type)
    return start


def _flag(token: Token, keyword: str, choices: tuple[str, ...]) -> str:
    """The full name of an option that may be abbreviated."""
    for choice in choices:
        if choice.lower().startswith(token[1:].lower()):
            return choice
    remedy = f"It takes {', '.join('-' + choice for choice in choices)}."
    raise fault_at(token, f"'{keyword}' has no option '{token}'", remedy)
