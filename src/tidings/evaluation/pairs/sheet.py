"""Any file or folder of summaries as rows, before it is known which texts are wanted from it."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tidings.collection.plain_files import file_text, plain_text, summary_text, visible
from tidings.collection.summary_columns import HEADINGS, summary_columns
from tidings.errors import InputError
from tidings.metrics.texts import warn
from tidings.readers.columns import normal
from tidings.readers.tables import read_table

TEXT = "#texts"  # the column of a file that has no named ones
_TABLE_NAME = re.compile(
    r"\.(jsonl?|ndjson|[ct]sv|xlsx?|ods|parquet)(\.(gz|bz2|xz|zst|zip))?$", re.IGNORECASE
)
_WHOLE_LIST = re.compile(r"\s*\[ *[\n{]")
_FAIRSEQ = re.compile(r"^([STHD])-(\d+)\t(?:-?[\d.]+(?:e-?\d+)?\t)?(.*)", re.MULTILINE)
_BPE_JOINT = re.compile(r"(?<=\w)@@ (?=\S)")
_SENTENCE_PIECES = re.compile(r"(?<![^\n\t])▁.*")  # a line, or the text after its id
_ID_AND_TEXT = re.compile(r"(\S*\d\S*)\t(.*)")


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


def read_text(path: Path) -> str:
    return plain_text(sys.stdin.buffer.read(), "Standard input") if str(path) == "-" else file_text(path)


def read_sheet(
    path: Path, headings: Sequence[str] = (), whole: bool = False, timelines: bool = False
) -> SummarySheet:
    """`headings` are columns that the user named. With `whole` or `timelines`, a file is one text."""
    read_one = _timeline if timelines else summary_text
    if path.is_dir():
        entries = visible(path)
        texts = [list(map(read_one, visible(each) if each.is_dir() else [each])) for each in entries]
        names = {"file": [each.name for each in entries], "id": [each.stem for each in entries]}
        return SummarySheet(path, "folder", {TEXT: texts, **names})
    if whole or timelines:
        return SummarySheet(path, "items", {TEXT: [read_text(path) if str(path) == "-" else read_one(path)]})
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    if _TABLE_NAME.search(path.name) and not is_json:
        return _table(path, headings)
    text = read_text(path)
    if not (is_json or _is_json(text)):
        return _lines(path, text)
    numbered = _json_values(path, text)
    if numbered is None:
        return _table(path, headings)
    lines, values = list(numbered), list(numbered.values())
    if not (values and all(isinstance(value, dict) for value in values)):
        return SummarySheet(path, "items", {TEXT: values})
    spellings: dict[str, str] = {}
    records = [
        {spellings.setdefault(normal(key), key): cell for key, cell in each.items()} for each in values
    ]
    return SummarySheet(
        path, "table", {key: [each.get(key) for each in records] for key in spellings.values()}, lines
    )


def _table(path: Path, headings: Sequence[str]) -> SummarySheet:
    wanted = {normal(name): name for name in (*HEADINGS, "id", *headings)}
    table = read_table(path, dict.fromkeys(wanted.values(), ()), required=())
    filled = [column for column in table.columns if column != "line" and table[column].count()]
    return SummarySheet(path, "table", table.select(filled).to_dict(as_series=False), table["line"].to_list())


def _timeline(path: Path) -> str:
    """Text or JSON as it is, and a table of date and text as dated lines."""
    if path.suffix.lower() in (".json", ".jsonl") or not _TABLE_NAME.search(path.name):
        return file_text(path)
    table = read_table(path, {"date": ("day", "time"), "text": ("summary", "event")})
    return json.dumps(table.select("date", "text").fill_null("").rows())


def _whole_words(path: Path, text: str) -> str:
    """A model's raw output is in pieces of words: `bri@@ dge` from BPE, or `▁bri dge` from SentencePiece."""
    if _BPE_JOINT.search(text):
        text = _BPE_JOINT.sub("", text)
    elif _SENTENCE_PIECES.search(text):
        text = _SENTENCE_PIECES.sub(lambda line: line[0].replace(" ", "").replace("▁", " ").strip(), text)
    else:
        return text
    warn(f"{path} has words in pieces, marked with @@ or ▁. They were joined.")
    return text


def _lines(path: Path, text: str) -> SummarySheet:
    if "@@ " in text or "▁" in text:
        text = _whole_words(path, text)
    if any(kind in "HD" for kind, _, _ in _FAIRSEQ.findall(text)):
        return _fairseq(path, text)
    lines = text.removesuffix("\n").split("\n") if text else []
    with_ids = [_ID_AND_TEXT.fullmatch(line) for line in lines if line.strip()]
    if with_ids and all(with_ids):
        ids, texts = zip(*(match.groups() for match in with_ids if match), strict=True)
        return SummarySheet(path, "table", {"id": ids, "text": texts})
    return SummarySheet(path, "lines", {TEXT: lines})


def _fairseq(path: Path, text: str) -> SummarySheet:
    """fairseq prints its rows by length, each with its number. D is H detokenized; the first is the best."""
    found: dict[str, dict[int, str]] = {kind: {} for kind in "STHD"}
    for kind, number, line in _FAIRSEQ.findall(text):
        found[kind].setdefault(int(number), line)
    outputs = found["D"] or found["H"]
    rows = range(len(outputs))
    if missing := [row for row in rows if row not in outputs]:
        raise InputError(f"{path} is fairseq's output, but lacks row {missing[0]}. Give the whole output.")
    sides = {"hypothesis": outputs, "target": found["T"], "source": found["S"]}
    return SummarySheet(
        path, "table", {name: list(map(side.get, rows)) for name, side in sides.items() if side}
    )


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
            raise InputError(
                f"{path}, line {number} is not a whole JSON value. Mend or remove it."
            ) from error
    return values


def _by_id(whole: Any) -> list[dict[str, Any]] | None:
    if not isinstance(whole, dict) or any(summary_columns(list(whole))):
        return None
    if whole and all(isinstance(value, dict) for value in whole.values()):
        return [{"id": id, **record} for id, record in whole.items()]
    texts = (text for value in whole.values() for text in (value if isinstance(value, list) else [value]))
    if not all(isinstance(text, str) for text in texts):
        return None
    return [{"id": id, TEXT: value} for id, value in whole.items()]
