"""Which rows of one sheet go with each row of another."""

import re
from collections.abc import Sequence
from itertools import product, starmap
from typing import NamedTuple, TypeAlias

from tidings.errors import InputError
from tidings.evaluation.pairs.sheet import SummarySheet
from tidings.readers.columns import matching, normal

_ID_NAME = re.compile(
    r"(?!(?i:system|model|summarizer))"  # model_id names no row
    r"(.*[\W_]|.*[a-z](?=I))?"  # custom_id, sampleId
    r"(?i:(doc|u|gu|uu)?id|idx|index|key|file(name)?|event)"
)
_BY_ORDER = "--id-column none pairs the rows by their order."

Ids: TypeAlias = dict[str, list[str]]  # the columns of a sheet that hold ids


class Pairing(NamedTuple):
    rows: list[list[int]]  # for each of our rows, theirs
    by: str  # "order", "name" or a column
    names: Sequence[str]


def _plain_number(cell: object) -> str:
    """An id without the zeros of a number: a spreadsheet saves 007 as 7, and pandas as 7.0."""
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", str(cell).strip())


def id_columns(sheet: SummarySheet, named: str | None = None) -> Ids:
    """The column that was named, or else those with the name of an id. Mere row numbers come last."""
    found = {}
    chosen = matching(sheet.columns, [named] if named else [])
    for name in chosen or filter(_ID_NAME.fullmatch, sheet.columns):
        cells, is_certain = sheet.columns[name], bool(chosen) or normal(name) in ("id", "event")
        if None not in cells:
            ids = [str(cell).strip() for cell in cells]
            if is_certain or len(set(ids)) > 1 or len(ids) == 1:  # a constant run_id is none
                found[name] = ids
        elif is_certain and any(cell is not None for cell in cells):
            raise InputError(f"{sheet.place(cells.index(None))} has no id, though others do. Give it one.")
    return dict(sorted(found.items(), key=lambda item: (_are_row_numbers(item[1]), normal(item[0]) != "id")))


def _holding(sheet: SummarySheet, ids: Ids) -> Ids:
    """The columns, under any name, that hold another sheet's ids. Mere row numbers may be there by chance."""
    wanted = [set(each) for each in ids.values() if not _are_row_numbers(each)]
    spelled = {name: list(map(str, cells)) for name, cells in sheet.columns.items() if wanted}
    return {name: cells for name, cells in spelled.items() if set(cells) in wanted}


def _are_row_numbers(ids: Sequence[str]) -> bool:
    return any(list(ids) == [str(row + first) for row in range(len(ids))] for first in (0, 1))


def _by_values(ours: Sequence[object], theirs: Sequence[object]) -> list[list[int]] | None:
    """None unless both hold the same values, and one of them holds each once."""
    for spell in (str, _plain_number):
        left, right = list(map(spell, ours)), list(map(spell, theirs))
        if left == right:
            return [[row] for row in range(len(left))]
        places: dict[str, list[int]] = {}
        for row, value in enumerate(right):
            places.setdefault(value, []).append(row)
        if places.keys() == set(left) and len(places) in (len(left), len(right)):
            return [places[value] for value in left]
    return None


def pair_rows(ours: SummarySheet, theirs: SummarySheet, id_column: str | None, candidates: str) -> Pairing:
    """By an id, or by a shared column other than `candidates` that tells the rows apart; or else by order."""
    if ours.form == theirs.form == "folder":
        return Pairing(_by_file_names(ours, theirs), "name", ours.columns["file"])
    counts = f"{ours.name} has {len(ours):,} summaries and {theirs.name} has {len(theirs):,}"
    our_ids, their_ids = id_columns(ours, id_column), id_columns(theirs, id_column)
    if id_column != "none":
        our_ids, their_ids = our_ids or _holding(ours, their_ids), their_ids or _holding(theirs, our_ids)
        tried = list(product(our_ids, their_ids))
        for one, cells in () if id_column else ours.columns.items():
            if one != candidates and len(set(map(str, cells))) == len(ours) == len(theirs) > 1:
                tried += [(one, other) for other in matching(theirs.columns, [one])]
        if pairing := _by_columns(ours, theirs, tried):
            return pairing._replace(names=our_ids.get(pairing.by, ()))
        if our_ids and their_ids:
            _refuse_differing(our_ids, their_ids, counts)
        else:
            _refuse_unordered(ours, our_ids, theirs)
            _refuse_unordered(theirs, their_ids, ours)
    if len(ours) != len(theirs):
        has_lines = "lines" in (ours.form, theirs.form)
        hint = " If a file is one summary, `tidings score` takes --whole." if has_lines else ""
        raise InputError(f"{counts}. They must match row for row.{hint}")
    names = next(iter([*our_ids.values(), *their_ids.values()]), ())
    return Pairing([[row] for row in range(len(ours))], "order", names)


