"""The copy of what a job shows that Start-Transcript keeps in a file."""

from __future__ import annotations

from interpreter import ambient
from interpreter.host import Stream
from interpreter.session import Job
from interpreter.text_files import NEWLINE, open_writer

KEY = "transcript"
"""In `job.statics`, so that a transcript goes on after a resume: the paths of the open ones, the latest last."""

_PREFIXES = {Stream.WARNING: "WARNING: ", Stream.VERBOSE: "VERBOSE: ", Stream.DEBUG: "DEBUG: "}


def add_to(path: str, text: str, *, append: bool = True) -> None:
    with open_writer(ambient.session(), path, append=append) as writer:
        writer.write(text.replace("\n", NEWLINE))


def transcribe(job: Job, stream: Stream, text: str) -> None:
    """Take a record that the host has been given, with its secrets already masked."""
    paths = job.statics.get(KEY)
    job.statics.remove(KEY)  # If a file cannot be written, the transcript ends, so that the error can be shown.
    for path in paths:
        add_to(path, _PREFIXES.get(stream, "") + text)
    job.statics.put(KEY, paths)
