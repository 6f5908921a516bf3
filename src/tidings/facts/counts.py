"""The figures that a text gives: which measure, how many, of whom, where, and how firmly."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tidings.facts.lexicon import AREA_IN_HECTARES, QUALIFIERS, hazards_of
from tidings.facts.words import Word

# Patterns over a clause's shape: see `lexicon` and `words` for the letters.
_NOUN = r"(?:[wCe+#lS]{0,2}[PGH](?:&[wC]?[PGHw])?)"
_RANGE = r"(?:N[2&]?)??"
_FORMS = (
    # 12 people have died; 5 deaths; 40% contained; 8,000 acres
    rf"{_RANGE}(?P<n1>N)(?:\+?o?{_NOUN}(?:[i<]a?[C#l]{{1,3}})?|[%+])?(?:,?s[^dbs,:]{{1,6}},?)?[xhf2]{{0,4}}(?P<m1>[dA]|b(?!q*N(?!{_NOUN}?x*[dbt])))",
    rf"{_RANGE}(?P<n2>[N!])[x+e]{{0,2}}(?:[ZC]w?|So)?(?P<m2>t)(?![:2r]q*N)",
    # kills at least 12
    rf"(?P<m3>[vb])[xa]?q*{_RANGE}(?P<n3>N)(?![N2]N?[PG]|{_NOUN}?x*[db](?!:?q*N))",
    # the toll from the flood rose from 9 to 12; Injured: 40
    rf"(?P<m4>t|(?<=e)[db])(?:[^Ntdbvs,]|N(?=[MZ])){{0,16}}?(?:[rRx2:]|(?<=t)[oi]?|[rxZC]i)(?:[y<]q*N2)?a?q*{_RANGE}(?P<n4>N)(?![MZ]|{_NOUN}?x*[db](?!:q*N))",
    r"(?P<m5>[dbt]):q*(?P<n5>N)(?![PG]?x*[db](?!:))",
    r"(?<=x)q*(?P<n7>N)P?<[Cy]{0,3}(?P<m7>H)",
    r"(?P<m6>d)[^N,]{0,6}?[rR](?:<N)?2q*(?P<n6>N)",
)
_MAGNITUDE = r"[MZ][^N]{0,7}R[yx]?(?:<N)?2[aM]*(?P<n1>N)|M[:ox2]{0,2}q?(?P<n2>N)|(?P<n3>N)(?=(?:ia|o)?M|e?Z)"
_OF_PEOPLE = ("dead", "injured", "missing", "evacuated", "displaced")
# These only grow, so that a lower value is stale unless it is a correction.
CUMULATIVE = ("dead", "injured", "evacuated", "displaced", "homes_destroyed", "area_burned", "containment")
_MOST = {"dead": 5e7, "injured": 5e7, "missing": 5e6, "containment": 100, "magnitude": 9.9, "": 2e8}
_FIRE_WORDS = ("burn", "scorch", "char", "blacken", "contain", "consum")
_NAME_RUNS = r"(?P<place>[iT][ae]{0,2}(?:w?C+|[wl#]{1,2}oC+)(?:[,&]C+(?![CSO]))?)(?![e]?[Zt])|C+(?=[eNM#w]{0,2}[Zt])|Z[eir]{1,2}w?C+|ZC+|C+(?=l)|^C+(?=:)"


@dataclass(frozen=True, slots=True)
class Count:
    """One figure, as one text gives it."""

    measure: str
    value: float
    start: int  # the number's span
    end: int
    unit: str = ""
    qualifier: str = ""
    vague: bool = False  # "dozens"
    hedged: bool = False  # feared, unconfirmed, "up to"
    total: bool = False  # called a toll or a total
    wide: bool = False  # said to be of the whole area: "in all", "across the province"
    revised: bool = False  # said to be a correction
    past: bool = False  # of an earlier event, or of every year
    year: int | None = None
    group: str = ""  # whom it counts, if not everyone
    local: bool = False  # said to be of a village, a district or the like
    place: str = ""  # where it happened, as written
    places: frozenset[str] = frozenset()  # the names in `place`
    titles: frozenset[str] = frozenset()  # the names given to the event: "the Ondle flood"
    hazards: frozenset[str] = frozenset()

    @property
    def names(self) -> frozenset[str]:
        return self.places | self.titles

    @property
    def size(self) -> float:
        """The value in a unit that all counts of the measure share."""
        return self.value * AREA_IN_HECTARES.get(self.unit, (1.0,))[0]

    def restates(self, other: "Count") -> bool:
        """Whether this is the other's value again, perhaps rounded or in another unit."""
        if self.unit != other.unit:
            return abs(self.size - other.size) <= 0.03 * other.size
        if self.vague:
            return self.value / 2 <= other.value < self.value * 8
        if (
            self.value == other.value
            or not self.qualifier
            or self.value < 20
            or self.measure == "containment"
        ):
            return self.value == other.value
        digits = f"{self.value:.0f}"
        step = min(10.0 ** (len(digits) - len(digits.rstrip("0"))), self.value / 8)
        gap = other.value - self.value
        side = QUALIFIERS[self.qualifier]
        return abs(gap) < step and gap * side >= 0 and self.qualifier != "at least"


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    return re.compile("|".join(_FORMS)), re.compile(_MAGNITUDE), re.compile(_NAME_RUNS)


