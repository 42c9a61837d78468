"""Runs scripts in this process, with checkpoints kept in memory."""

import os
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from cmdlets import CATALOG
from grammar.decoding import read_source
from grammar.diagnostics import SourceError
from interpreter.execution import Execution
from interpreter.host import Ending, Host, Stream
from interpreter.linking import folder_candidates, link, relink
from interpreter.values.tables import Hashtable

MAX_RESUMES = 5


class MemoryHost(Host):
    def __init__(self, *, messages_on_stdout=False):
        self.records = []
        self.chunks = []
        self.effects = []
        self.waits = []
        self.messages_on_stdout = messages_on_stdout

    def write(self, stream, text):
        self.records.append((stream, text))

    def checkpoint(self, snapshot, suspending):
        self.chunks = [snapshot.data] if snapshot.is_base else [*self.chunks, snapshot.data]
        return False

    def admit(self, effect, target):
        self.effects.append((effect, target))

    def waiting(self, reason):
        self.waits.append(reason)

    def text(self, *, stdout):
        shown = []
        for stream, text in self.records:
            is_message = stream in (Stream.WARNING, Stream.VERBOSE, Stream.DEBUG)
            if stdout == (stream in (Stream.OUTPUT, Stream.HOST) or (is_message and self.messages_on_stdout)):
                shown.append(f"{stream.name}: {text}" if is_message else text)
        return "".join(shown)


class Result(NamedTuple):
    stdout: str
    stderr: str


def link_text(script, folder, **options):
    path = Path(folder, "case.ps1")
    path.write_text(script, encoding="utf-8")
    return link(read_source(path), CATALOG, candidates=folder_candidates(Path(folder)), **options)


def attempt(runbook, host, folder, **orders):
    """One attempt in a fresh interpreter: from the host's checkpoint if it has one."""
    execution = Execution(relink(runbook.sources, runbook.workflow), host, CATALOG, str(folder))
    return execution.resume(host.chunks, **orders) if host.chunks else execution.start(Hashtable())


def run(script, folder=None):
    """What a case file expects: each suspension is marked and resumed, and so is a refusal or a failure marked."""
    with ExitStack() as cleanup:
        folder = folder or os.path.realpath(cleanup.enter_context(tempfile.TemporaryDirectory()))
        try:
            runbook = link_text(script, folder)
        except SourceError as error:
            return Result("<rejected>\n", str(error))
        host = MemoryHost(messages_on_stdout=not runbook.has_workflows)
        for _ in range(1 + MAX_RESUMES):
            ending = attempt(runbook, host, folder).ending
            if ending not in (Ending.SUSPENDED, Ending.FAULTED):
                break
            host.write(Stream.OUTPUT, "<suspended>\n")
        if ending in (Ending.FAILED, Ending.STOPPED):
            host.write(Stream.OUTPUT, "<failed>\n")
        return Result(host.text(stdout=True), host.text(stdout=False))
