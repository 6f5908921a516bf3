"""The public names: typed for a checker, and loaded only when they are used."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ["tidings", "tidings.gold"]


@pytest.mark.parametrize("package", list(map(import_module, PACKAGES)), ids=PACKAGES)
def test_each_name_in_the_stub_loads(package):
    assert package.__all__ and all(getattr(package, name) for name in package.__all__)


def test_importing_the_packages_loads_nothing_else():
    code = f"import sys, {', '.join(PACKAGES)}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    ours = {name for name in loaded if name.startswith("tidings")}
    assert ours == {
        *PACKAGES,
        "tidings.errors",
        "tidings.forks",
    }
    assert not loaded & {"numpy", "polars"}


def test_a_type_checker_knows_each_name_and_finds_mistakes(tmp_path):
    names = [f"{package}.{name}" for package in PACKAGES for name in import_module(package).__all__]
    right = [
        "import tidings",
        "from tidings import InputError, summarize",
        "tidings.annotate.serving('floods')",
        *names,
        "tidings.annotate('floods', port=0)",
        "text: str = tidings.summarize('posts.csv', words=50).render('text')",
    ]
    wrong = [
        "tidings.sumarize(3)",
        "tidings.summarize('posts.csv', words=[])",
        "number: int = tidings.score('a', 'b').signature",
        "tidings.gold.biuld()",
        "tidings.annotate('floods', port='any')",
        "tidings.annotate.undo()",
    ]
    (tmp_path / "program.py").write_text("\n".join(right + wrong))
    # From the root, mypy has the project's settings and its cache.
    command = [sys.executable, "-m", "mypy", "src", tmp_path / "program.py"]
    said = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True).stdout
    faults = [line for line in said.splitlines() if "program.py:" in line and ": error:" in line]
    lines = {int(line.partition("program.py:")[2].partition(":")[0]) for line in faults}
    assert [(right + wrong)[line - 1] for line in sorted(lines)] == wrong, said
