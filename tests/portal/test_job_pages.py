"""The dashboard, the list of jobs and a job's page, as they are served."""

from interpreter.snapshot import encode_value
from tests.databases import sqlite_only

FRAGILE = """workflow Main {
    param([string] $Password, [string] $Target)
    $hidden = Get-AutomationVariable -Name Licence
    'before'
    Checkpoint-Workflow
    Write-Warning 'careful'
    if ($Target -ne 'right') { throw "$Target is wrong" }
    'after'
}"""


def test_a_suspended_job_shows_where_it_failed_and_resumes_but_no_secret(web, sign_in):
    web.worker()
    web.installation.variables.set("Licence", encode_value("licence-1234"), web.user, encrypted=True)
    web.publish(FRAGILE)
    job = web.when(web.queue(parameters={"Password": "hunter2", "Target": "left"}), "Suspended")
    address, admin, operator = f"/jobs/{job.id}", sign_in(), sign_in("operator")

    page = operator.get(address)
    assert page.texts(".source .warn") == ["Checkpoint-Workflowresumes here"]
    assert "is wrong" in page.texts(".source .bad")[0]
    assert page.texts(".values dd")[:3] == ["***", "left", "***"]
    assert "hunter2" not in str(page) and "licence-1234" not in str(page)
    assert sign_in("reader").get(address).select(".values, #head form") == []
    assert admin.get("/").texts(".list li div")[0].startswith("Main suspended on an error")

    repair = {"attempt": 1, "variable": "Target", "value": "right", "resume-note": "It moved"}
    assert operator.post(f"{address}/resume", repair, 403).texts("#resume-note") == ["It moved"]
    admin.post(f"{address}/resume", repair)
    web.when(job, "Completed")
    page = admin.get(address)
    assert page.texts("#log samp") == ["before", "WARNING: careful", "after"]
    assert page.texts(".timeline h3") == ["Attempt 1 worker w1", "Attempt 2 worker w1"]
    assert "Checkpoint 1" in page.texts(".timeline li") and "From checkpoint 1." in page.texts(".timeline p")
    assert admin.get(f"{address}?stream=warning").texts("#log samp") == ["WARNING: careful"]
    assert len(admin.get(f"{address}?repeats=1").select("#log .superseded")) == 2
    assert admin.client.get(f"{address}/output.txt").text == "before\nWARNING: careful\nafter\n"

    again = web.jobs.find(operator.post(f"{address}/rerun").path.rpartition("/")[2])
    assert "left is wrong" in web.when(again, "Suspended").reason


@sqlite_only
def test_a_secret_that_a_job_was_given_is_hidden_before_it_is_cut_short(web, admin):
    web.worker()
    web.installation.credentials.set("Farm", "ana", secret := "0123456789" * 30, web.user)
    web.publish('workflow Main { param([string] $Word) $copy = "is $Word"; Suspend-Workflow }')
    job = web.when(web.queue(parameters={"Word": secret}), "Suspended")
    assert admin.get(f"/jobs/{job.id}").texts(".values dd") == ["***", "is ***", "***"]


def test_a_value_is_hidden_as_soon_as_it_becomes_a_secret(web, admin):
    web.installation.credentials.set("Farm", "ana", "the old one", web.user)
    web.publish("workflow Main { param([string] $Word) }")
    job = web.queue(parameters={"Word": "the new one"})
    assert admin.get(f"/jobs/{job.id}").texts(".values dd") == ["the new one"]
    web.installation.credentials.set("Farm", "ana", "the new one", web.user)
    assert admin.get(f"/jobs/{job.id}").texts(".values dd") == ["***"]


@sqlite_only
def test_an_approval_is_given_neither_in_bulk_nor_from_a_stale_page(web, admin):
    web.worker()
    web.publish("workflow Main { Suspend-Workflow; Suspend-Workflow }")
    web.publish("workflow Other { if (!(Test-Path ok)) { throw 'no' } }")
    gated, broken = web.when(web.queue(), "Suspended"), web.when(web.queue("Other"), "Suspended")
    web.touch("ok")
    page = admin.post("/jobs/change", {"action": "resume", "job": [gated.id, broken.id]}, 409)
    assert page.texts("[role=alert]")[0].startswith("1 job resumed. 1 left alone")
    web.when(broken, "Completed")

    admin.post(f"/jobs/{gated.id}/resume", {"attempt": 1})
    web.when(gated, "Suspended", attempt=2)
    assert "moved on" in admin.post(f"/jobs/{gated.id}/resume", {"attempt": 1}, 400).text
    assert web.see(gated).state == "Suspended"


