"""What a stream is about, so that a district's toll and another disaster's can be told from its own."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from tidings.facts.counts import Count
from tidings.facts.lexicon import HAZARDS, hazards_of

_SAMPLE = 1200  # texts
_MANY = 12  # texts that name a place, past which its share of the stream is telling
_COMMON = 0.2  # of the mentions of the commonest name or kind of event


class Topic:
    """The kinds of event and the names that the stream as a whole speaks of."""

    def __init__(self, texts: pl.Series, counts: Sequence[Count]) -> None:
        sample = " " + texts.gather_every(len(texts) // _SAMPLE + 1).str.head(500).str.to_lowercase() + " "
        hazards = [word for words in HAZARDS.values() for word in words.split() if len(word) > 3]
        names = {_root(name) for count in counts for name in count.names}
        found = sample.str.extract_many([*hazards, *names], overlapping=True).to_list()
        held = [set(words) for words in found]
        kinds = Counter(kind for words in held for kind in {k for word in words for k in hazards_of(word)})
        self.hazards = {kind for kind, n in kinds.items() if n >= 2 * _COMMON * max(kinds.values())}
        mentions = Counter(name for words in held for name in words & names)
        # A place that only ever says where some people died may be a district; one that names the event is not.
        titles = {_root(name) for count in counts for name in count.titles}
        known = [name for name in sorted(names) if name in titles or mentions[name] >= _MANY]
        first = max(known, key=mentions.__getitem__, default="")
        with_first = Counter(name for words in held if first in words for name in words)
        self._names = {
            name
            for name in known
            if mentions[name] >= _COMMON * mentions[first] and (with_first[name] or mentions[name] >= _MANY)
        }
        self._mentions = mentions
        self.small = len(texts) < 60

    def owns(self, name: str) -> bool:
        return _root(name) in self._names

    def scope(self, count: Count) -> str | None:
        """Which part of the event a count is of: "" for all of it, None if it is of something else."""
        if count.hazards and self.hazards and not count.hazards & self.hazards:
            return None
        own = any(map(self.owns, count.names))
        strange = sorted(name for name in count.places if not self.owns(name))
        if count.local and not count.wide and (strange or not own):
            return " ".join(strange) or "local"
        if own or not count.names or (count.wide and not count.titles):
            first = count.place.lower().replace(",", " ").split()[:1]
            return " ".join(strange) if first and first[0] in strange and "," in count.place else ""
        return " ".join(strange or sorted(count.names))


def _root(name: str) -> str:
    """What a name shares with its adjective and with the hashtags that hold it."""
    return f" {name} " if len(name) < 3 else name[: max(5, len(name) - 2)]
