"""Repeats that are still in a gold summary, and removals that may have been wrong."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from tidings.collection.events import FILTER, JUDGMENT, Event
from tidings.collection.judgments.verdicts import Verdicts
from tidings.collection.stages import gold_ids
from tidings.facts.changes import relate
from tidings.facts.numbers import find_numbers
from tidings.gold.overlap import bigrams, filter_words, find_repeats, wordings
from tidings.text.cleaning import without_links
from tidings.text.languages import stems, stop_words

STILL_ALIKE = 0.5  # F1 of two posts' content words
REVISED_FIGURE, NAME_ONLY = "revised figure", "only a name in common"
_NAMING_SHARE, _NAMING_POSTS = 0.1, 5  # a word in so many of an event's posts is part of what it is called
_CLOCK = re.compile(r"\b\d+(?:[:/]\d+)+")  # a time or a date is no figure
_WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*")


@dataclass(frozen=True)
class PostPair:
    """A post, and the earlier one that it resembles."""

    id: str
    text: str
    earlier_id: str
    earlier_text: str
    overlap: float | None
    reason: str | None = None


@dataclass(frozen=True)
class Redundancy:
    filtered_out: int
    judged_out: int
    unjudged_posts: int  # gold posts that nobody has judged
    remaining: tuple[PostPair, ...]  # gold posts that are still like an earlier one
    questionable: tuple[PostPair, ...]  # removals by the filter that may be wrong
    orphaned: tuple[PostPair, ...]  # judged to repeat a post that is not in the gold either


class _ContentWords:
    """An event's posts as content words, apart from the words that name the event."""

    def __init__(self, event: Event, language: str, lines: Mapping[str, str]) -> None:
        table = event.documents.table
        self.texts = dict(table.select("id", without_links(pl.col("text"))).iter_rows()) | dict(lines)
        spaced = filter_words(pl.Series(list(self.texts.values()), dtype=pl.String))
        self._words = dict(zip(self.texts, (_WORD.findall(" ".join(each)) for each in spaced), strict=True))
        self._language = language
        # Every article repeats its main facts, so only among posts does a common word name the event.
        ids = table.filter(kind="post")["id"]
        posts = Counter(word for id in ids for word in set(map(str.lower, self._words[id])))
        often = max(_NAMING_POSTS, _NAMING_SHARE * table.height)
        title = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", event.id) + " " + (event.title or "")
        self._name = self._stems([*_WORD.findall(title), *(w for w, n in posts.items() if n >= often)])

    def _stems(self, words: list[str]) -> set[str]:
        stops = stop_words(self._language)
        return set(stems([word for word in map(str.lower, words) if word not in stops], self._language))

    def content(self, id: str) -> set[str]:
        """A post's content stems; none where there are too few to compare."""
        words = self._stems(self._words[id]) - self._name
        return words if len(words) > 1 else set()

    def revises(self, earlier: str, later: str) -> bool:
        """Whether the later post updates the earlier, or each has a number that the other lacks."""
        texts = (_CLOCK.sub(" ", self.texts[id]) for id in (earlier, later))
        old, new = ({number.value for number in find_numbers(text)} for text in texts)
        return bool(old - new and new - old) or relate(self.texts[earlier], self.texts[later]) == "replaces"

    def share_only_a_name(self, earlier: str, later: str) -> bool:
        """Whether their common phrases are names, give or take a word, and they share nothing else."""
        old, new = self._words[earlier], self._words[later]
        phrases = [word for pair in set(bigrams(old)) & set(bigrams(new)) for word in pair]
        common = self._stems(phrases)
        names = self._name | self._stems([word for word in phrases if word[0].isupper()])
        # Five letters join what a stemmer leaves apart, such as "injured" and "injuries".
        was, now = ({stem[:5] for stem in self._stems(words) - common} for words in (old, new))
        return len(common - names) <= 1 and not was & now and len(was) >= 1 and len(now) >= 2

    def doubt(self, earlier: str, later: str) -> str | None:
        """Why the filter may have been wrong to remove the later post."""
        if self.revises(earlier, later):
            return REVISED_FIGURE
        return NAME_ONLY if self.share_only_a_name(earlier, later) else None

    def pair(self, id: str, earlier: str, overlap: float | None, reason: str | None = None) -> PostPair:
        return PostPair(id, self.texts[id], earlier, self.texts[earlier], overlap, reason)


def check_redundancy(event: Event, language: str, verdicts: Verdicts) -> Redundancy:
    """The redundancy of the gold posts; or, where references were written by hand, within each of those."""
    stages, gold = event.candidates, gold_ids(event.stages)
    written = [
        {f"{name}, line {at}": line for at, line in enumerate(text.split("\n"), 1)}
        for name, text in event.references.items()
        if not gold
    ]
    posts = _ContentWords(event, language, {id: line for lines in written for id, line in lines.items()})
    remaining = []
    for ids in (gold, *map(list, written)):
        repeats = find_repeats([posts.content(id) for id in ids], STILL_ALIKE, kept_only=False)
        remaining += [
            posts.pair(id, ids[repeat.earlier], repeat.overlap)
            for id, repeat in zip(ids, repeats, strict=True)
            if repeat and not posts.revises(ids[repeat.earlier], id)
        ]
    removed = stages.filter(pl.col("stage") == FILTER)
    texts = pl.Series([posts.texts[id] for id in stages["id"]], dtype=pl.String)
    copies = dict(zip(stages["id"], wordings(texts), strict=True))
    # Copies of a removed post are listed once, and not at all if one is kept or its removal was confirmed.
    answered = (*stages.filter(pl.col("stage").ne_missing(FILTER))["id"], *verdicts.removed)
    seen = {copies[id] for id in answered if id in copies}
    questionable = []
    for id, earlier, overlap in removed.select("id", "repeats", "overlap").drop_nulls().iter_rows():
        if copies[id] not in seen and (reason := posts.doubt(earlier, id)):
            questionable.append(posts.pair(id, earlier, overlap, reason))
        seen.add(copies[id])
    known = stages.filter(pl.col("stage") == JUDGMENT)
    orphans = known.filter(~pl.col("repeats").is_in(gold)).select("id", "repeats").rows()
    return Redundancy(
        filtered_out=removed.height,
        judged_out=known.height,
        unjudged_posts=len(set(gold) - verdicts.new - verdicts.restored),
        remaining=tuple(remaining),
        questionable=tuple(questionable),
        orphaned=tuple(posts.pair(id, earlier, None) for id, earlier in orphans if earlier in posts.texts),
    )
