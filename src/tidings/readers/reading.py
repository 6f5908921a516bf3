"""`read`: anything that holds posts or articles, as one table of documents."""

import gc
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import IO, Any

import polars as pl

from tidings.documents import SCHEMA, Documents
from tidings.errors import InputError, UsageError
from tidings.forks import check_fork
from tidings.progress import track
from tidings.readers import inputs
from tidings.readers.checking import checked
from tidings.readers.cleaning import cleaned
from tidings.readers.columns import FAULT, LINE, PLACE, RECORD
from tidings.readers.contents import Part, from_frame, parts
from tidings.readers.drafts import PLACES, completed
from tidings.readers.json_records import batches, dump
from tidings.readers.ledger import Ledger, place
from tidings.readers.limits import LimitError
from tidings.readers.merging import merged
from tidings.readers.options import Options
from tidings.readers.paths import list_files
from tidings.readers.records import Records
from tidings.readers.unpacking import open_sources
from tidings.readers.workbooks import is_frame, placed_frame, strings

_UNREADABLE_FILE = "unreadable files"


def read(source: Any, *, strict: bool = False, posted: bool = False, **options: Any) -> Documents:
    """Read posts and articles from files, folders, texts, dicts or frames; a list may mix them.

    A lone string is a path if it looks like one, and otherwise an article. The strings of a list are
    posts, unless all of them are paths.

    A bad record is skipped and counted in the result's `account`, unless `strict`. `posted` adds a column
    of that name, with each record's own text: a repost's has its `RT @name:` and is often cut short.

    Options: `text_column`, `id_column`, `time_column`, `author_column` and `url_column` name columns;
    `day_first` says how to read `03/04/2025`; `zone` is that of times that give none; `sheet` picks one of
    a workbook; `encoding` names an unusual one; `kind` makes every text a "post" or an "article";
    `include_private` keeps private and direct posts.
    """
    check_fork()
    ledger = Ledger(Options.of(strict=strict, **options))
    if isinstance(source, Documents) and (not posted or "posted" in source.table.columns):
        return source
    items = inputs.items(source)
    drafts = list(_drafts(items, isinstance(source, str), ledger))
    for field, column in ledger.unused.items():
        if ledger.columns_seen:
            raise UsageError(f"No input has the {field} column {column!r}.{ledger.columns_seen}")
    table = pl.concat(drafts) if drafts else completed(pl.DataFrame(schema=SCHEMA))
    del drafts
    table, deleted = merged(cleaned(table, ledger.options.kind), ledger)
    if not table.height and not deleted.height and not ledger.may_be_empty:
        paths = [str(item) for item in items if isinstance(item, os.PathLike)]
        raise ledger.nothing_read(
            ", ".join(paths[:3]).replace("-", "standard input", paths == ["-"]) or "the input"
        )
    return Documents(table.select(*SCHEMA, *["posted"] * posted), ledger.account(table.height), deleted)


def _drafts(items: list[Any], is_lone: bool, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Each input's checked drafts, in order."""
    start = 1
    for sort, group in groupby(items, _sort):
        run = list(group)
        if sort == "path":
            yield from _checked(_files(run, ledger), ledger)
        elif sort in ("text", "record"):
            yield from _checked([("The list", _values(run, sort, start, is_lone, ledger))], ledger)
        else:
            for item in run:
                yield from _object(item, ledger)
        start += len(run)


def _sort(item: Any) -> str:
    if inputs.is_text(item):
        return "text"
    if isinstance(item, Mapping) or inputs.is_result(item):
        return "record"
    return "path" if isinstance(item, os.PathLike) else "object"


def _values(run: list[Any], sort: str, start: int, is_lone: bool, ledger: Ledger) -> list[pl.DataFrame]:
    if sort == "record":
        values = (dict(item) if isinstance(item, Mapping) else item.to_dict() for item in run)
        entries = ((dump(value), None, number, None) for number, value in enumerate(values, start))
        return list(Records("The list", ledger).from_json(batches(entries)))
    texts = pl.DataFrame({"text": strings([item if isinstance(item, str) else "" for item in run])})
    return [texts.with_columns(kind=pl.lit("article" if is_lone else None, pl.String))]


def _object(item: Any, ledger: Ledger) -> Iterator[pl.DataFrame]:
    if isinstance(item, Documents):
        ledger.reasons.update(item.account.reasons)
        ledger.warnings += item.account.notes
        ledger.may_be_empty = True
        yield completed(item.table.with_columns(clean=True, written="time"))
        yield completed(item.deleted.select("platform", deletes="id"))
    elif is_frame(item):
        name = "The frame"
        drafts = from_frame(placed_frame(item, name), Records(name, ledger))
        numbered = [
            draft.with_columns(pl.col(LINE).alias(RECORD), pl.lit(None, pl.Int64).alias(LINE))
            for draft in drafts
        ]
        yield from _checked([(name, numbered)], ledger)
    else:
        yield from _checked(_file(item, False, ledger), ledger)


def _files(paths: list[Path], ledger: Ledger) -> Iterator[Part]:
    files, named = list_files(paths), {Path(path) for path in paths}
    for file in track(files, "Reading", len(files)):
        yield from _file(file, file not in named, ledger)


def _file(file: Path | IO[Any], in_folder: bool, ledger: Ledger) -> Iterator[Part]:
    """A file that was named must be read. One that only lies in a folder or an archive may be skipped."""

    def skip(error: InputError, allowed: bool) -> None:
        if not allowed or isinstance(error, LimitError):
            raise error
        ledger.refuse(str(error), _UNREADABLE_FILE)

    try:
        for source in open_sources(file, ledger.options.encoding):
            try:
                with _collector_paused():
                    found = [_readable(part) for part in parts(source, ledger)]
                yield from found
                if source.is_legacy:
                    ledger.describe(
                        source.name, "not UTF-8, so read as Windows-1252 (--encoding names another)"
                    )
            except InputError as error:
                skip(error, source.is_member)
    except InputError as error:
        skip(error, in_folder)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A feed or a JSON document becomes millions of objects, which Python would search again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _readable(part: Part) -> Part:
    """A file in which every record is bad is the wrong file."""
    name, drafts = part
    if isinstance(drafts, list) and not any(draft[FAULT].has_nulls() for draft in drafts):
        for line, record, fault in (draft.select(PLACE).row(0) for draft in drafts if draft.height):
            raise InputError(f"No record of {name} can be read. {place('The first', line, record)}: {fault}.")
    return part


def _checked(found: Iterable[Part], ledger: Ledger) -> Iterator[pl.DataFrame]:
    """Articles are checked together, as a folder may hold thousands."""
    for is_article, group in groupby(found, lambda part: isinstance(part[1], dict)):
        if is_article:
            rows: list[Any] = [row for _, row in group]
            schema = dict.fromkeys(
                ("id", "text", "time", "author", "url", "language", "title", "kind"), pl.String
            )
            tables = [("The articles", [pl.DataFrame(rows, schema=schema)])]
        for name, drafts in tables if is_article else group:
            if isinstance(drafts, list) and drafts:
                yield checked(
                    pl.concat([pl.DataFrame(schema=PLACES), *drafts], how="diagonal_relaxed"), name, ledger
                )
