"""Finding the figures in a clause, by patterns over its shape (see `lexicon` and `words` for the letters)."""

import re
from collections.abc import Iterator

from tidings.facts.count import Count
from tidings.facts.lexicon import QUALIFIERS, hazards_of
from tidings.facts.setting import Setting
from tidings.facts.words import Clause, Word

_NOUN = r"(?:[wCe+#lS]{0,2}[PGH](?:&[wC]?[PGHw])?)"
# "... in the town of Tarn have", "..., most of them children, were"
_ASIDE = r"(?:,?s[^dbs,:]{1,6}(?<!N)(?<!NP),?|(?:[i<][awlC#o]{1,4}|[,:][^dbvtN,:]{1,8}[,:])(?=x))"
_RANGE = r"(?:N[2&]?)??"
_NOT_ANOTHERS = r"(?![PGH]?x*[db](?!:?q*N))"  # in "killed, 3 injured" the 3 belongs to what follows it
# In each form, group n is the number and group m is the word for the measure.
_FORMS = "|".join(
    [
        # 12 people, including two children, have died; 40% contained; 8,000 acres
        rf"{_RANGE}(?P<n1>N)(?:\+?o?{_NOUN}(?:[iT]a?[C#l]{{1,3}})?|[%+])?{_ASIDE}?[xhf2]{{0,5}}"
        r"(?P<m1>[dA]|b(?!q*N(?![PGH]?x*[dbt])))",
        # 5 deaths; no injuries
        rf"{_RANGE}(?P<n2>[N!])%?[x+e]{{0,2}}(?:[ZC]w?|So)?(?P<m2>t)(?![:2r]q*N)",
        # kills at least 12
        rf"(?P<m3>[vb])[xa]?q*{_RANGE}(?P<n3>N)(?![N2]N?[PG]){_NOT_ANOTHERS}",
        # the toll from the flood rose from 9 to 12; the number of people injured is 40
        r"(?:eP?x*(?=[db])|(?=t))(?P<m4>[tdb])"
        r"(?:[^Ntdbvs,]|N(?=[MZ])|,c[^N,]{1,10},|(?<=r),(?=r)){0,22}?(?:[rRx2:]|(?<=t)[oi]?|[rxZC]i)"
        rf"(?:[y<]q*N2)?a?q*{_RANGE}(?P<n4>N)(?![MZ]){_NOT_ANOTHERS}",
        # Injured: 40; missing list drops to 156
        rf"(?P<m5>[db])(?::|[^N,]{{0,6}}?[rR](?:<N)?2)q*(?P<n5>N){_NOT_ANOTHERS}",
        # forces 75,000 from Harrowmere homes
        r"(?<=x)q*(?P<n6>N)P?<[Cy]{0,3}(?P<m6>H)",
    ]
)
_MAGNITUDE = r"[MZ][^N]{0,7}R[yx]?(?:<N)?2[aM]*(?P<n1>N)|M[:ox2]{0,2}q?(?P<n2>N)|(?P<n3>N)(?=(?:ia|o)?M|e?Z)"
_DENIED = r"![xvb]?q*N|N[^N]*x[ae]?F(?![wC])|(?:^|[Sx])F[:coS2hy]{0,3}q*N"
_OF_PEOPLE = ("dead", "injured", "missing", "evacuated", "displaced")
_FRACTIONAL = {"magnitude": "quake", "area_burned": "fire", "containment": "fire"}  # and the event implied
_MOST = {"dead": 5e7, "injured": 5e7, "missing": 5e6, "containment": 100, "magnitude": 9.9}
_MOST_OF_ANYTHING = 2e8
_BURNING = ("burn", "scorch", "charred", "blacken", "contain")
_ADJECTIVES = ("dead", "missing", "injured", "wounded", "displaced")
_FOUND = ("found", "rescued", "located")
_LOSING = ("claim", "los", "cost", "take", "took", "taking")
_CORRECTING = ("revis", "correct")
_IMPLIED_QUALIFIERS = dict.fromkeys(["tops", "passes", "exceeds", "crosses", "surpasses"], "more than")
_IMPLIED_QUALIFIERS |= dict.fromkeys(["nears", "approaches"], "nearly")


def find_counts(clause: Clause, whole: list[Word]) -> Iterator[Count]:
    """The counts of one clause of a text whose words are `whole`. Forecasts and questions give none."""
    shape = clause.shape
    if ("K" in shape or "xd" in shape) and (ended := _ended(clause)):
        yield ended
    if not ("N" in shape or "!" in shape):
        return
    for found in re.finditer(_MAGNITUDE, shape) if "M" in shape or "Z" in shape else ():
        at = found.start(str(found.lastgroup))
        if _is_magnitude(clause, at):
            yield from _count("magnitude", clause, at, found, whole)
            shape = f"{shape[:at]}M{shape[at + 1 :]}"
    forms, position = re.compile(_FORMS), 0
    while match := forms.search(shape, position):
        parts = {name[0]: match.start(name) for name, text in match.groupdict().items() if text}
        measure = _measure(clause, parts["n"], parts["m"], whole)
        if measure == "missing" and any(word.text in _FOUND for word in clause.words[match.end() :][:4]):
            measure = None  # "3 missing hikers have been found"
        position = match.end() if measure else match.start() + 1
        if measure:
            yield from _count(measure, clause, parts["n"], match, whole)


