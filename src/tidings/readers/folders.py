"""Many files: those that may be skipped, and small ones of one shape, which are joined and parsed as one."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, groupby
from pathlib import Path
from typing import IO, Any

import polars as pl

from tidings.errors import InputError
from tidings.progress import track
from tidings.readers import limits
from tidings.readers.columns import normal
from tidings.readers.drafts import FAULT, FILE, LINE, Drafts
from tidings.readers.formats import drafts_in
from tidings.readers.input_file import InputFile, open_files
from tidings.readers.log import Log
from tidings.readers.paths import list_files

_SMALL_BYTES, _MOST_FILES = 100_000, 1000
_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")
_KEY = re.compile(rb'"([\w .-]{1,40})" ?:')
_NOTE_BELOW = re.compile(rb'\n\n[^"\n]+\n+$')


def drafts_at(paths: list[Path], log: Log) -> Iterator[Drafts]:
    """The drafts in files and folders. Each call of Polars has a fixed cost, so small files share theirs."""
    files, named = list_files(paths), set(map(Path, paths))
    numbered = enumerate(track(files, "Reading", len(files)))
    loaded = ((number // _MOST_FILES, *_shaped(file, log.names), file) for number, file in numbered)
    for (_, shape), group in groupby(loaded, lambda each: each[:2]):
        *_, contents, run = zip(*group, strict=True)
        if shape and len(run) > 1 and (together := _joined(list(map(str, run)), contents, log)) is not None:
            yield together
        else:
            yield from (drafts for file in run for drafts in drafts_of(file, log, file not in named))


def drafts_of(path: Path | IO[Any], log: Log, in_folder: bool = False) -> Iterator[Drafts]:
    """A file that was named must be read. One that only lies in a folder or an archive may be skipped."""

    def skip(error: InputError, allowed: bool) -> None:
        if not allowed or isinstance(error, limits.LimitError):
            raise error
        log.refuse(str(error), "unreadable files")

    try:
        for file in open_files(path, log):
            is_state = file.head.startswith(b"SQLite format") and file.head[68:72] == b"TIDU"  # of `update`
            try:
                yield from () if in_folder and is_state else drafts_in(file)
            except InputError as error:
                skip(error, file.in_archive)
    except InputError as error:
        skip(error, in_folder)


def _shaped(file: Path, names: Collection[str]) -> tuple[object, bytes]:
    """What files must share to be joined (a table's header, or the keys sought in JSON), and the content."""
    suffix, data = file.suffix.lower(), b""
    with suppress(OSError):
        if suffix in _SUFFIXES and 0 < file.stat().st_size < _SMALL_BYTES:
            data = file.read_bytes().removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
    if not data or b"\r" in data or b"\0" in data:
        return None, b""
    header = data.partition(b"\n")[0]
    if "json" in suffix:
        keys = {key for key in set(_KEY.findall(data)) if normal(key.decode()) in names}
        return (suffix, data[:1], header[-1:] == b"}", keys), data.rstrip(b"\n") + b"\n"
    known = sum(normal(cell) in names for cell in re.split("[,;\t|]", header.decode(errors="replace")))
    is_whole = data.count(b'"') % 2 == 0 and data.endswith(b"\n") and not _NOTE_BELOW.search(data)
    return (header, data) if known > 1 and is_whole else (None, b"")


def _joined(names: list[str], contents: Sequence[bytes], log: Log) -> pl.DataFrame | None:
    """The drafts, each with its own file and line; None if a file cannot be read, or is not in UTF-8."""
    file = InputFile(names[0], iter([b"".join(contents)]), log)
    file.encoding = file.encoding or "utf_8"
    try:
        (drafts,) = drafts_in(file)
    except ValueError:
        return None
    if not isinstance(drafts, pl.DataFrame) or drafts.is_empty():
        return None
    lines_before = pl.Series([0, *accumulate(content.count(b"\n") for content in contents)])
    number = lines_before.search_sorted(drafts[LINE], "left") - 1
    if number.filter(drafts[FAULT].is_null()).n_unique() < len(names):
        return None
    for described in log.formats.values():
        described |= dict.fromkeys(names if file.name in described else ())
    return drafts.with_columns(pl.Series(FILE, names)[number], pl.col(LINE) - lines_before[number])