def _by_columns(ours: SummarySheet, theirs: SummarySheet, tried: list[tuple[str, str]]) -> Pairing | None:
    """The pairing by the best of these pairs of columns, if any hold the same values."""
    found = {}
    for one, other in tried:
        sides = ours.columns[one], theirs.columns[other]
        # Rows that are only numbered in each file say nothing against a real id.
        are_numbered = all(_are_row_numbers(list(map(_plain_number, side))) for side in sides)
        if not are_numbered and (rows := _by_values(*sides)):
            found[one] = rows
    # Repeated ids in the same order say less than ids that tell the rows apart.
    distinct = {name: len(set(map(str, ours.columns[name]))) for name in found}
    best = [name for name in found if distinct[name] == max(distinct.values())]
    if rivals := [name for name in best if found[name] != found[best[0]]]:
        raise InputError(
            f"The columns {best[0]} and {rivals[0]} pair the rows of {ours.name} and {theirs.name} in "
            "different ways. Name the right one with --id-column."
        )
    return Pairing(found[best[0]], best[0], ()) if best else None


def _refuse_differing(our_ids: Ids, their_ids: Ids, counts: str) -> None:
    """Both sheets have ids that do not pair them. That is an error, unless they only number the rows."""
    left, right = next(iter(our_ids.values())), next(iter(their_ids.values()))
    are_alike = any(ids in their_ids.values() for ids in our_ids.values())
    if not (are_alike and (_are_row_numbers(left) or _are_row_numbers(right))):
        lone = set(left) ^ set(right)
        fault = f"Some ids are in only one, such as {min(lone)!r}" if lone else "Both repeat their ids"
        raise InputError(f"{counts}. {fault}. Give both the same ids, or name their column. {_BY_ORDER}")


def _refuse_unordered(sheet: SummarySheet, ids: Ids, other: SummarySheet) -> None:
    """Refuse to pair by order a folder, or a sheet whose ids number its rows in another order."""
    if sheet.form == "folder":
        raise InputError(f"{sheet.name} is a folder, and {other.name} has no ids to pair with its files.")
    for name, cells in sheet.columns.items():
        # Without ids, any column of numbers may be one: the index that pandas saves has no name.
        if name in ids or (not ids and all(str(cell).isdecimal() for cell in cells)):
            ends = (re.search(r"\d{1,9}$", str(cell).strip()) for cell in cells)
            numbers = [int(end[0]) if end else -1 for end in ends]
            if numbers != sorted(numbers) and _are_row_numbers(list(map(str, sorted(numbers)))):
                raise InputError(
                    f"{sheet.name} is not in the order of its {name}, and {other.name} has no ids. "
                    f"Sort the rows, or give both files ids. If the order is right, {_BY_ORDER}"
                )


def _by_file_names(ours: SummarySheet, theirs: SummarySheet) -> list[list[int]]:
    """`a.txt` goes with `a.txt`, `a.1.txt` or the folder `a`. Failing that, names are paired by a number."""
    files, stems, entries = ours.columns["file"], ours.columns["id"], theirs.columns["file"]
    places = {stem: row for row, stem in enumerate(stems)} if len(set(stems)) == len(stems) else {}
    places |= {name: row for row, name in enumerate(files)}
    rows: list[list[int]] = [[] for _ in files]
    strays = []
    for row, entry in enumerate(entries):
        name = entry
        while name and name not in places:
            name = name.rpartition(".")[0]
        if name:
            rows[places[name]].append(row)
        else:
            strays.append(f"{theirs.name}/{entry}")
    unmatched = [f"{ours.name}/{name}" for name, group in zip(files, rows, strict=True) if not group] + strays
    if unmatched and not (rows := _by_shared_part(files, entries)):
        raise InputError(
            f"{ours.name} has {len(files):,} files and {theirs.name} has {len(entries):,}. "
            f"{len(unmatched):,} have no match by name, such as {unmatched[0]}. "
            "For a.txt, name the references a.txt, or a.1.txt, a.2.txt and so on."
        )
    return rows


def _parts(names: Sequence[str], pattern: str) -> list[tuple[str, ...]]:
    """The first match in every name, the second and so on; and the same from the end."""
    matches = [re.findall(pattern, name) for name in names]
    return [*zip(*matches, strict=False), *zip(*map(reversed, matches), strict=False)]


def _by_shared_part(files: Sequence[str], entries: Sequence[str]) -> list[list[int]]:
    """`name.001.txt` goes with `name.A.001.txt`, `7_decoded` with `7_reference`, and `cand7` with `ref7`."""
    for pattern in (r"[^\W_]+", r"\d+"):
        ours, theirs = _parts(files, pattern), _parts(entries, pattern)
        keys = [ids for ids in ours if len(set(ids)) == len(files) and (len(files) > 1 or ids[0].isdigit())]
        found = list(filter(None, starmap(_by_values, product(keys, theirs))))
        if found and all(rows == found[0] for rows in found):
            return found[0]
    return []
