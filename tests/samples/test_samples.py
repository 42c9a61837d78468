import subprocess
import sys

from tests.cli.driver import PATIENCE, ROOT

SAMPLES = ROOT / "samples"
USERS = ["ana", "ben", "chen", "dara", "eli", "femi"]


def test_update_vm_does_not_restart_twice_when_the_message_fails(sma):
    blocker = sma.folder / "sample-output/team.txt"
    blocker.mkdir(parents=True)
    sma("run", SAMPLES / "Update-VM.ps1", "-Name", "db02", status=75)
    blocker.rmdir()
    assert sma("job", "resume", sma.job.id).stdout == "Told the team\ndb02 is up to date\n"
    assert len(sma.lines("sample-output/db02/restarts.log")) == 1
    assert sma.lines("sample-output/db02/KB5032189.msu") == ["The contents of KB5032189"]
    assert sma.lines("sample-output/team.txt") == ["db02 now has KB5031356 and KB5032189."]


def test_notify_customers_runs_with_its_own_list(sma):
    done = sma("run", SAMPLES / "Notify-Customers.ps1")
    assert done.stdout == "Notified Contoso\nNotified Fabrikam\nNotified Northwind\nTold management\n"
    assert sma.lines("sample-output/outbox/it@contoso.example.txt")[0].startswith("Dear Contoso,")


def test_notify_customers_reads_a_corrected_list_again(sma):
    sma.write("Name,Email\nAna,ana@example.com\nBen,\n", "list.csv")
    assert (
        "Ben has no usable address"
        in sma("run", SAMPLES / "Notify-Customers.ps1", "-List", "list.csv", status=75).stderr
    )
    sma.write("Name,Email\nAna,ana@example.com\nBen,ben@example.com\n", "list.csv")
    sma("job", "resume", sma.job.id)
    assert sma.output() == "Notified Ana\nNotified Ben\nTold management\n"
    assert sma.lines("sample-output/management.txt") == ["2 customers were notified."]


def test_publish_release_waits_for_approval(sma):
    sma("run", SAMPLES / "Publish-Release.ps1", "-Version", "2.4.0", status=75)
    assert sma.lines("sample-output/live.txt") == []
    assert sma("job", "resume", sma.job.id, "--label", "Approval").stdout == "Published 2.4.0\n"
    assert sma.lines("sample-output/live.txt") == ["Release 2.4.0"]


def test_new_mailboxes_takes_a_checkpoint_after_each_activity(sma):
    sma("run", SAMPLES / "New-Mailboxes.ps1", "-PauseMilliseconds", "0")
    assert sma.lines("sample-output/mailboxes.txt") == [f"{user}@contoso.example" for user in USERS]
    assert sma.job.checkpoint == 2 * len(USERS)


def test_the_demo_resumes_a_killed_runbook_and_leaves_nothing_behind(sma):
    command = [sys.executable, SAMPLES / "demo.py"]
    shown = subprocess.run(
        command, env=sma.environment, cwd=sma.folder, capture_output=True, text=True, timeout=PATIENCE
    )
    assert shown.returncode == 0, shown.stderr
    assert "Its process died" in shown.stdout
    assert "".join(f"Created a mailbox for {user}\n" for user in USERS) + "Created 6 mailboxes\n" in shown.stdout
    assert shown.stdout.endswith("mailboxes.txt\n" + "".join(f"{user}@contoso.example\n" for user in USERS))
    assert (sma.job, list(sma.folder.iterdir())) == (None, [])
