"""What the linear stage reads from each post alone: its stems, their word vectors, and its shape."""

import numpy as np
import polars as pl

from tidings.documents import IS_REPOST
from tidings.summarizers.priority.model import SHAPES, StemTable
from tidings.text.index import Floats, Index, Integers, count_matrix
from tidings.text.units import Units

_USUAL_STEMS = 15
_MEANING_SCALE = 4.5  # against a stem's 1, under one ridge penalty
_MARKS = (r"^\.?@", r"\?", "!", ":", '["“]', r"…|\.\.\.", "^[a-z]", r"\.$", r"\p{Extended_Pictographic}")
# The names of accounts: a newsroom, a public body, initials, a number at the end, all in lower case.
_HANDLES = (
    "(?i-u)news|tv|radio|fm$|times|post|daily|press|wire|herald",
    "(?i-u)police|gov|fire|emerg|alert|weather|wx|city|county|aid|relief",
    "^[A-Z]{2}|[A-Z]{3}",
    "[0-9]{2}$",
    "^[^A-Z]+$",
)


class PostFeatures:
    """Of the units in `rows`. The linear stage's input is the columns of `stems`, then those of `dense`."""

    def __init__(self, units: Units, rows: Integers, table: StemTable) -> None:
        self.index = index = index_in(table.language, units, rows)
        self.times = units.table["time"][rows].dt.epoch("s").cast(pl.Float64).to_numpy()
        places = fold_digits(index.vocabulary).cast(pl.Enum(table.stems), strict=False).to_physical()
        located = places.cast(pl.Int32).fill_null(-1).to_numpy()
        self.is_learned = np.isin(located, table.learned)  # for each stem of the index
        columns, shape = located[index.terms], (len(index), len(table.stems))

        known = columns >= 0
        self.stems = count_matrix(index.rows[known], columns[known], shape).sign()[:, table.learned]
        damping = (_USUAL_STEMS / np.maximum(np.diff(index.offsets), 3)) ** 0.25  # a long text holds more
        self.stems.data *= np.repeat(damping, np.diff(self.stems.indptr))

        content = known & ~index.is_stop[index.terms]
        held = count_matrix(index.rows[content], columns[content], shape).sign()
        sums = held.astype(np.float32) @ table.vectors.astype(np.float32)
        self.meanings = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1)
        self.shapes = _shapes(units, rows)
        self.dense = np.hstack([_MEANING_SCALE * self.meanings, self.shapes])


def index_in(language: str, units: Units, rows: Integers) -> Index:
    """The index of some units, with the stems of a model's language."""
    is_same = units.index.language == language
    return units.index.take(rows) if is_same else Index.build(units.table["text"][rows], language)


def fold_digits(stems: pl.Series) -> pl.Series:
    return stems.str.replace_all("[0-9]", "0").str.replace_all("0{5,}", "00000")


def _shapes(units: Units, rows: Integers) -> Floats:
    """A column for each of the model's `SHAPES`."""
    text, words, posts = pl.col("text").str, pl.col("words"), units.table[rows]
    sources = units.documents.table[posts["document"]]
    posts = posts.hstack(sources.select("author", linked=text.contains("http"), repost=IS_REPOST))
    columns = [
        words.log(),
        words < 6,
        pl.col("linked"),
        pl.col("repost"),
        *(text.count_matches(mark, literal=True).clip(0, 4) / 3 for mark in "#@,"),
        text.count_matches("(?:^| )[A-Z][a-z]") / words,
        text.count_matches("[A-Z]{2,}") / words,
        text.contains("(?:^|[ (])[0-9]"),
        text.contains(" (?:in|at|near|of|on) #?[A-Z]"),
        *map(text.contains, _MARKS),
        *map(pl.col("author").fill_null("").str.contains, _HANDLES),
    ]
    named = {name: column.cast(pl.Float64).clip(0, 4) for name, column in zip(SHAPES, columns, strict=True)}
    return posts.select(**named).to_numpy()
