import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import tidings

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md")])


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "name", ["README.md", "docs/analyst.md", "docs/researcher.md", "docs/python.md", "examples/README.md"]
)
def test_the_examples_run(name, checkout, cli):
    names, ran = {}, 0
    for language, code in blocks(ROOT / name):
        if language == "python":
            exec(code, names)
            ran += 1
        for command in re.findall(r"(?:^|/)tidings (.*)", code * (language == "sh"), re.MULTILINE):
            result = cli(*shlex.split(command, comments=True))
            assert result.code == 0, result.err
            ran += 1
    assert ran


def test_the_readme_shows_real_output(checkout, cli):
    shown = next(code for language, code in blocks(ROOT / "README.md") if language == "text")
    printed = cli("summarize", "examples/flood.csv").out
    for excerpt in shown.split("[...]"):
        assert excerpt.strip() in printed


def test_the_python_page_names_every_public_name():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    names = [*tidings.__all__, *(f"gold.{name}" for name in tidings.gold.__all__)]
    assert [name for name in names if not re.search(rf"[`.]{name}\b", page)] == ["__version__"]


def test_the_command_reference_is_current():
    generator = runpy.run_path(ROOT / "docs" / "write_commands.py")
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["page"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_benchmarks_exist(page):
    text = page.read_text(encoding="utf-8")
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
    assert all((ROOT / path).exists() for path in re.findall(r"benchmarks/\w+\.py", text))
