"""Any file or folder of summaries as rows, before it is known which texts are wanted from it."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from tidings.collection.plain_files import file_text, plain_text, summary_text, visible
from tidings.collection.summary_columns import HEADINGS, parsed, summary_columns, value_texts
from tidings.errors import InputError
from tidings.metrics.texts import warn
from tidings.readers.columns import normal
from tidings.readers.tables import read_table

TEXT = "#texts"  # the column of a file that has no named ones
_TABLE_NAME = re.compile(r"(?i)\.(jsonl?|ndjson|[ct]sv|xlsx?|ods|parquet)(\.(gz|bz2|xz|zst|zip))?$")
_WHOLE_LIST = re.compile(r"\s*\[ *[\n{]")
_FAIRSEQ = re.compile(r"^([STHD])-(\d+)\t(?:-?[\d.]+(?:e-?\d+)?\t)?(.*)", re.MULTILINE)
_BPE_JOINT = re.compile(r"(?<=\w)@@ (?=\S)")
_SENTENCE_PIECES = re.compile(r"(?<![^\n\t])▁.*")  # a line, or the text after its id
_ID_AND_TEXT = re.compile(r"^(\S*\d\S*)\t(.*)", re.MULTILINE)


@dataclass(frozen=True)
class SummarySheet:
    path: Path
    form: Literal["lines", "items", "table", "folder"]
    columns: Mapping[str, Sequence[Any]]  # a cell is None, a text or a JSON value
    lines: Sequence[int] = ()  # of a table's rows

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def place(self, row: int) -> str:
        return f"{self.path}, line {self.lines[row]}" if self.lines else f"{self.path}, item {row + 1}"

    def filled_rows(self) -> int:
        """The number of rows, without the blank lines at the end of a text file."""
        if self.form != "lines":
            return len(self)
        return max((row for row, line in enumerate(self.columns[TEXT], 1) if line.strip()), default=0)

    def texts(self, column: str) -> list[list[str]]:
        """Each cell's one text, or its list of them."""
        return [value_texts(cell, self.place(row)) for row, cell in enumerate(self.columns[column])]

    def holds_lists(self, column: str) -> bool:
        """Whether some cell is a list of several plain texts, which may be one text's sentences."""
        lists = (cell for cell in self.columns[column] if isinstance(cell, list) and len(cell) > 1)
        return self.form != "folder" and any(set(map(type, cell)) == {str} for cell in lists)

    def words(self, column: str) -> float:
        """About how many words each of the column's first cells has."""
        cells = [str(cell) for cell in self.columns[column][:100] if isinstance(cell, str | list)]
        return fmean([len(cell.split()) if cell.isascii() else len(cell) / 3 for cell in cells] or [0])


def _text(path: Path, read: Callable[[Path], str] = file_text) -> str:
    return plain_text(sys.stdin.buffer.read(), "Standard input") if str(path) == "-" else read(path)


def read_sheet(path: Path, headings: Sequence[str], whole: bool, timelines: bool) -> SummarySheet:
    """`headings` are columns that the user named. With `whole` or `timelines`, a file is one text."""
    read_one = _timeline if timelines else summary_text
    if path.is_dir():
        entries = visible(path)
        texts = [list(map(read_one, visible(each) if each.is_dir() else [each])) for each in entries]
        names = {"file": [each.name for each in entries], "id": [each.stem for each in entries]}
        return SummarySheet(path, "folder", {TEXT: texts, **names})
    if whole or timelines:
        return SummarySheet(path, "items", {TEXT: [_text(path, read_one)]})
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    if is_json or not _TABLE_NAME.search(path.name):
        text = _text(path)
        if not (is_json or _is_json(text)):
            return _lines(path, text)
        if (values := _json_values(path, text)) is not None:
            return _json_sheet(path, values)
    wanted = {normal(name): name for name in (*HEADINGS, "id", *headings)}
    table = read_table(path, dict.fromkeys(wanted.values(), ()), required=())
    filled = {column.name: column.to_list() for column in table.drop("line") if column.count()}
    return _table(path, filled, table["line"].to_list())


