"""From the input to the documents that a brief is chosen from, on one machine or on a Dask cluster."""

import os
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tidings.cluster import connect
from tidings.documents import DELETED, POSTED_AT, WORLDWIDE_ID, Account, Documents, is_deleted
from tidings.errors import InputError, UsageError
from tidings.facts.shortlist import SIZE, best_of, scores, shortlist
from tidings.progress import track
from tidings.readers.ids import is_made_up
from tidings.readers.paths import list_files
from tidings.readers.reader import read
from tidings.readers.schema import DELETED as WITHDRAWN
from tidings.readers.schema import DUPLICATE

MANY = 30_000  # up to this many posts, all are collapsed
_POOL = 2 * SIZE  # of more, about this many distinct ones are, with their copies
_MANY_ARTICLES = 1500
_BATCH = 100_000
_MOST_THREADS = 8  # each holds a batch in memory


@dataclass(frozen=True, eq=False)
class Screen:
    """What posts are ranked for."""

    query: str | None = None
    read: pl.Series | None = None  # the texts that the reader has read
    calls: int = 0  # how many more likely calls for help to keep

    def rank(self, documents: pl.DataFrame) -> tuple[pl.Series, pl.DataFrame]:
        """Each document's key, which its copies share (null for an article), and the best keys' scores."""
        read = scores(self.read, None)["key"].to_list() if self.read is not None and len(self.read) else []

        def rank_batch(start: int) -> tuple[pl.Series, pl.DataFrame]:
            # The best of several draws by id favours the texts with many copies, and merges like a maximum.
            batch = documents.slice(start, _BATCH).select(
                POSTED_AT,
                "kind",
                text=pl.when(kind="post").then("text").otherwise(pl.lit("")),
                fame=pl.col("id").hash() / 2**64,
            )
            batch = batch.hstack(scores(batch["text"], self.query)).with_columns(
                pl.when(kind="post").then("key")
            )
            return batch["key"], self.keep(batch.drop("text", "kind").filter(~pl.col("key").is_in(read)))

        starts = range(0, max(documents.height, 1), _BATCH)
        with ThreadPoolExecutor(min(pl.thread_pool_size(), _MOST_THREADS)) as pool:
            keys, best = zip(*track(pool.map(rank_batch, starts), "Scoring posts", len(starts)), strict=True)
        return pl.concat(keys), self.keep(pl.concat(best))

    def keep(self, ranks: pl.DataFrame) -> pl.DataFrame:
        merged = ranks.group_by("key").max()
        return merged[shortlist(merged, _POOL, self.calls)]


def listed(keys: pl.Series, ranks: pl.DataFrame) -> pl.Series:
    """Which documents go on: the shortlisted posts with their copies, and every article."""
    return keys.is_in(ranks["key"].implode()).fill_null(True)


def gather(documents: Documents, screen: Screen | None) -> tuple[Documents, pl.Series]:
    """The documents that go on, with the whole input's account; and the times of all."""
    table = documents.table
    if screen and (table["kind"] == "post").sum() > MANY:
        documents = replace(documents, table=table.filter(listed(*screen.rank(table))))
    return _fewer_articles(documents, screen) if screen else documents, table.select(POSTED_AT).to_series()


def _fewer_articles(documents: Documents, screen: Screen) -> Documents:
    """Of very many articles: the latest, those that best match the query, and a fair sample."""
    table, account = documents.table, documents.account
    if (count := int((table["kind"] == "article").sum())) <= _MANY_ARTICLES:
        return documents
    articles = table.with_row_index().filter(kind="article")
    ranks = scores(articles["text"] if screen.query else articles["text"].str.head(200), screen.query)
    draws = ranks["key"].to_numpy() % 2**32 / 2**32
    time = articles.select(POSTED_AT.dt.epoch("s").fill_null(0)).to_series().to_numpy()
    best = [
        best_of(values, _MANY_ARTICLES // 3, draws) for values in (time, ranks["query"].to_numpy(), -draws)
    ]
    kept = articles["index"].gather(np.unique(np.concatenate(best)))
    note = f"Of the {count:,} articles, the brief rests on {len(kept):,}: the latest, and a fair sample."
    table = table.filter((pl.col("kind") != "article") | pl.int_range(pl.len()).is_in(kept.implode()))
    return replace(documents, table=table, account=replace(account, notes=(*account.notes, note)))


@dataclass(frozen=True, eq=False)
class _Survey:
    """What a worker learns from one file. Only `keys` stays with it."""

    keys: pl.Series
    summary: tuple[
        Account, pl.DataFrame, pl.DataFrame, pl.DataFrame
    ]  # the account, best ranks, census and deletions


def _read(file: Path, reading: Mapping[str, Any], deleted: pl.DataFrame) -> Documents:
    """A file, without the posts that any file's notices withdraw."""
    documents = read(file, **reading)
    table, account = documents.table.filter(~is_deleted(deleted)), documents.account
    reasons = Counter(account.reasons) + Counter({WITHDRAWN: len(documents) - table.height})
    return replace(documents, table=table, account=replace(account, read=table.height, reasons=reasons))


def _survey(
    file: Path, is_named: bool, reading: Mapping[str, Any], screen: Screen, deleted: pl.DataFrame
) -> _Survey:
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
    return _Survey(keys, (documents.account, ranks, census, documents.deleted))


def _fetch(
    file: Path, reading: Mapping[str, Any], deleted: pl.DataFrame, survey: _Survey, ranks: pl.DataFrame | None
) -> pl.DataFrame:
    """Read the file again, as keeping it would make a worker's memory grow with the input."""
    table = _read(file, reading, deleted).table
    if table.height != len(survey.keys):
        raise InputError(f"{file} changed while it was being read. Run again on a copy that is not growing.")
    return table if ranks is None else table.filter(listed(survey.keys, ranks))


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
            summaries = track(client.map(attrgetter("summary"), surveys), "Reading", len(files))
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
            client.submit(_fetch, file, reading, deleted, survey, best, pure=False)
            for file, survey, account in zip(files, surveys, accounts, strict=True)
            if account.read
        ]
        tables = [each.result() for each in track(fetches, "Fetching the shortlist", len(fetches))]
    reasons = sum((Counter(account.reasons) for account in accounts), Counter[str]())
    reasons += Counter({DUPLICATE: sum(account.read for account in accounts) - census.height})
    notes = tuple(note for account in accounts for note in account.notes)
    if len(notes) > 20:
        notes = (*notes[:20], f"There are {len(notes) - 20:,} more such notes.")
    # Made-up ids are numbered across all the files, so they are made again.
    unnamed = pl.when(~is_made_up(pl.col("id"))).then("id")
    merged = read([Documents.of(table.with_columns(id=unnamed)) for table in tables]).table
    documents = Documents(merged, Account(census.height, dict(reasons), notes))
    return _fewer_articles(documents, screen), census["time"]
