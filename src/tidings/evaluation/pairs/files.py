"""Candidates with their references and sources, from files of lines, JSON, tables or folders."""

import json
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from tidings.collection.plain_files import file_text, plain_text, summary_text, visible
from tidings.errors import InputError, unknown
from tidings.evaluation.pairs import columns
from tidings.evaluation.pairs.columns import HEADINGS, FileOptions, summary_columns
from tidings.evaluation.pairs.rows import id_columns, pair_rows
from tidings.evaluation.pairs.sheet import TEXT, SummarySheet, parsed
from tidings.metrics.texts import Groups, Texts, warn
from tidings.readers.columns import matching, normal
from tidings.readers.tables import read_table

_TABLE_NAME = re.compile(r"(?i)\.(jsonl?|ndjson|[ct]sv|xlsx?|ods|parquet)(\.(gz|bz2|xz|zst|zip))?$")
_WHOLE_LIST = re.compile(r"\s*\[ *[\n{]")
_FAIRSEQ = re.compile(r"^([STHD])-(\d+)\t(?:-?[\d.]+(?:e-?\d+)?\t)?(.*)", re.MULTILINE)
_BPE_JOINT = re.compile(r"(?<=\w)@@ (?=\S)")
_SENTENCE_PIECES = re.compile(r"(?<![^\n\t])▁.*")  # a line, or the text after its id
_ID_AND_TEXT = re.compile(r"^(\S*\d\S*)\t(.*)", re.MULTILINE)


@dataclass
class PairedTexts(Texts):
    places: Sequence[int] = ()  # of each candidate's first reference or source, among the rows of that file
    notes: list[str] = field(default_factory=list)  # which columns were read, and how rows were paired

    def in_order_of_references(self) -> "PairedTexts":
        return self.taken(sorted(range(len(self.places)), key=self.places.__getitem__))


def read_pairs(
    candidates: Path | SummarySheet,
    references: Sequence[Path | SummarySheet],
    options: FileOptions,
    sources: Path | SummarySheet | None = None,
    reads: Collection[str] = ("references",),
) -> PairedTexts:
    """`reads` is what the metrics need. Without references, the candidates' table holds them too."""
    inputs = [candidates, *references, *([] if sources is None else [sources])]
    ours, *others = _sheets(inputs, options, "timelines" in reads)
    documents = [] if sources is None else [others.pop()]
    column = columns.candidate_column(ours, options)
    pairs = PairedTexts(list(map("\n".join, ours.texts(column))), places=range(len(ours)))
    pairs.names = next(iter(id_columns(ours, options.id_column).values()), ())
    pairs.notes += [f"{ours.name}: candidates from {column}."] if column != TEXT else []
    taken, paired = [column], list[str]()

    def added(earlier: Groups, groups: Groups, sheet: SummarySheet, role: str, names: list[str]) -> Groups:
        """Each candidate's earlier texts, and those of the `groups` in its rows of the sheet."""
        pairs.notes += [f"{sheet.name}: {role} from {', '.join(names)}."] if TEXT not in names else []
        if sheet is not ours:
            pairing = pair_rows(ours, sheet, options.id_column, column)
            groups = [[text for row in rows for text in groups[row]] for rows in pairing.rows]
            if not paired:
                pairs.names, pairs.places = pairing.names, [rows[0] for rows in pairing.rows]
            elif pairing.by == "order" and list(pairs.places) != sorted(pairs.places):
                raise InputError(
                    f"{sheet.name} has no ids, and {ours.name} and {paired[0]} differ in order. Give it ids."
                )
            if sheet.name not in paired and "table" in (ours.form, sheet.form):
                pairs.notes.append(f"{sheet.name}: paired by {pairing.by}.")
            paired.append(sheet.name)
        return [[*one, *other] for one, other in zip_longest(earlier, groups, fillvalue=())]

    if "references" in reads or "timelines" in reads:
        for sheet in others or [ours]:
            names, groups = columns.references(sheet, options, ours, column)
            taken += names
            pairs.references = added(pairs.references, groups, sheet, "references", names)
        copied = all(text in group for text, group in zip(pairs.candidates, pairs.references, strict=True))
        if copied and column != TEXT and not options.candidate_column:
            columns.refuse_rivals(ours, "candidate", column, taken)
    else:
        documents = documents or others
    if "sources" in reads:
        for sheet, name in columns.source_columns(documents, [*others, ours], options, taken):
            pairs.sources = added(pairs.sources, sheet.texts(name), sheet, "sources", [name])
    return pairs


def _sheets(inputs: list[Path | SummarySheet], options: FileOptions, timelines: bool) -> list[SummarySheet]:
    if inputs.count(Path("-")) > 1:
        raise InputError("Standard input can be read only once. Name the other files.")
    sheets = [_read_sheet(each, options, timelines) if isinstance(each, Path) else each for each in inputs]
    id = options.id_column or "none"
    if id != "none" and not any(matching(sheet.columns, [id]) for sheet in sheets):
        raise unknown("id column", id, [name for name in sheets[0].columns if name != TEXT])
    # Blank lines at the end of a file are no summaries, unless another file has one there.
    if not (size := max(sheet.filled_rows() for sheet in sheets)):
        raise InputError(f"There is nothing to score: {sheets[0].name} is empty.")
    return [
        replace(sheet, columns={TEXT: sheet.columns[TEXT][:size]}) if sheet.form == "lines" else sheet
        for sheet in sheets
    ]


def _text(path: Path, read: Callable[[Path], str] = file_text) -> str:
    return plain_text(sys.stdin.buffer.read(), "Standard input") if str(path) == "-" else read(path)


def _read_sheet(path: Path, options: FileOptions, timelines: bool) -> SummarySheet:
    """A timeline's file is one text, as any is with `whole`."""
    read_one = _timeline if timelines else summary_text
    if path.is_dir():
        entries = visible(path)
        texts = [list(map(read_one, visible(each) if each.is_dir() else [each])) for each in entries]
        names = {"file": [each.name for each in entries], "id": [each.stem for each in entries]}
        return SummarySheet(str(path), "folder", {TEXT: texts, **names})
    if options.whole or timelines:
        return SummarySheet(str(path), "items", {TEXT: [_text(path, read_one)]})
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    if is_json or not _TABLE_NAME.search(path.name):
        text = _text(path)
        if not (is_json or _is_json(text)):
            return _lines(path, text)
        if (values := _json_values(path, text)) is not None:
            return _json_sheet(path, values)
    wanted = {normal(name): name for name in (*HEADINGS, "id", *options.headings)}
    table = read_table(path, dict.fromkeys(wanted.values(), ()), required=())
    filled = {column.name: column.to_list() for column in table.drop("line") if column.count()}
    return _table(path, filled, table["line"].to_list())


def _table(path: Path, columns: Mapping[str, Iterable[Any]], lines: Sequence[int] = ()) -> SummarySheet:
    """A sheet of named columns, in which a list that was saved as text is the list again."""
    return SummarySheet(
        str(path), "table", {name: list(map(parsed, each)) for name, each in columns.items()}, lines
    )


def _json_sheet(path: Path, values: dict[int, Any]) -> SummarySheet:
    """From the values by their line. Records may spell one key in several ways."""
    if {type(value) for value in values.values()} != {dict}:
        return SummarySheet(str(path), "items", {TEXT: list(values.values())})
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
    return SummarySheet(str(path), "lines", {TEXT: lines})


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
