"""Which rows of one sheet go with each row of another."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tidings.errors import InputError
from tidings.evaluation.pairs.sheet import SummarySheet
from tidings.readers.columns import matching, normal

_ID_NAME = re.compile(
    r"(?!(?i:system|model|summarizer))"  # model_id names no row
    r"(.*[\W_]|.*[a-z](?=I))?"  # custom_id, sampleId
    r"(?i:(doc|u|gu|uu)?id|idx|index|key|file(name)?|event)"
)
_BY_ORDER = "--id-column none pairs the rows by their order."


class Pairing(NamedTuple):
    rows: list[list[int]]  # for each of our rows, theirs
    by: str  # for a note: "by order", or by which column
    names: Sequence[str] | None


def _spelled(cell: object) -> str:
    """A spreadsheet saves the id 007 as 7, and pandas as 7.0."""
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", str(cell).strip())


def id_columns(sheet: SummarySheet, named: str | None = None) -> dict[str, list[str]]:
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
    return dict(sorted(found.items(), key=lambda item: (_counts_rows(item[1]), normal(item[0]) != "id")))


def _holding(sheet: SummarySheet, ids: dict[str, list[str]]) -> dict[str, list[str]]:
    """The columns, under any name, that hold another sheet's ids. Mere row numbers may be there by chance."""
    wanted = [set(each) for each in ids.values() if not _counts_rows(each)]
    spelled = {name: list(map(str, cells)) for name, cells in sheet.columns.items() if wanted}
    return {name: cells for name, cells in spelled.items() if set(cells) in wanted}


def _counts_rows(ids: Sequence[str]) -> bool:
    return any(list(ids) == [str(row + first) for row in range(len(ids))] for first in (0, 1))


def _are_numbers(cells: Sequence[object]) -> bool:
    return all(str(cell).isdecimal() for cell in cells)


def _is_shuffled(ids: Sequence[str]) -> bool:
    """Whether the ids number the rows of some file, in another order than this one."""
    numbers = [int(end[0]) if (end := re.search(r"\d{1,9}$", id)) else -1 for id in ids]
    return numbers != sorted(numbers) and _counts_rows(list(map(str, sorted(numbers))))


def _by_values(ours: Sequence[object], theirs: Sequence[object]) -> list[list[int]] | None:
    """None unless both hold the same values, and one of them holds each once."""
    for spell in (str, _spelled):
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
        return Pairing(_by_file_names(ours, theirs), "by name", ours.columns["file"])
    counts = f"{ours.path} has {len(ours):,} summaries and {theirs.path} has {len(theirs):,}"
    our_ids, their_ids = id_columns(ours, id_column), id_columns(theirs, id_column)
    if id_column != "none":
        our_ids, their_ids = our_ids or _holding(ours, their_ids), their_ids or _holding(theirs, our_ids)
        if pairing := _by_columns(ours, theirs, our_ids, their_ids, None if id_column else candidates):
            return pairing
        _refuse_order(ours, theirs, our_ids, their_ids, counts)
    if len(ours) != len(theirs):
        raise InputError(
            f"{counts}. They must match line for line. If each file is one summary, give --whole."
        )
    names = next(iter([*our_ids.values(), *their_ids.values()]), None)
    return Pairing([[row] for row in range(len(ours))], "by order", names)


