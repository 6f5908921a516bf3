"""What a file holds, told by its content."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from tidings.errors import InputError
from tidings.readers import limits, usual_columns, workbooks
from tidings.readers.articles import article
from tidings.readers.columns import FAULT, normal, placed
from tidings.readers.delimited import Dialect, delimited_frames, sniff
from tidings.readers.exports import cap, feeds, newswire, pages, pdf, whatsapp, word, x_archive
from tidings.readers.exports.table import EXPORTS
from tidings.readers.json_records import batch_of, is_json, json_batches
from tidings.readers.log import Log, place
from tidings.readers.records import Records
from tidings.readers.schema import Row, frame_of
from tidings.readers.sources import Source

_PROLOG = r"(?:\s|<\?.*?\?>|<!--.*?-->)*+"
# The formats that are read in Python: how each opens, what it is, and its reader.
_OPENINGS = (
    (rf"{_PROLOG}(?:<!DOCTYPE (?!html).*?)?<(?:rss|(?:\w+:)?feed|rdf:RDF)\b", "a feed", feeds.entries),
    (rf"{_PROLOG}<(?!!doctype html|html).*{cap.NAMESPACE}", "CAP alerts", cap.alerts),
    (rf"{_PROLOG}<doc[\s>].*<text[\s>]", "newswire SGML", newswire.stories),
    (rf"{_PROLOG}<(?:!doctype html|html|head|body|article|meta)\b", "a saved page", pages.page),
    (x_archive.OPENING, "X's archive", x_archive.posts),
)
_DECLARED = re.compile(rb"""(?i)<(?:\?xml|meta)[^>]+(?:encoding|charset)=["']?(?!utf|iso-8859-1\b)([\w-]+)""")
# Files that people bring and that would be misread, or refused without a remedy: what each opens with.
_OTHER_FILES = {
    rb"\{\\rtf": "is an RTF document. Save it as DOCX or plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "is a picture. Name a file of text, CSV or JSON",
    rb"SQLite format": "is a database. Export its table of posts as CSV",
    rb"7z\xbc|Rar!|.{257}ustar[\0 ]": "is a 7z, rar or tar archive. Unpack it first",
    rb"From: <Saved by": "is a page saved as a single file. Save it as HTML only",
    rb"(?=.*<title>Exported Data<).*page_wrap": "is Telegram's HTML export. Export the chat as JSON",
    rb"version https://git-lfs": "is a Git LFS pointer. Fetch the file itself with `git lfs pull`",
}
_CONTROLS = re.compile("[\0-\x08\x0e-\x1a]")


class Drafts(NamedTuple):
    """What a file or a sheet holds: drafts as tables, or as rows."""

    name: str
    drafts: Sequence[pl.DataFrame] = ()
    rows: Sequence[Row] = ()


def parts(source: Source, log: Log) -> list[Drafts]:
    """The drafts in a file. Each sheet of a workbook is a part of its own."""
    with limits.nesting(source.name):
        found = list(_binary_parts(source, log)) or [_text_part(source, log)]
    for name, drafts, _ in found:
        if (rows := [draft for draft in drafts if draft.height]) and not any(
            FAULT not in each.columns or each[FAULT].has_nulls() for each in rows
        ):
            first = rows[0].row(0, named=True)
            raise InputError(f"No record of {name} can be read. {place('The first', first)}: {first[FAULT]}.")
    if source.encoding == "cp1252" and not log.options.encoding:
        log.describe(source.name, "not UTF-8, so read as Windows-1252 (--encoding names another)")
    return found


def from_frame(frame: pl.DataFrame, records: Records) -> list[pl.DataFrame]:
    """A frame's drafts. One with nested columns is read as the JSON that it came from."""
    is_nested = any(kind in (pl.Struct, pl.List(pl.Struct)) for kind in frame.dtypes)
    if is_nested and pl.Object not in frame.dtypes:
        return list(records.from_json(batch_of(block) for block in frame.iter_slices(20_000)))
    return [records.from_table(frame)]


def _binary_parts(source: Source, log: Log) -> Iterator[Drafts]:
    name = source.name
    if source.head.startswith(workbooks.PARQUET):
        yield Drafts(name, from_frame(workbooks.parquet_frame(source), Records(name, log)))
    elif source.head[:1000].lstrip().startswith(b"%PDF"):
        log.describe(name, "a PDF document")
        yield Drafts(name, rows=pdf.report(source, log))
    elif source.head.startswith(workbooks.WORKBOOK):
        if word.is_document(data := source.data(), name):
            log.describe(name, "a Word document")
            yield Drafts(name, rows=word.report(data, source))
        else:
            yield from _sheets(
                workbooks.sheets(data, name, usual_columns.sought_names(log.options), log.options.sheet),
                name,
                log,
            )


