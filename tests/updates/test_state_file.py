"""Kills, failed writes, runs at once, and files that are not states."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import tidings
from tidings.updates import state_file

OLD, NEW = "Mill Bridge is closed to all traffic.", "Boil all tap water before you drink it."
# Sends itself SIGKILL as SQLite starts the given statement, with a cache so small that pages are on disk.
KILLED = """
import os, signal, sqlite3, sys
from tidings.cli.main import main

def trace(statement):
    if statement.startswith(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)

def connect(*arguments, real=sqlite3.connect, **options):
    database = real(*arguments, **options)
    database.execute("PRAGMA cache_size = 1")
    database.set_authorizer(lambda _, name, *__: sqlite3.SQLITE_IGNORE * (name == "cache_size"))
    database.set_trace_callback(trace)
    return database

sqlite3.connect = connect
main(sys.argv[2:])
"""


@pytest.fixture
def state(tmp_path):
    return tmp_path / "event.state"


@pytest.fixture
def arguments(tmp_path, state):
    (tmp_path / "posts.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in (OLD, NEW)))
    return ["update", str(tmp_path / "posts.jsonl"), "--state", str(state)]


def is_sound(state):
    with closing(sqlite3.connect(state)) as database:
        return database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("moment", ["CREATE TABLE figures", "UPDATE statements SET shown", "COMMIT"])
def test_a_kill_loses_no_news(moment, state, arguments, cli):
    if not moment.startswith("CREATE"):
        tidings.update([OLD], state)
    killed = subprocess.run(
        [sys.executable, "-c", KILLED, moment, *arguments], capture_output=True, text=True
    )
    assert killed.returncode == -signal.SIGKILL
    assert (NEW in killed.stdout) == (moment == "COMMIT")
    after = cli(*arguments).out
    assert NEW in after
    assert (OLD in after) == moment.startswith("CREATE")
    assert is_sound(state)
    assert "nothing new" in cli(*arguments).out


@pytest.mark.parametrize("target", ["a full disk", "a closed pipe"])
def test_a_failed_write_loses_no_news(target, arguments, cli):
    if target == "a closed pipe":
        reader, output = os.pipe()
        os.close(reader)
    else:
        output = os.open("/dev/full", os.O_WRONLY)
    failed = subprocess.run(
        [sys.executable, "-m", "tidings", *arguments], stdout=output, stderr=subprocess.PIPE
    )
    os.close(output)
    assert failed.returncode and b"Traceback" not in failed.stderr
    assert NEW in cli(*arguments).out


def test_runs_at_once_give_the_news_exactly_once(state, arguments):
    command = [sys.executable, "-m", "tidings", *arguments]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    outputs = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0, 0]
    assert sorted(NEW in output for output in outputs) == [False, False, True]
    assert is_sound(state)


def test_threads_at_once_give_the_news_exactly_once(state):
    with ThreadPoolExecutor(3) as threads:
        assert sorted(threads.map(lambda _: tidings.update([NEW], state).text, range(3))) == ["", "", NEW]


def test_a_run_that_never_ends_is_reported(state, arguments, cli, monkeypatch):
    tidings.update([OLD], state)
    monkeypatch.setattr(state_file, "PATIENCE", 0)
    with closing(sqlite3.connect(state)) as other:
        other.execute("BEGIN EXCLUSIVE")
        refused = cli(*arguments)
    assert (refused.code, refused.out) == (2, "")
    assert "Another run is still using" in refused.err


def other_database(state):
    with closing(sqlite3.connect(state)) as database:
        database.execute("CREATE TABLE notes (text)")


def newer_state(state):
    tidings.update([OLD], state)
    with closing(sqlite3.connect(state)) as database:
        database.execute("PRAGMA user_version = 99")


def cut_state(state):
    tidings.update([OLD], state)
    os.truncate(state, 6000)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda state: state.write_text("id,text\n1,a\n"), "is not a state"),
        (lambda state: state.write_text("\n"), "is not a state"),
        (other_database, "is not a state"),
        (newer_state, "Upgrade Tidings"),
        (cut_state, "is damaged"),
    ],
)
def test_what_is_not_a_usable_state_is_refused_and_left_alone(make, message, state, arguments, cli):
    make(state)
    before = {path: path.read_bytes() for path in state.parent.iterdir()}
    refused = cli(*arguments)
    assert (refused.code, refused.out) == (2, "")
    assert message in refused.err and str(state) in refused.err
    assert {path: path.read_bytes() for path in state.parent.iterdir()} == before


def test_a_mistake_makes_no_state(state, arguments, cli):
    mistakes = [
        ("--words", "0"),
        ("--method", "nope"),
        ("missing.csv",),
        ("-o", state),
        ("--state", state.parent),
        ("--state", state / "inside"),
    ]
    assert [cli(*arguments, *mistake).code for mistake in mistakes] == [2] * len(mistakes)
    assert not state.exists()


def test_an_empty_file_is_a_fresh_state(state):
    state.touch()
    assert tidings.update([NEW], state).text == NEW
