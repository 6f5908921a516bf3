"""The state's file: versioned SQLite, held by one run at a time, and changed wholly or not at all."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path

from tidings.errors import InputError, UsageError
from tidings.progress import stage

VERSION = 2
PATIENCE = 1800.0  # seconds to wait for another run
_APPLICATION = int.from_bytes(b"TIDU")
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION}",
    # Digests of the documents that have been read.
    "CREATE TABLE seen (key INTEGER PRIMARY KEY)",
    # A row for each copy of a post or sentence. `first` is the number of its first copy, which alone has a
    # `wording`. `shown` counts up as lines reach the reader. Times are microseconds since 1970.
    """CREATE TABLE statements (
        number INTEGER PRIMARY KEY, first INTEGER NOT NULL, wording INTEGER, shown INTEGER, measure TEXT,
        id TEXT NOT NULL, text TEXT NOT NULL, time INTEGER, author TEXT, url TEXT, repost_of TEXT,
        reposted_by TEXT, platform TEXT, title TEXT, position INTEGER, start INTEGER, "end" INTEGER)""",
    "CREATE INDEX by_first ON statements (first) WHERE wording IS NULL",
    "CREATE INDEX by_wording ON statements (wording) WHERE wording IS NOT NULL",
    "CREATE INDEX by_shown ON statements (shown) WHERE shown IS NOT NULL",
    "CREATE INDEX by_measure ON statements (measure, time) WHERE measure IS NOT NULL",
    # The figures that the reader was last given, in their JSON form.
    "CREATE TABLE figures (number INTEGER PRIMARY KEY, figure TEXT NOT NULL, lapsed INTEGER NOT NULL)",
)
# What brings format 1 to format 2. A new state is made in the same two steps.
_MIGRATION = (
    "DROP TABLE IF EXISTS terms",
    "DROP INDEX IF EXISTS by_id",
    "ALTER TABLE statements ADD COLUMN reposted_at INTEGER",
    "ALTER TABLE statements ADD COLUMN language TEXT",
    "ALTER TABLE statements ADD COLUMN waiting INTEGER",
    "ALTER TABLE statements ADD COLUMN map TEXT",
    "CREATE INDEX by_id ON statements (id)",
    "CREATE INDEX by_original ON statements (repost_of) WHERE repost_of IS NOT NULL",
    "CREATE INDEX by_waiting ON statements (waiting) WHERE waiting IS NOT NULL",
    # `measure` also marks what is worth recalling as "news" or a "call". Format 1 did not say, so all is.
    """UPDATE statements SET measure = 'news'
        WHERE measure = 'change' OR (measure IS NULL AND wording IS NOT NULL)""",
    """UPDATE figures SET figure = json_set(figure, '$.status', CASE
        WHEN json_array_length(figure, '$.conflicts') THEN 'disputed'
        WHEN json_array_length(figure, '$.sources') > 1 THEN 'firm' ELSE 'single-source' END)""",
    # The highest number so far. A deleted row's is never used again, since a decision may name it.
    "CREATE TABLE numbering AS SELECT coalesce(max(number), 0) AS latest FROM statements",
    "CREATE TABLE deleted (platform TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (id, platform))",
    # The columns are the fields of a `Decision`.
    """CREATE TABLE decisions (
        kind TEXT NOT NULL, author TEXT NOT NULL, statement INTEGER, subject TEXT, value REAL,
        lines TEXT NOT NULL, number INTEGER PRIMARY KEY, time TEXT NOT NULL, latest INTEGER NOT NULL)""",
    # `content` is a brief's stored form, and `cited` lists the ids of its quotes.
    """CREATE TABLE handovers (
        number INTEGER PRIMARY KEY, time TEXT NOT NULL, author TEXT, lines INTEGER NOT NULL,
        decisions INTEGER NOT NULL, cited TEXT NOT NULL, content TEXT NOT NULL)""",
    # `visit` says, as JSON, how far an address has been read. The desk goes on with one that `is_followed`.
    "CREATE TABLE addresses (name TEXT PRIMARY KEY, visit TEXT NOT NULL, is_followed INTEGER NOT NULL)",
    # The rows and the `seen` keys that a file added when it was dropped on the desk, for removing it.
    "CREATE TABLE dropped (name TEXT NOT NULL, numbers TEXT NOT NULL, keys TEXT NOT NULL)",
    "PRAGMA user_version = 2",
)
_NO_STATE = "{} is not a state of `tidings update`, and was left alone. Name a state, or a new file."


def state_path(state: str | PathLike[str]) -> Path:
    if not isinstance(state, str | PathLike) or not str(state):
        raise UsageError(f"The state must be a file's path, such as event.state, not {state!r}.")
    if (path := Path(state).expanduser()).exists() and not path.is_file():
        raise UsageError(f"The state {path} is not a file. Name a file, such as event.state.")
    return path


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """Lock the state, making or migrating it if need be. Changes are saved only if the block ends well."""
    with explained(path):
        database = sqlite3.connect(path.resolve(), timeout=0.2, isolation_level=None)
    with closing(database):
        with explained(path):
            _prepare(database, path)
        yield database
        with explained(path):
            database.commit()


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors about a state into ones that say what to do."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise InputError(_NO_STATE.format(path)) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
            raise InputError(
                f"The state {path} is damaged ({error}). Restore a copy, or name a new file to start afresh."
            ) from error
        raise UsageError(
            f"Cannot save the state {path}: {error}. Check that its folder exists, can be written to and has "
            "room. Nothing was marked as read."
        ) from error


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    """Begin the transaction, on tables of the present format."""
    _begin(database, path)
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if application != _APPLICATION and path.stat().st_size:
        raise InputError(_NO_STATE.format(path))
    if version > VERSION:
        raise InputError(
            f"The state {path} has format {version}, and this Tidings reads up to {VERSION}. Upgrade Tidings."
        )
    for statement in {0: (*_SCHEMA, *_MIGRATION), 1: _MIGRATION}.get(version, ()):
        database.execute(statement)
    if version == 0:
        # Saved apart, so that the header is on disk before a large first run spills its pages.
        database.commit()
        _begin(database, path)
    database.execute("PRAGMA secure_delete = ON")  # a deleted post's words must leave the file
    database.execute("PRAGMA cache_size = -65536")


def _begin(database: sqlite3.Connection, path: Path) -> None:
    """Take the lock, in short attempts: one long wait would not hear Ctrl-C."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            # Exclusive from the start, so that nothing can block the commit once the reader has the lines.
            database.execute("BEGIN EXCLUSIVE")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
        stage("Waiting for another update")
        if time.monotonic() > deadline:
            raise UsageError(
                f"Another run is still using the state {path}. Nothing was marked as read: try again later."
            )