def test_jobs_are_filtered_paged_and_counted_and_say_why_they_wait(web, admin):
    web.publish("workflow Main {}")
    web.publish("workflow Other {}")
    array, other = web.queue(array_size=60), web.queue("Other", worker="far")
    web.jobs.stop(web.jobs.find(f"{array.id}:7"), web.user)

    first = admin.get(f"/jobs?array={array.id}")
    second = admin.get(first.select_one("[rel=next]")["href"])
    assert first.texts("[data-row]") + second.texts("[data-row]") == [f"Main[{n}]" for n in reversed(range(60))]
    assert admin.get("/jobs?show=stopped&runbook=main").texts("[data-row]") == ["Main[7]"]
    assert admin.get("/jobs?show=failed").texts(".empty strong") == ["No job fits"]
    assert admin.get(f"/jobs/{array.id}").texts("#children a") == ["59 Queued", "1 Stopped"]
    assert "Its worker, far, is not running." in admin.get(f"/jobs/{other.id}").texts(".notice")[0]

    web.installation.configuration.change({"ChartTimeSliceSampleSize": "Large"}, web.user)
    dashboard = admin.get("/")
    assert dashboard.texts(".tile b") == ["0", "61", "0", "0", "0", "0"]
    assert dashboard.texts("[aria-label=Span] [aria-current]") == ["7 days"]
    assert dashboard.texts(".list .name") == ["No worker"]
    web.worker()
    web.when(array, "Failed")
    dashboard = admin.get("/")
    assert dashboard.texts(".tile b") == ["0", "1", "0", "1", "59", "1"]
    assert dashboard.texts(".list .name") == ["1 queued job", "Main"]


@sqlite_only
def test_what_people_and_runbooks_write_stays_text(web, admin):
    markup = "\"'></textarea><x-odd a=b>"
    quoted = "'" + markup.replace("'", "''") + "'"
    web.worker(markup)
    web.publish(
        f"""workflow Main {{
        param([ValidateSet({quoted})] [Parameter(HelpMessage = {quoted})] [string] $Text = {quoted})
        $Text; [string] [char] 0xD83D; Get-AutomationVariable -Name {quoted}; Checkpoint-Workflow; throw $Text
        }}""",
        description=markup,
        tags=markup,
    )
    admin.post("/assets/variable", {"new": 1, "name": markup, "value": markup, "description": markup})
    schedule = admin.post("/schedules/create", {"name": markup, "cron": "0 0 1 1 *", "zone": "UTC"}).path
    admin.post(f"{schedule}/link?runbook=Main", {"value-Text": markup})
    job = web.when(web.queue(parameters={"Text": markup}), "Suspended")
    version = web.installation.runbooks.find("Main").published_id
    addresses = ["/", "/jobs", f"/jobs/{job.id}", f"/jobs/{job.id}/output", "/runbooks", "/runbooks/Main"]
    addresses += ["/runbooks/Main/draft", "/schedules", schedule, "/assets", "/workers", "/audit", f"/find?q={markup}"]
    for address in addresses:
        page = admin.get(address)
        assert page.select("x-odd, [style], style, script:not([src])") == [], address
        assert "x-odd" in page.text, address
    assert admin.get(f"/runbooks/Main/verdict/{version}").select("x-odd") == []
    assert admin.get("/jobs/<x-odd>", 404).select("x-odd") == []


@sqlite_only
def test_bad_addresses_and_fields_get_a_reason(web, admin):
    web.publish("workflow Main { param([int] $Count) }")
    job = web.queue()
    for address in ("/jobs?show=odd", "/jobs?before=-1", f"/jobs?before={'9' * 30}", f"/jobs/{job.id}?stream=odd"):
        assert admin.get(address, 400).texts("[role=alert]")
    for address in ("/jobs/ffff0", "/runbooks/Mian", "/runbooks/Main?version=1", "/assets?kind=keys", "/static/x.css"):
        assert admin.get(address, 404).texts("[role=alert]")
    assert admin.get(f"/jobs/{job.id}/output?since=999999999999999").select("samp") == []
    for fields in ({"value-Count": "many"}, {"value-Other": "1"}, {"retries": "99"}, {"array": "x"}):
        assert admin.post("/runbooks/Main/start", fields, 400).texts("[role=alert]")
    assert (
        admin.post("/runbooks/Main/start", {"value-Count": "many"}, 400).select_one("#value-Count")["value"] == "many"
    )
    assert admin.post("/jobs/change", {"action": "stop"}, 400).texts("[role=alert]")
    assert "Only a running job" in admin.post(f"/jobs/{job.id}/suspend", status=400).text
    assert list(web.jobs.newest_first())[1:] == []
