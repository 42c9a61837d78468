"""Creating a thing is safe to repeat where the runbook first looks whether it is there, or removes it."""

from __future__ import annotations

from collections.abc import Iterator

from grammar import nodes
from smaflow.porting.calls import Call, Spans
from smaflow.porting.survey import Survey

_CREATING = ("new-", "add-", "register-")
_LOOKING = ("get-", "test-")
_NO_LOOKUPS = ("get-date", "get-random", "get-automation")


def guarded(survey: Survey) -> Iterator[Call]:
    lookups = _Lookups(survey)
    only_if_absent = Spans(block for each in survey.document.statements for block in lookups.guarded_blocks(each))
    looked_for = set()
    for call in survey.calls:
        routine, moves = call.region.routine, call.key in ("move-item", "rename-item")
        thing = routine, "path" if moves else call.key.partition("-")[2]
        if (_looks(call) and call.node in lookups.deciding) or (call.key.startswith("remove-") and not call.built_in):
            looked_for.add(thing)
        elif (moves or call.key.startswith(_CREATING)) and (thing in looked_for or call.node in only_if_absent):
            yield call


def _looks(call: Call) -> bool:
    return call.key.startswith(_LOOKING) and not call.key.startswith(_NO_LOOKUPS)


class _Lookups:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        regions = survey.document.regions
        ifs = (each for each in survey.document.statements if isinstance(each, nodes.If))
        conditions = Spans(clause.condition for each in ifs for clause in each.clauses)
        tested = {each.name.lower() for region in regions for each in region.reads if each in conditions}
        found = [
            (name, node)
            for region in regions
            for name in tested & region.assigned.keys()
            for node in region.assigned[name]
            if isinstance(node, nodes.Assignment) and any(map(_looks, survey.calls_in(node)))
        ]
        self._results = {name for name, _ in found}
        self.deciding = Spans([*conditions.covered, *(node for _, node in found)])
        """Where a lookup's result goes to an `if`."""

    def guarded_blocks(self, statement: nodes.Statement) -> Iterator[nodes.Block]:
        if isinstance(statement, nodes.Try):
            calls = self._survey.calls_in(statement.body)
            if calls and _looks(calls[0]) and all(_looks(call) or call.built_in for call in calls):
                yield from (catch.body for catch in statement.catches)
        elif isinstance(statement, nodes.If):
            for clause in statement.clauses:
                if any(map(self._tests_absence, clause.condition.walk())):
                    yield clause.body
                elif statement.otherwise and self._is_lookup(clause.condition):
                    yield statement.otherwise

    def _tests_absence(self, node: nodes.Node) -> bool:
        match node:
            case nodes.Unary(operator="-not", operand=operand):
                return self._is_lookup(operand)
            case nodes.Binary(operator="-eq", left=left, right=right):
                return (_is_nothing(left) and self._is_lookup(right)) or (_is_nothing(right) and self._is_lookup(left))
        return False

    def _is_lookup(self, node: nodes.Node) -> bool:
        names = (each.name.lower() for each in node.walk() if isinstance(each, nodes.Variable))
        return any(map(_looks, self._survey.calls_in(node))) or not self._results.isdisjoint(names)


def _is_nothing(node: nodes.Node) -> bool:
    is_null = isinstance(node, nodes.Variable) and node.name.lower() in ("null", "false")
    return is_null or (isinstance(node, nodes.Number) and node.value == 0)
