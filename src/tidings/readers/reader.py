"""`read`: anything that holds posts or articles, as one table of documents.

Each input becomes drafts (`formats`), which are checked an input at a time (`checks`), and then cleaned
(`texts`) and merged (`merge`) all together.
"""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import polars as pl

from tidings.documents import SCHEMA, Documents
from tidings.errors import InputError, UsageError
from tidings.forks import check_fork
from tidings.live.address import Address
from tidings.progress import track
from tidings.readers import inputs, limits, small_files
from tidings.readers.archives import open_files
from tidings.readers.checks import checked
from tidings.readers.formats import drafts_in
from tidings.readers.frames import numbered_frame, strings
from tidings.readers.json_records import batches, entries_of
from tidings.readers.log import Log, Options
from tidings.readers.merge import merged
from tidings.readers.paths import list_files
from tidings.readers.records import RecordReader
from tidings.readers.schema import FILE, LINE, RECORD, Drafts, completed
from tidings.readers.texts import cleaned

if TYPE_CHECKING:
    from tidings.live.visit import Visit


def read(
    source: Any,
    *,
    strict: bool = False,
    posted: bool = False,
    visits: Mapping[str, Any] | None = None,
    **options: Any,
) -> Documents:
    """Read posts and articles from files, folders, texts, dicts, frames or an `Address`; a list may mix them.

    A lone string is a path if it looks like one, and otherwise an article. The strings of a list are
    posts, unless all of them are paths.

    A bad record is skipped and counted in the result's `account`, unless `strict`. `posted` adds a column
    of that name, with each record's own text: a repost's has its `RT @name:` and is often cut short.

    To follow addresses, give `visits`: `{}` at first, and then the last result's `visits`. Only what may
    be new is fetched, and having nothing is no error. Addresses that are down are in `account.down`.

    Options: `text_column`, `id_column`, `time_column`, `author_column` and `url_column` name columns;
    `day_first` says how to read `03/04/2025`; `zone` is that of times that give none; `sheet` picks one of
    a workbook; `encoding` names an unusual one; `kind` makes every text a "post" or an "article";
    `include_private` keeps private and direct posts.
    """
    check_fork()
    log = Log(Options.of(strict=strict, **options), dict(visits or {}))
    if isinstance(source, Documents) and (not posted or "posted" in source.table.columns):
        return source
    items = inputs.items(source)
    log.may_be_empty = visits is not None and any(isinstance(item, Address) for item in items)
    with limits.nesting("The input"):
        drafts = list(_drafts(items, "article" if isinstance(source, str) else None, log))
    for field, column in log.unused_columns.items():
        if log.columns_seen:
            raise UsageError(f"No input has the {field} column {column!r}.{log.columns_seen}")
    table = pl.concat(drafts or [completed(SCHEMA.to_frame())])
    table, deleted = merged(cleaned(table, log.options.kind), log)
    if not table.height and not deleted.height and not log.may_be_empty:
        paths = [str(item) for item in items if isinstance(item, os.PathLike | Address)]
        raise log.nothing_read("standard input" if paths == ["-"] else ", ".join(paths[:3]) or "the input")
    return Documents(table[[*SCHEMA, *["posted"] * posted]], log.account(table.height), deleted, log.visits)


def _drafts(items: list[Any], kind_of_texts: str | None, log: Log) -> Iterator[pl.DataFrame]:
    """The checked drafts of each input, in order. Neighbours of one sort are read together."""
    start = 1
    for sort, group in groupby(items, inputs.sort_of):
        run = list(group)
        if sort == "text":
            texts = strings([item if isinstance(item, str) else "" for item in run]).to_frame("text")
            texts = texts.with_columns(pl.lit("The list").alias(FILE), kind=pl.lit(kind_of_texts, pl.String))
            yield from checked([texts], log)
        elif sort == "record":
            records = [dict(item) if isinstance(item, Mapping) else item.to_dict() for item in run]
            entries = entries_of(records, None, start)
            yield from checked([RecordReader("The list", log).from_json(batches(entries))], log)
        elif sort == "frame":
            reader = RecordReader("The frame", log)
            frames = (reader.from_frame(numbered_frame(item, reader.name)) for item in run)
            yield from checked((frame.drop(RECORD).rename({LINE: RECORD}) for frame in frames), log)
        elif sort == "path":
            yield from checked(_in_files(run, log), log)
        elif sort == "stream":
            yield from checked((drafts for item in run for drafts in _in_file(item, log)), log)
        elif sort == "address":
            from tidings.live.fetch import visit_all

            yield from (draft for visit in visit_all(run, log.visits) for draft in _fetched(visit, log))
        else:
            yield from (draft for documents in run for draft in _read_before(documents, log))
        start += len(run)


def _read_before(documents: Documents, log: Log) -> Iterable[pl.DataFrame]:
    account = documents.account
    log.reasons.update(account.reasons)
    log.warnings += [note for note in account.notes if note not in map(str, account.down)]
    log.down += account.down
    log.visits |= documents.visits
    log.may_be_empty = True
    yield completed(documents.table.with_columns(clean=True, written="time"))
    yield completed(documents.deleted.select("platform", deletes="id"))


def _fetched(visit: "Visit", log: Log) -> list[pl.DataFrame]:
    """The drafts in what an address gave. An answer that cannot be read counts as an outage."""
    name = str(visit.address)
    drafts: list[pl.DataFrame] = []
    try:
        for file in open_files(io.BytesIO(visit.content), log, name) if visit.content else ():
            file.encoding = file.encoding or visit.encoding
            drafts += checked(drafts_in(file), log)
    except InputError as error:
        visit.reject(str(error).replace(name, "its answer").removesuffix("."))
    log.warnings += [f"{name}: {note}." for note in visit.notes]
    log.visits[name] = visit.record()
    if outage := visit.outage():
        if log.options.strict:
            raise InputError(str(outage))
        log.down.append(outage)
    return drafts


def _in_files(paths: list[Path], log: Log) -> Iterator[Drafts]:
    files, named = list_files(paths), set(map(Path, paths))
    for run, together in small_files.runs(track(files, "Reading", len(files)), log):
        if together is not None:
            yield together
        else:
            yield from (drafts for file in run for drafts in _in_file(file, log, file not in named))


def _in_file(path: Path | IO[Any], log: Log, in_folder: bool = False) -> Iterator[Drafts]:
    """A file that was named must be read. One that only lies in a folder or an archive may be skipped."""

    def skip(error: InputError, allowed: bool) -> None:
        if not allowed or isinstance(error, limits.LimitError):
            raise error
        log.refuse(str(error), "unreadable files")

    try:
        for file in open_files(path, log):
            try:
                yield from () if in_folder and file.is_state else drafts_in(file)
            except InputError as error:
                skip(error, file.in_archive)
    except InputError as error:
        skip(error, in_folder)
