"""TAC's manual scores (2008 to 2011), and AESOP's tables and runs."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tidings.collection.plain_files import head, read_text
from tidings.collection.public import tac
from tidings.errors import InputError
from tidings.evaluation.rated.ratings import ALL_PEERS, NO_MODELS, Rated, Ratings
from tidings.evaluation.rated.table import read_score

_MEASURES = ("pyramid", "responsiveness", "linguistic_quality")
_MANUAL = re.compile(r"(?i)manual\.(peer|model)(?:\.[AB])?(?:\.txt)?")
_TABLE = re.compile(r"(?i)aesop_(?:allpeers|nomodels)_[AB](?:\.txt)?")
_DOCUMENT_SET = re.compile(r"D\d{4}-[AB]")
_WIDTHS = {"peer": (9, 10), "model": (7, 8)}  # in 2008, and later
_CASES = {"allpeers": ALL_PEERS, "nomodels": NO_MODELS}


def marks(path: Path) -> bool:
    return bool(_MANUAL.fullmatch(path.name))


def _rows(path: Path) -> list[tuple[str, list[str]]]:
    """Each line that is not blank: its place, for messages, and its cells."""
    lines = enumerate(read_text(path).split("\n"), 1)
    return [(f"{path}, line {number}", line.split()) for number, line in lines if line.strip()]


def _manual(cells: Sequence[str], kind: str, place: str) -> Rated:
    id, (narrow, wide) = cells[0].upper(), _WIDTHS[kind]
    if len(cells) not in (narrow, wide) or not _DOCUMENT_SET.fullmatch(id):
        raise InputError(f"{place}: expected NIST's {narrow} or {wide} columns, the first such as D1001-A.")
    # The last Pyramid score is against three models; a peer also has one against all four.
    of_all, of_three, quality, overall = (read_score(cell, place) for cell in (cells[2], *cells[-3:]))
    scores = zip(_MEASURES, (of_all if kind == "peer" else of_three, overall, quality), strict=True)
    rated = Rated((id[-1], id), cells[1].upper(), is_model=kind == "model")
    rated.values = {name: score for name, score in scores if not math.isnan(score)}
    rated.values["pyramid", ALL_PEERS] = of_three
    return rated


def _table_rows(path: Path, year: str) -> Iterator[tuple[str, Rated]]:
    """A row of AESOP's table is a summarizer, a topic and each run's score: `S22 T7 0.1 0.3`."""
    _, case, subset = path.name.upper().removesuffix(".TXT").split("_")
    rows = _rows(path)[1:]
    for place, cells in rows:
        if len(cells) != max(len(rows[0][1]), 3) or not cells[1][1:].isdecimal():
            raise InputError(f"{place}: expected a summarizer, a topic and a score for each run.")
        rated = Rated((subset, f"D{year}{int(cells[1][1:]):02}-{subset}"), cells[0][1:])
        for number, cell in enumerate(cells[2:], 1):
            # The All Peers score also stands in where there is no table for No Models.
            key = f"aesop-{number}" if case == "ALLPEERS" else (f"aesop-{number}", NO_MODELS)
            rated.values[key] = read_score(cell, place)
        yield place, rated


def read(files: Sequence[Path]) -> Ratings:
    texts, found = tac.read_summaries(files), dict[tuple[str, str], Rated]()
    for path in filter(marks, files):
        for place, cells in _rows(path):
            rated = _manual(cells, path.name.lower().split(".")[1], place)
            rated.text = texts[rated.topic[1]].get(rated.system)
            if found.setdefault((rated.topic[1], rated.system), rated) != rated:
                raise InputError(f"{place}: this summary has other scores elsewhere. Keep one.")
    if len(years := sorted({id[1:3] for id, _ in found})) > 1:
        raise InputError(f"TAC's years {', '.join(years)} number their systems anew. Name one year's folder.")
    references = {(id[-1], id): tac.by_people(named) for id, named in texts.items()}
    tables = {path.name.lower().removesuffix(".txt"): path for path in files if _TABLE.fullmatch(path.name)}
    notes = []
    if tables and not any("nomodels" in name for name in tables):
        notes.append("AESOP's runs have their All Peers scores in both cases: there is no No Models table.")
    ratings = Ratings("TAC", list(found.values()), references, _MEASURES, sentences="lines", notes=notes)
    if not (rows := [row for year in years for path in tables.values() for row in _table_rows(path, year)]):
        return ratings
    runs = max(len(rated.values) for _, rated in rows)
    return ratings.joined("AESOP's tables", [f"aesop-{number + 1}" for number in range(runs)], rows)


def is_run(path: Path) -> bool:
    return re.match(rb"(?i)\W*(allpeers|nomodels)\s+D\d{4}-", head(path)) is not None


def with_run(ratings: Ratings, path: Path) -> Ratings:
    """The ratings with an AESOP run's scores, under its file's name."""
    rows = []
    for place, cells in _rows(path):
        if len(cells) != 3 or cells[0].lower() not in _CASES:
            raise InputError(f"{place}: write a line as NoModels D1001-A.M.100.A.22 0.35.")
        name, values = (
            cells[1].split("."),
            {(path.name, _CASES[cells[0].lower()]): read_score(cells[2], place)},
        )
        rows.append((place, Rated(("", name[0]), name[-1], values=values)))
    return ratings.joined(str(path), [path.name], rows)
