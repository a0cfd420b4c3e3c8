import os
import shutil
from importlib.util import find_spec

import pytest

from srltk.display.page import page


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (chromium and find_spec("playwright")):
        give_up = pytest.fail if os.environ.get("SRLTK_TEST_DATA") else pytest.skip
        give_up("needs Playwright, and Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=offline)


@pytest.fixture(scope="module")
def tab(browser):
    """One for all the tests, because a new one takes longer than most of them."""
    return browser.new_page()


@pytest.fixture(params=[1280, 390], ids=["desktop", "phone"])
def visit(request, tab, tmp_path):
    """Open the page of some records. It may raise no error, and ask for no other file."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda sent: sent.is_navigation_request() or faults.append(sent.url),
    }

    def visit(records, address="", **options):
        path = tmp_path / "page.html"
        path.write_bytes(b"".join(page(records, "test.jsonl", **options)))
        tab.goto(path.as_uri() + address)
        return tab

    tab.set_viewport_size({"width": request.param, "height": 720})
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []
