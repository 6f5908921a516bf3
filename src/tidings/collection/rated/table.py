"""A user's own tables: a row for each summary, or for each rater's scores of a summary."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any, TypeAlias

import polars as pl

from tidings.collection.names import folded
from tidings.collection.rated.ratings import Rated, Ratings, Topic
from tidings.collection.rated.score_cells import is_numeric, mean_scores, with_scores
from tidings.collection.summary_columns import HEADINGS, cell_texts, summary_columns
from tidings.errors import InputError, unknown
from tidings.readers.columns import listing, matching, normal
from tidings.readers.tables import read_table

_TOPIC_IDS = ("topic_id", "doc_id", "document_id", "article_id", "instance_id", "input_id", "event", "docset")
_SYSTEM_IDS = ("system_id", "system_name", "summarizer", "summarizer_id", "peer")
_KEYS = {
    "topic": (*_TOPIC_IDS, "doc", "document", "article", "input", "id", "source"),
    "system": (*_SYSTEM_IDS, "model", "model_id", "model_name", "method"),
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
_YES, _NO = ("true", "yes", "y", "1", "x"), ("false", "no", "n", "0", "")
Rows: TypeAlias = list[dict[str, Any]]


def _name_key(name: str) -> str:
    """A name however it was typed. pandas writes the topic 7 as 7.0 in a column that has a gap."""
    return folded(re.sub(r"^(\d+)\.0$", r"\1", name))


def _rows_by_summary(table: pl.DataFrame, source: str) -> dict[tuple[Topic, str], Rows]:
    """By topic and system. Names that differ only in how they were typed take their first spelling."""
    for key in _KEYS if table["set"].count() else ("topic", "system"):
        if empty := table.filter(pl.col(key).is_null())["line"].to_list():
            raise InputError(f"{source}, line {empty[0]}: the {key} is empty. Fill it in, or remove the row.")
        first: dict[str, str] = {}
        names = table[key].unique(maintain_order=True)
        spellings = {name: first.setdefault(_name_key(name), name) for name in names}
        table = table.with_columns(pl.col(key).replace(spellings))
    rows = defaultdict(list)
    for row in table.to_dicts():
        rows[(row["set"] or "", row["topic"]), row["system"]].append(row)
    return rows


def _other_columns(table: pl.DataFrame) -> list[str]:
    """Those that `read_table` was not asked for."""
    return table.columns[table.columns.index("line") + 1 :]


def _like(columns: Sequence[str], *patterns: re.Pattern[str]) -> list[str]:
    return [column for column in columns if any(each.fullmatch(normal(column)) for each in patterns)]


def _measures(columns: Sequence[str], numeric: Sequence[str], human: Sequence[str], source: str) -> list[str]:
    """The columns of people's scores: those that `human` names, or else those with a usual name."""
    for name in human:
        if not matching(columns, [name]):
            raise unknown(f"column of {source}", name, columns)
    if measures := matching(columns, human) or _like(numeric, _HUMAN) or _like(columns, _HUMAN):
        return measures
    raise InputError(
        f"{source}: name the column of people's scores with --human. It has: {listing(columns)}."
    )


def _summary(key: tuple[Topic, str], rows: Rows, column: str | None, source: str) -> Rated:
    """The summary that these rows rate, whose text is in the column, if there is one."""
    lines, flags = {}, []
    for row in rows:
        place = f"{source}, line {row['line']}"
        if column and (text := "\n".join(cell_texts(row[column], place))):
            lines[text] = str(row["line"])
        flags.append((row["is_reference"] or "").lower())
        if flags[-1] not in _YES + _NO:
            raise InputError(f"{place}: is_reference must be yes or no.")
    if len(lines) > 1:
        raise InputError(
            f"{source}, lines {' and '.join([*lines.values()][:2])}: {key[1]} has two summaries of topic "
            f"{key[0][1]}. Keep one, or give each its own system."
        )
    return Rated(*key, "".join(lines) if column else None, is_model=any(flag in _YES for flag in flags))


