"""What a stream is about, so that a district's toll and another disaster's can be told from its own."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from tidings.facts.lexicon import HAZARDS, hazards_of
from tidings.facts.setting import Setting

WHOLE = ""  # the scope of the whole event
_SAMPLE = 1200  # texts
_SMALL = 60  # texts, among which any figure is likely to be about the event
_LARGE = 3000  # texts, among which there is a figure for almost anything
_MANY = 12  # texts that name a place, past which its share of the stream is telling
_COMMON_NAME = 0.2  # of the mentions of the commonest
_COMMON_HAZARD = 0.4
_OFTEN = 0.25
_MOSTLY = 0.6


class Topic:
    """The kinds of event and the names that the stream as a whole speaks of."""

    def __init__(self, texts: pl.Series, settings: Sequence[Setting]) -> None:
        self.small = len(texts) < _SMALL
        self.large = len(texts) > _LARGE
        hazards = [word for words in HAZARDS.values() for word in words.split() if len(word) > 3]
        names = {_root(name) for setting in settings for name in setting.names}
        sample = texts.gather_every(len(texts) // _SAMPLE + 1) if settings else texts.head(0)
        sample = " " + sample.str.head(500) + " "
        held = _holdings(sample.str.to_lowercase(), [*hazards, *names])
        self._hazards = _common_hazards(held)
        mentions = Counter(name for words in held for name in words & names)
        # A capital at the start of a headline makes no name of a word that is mostly written without one.
        plain = Counter(
            word[1:] for words in _holdings(sample, [f" {name}" for name in names]) for word in words
        )
        self._plain = {name for name, n in plain.items() if n > max(1, _MOSTLY * mentions[name])}
        # A place that only says where some people died may be a district; one that names the event is not.
        titled = Counter(_root(name) for setting in settings for name in setting.titles)
        known = [name for name in sorted(names - self._plain) if titled[name] or mentions[name] >= _MANY]
        first = max(known, key=lambda name: mentions[name], default="")
        with_first = Counter(name for words in held if first in words for name in words)
        recalled = Counter(_root(name) for setting in settings if setting.past for name in setting.titles)
        self._earlier = {name for name, n in recalled.items() if n >= max(2, _OFTEN * titled[name])} - {first}
        self._names = {
            name
            for name in set(known) - self._earlier
            if mentions[name] >= _COMMON_NAME * mentions[first]
            and (with_first[name] or mentions[name] >= _MANY)
        }

    def owns(self, name: str) -> bool:
        """Whether a name is one of the event's."""
        return _root(name) in self._names

    def scope(self, setting: Setting, strict: bool) -> str | None:
        """Which part of the event a figure is of: WHOLE, some names, or None for something else.

        A `strict` figure belongs to whatever it is named after, as each fire has its own area.
        """
        if setting.hazards and self._hazards and not setting.hazards & self._hazards:
            return None
        places, titles = (
            {name for name in names if _root(name) not in self._plain}
            for names in (setting.places, setting.titles)
        )
        if any(_root(name) in self._earlier for name in titles):
            return None
        strange = " ".join(sorted(name for name in places if not self.owns(name)))
        own = any(map(self.owns, places | titles))
        if setting.local and not setting.wide and (strange or not own):
            return strange or "local"
        if not (places or titles) or (setting.wide and not titles):
            return WHOLE
        if strict and (others := sorted(name for name in titles if not self.owns(name))):
            return " ".join(others)
        if not own:
            return strange or " ".join(sorted(titles))
        # "4 dead in Northfield as the Ondle floods" is Northfield's.
        nearest = setting.place.lower().split(",")[0].split()
        return strange if strange and not any(map(self.owns, nearest)) else WHOLE


def _common_hazards(held: list[set[str]]) -> set[str]:
    """The commonest kind of event, and those that are common too and are spoken of with it."""
    texts = [set[str]().union(*map(hazards_of, words)) for words in held]
    counts = Counter(kind for kinds in texts for kind in sorted(kinds))
    first = max(counts, key=lambda kind: counts[kind], default="")
    with_first = set[str]().union(*(kinds for kinds in texts if first in kinds))
    return {kind for kind in with_first if counts[kind] >= _COMMON_HAZARD * counts[first]}


def _holdings(texts: pl.Series, words: list[str]) -> list[set[str]]:
    """Which of some words each text holds, whole or within another."""
    return (
        [set(found) for found in texts.str.extract_many(words, overlapping=True).to_list()] if words else []
    )


def _root(name: str) -> str:
    """What a name shares with its adjective and with the hashtags that hold it."""
    return f" {name} " if len(name) < 3 or " " in name else name[: max(5, len(name) - 2)]
