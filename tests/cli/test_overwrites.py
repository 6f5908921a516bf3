import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

POSTS = "id,text,priority,types\n1,The bridge at Quay Street is shut.,High,News\n"


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    Path("in/deep").mkdir(parents=True)
    Path("in/deep/a.csv").write_text(POSTS)
    Path("link.txt").symlink_to("in/deep/a.csv")
    Path("short").symlink_to("in/deep")
    Path("desk.model").write_text("weights")
    Path("judged.csv").write_text("id,new\n1,yes\n")
    assert cli("gold", "build", "in", "--labels", "in", "--judgments", "judged.csv", "-o", "col").code == 0
    with closing(sqlite3.connect("other.state")) as database:
        database.execute("create table kept (work)")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "read in -o in/deep/a.csv",
        "read in -o link.txt",
        "summarize in/*/*.csv -o in/deep/a.csv --format text",
        "summarize **/*.csv -o in/new.csv --format text",
        "summarize link.txt --after in -o in/brief.md",
        "summarize in --method brief(model=desk.model) -o desk.model",
        "summarize in -o other.state",
        "summarize in -o col/collection.json",
        "update in --state s -o in/x.txt",
        "update in --state s -o s",
        "read sh*/*.jsonl -o in/deep/new.jsonl",
        "read short -o in/deep/new.jsonl",
        "annotate col --export-paper col/events",
        "gold build link.txt --labels link.txt --judgments in -o in/col",
        "timeline in -o in/deep/t.html",
        "score in in -o in/deep/a.csv",
        "meta in -o in/deep/a.csv",
        "gold build in --labels in -o col --report col/judgments.sqlite",
        "gold build in --labels in -o in/col",
        "gold audit col -o REFERENCE",
        "gold export col --ids col/events/ids.csv",
        "compare col -o REFERENCE",
        "annotate col --export col/judgments.sqlite",
        "train col -o col/judgments.sqlite",
    ],
)
def test_no_output_replaces_or_joins_what_is_read(cli, command):
    before = files()
    run = cli(*command.replace("REFERENCE", str(next(Path("col").rglob("gold.txt")))).split())
    assert (run.code, files()) == (2, before)
    assert "Name another file" in run.err or "Write it elsewhere" in run.err


@pytest.mark.parametrize(
    "command",
    ["read in/*/*.csv -o in/deep/a.jsonl", "read in -o in/.a.jsonl", "gold audit col -o col/a.html"],
)
def test_an_output_beside_the_inputs_can_be_written_twice(cli, command):
    assert cli(*command.split()).code == cli(*command.split()).code == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    ("rest", "cause"),
    [("in >&-", "is closed"), ("in >> link.txt", "is an input"), ("- -o link.txt < link.txt", "is an input")],
)
def test_a_shells_redirections(rest, cause):
    run = subprocess.run(
        f"'{sys.executable}' -m tidings read {rest}", shell=True, capture_output=True, text=True
    )
    assert (run.returncode, Path("link.txt").read_text()) == (2, POSTS) and cause in run.stderr
