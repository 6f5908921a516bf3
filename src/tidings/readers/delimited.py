"""CSV, however it was saved. Polars parses a block that is plainly regular, and Python's `csv` any other."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

import polars as pl

from tidings.readers import limits
from tidings.readers.columns import HEADER_ROWS, Header, find_header, header_names, without_empty_rows
from tidings.readers.drafts import FAULT
from tidings.readers.frames import with_lines
from tidings.readers.input_file import InputFile

_Parsed = tuple[pl.DataFrame, bytes, int]  # the whole rows, the start of one that is left open, and its line


class Dialect(NamedTuple):
    """How a text would read as a table."""

    separator: str
    header: Header
    start: int  # of the first row after the header, in characters
    rows: int  # how many rows after the header were looked at
    fitting: float  # the share of those that are as wide as the header; 0 for a lone column


def sniff(text: str, names: Collection[str]) -> Dialect:
    """The separator and the header under which a text has the most of these normal column names."""
    csv.field_size_limit(max(limits.RECORD_BYTES, csv.field_size_limit()))
    dialects = [_dialect(text, mark, names) for mark in [each for each in ",;\t|" if each in text] or ","]
    return max(dialects, key=lambda each: (each.header.known, each.fitting, len(each.header.cells)))


def _dialect(text: str, separator: str, names: Collection[str]) -> Dialect:
    stream = io.StringIO(text, newline="\n")
    reader = filter(None, csv.reader(iter(stream.readline, ""), delimiter=separator, skipinitialspace=True))
    first = [(row, stream.tell()) for row in islice(reader, HEADER_ROWS)] or [([""], 0)]
    header = find_header([row for row, _ in first], names)
    fits = [len(row) == len(header.cells) > 1 for row, _ in first[header.row + 1 :]]
    return Dialect(separator, header, first[header.row][1], len(fits), sum(fits) / max(len(fits), 1))


def delimited_frames(file: InputFile, dialect: Dialect) -> Iterator[pl.DataFrame]:
    """The rows as strings, a block at a time, with their places."""
    schema = pl.Schema(dict.fromkeys(header_names(dialect.header.cells, file.name), pl.String))
    separator = dialect.separator if len(schema) > 1 else "\x1f"  # a lone column's commas are its text's
    blocks, above = file.blocks(), file.opening[: dialect.start].encode()
    line, data = above.count(b"\n") + 1, next(blocks, b"")[len(above) :]
    for following in chain(blocks, [b""]):
        block = data, line, separator, schema, not following
        frame, held, line = _by_polars(*block) or _by_python(*block)
        yield without_empty_rows(frame)
        if len(held) > limits.RECORD_BYTES:
            raise limits.too_large(f"A row of {file.name}", limits.RECORD_BYTES, "Close its quotation mark.")
        data = held + following


def _by_polars(data: bytes, line: int, separator: str, schema: pl.Schema, last: bool) -> _Parsed | None:
    """None for a block with stray quotation marks or short rows, which Polars would pass over in silence."""
    if len(data) < limits.BLOCK_BYTES // 64 or not data.endswith(b"\n"):  # a small one is not worth NumPy
        return None
    import numpy as np

    codes = np.frombuffer(data, np.uint8)
    quotes, breaks = (np.flatnonzero(codes == ord(mark)) for mark in '"\n')
    ends = np.flatnonzero(np.searchsorted(quotes, breaks) % 2 == 0)  # the breaks that end a row
    outside = codes[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]  # what stands beside a quoted cell
    if (
        not len(ends)
        or (last and len(quotes) % 2)
        or not np.isin(outside, list(f'"\n{separator}'.encode())).all()
    ):
        return None
    if len(ends) < len(breaks) and _has_a_row_a_line(data, separator, len(schema)):
        return None
    end = breaks[ends[-1]] + 1
    try:
        frame = pl.read_csv(data[:end], has_header=False, separator=separator, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    is_regular = frame.height == len(ends)
    if frame[:, -1].has_nulls():  # only the number of separators tells an empty last cell from a short row
        marks = np.flatnonzero(codes[:end] == ord(separator))
        quoted = np.diff(np.searchsorted(marks, quotes[quotes < end]))[::2].sum()
        is_regular &= len(marks) - quoted == frame.height * (frame.width - 1)
    lines = line + np.append(0, ends + 1)
    return (with_lines(frame, pl.Series(lines[:-1])), data[end:], int(lines[-1])) if is_regular else None


def _has_a_row_a_line(data: bytes, separator: str, width: int) -> bool:
    """Many tools write tabs with no quoting, so two stray marks must not join the rows between them."""
    return separator == "\t" and all(line.count(b"\t") == width - 1 for line in data.split(b"\n") if line)


def _by_python(data: bytes, line: int, separator: str, schema: pl.Schema, last: bool) -> _Parsed:
    lines, width = io.StringIO(data.decode(), newline="\n").readlines(), len(schema)
    rows: dict[int, list[str]] = {}
    unclosed: dict[int, str] = {}
    # Each line before the index `alone` is read as a row by itself.
    at, alone = 0, len(lines) * _has_a_row_a_line(data, separator, width)
    while at < len(lines):
        rest = (lines[each] for each in range(at, at + 1 if at < alone else len(lines)))
        reader, start = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True), at
        try:
            for cells in reader:
                rows[at], at = cells, start + reader.line_num
        except csv.Error as error:
            if not last and at >= alone and "end of data" in str(error):
                break
            rows[at] = _loose(lines[at], separator)
            if separator != "\t" and any(cell[:1] == '"' and cell.count('"') == 1 for cell in rows[at]):
                unclosed[at] = "a quotation mark is never closed"
            # The lines that a stray mark swallowed are read again, one at a time.
            at, alone = at + 1, max(alone, start + reader.line_num - 1)
    faults = [unclosed.get(at) or _fault(at, rows, lines, width, last) for at in rows]
    padded = [[cell or None for cell in row[:width]] + [None] * (width - len(row)) for row in rows.values()]
    frame = with_lines(pl.DataFrame(padded, schema, orient="row"), pl.Series([line + at for at in rows]))
    return frame.with_columns(pl.Series(FAULT, faults, pl.String)), "".join(lines[at:]).encode(), line + at


def _loose(line: str, separator: str) -> list[str]:
    """The cells of an invalid row. Spark writes `\\"` for a mark; other stray marks are part of the text."""
    for mended in (line.replace('\\"', '""'), re.sub(f'" +(?=[{separator}\n])', '"', line)):
        with suppress(csv.Error):
            return next(csv.reader([mended], delimiter=separator, skipinitialspace=True, strict=True))
    return [re.sub(r'^"(.*)"$', r"\1", cell) for cell in line.removesuffix("\n").split(separator)]


def _fault(at: int, rows: dict[int, list[str]], lines: list[str], width: int, last: bool) -> str | None:
    """What is wrong with a row. A short one may only lack its empty last cells."""
    cells, is_final = rows[at], last and at == len(lines) - 1
    if any(cell.strip() for cell in cells[width:]):
        return f"it has {len(cells)} fields, and the header has {width}"
    if len(cells) >= width or not any(map(str.strip, cells)):
        return None
    if is_final and len(cells) == 1 and rows.get(at - 1) == []:
        return "it is a note below the table"
    if is_final and len(cells) > 1 and not lines[at].endswith("\n") and len(rows.get(at - 1, cells)) == width:
        return "the file ends in the middle of it"
    if _is_split(rows.get(at - 1), cells, width) or _is_split(cells, rows.get(at + 1), width):
        return "a line break outside quotation marks splits its row"
    return None


def _is_split(first: list[str] | None, second: list[str] | None, width: int) -> bool:
    """Whether two rows make one, and the second begins with words where the first does not."""
    if not first or not second or len(first) + len(second) != width + 1 or not second[0].strip():
        return False
    is_words = " " in second[0].strip() or second[0].strip().isalpha()
    return len(first) == 1 or is_words != (" " in first[0].strip())
