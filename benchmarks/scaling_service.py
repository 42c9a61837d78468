"""Times a workload that is `sma` commands or a web request, in this process, on the installation in ./home."""

from __future__ import annotations

import asyncio
import os
import resource
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx
from scaling_estates import Facts
from scaling_workloads import Broken
from serving import ROOT

from runtime.settings import Settings
from smaflow.cli import status
from smaflow.cli.app import invoke
from smaflow.web.app import make_app
from smaflow.web.odata.edm import ZERO
from smaflow.web.pool import Pool


@contextmanager
def _streams_in_files() -> Iterator[None]:
    """A command reads a password, and its output is dropped."""
    Path("stdin").write_text("a long password\n")
    with ExitStack() as undo:
        for number, (name, mode) in enumerate([("stdin", "r"), (os.devnull, "w"), ("stderr", "w")]):
            usual = os.dup(number)
            undo.callback(os.close, usual)
            undo.callback(os.dup2, usual, number)
            with open(name, mode) as file:
                os.dup2(file.fileno(), number)
        undo.callback(sys.stdout.flush)
        yield


def time_in_shell(line: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    script = f'sma() {{ {shlex.quote(sys.executable)} -m smaflow "$@"; }}; {line}'
    environment = os.environ | {"SMA_HOME": str(Path("home").resolve()), "PYTHONPATH": str(ROOT)}
    done = subprocess.run(script, shell=True, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise Broken(f"The exit status was {done.returncode}. {done.stderr}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_commands(line: str) -> float:
    """They are joined by `&&`."""
    if "sma rehearse" in line:  # It takes over its process's files for good.
        return time_in_shell(line)
    os.environ["SMA_HOME"] = str(Path("home").resolve())
    with _streams_in_files():
        started = time.process_time()
        endings = {invoke(shlex.split(command)[1:]) for command in line.split(" && ")}
        seconds = time.process_time() - started
    if endings - {status.COMPLETED, status.RESUMABLE}:
        raise Broken(f"The exit statuses were {endings}. {Path('stderr').read_text()}")
    return seconds


def path_of(line: str) -> str:
    """An address that does not start with a slash is the OData service's."""
    address = line.partition(" ")[2].partition(" <- ")[0]
    return address if address.startswith("/") else f"/{ZERO}/{address}"


def time_request(line: str, facts: Facts) -> float:
    """`METHOD ADDRESS`, or `METHOD ADDRESS <- BODY` with a form or JSON."""
    with closing(Pool(Settings(Path("home").resolve()))) as pool:
        return asyncio.run(_time_request(httpx.ASGITransport(make_app(pool)), line, facts))


async def _time_request(transport: httpx.ASGITransport, line: str, facts: Facts) -> float:
    body = line.partition(" <- ")[2]
    headers = {"Authorization": f"Bearer {facts['token']}", "Cookie": f"sma-session-0={facts['session']}"}
    headers["Content-Type"] = "application/json" if body.startswith("{") else "application/x-www-form-urlencoded"
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1", headers=headers) as client:
        page = await client.get("/account")  # Which also opens the database.
        client.headers["X-CSRF-Token"] = page.text.partition('name="csrf" value="')[2].partition('"')[0]
        if line.startswith("GET "):  # The first after a change of assets opens them all, to know what to mask.
            await client.get(path_of(line))
        started = time.process_time()
        response = await client.request(line.split()[0], path_of(line), content=body)
        seconds = time.process_time() - started
    if response.is_error or response.headers.get("Location", "").startswith("/sign-in?"):
        raise Broken(f"The answer was {response.status_code}. {response.text[-400:]}")
    return seconds
