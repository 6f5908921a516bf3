"""The judgments of a collection: one SQLite file. Rows are added, and only an undone batch takes any away."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from tidings.collection.judgments.records import FILTER, KNOWN, REDUNDANCY, RESTORED, Judgment
from tidings.errors import InputError, TidingsError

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


class AddedRows(NamedTuple):
    """The rows that an import, or a change to an annotator, added."""

    first: int
    last: int
    label: str


class Store:
    """One transaction: it sees one state, and all of what it adds is kept or none."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def history(self, after: int = 0, /, **where: str | bool) -> list[Judgment]:
        """Every row after that number with these values, in the order of arrival."""
        tests = "".join(f' AND "{name}" = :{name}' for name in Judgment._fields if name in where)
        rows = self._connection.execute(
            f"SELECT {_COLUMNS} FROM judgments WHERE number > {after:d}{tests} ORDER BY number", where
        )
        return list(map(Judgment._make, rows))

    def gold_history(self, event: str) -> list[Judgment]:
        """The answers on the posts that anyone has ever dropped or restored. No others bear on the gold."""
        answers = "FROM judgments WHERE event = ? AND task IN (?, ?)"
        rows = self._connection.execute(
            f"SELECT {_COLUMNS} {answers} AND post IN (SELECT post {answers} AND value IN (?, ?)) "
            "ORDER BY number",
            (*(event, REDUNDANCY, FILTER) * 2, KNOWN, RESTORED),
        )
        return list(map(Judgment._make, rows))

    def annotators(self) -> list[str]:
        """Every name that a row has."""
        return [name for (name,) in self._connection.execute("SELECT DISTINCT annotator FROM judgments")]

    def next_number(self) -> int:
        return int(
            self._connection.execute("SELECT coalesce(max(number), 0) + 1 FROM judgments").fetchone()[0]
        )

    def append(self, judgments: Iterable[Judgment], step: int = 0) -> None:
        numbered = enumerate(judgments, self.next_number())
        self._connection.executemany(
            f"INSERT INTO judgments ({_COLUMNS}) VALUES ({', '.join('?' * len(Judgment._fields))})",
            (judgment._replace(number=number, step=step) for number, judgment in numbered),
        )

    def append_batch(self, judgments: Iterable[Judgment], label: str) -> None:
        first = self.next_number()
        self.append(judgments)
        if (last := self.next_number() - 1) >= first:
            # Made on first use: the judgments are whole without it, so the format's version stays.
            self._connection.execute("CREATE TABLE IF NOT EXISTS batches (first, last, label)")
            self._connection.execute("INSERT INTO batches VALUES (?, ?, ?)", (first, last, label))

    def last_batch(self) -> AddedRows | None:
        if not self._connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'batches'").fetchone():
            return None
        row = self._connection.execute("SELECT first, last, label FROM batches ORDER BY 1 DESC").fetchone()
        return AddedRows(*row) if row else None

    def delete_batch(self, batch: AddedRows) -> None:
        """Not withdrawn but deleted: a withdrawal would outrank the same rows, imported again."""
        self._connection.execute("DELETE FROM judgments WHERE number BETWEEN ? AND ?", batch[:2])
        self._connection.execute("DELETE FROM batches WHERE first = ?", batch[:1])


@contextmanager
def opened(path: str | PathLike[str], *, write: bool = False) -> Iterator[Store]:
    """The store of a collection's folder, or a store's own file. Reading creates nothing.

    Writers take turns. When the block ends, what they added is on the disk.
    """
    file = Path(path) if Path(path).is_file() else Path(path, STORE)
    try:
        with closing(_connect(file, write)) as connection:
            yield Store(connection)
            connection.execute("COMMIT")
    except sqlite3.Error as error:
        remedy = (
            "Check that the folder is there and writable, the disk has room, and no other program holds it"
            if isinstance(error, sqlite3.OperationalError)
            else "Restore it from a copy, or move it away and import an export"
        )
        raise StoreError(f"Cannot {'write' if write else 'read'} {file}: {error}. {remedy}.") from error


def _connect(file: Path, write: bool) -> sqlite3.Connection:
    # Not read-only even to read: the first to open a store after a crash must roll its journal back.
    # A path and not a `file:` address, which cannot name a Windows share.
    is_on_disk = write or (file.exists() and file.stat().st_size > 0)
    path = file.absolute() if is_on_disk else ":memory:"
    connection = sqlite3.connect(path, _SECONDS_TO_WAIT, isolation_level=None)
    try:
        # The default journal keeps the store one file, safe to copy. EXTRA makes it last a power cut.
        for setting in ("synchronous = EXTRA", "fullfsync = ON", "trusted_schema = OFF"):
            connection.execute(f"PRAGMA {setting}")
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        kinds = dict(connection.execute("SELECT name, type FROM sqlite_master"))
        if not kinds:
            for statement in _SCHEMA:
                connection.execute(statement)
        elif connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise InputError(f"{file} is a database, but not a store of judgments. Name another file.")
        check_version(file, connection.execute("PRAGMA user_version").fetchone()[0])
        if kinds and kinds.get("judgments") != "table":
            raise sqlite3.DatabaseError("it has no table of judgments")
    except BaseException:
        connection.close()
        raise
    return connection


def check_version(file: Path, version: int) -> None:
    if version > VERSION:
        raise InputError(
            f"{file} has format version {version}, and this Tidings reads up to {VERSION}. "
            "Use a newer Tidings."
        )