def find_counts(text: str, words: list[Word], whole: list[Word]) -> Iterator[Count]:
    """The counts of one clause, given its `words` and those of the `whole` text. Forecasts are left out."""
    shape = "".join([word.kind for word in words])
    if shape.endswith("?") or not ("N" in shape or "!" in shape):
        return
    forms, magnitudes, _ = _patterns()
    for match in magnitudes.finditer(shape) if "M" in shape or "Z" in shape else ():
        at = match.start(str(match.lastgroup))
        if _is_magnitude(words, shape, at, whole):
            yield from _count("magnitude", text, words, shape, at, match)
            shape = f"{shape[:at]}M{shape[at + 1 :]}"
    for match in forms.finditer(shape):
        parts = {name[0]: match.start(name) for name, found in match.groupdict().items() if found}
        if measure := _measure(words, shape, parts["n"], parts["m"], whole):
            yield from _count(measure, text, words, shape, parts["n"], match)


def _is_magnitude(words: list[Word], shape: str, at: int, whole: list[Word]) -> bool:
    number = words[at].number
    near = shape[max(0, at - 3) : at + 4]
    if number is None or number.value < 1 or shape[at + 1 : at + 2] in ("u", "P", "d", "%"):
        return False
    if any(word.text == "grados" for word in words) or "M" not in near:
        quake = any(word.kind == "Z" and hazards_of(word.text) == {"quake"} for word in words)
        return quake and not words[at].text.isalnum() and len(words[at].text) == 3
    return words[at].text[0].isdigit() or any(word.kind == "Z" for word in whole)


def _measure(words: list[Word], shape: str, at: int, cue: int, whole: list[Word]) -> str | None:
    """The measure of a matched number, if what is counted suits it."""
    measure, word = words[cue].sense, words[cue].text
    noun = re.match(r"\+?o?[wCe+#lS]{0,2}?[PGHz]|.?", shape[at + 1 :] + ".")[0][-1]  # type: ignore[index]
    if shape[at - 1 : at] == "$" or noun in "zu":
        return None
    if shape[cue] == "H":  # forced from their homes
        return "evacuated" if any(w.text.startswith("forc") for w in words[:at]) else None
    if shape[cue] == "A":
        burning = (
            w.sense.startswith(_FIRE_WORDS) or w.text.startswith("burn") or w.sense == "fire" for w in whole
        )
        return "area_burned" if any(burning) else None
    if (measure == "containment") != (noun == "%"):
        return None
    if measure == "homes_destroyed":
        return measure if noun == "H" and not any(w.text == "damaged" for w in words[at:cue]) else None
    if measure == "without_power":
        restored = any(w.text.startswith("restor") for w in words[max(0, at - 5) : cue])
        return None if restored or (cue < at and noun not in "PH") else measure
    if measure in _OF_PEOPLE:
        following = words[at + 1].text if at + 1 < len(words) else ""
        thing = cue < at and (noun == "o" or (noun in "w#l" and not following.endswith(("ing", "ed"))))
        # "dead" and "missing" may describe the next word: 3 dead whales, 2 missing boats
        described = cue == at + 1 and shape[cue + 1 : cue + 2] == "z"
        if thing or described or (noun == "H" and measure != "evacuated"):
            return None
        if word == "lives" and not any(
            w.text.startswith(("claim", "los", "cost", "t", "kill")) and w.kind in "ewvbx" for w in words
        ):
            return None
        if word == "toll" and shape[cue + 1 : cue + 2] in ("#", "w") and "r" not in shape[cue:at]:
            return None  # a toll road, a toll-free line
    return measure


