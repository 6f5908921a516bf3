"""Which of a sheet's columns hold the candidates, the references and the sources."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tidings.collection.summary_columns import parsed, reference_columns, summary_columns, value_texts
from tidings.errors import InputError
from tidings.evaluation.pairs.sheet import TEXT, SummarySheet
from tidings.metrics.texts import warn
from tidings.readers.columns import listing, matching, normal

SYSTEMS = ("system", "system_id", "system_name", "model", "model_id", "model_name", "summarizer_id")
_SOURCES = re.compile(r"(source|src|article|document|doc|input|context|dialogue|body|content|text)(text)?s?")
_BESIDE_SUMMARIES = re.compile(r"title|headline|prompt|instruction|question|query|topic|id|url|date|time")
_SEVERAL = re.compile(r"(ref|reference|gold|target|label|human|groundtruth)\w*(s|summaries)")
_SEVERAL_CANDIDATES = ("candidates", "predictions")
_LEAST_TOKENS = 4  # a list of so many single words is one text in tokens


@dataclass(frozen=True)
class FileOptions:
    """What the user says about the files, where they do not say it themselves."""

    candidate_column: str | None = None
    reference_columns: Sequence[str] = ()
    source_column: str | None = None
    id_column: str | None = None  # "none" pairs the rows by their order
    lists: str | None = None  # what a list of reference texts is: "references" or "sentences"
    whole: bool = False  # each file is one text

    @property
    def headings(self) -> list[str]:
        named = (self.candidate_column, *self.reference_columns, self.source_column, self.id_column)
        return list(filter(None, named))


def _length(sheet: SummarySheet, column: str) -> float:
    """The mean number of words in the column's first cells."""
    cells = [str(cell) for cell in sheet.columns[column][:100] if isinstance(cell, str | list)]
    return sum(len(cell.split()) if cell.isascii() else len(cell) / 3 for cell in cells) / max(len(cells), 1)


def _found(sheet: SummarySheet, role: str, names: Sequence[str]) -> list[str]:
    if not names or not all(matching(sheet.columns, [name]) for name in names):
        raise InputError(
            f"{sheet.path} has no {' or '.join(map(repr, names)) or role} column with text in it. "
            f"Name the right one with --{role}-column; it has: {listing(sheet.columns)}."
        )
    return matching(sheet.columns, names)


def refuse_rivals(sheet: SummarySheet, role: str, chosen: str, taken: Sequence[str] = ()) -> None:
    """Refuse a guessed column if another, under a name that says nothing, may be the right one."""
    known = {chosen, *taken, *reference_columns(list(sheet.columns)), *matching(sheet.columns, SYSTEMS)}
    rivals = [
        column
        for column in sheet.columns
        if column not in known
        and not (_SOURCES.fullmatch(normal(column)) or _BESIDE_SUMMARIES.fullmatch(normal(column)))
        and (_length(sheet, column) >= 2.5 or (_length(sheet, column) and "summar" in normal(column)))
    ]
    if rivals:
        raise InputError(
            f"{sheet.path}: the {role}s may be in {chosen} or in {listing(rivals)}. "
            f"Name one with --{role}-column."
        )


def candidate_column(sheet: SummarySheet, options: FileOptions) -> str:
    if TEXT in sheet.columns:
        return TEXT
    guessed, _ = summary_columns(list(sheet.columns), options.candidate_column)
    column = _found(sheet, "candidate", [guessed] if guessed else [])[0]
    if not options.candidate_column and normal(column) in ("summary", "text"):
        refuse_rivals(sheet, "candidate", column, matching(sheet.columns, options.headings))
    if not options.candidate_column and normal(column) in _SEVERAL_CANDIDATES and holds_lists(sheet, column):
        raise InputError(
            f"{sheet.path} has lists under {column}, which may each be several summaries. Keep one a row; "
            f"or if each list is one summary's sentences, give --candidate-column {column}."
        )
    for name in matching(sheet.columns, SYSTEMS):
        systems = list(dict.fromkeys(str(cell) for cell in sheet.columns[name] if cell is not None))
        if name != column and len(systems) > 1 and _length(sheet, name) < 2.5:
            warn(f"{sheet.path} holds several systems ({listing(systems)}), and the means are over them all.")
    return column


def references_columns(sheet: SummarySheet, options: FileOptions, candidate: str | None) -> list[str]:
    """`candidate` is the candidates' column, where this sheet holds both sides."""
    if TEXT in sheet.columns:
        return [TEXT]
    names = list(sheet.columns)
    if options.reference_columns or candidate:
        return _found(sheet, "reference", options.reference_columns or summary_columns(names, candidate)[1])
    columns = _found(sheet, "reference", reference_columns(names) or matching(names, ["summary", "text"])[:1])
    if normal(columns[0]) == "text":
        refuse_rivals(sheet, "reference", columns[0])
    return columns


def source_column(sheet: SummarySheet, options: FileOptions, taken: Sequence[str]) -> str | None:
    """Of the usual names, the longest texts: `source` may also be the name of a newspaper."""
    if options.source_column:
        return next(iter(matching(sheet.columns, [options.source_column])), None)
    usual = [name for name in sheet.columns if _SOURCES.fullmatch(normal(name)) and name not in taken]
    return max(usual, key=lambda name: _length(sheet, name), default=None)


def cells(sheet: SummarySheet, column: str) -> list[Any]:
    """With a list that was saved as text read as the list."""
    found = sheet.columns[column]
    return (
        [parsed(cell) if isinstance(cell, str) else cell for cell in found]
        if sheet.form == "table"
        else list(found)
    )


def texts(sheet: SummarySheet, column: str) -> list[list[str]]:
    """Each cell's one text, or its list of them."""
    return [value_texts(cell, sheet.place(row)) for row, cell in enumerate(cells(sheet, column))]


def holds_lists(sheet: SummarySheet, column: str) -> bool:
    """Whether some cell is a list of several plain texts, which may be one text's sentences."""
    return sheet.form != "folder" and any(
        isinstance(cell, list) and len(cell) > 1 and all(isinstance(item, str) for item in cell)
        for cell in cells(sheet, column)
    )


def references(
    sheet: SummarySheet, columns: Sequence[str], options: FileOptions, split: bool
) -> list[list[str]]:
    """Each row's references. `split` says that the candidates came as lists of sentences."""
    rows: list[list[str]] = [[] for _ in range(len(sheet))]
    for column in columns:
        groups = texts(sheet, column)
        if holds_lists(sheet, column) and _are_sentences(sheet, column, groups, options.lists, split):
            groups = [["\n".join(group)] for group in groups]
        for row, group in zip(rows, groups, strict=True):
            row += filter(None, group)  # a row may have fewer references than the table has columns
    return rows


def _are_sentences(
    sheet: SummarySheet, column: str, groups: list[list[str]], said: str | None, split: bool
) -> bool:
    if max(map(len, groups)) >= _LEAST_TOKENS and all(
        text.isascii() and len(text.split()) < 2 for group in groups for text in group
    ):
        raise InputError(f"{sheet.path} gives its references as lists of words. Join each into one text.")
    if said:
        return said == "sentences"
    if normal(column) == "highlights":
        return True
    if _SEVERAL.fullmatch(normal(column)) or (column == TEXT and not split):
        return False
    raise InputError(
        f"{sheet.path} has lists{f' under {column}' * (column != TEXT)}. Give --lists sentences if each is "
        "the sentences of one reference, or --lists references if it is several references."
    )