def _table(path: Path, columns: Mapping[str, Iterable[Any]], lines: Sequence[int] = ()) -> SummarySheet:
    """A sheet of named columns, in which a list that was saved as text is the list again."""
    cells = {name: [parsed(c) if isinstance(c, str) else c for c in each] for name, each in columns.items()}
    return SummarySheet(path, "table", cells, lines)


def _json_sheet(path: Path, values: dict[int, Any]) -> SummarySheet:
    """From the values by their line. Records may spell one key in several ways."""
    if {type(value) for value in values.values()} != {dict}:
        return SummarySheet(path, "items", {TEXT: list(values.values())})
    names: dict[str, str] = {}
    rows = [{names.setdefault(normal(key), key): row[key] for key in row} for row in values.values()]
    return _table(path, {name: [row.get(name) for row in rows] for name in names.values()}, list(values))


def _timeline(path: Path) -> str:
    """Text or JSON as it is, and a table of date and text as dated lines."""
    if path.suffix.lower() in (".json", ".jsonl") or not _TABLE_NAME.search(path.name):
        return file_text(path)
    table = read_table(path, {"date": ("day", "time"), "text": ("summary", "event")})
    return json.dumps(table.select("date", "text").fill_null("").rows())


def _lines(path: Path, text: str) -> SummarySheet:
    """A summary on each line, perhaps after an id and a tab; or fairseq's output."""
    if "@@ " in text or "▁" in text:  # a model's pieces of words: `bri@@ dge` from BPE, or `▁bri dge`
        joined = _BPE_JOINT.sub("", text)
        joined = _SENTENCE_PIECES.sub(lambda line: line[0].replace(" ", "").replace("▁", " ").strip(), joined)
        if joined != text:
            warn(f"{path} has words in pieces, marked with @@ or ▁. They were joined.")
        text = joined
    # fairseq prints its rows by length, each with its number. D is H detokenized, and the first is the best.
    fairseq: dict[str, dict[int, str]] = {kind: {} for kind in "STHD"}
    for kind, number, line in _FAIRSEQ.findall(text):
        fairseq[kind].setdefault(int(number), line)
    if outputs := fairseq["D"] or fairseq["H"]:
        if lacking := [row for row in range(len(outputs)) if row not in outputs]:
            raise InputError(f"{path} is fairseq's output, but lacks row {lacking[0]}. Give all of it.")
        sides = {"hypothesis": outputs, "target": fairseq["T"], "source": fairseq["S"]}
        return _table(path, {name: map(side.get, sorted(outputs)) for name, side in sides.items() if side})
    lines = text.removesuffix("\n").split("\n") if text else []
    with_ids = _ID_AND_TEXT.findall(text)
    if with_ids and len(with_ids) == sum(bool(line.strip()) for line in lines):
        return _table(path, {"id": [id for id, _ in with_ids], "text": [text for _, text in with_ids]})
    return SummarySheet(path, "lines", {TEXT: lines})


def _is_json(text: str) -> bool:
    """Whatever the file's name: records, or a JSON list or string on every line."""
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return True
    try:
        lines = text.rstrip().split("\n")
        return all(line[:1] in ('"', "[") and isinstance(json.loads(line), str | list) for line in lines)
    except (ValueError, RecursionError):
        return False


def _json_values(path: Path, text: str) -> dict[int, Any] | None:
    """The items of a JSON list or of JSON lines, or texts by id; None for JSON that may be a table."""
    if path.suffix.lower() == ".json" or _WHOLE_LIST.match(text):
        with suppress(ValueError, RecursionError):
            whole = json.loads(text)
            items = whole if isinstance(whole, list) else _by_id(whole)
            return None if items is None else dict(enumerate(items, 1))
    values = {}
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                values[number] = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number} is not whole JSON. Mend or remove it.") from error
    return values


def _by_id(whole: Any) -> list[dict[str, Any]] | None:
    """Records from a JSON object that maps ids to records or to texts."""
    if not isinstance(whole, dict) or any(summary_columns(list(whole))):
        return None
    if whole and all(isinstance(value, dict) for value in whole.values()):
        return [{"id": id, **record} for id, record in whole.items()]
    texts = (text for value in whole.values() for text in (value if isinstance(value, list) else [value]))
    if not all(isinstance(text, str) for text in texts):
        return None
    return [{"id": id, TEXT: value} for id, value in whole.items()]
