import re

import psutil

from tests.cli.driver import PATIENCE, until
from tests.databases import sqlite_only
from tests.service.driver import WAIT_FOR


def test_a_new_installation_gives_a_link_that_works_once_and_runs_jobs(web):
    web.serve()
    link = re.search(r"http\S+", web.server.stdout.readline())[0]
    browser = web.stranger(follow_redirects=True)
    assert browser.get("/").url.path == "/sign-in"
    assert "admin" in browser.get(link).text
    assert web.stranger().get(link).status_code == 403
    web.publish("workflow Main { 'hello' }")
    assert web.texts(web.when(web.queue(), "Completed")) == ["hello"]
    web.stop()
    assert web.installation.workers.all() == []


@sqlite_only
def test_the_worker_dies_with_a_killed_server(web):
    web.serve()
    web.publish(f"workflow Main {{ {WAIT_FOR('never')} }}")
    web.when(web.queue(), "Running")
    family = psutil.Process(web.server.pid).children(recursive=True)
    web.server.kill()
    web.server.wait(PATIENCE)
    until(lambda: all(map(has_ended, family)))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
