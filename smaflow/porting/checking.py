"""A verdict and advice for each runbook, with its children counted and nothing run."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import PurePath

from grammar.diagnostics import Diagnostic, SourceError
from grammar.source import Source
from interpreter import ambient
from interpreter.linking import Candidates, entry_workflow, find_child
from interpreter.threads import on_deep_stack
from smaflow.porting.advice import Adviser
from smaflow.porting.commands import Resolver
from smaflow.porting.documents import Document, Lines, Region, document_of
from smaflow.porting.dotnet import survey_dotnet
from smaflow.porting.libraries import Libraries
from smaflow.porting.model import Given, Kind, Need, Remark, Report, Status, Verdict
from smaflow.porting.resources import survey_resources
from smaflow.porting.spreading import CallGraph
from smaflow.porting.surroundings import Surroundings
from smaflow.porting.survey import Link, Survey

_MOST_ERRORS = 100


def check_source(
    source: Source, candidates: Candidates = lambda name: (), surroundings: Surroundings | None = None
) -> Report:
    """The report on one text, whose children are looked for as `interpreter.linking.link` looks for them."""
    return check_sources([source], candidates, surroundings or Surroundings())[0]


def check_sources(sources: Sequence[Source], candidates: Candidates, surroundings: Surroundings) -> list[Report]:
    """The same for texts that find their children in one place. Each file is read once, however many call it."""

    def run() -> list[Report]:
        ambient.SESSION.set(surroundings.session)
        return _Neighbourhood(candidates, surroundings).reports(sources)

    return on_deep_stack(run)


def refused(path: str, diagnostics: Sequence[Diagnostic]) -> Report:
    return Report(path, PurePath(path).stem, Verdict.INVALID, _remarks(diagnostics))


def _remarks(diagnostics: Sequence[Diagnostic]) -> tuple[Remark, ...]:
    lines = {source: Lines(source) for source in {each.source for each in diagnostics}}
    return tuple(
        lines[each.source].remark(each.code or "ambiguous-child", each.start, each.message, each.remedy)
        for each in diagnostics[:_MOST_ERRORS]
    )


def _links(surveys: list[Survey]) -> Iterator[Link]:
    """A file's report has all its own needs anyway, so the calls within it matter only to other files."""
    links = [link for survey in surveys for link in survey.links]
    shared = {callee.document for caller, callee in links if caller.document is not callee.document}
    return (link for link in links if link.callee.document in shared)


def _unmet(surveys: list[Survey]) -> Iterator[tuple[Region, Hashable, Need]]:
    for survey in surveys:
        for routine, needs in survey.needs.items():
            for need in needs:
                if need.status is not Status.PRESENT:
                    yield routine, (need.kind, need.name.lower(), need.status, need.parameters), need


