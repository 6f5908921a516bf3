"""Searching every post of a state, by its words or their meaning."""

import re
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import polars as pl

from tidings.desk_app.board import Board
from tidings.documents import POSTED_AT
from tidings.facts.calls import LIKELY
from tidings.facts.heads import KINDS
from tidings.facts.reader import shipped
from tidings.facts.shortlist import lexicon_rows, words_of
from tidings.facts.statements import Statements
from tidings.text.index import Floats
from tidings.text.languages import stop_words

SORTS = (*KINDS, "calls")
_SYNONYMS = (0.45, 0.8)  # cosines from which a word begins to count as the query's, and counts most
_MOST_SYNONYMS, _MOST_WORDS, _STEM = 40, 40, 5
_ANSWERS = 0.5  # of the best post's score; a post with less is left out
_BATCH = 100  # posts that are read at a time in the background, during which an edit may have to wait


@dataclass(frozen=True)
class Query:
    text: str = ""
    by_meaning: bool = False
    author: str = ""
    kind: str = ""
    start: datetime | None = None
    end: datetime | None = None


class Search:
    def __init__(self, board: Board, kinds: dict[int, str | None]) -> None:
        """`kinds` has the kind of news of each wording that has been read so far, and is added to."""
        self.board, self.kinds, texts = board, kinds, board.wordings["text"]
        kinds |= zip(board.quoted["first"], _kinds_of(board.stream.statements), strict=True)
        unread = board.wordings.filter(~pl.col("first").is_in(list(kinds)))
        self.unread = unread.sort("news", descending=True).select("first", "text")
        self._sorted: dict[str, list[int]] = {}
        self._plain = _plain(texts)
        # Each row, the latest first, with the `place` of its wording.
        self._rows = (
            board.rows.with_row_index("row")
            .select(
                "row",
                POSTED_AT,
                place=pl.col("first").rank("dense") - 1,
                author=pl.col("author").str.to_lowercase(),
                reposter=pl.col("reposted_by").str.to_lowercase(),
                is_first=pl.col("number") == pl.col("first"),
            )
            .sort("time", "row", descending=True, nulls_last=True)
        )
        holders, codes, self._spelled = words_of(texts)
        order = np.argsort(codes, kind="stable")
        self._holders = holders[order]
        self._offsets = np.searchsorted(codes[order], np.arange(len(self._spelled) + 1))
        lexicon = shipped().lexicon
        words = lexicon_rows(self._spelled, lexicon)
        self._known = np.flatnonzero((words > 0) & ~self._spelled.str.contains("^[0-9]").to_numpy())
        self._meanings = lexicon.meanings(words[self._known])

    def read_some(self) -> None:
        """Learn the kinds of a few more posts from beyond the shortlist, the likeliest news first."""
        batch = self.unread.head(_BATCH)
        self.kinds |= zip(batch["first"], _kinds_of(shipped().read(batch["text"].to_list())), strict=True)
        self.unread, self._sorted = self.unread.slice(_BATCH), {}

    def find(self, query: Query) -> pl.Series:
        """Places in the board's rows, one for each wording: the best first by meaning, or else the latest."""
        merit = self._by_meaning(query.text) if query.by_meaning else self._by_words(query.text)
        if query.kind:
            if query.kind not in self._sorted:
                self._sorted[query.kind] = [
                    first for first, kind in self.kinds.copy().items() if kind == query.kind
                ]
            merit *= np.isin(self.board.wordings["first"].to_numpy(), self._sorted.get(query.kind, []))
        tests = []
        if name := query.author.strip().lstrip("@").lower():
            tests.append(pl.any_horizontal(pl.col("author", "reposter").str.contains(name, literal=True)))
        if query.start:
            tests.append(pl.col("time") >= query.start)
        if query.end:
            tests.append(pl.col("time") <= query.end)
        rows = self._rows.with_columns(merit=pl.Series(merit).gather(self._rows["place"]))
        rows = rows.filter(pl.col("merit") > 0, *(tests or [pl.col("is_first")]))
        rows = rows.filter(pl.col("place").is_last_distinct()) if tests else rows
        return rows.sort("merit", descending=True, maintain_order=True)["row"]

    def _by_words(self, text: str) -> Floats:
        """1 for a text that holds every word, and every phrase that is in quotation marks."""
        found = np.ones(len(self._plain))
        for phrase, word in re.findall(r'["“]([^"”]+)["”]|([^\s"“”]+)', _plain(pl.Series([text]))[0])[
            :_MOST_WORDS
        ]:
            found *= self._plain.str.contains(phrase or word, literal=True).to_numpy()
        return found

    def _by_meaning(self, text: str) -> Floats:
        """How much of the query each text holds, in these words or their like. Rare words count most."""
        asked, lexicon = words_of(pl.Series([text]))[2], shipped().lexicon
        asked = asked.filter(~asked.is_in(stop_words("en")) & (asked != "")).head(_MOST_WORDS)
        total = np.zeros(len(self._plain))
        cosines = lexicon.meanings(lexicon_rows(asked, lexicon)) @ self._meanings.T
        for word, likeness in zip(asked, cosines, strict=True):
            held = np.zeros(len(total))
            near = np.flatnonzero(likeness > _SYNONYMS[0])
            for at in near[np.argsort(likeness[near])[-_MOST_SYNONYMS:]]:
                holders = self._holders[self._offsets[self._known[at]] : self._offsets[self._known[at] + 1]]
                held[holders] = np.interp(likeness[at], _SYNONYMS, (0.3, 0.9))
            # The spellings are sorted, so those that begin with a word lie together.
            last = word + "\U0010ffff" * (len(word) >= _STEM)
            first, after = self._spelled.search_sorted(word), self._spelled.search_sorted(last, "right")
            held[self._holders[self._offsets[first] : self._offsets[after]]] = 1
            total += held * np.log(2 + len(total) / (1 + held.sum()))
        return total * (total >= _ANSWERS * total.max()) if total.any() else self._by_words(text)


def _plain(texts: pl.Series) -> pl.Series:
    """In lower case, and without the accents of Latin, Greek and Cyrillic letters."""
    return (
        texts.str.to_lowercase()
        .str.normalize("NFKD")
        .str.replace_all("[\u0300-\u036f]", "")
        .str.replace_all("’", "'")
    )


def _kinds_of(said: Statements) -> list[str | None]:
    kinds = np.where(said["call"] >= LIKELY, SORTS.index("calls"), said.kinds.argmax(axis=1))
    is_news = (said["printable"] >= 0.5) | (said["call"] >= LIKELY)
    return [SORTS[kind] if is_kept else None for kind, is_kept in zip(kinds, is_news, strict=True)]
