"""A user's own table: a row for each summary, or for each rater's scores of a summary."""

import json
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from statistics import fmean
from typing import Any

import polars as pl

from tidings.collection.rated.numbers import is_numeric, read_scores
from tidings.collection.rated.ratings import Rated, Ratings, Topic
from tidings.errors import InputError, unknown
from tidings.readers.columns import listing, matching, normal
from tidings.readers.tables import read_table

KEYS = {
    "topic": (
        "topic_id",
        "doc_id",
        "document_id",
        "article_id",
        "instance_id",
        "input_id",
        "event",
        "docset",
        "doc",
        "document",
        "article",
        "input",
        "id",
    ),
    "system": (
        "system_id",
        "system_name",
        "summarizer",
        "summarizer_id",
        "peer",
        "model",
        "model_id",
        "model_name",
        "method",
    ),
    "set": ("subset",),
}
_OTHERS = {
    "summary": ("candidate", "hypothesis", "prediction", "system_summary", "decoded", "output", "text"),
    "is_reference": ("is_model",),
    "rater": ("annotator", "evaluator", "judge", "rater_id", "annotator_id", "worker_id"),
}
_REFERENCE = re.compile(r"(?:ref|reference|gold|target)s?(?:summary|summaries|text)?(?:\d*|[a-d])")
_HUMAN = re.compile(
    r"(?:human|manual|expert).*|(?:overall)?(?:relevance|coherence|consistency|fluency|responsiveness|readability"
    r"|informativeness|faithfulness|quality|linguisticquality|pyramid|grade|rating|overall)(?:score)?"
)
_FLAGS = dict.fromkeys(("true", "yes", "y", "1", "x"), True) | dict.fromkeys(
    ("false", "no", "n", "0", ""), False
)


def folded(name: str) -> str:
    """A name without what typing varies: letter case and width, spacing, and a closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def keyed_rows(table: pl.DataFrame, source: object) -> dict[tuple[Topic, str], list[int]]:
    """The rows of each summary. Names that are the same once folded are one, in their first spelling."""
    spellings: dict[tuple[str, str], str] = {}
    rows = defaultdict(list)
    for row, (line, *cells) in enumerate(table.select("line", *KEYS).iter_rows()):
        for key, cell in zip(KEYS, cells, strict=True):
            if cell is None and (key != "set" or table["set"].count()):
                raise InputError(f"{source}, line {line}: the {key} is empty. Fill it in, or remove the row.")
        topic, system, subset = (
            spellings.setdefault((key, folded(cell or "")), cell or "")
            for key, cell in zip(KEYS, cells, strict=True)
        )
        rows[(subset, topic), system].append(row)
    return rows


def own_columns(table: pl.DataFrame) -> list[str]:
    return table.columns[table.columns.index("line") + 1 :]


def mean_scores(
    table: pl.DataFrame, columns: Sequence[str], rows: Sequence[list[int]], source: object
) -> list[dict[str, float]]:
    """For each group of rows, the mean of the scores that it has in each column."""
    means: list[dict[str, float]] = [{} for _ in rows]
    for column in columns:
        scores = read_scores(table[column].to_list(), table["line"].to_list(), column, source)
        for values, group in zip(means, rows, strict=True):
            if given := [scores[row] for row in group if not math.isnan(scores[row])]:
                values[column] = fmean(given)
    return means


def _texts(cell: str | None) -> list[str]:
    """A cell holds one reference, or a JSON list of them."""
    with suppress(ValueError, RecursionError):
        if cell and cell.startswith("[") and all(isinstance(each, str) for each in json.loads(cell)):
            return [each.strip() for each in json.loads(cell) if each.strip()]
    return [cell] if cell else []


def _measures(columns: Sequence[str], human: Sequence[str], source: object) -> list[str]:
    for name in human:
        if not matching(columns, [name]):
            raise unknown(f"column of {source}", name, columns)
    measures = matching(columns, human) or [column for column in columns if _HUMAN.fullmatch(normal(column))]
    if not measures:
        raise InputError(
            f"{source}: which column holds people's scores? Name it with --human. It has: {listing(columns)}."
        )
    return measures


def _summary(key: tuple[Topic, str], rows: Sequence[Mapping[str, Any]], source: object) -> Rated:
    texts = list(dict.fromkeys(row["summary"] for row in rows if row["summary"]))
    if len(texts) > 1:
        first, second = (next(row["line"] for row in rows if row["summary"] == text) for text in texts[:2])
        raise InputError(
            f"{source}, lines {first} and {second}: {key[1]} has two summaries of topic {key[0][1]}. "
            "Keep one, or give each its own system."
        )
    flags = [_FLAGS.get((row["is_reference"] or "").lower()) for row in rows]
    if None in flags:
        raise InputError(f"{source}, line {rows[flags.index(None)]['line']}: is_reference must be yes or no.")
    return Rated(*key, texts[0] if texts else "", is_model=any(flags))


def read(data: Any, source: str, human: Sequence[str]) -> Ratings:
    table = read_table(data, KEYS | _OTHERS, required=("topic", "system"))
    own = own_columns(table)
    reference_columns = [column for column in own if _REFERENCE.fullmatch(normal(column))]
    measures = _measures([column for column in own if column not in reference_columns], human, source)
    rest = [column for column in own if column not in (*measures, *reference_columns)]
    numeric = [column for column in rest if is_numeric(table[column].to_list())]
    keyed, rows = keyed_rows(table, source), table.to_dicts()
    means = mean_scores(table, [*measures, *numeric], list(keyed.values()), source)
    summaries, listed = [], defaultdict[Topic, dict[str, None]](dict)
    for (key, group), values in zip(keyed.items(), means, strict=True):
        summaries.append(rated := _summary(key, [rows[row] for row in group], source))
        rated.values, rated.text = values, rated.text if table["summary"].count() else None
        cells = (rows[row][column] for row in group for column in reference_columns)
        listed[rated.topic] |= dict.fromkeys(text for cell in cells for text in _texts(cell))
    references: dict[Topic, dict[str, str]] = {topic: {} for topic in listed}
    for rated in summaries:
        if rated.is_model and rated.text:
            references[rated.topic][rated.system] = rated.text
            listed[rated.topic].pop(rated.text, None)
    for topic, texts in listed.items():
        references[topic] |= {f" {number}": text for number, text in enumerate(texts)}  # no system's name
    repeated, unused = (
        sum(len(group) > 1 for group in keyed.values()),
        [each for each in rest if each not in numeric],
    )
    notes = [f"Summaries with several rows, whose scores are averaged: {repeated:,}."] * bool(repeated)
    covered = Counter(rated.system for rated in summaries if not rated.is_model)
    partial = [system for system, count in covered.items() if count < len(listed)]
    notes += [f"Systems that lack some topics, or are misspelt: {listing(partial)}."] * bool(partial)
    notes += [f"Columns not used: {listing(unused)}."] * bool(unused)
    # People's other scores are not metrics.
    columns = [column for column in numeric if not _HUMAN.fullmatch(normal(column))]
    more = [column for column in numeric if column not in columns]
    return Ratings(source, summaries, references, measures, columns, more, notes=tuple(notes))
