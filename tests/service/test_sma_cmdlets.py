"""Scripts that were written for SMA and Azure Automation, against real workers."""

import shutil
from pathlib import Path

import pytest

from tests.cli.driver import until
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR

INSTALL_PATCHES = f"""workflow Install-Patches {{
    param([Parameter(Mandatory)][string[]] $Servers, [bool] $Reboot)
    foreach ($server in $Servers) {{
        "$server patched"
        {WAIT_FOR("backup.lock")}
        Checkpoint-Workflow
    }}
    if ($Reboot) {{ Write-Warning 'reboots are due' }}
}}"""
REPORT = [
    "Backup due: Suspending",
    "Held after: web01 patched",
    "Finished: web01 patched, web02 patched, web03 patched",
    "Warnings: 1 (reboots are due); in order: True",
]


def script(service, text):
    return service("-c", text).stdout.splitlines()


@pytest.mark.parametrize("where", ["terminal", "worker"])
def test_a_ported_script_starts_polls_suspends_and_resumes_a_job(service, where):
    file = Path(shutil.copy(Path(__file__).with_name("Invoke-PatchWindow.ps1"), service.folder))
    service.configure(EndpointAliases="SMA01.contoso.example")
    service.publish(INSTALL_PATCHES)
    service.worker(slots=1)
    if where == "terminal":
        assert service("run", file.name).stdout.splitlines() == REPORT
    else:
        service.publish(file.read_text(), file.name)
        assert service.texts(service.when(service.queue(file.stem), "Completed")) == REPORT


@sqlite_only
def test_the_polling_loop_of_the_guides_survives_a_checkpoint(service):
    service.publish("workflow Child { param($Word) $Word }")
    service.publish(
        """workflow Main {
            $started = Start-SmaRunbook -Name Child -Parameters @{ Word = 'echo' }
            $seen = Get-SmaJob -Id $started
            Suspend-Workflow
            $job = $started
            do { $job = Get-SmaJob -Id $job.Id } while ($job.Status -ne 'Completed')
            $last = (Get-SmaJob -RunbookName Child | Sort-Object LastModifiedDate -Descending)[0]
            "$($last.JobParameters.Word) $($seen.JobParameters.Word) $(@{ $started = 'same' }[$job.JobId])"
            (ConvertTo-Json $started) -eq "`"$($job.JobId)`""
        }"""
    )
    service.worker()
    job = service.when(service.queue(), "Suspended")
    service.host.resume(job)
    assert service.texts(service.when(job, "Completed")) == ["echo echo same", "True"]


def test_jobs_start_and_await_children_in_parallel_on_a_full_worker(service):
    service.publish("param([int] $Number) $Number * 2", "Double.ps1")
    service.publish(
        """workflow Main {
            $ids = foreach -parallel ($n in 1..3) { Start-AutomationRunbook Double -Parameters @{ Number = $n } }
            $ended = Wait-AutomationJob -Id $ids -TimeoutInMinutes 10
            ($ended | Get-SmaJobOutput -Stream Output).StreamText.Trim() | Sort-Object
            Wait-AutomationJob -Id $PSPrivateMetadata.JobId
        }"""
    )
    service.worker(slots=1)
    lines = service.texts(service.when(service.queue(), "Completed"))
    assert lines[:3] == ["2", "4", "6"] and "would wait for itself" in lines[3]


@sqlite_only
def test_a_wait_times_out_and_can_be_stopped(service):
    service.publish("1", "Stuck.ps1", pinned_to="nobody")
    service.publish(
        """$id = Start-AutomationRunbook Stuck
        Wait-AutomationJob -Id $id -TimeoutInMinutes 0
        Wait-AutomationJob -Id $id -DelayInSeconds 3600"""
    )
    service.worker()
    job = service.queue()
    assert "timed out. It is Queued. Its worker, nobody, is not running." in until(lambda: service.texts(job))[0]
    service.jobs.stop(job, service.user)
    service.when(job, "Stopped")
    assert not any("kill" in str(event).lower() for event in service.workers[0].events())


