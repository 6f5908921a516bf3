"""Telling a file's format by its content, and handing the file to that format's reader."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module

import polars as pl

from tidings.errors import InputError
from tidings.readers import limits, workbooks
from tidings.readers.articles import article
from tidings.readers.checks import place
from tidings.readers.columns import Header
from tidings.readers.delimited import Dialect, delimited_frames, sniff
from tidings.readers.drafts import FAULT, FILE, Drafts
from tidings.readers.exports.table import BINARY_FILES, TEXT_FILES, FileFormat, table_export
from tidings.readers.frames import with_lines
from tidings.readers.input_file import InputFile
from tidings.readers.json_records import is_json, json_batches
from tidings.readers.records import RecordReader

_DECLARED = re.compile(r"""(?i)<(?:\?xml|meta)[^>]+(?:encoding|charset)=["']?(?!utf|iso-8859-1\b)([\w-]+)""")
# Files that people bring and that would be misread, or refused without a remedy: what each opens with.
_REFUSED = {
    r"\{\\rtf": "is an RTF document. Save it as DOCX or plain text",
    r"\x89PNG|\xff\xd8\xff|GIF8": "is a picture. Name a file of text, CSV or JSON",
    r"SQLite format": "is a database. Export its table of posts as CSV",
    r"7z\xbc|Rar!|.{257}ustar[\0 ]": "is a 7z, rar or tar archive. Unpack it first",
    r"From: <Saved by": "is a page saved as a single file. Save it as HTML only",
    r"(?=.*<title>Exported Data<).*page_wrap": "is Telegram's HTML export. Export the chat as JSON",
    r"version https://git-lfs": "is a Git LFS pointer. Fetch the file itself with `git lfs pull`",
}
_CONTROLS = re.compile("[\0-\x08\x0e-\x1a]")


def drafts_in(file: InputFile) -> list[Drafts]:
    """The drafts in a file. Each sheet of a workbook has its own, to be checked by themselves."""
    with limits.nesting(file.name):
        found = list(_drafts(file))
    for drafts in (each for each in found if isinstance(each, pl.DataFrame)):
        if FAULT in drafts and 0 < drafts.height == drafts[FAULT].count():
            first = drafts.row(0, named=True)
            where = place(first | {FILE: "The first"})
            raise InputError(f"No record of {first[FILE]} can be read. {where}: {first[FAULT]}.")
    if file.encoding == "cp1252" and not file.log.options.encoding:
        file.log.describe(file.name, "not UTF-8, so read as Windows-1252 (--encoding names another)")
    return found


def _drafts(file: InputFile) -> Iterable[Drafts]:
    head, reader = file.head[:2000].decode("latin-1"), RecordReader(file.name, file.log)
    if found := _by_own_reader(file, BINARY_FILES, head):
        return found
    if file.head.startswith(workbooks.PARQUET):
        return [reader.from_frame(workbooks.parquet_frame(file))]
    if file.head.startswith(workbooks.WORKBOOK):
        return _sheets(file, reader)
    _check_is_text(file, head)
    return _by_own_reader(file, TEXT_FILES, file.opening[:10_000]) or [_from_text(file, reader)]


def _by_own_reader(file: InputFile, formats: Sequence[FileFormat], opening: str) -> list[Drafts]:
    """The drafts from the first of these formats that takes the file; nothing if none does."""
    for each in formats:
        if file.suffix in each.suffixes or re.match(each.opening, opening, re.DOTALL | re.IGNORECASE):
            drafts = import_module(f"tidings.readers.exports.{each.module}").read(file)
            if drafts is None:
                continue
            file.log.describe(file.name, each.name)
            if isinstance(drafts, list):
                return [[row | {FILE: file.name} for row in drafts]]
            return [drafts.with_columns(pl.lit(file.name).alias(FILE))]
    return []


def _from_text(file: InputFile, reader: RecordReader) -> Drafts:
    name, log = file.name, file.log
    if is_json(file):
        return reader.from_json(file.ahead(json_batches(file, reader.unpack)))
    if _is_table(dialect := sniff(file.opening, log.names), file, reader):
        return _table(file.ahead(delimited_frames(file, dialect)), dialect.header, reader)
    if file.opening.lstrip().startswith("<?xml"):
        raise InputError(f"{name} is XML, but not RSS, Atom or CAP. Export it as CSV or JSON.")
    if log.options.kind == "post":
        log.describe(name, "plain text, with one post a line")
        lines = with_lines(pl.DataFrame({"text": file.text().split("\n"), FILE: name}))
        return lines.filter(pl.col("text").str.contains(r"\S"))
    log.describe(name, "plain text, as one article (--kind post takes each line as a post)")
    return [article(file.text(limits.RECORD_BYTES)) | {"id": file.id, FILE: name}]


def _check_is_text(file: InputFile, head: str) -> None:
    """Refuse a file that is empty or is not text, and take the encoding that XML or HTML declares."""
    if head.lstrip().startswith("<") and (declared := _DECLARED.search(head)):
        file.encoding = file.encoding or declared[1]
    for opening, remedy in _REFUSED.items():
        if re.match(opening, head, re.DOTALL):
            raise InputError(f"{file.name} {remedy}.")
    if len(_CONTROLS.findall(start := file.opening[:2000])) > max(2, len(start) / 20):
        raise InputError(f"{file.name} is in no format that Tidings reads. Save it as text, CSV or JSON.")
    if not file.opening.strip() and len(file.head) < limits.MB:
        raise InputError(f"{file.name} is empty. Check the export that made it.")


def _is_table(dialect: Dialect, file: InputFile, reader: RecordReader) -> bool:
    """Prose has commas too, so a file that is not named like a table must look like one."""
    if file.suffix in (".csv", ".tsv", ".tab"):
        return True
    header, top = dialect.header, file.opening[: dialect.start]
    if len(header.cells) < 2:
        return top.strip().strip('"') in ("text", "Text", "TEXT", file.log.options.text_column)
    is_tight = f"{dialect.separator} " not in top  # prose has a space after its commas
    is_regular = dialect.fitting == 1 and dialect.rows >= 3 and is_tight
    is_brief = all(len(cell.split()) <= 4 for cell in header.cells)
    has_names = is_brief and header.known + reader.has_text(header) >= 2
    return is_regular or (has_names and (dialect.fitting >= 0.5 or (header.known > 1 and is_tight)))


def _table(blocks: Iterable[pl.DataFrame], header: Header, reader: RecordReader) -> pl.DataFrame:
    if header.titles:
        rows = f"{header.titles:,} row" + "s" * (header.titles > 1)
        reader.log.describe(reader.name, f"{rows} above the header, taken for a title")
    return pl.concat(map(reader.from_table, blocks), how="diagonal_relaxed")


def _sheets(file: InputFile, reader: RecordReader) -> Iterator[pl.DataFrame]:
    """The drafts of the sheet with the most of the usual column names, and of any other sheet of posts."""
    if not (sheets := list(workbooks.sheets(file, file.log.names))):
        raise InputError(f"{file.name} is empty. Check the export that made it.")
    most = max(header.known for _, header, _ in sheets)
    for title, header, rows in sheets:
        name = file.name if len(sheets) == 1 else f"{file.name}, sheet {title}"
        has_posts = (reader.has_text(header) and header.known > 1) or table_export(rows.columns)
        if has_posts or header.known == most:
            yield _table([rows], header, RecordReader(name, file.log))
        else:
            file.log.warnings.append(f"{name} was passed over: it seems to hold no posts. --sheet picks it.")
