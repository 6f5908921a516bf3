"""Candidates with their references and sources, from files of lines, tables or folders."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

from tidings.errors import InputError, unknown
from tidings.evaluation.pairs import columns
from tidings.evaluation.pairs.columns import FileOptions
from tidings.evaluation.pairs.rows import id_columns, pair_rows
from tidings.evaluation.pairs.sheet import TEXT, SummarySheet, read_sheet
from tidings.metrics.texts import Groups, Texts
from tidings.readers.columns import matching


@dataclass
class PairedTexts(Texts):
    places: Sequence[int] = ()  # of each candidate's first reference or source, among the rows of that file
    notes: list[str] = field(default_factory=list)  # which columns were read, and how rows were paired

    def in_order_of_references(self) -> "PairedTexts":
        return self.taken(sorted(range(len(self.places)), key=self.places.__getitem__))


def _read_sheets(paths: list[Path], options: FileOptions, timelines: bool) -> list[SummarySheet]:
    if list(map(str, paths)).count("-") > 1:
        raise InputError("Standard input can be read only once. Name the other files.")
    sheets = [read_sheet(path, options.headings, options.whole, timelines) for path in paths]
    id = options.id_column or "none"
    if id != "none" and not any(matching(sheet.columns, [id]) for sheet in sheets):
        raise unknown("id column", id, [name for name in sheets[0].columns if name != TEXT])
    # Blank lines at the end of a file are no summaries, unless another file has one there.
    if not (size := max(sheet.filled_rows() for sheet in sheets)):
        raise InputError(f"There is nothing to score: {paths[0]} is empty.")
    return [
        replace(sheet, columns={TEXT: sheet.columns[TEXT][:size]}) if sheet.form == "lines" else sheet
        for sheet in sheets
    ]


def read_pairs(
    candidates: Path,
    references: Sequence[Path],
    options: FileOptions,
    sources: Path | None = None,
    reads: Collection[str] = ("references",),
) -> PairedTexts:
    """`reads` is what the metrics need. Without references, the candidates' table holds them too."""
    paths = [candidates, *references, *([sources] if sources else [])]
    ours, *others = _read_sheets(paths, options, "timelines" in reads)
    documents = [others.pop()] if sources else []
    column = columns.candidate_column(ours, options)
    pairs = PairedTexts(list(map("\n".join, ours.texts(column))), places=range(len(ours)))
    pairs.names = next(iter(id_columns(ours, options.id_column).values()), ())
    pairs.notes += [f"{ours.path}: candidates from {column}."] if column != TEXT else []
    taken, paired = [column], list[Path]()

    def added(earlier: Groups, groups: Groups, sheet: SummarySheet, role: str, names: list[str]) -> Groups:
        """Each candidate's earlier texts, and those of the `groups` in its rows of the sheet."""
        pairs.notes += [f"{sheet.path}: {role} from {', '.join(names)}."] if TEXT not in names else []
        if sheet is not ours:
            pairing = pair_rows(ours, sheet, options.id_column, column)
            groups = [[text for row in rows for text in groups[row]] for rows in pairing.rows]
            if not paired:
                pairs.names, pairs.places = pairing.names, [rows[0] for rows in pairing.rows]
            if sheet.path not in paired and "table" in (ours.form, sheet.form):
                pairs.notes.append(f"{sheet.path}: paired by {pairing.by}.")
            paired.append(sheet.path)
        return [[*one, *other] for one, other in zip_longest(earlier, groups, fillvalue=())]

    if "references" in reads or "timelines" in reads:
        for sheet in others or [ours]:
            taken += (names := columns.references_columns(sheet, options, column if sheet is ours else None))
            groups = columns.references(sheet, names, options.lists, ours.holds_lists(column))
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
