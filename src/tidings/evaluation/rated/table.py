"""A user's own tables: a row for each summary, or for each rater's scores of a summary."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

import polars as pl

from tidings.collection.key_facts import is_yes
from tidings.errors import InputError, unknown
from tidings.evaluation.pairs.columns import HEADINGS, summary_columns
from tidings.evaluation.pairs.sheet import parsed, value_texts
from tidings.evaluation.rated.ratings import Rated, Ratings, References, name_key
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
_MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?"))
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in cell else None


def _is_numeric(cells: Iterable[str | None]) -> bool:
    """Whether most of the filled cells are numbers."""
    filled = [cell for cell in cells if cell and cell.lower() not in _MISSING]
    return 2 * sum(_number(cell) is not None for cell in filled) > len(filled)


def read_score(cell: str | None, place: str, doubtful_comma: bool = False) -> float:
    """NaN for a missing score. A comma is a decimal mark, unless it is doubtful."""
    number = math.nan if cell is None or cell.lower() in _MISSING else _number(cell)
    if number is None or (doubtful_comma and "," in str(cell)):
        fault = "is not a number" if number is None else "may hold thousands or decimals"
        raise InputError(f"{place}: {cell!r:.40} {fault}. Write it as in 1234.5, or leave it empty.")
    return number


def _cleaned(table: pl.DataFrame, scores: Iterable[str], source: str) -> pl.DataFrame:
    """The table with its scores as numbers, and each set, topic and system in its first spelling."""
    for column in dict.fromkeys(scores):
        doubtful = all(_MAYBE_THOUSANDS.fullmatch(cell) for cell in table[column] if cell and "," in cell)
        cells = zip(table[column], table["line"], strict=True)
        numbers = [read_score(cell, f"{source}, line {line}, {column}", doubtful) for cell, line in cells]
        table = table.with_columns(pl.Series(column, numbers, pl.Float64).fill_nan(None))
    for key in _KEYS if table["set"].count() else ("topic", "system"):
        if empty := table.filter(pl.col(key).is_null())["line"].to_list():
            raise InputError(f"{source}, line {empty[0]}: the {key} is empty. Fill it in, or remove the row.")
        first: dict[str, str] = {}
        table = table.with_columns(
            pl.Series(key, [first.setdefault(name_key(name), name) for name in table[key]], pl.String)
        )
    return table.with_columns(pl.col("set").fill_null(""))


def _rated(row: Mapping[str, Any], scores: Iterable[str]) -> Rated:
    values = {column: row[column] for column in scores if row[column] is not None}
    return Rated((row["set"], row["topic"]), row["system"], values=values)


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


def _summaries(table: pl.DataFrame, scores: Sequence[str], column: str | None, source: str) -> list[Rated]:
    """One for each topic and system, with its rows' mean scores, and the text that is in the column."""
    found, lines = dict[tuple[Any, ...], Rated](), {}
    for row in table.with_columns(pl.col(scores).mean().over(*_KEYS)).iter_rows(named=True):
        key, place = tuple(map(row.get, _KEYS)), f"{source}, line {row['line']}"
        rated = found.setdefault(key, _rated(row, scores))
        rated.is_model |= is_yes(row["is_reference"], f"{place}: is_reference")
        text = "\n".join(value_texts(parsed(row[column]), place)) if column else None
        if not rated.text:
            rated.text, lines[key] = text, row["line"]
        elif text and text != rated.text:
            raise InputError(
                f"{source}, lines {lines[key]} and {row['line']}: {rated.system} has two summaries of "
                f"topic {rated.topic[1]}. Keep one, or give each its own system."
            )
    return list(found.values())


def _references(
    table: pl.DataFrame, columns: Sequence[str], summaries: Sequence[Rated], source: str
) -> References:
    """Each topic's summaries by people, and then the other texts in these columns."""
    found: References = {rated.topic: {} for rated in summaries}
    for rated in summaries:
        if rated.is_model and rated.text:
            found[rated.topic][rated.system] = rated.text
    for subset, topic, line, *cells in table.select("set", "topic", "line", *columns).iter_rows():
        known = found[subset, topic]
        for cell in cells:
            for text in map(str.strip, value_texts(parsed(cell), f"{source}, line {line}")):
                if text and text not in known.values():
                    known[f" {len(known)}"] = text  # no system has such a name
    return found


def read(data: Any, source: str, human: Sequence[str]) -> Ratings:
    """Rated summaries. The notes say what each column was taken for."""
    table = read_table(data, _KEYS | _OTHERS | HEADINGS, required=("topic", "system"))
    filled = [*(column for column in HEADINGS if table[column].count()), *_other_columns(table)]
    numeric = [column for column in filled if _is_numeric(table[column])]
    candidate, reference_columns = summary_columns([column for column in filled if column not in numeric])
    rest = [column for column in filled if column not in (candidate, *reference_columns)]
    source_columns = matching(rest, _SOURCES)[:1]
    rest, raters = [column for column in rest if column not in source_columns], _like(numeric, _RATER)
    measures = [] if raters and not human else _measures(rest, numeric, human, source)
    closing = pl.col("topic").str.to_lowercase().is_in(_CLOSING_ROWS) & pl.col(candidate or "text").is_null()
    scores = list(dict.fromkeys([*measures, *numeric]))
    rows = _cleaned(table.remove(closing), scores, source)
    summaries = _summaries(rows, scores, candidate, source)
    for rated in summaries:
        if given := [rated.values[rater] for rater in raters if rater in rated.values]:
            rated.values[_RATERS_MEAN] = fmean(given)
    references = _references(rows, reference_columns, summaries, source)
    documents = rows.select("set", "topic", *source_columns).drop_nulls().rows() if source_columns else []
    sources = {(subset, topic): text for subset, topic, text in documents}

    covered = Counter(rated.system for rated in summaries if not rated.is_model)
    repeated = sum(count > 1 for count in Counter(rows.select(*_KEYS).rows()).values())
    lacking = [system for system, topics in covered.items() if topics < len(references)]
    remarks = {
        "Summaries with several rows, whose scores are averaged": [f"{repeated:,}"] if repeated else [],
        "Systems that lack some topics, or are misspelt": lacking,
        "Columns not used": [column for column in rest if column not in (*numeric, *measures)],
        "Lines of averages or totals, left out": list(map(str, table.filter(closing)["line"])),
        "The summaries are from the column": [candidate] if candidate else [],
        "The references are from": reference_columns,
        "The sources are from": source_columns,
    }
    notes = tuple(f"{saying}: {listing(names)}." for saying, names in remarks.items() if names)
    others = [column for column in numeric if column not in measures]
    more = _like(others, _HUMAN, _RATER, _ROW_NUMBER)  # these are no metrics, so are judged only on request
    metrics = [column for column in others if column not in more]
    measures = measures or [_RATERS_MEAN, *_like(others, _HUMAN)]
    return Ratings(source, summaries, references, measures, metrics, more, notes=notes, sources=sources)


def with_scores(ratings: Ratings, data: Any, source: str) -> Ratings:
    """The ratings with a table's scores."""
    table = read_table(data, _KEYS, required=("topic", "system"))
    if not (columns := [column for column in _other_columns(table) if _is_numeric(table[column])]):
        raise InputError(f"{source} has no column of numbers beside its topic and system. Add the scores.")
    rows = _cleaned(table, columns, source).iter_rows(named=True)
    return ratings.joined(
        source, columns, [(f"{source}, line {row['line']}", _rated(row, columns)) for row in rows]
    )
