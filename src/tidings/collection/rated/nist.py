"""TAC's manual scores (2008 to 2011), and AESOP's tables and runs."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tidings.collection.public import tac
from tidings.collection.public.documents import read_text
from tidings.collection.rated.ratings import ALL_PEERS, NO_MODELS, Rated, Ratings
from tidings.collection.rated.score_cells import read_scores
from tidings.errors import InputError

_MEASURES = ("pyramid", "responsiveness", "linguistic_quality")
_MANUAL = re.compile(r"(?i)manual\.(peer|model)(?:\.[AB])?(?:\.txt)?")
_TABLE = re.compile(r"(?i)aesop_(allpeers|nomodels)_([AB])(?:\.txt)?")
_DOCUMENT_SET = re.compile(r"D\d{4}-[AB]")
_WIDTHS = {"peer": (9, 10), "model": (7, 8)}  # in 2008, and later
_CASES = {"allpeers": ALL_PEERS, "nomodels": NO_MODELS}


def recognises(files: Sequence[Path]) -> bool:
    return any(_MANUAL.fullmatch(path.name) for path in files)


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    lines = enumerate(read_text(path).split("\n"), 1)
    return ((number, line.split()) for number, line in lines if line.strip())


def _numbers(cells: Sequence[str], path: Path, line: int) -> list[float]:
    return read_scores(cells, [line] * len(cells), "a score", path)


def _manual(path: Path, kind: str) -> Iterator[tuple[int, Rated]]:
    for line, cells in _rows(path):
        id, widths = cells[0].upper(), _WIDTHS[kind]
        if len(cells) not in widths or not _DOCUMENT_SET.fullmatch(id):
            raise InputError(
                f"{path}, line {line}: expected {widths[0]} or {widths[1]} columns, "
                "the first such as D1001-A. Use NIST's file as it is."
            )
        # The last Pyramid score is against three models; a peer also has one against all four.
        of_all, of_three, quality, responsiveness = _numbers([cells[2], *cells[-3:]], path, line)
        scores = (of_all if kind == "peer" else of_three, responsiveness, quality)
        given = {name: score for name, score in zip(_MEASURES, scores, strict=True) if not math.isnan(score)}
        rated = Rated((id[-1], id), cells[1].upper(), None, given)
        rated.is_model, rated.in_case = kind == "model", {("pyramid", ALL_PEERS): of_three}
        yield line, rated


def _add_table(path: Path, case: str, subset: str, summaries: Sequence[Rated]) -> tuple[list[str], int]:
    """AESOP's scores, under the runs' numbers. Gives those names, and the count of rows with no summary."""
    known = {(each.system, int(each.topic[1][3:5])): each for each in summaries if each.topic[0] == subset}
    names: list[str] = []
    unmatched = 0
    for line, cells in list(_rows(path))[1:]:
        names = names or [f"aesop-{number}" for number in range(1, len(cells) - 1)]
        if not names or len(cells) != len(names) + 2 or not cells[1][1:].isdecimal():
            raise InputError(f"{path}, line {line}: expected a summarizer, a topic and a score for each run.")
        if (rated := known.get((cells[0][1:].upper(), int(cells[1][1:])))) is None:
            unmatched += 1
            continue
        for name, value in zip(names, _numbers(cells[2:], path, line), strict=True):
            rated.in_case[name, case] = value
            if case == ALL_PEERS:
                rated.values[name] = value
    return names, unmatched


def read(files: Sequence[Path]) -> Ratings:
    texts, found = tac.read_summaries(files), dict[tuple[str, str], Rated]()
    for path in files:
        if named := _MANUAL.fullmatch(path.name):
            for line, rated in _manual(path, named[1].lower()):
                rated.text = texts.get(rated.topic[1], {}).get(rated.system)
                if found.setdefault((rated.topic[1], rated.system), rated) != rated:
                    raise InputError(
                        f"{path}, line {line}: this summary has other scores elsewhere. Keep one."
                    )
    if len(years := {id[1:3] for id, _ in found}) > 1:
        raise InputError(
            f"TAC's years {', '.join(sorted(years))} number their systems anew. Name one year's folder."
        )
    summaries, columns, notes = list(found.values()), dict[str, None](), []
    tables = {path: named for path in files if (named := _TABLE.fullmatch(path.name))}
    for path, named in tables.items():
        names, unmatched = _add_table(path, _CASES[named[1].lower()], named[2].upper(), summaries)
        columns |= dict.fromkeys(names)
        notes += [f"Rows of {path.name} that have no manual scores: {unmatched:,}."] * bool(unmatched)
    if {named[1].lower() for named in tables.values()} == {"allpeers"}:
        notes.append("AESOP's runs have their All Peers scores in both cases: there is no No Models table.")
    references = {
        (id[-1], id): {name: text for name, text in named.items() if name.isalpha()}
        for id, named in texts.items()
    }
    return Ratings(
        "TAC", summaries, references, _MEASURES, list(columns), sentences="lines", notes=tuple(notes)
    )


def is_run(path: Path) -> bool:
    with path.open("rb") as file:
        return re.match(rb"(?i)\W*(allpeers|nomodels)\s+D\d{4}-", file.read(100)) is not None


def add_run(path: Path, summaries: Sequence[Rated]) -> int:
    """An AESOP run, `CASE SUMMARY SCORE` a line, under its file's name. Gives the count of lines not used."""
    known, unmatched = {(each.topic[1], each.system): each for each in summaries}, 0
    for line, cells in _rows(path):
        if len(cells) != 3 or cells[0].lower() not in _CASES:
            raise InputError(f"{path}, line {line}: write a line as NoModels D1001-A.M.100.A.22 0.35.")
        parts, key = cells[1].upper().split("."), (path.name, _CASES[cells[0].lower()])
        if (rated := known.get((parts[0], parts[-1]))) is None:
            unmatched += 1
        elif not math.isnan(rated.in_case.get(key, math.nan)):
            raise InputError(f"{path}, line {line}: this summary is scored twice. Keep one line.")
        else:
            rated.in_case[key] = _numbers(cells[2:], path, line)[0]
    return unmatched
