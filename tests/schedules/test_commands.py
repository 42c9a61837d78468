"""`sma schedule` and the cmdlets."""

import json

from tests.cli.driver import until
from tests.databases import sqlite_only
from tests.schedules.test_firing import make_due

pytestmark = sqlite_only

BACKUP = """workflow Backup {
    param([Parameter(Mandatory)] [string[]] $Servers, [switch] $Full, [string] $ApiKey, [securestring] $Pin)
    "$Servers $Full"
}"""


def test_a_schedule_from_its_making_to_its_removal(service):
    service.publish(BACKUP)
    added = service("schedule", "add", "Nightly", "--daily", "--at", "2091-03-24 02:30", "--zone", "Europe/Berlin")
    assert added.stderr == "The next run of Nightly is at 2091-03-24 02:30:00 CET.\n"
    assert "exists" in service("schedule", "add", "nightly", "--cron", "0 0 * * *", status=2).stderr
    assert "Servers" in service("schedule", "link", "Nightly", "Backup", status=2).stderr
    parameters = ["-Servers", '["a","b"]', "-Full", "-ApiKey", "hunter2", "-Pin", "hunter3"]
    assert "No worker is running" in service("schedule", "link", "Nightly", "Backup", *parameters).stderr
    assert service("schedule", "list", "--runbook", "backup").stdout.splitlines() == [
        "NAME     STATE    WHEN            ZONE           NEXT RUN                 RUNBOOKS",
        "Nightly  Enabled  daily at 02:30  Europe/Berlin  2091-03-24 02:30:00 CET  Backup",
    ]
    shown = service("schedule", "show", "Nightly").stdout
    assert '  Backup  -Full true -Servers ["a", "b"] -ApiKey "***" -Pin "***"\n' in shown
    assert "  2091-03-25 03:00:00 CEST\n  2091-03-26 02:30:00 CEST\n" in shown

    service("schedule", "set", "Nightly", "--every", "2", "--expires", "2091-03-27", "--overlap")
    details = json.loads(service("schedule", "show", "Nightly", "--json").stdout)
    assert details["NextRuns"] == ["2091-03-24T01:30:00.000+00:00", "2091-03-26T00:30:00.000+00:00"]
    assert details["AllowOverlap"]
    assert service("schedule", "disable", "Nightly").stderr == "Nightly is disabled.\n"
    assert json.loads(service("schedule", "list", "--state", "enabled", "--json").stdout) == []
    assert "no longer starts Backup" in service("schedule", "remove", "Nightly").stderr
    assert service.installation.schedules.all() == []


def test_a_time_that_could_be_read_two_ways_is_refused(service):
    assert "2031-03-09 02:30" in service("schedule", "add", "A", "--at", "03/04/2091", status=2).stderr


def test_names_are_completed(service):
    service("schedule", "add", "Nightly", "--cron", "0 3 * * *")
    asking = {"_SMA_COMPLETE": "bash_complete", "COMP_WORDS": "sma schedule show n", "COMP_CWORD": "3"}
    assert service(env=service.environment | asking).stdout == "plain,Nightly\n"


def test_sma_cmdlets_make_change_and_remove_schedules(service):
    script = """
        $sma = @{ WebServiceEndpoint = 'https://localhost' }
        $made = Set-SmaSchedule @sma -Name Weekly -ScheduleType DailySchedule -DayInterval 7 `
            -StartTime '2091-01-01 06:00' -ExpiryTime ([datetime]::MaxValue) -TimeZone 'Tokyo Standard Time'
        '{0:s} {1} {2} {3}' -f $made.NextRun, $made.DayInterval, $made.IsEnabled, ($null -eq $made.ExpiryTime)
        $changed = Set-SmaSchedule -Name weekly -Description Later -StartTime ([datetime]'2091-01-02T06:00Z') -Disabled
        '{0:s} {1} {2} {3}' -f $changed.StartTime, $changed.DayInterval, $changed.IsEnabled, $changed.Description
        (Set-SmaSchedule -Name Patch -ScheduleType CronSchedule -Cron '0 22 * * TUE#2').NextRun.DayOfWeek
        Set-SmaSchedule -Name Never -Cron '* * * * *' -WhatIf
        Set-SmaSchedule -Name Past -ScheduleType OneTimeSchedule -StartTime 2020-01-01 -ErrorAction 0 -ErrorVariable e
        "$e"
        (Get-SmaSchedule).Name -join ','
        Get-SmaSchedule | Remove-SmaSchedule -Force
        $null -eq (Get-SmaSchedule -Name Weekly -ErrorAction SilentlyContinue)
    """
    lines = [line for line in service("-c", script).stdout.splitlines() if not line.startswith("What if")]
    assert lines == [
        "2090-12-31T21:00:00 7 True True",
        "2091-01-02T06:00:00 7 False Later",
        "Tuesday",
        "The schedule 'Past' would never run: its time, 2020-01-01 00:00:00 UTC, has passed.",
        "Patch,Weekly",
        "True",
    ]


def test_a_runbook_on_a_worker_schedules_another(service):
    service.publish(BACKUP)
    service.publish("""workflow Main {
        $null = Set-SmaSchedule -Name Daily -ScheduleType DailySchedule -StartTime (Get-Date).AddMinutes(-1)
        (Start-SmaRunbook -Name Backup -ScheduleName Daily -Parameters @{ Servers = 'a', 'b'; Full = $true }).Guid
    }""")
    service.worker()
    main = service.when(service.queue(), "Completed")
    assert service.job.id == main.id
    make_due(service)
    job = service.when(until(lambda: service.job.id != main.id and service.job), "Completed")
    assert (service.texts(main), service.texts(job)) == ([job.context_id], ["a b True"])
    [run] = json.loads(service("schedule", "history", "Daily", "--json").stdout)
    assert (run["Outcome"], run["JobId"]) == ("Started", job.id)
