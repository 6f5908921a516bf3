"""Bringing an outside metric's scores to any rated data."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from tidings.collection.rated import nist, table
from tidings.collection.rated.ratings import Rated, Ratings
from tidings.collection.rated.score_cells import is_numeric
from tidings.collection.rated.table import name_key
from tidings.errors import InputError
from tidings.readers.tables import read_table


def _add_table(data: Any, source: str, ratings: Ratings) -> tuple[list[str], int]:
    scores = read_table(data, table.KEYS, required=("topic", "system"))
    columns = [column for column in table.own_columns(scores) if is_numeric(scores[column].to_list())]
    if not columns:
        raise InputError(f"{source} has no column of numbers beside its topic and system. Add the scores.")
    known: dict[tuple[str, str], list[Rated]] = defaultdict(list)
    for rated in ratings.summaries:
        known[name_key(rated.topic[1]), name_key(rated.system)].append(rated)
    keyed, unmatched = table.keyed_rows(scores, source), 0
    means = table.mean_scores(scores, columns, list(keyed.values()), source)
    for (((subset, topic), system), rows), values in zip(keyed.items(), means, strict=True):
        alike = known[name_key(topic), name_key(system)]
        found = [rated for rated in alike if not subset or name_key(rated.topic[0]) in (name_key(subset), "")]
        if len(found) > 1 or len(rows) > 1:
            remedy = (
                "is in several sets. Add a set column" if len(found) > 1 else "is scored twice. Keep one row"
            )
            raise InputError(f"{source}, line {scores['line'][rows[-1]]}: {system} on {topic} {remedy}.")
        unmatched += not found
        for rated in found:
            rated.values |= values
    if unmatched == len(keyed):
        example = ratings.summaries[0]
        raise InputError(
            f"No row of {source} names a summary of {ratings.name}. "
            f"Its topics are named like {example.topic[1]!r}, and its systems like {example.system!r}."
        )
    return columns, unmatched


def with_scores(ratings: Ratings, data: Any, source: str) -> Ratings:
    """The ratings with the columns of a table of topic, system and scores, or with an AESOP run."""
    copies = [
        replace(each, values=dict(each.values), in_case=dict(each.in_case)) for each in ratings.summaries
    ]
    ratings = replace(ratings, summaries=copies)
    if isinstance(data, Path) and data.is_file() and nist.is_run(data):
        columns, unmatched = [data.name], nist.add_run(data, copies)
    else:
        columns, unmatched = _add_table(data, source, ratings)
    for column in columns:
        if column in (*ratings.measures, *ratings.columns, *ratings.more_columns):
            raise InputError(f"{source}: there are already scores named {column!r}. Rename these.")
    notes = (f"Rows of {source} that name no rated summary: {unmatched:,}.",) * bool(unmatched)
    return replace(ratings, columns=[*ratings.columns, *columns], notes=ratings.notes + notes)
