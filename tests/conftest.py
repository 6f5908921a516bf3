"""Fixtures for what a newcomer may lack. Each skips with a reason; where CI is set, a skip fails."""

import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from tidings.cli.main import main

ROOT = Path(__file__).parent.parent
# The kernels check every index in tests. That code is cached apart, or the product would load it too.
os.environ |= {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(ROOT / ".pytest_cache" / "numba")}
MARKED_FIXTURES = {"data": "shared", "rouge_home": "perl", "chromium": "browser", "firefox": "browser"}


def pytest_collection_modifyitems(items):
    for item in items:
        for fixture in MARKED_FIXTURES.keys() & set(item.fixturenames):
            item.add_marker(MARKED_FIXTURES[fixture])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skip: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("TIDINGS_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the public data sets: see docs/data.md, and set TIDINGS_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def rouge_home():
    folder = Path(os.environ.get("TIDINGS_ROUGE_HOME", ""))
    if not (folder / "ROUGE-1.5.5.pl").is_file():
        pytest.skip("needs Perl's ROUGE-1.5.5: run .ci/install-rouge, and set TIDINGS_ROUGE_HOME")
    return folder


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or pytest.skip("needs a `chromium` program on PATH")


@pytest.fixture(scope="session")
def firefox():
    found = shutil.which("firefox-esr") or shutil.which("firefox")
    return found or pytest.skip("needs a `firefox` or `firefox-esr` program on PATH")


@pytest.fixture
def cli(capfd):
    """Run the command line in this process; gives `.code`, `.out` and `.err`."""

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(code=ended.value.code or 0, out=out, err=err)

    return run


@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def new_page(browser):
    """Opens a page in a fresh profile. A script error, or a breach of the content policy, fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        contexts[-1].on("console", lambda line: "Content Security" in line.text and errors.append(line.text))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


class AppTab:
    """A browser tab that shows one of the web apps. Each app's tests add their own steps in a subclass."""

    def __init__(self, page):
        self.page = page

    def wait(self):
        self.page.evaluate("new Promise((done) => setTimeout(done))")
        self.page.wait_for_selector("main[aria-busy=false]")
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()
        return self
