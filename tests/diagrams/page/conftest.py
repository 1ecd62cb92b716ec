import pytest
from pages import QUIET_CHROMIUM
from playwright.sync_api import sync_playwright

import gatesim


@pytest.fixture(scope="module")
def browser(tool):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=tool("chromium"), args=QUIET_CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a circuit's page. Any console message, dialog or request fails the test."""
    page, trouble = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda item: trouble.append(item))
    page.on("request", lambda item: item.url.startswith(tmp_path.as_uri()) or trouble.append(item))

    def go(circuit, **options):
        circuit = gatesim.load(circuit) if isinstance(circuit, str) else circuit
        gatesim.draw(circuit, **options).save(tmp_path / "page.html")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield go
    page.close()
    assert trouble == []
