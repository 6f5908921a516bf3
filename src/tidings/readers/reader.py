"""`read`: anything that holds posts or articles, as one table of documents.

A file is unpacked (`input_file`) and its format is told (`formats`). Its records become drafts (`drafts`),
which are checked an input at a time (`checks`), and then cleaned (`texts`) and merged (`merge`) all together.
"""

import io
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from tidings.documents import SCHEMA, Documents
from tidings.errors import InputError, TidingsWarning, UsageError
from tidings.forks import check_fork
from tidings.live.address import Address
from tidings.readers import limits
from tidings.readers.checks import checked, completed
from tidings.readers.drafts import FILE, LINE, RECORD
from tidings.readers.folders import drafts_at, drafts_of
from tidings.readers.formats import drafts_in
from tidings.readers.frames import is_frame, numbered_frame, strings
from tidings.readers.input_file import open_files
from tidings.readers.json_records import batches, entries_of
from tidings.readers.log import Log, Options
from tidings.readers.merge import merged
from tidings.readers.records import RecordReader
from tidings.readers.texts import cleaned

if TYPE_CHECKING:
    from tidings.live.visit import Visit

_SUFFIX = r"\.(?:csv|tsv|txt|md|json|jsonl|ndjson|parquet|xlsx?|ods|xml|rss|atom|html?|gz|zst|bz2|xz|zip)"
_FILE_NAME = re.compile(rf"(?!.*https?://)(?!.*[.!?] ).+{_SUFFIX}", re.IGNORECASE)
_FITS_A_PATH = re.compile("[^\n\0]{1,1000}")
_ONE_WORD = re.compile(r"-|(?=.*[A-Za-z0-9])[!-~]+|\S*[/\\]\S*")
_SORTS = {os.PathLike: "path", Address: "address", Documents: "documents", Mapping: "record"}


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
    items = inputs_in(source)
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
    for sort, group in groupby(items, _sort_of):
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
            yield from checked(drafts_at(run, log), log)
        elif sort == "stream":
            yield from checked((drafts for item in run for drafts in drafts_of(item, log)), log)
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


def inputs_in(source: Any) -> list[Any]:
    """The inputs in a source, with each string that names a file made a `Path`.

    The strings of a list are all paths or all posts, so that no post can open a file by what it says.
    """
    if isinstance(source, str):
        # A lone string is taken for a path readily: an article is seldom one word.
        tests = (os.path.lexists, _ONE_WORD.fullmatch, _FILE_NAME.fullmatch, _is_plainly_path)
        is_path = _FITS_A_PATH.fullmatch(source) and any(test(source) for test in tests)
        return [Path(source) if is_path else source]
    listed = list(_flattened(source))
    texts = [item for item in listed if isinstance(item, str)]
    may_be_paths = all(_is_plainly_path(text) or _is_bare_name(text) for text in texts)
    if may_be_paths and any(map(_is_plainly_path, texts)):
        return [Path(item) if isinstance(item, str) else item for item in listed]
    for text in texts[:100]:
        if os.path.lexists(text) and (_is_bare_name(text) or _is_plainly_path(text)):
            message = f"{text!r} is read as a post. To read that file or folder, give it as a pathlib.Path."
            warnings.warn(message, TidingsWarning, 3)
    return listed


def _sort_of(item: Any) -> str | None:
    """What kind of input an item is; None for a list, and for anything that cannot be read."""
    if isinstance(item, str) or item is None or isinstance(item, float) or type(item).__name__ == "NAType":
        return "text"  # or what pandas has for a missing one
    for kind, sort in _SORTS.items():
        if isinstance(item, kind):
            return sort
    if is_frame(item):
        return "frame"
    if hasattr(item, "report") and hasattr(item, "to_dict"):  # a brief, an update or a timeline
        return "record"
    return "stream" if hasattr(item, "read") else None


def _flattened(source: Any) -> Iterator[Any]:
    if _sort_of(source) not in (None, "text"):
        yield source
    elif isinstance(source, bytes) or not isinstance(source, Iterable):
        kind = type(source).__name__
        raise UsageError(f"Cannot read {kind!r}. Give a path, a text, dicts, a frame, or a list of those.")
    else:
        for item in sorted(source, key=str) if isinstance(source, set | frozenset) else source:
            if _sort_of(item):
                yield item
            elif hasattr(item, "_asdict"):  # a named tuple
                yield item._asdict()
            elif isinstance(item, tuple) and len(item) > 1:
                raise UsageError(f"The row {item!r:.60} has no column names. Give each row as a dict.")
            else:
                yield from _flattened(item)


def _is_plainly_path(text: str) -> bool:
    """Whether a string is a file's name with its extension, or a name in a folder that exists."""
    if not _FITS_A_PATH.fullmatch(text) or not re.search(r"\w|\*\.", text):
        return False
    folder = os.path.dirname(text)  # noqa: PTH120 (Path drops the slash of `articles/` and `./articles`)
    if _FILE_NAME.fullmatch(text) and (" " not in text or folder):
        return True
    is_in_folder = bool(folder.strip("/")) and os.path.lexists(os.path.expanduser(folder))  # noqa: PTH111
    return is_in_folder or (bool(folder or _FILE_NAME.fullmatch(text)) and os.path.lexists(text))


def _is_bare_name(text: str) -> bool:
    """Whether a string is a word that happens to name something in the working folder."""
    return bool(_FITS_A_PATH.fullmatch(text)) and text[0].isalnum() and os.path.lexists(text)
