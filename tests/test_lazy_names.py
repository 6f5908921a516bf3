"""The public names: typed for a checker, and loaded only when they are used."""

import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = [
    ".".join(path.parent.relative_to(ROOT / "src").parts)
    for path in sorted(ROOT.glob("src/**/__init__.py"))
    if "on_first_use" in path.read_text("utf-8")
]


def typed_names(package):
    """What a checker sees: each `import name as name` with its module, and each declared name with None."""
    for node in ast.walk(ast.parse(Path(package.__file__).read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from ((each.name, node.module) for each in node.names if each.asname == each.name)
        elif isinstance(node, ast.AnnAssign):
            yield node.target.id, None


@pytest.mark.parametrize("package", list(map(import_module, PACKAGES)), ids=PACKAGES)
def test_each_name_has_both_its_lines(package):
    typed = dict(typed_names(package))
    assert set(typed) == set(package.__all__), "A name needs `import x as x` and a line in _HOMES."
    for name, home in typed.items():
        assert getattr(package, name) is getattr(import_module(home or package.__name__), name)


def test_importing_the_packages_loads_nothing_else():
    code = f"import sys, {', '.join(PACKAGES)}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    ours = {name for name in loaded if name.startswith("tidings")}
    assert ours == {*PACKAGES, "tidings.errors", "tidings.forks", "tidings.lazy_names", "tidings.version"}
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
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    faults = [line for line in said.splitlines() if "program.py:" in line and ": error:" in line]
    lines = {int(line.partition("program.py:")[2].partition(":")[0]) for line in faults}
    assert [(right + wrong)[line - 1] for line in sorted(lines)] == wrong, said
