"""An import."""

from __future__ import annotations

from collections.abc import Iterable

from grammar.diagnostics import SourceError
from runtime.errors import Refused
from smaflow.porting.estate import files_in, read_script
from smaflow.porting.transfer.model import Action, Done, Result, Target
from smaflow.porting.transfer.runbooks import Text, import_texts, read_text


def import_paths(target: Target, paths: Iterable[str]) -> list[Result]:
    results: list[Result] = []
    named: dict[str, list[Text]] = {}
    for path, problem in sorted(set(files_in(paths))):
        try:
            text = read_text(target.host.installation, path, read_script(path, problem))
            named.setdefault(text.definition.name.lower(), []).append(text)
        except SourceError as error:
            results.append(Result(path, "file", "", Action.FAILED, str(error)))
    for texts in named.values():
        try:
            done = import_texts(target, texts)[0]
        except Refused as error:
            done = Done(Action.FAILED, str(error))
        results += [Result(text.path, "runbook", text.definition.name, *done) for text in texts]
    return sorted(results)
