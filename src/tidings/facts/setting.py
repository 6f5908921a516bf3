"""Where and when a figure's clause puts it, and in what kind of event."""

import re
from dataclasses import dataclass

from tidings.facts.lexicon import hazards_of
from tidings.facts.words import Clause

# "in northern Tarn, Ellery", "evacuated from Quay Street", "Tarn village", "Tarn reports"
_PLACE = (
    r"(?:[iT]|(?<=[bd])<)[ae]{0,2}(?:w?C+|[wl#]{1,2}oC+)(?:[,&]C+(?![CSO]))?(?!C|e?[Zt])"
    r"|C+(?=l)|^C+(?=:q*N|S[qx]*N)"
)
# "the Ondle flood", "Cyclone Ada", "quake hits Tarn"
_TITLE = r"C+(?=[eNM#w]{0,2}[Zt])|Z[eir]{1,2}w?C+(?![Cl])|ZC+|^C+(?=:)"
_LOCAL = r"[iT<][^,&c]{0,4}l|Cl|Pl|^[aw]{0,2}l"
_THE_PLACE = (
    r"\b(?:the|this|our) (?:town|county|district|village)\b(?! of)"  # the one that the story is about
)
_NEXT_SHOCK = ("another", "second", "third", "new", "fresh", "separate")


@dataclass(frozen=True, slots=True)
class Setting:
    """The circumstances of a figure. Names are in lower case."""

    place: str  # where it happened, as written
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
            [
                [word for word in words[slice(*run.span())] if word.kind == "C"]
                for run in re.finditer(p, shape)
            ]
            for p in (_PLACE, _TITLE)
        )
        # An acronym before a colon is a source.
        places = [
            run
            for run in places
            if run[0].start or not clause.text[: run[-1].end].isupper() or clause.text.isupper()
        ]
        events = [word for word in words if word.kind == "Z"] or [w for w in clause.words if w.kind == "Z"]
        kinds = [frozenset([implied])] if implied else [hazards_of(word.text) for word in events]
        before = clause.words[: max(end, last)]
        years = [w for at, w in enumerate(before) if w.kind == "Y" and before[at - 1].text != "since"]
        return cls(
            clause.text[places[0][0].start : places[0][-1].end] if places else "",
            frozenset(word.text for run in places for word in run),
            frozenset(word.text for run in titles for word in run),
            frozenset[str]().union(*kinds),
            local=bool(
                re.search(_LOCAL, shape[: last - start] + re.split(r",[^Ci]|&", shape[last - start :])[0])
            )
            and not re.search(_THE_PLACE, clause.text[words[0].start : words[-1].end].lower()),
            wide="T" in shape,
            further=any(word.text.startswith("aftershock") for word in events)
            or any(words[m.start()].text in _NEXT_SHOCK for m in re.finditer(r"[+w](?=[eNM]{0,3}Z)", shape)),
            past="p" in clause.shape[:end],
            year=int(years[0].text) if years else None,
        )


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
