"""An event's candidates as the pages show them: in time order, comparable and searchable."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from tidings.annotation.highlights import marks, read_texts, split_hashtags
from tidings.collection.events import UNNAMED, Event
from tidings.collection.judgments.verdicts import Verdicts
from tidings.documents import POSTED_AT, iso_time
from tidings.errors import InputError
from tidings.gold.overlap import wordings
from tidings.text.cleaning import tidy
from tidings.text.index import Index


class CandidatePosts:
    def __init__(self, event: Event, collection: str) -> None:
        self.event, self.id = event, event.id
        self.title = event.title or (collection if event.id == UNNAMED else event.id)
        documents = event.documents.table.unique("id", keep="first", maintain_order=True)
        self._table = event.candidates.join(documents, on="id", maintain_order="left")
        self.ids: list[str] = self._table["id"].to_list()
        self.position = {id: at for at, id in enumerate(self.ids)}
        # What the automatic filter removed, and the post that it took each to repeat.
        self.filtered: dict[str, str] = dict(self._table.drop_nulls("overlap")["id", "repeats"].rows())

    @cached_property
    def cards(self) -> dict[str, dict[str, Any]]:
        """Each post as a page is sent it, by id."""
        rows = self._table.select("id", "text", "author", POSTED_AT).to_dicts()
        return {row["id"]: row | {"time": iso_time(row["time"])} for row in rows}

    @cached_property
    def index(self) -> Index:
        texts = self._table.select(tidy(pl.col("text")))["text"]
        return Index.build(pl.Series(map(split_hashtags, texts), dtype=pl.String), self.event.language)

    @cached_property
    def same_words(self) -> dict[str, tuple[str, ...]]:
        """For each post, the candidates that have its very words, itself included, in time order."""
        groups = defaultdict(list)
        for id, wording in zip(self.ids, wordings(self._table["text"]), strict=True):
            groups[wording].append(id)
        return {id: group for group in map(tuple, groups.values()) for id in group}

    @cached_property
    def removed_copies(self) -> set[str]:
        return {id for id in self.filtered if self.same_words[id][0] != id}

    def matches(self, post: str, search: str, note: str = "") -> bool:
        """Whether every word of the search is in the post, its author or the note, in any case."""
        card = self.cards[post]
        whole = f"{card['text']} @{card['author'] or ''} {note}".casefold()
        return all(word in whole for word in search.casefold().split())

    def require(self, post: str) -> str:
        if post not in self.position:
            raise InputError(f"{post!r} is not a candidate of {self.id}.")
        return post

    def unsettled(self, verdicts: Verdicts) -> int:
        """How many items wait for a ruling. The store also has posts that a later build left out."""
        return sum(post in self.position for _, _, post, _ in verdicts.disputed + verdicts.outdated)

    def most_similar(self, post: str, among: Sequence[str], least: float = 0) -> list[str]:
        """These posts in order of their TF-IDF cosine with one; of equals, the latest first."""
        vectors = self.index.vectors
        rows = np.array([self.position[id] for id in among], dtype=int)
        cosines = (vectors @ vectors[[self.position[post]]].toarray()[0])[rows]
        order = np.lexsort((-rows, -cosines))
        return [among[at] for at in order[cosines[order] >= least].tolist()]

    def compared(self, post: str, others: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
        """The others, each with the `marks` on its own text, and those on the post `against` it."""
        own, *theirs = read_texts([one["text"] for one in (self.cards[post], *others)], self.index.language)
        return [
            other | {"marks": marks(text, own), "against": marks(own, text)}
            for other, text in zip(others, theirs, strict=True)
        ]
