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
