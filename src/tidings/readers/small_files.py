"""Small files of one shape, joined so that they are parsed as one. Each call of Polars has a fixed cost."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

import polars as pl

from tidings.readers.columns import FILE, LINE, normal

_SMALL = 100_000  # bytes
_MOST_FILES = 1000
_KEY = re.compile(rb'"([\w .-]{1,40})" ?:')
_NOTE_BELOW = re.compile(rb'\n\n[^"\n]+\n+$')


class Run(NamedTuple):
    files: list[Path]
    contents: list[bytes]  # empty where the files cannot be joined

    def located(self, draft: pl.DataFrame) -> pl.DataFrame:
        """A draft of the joined contents, with each record's own file and line."""
        before = pl.Series([0, *accumulate(content.count(b"\n") for content in self.contents)])
        number = before.search_sorted(draft[LINE], "left") - 1
        names = pl.Series(FILE, list(map(str, self.files)))
        return draft.with_columns(names[number], pl.col(LINE) - before[number])


def runs(files: Iterable[Path], names: Collection[str]) -> Iterator[Run]:
    """The files in order. `names` are the normal names of the columns that are sought."""
    loaded = ((number // _MOST_FILES, file, *_shaped(file, names)) for number, file in enumerate(files))
    for (_, shape), group in groupby(loaded, lambda each: (each[0], each[2])):
        found = list(group)
        yield Run([each[1] for each in found], [each[3] for each in found if shape and len(found) > 1])


def _shaped(file: Path, names: Collection[str]) -> tuple[Hashable, bytes]:
    """What files must share to be joined, and the content: a table's header, or the keys sought in JSON."""
    suffix = file.suffix.lower()
    try:
        if (
            suffix not in (".csv", ".tsv", ".json", ".jsonl", ".ndjson")
            or not 0 < file.stat().st_size < _SMALL
        ):
            return None, b""
        data = file.read_bytes().removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
    except OSError:
        return None, b""
    header = data.partition(b"\n")[0]
    if b"\r" in data or b"\0" in data:
        return None, b""
    if "json" in suffix:
        keys = frozenset(key for key in set(_KEY.findall(data)) if normal(key.decode()) in names)
        return (suffix, data[:1], header[-1:] == b"}", keys), data.rstrip(b"\n") + b"\n"
    known = sum(normal(cell) in names for cell in re.split("[,;\t|]", header.decode(errors="replace")))
    is_whole = data.count(b'"') % 2 == 0 and data.endswith(b"\n") and not _NOTE_BELOW.search(data)
    return (header, data) if known > 1 and is_whole else (None, b"")
