"""Someone who follows one page, block by block, in a shell of their own."""

import os
import re
import select
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import wraps

import pytest

from tests.cli.driver import PATIENCE, ROOT, until
from tests.databases import sqlite_only
from tests.manual.pages import blocks

_ELSEWHERE = re.compile(r"\bexample\.\w|\.example\b|\bsudo\b|(?<![\w.])/(backups|vault|srv|data|mnt|etc|opt|var)\b")
"""Other machines and this one's own folders. A test swaps them for its own before anything runs."""


def follows(page):
    """Marks the test that takes each of this page's blocks."""

    def mark(test):
        @wraps(test)
        def follow(reader, **fixtures):
            test(reader, **fixtures)
            assert [block.place for block in reader.unread] == [], "Run each block, or pass over it for a reason."

        follow.page = page
        return sqlite_only(follow)

    return mark


def is_shown(shown, printed):
    """`...` stands for anything, and the widths of columns may differ."""
    shown, printed = (re.sub(r" +", " ", re.sub(r" +\n", "\n", text)).strip() for text in (shown, printed))
    pattern = ".*".join(re.escape(part.strip()) for part in shown.split("..."))
    return bool(re.fullmatch(pattern, printed, re.DOTALL))


class Reader:
    def __init__(self, service, page):
        self.service, self.folder = service, service.folder
        self.unread = blocks(page)
        self.swaps = {}
        """What to put in the place of the page's own hosts, folders and ids."""
        self._tools = self.folder.parent / "tools"
        self._tools.mkdir()
        (self._tools / "sma").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m smaflow "$@"\n')
        (self._tools / "sma").chmod(0o700)
        (self._tools / "variables").touch()
        shutil.copytree(ROOT / "samples", self.folder / "samples")

    def take(self, language):
        """The next block's text, for the test to run."""
        block = self.unread.pop(0)
        assert block.language == language, f"{block.place} is not the block that this test expects"
        return self._confined(self._swapped(block.text))

    def pass_over(self, beginning, *, because):
        """`test_blocks` still parses it, and checks its commands."""
        block = self.unread.pop(0)
        assert because and block.text.startswith(beginning), f"{block.place} is not the block that this test expects"

    def console(self, statuses=(), typed=None):
        """Run the next session, and return what it printed last. `statuses` has those that are not 0, by command."""
        statuses = dict(statuses)
        for command, shown in self.unread.pop(0).steps:
            status = next((status for words, status in statuses.items() if words in command), 0)
            printed = self.shell(command, shown, status, typed)
        return printed

    def shell(self, command, shown="", status=0, typed=None):
        """What is shown is all that is printed, or all of standard output."""
        command, shown = self._confined(self._swapped(command)), self._swapped(shown)
        if command.endswith("&") or command.startswith("sma serve"):
            return self._leave_running(command.removesuffix("&"), shown)
        variables = shlex.quote(str(self._tools / "variables"))
        script = f"set -a -o pipefail; . {variables}\n{command}\nstatus=$?; export -p > {variables}; exit $status"
        if typed and "|" not in command and re.search("credential|Read-Host", command):
            process, out, err = *self._at_a_terminal(script, typed), ""
        else:
            process = self._start(script)
            out, err = process.communicate(timeout=4 * PATIENCE)
        assert process.returncode == status and "Traceback" not in err, f"{command}\n{out}{err}"
        assert not shown or is_shown(shown, out) or is_shown(shown, out + err), f"{command}\n{out}{err}"
        return out or err

    def script(self, text, *arguments, status=0):
        """Run PowerShell as a job, and return its lines."""
        return self.service("run", self.service.write(text), *arguments, status=status).stdout.splitlines()

    def _swapped(self, text):
        for old, new in self.swaps.items():
            text = text.replace(old, str(new() if callable(new) and old in text else new))
        return text

    def _confined(self, text):
        without_senders = re.sub(r"-From \S+", "", text.replace(str(self.folder.parent), ""))
        assert not _ELSEWHERE.search(without_senders), f"This must not run here: {text}"
        return text

    def _start(self, script, **streams):
        environment = self.service.environment | {"PATH": f"{self._tools}{os.pathsep}{os.environ['PATH']}"}
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        options = {"cwd": self.folder, "env": environment, "encoding": "utf-8", "start_new_session": True}
        self.service.processes.append(subprocess.Popen(["bash", "-c", script], **options, **streams))
        return self.service.processes[-1]

    def _leave_running(self, command, shown):
        log = self._tools / f"log-{len(self.service.processes)}"
        with open(log, "wb") as file:
            process = self._start(f"exec {command}", stdout=file, stderr=file)
        until(lambda: "worker.started" in log.read_text() or process.poll() is not None)
        printed = re.sub(r"(?m)^\{.*\n?", "", log.read_text())
        assert process.poll() is None and is_shown(shown, printed), log.read_text()
        return printed

    def _at_a_terminal(self, script, typed):
        ours, theirs = os.openpty()
        process, seen = self._start(script, stdin=theirs, stdout=theirs, stderr=theirs), b""
        os.close(theirs)
        with open(ours, "r+b", buffering=0) as terminal, suppress(OSError):  # It ends with an error.
            while select.select([terminal], [], [], PATIENCE)[0] and (more := terminal.read(4096)):
                seen += more
                if seen.endswith(b": "):
                    terminal.write(f"{typed}\n".encode())
        process.wait(PATIENCE)
        return process, seen.decode().replace("\r\n", "\n")


@pytest.fixture
def reader(request, service):
    return Reader(service, request.function.page)
