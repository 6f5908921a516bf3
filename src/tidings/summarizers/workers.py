"""The pool of a brief, gathered on a Dask cluster: each file is read and ranked by a worker."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from tidings.cluster import connect
from tidings.documents import DELETED, POSTED_AT, WORLDWIDE_ID, Account, Documents, is_deleted
from tidings.errors import InputError, UsageError
from tidings.progress import track
from tidings.readers.drafts import DELETED as WITHDRAWN
from tidings.readers.drafts import DUPLICATE
from tidings.readers.merge import is_made_up
from tidings.readers.paths import list_files
from tidings.readers.reader import read
from tidings.summarizers.pool import MANY, Screen, fewer_articles, listed

_MOST_NOTES = 20


class _Survey(NamedTuple):
    """What a worker tells the client of one file."""

    account: Account
    ranks: pl.DataFrame  # of its best posts
    census: pl.DataFrame  # each document's `time`, whether it is a `post`, and an `identity` to count it once
    deleted: pl.DataFrame


def _read(file: Path, reading: Mapping[str, Any], deleted: pl.DataFrame) -> Documents:
    """A file, without the posts that any file's notices withdraw."""
    documents = read(file, **reading)
    table, account = documents.table.filter(~is_deleted(deleted)), documents.account
    reasons = Counter(account.reasons) + Counter({WITHDRAWN: len(documents) - table.height})
    return replace(documents, table=table, account=replace(account, read=table.height, reasons=reasons))


def _survey(
    file: Path, is_named: bool, reading: Mapping[str, Any], screen: Screen, deleted: pl.DataFrame
) -> tuple[pl.Series, _Survey]:
    """Each document's key, which stays with the worker, and the survey."""
    try:
        documents = _read(file, reading, deleted)
    except InputError as error:
        if is_named or reading.get("strict"):
            raise
        nothing = Documents.of(pl.DataFrame(schema={"text": pl.String}))
        documents = replace(nothing, account=Account(0, {"unreadable files": 1}, (str(error),)))
    keys, ranks = screen.rank(documents.table)
    is_worldwide = pl.col("id").str.len_bytes() >= WORLDWIDE_ID
    record = pl.struct("platform", "id", "text", "author", POSTED_AT)
    # A record that had no id is never a repeat, as nothing shows that two such are one post.
    identity = (
        pl.when(is_made_up(pl.col("id")))
        .then(pl.struct("id", file=pl.lit(str(file))).hash())
        .when(is_worldwide)
        .then(pl.col("id").hash())
        .otherwise(record.hash())
    )
    census = documents.table.select(POSTED_AT, post=pl.col("kind") == "post", identity=identity)
    return keys, _Survey(documents.account, ranks, census, documents.deleted)


def _fetch(
    file: Path, reading: Mapping[str, Any], deleted: pl.DataFrame, keys: pl.Series, ranks: pl.DataFrame | None
) -> pl.DataFrame:
    """Read the file again, as keeping it would make a worker's memory grow with the input."""
    table = _read(file, reading, deleted).table
    if table.height != len(keys):
        raise InputError(f"{file} changed while it was being read. Run again on a copy that is not growing.")
    return table if ranks is None else table.filter(listed(keys, ranks))


def gather_on_cluster(
    source: Any, reading: Mapping[str, Any], screen: Screen, scheduler: Any
) -> tuple[Documents, pl.Series]:
    """As `gather`, with each file read by a worker. The workers must see the files at the same paths."""
    named = [source] if isinstance(source, str | os.PathLike) else source
    if not isinstance(named, list | tuple) or not all(
        isinstance(each, str | os.PathLike) and str(each) != "-" for each in named
    ):
        raise UsageError("Workers read files. With a scheduler, give the paths of files or folders.")
    files = [file.absolute() for file in list_files(named)]
    named = {Path(each).absolute() for each in named}
    with connect(scheduler) as client:
        deleted = DELETED.to_frame()
        # A notice may be in another file than its post, so the files are read again if there is any.
        for _ in range(2):
            surveys = [
                client.submit(_survey, file, file in named, reading, screen, deleted, pure=False)
                for file in files
            ]
            summaries = track(client.map(itemgetter(1), surveys), "Reading", len(files))
            accounts, ranks, censuses, notices = zip(*(each.result() for each in summaries), strict=True)
            if (deleted := pl.concat(notices)).is_empty():
                break
        if not any(account.read for account in accounts):
            raise InputError(
                f"Nothing could be read. {' '.join(note for each in accounts[:3] for note in each.notes)}"
            )
        census = pl.concat(censuses).unique("identity")
        best = (
            screen.keep(pl.concat(filter(len, ranks))).select("key") if census["post"].sum() > MANY else None
        )
        fetches = [
            client.submit(_fetch, file, reading, deleted, keys, best, pure=False)
            for file, keys, account in zip(files, client.map(itemgetter(0), surveys), accounts, strict=True)
            if account.read
        ]
        tables = [each.result() for each in track(fetches, "Fetching the shortlist", len(fetches))]
    # Made-up ids are numbered across all the files, so they are made again.
    unnamed = pl.when(~is_made_up(pl.col("id"))).then("id")
    merged = read([Documents.of(table.with_columns(id=unnamed)) for table in tables]).table
    return fewer_articles(Documents(merged, _joined(accounts, census.height)), screen), census["time"]


def _joined(accounts: Sequence[Account], distinct: int) -> Account:
    """One account of all the files, which hold so many distinct documents."""
    reasons = sum((Counter(account.reasons) for account in accounts), Counter[str]())
    reasons += Counter({DUPLICATE: sum(account.read for account in accounts) - distinct})
    notes = [note for account in accounts for note in account.notes]
    if (more := len(notes) - _MOST_NOTES) > 0:
        notes[_MOST_NOTES:] = [f"There are {more:,} more such notes."]
    return Account(distinct, dict(reasons), tuple(notes))