def _ended(clause: Clause) -> Count | None:
    """The last count, where all of the missing are found, all power is back or a fire is fully contained."""
    said = {word.text: word for word in clause.words}
    every = next((said[word] for word in ("all", "both", "everyone", "fully") if word in said), None)
    if every is None or re.search(r"[fh!?q]", clause.shape) or "most" in said:
        return None
    if every.text == "fully" and "contained" in said:
        setting = Setting.of(clause, 0, len(clause.words), "fire")
        named = any(word.sense == "fire" for word in clause.words)
        return Count("containment", 100, every.start, every.end, setting, unit="%") if named else None
    found = "accounted for" in said or ("missing" in said and not said.keys().isdisjoint(_FOUND))
    if not found and not ("restored" in said and "power" in clause.content):
        return None
    group = next((word.text for word in clause.words if word.kind == "G"), "")
    setting = Setting.of(clause, 0, len(clause.words), None)
    return Count(
        "missing" if found else "without_power", 0, every.start, every.end, setting, group=group, total=True
    )


def _is_magnitude(clause: Clause, at: int) -> bool:
    words, written = clause.words, clause.words[at].text
    if not written[0].isdigit() or written[0] == "0" or clause.kind(at + 1) in "uPd%":
        return False
    if re.search(r"R[^N]{0,3}<[^N2]{0,5}$", clause.shape[:at]):
        return False  # revised from 7.3
    if any(word.kind == "M" and word.text != "grados" for word in words[max(0, at - 3) : at + 4]):
        return True
    quake = any(word.kind == "Z" and hazards_of(word.text) == {"quake"} for word in words)
    return quake and len(written) == 3 and not written.isalnum()


def _measure(clause: Clause, at: int, cue: int, whole: list[Word]) -> str | None:
    """The measure of a matched number, if what is counted suits it."""
    words, measure = clause.words, clause.words[cue].sense
    counted = re.match(r"\+?o?[wCe+#lS]{0,2}?[PGHz]", clause.shape[at + 1 :])
    noun = counted[0][-1] if counted else clause.kind(at + 1)
    if cue < at and clause.kind(cue - 1) == "H" and not counted:
        noun = "H"  # the number of homes destroyed is 40
    if clause.kind(at - 1) == "$" or noun in "zu":
        suits = False
    elif clause.kind(cue) == "H":
        measure, suits = "evacuated", any(word.text.startswith("forc") for word in words[:at])
    elif clause.kind(cue) == "A":
        measure, suits = "area_burned", any(w.sense == "fire" or w.text.startswith(_BURNING) for w in whole)
    elif measure == "containment" or noun == "%":
        suits = measure == "containment" and noun == "%"
    elif measure == "homes_destroyed":
        suits = noun == "H" and all(
            word.text != "damaged"
            for word in words[min(at, cue - 2) : cue + 3][:9]
            if _joins(word, words[cue], clause)
        )
    elif measure == "without_power":
        restored = any(word.text.startswith("restor") for word in words[max(0, min(at, cue) - 3) : cue])
        faults = "outages" in words[cue].text and noun not in "PH" and len(words[at].text) < 3
        suits = not restored and not faults and (at < cue or noun in "PH")
    else:
        suits = _counts_people(clause, at, cue, noun) and (noun != "H" or measure == "evacuated")
    return measure if suits else None


def _joins(word: Word, cue: Word, clause: Clause) -> bool:
    """Whether only "or" or "and" stands between two words, as in "damaged or destroyed"."""
    return clause.text[min(word.end, cue.end) : max(word.start, cue.start)].strip().lower() in (
        "or",
        "and",
        "&",
        "/",
    )


def _counts_people(clause: Clause, at: int, cue: int, noun: str) -> bool:
    words = clause.words
    if words[cue].text == "lives":
        return any(word.text.startswith(_LOSING) for word in words)
    if words[cue].text == "toll" and clause.kind(cue + 1) in "#w" and "r" not in clause.shape[cue:at]:
        return False  # a toll road, a toll-free line
    if cue < at and words[cue].text in ("death", "injury") and clause.kind(at - 1) != ":":
        return False  # his death at 50
    if cue < at:  # "kills 300 cattle", but "kills 3 leaving many homeless"
        return noun not in "o#lA" and (noun != "w" or words[at + 1].text.endswith(("ing", "ed")))
    return not (cue == at + 1 and clause.kind(cue + 1) == "z")  # 3 dead dolphins