def _text_part(source: Source, log: Log) -> Drafts:
    name, records = source.name, Records(source.name, log)
    _check_is_text(source)
    for opening, description, reader in _OPENINGS:
        is_named_so = reader is pages.page and source.suffix in (".html", ".htm")
        if is_named_so or re.match(opening, source.opening[:10_000], re.DOTALL | re.IGNORECASE):
            rows = reader(source, log)
            log.describe(name, description)
            return Drafts(name, rows=rows)
    if whatsapp.is_chat(source.opening):
        log.describe(name, "a WhatsApp chat")
        return Drafts(
            name, [frame_of(whatsapp.messages(source))]
        )  # a table, as it has its own order of day and month
    if is_json(source):
        return Drafts(name, list(records.from_json(source.ahead(json_batches(source, records.open)))))
    if _is_table(dialect := sniff(source.opening, usual_columns.sought_names(log.options)), source, records):
        log.passed_over(name, dialect.above)
        return Drafts(
            name, [records.from_table(frame) for frame in source.ahead(delimited_frames(source, dialect))]
        )
    if source.opening.lstrip().startswith("<?xml"):
        raise InputError(f"{name} is XML, but not RSS, Atom or CAP. Export it as CSV or JSON.")
    if log.options.kind == "post":
        log.describe(name, "plain text, with one post a line")
        lines = placed(pl.DataFrame({"text": source.text().split("\n")}), pl.int_range(1, pl.len() + 1))
        return Drafts(name, [lines.filter(pl.col("text").str.contains(r"\S"))])
    log.describe(name, "plain text, as one article (--kind post takes each line as a post)")
    return Drafts(name, rows=[article(source.text(limits.RECORD_BYTES), source.file_name)])


def _check_is_text(source: Source) -> None:
    if source.encoding is None and source.head[:2000].lstrip().startswith(b"<"):
        declared = _DECLARED.search(source.head[:2000])
        source.encoding = declared[1].decode() if declared else None
    for opening, remedy in _OTHER_FILES.items():
        if re.match(opening, source.head[:2000], re.DOTALL):
            raise InputError(f"{source.name} {remedy}.")
    if len(_CONTROLS.findall(source.opening[:2000])) > max(2, len(source.opening[:2000]) / 20):
        raise InputError(f"{source.name} is in no format that Tidings reads. Save it as text, CSV or JSON.")
    if not source.opening.strip() and len(source.head) < limits.MB:
        raise InputError(f"{source.name} is empty. Check the export that made it.")


def _is_table(dialect: Dialect, source: Source, records: Records) -> bool:
    """Prose has commas too, so a file that is not named like a table must look like one."""
    if source.suffix in (".csv", ".tsv", ".tab"):
        return True
    has_text = any(normal(cell) in records.text_names for cell in dialect.header)
    above = source.opening[: dialect.start]
    if len(dialect.header) < 2:
        return has_text and above.strip().strip('"') in (
            "text",
            "Text",
            "TEXT",
            records.log.options.text_column,
        )
    is_brief = all(len(cell.split()) <= 4 for cell in dialect.header)
    is_tight = f"{dialect.separator} " not in above
    is_regular = dialect.fitting == 1 and dialect.rows >= 3 and is_tight
    is_headed = dialect.known + has_text >= 2 and (dialect.fitting >= 0.5 or (dialect.known > 1 and is_tight))
    return is_regular or (is_brief and is_headed)


def _sheets(sheets: list[workbooks.Sheet], book: str, log: Log) -> Iterator[Drafts]:
    if not sheets:
        raise InputError(f"{book} is empty. Check the export that made it.")
    most = max(sheet.known for sheet in sheets)
    for title, known, above, frame in sheets:
        name = book if len(sheets) == 1 else f"{book}, sheet {title}"
        records = Records(name, log)
        has_text = any(normal(column) in records.text_names for column in frame.columns)
        if (
            known == most
            or (has_text and known > 1)
            or any(each.fits_table(frame.columns) for each in EXPORTS)
        ):
            log.passed_over(name, above)
            yield Drafts(name, [records.from_table(frame)])
        else:
            log.warnings.append(f"{name} was passed over, as it seems to hold no posts; --sheet picks it.")
