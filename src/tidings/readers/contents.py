"""What a file holds, told by its content."""

import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from tidings.errors import InputError
from tidings.readers import limits, plain, workbooks
from tidings.readers.articles import article
from tidings.readers.columns import normal, placed
from tidings.readers.delimited import Dialect, delimited_frames, sniff
from tidings.readers.exports.newswire import stories
from tidings.readers.exports.table import EXPORTS
from tidings.readers.json_records import batch_of, is_json, json_batches
from tidings.readers.ledger import Ledger
from tidings.readers.records import Records
from tidings.readers.sources import Source

Part = tuple[str, list[pl.DataFrame] | dict[str, Any]]  # a name, and a table's drafts or one article

_PROLOG = r"(?:\s|<\?.*?\?>|<!--.*?-->)*+"
_FEED = re.compile(rf"{_PROLOG}(?:<!DOCTYPE (?!html).*?)?<(?:rss|(?:\w+:)?feed|rdf:RDF)\b", re.DOTALL)
_PAGE = re.compile(rf"{_PROLOG}<(?:!doctype html|html|head|body|article|meta)\b", re.DOTALL | re.IGNORECASE)
_NEWSWIRE = re.compile(rf"{_PROLOG}<doc[\s>].*<text[\s>]", re.DOTALL | re.IGNORECASE)
_DECLARED = re.compile(rb"""(?i)<(?:\?xml|meta)[^>]+(?:encoding|charset)=["']?(?!utf|iso-8859-1\b)([\w-]+)""")
# Files that people bring and that would be misread, or refused without a remedy: what each opens with.
_OTHER_FILES = {
    rb"%PDF|\{\\rtf": "is a PDF or RTF document. Save it as plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "is a picture. Name a file of text, CSV or JSON",
    rb"SQLite format": "is a database. Export its table of posts as CSV",
    rb"7z\xbc|Rar!|.{257}ustar[\0 ]": "is a 7z, rar or tar archive. Unpack it first",
    rb"window\.YTD": "is from X's archive. Remove the start, up to [, and give --text-column tweet.full_text",
    rb"From: <Saved by": "is a page saved as a single file. Save it as HTML only",
    rb"(?=.*<title>Exported Data<).*page_wrap": "is Telegram's HTML export. Export the chat as JSON",
    rb"version https://git-lfs": "is a Git LFS pointer. Fetch the file itself with `git lfs pull`",
}
_CONTROLS = re.compile("[\0-\x08\x0e-\x1a]")


def parts(source: Source, ledger: Ledger) -> Iterator[Part]:
    """The drafts in a file. Each sheet of a workbook is a part of its own."""
    name, options = source.name, ledger.options
    records = Records(name, ledger)
    names = plain.ALL_NAMES | set(map(normal, options.columns.values()))
    if source.head.startswith(workbooks.PARQUET):
        yield name, from_frame(workbooks.parquet_frame(source), records)
    elif source.head.startswith(workbooks.WORKBOOK):
        yield from _sheets(source, names, ledger)
    elif not _has_text(source):
        raise InputError(f"{name} is empty. Check the export that made it.")
    elif _FEED.match(source.opening[:10_000]):
        from tidings.readers.exports.feeds import entries

        ledger.describe(name, "a feed")
        yield name, [entries(source)]
    elif _NEWSWIRE.match(source.opening[:10_000]):
        ledger.describe(name, "newswire SGML")
        yield from ((name, story) for story in stories(source.text()))
    elif _PAGE.match(source.opening[:10_000]) or source.suffix in (".html", ".htm"):
        from tidings.readers.exports.pages import page

        if source.suffix in (".xls", ".xlsx", ".csv", ".json", ".jsonl"):  # or a site's refusal, saved
            raise InputError(f"{name} is a web page under another name. Open it, and save its table as CSV.")
        ledger.describe(name, "a saved page")
        yield name, page(source)
    elif is_json(source):
        yield name, list(records.from_json(json_batches(source, records.open)))
    elif _is_table(dialect := sniff(source.opening, names), source, records):
        ledger.passed_over(name, dialect.above)
        yield name, [records.from_table(frame) for frame in delimited_frames(source, dialect)]
    elif source.opening.lstrip().startswith("<?xml"):
        raise InputError(f"{name} is XML, but not RSS or Atom. Export it as CSV or JSON.")
    elif options.kind == "post":
        ledger.describe(name, "plain text, with one post a line")
        lines = pl.DataFrame({"text": source.text().split("\n")})
        yield name, [placed(lines, pl.int_range(1, pl.len() + 1)).filter(pl.col("text").str.contains(r"\S"))]
    else:
        ledger.describe(name, "plain text, as one article (--kind post takes each line as a post)")
        yield name, article(source.text(limits.RECORD_BYTES), name if source.is_named else None)


