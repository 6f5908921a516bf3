"""Small files of one shape, joined so that they are parsed as one. Each call of Polars has a fixed cost."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, groupby
from pathlib import Path

import polars as pl

from tidings.readers.columns import normal
from tidings.readers.formats import drafts_in
from tidings.readers.input_file import InputFile
from tidings.readers.log import Log
from tidings.readers.records import RecordReader
from tidings.readers.schema import FAULT, FILE, LINE

_SMALL_BYTES, _MOST_FILES = 100_000, 1000
_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson")
_KEY = re.compile(rb'"([\w .-]{1,40})" ?:')
_NOTE_BELOW = re.compile(rb'\n\n[^"\n]+\n+$')


def runs(files: Iterable[Path], log: Log) -> Iterator[tuple[Sequence[Path], pl.DataFrame | None]]:
    """The files in order, in runs of one shape, each with its drafts if it could be read as one file."""
    names = RecordReader("", log).names
    loaded = ((number // _MOST_FILES, *_shaped(file, names), file) for number, file in enumerate(files))
    for (_, shape), group in groupby(loaded, lambda each: each[:2]):
        *_, contents, run = zip(*group, strict=True)
        yield run, _joined(list(map(str, run)), contents, log) if shape and len(run) > 1 else None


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
