"""The judgments of a collection: one SQLite file. Rows are added, and only an undone batch takes any away."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path

from tidings.collection.judgments.records import FILTER, KNOWN, REDUNDANCY, RESTORED, Judgment, annotator_name
from tidings.collection.manifests import check_version
from tidings.errors import InputError, TidingsError, UsageError

STORE = "judgments.sqlite"
VERSION = 1

_APPLICATION = int.from_bytes(b"Tdgs")
_SECONDS_TO_WAIT = 10
_COLUMNS = ", ".join(f'"{name}"' for name in Judgment._fields)
_SCHEMA = (
    """CREATE TABLE judgments (
        number INTEGER PRIMARY KEY, step INTEGER NOT NULL,
        task TEXT NOT NULL, event TEXT NOT NULL, post TEXT NOT NULL, subevent TEXT NOT NULL,
        value TEXT NOT NULL, annotator TEXT NOT NULL, ruling INTEGER NOT NULL, repeats TEXT NOT NULL,
        text TEXT NOT NULL, date TEXT NOT NULL, start INTEGER, "end" INTEGER,
        time TEXT NOT NULL, source TEXT NOT NULL)""",
    "CREATE INDEX by_work ON judgments (event, task, annotator)",
    "CREATE INDEX by_annotator ON judgments (annotator)",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)


class StoreError(TidingsError):
    """The store cannot be read or written."""


class Store:
    """One transaction: it sees one state, and all of what it adds is kept or none."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def history(self, *tasks: str, **where: str | bool | None) -> list[Judgment]:
        """The rows of these tasks (or of all) with these values (None is any), in their order of arrival."""
        wanted = {name: value for name, value in where.items() if value is not None}
        tests = [f'"{name}" = ?' for name in wanted]
        tests.append(f"task IN ({', '.join('?' * len(tasks))})" if tasks else "1")
        return self._select(" AND ".join(tests), [*wanted.values(), *tasks])

    def gold_history(self, event: str) -> list[Judgment]:
        """The answers on the posts that anyone has ever dropped or restored. No others change the gold."""
        answers = "event = ? AND task IN (?, ?)"
        test = f"{answers} AND post IN (SELECT post FROM judgments WHERE {answers} AND value IN (?, ?))"
        return self._select(test, [*(event, REDUNDANCY, FILTER) * 2, KNOWN, RESTORED])

    def _select(self, test: str, values: Sequence[object]) -> list[Judgment]:
        query = f"SELECT {_COLUMNS} FROM judgments WHERE {test} ORDER BY number"
        return list(map(Judgment._make, self._connection.execute(query, values)))

    def annotator(self, typed: str) -> str:
        """A name as the store spells it, if it is there."""
        known = self._connection.execute("SELECT DISTINCT annotator FROM judgments").fetchall()
        return annotator_name(typed, (name for (name,) in known))

    def next_number(self) -> int:
        (last,) = self._connection.execute("SELECT max(number) FROM judgments").fetchone()
        return int(last or 0) + 1

    def append(self, judgments: Iterable[Judgment], step: int = 0) -> list[Judgment]:
        """Add the rows, and return them with their numbers."""
        rows = [one._replace(number=at, step=step) for at, one in enumerate(judgments, self.next_number())]
        places = ", ".join("?" * len(Judgment._fields))
        self._connection.executemany(f"INSERT INTO judgments ({_COLUMNS}) VALUES ({places})", rows)
        return rows

    def append_batch(self, judgments: Iterable[Judgment], label: str) -> None:
        """Add the rows of an import, or of a change to an annotator, so that they can be undone together."""
        if rows := self.append(judgments):
            # Made on first use: the judgments are whole without it, so the format's version stays.
            self._connection.execute("CREATE TABLE IF NOT EXISTS batches (first, last, label)")
            batch = rows[0].number, rows[-1].number, label
            self._connection.execute("INSERT INTO batches VALUES (?, ?, ?)", batch)

    def last_batch(self) -> tuple[int, int, str] | None:
        """The numbers of its first and last rows, and its label."""
        if not self._connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'batches'").fetchone():
            return None
        return next(self._connection.execute("SELECT first, last, label FROM batches ORDER BY 1 DESC"), None)

    def delete_last_batch(self) -> str:
        """Return its label. A withdrawal would not do: it would outrank the same rows if they came again."""
        if (batch := self.last_batch()) is None:
            raise UsageError("There is no import, renaming or removal to undo.")
        first, last, label = batch
        self._connection.execute("DELETE FROM judgments WHERE number BETWEEN ? AND ?", (first, last))
        self._connection.execute("DELETE FROM batches WHERE first = ?", (first,))
        return label


@contextmanager
def open_store(path: str | PathLike[str], *, write: bool = False) -> Iterator[Store]:
    """A transaction on the store of a collection's folder, or on a store's own file. Reading creates nothing.

    Writers take turns. When the block ends, what they added is on the disk.
    """
    file = Path(path) if Path(path).is_file() else Path(path, STORE)
    # Not read-only even to read: the first to open a store after a crash must roll its journal back.
    # A path and not a `file:` address, which cannot name a Windows share.
    database = file.absolute() if write or (file.exists() and file.stat().st_size) else ":memory:"
    try:
        with closing(sqlite3.connect(database, timeout=_SECONDS_TO_WAIT, isolation_level=None)) as connection:
            # The default journal keeps the store one file, safe to copy. EXTRA makes it last a power cut.
            for setting in ("synchronous = EXTRA", "fullfsync = ON", "trusted_schema = OFF"):
                connection.execute(f"PRAGMA {setting}")
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _create_or_check(connection, file)
            yield Store(connection)
            connection.execute("COMMIT")
    except sqlite3.Error as error:
        remedy = "Restore it from a copy, or move it away and import an export"
        if isinstance(error, sqlite3.OperationalError):
            remedy = "Check that the folder is writable, the disk has room, and no other program holds it"
        raise StoreError(f"Cannot {'write' if write else 'read'} {file}: {error}. {remedy}.") from error


def read_history(path: str | PathLike[str], *tasks: str, event: str | None = None) -> list[Judgment]:
    with open_store(path) as store:
        return store.history(*tasks, event=event)


def _create_or_check(connection: sqlite3.Connection, file: Path) -> None:
    kinds = dict(connection.execute("SELECT name, type FROM sqlite_master"))
    if not kinds:
        for statement in _SCHEMA:
            connection.execute(statement)
    elif connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise InputError(f"{file} is a database, but not a store of judgments. Name another file.")
    check_version(file, connection.execute("PRAGMA user_version").fetchone()[0], VERSION)
    if kinds and kinds.get("judgments") != "table":
        raise sqlite3.DatabaseError("it has no table of judgments")
