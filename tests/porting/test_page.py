import random
import shutil
import subprocess
from itertools import combinations

import pytest
from bs4 import BeautifulSoup

from smaflow.porting.model import Child, Report, Verdict
from smaflow.porting.reports.graph import BOX_HEIGHT, drawings
from smaflow.porting.reports.page import as_page
from tests.porting.support import check_files

MARKUP = "<img src=x onerror=document.title=1>"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """As Chromium shows it when it is opened at the link to the last runbook."""
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("Chromium is not on the PATH")
    folder = tmp_path_factory.mktemp("page")
    files = {
        f"{MARKUP}.ps1": f"workflow Odd {{ Restart-Thing '{MARKUP}'; & '{MARKUP}'; Top }}",
        "Child.ps1": "workflow Child { Get-AzVM }",
        "Top.ps1": "workflow Top { Child }",
    }
    path = folder / "report.html"
    path.write_text(as_page(list(check_files(folder, files).values())), encoding="utf-8")
    options = ["--headless", "--no-sandbox", f"--user-data-dir={folder}/profile", "--disable-background-networking"]
    command = [chromium, *options, "--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom", f"{path.as_uri()}#r2"]
    return BeautifulSoup(subprocess.run(command, capture_output=True, check=True, timeout=200).stdout, "html.parser")


def test_a_link_opens_its_runbook(page):
    assert [each.strong.text for each in page.select("details.runbook[open]")] == ["Top"]


def test_the_graph_has_each_call(page):
    assert [box.text for box in page.select(".box text")] == ["Odd", "Top", "Child"]
    assert [call["data-ends"] for call in page.select(".call")] == ["r0 r2", "r2 r1"]


def test_text_stays_text_and_nothing_is_loaded(page):
    assert page.title.text == "Porting report: 3 runbooks"
    assert MARKUP in page.select_one("#r0 pre").text
    assert page.select("[src], link, [href]:not([href^='#'])") == []


@pytest.mark.parametrize("seed", range(20))
def test_any_graph_is_drawn_whole_with_no_boxes_overlapping(seed):
    chance = random.Random(seed)
    names = [f"W{'x' * chance.randrange(60)}{number}" for number in range(25)]
    calls = {name: set(chance.sample(names, chance.choice([0, 1, 1, 3]))) - {name} for name in names}
    reports = [Report(n, n, Verdict.READY, children=tuple(Child(c, c) for c in sorted(calls[n]))) for n in names]
    drawn = drawings(reports)
    arrows = sorted((arrow.caller.path, arrow.callee.path) for each in drawn for arrow in each.arrows)
    assert arrows == sorted((caller, callee) for caller in names for callee in calls[caller])
    for drawing in drawn:
        assert all(b.x + b.width <= drawing.width and b.y + BOX_HEIGHT <= drawing.height for b in drawing.boxes)
        for one, other in combinations(drawing.boxes, 2):
            assert one.x + one.width < other.x or abs(one.y - other.y) > BOX_HEIGHT
