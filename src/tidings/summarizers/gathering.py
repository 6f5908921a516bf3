"""From the input to the documents that a brief is chosen from, on one machine or on a Dask cluster."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

import polars as pl

from tidings.cluster import connect
from tidings.documents import POSTED_AT, WORLDWIDE_ID, Account, Documents
from tidings.errors import InputError, UsageError
from tidings.progress import track
from tidings.readers.drafts import DUPLICATE
from tidings.readers.ids import is_made_up
from tidings.readers.paths import list_files
from tidings.readers.reading import read
from tidings.summarizers.default.shortlist import MANY, Screen, keep, listed


def gather(documents: Documents, screen: Screen | None) -> tuple[Documents, pl.Series]:
    """The documents that go on, with the whole input's account; and the times of all."""
    table = documents.table
    if screen and (table["kind"] == "post").sum() > MANY:
        documents = replace(documents, table=table.filter(listed(*screen.rank(table))))
    return documents, table.select(POSTED_AT).to_series()


@dataclass(frozen=True, eq=False)
class _Survey:
    """What a worker learns from one file. Only `keys` stays with it."""

    keys: pl.Series
    summary: tuple[Account, pl.DataFrame, pl.DataFrame]  # the account, the best ranks, and the census


def _survey(file: Path, is_named: bool, reading: Mapping[str, Any], screen: Screen) -> _Survey:
    try:
        documents = read(file, **reading)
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
    return _Survey(keys, (documents.account, ranks, census))


def _fetch(
    file: Path, reading: Mapping[str, Any], survey: _Survey, ranks: pl.DataFrame | None
) -> pl.DataFrame:
    """Read the file again, as keeping it would make a worker's memory grow with the input."""
    table = read(file, **reading).table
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
        surveys = [client.submit(_survey, file, file in named, reading, screen, pure=False) for file in files]
        summaries = client.map(attrgetter("summary"), surveys)
        accounts, ranks, censuses = zip(
            *(each.result() for each in track(summaries, "Reading", len(files))), strict=True
        )
        if not any(account.read for account in accounts):
            raise InputError(
                f"Nothing could be read. {' '.join(note for each in accounts[:3] for note in each.notes)}"
            )
        census = pl.concat(censuses).unique("identity")
        best = keep(pl.concat(ranks)).select("key") if census["post"].sum() > MANY else None
        fetches = [
            client.submit(_fetch, file, reading, survey, best, pure=False)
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
    return Documents(merged, Account(census.height, dict(reasons), notes)), census["time"]
