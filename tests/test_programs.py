"""External programs: what reaches them, and that they end when their job does."""

import os
import random
import signal
import socket
import subprocess
import threading
from types import SimpleNamespace

import psutil
import pytest

from cmdlets.system import connections
from interpreter.cancellation import Cancellation
from interpreter.commands.programs import split_command_line
from tests.cli.driver import home, migrated_home, posix_only, sma, until  # noqa: F401
from tests.harness import run

# ruff: noqa: F811

pytestmark = posix_only

WITH_GRANDCHILD = "sh -c 'sleep 600 & echo $$ > pids; echo $! >> pids; echo started; wait'"


def started_processes(sma):
    until(lambda: len(sma.lines("pids")) == 2)
    return [int(line) for line in sma.lines("pids")]


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_command_line_splits_into_the_arguments_that_made_it():
    chance = random.Random(7)
    for _ in range(2000):
        words = ["".join(chance.choices('a \\"\t', k=chance.randrange(6))) for _ in range(chance.randrange(4))]
        assert split_command_line(subprocess.list2cmdline(words)) == words


def test_text_after_the_stop_parsing_token_is_split_as_windows_does(sma):
    script = "$env:WHO = 'me'; printf '[%s]' --% a \"b c\" %WHO% $x;y"
    assert sma("-c", script).stdout == "[a][b c][me][$x;y]\n"


def test_standard_error_is_shown_as_text_and_is_no_error(sma):
    done = sma("-c", "$ErrorActionPreference = 'Stop'; sh -c 'echo note >&2'; \"$? $($Error.Count)\"")
    assert (done.stdout, done.stderr) == ("True 0\n", "note\n")


def test_output_arrives_while_the_program_runs(sma):
    program = "sh -c 'echo first; until [ -e seen ]; do sleep 0.01; done; echo second'"
    assert sma("-c", f"{program} | ForEach-Object {{ $_; Set-Content seen 1 }}").stdout == "first\nsecond\n"


def test_a_pipeline_that_stops_early_ends_the_program_and_its_children(sma):
    assert sma("-c", f"{WITH_GRANDCHILD} | Select-Object -First 1").stdout == "started\n"
    until(lambda: all(map(is_gone, started_processes(sma))))


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_program_does_not_outlive_its_job(sma, ending):
    job = sma.start("-c", WITH_GRANDCHILD)
    assert job.stdout.readline() == "started\n"
    pids = started_processes(sma)
    assert os.getpgid(pids[0]) != os.getpgid(job.pid)
    job.send_signal(ending)
    job.wait(60)
    until(lambda: all(map(is_gone, pids)))


def test_a_daemon_that_a_program_leaves_behind_neither_blocks_nor_dies(sma):
    assert sma("-c", "sh -c 'sleep 600 & echo $! > pids; echo up'; 'next'").stdout == "up\nnext\n"
    daemon = int(sma.lines("pids")[0])
    assert not is_gone(daemon)
    os.kill(daemon, signal.SIGKILL)


def test_a_file_that_cannot_run_is_a_clear_error(sma):
    sma.write("text", "notes.txt")
    script = 'try { ./notes.txt } catch { $_.FullyQualifiedErrorId; "$_" }'
    assert "NativeCommandFailed" in (said := run(script, sma.folder).stdout)
    assert "Permission denied" in said


def test_a_port_is_tested_by_connecting(sma):
    with socket.create_server(("127.0.0.1", 0)) as listening, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ports = ", ".join(str(server.getsockname()[1]) for server in (listening, deaf))
        script = f"{ports} | ForEach-Object {{ Test-Connection 127.0.0.1 -TcpPort $_ }}"
        assert sma("-c", script).stdout == "True\nFalse\n"


@pytest.mark.parametrize("answers", [True, False])
def test_a_ping_waits_for_its_own_reply(tmp_path, monkeypatch, answers):
    """A local datagram socket plays the network, since ICMP takes privileges."""
    monkeypatch.chdir(tmp_path)
    requests = []
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as peer, socket.socket(socket.AF_UNIX, peer.type) as ours:
        peer.bind("peer")
        ours.bind("ours")

        def answer():
            requests.append(request := peer.recv(100))
            peer.sendto(bytes(len(request)), "ours")
            if answers:
                peer.sendto(bytes(20) + b"\0" + request[1:], "ours")

        responder = threading.Thread(target=answer)
        responder.start()
        monkeypatch.setattr(connections, "open_echo_socket", lambda family: ours)
        call = SimpleNamespace(session=SimpleNamespace(cancel=Cancellation()))
        seconds = connections.echo(call, socket.AF_INET, "peer", 32, 30 if answers else 0.05)
        responder.join()
    assert (seconds is not None) == answers
    words = [int.from_bytes(requests[0][index : index + 2]) for index in range(0, 40, 2)]
    assert (requests[0][0], sum(words) % 0xFFFF) == (8, 0)