class _Neighbourhood:
    def __init__(self, candidates: Candidates, surroundings: Surroundings) -> None:
        self.surroundings = surroundings
        self._candidates = candidates
        self._documents: dict[Source, Document] = {}
        self._faults: dict[Source, Sequence[Diagnostic]] = {}
        self._children: dict[str, tuple[Source, Region | None] | None] = {}
        self._clashes: dict[str, Sequence[Diagnostic]] = {}
        self._surveys: dict[Document, Survey] = {}
        self._unresolved: list[Resolver] = []

    def reports(self, sources: Sequence[Source]) -> list[Report]:
        for source in sources:
            if document := self._read(source):
                self.survey(document)
        while self._unresolved:
            self._resolve(self._unresolved.pop())
        surveys = list(self._surveys.values())
        adviser = Adviser(surveys, self.surroundings.hosts)
        self._find_faults(adviser)
        needs = CallGraph(_links(surveys)).spread(_unmet(surveys))
        faulty = self._faulty_children(surveys)
        return [self._report(source, needs, faulty.get(source, {}).values(), adviser) for source in sources]

    def _read(self, source: Source) -> Document | None:
        if source not in self._documents and source not in self._faults:
            try:
                self._documents[source] = document_of(source)
            except SourceError as error:
                self._faults[source] = error.diagnostics
        return self._documents.get(source)

    def _load(self, source: Source) -> Document:
        """Raises SourceError where compiling would."""
        document = self._read(source)
        if document is None or document.broken_rules():
            raise SourceError(list(document.broken_rules() if document else self._faults[source]))
        return document

    def child(self, key: str) -> tuple[Source, Region | None] | None:
        if key not in self._children:
            try:
                document = find_child(key, self._candidates, self._load)
            except SourceError as error:
                source = error.diagnostics[0].source
                if not error.diagnostics[0].code:  # Two files define it, and each is sound by itself.
                    self._clashes[key] = error.diagnostics
                document = self._read(source)
                self._children[key] = source, None
            if document:
                self.survey(document)
                self._children[key] = document.source, document.file.definitions.get(key)
        return self._children.setdefault(key, None)

    def survey(self, document: Document, includer: Survey | None = None) -> Survey:
        if document not in self._surveys:
            survey = self._surveys[document] = Survey(document)
            survey.includer = includer
            libraries = Libraries(survey, self.surroundings)
            libraries.take_in_all()
            self._unresolved.append(Resolver(survey, libraries, self))
        return self._surveys[document]

    def _resolve(self, resolver: Resolver) -> None:
        resolver.resolve_all()
        survey = resolver.survey
        survey_dotnet(survey)
        survey_resources(survey, self.surroundings)
        for call in survey.calls:
            if call.routine and call.routine.document not in self._surveys:
                self.survey(call.routine.document, survey)

    def _find_faults(self, adviser: Adviser) -> None:
        """The rules on checkpoints also hold for calls to children that take them."""
        for document, survey in self._surveys.items():
            called = {
                call.key: call.routine
                for call in survey.calls
                if call.routine and call.routine.document.source in survey.children
            }
            pausing = frozenset(key for key, child in called.items() if adviser.checkpoints(child))
            clashes = (fault for key in called for fault in self._clashes.get(key, ()))
            if faults := [*document.broken_rules(pausing), *clashes]:
                self._faults[document.source] = faults

    def _faulty_children(self, surveys: list[Survey]) -> dict[Source, dict[str, Need]]:
        """A job is refused if any file that it would pin is."""
        pins = CallGraph((survey.document.source, child) for survey in surveys for child in survey.children)
        facts = []
        for survey in surveys:
            for source, child in survey.children.items():
                if source in self._faults:
                    fault = _remarks(self._faults[source][:1])[0]
                    need = Need(Kind.RUNBOOK, child.name, Status.INVALID, fault.position, f"Mend it: {fault.message}.")
                    facts.append((survey.document.source, source.name, need))
        return pins.spread(facts)

    def _report(
        self,
        source: Source,
        inherited: dict[Region, dict[Hashable, Need]],
        faulty: Iterable[Need],
        adviser: Adviser,
    ) -> Report:
        if source not in self._documents:
            return refused(source.name, self._faults[source])
        survey = self._surveys[self._documents[source]]
        own = sorted((need for needs in survey.needs.values() for need in needs), key=lambda need: need.position)
        others = (need for region in survey.document.regions for need in inherited.get(region, {}).values())
        needs = tuple(_merged([*own, *others, *faulty]))
        errors = _remarks(self._faults.get(source, ()))
        verdict = Verdict.INVALID if errors else needs[0].status.verdict if needs else Verdict.READY
        name = entry_workflow(source, survey.document.outline, None) or PurePath(source.name).stem
        children = tuple(survey.children.values())
        return Report(source.name, name, verdict, errors, needs, children, adviser.advice_on(survey))


def _merged(needs: Iterable[Need]) -> Iterator[Need]:
    """One for each name, the worst first."""
    first: dict[tuple[Kind, str], Need] = {}
    parameters: dict[tuple[Kind, str], dict[str, Given]] = {}
    for need in sorted(needs, key=lambda need: -need.status.severity):
        key = need.kind, need.name.lower()
        first.setdefault(key, need)
        for given in need.parameters:
            parameters.setdefault(key, {}).setdefault(given.name.lower(), given)
    return (need._replace(parameters=tuple(parameters.get(key, {}).values())) for key, need in first.items())
