"""The state's file: versioned SQLite, held by one run at a time, and changed wholly or not at all."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path

from tidings.errors import InputError, UsageError
from tidings.progress import stage

VERSION = 2
PATIENCE = 1800.0  # seconds to wait for another run
_APPLICATION = b"TIDU"
_SCHEMA = (
    f"PRAGMA application_id = {int.from_bytes(_APPLICATION)}",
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
    *(
        f"ALTER TABLE statements ADD COLUMN {each}"
        for each in ("reposted_at INTEGER", "language TEXT", "waiting INTEGER", "map TEXT")
    ),
    "CREATE INDEX by_id ON statements (id)",
    "CREATE INDEX by_original ON statements (repost_of) WHERE repost_of IS NOT NULL",
    "CREATE INDEX by_waiting ON statements (waiting) WHERE waiting IS NOT NULL",
    # `measure` also marks what is worth recalling as "news" or a "call". Format 1 did not say, so all is.
    """UPDATE statements SET measure = 'news'
        WHERE measure = 'change' OR (measure IS NULL AND wording IS NOT NULL)""",
    """UPDATE figures SET figure = json_set(figure, '$.status', CASE
        WHEN json_array_length(figure, '$.conflicts') THEN 'disputed'
        WHEN json_array_length(figure, '$.sources') > 1 THEN 'firm' ELSE 'single-source' END)""",
    # `latest` is the number of the last statement when the notice came.
    """CREATE TABLE deleted (
        platform TEXT NOT NULL, id TEXT NOT NULL, latest INTEGER NOT NULL, PRIMARY KEY (id, platform))""",
    # The columns are the fields of a `Decision`.
    """CREATE TABLE decisions (
        kind TEXT NOT NULL, author TEXT NOT NULL, statement INTEGER, subject TEXT, value REAL,
        lines TEXT NOT NULL, number INTEGER PRIMARY KEY, time TEXT NOT NULL, latest INTEGER NOT NULL)""",
    # `content` is a brief's JSON form, and `cited` lists the ids of its quotes.
    """CREATE TABLE handovers (
        number INTEGER PRIMARY KEY, time TEXT NOT NULL, author TEXT, lines INTEGER NOT NULL,
        decisions INTEGER NOT NULL, cited TEXT NOT NULL, content TEXT NOT NULL)""",
    # `visit` says, as JSON, how far an address has been read. The desk goes on with one that `is_followed`.
    "CREATE TABLE addresses (name TEXT PRIMARY KEY, visit TEXT NOT NULL, is_followed INTEGER NOT NULL)",
    "PRAGMA user_version = 2",
)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
# Closing a file drops every lock that the process has on it, so threads take turns before they look at it.
_turns: dict[Path, threading.Lock] = {}


def state_path(state: str | PathLike[str]) -> Path:
    if not isinstance(state, str | PathLike) or not str(state):
        raise UsageError(f"The state must be a file's path, such as event.state, not {state!r}.")
    return Path(state).expanduser()


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """Lock the state, making or migrating it if need be. Changes are saved only if the block ends well."""
    turn = _turns.setdefault(path.resolve(), threading.Lock())
    _wait(path, lambda: turn.acquire(timeout=0.2))
    with ExitStack() as held:
        held.callback(turn.release)
        _check_header(path)
        with explained(path):
            database = sqlite3.connect(path.resolve(), timeout=0.2, isolation_level=None)
            held.callback(database.close)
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
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
            raise InputError(
                f"The state {path} is damaged ({error}). Restore a copy, or name a new file to start afresh."
            ) from error
        raise UsageError(
            f"Cannot save the state {path}: {error}. Check that its folder exists, can be written to and has "
            "room. Nothing was marked as read."
        ) from error


def _check_header(path: Path) -> None:
    """Refuse another kind of file before SQLite opens it, which could itself change a database."""
    if not path.exists():
        return
    if not path.is_file():
        raise UsageError(f"The state {path} is not a file. Name a file, such as event.state.")
    try:
        with path.open("rb") as file:
            header = file.read(100)
    except OSError as error:
        raise UsageError(f"Cannot read the state {path}: {error.strerror}.") from error
    # A run that died while making the file may have left the header blank, which its journal undoes.
    if not any(header) and Path(f"{path.resolve()}-journal").exists():
        return
    if header and not (header.startswith(b"SQLite format 3\0") and header[68:72] == _APPLICATION):
        raise InputError(
            f"{path} is not a state of `tidings update`, and was left alone. Name a new file, or one that "
            "an earlier update made."
        )
    _check_version(path, int.from_bytes(header[60:64]))


def _check_version(path: Path, version: int) -> None:
    if version > VERSION:
        raise InputError(
            f"The state {path} has format {version}, and this Tidings reads up to {VERSION}. Upgrade Tidings."
        )


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    """Begin the transaction, on tables of the present format."""
    _wait(path, lambda: _begin(database))
    (version,) = database.execute("PRAGMA user_version").fetchone()
    _check_version(path, version)
    for statement in {0: (*_SCHEMA, *_MIGRATION), 1: _MIGRATION}.get(version, ()):
        database.execute(statement)
    if version == 0:
        # Saved apart, so that the header is on disk before a large first run spills its pages.
        database.commit()
        _wait(path, lambda: _begin(database))
    database.execute("PRAGMA secure_delete = ON")  # a deleted post's words must leave the file
    database.execute("PRAGMA cache_size = -65536")


def _begin(database: sqlite3.Connection) -> bool:
    # Exclusive from the start, so that nothing can block the commit once the reader has the lines.
    try:
        database.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


def _wait(path: Path, attempt: Callable[[], bool]) -> None:
    """Repeat a short attempt to take a lock until it succeeds. One long wait would not hear Ctrl-C."""
    deadline = time.monotonic() + PATIENCE
    while not attempt():
        stage("Waiting for another update")
        if time.monotonic() > deadline:
            raise UsageError(
                f"Another run is still using the state {path}. Nothing was marked as read: try again later."
            )