def _by_columns(
    ours: SummarySheet,
    theirs: SummarySheet,
    our_ids: dict[str, list[str]],
    their_ids: dict[str, list[str]],
    candidates: str | None,
) -> Pairing | None:
    """By their ids; and unless `candidates` is None, by any other column that both have."""
    tried = [(one, other) for one in our_ids for other in their_ids]
    if candidates:
        tried += [
            (one, other)
            for one, cells in ours.columns.items()
            for other in theirs.columns
            if normal(one) == normal(other)
            and one != candidates
            and len(set(map(str, cells))) == len(ours) == len(theirs) > 1
        ]
    found = {}
    for one, other in tried:
        sides = ours.columns[one], theirs.columns[other]
        # Rows that are only numbered in each file say nothing against a real id.
        are_row_numbers = all(_counts_rows(list(map(_spelled, side))) for side in sides)
        if not are_row_numbers and (rows := _by_values(*sides)):
            found[one] = rows
    # Repeated ids in the same order say less than ids that tell the rows apart.
    distinct = {name: len(set(map(str, ours.columns[name]))) for name in found}
    best = [name for name in found if distinct[name] == max(distinct.values())]
    if not best:
        return None
    if rivals := [name for name in best if found[name] != found[best[0]]]:
        raise InputError(
            f"The columns {best[0]} and {rivals[0]} pair the rows of {ours.path} and {theirs.path} in "
            "different ways. Name the right one with --id-column."
        )
    return Pairing(found[best[0]], f"by {best[0]}", our_ids.get(best[0]))


def _refuse_order(
    ours: SummarySheet,
    theirs: SummarySheet,
    our_ids: dict[str, list[str]],
    their_ids: dict[str, list[str]],
    counts: str,
) -> None:
    """Refuse where there are ids, and they give a reason to doubt the order."""
    if our_ids and their_ids:
        left, right = next(iter(our_ids.values())), next(iter(their_ids.values()))
        numbered_alike = any(ids in their_ids.values() for ids in our_ids.values())
        if numbered_alike and (_counts_rows(left) or _counts_rows(right)):
            return
        lone = set(left) ^ set(right)
        fault = f"Some ids are in only one, such as {min(lone)!r}" if lone else "Both repeat their ids"
        raise InputError(f"{counts}. {fault}. Give both the same ids, or name their column. {_BY_ORDER}")
    for sheet, ids, other in ((ours, our_ids, theirs), (theirs, their_ids, ours)):
        if sheet.form == "folder":
            raise InputError(f"{sheet.path} is a folder, and {other.path} has no ids to pair with its files.")
        # Under any name: the index that pandas saves has none.
        numbers = {
            name: list(map(str, cells)) for name, cells in sheet.columns.items() if _are_numbers(cells)
        }
        if shuffled := [name for name, cells in (ids or numbers).items() if _is_shuffled(cells)]:
            raise InputError(
                f"{sheet.path} is not in the order of its {shuffled[0]}, and {other.path} has no "
                f"ids. Sort the rows, or give both files ids. If the order is right, {_BY_ORDER}"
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
            strays.append(theirs.path / entry)
    unmatched = [ours.path / name for name, group in zip(files, rows, strict=True) if not group] + strays
    if unmatched and not (rows := _by_shared_part(files, entries)):
        raise InputError(
            f"{ours.path} has {len(files):,} files and {theirs.path} has {len(entries):,}. "
            f"{len(unmatched):,} have no match by name, such as {unmatched[0]}. "
            "For a.txt, name the references a.txt, or a.1.txt, a.2.txt and so on."
        )
    return rows


def _by_shared_part(files: Sequence[str], entries: Sequence[str]) -> list[list[int]]:
    """`name.001.txt` goes with `name.A.001.txt`, `7_decoded` with `7_reference`, and `cand7` with `ref7`."""
    for part in (r"[^\W_]+", r"\d+"):
        ours, theirs = ([re.findall(part, name) for name in names] for names in (files, entries))
        # The same part of every name, counted from either end.
        our_parts, their_parts = (
            [*zip(*names, strict=False), *zip(*map(reversed, names), strict=False)]
            for names in (ours, theirs)
        )
        found = [
            rows
            for ids in our_parts
            if len(set(ids)) == len(files) and (len(files) > 1 or ids[0].isdigit())
            for other in their_parts
            if (rows := _by_values(ids, other))
        ]
        if found and all(rows == found[0] for rows in found):
            return found[0]
    return []
