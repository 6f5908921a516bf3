"""Which of a sheet's columns hold the candidates, the references and the sources."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tidings.errors import InputError, unknown
from tidings.evaluation.pairs.sheet import TEXT, SummarySheet
from tidings.metrics.texts import Groups, warn
from tidings.readers.columns import listing, matching, normal

_CANDIDATES = (
    *("candidate", "prediction", "hypothesis", "system summary", "generated summary", "predicted summary"),
    *("candidate summary", "model summary", "machine summary", "system output", "model output", "generated"),
    *("generated text", "generation", "candidates", "predictions", "decoded", "pred", "hyp", "output"),
    *("response", "completion", "summary text"),
)
_REFERENCES = [
    re.compile(rf"(?:{stem})(?:summary|text)?(?:(?P<several>s|summaries)|(?P<numbered>\d+|[a-h]))?")
    for stem in ("ref|reference", "gold|groundtruth", "target", "highlight", "human(?=summar)", "abstract")
]
_USUAL = ("summary", "text", "reference", "references", "ref", "refs", "target", "gold", "highlights")
# For `read_table`, which finds the header by the names that it is given, and gives each a column.
HEADINGS: dict[str, Sequence[str]] = dict.fromkeys((*_CANDIDATES, *_USUAL), ())
_SYSTEMS = ("system", "system_id", "system_name", "model", "model_id", "model_name", "summarizer_id")
_SOURCES = re.compile(r"(source|src|article|document|doc|input|context|dialogue|body|content|text)(text)?s?")
_BESIDE_SUMMARIES = re.compile(r"title|headline|prompt|instruction|question|query|topic|id|url|date|time")
_SEVERAL = re.compile(r"(ref|reference|gold|target|label|human|groundtruth)\w*(s|summaries)")
_PROSE = 2.5  # a column whose cells have this many words holds prose, not names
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

    def __post_init__(self) -> None:
        if self.lists not in (None, "references", "sentences"):
            raise unknown("value of lists", str(self.lists), ("references", "sentences"))

    @property
    def headings(self) -> list[str]:
        named = (self.candidate_column, *self.reference_columns, self.source_column, self.id_column)
        return list(filter(None, named))


def reference_columns(columns: Sequence[str]) -> list[str]:
    """Those under the best of the usual names. A column of lists already holds the single reference."""
    for pattern in _REFERENCES:
        if found := {column: match for column in columns if (match := pattern.fullmatch(normal(column)))}:
            lists = any(match["several"] for match in found.values())
            return [column for column, match in found.items() if match.lastgroup or not lists]
    return []


def summary_columns(columns: Sequence[str], candidate: str | None = None) -> tuple[str | None, list[str]]:
    """The candidates' column and the references'. Beside a system's output, `summary` is the reference."""
    candidate = candidate or next(iter(matching(columns, (*_CANDIDATES, "summary", "text"))), None)
    others = [column for column in columns if column != candidate]
    return candidate, reference_columns(others) or matching(others, ["summary"])


def _found(sheet: SummarySheet, role: str, names: Sequence[str]) -> list[str]:
    if not names or not all(matching(sheet.columns, [name]) for name in names):
        raise InputError(
            f"{sheet.name} has no {' or '.join(map(repr, names)) or role} column with text in it. "
            f"Name the right one with --{role}-column; it has: {listing(sheet.columns)}."
        )
    return matching(sheet.columns, names)


def refuse_rivals(sheet: SummarySheet, role: str, chosen: str, taken: Sequence[str] = ()) -> None:
    """Refuse a guessed column if another column of prose, under an unknown name, may be the right one."""
    known = {chosen, *taken, *reference_columns(list(sheet.columns)), *matching(sheet.columns, _SYSTEMS)}
    rivals = [
        column
        for column in sheet.columns
        if column not in known
        and not (_SOURCES.fullmatch(normal(column)) or _BESIDE_SUMMARIES.fullmatch(normal(column)))
        and (sheet.words(column) >= _PROSE or (sheet.words(column) and "summar" in normal(column)))
    ]
    if rivals:
        doubt = f"the {role}s may be in {chosen} or in {listing(rivals)}"
        raise InputError(f"{sheet.name}: {doubt}. Name one with --{role}-column.")