def from_frame(frame: pl.DataFrame, records: Records) -> list[pl.DataFrame]:
    """A frame's drafts. One with nested columns is read as the JSON that it came from."""
    if (
        any(kind in (pl.Struct, pl.List(pl.Struct)) for kind in frame.dtypes)
        and pl.Object not in frame.dtypes
    ):
        return list(records.from_json(batch_of(block) for block in frame.iter_slices(20_000)))
    return [records.from_table(frame)]


def _has_text(source: Source) -> bool:
    if source.encoding is None and source.head.lstrip().startswith(b"<"):
        declared = _DECLARED.search(source.head[:2000])
        source.encoding = declared[1].decode() if declared else None
    for opening, remedy in _OTHER_FILES.items():
        if re.match(opening, source.head[:2000], re.DOTALL):
            raise InputError(f"{source.name} {remedy}.")
    if len(_CONTROLS.findall(source.opening[:2000])) > max(2, len(source.opening[:2000]) / 20):
        raise InputError(
            f"{source.name} is in no format that Tidings reads. Save it as text, CSV or JSON, in UTF-8."
        )
    return bool(source.opening) and not (source.opening.isspace() and len(source.head) < limits.MB)


def _is_table(dialect: Dialect, source: Source, records: Records) -> bool:
    """Prose has commas too, so a file that is not named like a table must look like one."""
    if source.suffix in (".csv", ".tsv", ".tab"):
        return True
    has_text = any(normal(cell) in records.text_names for cell in dialect.header)
    if len(dialect.header) < 2:
        first_line = source.opening[: dialect.start].strip().strip('"')
        return has_text and (
            first_line in ("text", "Text", "TEXT") or first_line == records.ledger.options.text_column
        )
    is_brief = all(len(cell.split()) <= 4 for cell in dialect.header)
    is_spaced = f"{dialect.separator} " in source.opening[: dialect.start]
    is_regular = dialect.fitting == 1 and dialect.rows >= 3 and not is_spaced
    is_headed = dialect.known + has_text >= 2 and (
        dialect.fitting >= 0.5 or (dialect.known > 1 and not is_spaced)
    )
    return is_regular or (is_brief and is_headed)


def _sheets(source: Source, names: set[str], ledger: Ledger) -> Iterator[Part]:
    sheets = workbooks.sheets(source, names, ledger.options.sheet)
    most = max((sheet.known for sheet in sheets), default=0)
    for title, known, above, frame in sheets:
        name = source.name if len(sheets) == 1 else f"{source.name}, sheet {title}"
        records = Records(name, ledger)
        has_text = any(normal(column) in records.text_names for column in frame.columns)
        if (
            known == most
            or (has_text and known > 1)
            or any(each.fits_table(frame.columns) for each in EXPORTS)
        ):
            ledger.passed_over(name, above)
            yield name, [records.from_table(frame)]
        else:
            ledger.warnings.append(f"{name} was passed over, as it seems to hold no posts; --sheet picks it.")