def _is_whole_and_actual(measure: str, clause: Clause, at: int, lead: str) -> bool:
    """Whether a number is no forecast or question, and neither part of a count nor an addition to one."""
    before, after = clause.shape[:at].rstrip("qa"), clause.shape[at + 1 :]
    next_word = clause.words[at + 1].text if after else ""
    # "40 injured, including 3 badly hurt" gives a part; "two children among 12 dead" gives the whole.
    included = re.search(r"s[^,N]{0,5}$", before)
    part = (
        (included and (included[0] != "s" or any(word.sense == measure for word in clause.words[:at])))
        or re.search(r"No[awl]{0,3}$", before)
        or (re.match(r"s|oa", after) and next_word[:2] != "in")
    )
    added = re.match(r"[PG]?\+", after) or (before.endswith("+") and (measure == "dead" or "N" not in before))
    increase = re.search(r"[rR]y$", before) and clause.words[len(before) - 1].text == "by"
    unreal = re.search(r"f|t2r", lead) or re.fullmatch(r"[^c&]*\?", after)
    return not (part or added or increase or unreal)


def _count(measure: str, clause: Clause, at: int, match: re.Match[str], whole: list[Word]) -> Iterator[Count]:
    words, shape, (first, last) = clause.words, clause.shape, match.span()
    number = words[at].number
    value = number.value if number else 0.0
    # The phrase that governs the figure begins after the last comma, conjunction or earlier figure.
    lead = re.split(r"[,:N]|(?<=.)c", shape[:first])[-1][-6:] + shape[first:last]
    possible = value <= _MOST.get(measure, _MOST_OF_ANYTHING) and (
        value.is_integer() or measure in _FRACTIONAL
    )
    if not (
        possible and (number or words[at].text == "no") and _is_whole_and_actual(measure, clause, at, lead)
    ):
        return
    phrase = shape[:at].rpartition(",")[2] + shape[at:].partition(",")[0]
    denied = bool(re.search(_DENIED, phrase))
    if number and not denied and ("!" in lead or "F" in phrase):
        return  # doubted or negated, but not plainly called false
    said = [word.text for word in words[first:last]]
    qualifier = _qualifier(clause, at, said)
    setting = Setting.of(clause, first, last, _FRACTIONAL.get(measure))
    ranged = re.search(r"(?<!<)N[2&]?$", shape[first:at])
    yield Count(
        measure,
        value,
        words[at].start,
        words[at].end,
        setting,
        unit={"area_burned": words[last - 1].sense, "containment": "%"}.get(measure, ""),
        qualifier=qualifier,
        group=_group(clause, at, said) if measure in _OF_PEOPLE else "",
        vague=bool(number and number.vague),
        hedged="h" in lead or QUALIFIERS.get(qualifier) == -1 or bool(ranged),
        denied=denied,
        total=setting.wide
        or any("toll" in word or word in ("number of", "total", "death count") for word in said),
        revised="R" in match[0]
        or not {"down", "lower"}.isdisjoint(said)
        or bool(re.match(r"[^N]{0,6}!q*N", shape[at + 1 :]))  # "9 died, not 12"
        or any(word.kind == "R" and word.text.startswith(_CORRECTING) for word in whole),
    )


def _qualifier(clause: Clause, at: int, said: list[str]) -> str:
    if clause.kind(at - 1) == "q":
        qualifier = clause.words[at - 1].text
        risen = qualifier == "up to" and (clause.kind(at - 2) in "xrt" or "toll" in " ".join(said))
        return "" if risen else qualifier
    if clause.text.startswith("+", clause.words[at].end):
        return "more than"
    return next((_IMPLIED_QUALIFIERS[word] for word in said if word in _IMPLIED_QUALIFIERS), "")


def _group(clause: Clause, at: int, said: list[str]) -> str:
    """Whom a count is of: "3 children died", "40 missing fishermen", "two Tarnians killed"."""
    noun = re.match(r"(?:o?[wCe#lS]{0,2}|[db])([GH])(?!&)|(C)[xdb]", clause.shape[at + 1 :])
    described = re.match(r"[db]w", clause.shape[at + 1 :])
    # "3 missing divers", which might as well be boats
    if (
        described
        and clause.words[at + 1].text in _ADJECTIVES
        and re.search(r"[^su]s$", clause.words[at + 2].text)
    ):
        return clause.words[at + 2].text
    if not noun and clause.kind(at + 1) in "db":  # "31 soldiers were killed and 200 wounded"
        noun = re.search(r"N(?:[wC]?(G)|(C))x*[db]&q*$", clause.shape[:at])
        return clause.words[noun.start(noun.lastindex or 0)].text if noun else "bodies" * ("bodies" in said)
    if noun:
        return clause.words[at + noun.end(noun.lastindex or 0)].text
    return ""