def read(data: Any, source: str, human: Sequence[str]) -> Ratings:
    """Rated summaries. The notes say what each column was taken for."""
    table = read_table(data, _KEYS | _OTHERS | HEADINGS, required=("topic", "system"))
    filled = [*(column for column in HEADINGS if table[column].count()), *_other_columns(table)]
    numeric = [column for column in filled if is_numeric(table[column])]
    candidate, reference_columns = summary_columns([column for column in filled if column not in numeric])
    rest = [column for column in filled if column not in (candidate, *reference_columns)]
    source_columns = matching(rest, _SOURCES)[:1]
    rest, raters = [column for column in rest if column not in source_columns], _like(numeric, _RATER)
    measures = [] if raters and not human else _measures(rest, numeric, human, source)
    closing = pl.col("topic").str.to_lowercase().is_in(_CLOSING_ROWS) & pl.col(candidate or "text").is_null()
    groups = _rows_by_summary(with_scores(table.remove(closing), [*measures, *numeric], source), source)

    summaries, sources = [], {}
    references: dict[Topic, dict[str, str]] = {topic: {} for topic, _ in groups}
    listed: dict[Topic, list[str]] = {topic: [] for topic in references}
    for key, rows in groups.items():
        summaries.append(rated := _summary(key, rows, candidate, source))
        rated.values = mean_scores(rows, [*measures, *numeric])
        if given := [rated.values[rater] for rater in raters if rater in rated.values]:
            rated.values[_RATERS_MEAN] = fmean(given)
        if rated.is_model and rated.text:
            references[rated.topic][rated.system] = rated.text
        for row in rows:
            if source_columns and row[source_columns[0]]:
                sources[rated.topic] = row[source_columns[0]]
            for column in reference_columns:
                listed[rated.topic] += map(
                    str.strip, cell_texts(row[column], f"{source}, line {row['line']}")
                )
    for topic, named in references.items():
        others = [text for text in dict.fromkeys(listed[topic]) if text and text not in named.values()]
        named |= {f" {number}": text for number, text in enumerate(others)}  # no system has such a name

    covered = Counter(rated.system for rated in summaries if not rated.is_model)
    repeated = sum(len(rows) > 1 for rows in groups.values())
    remarks = {
        "Summaries with several rows, whose scores are averaged": [f"{repeated:,}"] if repeated else [],
        "Systems that lack some topics, or are misspelt": [s for s, n in covered.items() if n < len(listed)],
        "Columns not used": [column for column in rest if column not in (*numeric, *measures)],
        "Lines of averages or totals, left out": list(map(str, table.filter(closing)["line"])),
        "The summaries are from the column": [candidate] if candidate else [],
        "The references are from": reference_columns,
        "The sources are from": source_columns,
    }
    notes = tuple(f"{saying}: {listing(names)}." for saying, names in remarks.items() if names)
    scores = [column for column in numeric if column not in measures]
    more = _like(scores, _HUMAN, _RATER, _ROW_NUMBER)  # these are no metrics, so are judged only on request
    metrics = [column for column in scores if column not in more]
    measures = measures or [_RATERS_MEAN, *_like(scores, _HUMAN)]
    return Ratings(source, summaries, references, measures, metrics, more, notes=notes, sources=sources)


def add_scores(data: Any, source: str, ratings: Ratings) -> tuple[list[str], int]:
    """Give the summaries a table's scores. Returns its columns, and the count of rows with no summary."""
    table = read_table(data, _KEYS, required=("topic", "system"))
    if not (columns := [column for column in _other_columns(table) if is_numeric(table[column])]):
        raise InputError(f"{source} has no column of numbers beside its topic and system. Add the scores.")
    known = defaultdict(list)
    for rated in ratings.summaries:
        known[_name_key(rated.topic[1]), _name_key(rated.system)].append(rated)
    groups, unmatched = _rows_by_summary(with_scores(table, columns, source), source), 0
    for ((subset, topic), system), rows in groups.items():
        alike = known[_name_key(topic), _name_key(system)]
        found = [each for each in alike if not subset or _name_key(each.topic[0]) in (_name_key(subset), "")]
        if len(found) > 1 or len(rows) > 1:
            fault = "is in several sets. Add a set column" if found[1:] else "is scored twice. Keep one row"
            raise InputError(f"{source}, line {rows[-1]['line']}: {system} on {topic} {fault}.")
        unmatched += not found
        for rated in found:
            rated.values |= mean_scores(rows, columns)
    if unmatched == len(groups):
        example = ratings.summaries[0]
        raise InputError(
            f"No row of {source} names a summary of {ratings.name}. "
            f"Its topics are named like {example.topic[1]!r}, and its systems like {example.system!r}."
        )
    return columns, unmatched