@sqlite_only
def test_a_start_with_an_id_of_its_own_happens_once(service):
    service.publish("1")
    service.installation.workers.deploy(["Hybrid"], service.user)
    lines = script(
        service,
        """$id = [guid]::NewGuid()
        (Start-AutomationRunbook Main -JobId $id -RunOn hybrid) -eq $id
        try { Start-AutomationRunbook Main -JobId $id } catch { "$_" }
        try { Start-AutomationRunbook Main -RunOn Other } catch { "$_" }
        @(Get-SmaJob).Count""",
    )
    assert (lines[0], lines[3], service.job.pinned_to) == ("True", "1", "hybrid")
    assert "exists already" in lines[1] and "No worker is named 'Other'" in lines[2]


def test_a_runbook_publishes_runbooks_as_a_delivery_pipeline_does(service):
    for name, word in (("one.ps1", "first"), ("two.ps1", "second")):
        (service.folder / name).write_text(f"workflow Greet {{ '{word}' }}", encoding="utf-16")
    service.write("workflow Greet {\n if ( }", "bad.ps1")
    service.publish(
        """workflow Main {
            $runbook = Get-SmaRunbook -Name Greet -ErrorAction SilentlyContinue
            if (-not $runbook.RunbookID.Guid) { $runbook = Import-SmaRunbook -RunbookPath one.ps1 -Tags 'a,b' }
            $first = Publish-SmaRunbook -Id $runbook.RunbookID
            Import-SmaRunbook -Path two.ps1
            Edit-SmaRunbook -Name Greet -Path bad.ps1
            'Greet' | Publish-SmaRunbook
            Edit-SmaRunbook -Name Greet -Path two.ps1
            $runbook | Edit-SmaRunbook -Path two.ps1 -Overwrite
            $runbook | Remove-SmaRunbook -WhatIf
            (Get-SmaRunbookDefinition Greet -Type Draft).RunbookVersion.VersionNumber
            $null = Publish-SmaRunbook -RunbookName Greet
            (Get-SmaRunbookDefinition -VersionId $first).Content
            ($runbook | Get-SmaRunbookDefinition -Type Published).Content
            @(Get-SmaRunbookDefinition -Type Published).Count
            Set-SmaRunbookConfiguration -Name Greet -LogVerbose $true -Description Kind -RunbookWorker w9
            $now = $runbook.RunbookID | Get-SmaRunbook
            "$($now.Tags) $($now.LogVerbose) $($now.LogDebug) $($now.Description) $($now.RunbookWorker)"
            Set-SmaRunbookConfiguration -Id $runbook.RunbookID -RunbookWorker $null
            $now = Get-SmaRunbook -Name greet
            "$($now.LogVerbose) $($null -eq $now.RunbookWorker) $($null -eq $now.DraftRunbookVersionID)"
            $now | Remove-SmaRunbook
            (Get-SmaRunbook).RunbookName
        }"""
    )
    service.worker()
    lines = service.texts(service.when(service.queue(), "Completed"))
    assert lines[-7:] == [
        "2",
        "workflow Greet { 'first' }",
        "workflow Greet { 'second' }",
        "2",
        "a,b True False Kind w9",
        "True True True",
        "Main",
    ]
    complaints = ["'Greet' exists", "Greet.ps1:2:", "-Overwrite replaces it", "What if:"]
    assert [each for each in complaints if each not in "".join(lines)] == []


def test_jobs_by_runbook_and_by_context(service):
    service.publish("1")
    removed = service.queue()
    service.installation.runbooks.remove(service.installation.runbooks.find("Main"), service.user)
    runbook = service.publish("2")
    bundle, context = service.installation.runbooks.bundle("Main"), "12345678-0000-0000-0000-000000000000"
    parameters = service.jobs.load(removed).inputs.parameters
    linked = [service.installation.runbooks.start(bundle, parameters, service.user, context_id=context) for _ in "ab"]
    newest_first = f"{linked[1].id} {linked[0].id}"
    lines = script(
        service,
        f""""$((Get-SmaJob -RunbookId '{runbook.id}').JobId)"
        "$((Get-SmaJob -JobContextId '{context}').JobId)"
        "$((Get-SmaJob -ContextId (Get-SmaJob -Id '{removed.id}').JobContextId).JobId)"
        @(Get-SmaJob -RunbookName main, Other, "`0", ([string][char]0xD800)).Count""",
    )
    assert lines == [newest_first, newest_first, removed.id, "3"]


