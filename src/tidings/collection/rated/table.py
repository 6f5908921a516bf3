"""A user's own table: a row for each summary, or for each rater's scores of a summary."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import polars as pl

from tidings.collection.names import folded
from tidings.collection.rated.ratings import Rated, Ratings, Topic
from tidings.collection.rated.score_cells import is_numeric, read_scores
from tidings.collection.summary_columns import HEADINGS, cell_texts, summary_columns
from tidings.errors import InputError, unknown
from tidings.readers.columns import listing, matching, normal
from tidings.readers.tables import read_table

KEYS = {
    "topic": (
        *("topic_id", "doc_id", "document_id", "article_id", "instance_id", "input_id", "event", "docset"),
        *("doc", "document", "article", "input", "id", "source"),
    ),
    "system": (
        *("system_id", "system_name", "summarizer", "summarizer_id", "peer"),
        *("model", "model_id", "model_name", "method"),
    ),
    "set": ("subset",),
}
_OTHERS = {
    "is_reference": ("is_model",),
    "rater": ("annotator", "evaluator", "judge", "rater_id", "annotator_id", "worker_id"),
}
_HUMAN = re.compile(
    r"(?:human|manual|expert).*|(?:overall)?(?:relevance|coherence|consistency|fluency|responsiveness|readability"
    r"|informativeness|faithfulness|quality|linguisticquality|pyramid|grade|rating|overall)(?:score)?\d*"
)
_SOURCES = ("source", "source text", "article", "document", "src", "input", "text")
_RATER = re.compile(r"(?:rater|annotator|evaluator|judge)(?:\d+|[a-h])")
_RATERS_MEAN = "raters' mean"
_ROW_NUMBER = re.compile(r"column1|unnamed\d+|index|id|row|no|#")
_CLOSING_ROWS = ("average", "avg", "mean", "median", "total", "sum", "std", "sd")
_FLAGS = dict.fromkeys(("true", "yes", "y", "1", "x"), True) | dict.fromkeys(
    ("false", "no", "n", "0", ""), False
)


def name_key(name: str) -> str:
    """pandas writes the topic 7 as 7.0 in a column that has a gap."""
    return folded(re.sub(r"^(\d+)\.0$", r"\1", name))


def keyed_rows(table: pl.DataFrame, source: object) -> dict[tuple[Topic, str], list[int]]:
    """The rows of each summary. Names that are the same once folded are one, in their first spelling."""
    spellings: dict[tuple[str, str], str] = {}
    rows = defaultdict(list)
    for row, (line, *cells) in enumerate(table.select("line", *KEYS).iter_rows()):
        for key, cell in zip(KEYS, cells, strict=True):
            if cell is None and (key != "set" or table["set"].count()):
                raise InputError(f"{source}, line {line}: the {key} is empty. Fill it in, or remove the row.")
        topic, system, subset = (
            spellings.setdefault((key, name_key(cell or "")), cell or "")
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


def _measures(
    columns: Sequence[str], numeric: Sequence[str], human: Sequence[str], source: object
) -> list[str]:
    for name in human:
        if not matching(columns, [name]):
            raise unknown(f"column of {source}", name, columns)
    usual = [column for column in columns if _HUMAN.fullmatch(normal(column))]
    measures = matching(columns, human) or [column for column in usual if column in numeric] or usual
    if not measures:
        raise InputError(
            f"{source}: which column holds people's scores? Name it with --human. It has: {listing(columns)}."
        )
    return measures


def _summary(key: tuple[Topic, str], rows: Sequence[Mapping[str, Any]], column: str, source: object) -> Rated:
    lines = {"\n".join(cell_texts(row[column], f"{source}, line {row['line']}")): row["line"] for row in rows}
    if len(texts := list(filter(None, lines))) > 1:
        raise InputError(
            f"{source}, lines {lines[texts[0]]} and {lines[texts[1]]}: {key[1]} has two summaries of topic "
            f"{key[0][1]}. Keep one, or give each its own system."
        )
    flags = [_FLAGS.get((row["is_reference"] or "").lower()) for row in rows]
    if None in flags:
        raise InputError(f"{source}, line {rows[flags.index(None)]['line']}: is_reference must be yes or no.")
    return Rated(*key, "".join(texts), is_model=any(flags))


def _references(
    summaries: Sequence[Rated], listed: Mapping[Topic, Mapping[str, None]]
) -> dict[Topic, dict[str, str]]:
    """Each topic's summaries by people, under their systems' names, and then the other listed texts."""
    references: dict[Topic, dict[str, str]] = {topic: {} for topic in listed}
    for rated in summaries:
        if rated.is_model and rated.text:
            references[rated.topic][rated.system] = rated.text
    for topic, named in references.items():
        others = [text for text in listed[topic] if text and text not in named.values()]
        named |= {f" {number}": text for number, text in enumerate(others)}  # no system's name
    return references


def read(data: Any, source: str, human: Sequence[str]) -> Ratings:
    table = read_table(data, KEYS | _OTHERS | HEADINGS, required=("topic", "system"))
    own = [*(column for column in HEADINGS if table[column].count()), *own_columns(table)]
    numeric = [column for column in own if is_numeric(table[column].to_list())]
    candidate, reference_columns = summary_columns([column for column in own if column not in numeric])
    closing = pl.col("topic").str.to_lowercase().is_in(_CLOSING_ROWS) & pl.col(candidate or "text").is_null()
    closings, table = table.filter(closing)["line"].to_list(), table.filter(~closing.fill_null(False))
    rest = [column for column in own if column not in (candidate, *reference_columns)]
    source_columns = matching(rest, _SOURCES)[:1]
    rest = [column for column in rest if column not in source_columns]
    raters = [column for column in numeric if _RATER.fullmatch(normal(column))]
    measures = [] if raters and not human else _measures(rest, numeric, human, source)
    keyed, rows = keyed_rows(table, source), table.to_dicts()
    means = mean_scores(table, list(dict.fromkeys([*measures, *numeric])), list(keyed.values()), source)
    summaries, listed = [], defaultdict[Topic, dict[str, None]](dict)
    for (key, group), values in zip(keyed.items(), means, strict=True):
        summaries.append(rated := _summary(key, [rows[row] for row in group], candidate or "text", source))
        rated.values, rated.text = values, rated.text if candidate else None
        if given := [values[rater] for rater in raters if rater in values]:
            values[_RATERS_MEAN] = fmean(given)
        cells = ((rows[row][column], rows[row]["line"]) for row in group for column in reference_columns)
        texts = (text for cell, line in cells for text in cell_texts(cell, f"{source}, line {line}"))
        listed[rated.topic] |= dict.fromkeys(map(str.strip, texts))
    covered = Counter(rated.system for rated in summaries if not rated.is_model)
    repeated = sum(len(group) > 1 for group in keyed.values())
    remarks = {
        "Summaries with several rows, whose scores are averaged": [f"{repeated:,}"] * bool(repeated),
        "Systems that lack some topics, or are misspelt": [s for s, n in covered.items() if n < len(listed)],
        "Columns not used": [column for column in rest if column not in (*numeric, *measures)],
        "Lines of averages or totals, left out": list(map(str, closings)),
        "The summaries are from the column": [candidate] if candidate else [],
        "The references are from": reference_columns,
        "The sources are from": source_columns,
    }
    scores = [column for column in numeric if column not in measures]
    # People's other scores are not metrics, and nor is a row's number.
    more = [c for c in scores if any(kind.fullmatch(normal(c)) for kind in (_HUMAN, _RATER, _ROW_NUMBER))]
    return Ratings(
        source,
        summaries,
        _references(summaries, listed),
        measures or [_RATERS_MEAN, *(column for column in more if _HUMAN.fullmatch(normal(column)))],
        [column for column in scores if column not in more],
        more,
        notes=tuple(f"{saying}: {listing(names)}." for saying, names in remarks.items() if names),
        sources={
            topic: text
            for (topic, _), group in keyed.items()
            for row in group
            for column in source_columns
            if (text := rows[row][column])
        },
    )
