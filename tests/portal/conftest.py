import shutil

import pytest
from bs4 import BeautifulSoup

from tests.cli.driver import PATIENCE
from tests.web.driver import web  # noqa: F401


@pytest.fixture(scope="module")
def chromium():
    path = shutil.which("chromium")
    if path is None:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(chromium, web):  # noqa: F811
    """A tab in which any fault of a script, or breach of the content security policy, fails the test."""
    faults = []
    with chromium.new_context() as context:
        context.set_default_timeout(PATIENCE * 1000)
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(error.message))
        tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        yield tab
    assert faults == []


class Reader:
    """A signed-in client that follows redirects and gives pages parsed."""

    def __init__(self, client):
        self.client = client

    def get(self, address, status=200):
        return self._parsed(self.client.get(address, follow_redirects=True), status)

    def post(self, address, fields=None, status=200, **options):
        return self._parsed(self.client.post(address, data=fields, follow_redirects=True, **options), status)

    def _parsed(self, response, status):
        document = BeautifulSoup(response.text, "html.parser")
        assert response.status_code == status, [each.text for each in document.select("[role=alert]")]
        document.path = response.url.path
        document.texts = lambda selector: [" ".join(each.text.split()) for each in document.select(selector)]
        return document


@pytest.fixture
def sign_in(web):  # noqa: F811
    return lambda role="admin": Reader(web.browser(role))


@pytest.fixture
def admin(sign_in):
    return sign_in()
