"""TAC's manual scores (2008 to 2011), and AESOP's tables and runs."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from tidings.collection.public import tac
from tidings.collection.public.documents import read_text
from tidings.collection.rated.ratings import ALL_PEERS, NO_MODELS, Rated, Ratings
from tidings.collection.rated.score_cells import read_score
from tidings.errors import InputError

_MEASURES = ("pyramid", "responsiveness", "linguistic_quality")
_MANUAL = re.compile(r"(?i)manual\.(peer|model)(?:\.[AB])?(?:\.txt)?")
_TABLE = re.compile(r"(?i)aesop_(allpeers|nomodels)_([AB])(?:\.txt)?")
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
    values = {name: score for name, score in scores if not math.isnan(score)}
    in_case = {("pyramid", ALL_PEERS): of_three}
    return Rated((id[-1], id), cells[1].upper(), None, values, is_model=kind == "model", in_case=in_case)


def _add_table(path: Path, case: str, subset: str, summaries: Sequence[Rated]) -> tuple[list[str], int]:
    """Add AESOP's scores, under the runs' numbers. Returns those, and the count of rows with no summary."""
    known = {(each.system, int(each.topic[1][3:5])): each for each in summaries if each.topic[0] == subset}
    names, unmatched = list[str](), 0
    for place, cells in _rows(path)[1:]:
        names = names or [f"aesop-{number}" for number in range(1, len(cells) - 1)]
        if not names or len(cells) != len(names) + 2 or not cells[1][1:].isdecimal():
            raise InputError(f"{place}: expected a summarizer, a topic and a score for each run.")
        if (rated := known.get((cells[0][1:].upper(), int(cells[1][1:])))) is None:
            unmatched += 1
            continue
        for name, cell in zip(names, cells[2:], strict=True):
            rated.in_case[name, case] = read_score(cell, place)
            if case == ALL_PEERS:  # which also stands in where there is no table for No Models
                rated.values[name] = rated.in_case[name, case]
    return names, unmatched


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
    summaries, columns, notes = list(found.values()), dict[str, None](), []
    tables = {path: named for path in files if (named := _TABLE.fullmatch(path.name))}
    for path, named in tables.items():
        names, unmatched = _add_table(path, _CASES[named[1].lower()], named[2].upper(), summaries)
        columns |= dict.fromkeys(names)
        if unmatched:
            notes.append(f"Rows of {path.name} that have no manual scores: {unmatched:,}.")
    if {named[1].lower() for named in tables.values()} == {"allpeers"}:
        notes.append("AESOP's runs have their All Peers scores in both cases: there is no No Models table.")
    references = {(id[-1], id): tac.by_people(named) for id, named in texts.items()}
    return Ratings("TAC", summaries, references, _MEASURES, list(columns), sentences="lines", notes=notes)


def is_run(path: Path) -> bool:
    with path.open("rb") as file:
        return re.match(rb"(?i)\W*(allpeers|nomodels)\s+D\d{4}-", file.read(100)) is not None


def add_run(path: Path, summaries: Sequence[Rated]) -> int:
    """Add an AESOP run's scores under its file's name. Returns the count of lines with no summary."""
    known, unmatched = {(each.topic[1], each.system): each for each in summaries}, 0
    for place, cells in _rows(path):
        if len(cells) != 3 or cells[0].lower() not in _CASES:
            raise InputError(f"{place}: write a line as NoModels D1001-A.M.100.A.22 0.35.")
        parts, key = cells[1].upper().split("."), (path.name, _CASES[cells[0].lower()])
        if (rated := known.get((parts[0], parts[-1]))) is None:
            unmatched += 1
        elif not math.isnan(rated.in_case.get(key, math.nan)):
            raise InputError(f"{place}: this summary is scored twice. Keep one line.")
        else:
            rated.in_case[key] = read_score(cells[2], place)
    return unmatched
