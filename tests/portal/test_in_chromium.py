"""What needs a browser: live pages, dialogs, the editor and keys."""

import re

from playwright.sync_api import expect

from tests.assets.support import add_module, tools, zipped
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR
from tests.web.driver import PASSWORD


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_job_is_started_watched_suspended_and_resumed(web, page):
    web.serve()
    web.publish(
        f"""workflow Greet {{
        param([Parameter(Mandatory)] [string] $Name, [string[]] $Places, [switch] $Loud)
        "Hello $Name, in $($Places -join ' and '): $Loud"
        {WAIT_FOR("first")}
        Write-Warning 'Nearly there'
        {WAIT_FOR("second")}
        Checkpoint-Workflow
        'Goodbye'
        }}"""
    )
    page.goto(f"{web.url}/runbooks/Greet")
    page.get_by_label("Name").fill(web.account("operator").name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")

    page.locator("#value-Name").fill("<b>Ana</b>")
    page.get_by_label("Places").fill("Oslo\nLima, Peru\n")
    page.get_by_label("Loud").select_option("true")
    press(page, "Start")
    lines, state = page.locator("#log samp"), page.locator("#state")
    greeting = "Hello <b>Ana</b>, in Oslo and Lima, Peru: True"
    expect(lines).to_have_text([greeting])
    web.touch("first")
    expect(lines).to_have_text([greeting, "WARNING: Nearly there"])

    press(page, "Suspend")
    expect(state).to_have_text("Suspending")
    web.touch("second")
    expect(state).to_have_text("Suspended")
    expect(page.locator(".source .marked")).to_contain_text("Checkpoint-Workflow")

    press(page, "Resume")
    page.locator("#resume-note").fill("Change 1042")
    press(page, "Resume job")
    expect(state).to_have_text("Completed")
    expect(lines).to_have_text([greeting, "WARNING: Nearly there", "Goodbye"])
    expect(page.locator(".timeline")).to_contain_text("Change 1042")


@sqlite_only
def test_an_open_page_drops_repeated_lines_and_reaches_back_to_the_first(web, page):
    web.serve()
    web.publish(
        f"""workflow Main {{
        1..230; Checkpoint-Workflow
        'try'; if (!(Test-Path ok)) {{ throw 'no' }}; {WAIT_FOR("end")}
        }}"""
    )
    job = web.when(web.queue(), "Suspended")
    page.goto(web.link("reader"))
    page.goto(f"{web.url}/jobs/{job.id}")
    lines = page.locator("#log samp")
    expect(lines.last).to_contain_text("ERROR")
    web.touch("ok")
    web.host.resume(job)
    expect(lines.last).to_have_text("try")
    web.touch("end")
    expect(page.locator("#state")).to_have_text("Completed")
    for count in (200, 231):
        page.get_by_text("Show earlier output").click()
        expect(lines).to_have_count(count)
    assert lines.all_text_contents() == [*map(str, range(1, 231)), "try"]


@sqlite_only
def test_a_draft_is_checked_while_it_is_typed_then_tested_and_published(web, page):
    web.serve()
    page.goto(web.link())
    page.get_by_role("link", name="Runbooks", exact=True).click()
    press(page, "New runbook")
    page.get_by_label("Name", exact=True).fill("Say-Hello")
    press(page, "Create draft")
    findings, source = page.locator("#findings"), page.get_by_label("Source")
    expect(findings).to_contain_text("ready")

    source.fill("\nworkflow Say-Hello {\n    1 +* 2\n}")
    expect(findings).to_contain_text("invalid")
    expect(page.locator(".gutter mark")).to_have_text("3")
    findings.get_by_role("link").click()
    assert source.evaluate("text => text.value.slice(0, text.selectionStart).split('\\n').length") == 3
    page.keyboard.press("Control+s")
    expect(page.get_by_text("The draft was saved.")).to_be_visible()
    expect(source).to_have_value("\nworkflow Say-Hello {\n    1 +* 2\n}")

    source.fill("workflow Say-Hello {\n    'hello'\n}")
    page.context.clear_cookies()
    press(page, "Save")
    expect(page).to_have_url(re.compile("/sign-in"))
    page.goto(web.link())
    page.goto(f"{web.url}/runbooks/Say-Hello/draft")
    press(page, "Test")
    press(page, "Run the draft")
    expect(page.locator("#log samp")).to_have_text(["hello"])
    expect(page.locator("#state")).to_have_text("Completed")
    page.get_by_role("link", name="Say-Hello").click()
    press(page, "Publish")
    press(page, "Save and publish")
    expect(page.locator(".head .badge")).to_have_text(["Published"])
    expect(findings).to_contain_text("ready")
    assert web.installation.runbooks.bundle("Say-Hello").sources[0].text == "workflow Say-Hello {\n    'hello'\n}"
    assert "check draft" not in [entry.action for entry in web.installation.audit.newest_first()]


@sqlite_only
def test_jobs_are_chosen_and_stopped_by_keyboard_and_the_theme_is_kept(web, page):
    web.publish("workflow Main {}")
    jobs = [web.queue() for _ in range(3)]
    page.goto(web.link("operator"))
    with page.expect_navigation():
        page.keyboard.type("gj")
    page.keyboard.type("jxjjx")
    expect(page.locator("#chosen")).to_have_text("2 chosen")
    page.get_by_role("button", name="Stop", exact=True).press("Enter")
    page.keyboard.type("Not needed")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#rows .badge")).to_have_text(["Stopped", "Queued", "Stopped"])
    assert web.see(jobs[0]).reason.endswith("Not needed")

    web.jobs.stop(jobs[1], web.user)
    expect(page.locator("#rows .badge")).to_have_text(["Stopped"] * 3)

    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    press(page, "Light or dark")
    page.keyboard.type(f"/{jobs[1].id[:8]}\n")
    expect(page).to_have_url(re.compile(jobs[1].id))
    expect(page.locator("body")).not_to_have_css("background-color", light)


@sqlite_only
def test_modules_are_listed_and_removed(web, page):
    add_module(web.installation, tools())
    add_module(web.installation, zipped({"Bare/Bare.psm1": "function Get-One {}; function Get-Two {}"}), "Bare.zip")
    page.goto(web.link())
    page.get_by_role("link", name="Assets", exact=True).click()
    page.get_by_role("link", name="Modules").click()
    bare, full = (page.locator("tbody tr").nth(place).locator("td") for place in range(2))
    expect(bare).to_contain_text(["Bare", "", "2", "Bytes", "", "", "Remove"])
    expect(bare.nth(1)).to_be_empty()  # It has no manifest, and so no version.
    expect(bare.nth(2)).to_have_attribute("title", "Get-One, Get-Two")
    expect(full).to_contain_text(["Tools", "1.2", "1", "Bytes", "Handy", "", "Remove"])
    full.get_by_role("button").first.click()
    full.locator("[popover]").get_by_role("button", name="Remove").click()
    expect(page.locator("tbody .name")).to_have_text(["Bare"])
    assert [module.name for module in web.installation.modules.all()] == ["Bare"]
