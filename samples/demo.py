"""Kill a runbook in the middle of its loop, and resume it. Everything happens in a scratch folder."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNBOOK = Path(__file__).resolve().with_name("New-Mailboxes.ps1")
SMA = [sys.executable, "-m", "smaflow"]
LINES_BEFORE_THE_KILL = 3


def announce(comment: str, command: str) -> None:
    print(f"\n# {comment}\n$ {command}", flush=True)


def sma(comment: str, *arguments: str) -> None:
    announce(comment, " ".join(["sma", *arguments]))
    subprocess.run([*SMA, *arguments], check=True)


def run_and_kill() -> str:
    """Return the start of the job's id."""
    announce("This runbook takes a checkpoint after each step.", f"sma run samples/{RUNBOOK.name}")
    command = [*SMA, "run", str(RUNBOOK)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout is not None
        lines = []
        for line in process.stdout:
            print(line, end="", flush=True)
            lines.append(line)
            if len(lines) > LINES_BEFORE_THE_KILL:
                break
        else:
            sys.exit("The runbook ended before it could be interrupted.")
        time.sleep(0.2)  # Into the runbook's pause.
        announce("The process dies with no warning, as in a power cut.", f"kill -9 {process.pid}")
        process.kill()
    return lines[0].split()[1][:8]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SMA_HOME"] = os.path.join(scratch, "home")
        os.environ.pop("SMA_DATABASE_URL", None)
        os.chdir(scratch)
        try:
            job = run_and_kill()
            sma("The job knows where it had got to.", "job", "show", job)
            sma("A new process goes on from there.", "job", "resume", job)
            sma("The job's output reads as one run.", "job", "output", job)
            announce("And each mailbox was created once.", "cat sample-output/mailboxes.txt")
            print(Path("sample-output/mailboxes.txt").read_text(encoding="utf-8"), end="")
        finally:
            os.chdir(RUNBOOK.parent)  # Windows cannot remove the current folder.


if __name__ == "__main__":
    main()
