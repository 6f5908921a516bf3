"""Of very many posts, the few thousand that the costly steps should see.

Every post is scored. Each quota keeps the best texts by a value that depends on the text's own copies alone,
so the shortlist of a whole is the shortlist of its parts' shortlists: parts can be ranked anywhere, in any
order.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import polars as pl

from tidings.facts.figures import may_hold_figure
from tidings.progress import track
from tidings.summarizers.default import cues
from tidings.summarizers.default.model import Model
from tidings.summarizers.default.posts import ALIKE, POOL
from tidings.summarizers.default.salience import SAMPLE
from tidings.summarizers.default.steering import query_stems
from tidings.summarizers.default.wording import draws, promise
from tidings.text.cleaning import tidy
from tidings.text.copies import wording
from tidings.text.index import Index

MANY = 50_000  # up to this many posts, none is left off
_BATCH = 100_000
_MOST_THREADS = 8  # each holds a batch in memory
_SOME = 500


@dataclass(frozen=True, eq=False)
class Screen:
    """What posts are ranked for."""

    model: Model
    query: str | None
    read: pl.Series | None  # the tidied texts that the reader has read

    def rank(self, documents: pl.DataFrame) -> tuple[pl.Series, pl.DataFrame]:
        """Each document's key, which its copies share (null for an article), and the best keys' ranks."""
        read = pl.DataFrame({"text": self.read}, {"text": pl.String}).select(wording(pl.col("text")).hash())

        def rank_batch(start: int) -> tuple[pl.Series, pl.DataFrame]:
            batch = documents.slice(start, _BATCH).select(
                "id", "time", text=pl.when(kind="post").then("text")
            )
            texts = self._score(batch["text"].drop_nulls().unique())
            batch = batch.join(texts, on="text", how="left", maintain_order="left")
            unread = batch.filter(~pl.col("key").is_in(read.to_series().implode()))
            # A draw by id favours the texts with many copies.
            return batch["key"], keep(unread.with_columns(id=pl.col("id").hash()).drop("text"))

        starts = range(0, max(documents.height, 1), _BATCH)
        with ThreadPoolExecutor(min(pl.thread_pool_size(), _MOST_THREADS)) as pool:
            ranked = track(pool.map(rank_batch, starts), "Scoring posts", len(starts))
            keys, best = zip(*ranked, strict=True)
        return pl.concat(keys), keep(pl.concat(best))

    def _score(self, texts: pl.Series) -> pl.DataFrame:
        tidied, said = pl.col("tidied"), pl.col("said")
        table = (
            texts.to_frame("text")
            .lazy()
            .with_columns(tidied=tidy(pl.col("text")))
            .with_columns(said=wording(tidied))
            .select(
                "text",
                key=said.hash(),
                words=said.str.split(" "),
                rescue=cues.calls_for_rescue(tidied),
                measure=may_hold_figure(tidied),
            )
            .collect()
        )
        index = Index.of_words(table["words"], self.model.lexicon.language)
        asked = np.zeros(len(index))
        if self.query:
            wanted = index.vocabulary.is_in(query_stems(self.query, index.language).implode()).to_numpy()
            held = np.flatnonzero(wanted[index.terms])
            pairs = np.unique(np.column_stack([index.rows[held], index.terms[held]]), axis=0)
            asked = np.bincount(pairs[:, 0], minlength=len(index)).astype(np.float64)
        return table.drop("words").with_columns(
            promise=promise(index, self.model), draw=draws(index), asked=asked
        )


def keep(ranks: pl.DataFrame) -> pl.DataFrame:
    """The rows that fill some quota, one for each key and measure."""
    merged = ranks.group_by("key", "measure").agg(
        pl.col("time", "rescue").max(), pl.col("id").min(), pl.col("promise", "draw", "asked").first()
    )
    merged = merged.select(ranks.columns)
    texts = merged.unique("key")  # what is read of them below is the same for all of a key's rows
    crowded = texts["promise"].is_duplicated()
    first = pl.int_range(pl.len()).over("promise") < ALIKE
    varied = pl.concat([texts.filter(~crowded), texts.filter(crowded).sort("key").filter(first)])
    quotas = [
        varied.top_k(2 * POOL, by=["promise", "key"]),
        texts.bottom_k(POOL + SAMPLE, by=["draw", "key"]),
        texts.filter(pl.col("asked") > 0).top_k(POOL, by=["asked", "promise", "key"]),
    ]
    for rows, count, by in [
        (merged.with_columns(id=np.iinfo(np.uint64).max - pl.col("id")), 2 * _SOME, "id"),
        (merged.filter("rescue"), _SOME, "promise"),
        *((rows, 3 * _SOME, "time") for rows in merged.drop_nulls("measure").partition_by("measure")),
        *((rows, _SOME, "draw") for rows in merged.drop_nulls("measure").partition_by("measure")),
    ]:
        quotas.append(rows.group_by("key").agg(pl.col(by).max()).top_k(count, by=[by, "key"]))
    return merged.filter(pl.col("key").is_in(pl.concat([quota["key"] for quota in quotas]).implode()))


def listed(keys: pl.Series, ranks: pl.DataFrame) -> pl.Series:
    """Which documents go on: the shortlisted posts with all their copies, and every article."""
    return keys.is_in(ranks["key"].implode()).fill_null(True)
