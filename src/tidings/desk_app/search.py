"""Searching every post of a state, by its words or their meaning."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import numpy as np
import polars as pl
from scipy import sparse

from tidings.documents import POSTED_AT
from tidings.facts.call import LIKELY
from tidings.facts.heads import KINDS
from tidings.facts.reader import shipped
from tidings.facts.shortlist import lexicon_rows, words_of
from tidings.facts.statements import Statements
from tidings.text.index import Floats
from tidings.text.languages import stop_words

KINDS_OF_POST = (*KINDS, "calls")
_SYNONYMS = (0.45, 0.8)  # cosines from which a word begins to count as the query's, and counts most
_MOST_SYNONYMS, _MOST_WORDS = 40, 40
_STEM = 5  # letters; a word of the query that is so long also finds the words that begin with it
_ANSWERS = 0.5  # of the best post's score; a post with less is left out
_BATCH = 100  # posts that are read at a time in the background, during which an edit may have to wait


@dataclass(frozen=True)
class SearchQuery:
    text: str = ""
    by: Literal["words", "meaning"] = "words"
    author: str = ""
    kind: str = ""
    start: datetime | None = None
    end: datetime | None = None


class Search:
    """Scores are arrays with a value for each wording."""

    def __init__(self, rows: pl.DataFrame, wordings: pl.DataFrame, kinds: dict[int, str]) -> None:
        """`kinds` has the kind of news of each wording that has been read so far, and is added to."""
        self._firsts, self._kinds, texts = wordings["first"], kinds, wordings["text"]
        self.unread = wordings.filter(~pl.col("first").is_in(list(kinds))).sort("news", descending=True)
        self._plain = _plain(texts)
        names = pl.concat_str("author", "reposted_by", separator="\n", ignore_nulls=True).str.to_lowercase()
        rows = rows.select(
            "number", "first", POSTED_AT, names=names, wording=pl.col("first").rank("dense") - 1
        )
        self._rows = rows.with_row_index("row").sort("time", "row", descending=True, nulls_last=True)
        holders, words, self._spelled = words_of(texts)
        shape, lexicon = (len(texts), len(self._spelled)), shipped().lexicon
        self._holds = sparse.csc_array((np.ones(len(words), dtype=bool), (holders, words)), shape)
        known = lexicon_rows(self._spelled, lexicon)
        self._known = np.flatnonzero((known > 0) & ~self._spelled.str.contains("^[0-9]").to_numpy())
        self._meanings = lexicon.meanings(known[self._known])

    def learn(self, firsts: pl.Series, said: Statements) -> None:
        """Note the kind of news of these wordings, which have been read."""
        is_call = said["call"] >= LIKELY
        kinds = np.where(is_call, "calls", np.array(KINDS)[said.kinds.argmax(axis=1)])
        self._kinds |= zip(firsts, np.where(is_call | (said["printable"] >= 0.5), kinds, ""), strict=True)
        self.unread = self.unread.filter(~pl.col("first").is_in(firsts.implode()))

    def read_some(self) -> None:
        """Learn the kinds of a few more posts from beyond the shortlist, the likeliest news first."""
        if (batch := self.unread.head(_BATCH)).height:
            self.learn(batch["first"], shipped().read(batch["text"].to_list()))

    def find(self, query: SearchQuery) -> pl.Series:
        """Places in the rows, one for each wording: the best first by meaning, else the latest."""
        scores = self.by_meaning(query.text) if query.by == "meaning" else np.zeros(1)
        scores = scores * (scores >= _ANSWERS * scores.max()) if scores.any() else self._by_words(query.text)
        if query.kind:
            firsts = [first for first, kind in self._kinds.copy().items() if kind == query.kind]
            scores *= np.isin(self._firsts.to_numpy(), firsts)
        tests = []
        if name := query.author.strip().lstrip("@").lower():
            tests.append(pl.col("names").str.contains(name, literal=True))
        if query.start:
            tests.append(pl.col("time") >= query.start)
        if query.end:
            tests.append(pl.col("time") <= query.end)
        rows = self._rows.with_columns(score=pl.Series(scores).gather(self._rows["wording"]))
        rows = rows.filter(pl.col("score") > 0, *(tests or [pl.col("number") == pl.col("first")]))
        rows = rows.filter(pl.col("wording").is_last_distinct()) if tests else rows
        return rows.sort("score", descending=True, maintain_order=True)["row"]

    def _by_words(self, text: str) -> Floats:
        """1 for a text that holds every word, and every phrase that is in quotation marks."""
        found = np.ones(len(self._plain))
        parts = re.findall(r'["“]([^"”]+)["”]|([^\s"“”]+)', _plain(pl.Series([text]))[0])
        for phrase, word in parts[:_MOST_WORDS]:
            found *= self._plain.str.contains(phrase or word, literal=True).to_numpy()
        return found

    def by_meaning(self, text: str) -> Floats:
        """How much of the query each text holds, in these words or their like. Rare words count most."""
        asked, lexicon = words_of(pl.Series([text]))[2], shipped().lexicon
        asked = asked.filter(~asked.is_in(stop_words("en")) & (asked != "")).head(_MOST_WORDS)
        total = np.zeros(len(self._plain))
        cosines = lexicon.meanings(lexicon_rows(asked, lexicon)) @ self._meanings.T
        for word, likeness in zip(asked, cosines, strict=True):
            near = np.flatnonzero(likeness > _SYNONYMS[0])
            near, weights = near[np.argsort(likeness[near])[-_MOST_SYNONYMS:]], np.zeros(len(self._spelled))
            weights[self._known[near]] = np.interp(likeness[near], _SYNONYMS, (0.3, 0.9))
            is_same = self._spelled.str.starts_with(word) if len(word) >= _STEM else self._spelled == word
            weights[is_same.to_numpy()] = 1
            used, held = np.flatnonzero(weights), np.zeros(len(total))
            holding = self._holds[:, used].tocoo()
            np.maximum.at(held, holding.row, weights[used][holding.col])
            total += held * np.log(2 + len(total) / (1 + held.sum()))
        return total


def _plain(texts: pl.Series) -> pl.Series:
    """In lower case, and without the accents of Latin, Greek and Cyrillic letters."""
    decomposed = texts.str.to_lowercase().str.normalize("NFKD")
    return decomposed.str.replace_all("[\u0300-\u036f]", "").str.replace_all("’", "'")
