"""The pool: of very many posts or articles, those that a brief is chosen from."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from tidings.documents import POSTED_AT, Documents
from tidings.facts.shortlist import SIZE, best_of, scores, shortlist
from tidings.progress import track

MANY = 30_000  # up to this many posts, all are collapsed
_POOL = 2 * SIZE  # of more, about this many distinct ones are, with their copies
_MANY_ARTICLES = 1500
_BATCH = 100_000
_MOST_THREADS = 8  # each holds a batch in memory


@dataclass(frozen=True, eq=False)
class Screen:
    """What posts are ranked for."""

    query: str | None = None
    read: pl.Series | None = None  # the texts that the user has read
    calls: int = 0  # how many more likely calls for help to keep

    def rank(self, documents: pl.DataFrame) -> tuple[pl.Series, pl.DataFrame]:
        """Each document's key, which its copies share (null for an article), and the best keys' scores."""
        read = scores(self.read, None)["key"].to_list() if self.read is not None and len(self.read) else []

        def rank_batch(start: int) -> tuple[pl.Series, pl.DataFrame]:
            # The best of several draws by id favours the texts with many copies, and merges like a maximum.
            batch = documents.slice(start, _BATCH).select(
                POSTED_AT,
                "kind",
                text=pl.when(kind="post").then("text").otherwise(pl.lit("")),
                fame=pl.col("id").hash() / 2**64,
            )
            batch = batch.hstack(scores(batch["text"], self.query)).with_columns(
                pl.when(kind="post").then("key")
            )
            return batch["key"], self.keep(batch.drop("text", "kind").filter(~pl.col("key").is_in(read)))

        starts = range(0, max(documents.height, 1), _BATCH)
        with ThreadPoolExecutor(min(pl.thread_pool_size(), _MOST_THREADS)) as pool:
            keys, best = zip(*track(pool.map(rank_batch, starts), "Scoring posts", len(starts)), strict=True)
        return pl.concat(keys), self.keep(pl.concat(best))

    def keep(self, ranks: pl.DataFrame) -> pl.DataFrame:
        merged = ranks.group_by("key").max()
        return merged[shortlist(merged, _POOL, self.calls)]


def listed(keys: pl.Series, ranks: pl.DataFrame) -> pl.Series:
    """Which documents go on: the shortlisted posts with their copies, and every article."""
    return keys.is_in(ranks["key"].implode()).fill_null(True)


def gather(documents: Documents, screen: Screen | None) -> tuple[Documents, pl.Series]:
    """The documents that go on, with the whole input's account; and the times of all."""
    table = documents.table
    if screen and (table["kind"] == "post").sum() > MANY:
        documents = replace(documents, table=table.filter(listed(*screen.rank(table))))
    return fewer_articles(documents, screen) if screen else documents, table.select(POSTED_AT).to_series()


def fewer_articles(documents: Documents, screen: Screen) -> Documents:
    """Of very many articles: the latest, those that best match the query, and a fair sample."""
    table, account = documents.table, documents.account
    if (count := int((table["kind"] == "article").sum())) <= _MANY_ARTICLES:
        return documents
    articles = table.with_row_index().filter(kind="article")
    ranks = scores(articles["text"] if screen.query else articles["text"].str.head(200), screen.query)
    draws = ranks["key"].to_numpy() % 2**32 / 2**32
    time = articles.select(POSTED_AT.dt.epoch("s").fill_null(0)).to_series().to_numpy()
    best = [
        best_of(values, _MANY_ARTICLES // 3, draws) for values in (time, ranks["query"].to_numpy(), -draws)
    ]
    kept = articles["index"].gather(np.unique(np.concatenate(best)))
    note = f"Of the {count:,} articles, the brief rests on {len(kept):,}: the latest, and a fair sample."
    table = table.filter((pl.col("kind") != "article") | pl.int_range(pl.len()).is_in(kept.implode()))
    return replace(documents, table=table, account=replace(account, notes=(*account.notes, note)))
