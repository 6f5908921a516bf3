import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tidings import InputError
from tidings.collection.judgments.records import Judgment
from tidings.collection.judgments.store import STORE, open_store
from tidings.collection.judgments.verdicts import SubEvent, read_verdicts

# A store as format 1 wrote it. Every later release must open it whole.
FORMAT_1 = """
PRAGMA application_id = 1415866227; PRAGMA user_version = 1;
CREATE TABLE judgments (number INTEGER PRIMARY KEY, step, task, event, post, subevent, value, annotator,
    ruling, repeats, text, date, start, "end", time, source);
INSERT INTO judgments VALUES
    (1, 1, 'redundancy', 'e', '2', '', 'known', 'Ann', 0, '1', '', '', NULL, NULL,
        '2025-03-14T06:00:00.000000Z', ''),
    (2, 0, 'subevent', 'e', '', 'a', 'listed', 'list', 0, '', 'It rains', '2025-03-14', NULL, NULL,
        '', 'list.csv'),
    (3, 3, 'coverage', 'e', '1', 'a', 'whole', 'Bo', 1, '', '', '', NULL, NULL,
        '2025-03-14T07:00:00.000000Z', '');
"""


def run_sql(folder, script):
    with closing(sqlite3.connect(folder / STORE)) as connection:
        connection.executescript(script)


def test_format_1_opens_whole(tmp_path):
    run_sql(tmp_path, FORMAT_1)
    event = read_verdicts(tmp_path)["e"]
    assert (event.known, event.coverage) == ({"2": "1"}, {("1", "a"): "whole"})
    assert event.subevents == [SubEvent("a", "2025-03-14", "It rains")]


@pytest.mark.parametrize(
    ("script", "message"),
    [(FORMAT_1 + "PRAGMA user_version = 2", "newer Tidings"), ("CREATE TABLE t (x)", "not a store")],
)
def test_a_newer_or_foreign_database_is_refused_and_untouched(tmp_path, script, message):
    run_sql(tmp_path, script)
    before = (tmp_path / STORE).read_bytes()
    with pytest.raises(InputError, match=message), open_store(tmp_path, write=True):
        pass
    assert (tmp_path / STORE).read_bytes() == before


def test_reading_creates_nothing(tmp_path):
    assert not read_verdicts(tmp_path)["any"].known
    assert not list(tmp_path.iterdir())


def test_a_process_that_dies_in_a_write_leaves_what_was_saved(tmp_path):
    folder = tmp_path / "odd ?#% name"
    folder.mkdir()
    with open_store(folder, write=True) as store:
        store.append([Judgment("redundancy", "e", "1", "", "new", "Ann")])
    code = """import os, sys
from tidings.collection.judgments.store import Judgment, open_store
with open_store(sys.argv[1], write=True) as store:
    store.append(Judgment("redundancy", "e", str(n), "", "known", "Ann", text="x" * 999) for n in range(9999))
    os._exit(0)"""
    subprocess.run([sys.executable, "-c", code, folder], check=True)
    assert (folder / f"{STORE}-journal").exists()
    assert (read_verdicts(folder)["e"].new, read_verdicts(folder)["e"].known) == ({"1"}, {})


def test_the_store_is_opened_by_its_path_since_sqlite_refuses_the_address_of_a_share(tmp_path, monkeypatch):
    connect, names = sqlite3.connect, []
    monkeypatch.setattr(
        sqlite3, "connect", lambda name, *rest, **more: names.append(name) or connect(name, *rest, **more)
    )
    for write in (True, False):
        with open_store(tmp_path, write=write):
            pass
    assert names == [tmp_path / STORE] * 2
