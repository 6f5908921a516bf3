"""A chosen fact as a line of a brief, and the words that name the event."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from tidings.facts.heads import KINDS
from tidings.facts.reader import shipped
from tidings.facts.situation import Situation
from tidings.facts.words import plain, word_lists
from tidings.summarizers.brief import Line
from tidings.summarizers.default.selection import Fact
from tidings.summarizers.task import Pick
from tidings.text.index import Mask
from tidings.text.languages import stems

# Each kind of news has a section. They come in this order.
SECTIONS = {
    "event": "what happened",
    "cause": "cause and inquiry",
    "suspects": "cause and inquiry",
    "casualties": "casualties",
    "status": "present status",
    "warning": "warnings",
    "damage": "damage",
    "needs": "help and needs",
    "help": "help and needs",
    "response": "response",
}
_OTHER_LANGUAGES = "in other languages"
_EVENT, _OPENING = KINDS.index("event"), 0.1
_OF_PEOPLE = ("dead", "injured", "missing", "evacuated", "displaced")
_TERMS_NAMED = 3
_TEXTS_FOR_TITLE, _TITLE_SHARE, _TITLE_USES = 300, 0.1, 3
_WORD = re.compile(r"[#@]?\w[\w,.'’-]+\w|\d+")
_NAME = re.compile(r"(?<![#@\w])[A-ZÀ-Þ][\wà-ÿ]+(?:[ -][A-ZÀ-Þ][\wà-ÿ]+){0,2}")


def fact_line(situation: Situation, fact: Fact, explain: bool, visible: Mask | None) -> Line:
    stream, said, row = situation.stream, situation.stream.statements, fact.row
    rows = np.append(row, situation.supporters(row, fact.echoes))
    sources = stream.units.sources(stream.unit[rows], int(stream.document[row]), visible)
    line = Line.of(stream.units, int(stream.unit[row]), stream.quote(row), sources)
    return replace(
        line,
        replaces=situation.replaces(row),
        mark=_mark(situation, row),
        is_call=bool(situation.is_call[row] or said["closes"][row] > 0.25),
        why=_why(situation, fact) if explain else None,
    )


def _mark(situation: Situation, row: int) -> str | None:
    said = situation.stream.statements
    if situation.is_amended[row]:
        return "since corrected"
    if said.claims["corrected"][said.claims["row"] == row].sum() > 0.5 or said["denial"][row] > 0.5:
        return "correction"
    return "unconfirmed" if said["rumour"][row] > 0.5 else None


def _why(situation: Situation, fact: Fact) -> str:
    said, row = situation.stream.statements, fact.row
    grade = "Vital" if said["vital"][row] > 0.5 else "Useful" if said["useful"][row] > 0.5 else "Minor"
    reasons = ["A call for help" if situation.is_call[row] else f"{grade} news"]
    reasons += ["names an authority"] * bool(said["authority"][row] > 0.5)
    reasons += ["gives a latest figure"] * any(row in measure.stating for measure in situation.measures)
    terms, text = said.terms, said.texts[int(row)]
    starts = dict(zip(terms.of(row), terms.starts[terms.offsets[row] :], strict=False))
    words = dict.fromkeys(found[0] for term in fact.added if (found := _WORD.match(text, starts[term])))
    added = ", ".join(f"“{word}”" for word in list(words)[:_TERMS_NAMED])
    return f"{'; '.join(reasons)}." + f" Adds {added}." * bool(added)


def in_sections(picks: list[Pick], situation: Situation) -> list[Pick]:
    """By section, and within each as they were chosen. What is no emergency goes by time."""
    units, said = situation.stream.units, situation.stream.statements
    if not picks or not situation.topic.is_emergency:
        places = (
            units.table[[pick.unit for pick in picks]].with_row_index().sort("time", "document", "position")
        )
        return [picks[place] for place in places["index"]]
    lines = [pick.line_of(units) for pick in picks]
    kinds, telling = np.zeros((len(picks), len(KINDS))), np.zeros(len(picks))
    for at, (pick, line) in enumerate(zip(picks, lines, strict=True)):
        kinds[at] = shipped().read([line.text]).kinds[0] if pick.row is None else said.kinds[pick.row]
        telling[at] = kinds[at, _EVENT] if pick.row is None else situation.tells_event[pick.row]
    best = kinds.argmax(axis=1)
    of_people = {
        row for each in situation.measures if each.name in _OF_PEOPLE for row in each.stating.tolist()
    }
    best[[pick.row in of_people for pick in picks]] = KINDS.index("casualties")
    # A first brief opens with what happened, though the line that says so may also give the toll.
    if not situation.told.any() and telling.max() > _OPENING:
        best[telling.argmax()] = _EVENT
    names = [
        SECTIONS["needs" if line.is_call else KINDS[kind]] for line, kind in zip(lines, best, strict=True)
    ]
    is_foreign = [pick.row is not None and not said.is_readable[pick.row] for pick in picks]
    names = [_OTHER_LANGUAGES if foreign else name for name, foreign in zip(names, is_foreign, strict=True)]
    order = [*SECTIONS.values(), _OTHER_LANGUAGES]
    placed = [
        replace(pick, line=replace(line, section=name))
        for pick, line, name in zip(picks, lines, names, strict=True)
    ]
    return [placed[at] for at in sorted(range(len(placed)), key=lambda at: order.index(names[at]))]


def title_of(situation: Situation) -> str | None:
    """The stream's commonest name, as it spells it, and its commonest word for what happened."""
    said, topic = situation.stream.statements, situation.topic
    if not topic.is_one_event or not topic.is_emergency:
        return None
    terms, news = said.quoted_terms, said["printable"] * topic.relevance
    shares = terms.by_term(news) / max(news.sum(), 1e-9)
    prose = " ".join(said.texts.gather(np.argsort(-news, kind="stable")[:_TEXTS_FOR_TITLE]))
    names = {terms.spellings[term] for term in np.flatnonzero(terms.is_name & (shares >= _TITLE_SHARE))}
    spelled = Counter(name for name in _NAME.findall(prose) if names & set(plain(name).split()))
    listed = word_lists()["hazards"].split()
    hazards = dict(zip(stems(listed, "en"), listed, strict=True))
    what = [term for term in np.argsort(-shares, kind="stable")[:30] if shares[term] >= _TITLE_SHARE]
    words = [
        hazards[stem] for stem in stems([terms.spellings[term] for term in what], "en") if stem in hazards
    ]
    name, uses = next(iter(spelled.most_common(1)), ("", 0))
    if uses < _TITLE_USES:
        return None
    is_named = hazards.keys() & set(stems(plain(name).split(), "en"))
    return name if is_named or not words else f"{name} {words[0]}"