def _count(
    measure: str, text: str, words: list[Word], shape: str, at: int, match: re.Match[str]
) -> Iterator[Count]:
    first, last = match.span()
    number = words[at].number
    value = number.value if number else 0.0
    # The phrase that governs the figure begins after the last comma or earlier figure.
    lead = re.split(r"[,:N]|(?<=.)c", shape[:first])[-1][-6:] + shape[first:last]
    before, after = shape[:at].rstrip("qa"), shape[at + 1 :]
    cue = {word.text for word in words[first:last]}
    whole_number = value.is_integer() or measure in ("magnitude", "area_burned", "containment")
    part = (
        re.search(r"s[^,N]{0,5}$", before)
        or (after.startswith(("s", "+", "oa")) and (words[at + 1].text[:2] != "in"))
        or before.endswith("No")
    )
    added = before.endswith("+") and (measure == "dead" or "N" not in before)
    increase = words[len(before) - 1].text == "by" and shape[len(before) - 2] in "rR"
    denied = "F" in shape or ("!" in lead and number is not None)
    if "f" in lead or "t2r" in lead or part or added or increase or denied or not whole_number:
        return
    if value > _MOST.get(measure, _MOST[""]) or (number is None and words[at].text != "no"):
        return
    qualifier = words[at - 1].text if shape[at - 1 : at] == "q" else ""
    if qualifier == "up to" and "t" in shape[first:at]:
        qualifier = ""  # the toll is up to 40
    if not qualifier and (
        text[words[at].end :].startswith("+") or cue & {"tops", "passes", "exceeds", "crosses"}
    ):
        qualifier = "more than"
    qualifier = qualifier or ("nearly" if cue & {"nears", "approaches"} else "")
    noun = re.match(r"o?[wCe#lS]{0,2}([GH])|(C)[xdb]", after)
    group = words[at + noun.end(noun.lastindex or 0)] if noun and measure in _OF_PEOPLE else None
    years = [at for at in range(len(shape)) if shape[at] == "Y" and words[at - 1].text != "since"]
    start, end = _surroundings(shape, first, last)
    yield Count(
        measure,
        value,
        words[at].start,
        words[at].end,
        unit=words[last - 1].sense if measure == "area_burned" else "%" * (measure == "containment"),
        qualifier=qualifier,
        vague=bool(number and number.vague),
        hedged="h" in lead
        or QUALIFIERS.get(qualifier) == -1
        or "N" in shape[max(first, at - 2) : at].strip("2")
        and "<" not in lead,
        total="T" in shape[start:end] or any("toll" in word for word in cue),
        wide="T" in shape[start:end],
        revised="R" in shape
        or ",!N" in after
        or any(word.text in ("down", "lower") for word in words[first:last]),
        past="p" in shape[:end],
        year=int(words[years[0]].text) if years else None,
        group=text[group.start : group.end].lower() if group else "bodies" * ("bodies" in cue),
        local="l" in shape[first:end],
        **_where(text, words[start:end], shape[start:end], words),  # type: ignore[arg-type]
    )


def _surroundings(shape: str, first: int, last: int) -> tuple[int, int]:
    """The part of a clause that is about one figure: a clause may give the tolls of two events."""
    hazards = [at for at, kind in enumerate(shape) if kind == "Z"]
    start = max(
        (at for at in range(first) if shape[at] in "c,&" and any(at < z < last for z in hazards)), default=0
    )
    rest = re.search(r"[c,&]", shape[last:]) if any(start <= z < last for z in hazards) else None
    end = last + rest.start() if rest else len(shape)
    source = re.search(r"[,:][^,:N]*[SO][^N]*$", shape[last:end])
    return start, last + source.start() if source else end


def _where(text: str, words: list[Word], shape: str, clause: list[Word]) -> dict[str, object]:
    place, places, names = "", set[str](), set[str]()
    for match in _patterns()[2].finditer(shape):
        run = [word for word in words[match.start() : match.end()] if word.kind == "C"]
        found = {word.text.removesuffix("'s").rstrip("'") for word in run}
        if not match["place"] or shape[: match.start()].endswith("Z"):
            names |= found if shape[match.end() : match.end() + 1] != "l" else set()
        if match["place"] or shape[match.end() : match.end() + 1] == "l":
            places |= found
            place = place or text[run[0].start : run[-1].end]
    kinds = [hazards_of(word.text) for word in words if word.kind == "Z"]
    kinds = kinds or [hazards_of(word.text) for word in clause if word.kind == "Z"]
    hazards = frozenset[str]().union(*kinds)
    return {"place": place, "places": frozenset(places), "titles": frozenset(names), "hazards": hazards}
