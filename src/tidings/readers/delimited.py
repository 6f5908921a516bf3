"""CSV, however it was saved.

Polars parses the regular rows. It takes a stray quote or an extra field without complaint, or gives up on
the file, so each block is checked first. In one that fails, Python reads only the rows that are not regular.
"""

import csv
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import polars as pl

from tidings.readers import limits
from tidings.readers.columns import (
    FAULT,
    HEADER_ROWS,
    LINE,
    header_names,
    header_row,
    placed,
    without_empty_rows,
)
from tidings.readers.sources import Source

_SEPARATORS = ",;\t|"
_QUOTED = r'"(?:[^"]|"")*"'
_SNIFFED = 200_000

_Parsed = tuple[pl.DataFrame, bytes, int]  # whole rows, the start of one that is left open, and its line


@dataclass(frozen=True)
class Dialect:
    """How a text would read as a table."""

    separator: str
    header: list[str]
    start: int  # of the first row after the header, in characters
    above: int  # how many rows above the header hold something
    known: int  # how many of the names sought are in the header
    fitting: float  # the share of the first rows that are as wide as the header
    rows: int  # how many rows that share is of


def sniff(text: str, names: Collection[str]) -> Dialect:
    """The separator and the header under which a text has the most of these normal column names."""
    dialects = [_dialect(text[:_SNIFFED], separator, names) for separator in _SEPARATORS]
    return max(
        dialects, key=lambda each: (each.known, each.fitting * (len(each.header) > 1), len(each.header))
    )


def _dialect(text: str, separator: str, names: Collection[str]) -> Dialect:
    rows: list[list[str]] = []
    ends, stream = [], io.StringIO(text, newline="\n")
    reader = csv.reader(iter(stream.readline, ""), delimiter=separator, skipinitialspace=True)
    try:
        while len(rows) < HEADER_ROWS and (row := next(reader, None)) is not None:
            if row:
                rows.append(row)
                ends.append(stream.tell())
    except csv.Error:
        pass  # a very long cell: the rows before it will do
    if not rows:
        return Dialect(separator, [], 0, 0, 0, 0, 0)
    header, known = header_row(rows, names)
    fits = [len(row) == len(rows[header]) for row in rows[header + 1 :]]
    above = sum(map(any, rows[:header]))
    return Dialect(
        separator, rows[header], ends[header], above, known, sum(fits) / max(len(fits), 1), len(fits)
    )


def delimited_frames(source: Source, dialect: Dialect) -> Iterator[pl.DataFrame]:
    """The rows as strings, a block at a time, with their places."""
    parser = _Parser(dialect.separator, header_names(dialect.header or [""], source.name))
    blocks = source.blocks()
    above = source.opening[: dialect.start].encode()
    line, data = above.count(b"\n") + 1, next(blocks, b"")[len(above) :]
    for following in chain(blocks, [None]):
        frame, held, line = parser.parse(data, line, last=following is None)
        yield without_empty_rows(frame)
        if len(held) > limits.RECORD_BYTES:
            raise limits.too_large(
                f"A row of {source.name}", limits.RECORD_BYTES, "Close its quotation mark."
            )
        data = held + (following or b"")


