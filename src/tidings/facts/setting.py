"""Where and when a figure's clause puts it, and in what kind of event."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tidings.facts.lexicon import PLACE_ENDINGS, hazards_of
from tidings.facts.words import Clause, Word

# "in northern Tarn, Ellery", "evacuated from Quay Street", "Tarn village", "Tarn reports"
_PLACE = (
    r"(?:[iT]|(?<=[bd])<)[ae]{0,2}(?:w?C+|[wl#]{1,2}oC+)(?:[,&]C+(?![CSO]))?(?!C|e?[Zt])"
    r"|C+(?=l)|[#l]n|^C+(?=:q*N|[Sx](?:wy)?[qx]*N)"
)
# "the Ondle flood", "Cyclone Ada", "quake hits Tarn"
_TITLE = r"C+(?=[eNM#w]{0,2}[Zt])|Z[eir]{1,2}w?C+(?![Cl])|ZC+|^C+(?=:)"
_LOCAL = r"[iT<][^,&c]{0,4}l|Cw?l|Pl|^[aw]{0,2}l"
_THE_PLACE = (
    r"\b(?:the|this|our) (?:town|county|district|village)\b(?! of)"  # the one that the story is about
)
_NEXT_SHOCK = ("another", "second", "third", "new", "fresh", "separate")


@dataclass(frozen=True, slots=True)
class Setting:
    """The circumstances of a figure. Names are in lower case."""

    place: str  # where it happened, as written
    title: str  # what the event is called, as written
    places: frozenset[str]  # the names of places
    titles: frozenset[str]  # the names given to the event
    hazards: frozenset[str]
    local: bool  # of a village, a district or the like
    wide: bool  # of the whole area: "in all", "across the province"
    further: bool  # of an aftershock, or of "another" such event
    past: bool  # of an earlier event, or of every year
    year: int | None

    @property
    def names(self) -> frozenset[str]:
        return self.places | self.titles

    @classmethod
    def of(cls, clause: Clause, first: int, last: int, implied: str | None) -> "Setting":
        """The setting of the figure in words `first` to `last`, whose measure may imply a kind of event."""
        start, end = _surroundings(clause.shape, first, last)
        words, shape = clause.words[start:end], clause.shape[start:end]
        places, titles = (
            [_named(words[slice(*run.span())]) for run in re.finditer(p, shape)] for p in (_PLACE, _TITLE)
        )
        # An acronym before a colon is a source.
        places = [
            run
            for run in places
            if run[0].start or not clause.text[: run[-1].end].isupper() or clause.text.isupper()
        ]
        events = [word for word in words if word.kind == "Z"] or [w for w in clause.words if w.kind == "Z"]
        kinds = [frozenset([implied])] if implied else [hazards_of(word.text) for word in events]
        dating = [word for word in _until_comparison(clause.words[:end]) if word.kind in "Yp"]
        years = [word for word in dating if word.kind == "Y"]
        return cls(
            _written(places, clause),
            _written(titles, clause),
            frozenset(name for run in places for name in _names(run)),
            frozenset(name for run in titles for name in _names(run)),
            frozenset[str]().union(*kinds),
            local=bool(
                re.search(_LOCAL, shape[: last - start] + re.split(r",[^Ci]|&", shape[last - start :])[0])
            )
            and not re.search(_THE_PLACE, clause.text[words[0].start : words[-1].end].lower()),
            wide="T" in shape,
            further=any(word.text.startswith("aftershock") for word in events)
            or any(words[m.start()].text in _NEXT_SHOCK for m in re.finditer(r"[+w](?=[eNM]{0,3}Z)", shape)),
            past=len(dating) > len(years)
            or bool(re.search(r"so far in \d{4}", clause.text[words[0].start : clause.words[-1].end])),
            year=int(years[0].text) if years else None,
        )


def _written(runs: list[list[Word]], clause: Clause) -> str:
    return clause.text[runs[0][0].start : runs[0][-1].end] if runs else ""


def _named(run: list[Word]) -> list[Word]:
    return run if run[-1].kind == "n" else [word for word in run if word.kind == "C"]


def _names(run: list[Word]) -> list[str]:
    """What tells a place from others: "ward 3", or the "calder" of "Calder Ridge"."""
    if run[-1].kind == "n":
        return [f"{run[0].text} {run[-1].text}"]
    return [word.text for word in run if word.text not in PLACE_ENDINGS or word is run[0]]


def _until_comparison(words: list[Word]) -> Iterator[Word]:
    """Leave out the likes of "the worst since the flood of 1953", which do not date the figure."""
    comparing = False
    for word in words:
        comparing = word.text.startswith("since") or (comparing and word.kind not in ",Nvb")
        if not comparing:
            yield word


def _surroundings(shape: str, first: int, last: int) -> tuple[int, int]:
    """The part of a clause that is about one figure: it may give other events' and places', and a source."""
    named = max(shape.rfind("Z", 0, last), 0)
    start = max(0, *(shape.rfind(mark, 0, min(named, first)) for mark in "c,&"))
    # "4 dead in Tarn and 9 in Ellery"
    if (placed := list(re.finditer(r"N[^N]*[iT]a?w?C[^N]*?[,&]", shape[:first]))) and "i" in shape[last:]:
        start = max(start, placed[-1].end())
    closed = "Z" in shape[start:last]
    ending = re.search(r"[c,&]|$" if closed else r"(?<=[CT])[,&]q*N|[,:][^,:N]*[SO][^N]*$|s|$", shape[last:])
    return start, last + (ending.start() if ending else 0)