def candidate_column(sheet: SummarySheet, options: FileOptions) -> str:
    if TEXT in sheet.columns:
        return TEXT
    guessed, _ = summary_columns(list(sheet.columns), options.candidate_column)
    column = _found(sheet, "candidate", [guessed] if guessed else [])[0]
    guess = "" if options.candidate_column else normal(column)
    if guess in ("summary", "text"):
        refuse_rivals(sheet, "candidate", column, matching(sheet.columns, options.headings))
    if guess in ("candidates", "predictions") and sheet.holds_lists(column):
        raise InputError(
            f"{sheet.name} has lists under {column}, which may each be several summaries. Keep one a row; "
            f"or if each list is one summary's sentences, give --candidate-column {column}."
        )
    for name in matching(sheet.columns, _SYSTEMS):
        systems = list(dict.fromkeys(str(cell) for cell in sheet.columns[name] if cell is not None))
        if name != column and len(systems) > 1 and sheet.words(name) < _PROSE:
            warn(f"{sheet.name} holds several systems ({listing(systems)}), and the means are over them all.")
    return column


def _references_columns(sheet: SummarySheet, options: FileOptions, candidate: str | None) -> list[str]:
    """`candidate` is the candidates' column, where this sheet holds both sides."""
    if candidate == TEXT:
        raise InputError(f"Name the references after {sheet.name}, or give one table with both columns.")
    if TEXT in (names := list(sheet.columns)):
        return [TEXT]
    if options.reference_columns or candidate:
        return _found(sheet, "reference", options.reference_columns or summary_columns(names, candidate)[1])
    columns = _found(sheet, "reference", reference_columns(names) or matching(names, ["summary", "text"])[:1])
    if normal(columns[0]) == "text":
        refuse_rivals(sheet, "reference", columns[0])
    return columns


def source_columns(
    documents: list[SummarySheet], others: list[SummarySheet], options: FileOptions, taken: list[str]
) -> list[tuple[SummarySheet, str]]:
    """The column of each sheet of `documents`; without any, the first that the `others` have to spare."""
    found = []
    for sheet in documents or others:
        usual = [name for name in sheet.columns if name != TEXT and _SOURCES.fullmatch(normal(name))]
        names = matching(sheet.columns, [options.source_column]) if options.source_column else usual
        if names := [name for name in names if documents or options.source_column or name not in taken]:
            found.append((sheet, max(names, key=sheet.words)))  # `source` may also name a newspaper
        elif documents and TEXT in sheet.columns:
            found.append((sheet, TEXT))
    if len(found) < (len(documents) or 1):
        raise InputError("Cannot find the sources. Give --sources FILE, or name them with --source-column.")
    return found if documents else found[:1]


def references(
    sheet: SummarySheet, options: FileOptions, ours: SummarySheet, candidate: str
) -> tuple[list[str], Groups]:
    """The sheet's columns of references, and each row's texts in them. `ours` holds the candidates."""
    columns = _references_columns(sheet, options, candidate if sheet is ours else None)
    rows: list[list[str]] = [[] for _ in range(len(sheet))]
    for column in columns:
        joined = sheet.holds_lists(column) and _are_sentences(
            sheet, column, options.lists, ours.holds_lists(candidate)
        )
        for row, group in zip(rows, sheet.texts(column), strict=True):
            row += filter(None, ["\n".join(group)] if joined else group)  # a cell may be empty
    return columns, rows


def _are_sentences(sheet: SummarySheet, column: str, said: str | None, split: bool) -> bool:
    """Whether each list is one reference's sentences. `split` says that the candidates came as such lists."""
    groups = sheet.texts(column)
    are_words = all(text.isascii() and len(text.split()) < 2 for group in groups for text in group)
    if are_words and max(map(len, groups)) >= _LEAST_TOKENS:
        raise InputError(f"{sheet.name} gives its references as lists of words. Join each into one text.")
    if said or normal(column) == "highlights":
        return said != "references"
    if _SEVERAL.fullmatch(normal(column)) or (column == TEXT and not split):
        return False
    raise InputError(
        f"{sheet.name} has lists{f' under {column}' * (column != TEXT)}. Give --lists sentences if each is "
        "the sentences of one reference, or --lists references if it is several references."
    )