@sqlite_only
def test_the_deployment_and_the_settings(service):
    service.worker("w1")
    lines = script(
        service,
        """function Show { "$(Get-SmaRunbookWorkerDeployment | ForEach-Object { $_.ComputerName, $_.State })" }
        Show
        New-SmaRunbookWorkerDeployment w1, w2, w3 -Force; Show
        New-SmaRunbookWorkerDeployment -RunbookWorkers (Get-SmaRunbookWorkerDeployment)[1, 0]; Show
        Set-SmaAdminConfiguration -DrainTimeInSeconds 60 -EndpointAliases https://old:9090 -Telemetry $false -Force
        Set-SmaAdminConfiguration -MaxJobRecords 7 -DrainTimeInSeconds 1201 2>&1 | ForEach-Object { "$_" }
        $now = Get-SmaAdminConfiguration -WebServiceEndpoint https://OLD
        "$($now.DrainTimeInSeconds) $($now.MaxJobRecords)"
        Set-SmaAdminConfiguration -EndpointAliases @()
        try { Get-SmaJob -WebServiceEndpoint https://old } catch { "$_" }""",
    )
    assert lines[:3] == ["w1 Serving", "w1 Serving w2 Absent w3 Absent", "w2 Absent w1 Serving"]
    assert ("1200" in lines[3], lines[4], "EndpointAliases" in lines[5]) == (True, "60 120000", True)


@sqlite_only
def test_a_credential_is_passed_by_the_name_of_its_asset(service):
    service.publish("param([pscredential] $As) $As.UserName; $As.GetNetworkCredential().Password", "Child.ps1")
    service.publish(
        """$password = ConvertTo-SecureString correct-horse -AsPlainText -Force
        $null = Set-SmaCredential -Name Admin -Value ([pscredential]::new('ana', $password))
        $id = Wait-AutomationJob -Id (Start-SmaRunbook -Name Child -Parameters @{ As = 'Admin' })
        (Get-SmaJobOutput -Id $id -Stream Output).StreamText.Trim()
        (Get-SmaJob -Id $id).JobParameters.As"""
    )
    service.worker()
    assert service.texts(service.when(service.queue(), "Completed")) == ["ana", "***", "Admin"]


@sqlite_only
def test_cmdlets_are_commands_too(service):
    service("Import-SmaRunbook", "-Path", service.write("workflow Main { param([Parameter(Mandatory)][int] $N) }"))
    assert "no published version" in service("Start-SmaRunbook", "-Name", "Main", status=1).stderr
    service("Publish-SmaRunbook", "-Name", "Main")
    assert "mandatory" in service("Start-SmaRunbook", "-Name", "Main", status=1).stderr
    assert service.job is None
    started = service("Start-SmaRunbook", "-Name", "Main", "-Parameters", '{"N": 1}')
    assert service.job.id in started.stdout and "No worker is running" in started.stderr
    assert "no licence key" in service("Set-SmaLicense", "12345", status=1).stderr


