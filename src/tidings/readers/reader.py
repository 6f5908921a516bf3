"""`read`: anything that holds posts or articles, as one table of documents."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import IO, Any

import polars as pl

from tidings.documents import SCHEMA, Documents
from tidings.errors import InputError, UsageError
from tidings.forks import check_fork
from tidings.live.address import Address
from tidings.progress import track
from tidings.readers import inputs, limits
from tidings.readers.archives import open_sources
from tidings.readers.checks import checked
from tidings.readers.columns import FAULT, FILE, LINE, RECORD
from tidings.readers.formats import Drafts, from_frame, parts
from tidings.readers.frames import is_frame
from tidings.readers.json_records import batches, entries_of
from tidings.readers.log import Log
from tidings.readers.merge import merged
from tidings.readers.options import Options
from tidings.readers.paths import list_files
from tidings.readers.records import Records
from tidings.readers.schema import completed, frame_of
from tidings.readers.small_files import Run, runs
from tidings.readers.sources import Source
from tidings.readers.texts import cleaned
from tidings.readers.usual_columns import sought_names
from tidings.readers.workbooks import placed_frame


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
    log = Log(Options.of(strict=strict, **options))
    if isinstance(source, Documents) and (not posted or "posted" in source.table.columns):
        return source
    items = inputs.items(source)
    log.visits, log.may_be_empty = dict(visits or {}), visits is not None and "address" in map(_sort, items)
    with limits.nesting("The input"):
        table = pl.concat([completed(SCHEMA.to_frame()), *_drafts(items, isinstance(source, str), log)])
    for field, column in log.unused.items():
        if log.columns_seen:
            raise UsageError(f"No input has the {field} column {column!r}.{log.columns_seen}")
    table, deleted = merged(cleaned(table, log.options.kind), log)
    if not table.height and not deleted.height and not log.may_be_empty:
        paths = [str(item) for item in items if isinstance(item, os.PathLike | Address)]
        raise log.nothing_read("standard input" if paths == ["-"] else ", ".join(paths[:3]) or "the input")
    return Documents(
        table.select(*SCHEMA, *["posted"] * posted), log.account(table.height), deleted, log.visits
    )


def _drafts(items: list[Any], is_lone: bool, log: Log) -> Iterator[pl.DataFrame]:
    """Each input's checked drafts, in order."""
    start = 1
    for sort, group in groupby(items, _sort):
        run = list(group)
        if sort == "path":
            yield from _checked(_files(run, log), log)
        elif sort == "address":
            yield from _fetched(run, log)
        elif sort == "text":
            kind = "article" if is_lone else None
            rows = [{"text": item if isinstance(item, str) else "", "kind": kind} for item in run]
            yield checked([frame_of(rows)], "The list", log)
        elif sort == "record":
            values = [dict(item) if isinstance(item, Mapping) else item.to_dict() for item in run]
            records = Records("The list", log).from_json(batches(entries_of(values, None, start)))
            yield checked(list(records), "The list", log)
        else:
            yield from (draft for item in run for draft in _object(item, log))
        start += len(run)


def _sort(item: Any) -> str:
    if inputs.is_text(item):
        return "text"
    if isinstance(item, Address):
        return "address"
    if isinstance(item, Mapping) or inputs.is_result(item):
        return "record"
    return "path" if isinstance(item, os.PathLike) else "object"


def _object(item: Any, log: Log) -> Iterator[pl.DataFrame]:
    if isinstance(item, Documents):
        log.reasons.update(item.account.reasons)
        log.warnings += [note for note in item.account.notes if note not in map(str, item.account.down)]
        log.down += item.account.down
        log.visits |= item.visits
        log.may_be_empty = True
        yield completed(item.table.with_columns(clean=True, written="time"))
        yield completed(item.deleted.select("platform", deletes="id"))
    elif is_frame(item):
        drafts = from_frame(placed_frame(item, "The frame"), Records("The frame", log))
        yield checked([draft.drop(RECORD).rename({LINE: RECORD}) for draft in drafts], "The frame", log)
    else:
        yield from _checked(_file(item, False, log), log)


def _fetched(addresses: list[Address], log: Log) -> Iterator[pl.DataFrame]:
    from tidings.live.visits import visit_all

    for visit in visit_all(addresses, log.visits):
        name, encoding = str(visit.address), log.options.encoding or visit.encoding
        try:
            sources = open_sources(io.BytesIO(visit.content), encoding, name) if visit.content else ()
            yield from list(_checked((part for source in sources for part in parts(source, log)), log))
        except InputError as error:
            # The mark stays where it was, so that what could not be read is fetched again.
            fault = str(error).replace(name, "its answer").removesuffix(".")
            visit = replace(visit, mark=visit.before.get("mark", {}), fault=fault)
        log.warnings += [f"{name}: {note}." for note in visit.notes]
        log.visits[name] = visit.record()
        if outage := visit.outage():
            if log.options.strict:
                raise InputError(str(outage))
            log.down.append(outage)


def _files(paths: list[Path], log: Log) -> Iterator[Drafts]:
    files, named = list_files(paths), set(map(Path, paths))
    for run in runs(track(files, "Reading", len(files)), sought_names(log.options)):
        if run.contents and (part := _joined(run, log)):
            yield part
        else:
            yield from (part for file in run.files for part in _file(file, file not in named, log))


def _joined(run: Run, log: Log) -> Drafts | None:
    """None if any of the files cannot be read, or is not in UTF-8. They are then read one at a time."""
    source = Source(str(run.files[0]), iter([b"".join(run.contents)]), log.options.encoding or "utf_8")
    try:
        (part,) = parts(source, log)
    except (InputError, ValueError, RecursionError):
        return None
    if not part.drafts:
        return None
    draft = run.located(pl.concat(part.drafts, how="diagonal_relaxed"))
    if draft.filter(pl.col(FAULT).is_null())[FILE].n_unique() < len(run.files):
        return None
    for names in log.formats.values():
        if source.name in names:
            names.update(dict.fromkeys(map(str, run.files)))
    return Drafts(f"{source.name} and {len(run.files) - 1:,} more", [draft])


def _file(file: Path | IO[Any], in_folder: bool, log: Log) -> Iterator[Drafts]:
    """A file that was named must be read. One that only lies in a folder or an archive may be skipped."""

    def skip(error: InputError, allowed: bool) -> None:
        if not allowed or isinstance(error, limits.LimitError):
            raise error
        log.refuse(str(error), "unreadable files")

    try:
        for source in open_sources(file, log.options.encoding):
            try:
                yield from parts(source, log)
            except InputError as error:
                skip(error, source.is_member)
    except InputError as error:
        skip(error, in_folder)


def _checked(found: Iterable[Drafts], log: Log) -> Iterator[pl.DataFrame]:
    """Parts that are rows are checked together, as a folder may hold thousands."""
    for has_rows, group in groupby(found, lambda part: bool(part.rows)):
        if has_rows:
            rows = [row | {FILE: part.name} for part in group for row in part.rows]
            yield checked([frame_of(rows)], rows[0][FILE], log)
        else:
            yield from (checked(list(part.drafts), part.name, log) for part in group)
