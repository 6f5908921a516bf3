"""Of very many texts, the few thousand that the reader should see.

Each word has a weight for each quota, distilled from the reader. A quota keeps the best texts by a value that
depends on a text and its copies alone, so the shortlist of a whole is the shortlist of its parts' shortlists.
"""

import zlib
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tidings.facts.lexicon import Lexicon
from tidings.facts.reader import shipped
from tidings.facts.tokens import NUMBER
from tidings.text.index import Floats, Integers
from tidings.text.languages import stop_words
from tidings.text.ragged import encoded, owners
from tidings.text.units import Units

QUOTAS = ("news", "figure", "call")
SIZE = 2000
SHORT = 8  # words; a shorter text is scored as if it had so many
_LIKELY, _MAY_CALL = 0.3, 0.03  # the least scores of likely news or a figure, and of a possible call
_ALIKE = 30  # so many posts with the very same score come from a template


def words_of(texts: pl.Series) -> tuple[Integers, Integers, pl.Series]:
    """Each word's text and its code, and each code's plain spelling. Splitting at spaces is quickest."""
    offsets, codes, written = encoded(texts.str.replace_all("\n", " ", literal=True).str.split(" "))
    # Links and mentions are left out, so that copies which differ in them score alike.
    is_word = ~written.str.contains(r"^(?i:https?:)|^\W?@")
    plain = written.filter(is_word).str.to_lowercase().str.normalize("NFKD").str.replace_all(r"\p{M}", "")
    plain = plain.str.extract(r"([\p{L}\p{N}]+(?:'t)?)")
    numbers = np.full(len(written), -1, dtype=np.int32)
    numbers[is_word.to_numpy()] = plain.rank("dense").cast(pl.Int32).fill_null(0).to_numpy() - 1
    kept = np.flatnonzero((codes := numbers[codes]) >= 0)
    return owners(offsets)[kept], codes[kept], plain.drop_nulls().unique().sort()


def lexicon_rows(spelled: pl.Series, lexicon: Lexicon) -> Integers:
    words = spelled.str.replace("^[0-9].*", lexicon.words[NUMBER])
    return np.array([lexicon.rows.get(word, 0) for word in words.to_list()], dtype=np.int32)


def best_of(values: Floats, count: int, draws: Floats) -> Integers:
    """The places of the highest values. Ties go by `draws`, so that no order of the texts matters."""
    if len(values) <= count:
        return np.arange(len(values))
    contenders = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return contenders[np.lexsort((draws[contenders], -values[contenders]))[:count]]


def scores(texts: pl.Series, query: str | None) -> pl.DataFrame:
    """For each text: a score for each of `QUOTAS` and for the `query`, and a `key` made of its words."""
    reader = shipped()
    lexicon, weights = reader.lexicon, reader.weights["shortlist"]
    rows, codes, spelled = words_of(texts)
    words = lexicon_rows(spelled, lexicon)
    scale = np.maximum(np.bincount(rows, minlength=len(texts)), SHORT) ** -0.5

    def total(by_word: NDArray[Any]) -> Floats:
        return np.bincount(rows, by_word.astype(np.float64)[codes], len(texts)).astype(np.float64)

    found = {quota: total(weights[words, column]) * scale for column, quota in enumerate(QUOTAS)}
    found["query"] = total(_answering(spelled, words, query, lexicon)) * scale if query else scale * 0
    checksums = np.array([zlib.crc32(word.encode()) for word in spelled.to_list()])
    return pl.DataFrame(found | {"key": total(checksums).astype(np.int64)})


def _answering(spelled: pl.Series, words: Integers, query: str, lexicon: Lexicon) -> Floats:
    """How far each word is one of the query's, or means the same."""
    asked = words_of(pl.Series([query]))[2]
    asked = asked.filter(~asked.is_in(stop_words("en")))
    cosines = lexicon.meanings(words) @ lexicon.meanings(lexicon_rows(asked, lexicon)).T
    is_asked = spelled.str.head(6).is_in(asked.str.head(6).implode()).to_numpy()
    return np.asarray(np.maximum(np.clip(2 * cosines.max(axis=1, initial=0) - 1, 0, 1), 2.0 * is_asked))


def shortlist(table: pl.DataFrame, size: int, calls: int = 0) -> Integers:
    """The rows to read, about `size` of them, given their `scores`, `time`, and `fame` for being copied."""
    if table.height <= size:
        return np.arange(table.height)
    scored = table.select(*QUOTAS, "query", "fame").cast(pl.Float64)  # an unsigned count cannot hold -1
    news, figure, call, query, fame = (column.to_numpy() for column in scored)
    draws = table["key"].to_numpy() % 2**32 / 2**32
    time = table["time"].dt.epoch("s").fill_null(0).to_numpy()
    # Posts from one template score alike, and past the first few they yield to any other.
    likely = np.flatnonzero(news > _LIKELY)
    crowd = table[likely].select(pl.col("key").rank("ordinal").over("news")).to_series().to_numpy()
    news = news.copy()
    news[likely[crowd > _ALIKE]] = _LIKELY / 2
    quotas = [  # each one's share of the size, and its values; -1 bars a text
        (0.35, news),
        (0.15, np.where(news > _LIKELY, 1 - draws, -1)),  # a fair sample of the news
        (0.1, np.where(news > _LIKELY, time, -1)),  # the latest news
        (0.1, np.where(news > 0, fame, -1)),  # the most copied
        (0.1, -draws),  # a fair sample, which shows what the stream is about, in any language
        (0.15, np.where(figure > _LIKELY, time, -1)),
        (0.15, np.where(figure > _LIKELY, figure - draws, -1)),
        (0.1 + calls / size, np.where(call > _MAY_CALL, call, -1)),
        (0.25, np.where(query > 0, query + news / 2, -1)),
    ]
    best = ((values, best_of(values, int(share * size), draws)) for share, values in quotas)
    return np.unique(np.concatenate([places[values[places] > -1] for values, places in best]))


def shortlisted(
    units: Units, rows: Integers, query: str | None = None, size: int = SIZE, calls: int = 0
) -> Integers:
    """The units to read, among some."""
    if len(rows) <= size:
        return rows
    table = units.table[rows].select("text", "time", fame="copies")
    return rows[shortlist(table.hstack(scores(table["text"], query)), size, calls)]