@sqlite_only
def test_azures_cmdlets_act_here_for_an_alias_of_this_installation(service):
    service.configure(AutomationAccountAliases="Contoso")
    service.publish(
        f"workflow Main {{ param($Who) 'one'; {WAIT_FOR('go')}; Checkpoint-Workflow; Write-Warning 'two'; throw 'x' }}"
    )
    service.worker()
    job = service.queue(parameters={"Who": "Ana"})
    until(lambda: service.texts(job))
    lines = script(
        service,
        """$account = @{ AutomationAccountName = 'contoso' }
        $job = Get-AzureAutomationJob @account -RunbookName Main -Status Running -StartTime (Get-Date).AddHours(-1)
        @(Get-AzureAutomationJob @account -RunbookId $job.RunbookId -Status Queued).Count
        Suspend-AzureAutomationJob @account -Id $job.Id
        $null = New-Item go
        $null = Wait-AutomationJob -Id $job.Id
        Get-AzAutomationJob rg contoso -Status Suspended | Resume-AzAutomationJob
        $null = Wait-AutomationJob -Id $job.Id
        $job = Get-AzureRmAutomationJob @account -ResourceGroupName rg -Id $job.Id
        "$($job.Status) $($job.Exception -like '*x*') $($job.JobParameters.Who) $($job.StartTime.GetType().Name)"
        (Get-AzureAutomationJobOutput @account -Id $job.JobId -Stream Output).Text
        $record = $job | Get-AzAutomationJobOutput | Where-Object Summary -like two | Get-AzAutomationJobOutputRecord
        "$($record.Type) $($record.Value.Message)"
        Stop-AzureRmAutomationJob rg contoso $job.JobId
        (Get-AzAutomationJob rg contoso -EndTime (Get-Date).AddHours(1)).Status""",
    )
    assert lines == ["0", "Suspended True Ana DateTimeOffset", "one", "Warning two", "Stopped"]


@sqlite_only
def test_azures_cmdlets_do_nothing_here_for_another_account(service, pwsh):
    service.configure(AutomationAccountAliases="Contoso")
    service.publish("1")
    job = service.queue()
    stop = ["Stop-AzAutomationJob", "-ResourceGroupName", "rg", "-AutomationAccountName", "Fabrikam", "-Id", job.id]
    assert "AutomationAccountAliases" in service(*stop, status=1).stderr

    module = service.folder / "modules" / "Az.Automation"
    module.mkdir(parents=True)
    (module / "Az.Automation.psm1").write_text(
        "function Stop-AzAutomationJob($ResourceGroupName, $AutomationAccountName, $Id)"
        ' { "$AutomationAccountName $Id" }'
    )
    service.environment |= {"SMA_PWSH": str(pwsh), "PSModulePath": str(module.parent)}
    assert service(*stop).stdout == f"Fabrikam {job.id}\n"
    assert service.see(job).state == "Queued"


@sqlite_only
def test_a_wait_can_end_as_the_job_begins_to_run(service):
    service.publish("Start-Sleep 3600", "Long.ps1")
    wait = "Wait-AutomationJob -OutputJobsTransitionedToRunning -Id"
    job = service.queue("Long")
    assert "timed out" in service("-c", f"{wait} {job.id} -TimeoutInMinutes 0", status=1).stderr
    service.worker()
    assert service("-c", f"({wait} {job.id} | Get-SmaJob).JobStatus").stdout == "Running\n"


@sqlite_only
def test_a_list_that_a_shell_passes_as_one_word_is_not_deployed(service):
    refused = service("New-SmaRunbookWorkerDeployment", "-ComputerName", "w1,w2", status=1)
    assert "sma worker deploy NAME NAME" in refused.stderr and service.installation.workers.deployment() == []


@sqlite_only
def test_the_cmdlets_answer_to_their_modules_names(service):
    script = r"""
        $null = Microsoft.SystemCenter.ServiceManagementAutomation\Set-SmaVariable -Name Site -Value Berlin
        Import-Module RunbookConstructs -ErrorAction Stop
        RunbookConstructs\Get-AutomationVariable Site
        & "$((Get-Command Get-AutomationVariable).ModuleName)\Get-AutomationVariable" Site"""
    assert service("-c", script).stdout == "Berlin\nBerlin\n"


@sqlite_only
def test_a_misspelt_worker_is_pointed_out_at_once(service):
    service.publish("1")
    service.worker("w1")
    assert service("runbook", "configure", "Main", "--worker", "W1").stderr == ""
    assert "Its worker, wl, is not running" in service("runbook", "configure", "Main", "--worker", "wl").stderr
    assert "Every worker is outside the deployment" in service("worker", "deploy", "wl").stderr