class _Parser:
    def __init__(self, separator: str, columns: list[str]) -> None:
        # A lone column's commas are part of its text.
        self.separator = separator if len(columns) > 1 else "\x1f"
        self.schema = dict.fromkeys(columns, pl.String)
        mark = f"\\x{ord(self.separator):02x}"
        regular = rf'(?:{_QUOTED}|(?: *[^"\n{mark} ][^"\n{mark}]*| *))'
        self.regular_row = rf"{regular}(?:{mark}{regular}){{{len(columns) - 1}}}\n"
        loose = rf'(?: *{_QUOTED} *| *[^"\n{mark} ][^\n{mark}]*| *)'
        self.loose_row = rf"{loose}(?:{mark}{loose})*\n"
        self.open_row = rf'(?:{loose}{mark})* *"(?:[^"]|"")*\z'
        strict = rf'(?:"(?:[^"]|"")*+"|[^"{mark}]*+)'
        self.quoted_row = re.compile(rf"{strict}(?:{mark}{strict}){{{len(columns) - 1}}}")
        self.cell = re.compile(rf' *"((?:[^"]|"")*+)" *(?:{mark}|\Z)|([^{mark}]*)(?:{mark}|\Z)')

    def parse(self, data: bytes, line: int, last: bool) -> _Parsed:
        """The rows of a block that begins at this line."""
        is_ended = data.endswith(b"\n") or not data
        data += b"" if is_ended else b"\n"
        if found := self._all_regular(data, line, last):
            return found
        text = data.decode()
        block = pl.Series("row", [text])
        shapes = [self.loose_row, *([] if last else [self.open_row]), r".*\n"]
        if is_lined := self._has_a_row_a_line(data):
            shapes = shapes[-1:]
        rows = block.str.extract_all("|".join(shapes)).explode().to_frame()
        row, held = pl.col("row"), ""
        if (
            not last
            and not is_lined
            and rows.tail(1).select(~row.str.contains(rf"\A{self.loose_row}\z")).item()
        ):
            rows, held = rows.head(-1), rows["row"][-1]
        spans = row.str.count_matches("\n", literal=True)
        rows = rows.with_columns(
            (spans.cum_sum() - spans + line).alias(LINE), regular=row.str.contains(rf"\A{self.regular_row}\z")
        ).filter(row != "\n")
        regular, odd = rows.filter("regular"), rows.filter(~pl.col("regular"))
        frames = [placed(self._regular(regular["row"].str.join("").item().encode()), regular[LINE])]
        if odd.height:
            end = rows[LINE][-1]
            is_apart = last and text.rstrip("\n").endswith("\n\n" + rows["row"][-1].rstrip("\n"))
            frames.append(
                self._odd(odd, cut_line=None if is_ended else end, note_line=end if is_apart else None)
            )
        return pl.concat(frames).sort(LINE), held.encode(), line + text.count("\n") - held.count("\n")

    def _all_regular(self, data: bytes, line: int, last: bool) -> _Parsed | None:
        """As `parse`, if quotation marks stand only around fields and every row is as wide as the header."""
        codes, marks = np.frombuffer(data, np.uint8), f'"\n{self.separator}'.encode()
        places = np.flatnonzero((codes == marks[0]) | (codes == marks[1]) | (codes == marks[2]))
        is_quote, is_break = (codes[places] == mark for mark in marks[:2])
        quotes, is_quoted = places[is_quote], np.logical_xor.accumulate(is_quote)
        beside = codes[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]
        if (last and len(quotes) % 2) or not np.isin(beside, list(marks)).all():
            return None
        width, cell_ends = len(self.schema), np.flatnonzero(~(is_quote | is_quoted))
        row_ends = cell_ends[width - 1 :: width]
        if not len(row_ends) or not np.array_equal(row_ends, np.flatnonzero(is_break & ~is_quoted)):
            return None
        if (is_break & is_quoted).any() and self._has_a_row_a_line(data):
            return None
        end, lines = places[row_ends[-1]] + 1, line + np.cumsum(is_break)[row_ends]
        frame = self._regular(memoryview(data)[:end])
        if frame.height != len(lines):
            return None
        return placed(frame, pl.Series(np.append(line, lines[:-1]))), data[end:], int(lines[-1])

    def _has_a_row_a_line(self, data: bytes) -> bool:
        """Many tools write tabs with no quoting, so two stray marks must not join the rows between them."""
        return self.separator == "\t" and all(
            line.count(b"\t") == len(self.schema) - 1 for line in data.split(b"\n") if line
        )

    def _regular(self, data: bytes | memoryview) -> pl.DataFrame:
        # The empty header stands in front, as Polars skips blank lines at the start.
        header = self.separator.join(f"c{number}" for number in range(len(self.schema))).encode() + b"\n"
        frame = pl.read_csv(header + data, separator=self.separator, infer_schema=False)
        return frame.rename(dict(zip(frame.columns, self.schema, strict=True)))

    def _odd(self, rows: pl.DataFrame, cut_line: int | None, note_line: int | None) -> pl.DataFrame:
        width, lines = len(self.schema), rows[LINE].to_list()
        split = [self._cells(row.removesuffix("\n")) for row in rows["row"]]
        faults: list[str | None] = []
        for number, cells in enumerate(split):
            if self.separator != "\t" and any(
                cell.startswith('"') and cell.count('"') == 1 for cell in cells
            ):
                faults.append("a quotation mark is never closed")
            elif any(cell.strip() for cell in cells[width:]):
                faults.append(f"it has {len(cells)} fields, and the header has {width}")
            elif len(cells) < width and lines[number] == cut_line and len(cells) > 1 and len(split) == 1:
                faults.append("the file ends in the middle of it")
            elif len(cells) == 1 < width and lines[number] == note_line:
                faults.append("it is a note below the table")
            else:
                faults.append(None)
        # Other short rows only lack their empty last cells.
        for number in range(1, len(split)):
            halves = split[number - 1 : number + 1]
            adjacent = lines[number] == lines[number - 1] + 1
            if adjacent and sum(map(len, halves)) == width + 1 and _is_broken(halves):
                faults[number - 1] = faults[number] = "a line break outside quotation marks splits its row"
        padded = [[cell or None for cell in cells[:width]] + [None] * (width - len(cells)) for cells in split]
        frame = placed(pl.DataFrame(padded, schema=self.schema, orient="row"), rows[LINE])
        return frame.with_columns(pl.Series(FAULT, faults, pl.String))

    def _cells(self, row: str) -> list[str]:
        if '"' not in row:
            return row.split(self.separator)
        # Spark and MySQL write a quotation mark as `\"`.
        if '\\"' in row and self.quoted_row.fullmatch(doubled := row.replace('\\"', '""')):
            row = doubled
        found = self.cell.findall(row)
        cells = [quoted.replace('""', '"') or bare for quoted, bare in found]
        return cells if row.endswith(self.separator) else cells[:-1]


def _is_broken(halves: list[list[str]]) -> bool:
    """Whether the second row's first cell is words where the first row's is not."""
    first, second = (cells[0].strip() for cells in halves)
    return bool(second) and (len(halves[0]) == 1 or (" " in second or second.isalpha()) != (" " in first))
