"""Candidates with their references and sources, from files of lines, tables or folders."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tidings.errors import InputError, unknown
from tidings.evaluation.pairs import columns
from tidings.evaluation.pairs.columns import FileOptions
from tidings.evaluation.pairs.rows import Pairing, id_columns, pair_rows
from tidings.evaluation.pairs.sheet import TEXT, SummarySheet, read_sheet
from tidings.readers.columns import matching

_LISTS = ("references", "sentences")


@dataclass
class PairedTexts:
    """The arguments of `score`."""

    candidates: list[str]
    references: list[list[str]] | None = None
    sources: list[list[str]] | None = None
    names: Sequence[str] | None = None
    places: Sequence[int] = ()  # of each candidate's first reference or source, among the rows of that file
    notes: list[str] = field(default_factory=list)  # which columns were read, and how rows were paired

    def in_order_of_references(self) -> "PairedTexts":
        rows = sorted(range(len(self.places)), key=self.places.__getitem__)

        def ordered(side: Sequence[Any] | None) -> Any:
            return side and [side[row] for row in rows]

        sides = self.candidates, self.references, self.sources, self.names, self.places
        candidates, references, sources, names, places = map(ordered, sides)
        return PairedTexts(candidates, references, sources, names, places, self.notes)


def _without_blank_ends(sheets: list[SummarySheet]) -> list[SummarySheet]:
    """Blank lines at the end of a file are no summaries, unless another file has one there."""

    def filled(sheet: SummarySheet) -> int:
        if sheet.form != "lines":
            return len(sheet)
        return max((row for row, line in enumerate(sheet.columns[TEXT], 1) if line.strip()), default=0)

    size = max(map(filled, sheets))
    return [
        replace(each, columns={TEXT: each.columns[TEXT][:size]}) if each.form == "lines" else each
        for each in sheets
    ]


class _Reading:
    """The candidates of one sheet, to which the other sheets add their texts."""

    def __init__(self, ours: SummarySheet, options: FileOptions) -> None:
        self.ours, self.options = ours, options
        self.column = columns.candidate_column(ours, options)
        self.taken = [self.column]
        candidates = list(map("\n".join, columns.texts(ours, self.column)))
        ids = id_columns(ours, options.id_column)
        self.pairs = PairedTexts(candidates, names=next(iter(ids.values()), None), places=range(len(ours)))
        self.pairings: dict[Path, Pairing] = {}
        self._note(ours, "candidates", [self.column])

    def _note(self, sheet: SummarySheet, role: str, names: Sequence[str]) -> None:
        if TEXT not in names:
            self.pairs.notes.append(f"{sheet.path}: {role} from {', '.join(names)}.")

    def _paired(self, sheet: SummarySheet, groups: list[list[str]]) -> list[list[str]]:
        if sheet is self.ours:
            return groups
        if sheet.path not in self.pairings:
            pairing = pair_rows(self.ours, sheet, self.options.id_column, self.column)
            if not self.pairings:
                self.pairs.names, self.pairs.places = pairing.names, [rows[0] for rows in pairing.rows]
            if "table" in (self.ours.form, sheet.form):
                self.pairs.notes.append(f"{sheet.path}: paired {pairing.by}.")
            self.pairings[sheet.path] = pairing
        return [[text for row in rows for text in groups[row]] for rows in self.pairings[sheet.path].rows]

    def add_references(self, sheet: SummarySheet) -> None:
        if sheet is self.ours and not len(sheet):
            raise InputError(f"There is nothing to score: {sheet.path} is empty.")
        if sheet is self.ours and TEXT in sheet.columns:
            raise InputError(f"Name the references after {sheet.path}, or give one table with both columns.")
        names = columns.references_columns(sheet, self.options, self.column if sheet is self.ours else None)
        self.taken += names
        self._note(sheet, "references", names)
        split = columns.holds_lists(self.ours, self.column)
        groups = self._paired(sheet, columns.references(sheet, names, self.options, split))
        copied = all(text in group for text, group in zip(self.pairs.candidates, groups, strict=True))
        if copied and self.column != TEXT and not self.options.candidate_column:
            columns.refuse_rivals(self.ours, "candidate", self.column, self.taken)
        self.pairs.references = _joined(self.pairs.references, groups)

    def add_sources(self, sheet: SummarySheet, dedicated: bool) -> bool:
        """False if it has none. Only a `dedicated` file, named for the sources, need have no columns."""
        name = columns.source_column(sheet, self.options, [TEXT] if dedicated else [TEXT, *self.taken])
        if name := name or (TEXT if dedicated and TEXT in sheet.columns else None):
            self._note(sheet, "sources", [name])
            self.pairs.sources = _joined(self.pairs.sources, self._paired(sheet, columns.texts(sheet, name)))
        return bool(name)


def _joined(earlier: list[list[str]] | None, groups: list[list[str]]) -> list[list[str]]:
    return [one + other for one, other in zip(earlier, groups, strict=True)] if earlier else groups


def read_pairs(
    candidates: Path,
    references: Sequence[Path],
    options: FileOptions,
    sources: Path | None = None,
    reads: Collection[str] = ("references",),
) -> PairedTexts:
    """`reads` is what the metrics need. Without references, the candidates' table holds them too."""
    if options.lists not in (None, *_LISTS):
        raise unknown("value of lists", str(options.lists), _LISTS)
    paths = [candidates, *references, *([sources] if sources else [])]
    if list(map(str, paths)).count("-") > 1:
        raise InputError("Standard input can be read only once. Name the other files.")
    sheets = [read_sheet(path, options.headings, options.whole, "timelines" in reads) for path in paths]
    if options.id_column not in (None, "none") and not any(
        matching(each.columns, [options.id_column or ""]) for each in sheets
    ):
        raise unknown(
            "id column", str(options.id_column), [name for name in sheets[0].columns if name != TEXT]
        )
    ours, *others = _without_blank_ends(sheets)
    documents = [others.pop()] if sources else []
    reading = _Reading(ours, options)
    if {"references", "timelines"} & {*reads}:
        for sheet in others or [ours]:
            reading.add_references(sheet)
    elif not documents:
        documents, others = others, []
    if "sources" in reads and not (
        all(reading.add_sources(sheet, dedicated=True) for sheet in documents)
        if documents
        else any(reading.add_sources(sheet, dedicated=False) for sheet in (*others, ours))
    ):
        raise InputError(
            "Cannot find the sources. Give --sources FILE, or name their column with --source-column."
        )
    return reading.pairs
