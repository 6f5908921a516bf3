"""Whether a statement says only what has been said already."""

import re
from collections.abc import Sequence

from tidings.facts.count import Count
from tidings.facts.lexicon import WEEKDAYS
from tidings.facts.statement import Statement
from tidings.facts.states import find_states, is_order
from tidings.facts.words import CONTENT, LONGEST_TEXT, Clause, Word

# These carry no fact beside a toll, but turn any other statement: "mandatory", "closed until Friday".
_TURNING_KINDS = "rR+"
_TURNING = (
    *("all", "some", "again", "found", "confirmed", "above", "below"),
    *("mandatory", "major", "massive", "severe", "serious", "fatal", *WEEKDAYS),
)
# Marks that are no words, and still change what is said: O-, -5, .5, a tick, a currency, "No, ...".
_SIGNS = re.compile(
    r"\b(?:[abo]|ab)[+-](?!\w)|(?<![\w.])[−–.-](?=\d)|\d\ufe0f?\u20e3|[✅❌？؟€£¥₹]|^no,|#fake|#not\b"
)


def repeats(new: Statement, read: Sequence[Statement]) -> bool:
    """Whether every clause of `new` is covered by one of the statements in `read`. One new fact is enough."""
    if any(old.text == new.text for old in read):
        return True
    read = [old for old in read if _signs(old) == _signs(new) and not _has_other_tags(old, new)]
    clauses = [clause for clause in new.clauses if clause.content]
    return bool(clauses) and new.whole and all(any(_covers(old, c, new) for old in read) for c in clauses)


def _signs(statement: Statement) -> set[str]:
    return set(_SIGNS.findall(statement.text[:LONGEST_TEXT].lower()))


def _has_other_tags(old: Statement, new: Statement) -> bool:
    """One wording with rival hashtags may be of two places."""
    mine, theirs = ({word.sense for word in each.words if word.tag} for each in (new, old))
    is_rival = mine - {word.sense for word in old.words} and theirs - {word.sense for word in new.words}
    return bool(is_rival) and not new.counts


def _covers(old: Statement, clause: Clause, new: Statement) -> bool:
    counts = [count for count in new.counts if clause.words[0].start <= count.start < clause.words[-1].end]
    if not all(any(_is_told(count, before) for before in old.counts) for count in counts):
        return False
    told, numbers = {word.sense for word in old.words}, {count.start for count in counts}
    fresh = [w for w in clause.words if w.kind in CONTENT and w.sense not in told and w.start not in numbers]
    fresh = [w for w in fresh if w.kind != "C" or len(w.text) < 5 or old.lacks(frozenset([w.text]))]
    states = list(find_states(clause))
    were = [{before.value for before in old.states if state.is_about(before)} for state in states]
    agreed = bool(states) and all(state.value in was for state, was in zip(states, were, strict=True))
    if any(were) and not agreed:
        return False
    if agreed:
        fresh = [word for word in fresh if word.kind != "K" or is_order(word)]
    if counts:
        return not _adds_to_counts(fresh, counts, clause, old) and ("!" in clause.shape) <= ("!" in old.shape)
    fresh += [
        w for w in clause.words if (w.kind in _TURNING_KINDS or w.text in _TURNING) and w.sense not in told
    ]
    if not _is_read(clause):
        return any(_spelled(other) == _spelled(clause) for other in old.clauses)
    return not fresh and any(_says_it_so(other, clause, agreed) for other in old.clauses)


def _is_read(clause: Clause) -> bool:
    """In another script we cannot tell which word is the "not", so none may be missing."""
    return not re.search(r"[^\W\d_\0-\u024f]", " ".join(word.text for word in clause.words))


def _spelled(clause: Clause) -> list[str]:
    return [word.text for word in clause.words if word.kind not in ".,:@g"]


def _swaps_roles(old: Clause, new: Clause) -> bool:
    """Whether two words have changed places around a third: "the driver hit the cyclist"."""
    before, after = ([word.sense for word in each.words if word.kind in CONTENT] for each in (old, new))
    moved = [at for at, (one, other) in enumerate(zip(before, after, strict=False)) if one != other]
    listed = re.search("[&,]", new.shape) or ("by" in _spelled(old)) != ("by" in _spelled(new))
    return sorted(before) == sorted(after) and len(moved) == 2 and moved[1] - moved[0] > 1 and not listed


def _is_told(count: Count, before: Count) -> bool:
    firmer = before.hedged > count.hedged or before.vague > count.vague
    return count.restates(before) and not firmer and bool(count.group) == bool(before.group)


def _adds_to_counts(fresh: list[Word], counts: list[Count], clause: Clause, old: Statement) -> bool:
    """A toll is told in many words. To name its event, or to use one loose word beside it, adds nothing."""
    measures = {count.measure for count in counts}
    unnamed = not any(count.setting.names or count.setting.local for count in old.counts)
    idle = "A" + "Z" * all(not count.setting.hazards for count in old.counts)
    idle += "C" * (unnamed and not any(count.setting.local for count in counts) and counts[0].value >= 10)
    fresh = [word for word in fresh if word.kind not in idle and word.sense not in measures]
    if len(fresh) != 1 or fresh[0].kind != "w":
        return bool(fresh)
    at = clause.words.index(fresh[0])
    phrase = re.split(r"[,&:c]", clause.shape[:at])[-1] + re.split(r"[,&:c]", clause.shape[at:])[0]
    return "N" not in phrase and "Z" not in phrase


def _says_it_so(old: Clause, new: Clause, agreed: bool) -> bool:
    """The same words may be denied, doubted, forecast or put in other roles."""
    moods = [{kind for kind in clause.shape if kind in "!Ff?"} for clause in (old, new)]
    ordered = "NnGC" if "<" in old.shape and "<" in new.shape else "NnG"  # from Tarn to Ellery
    roles = [[w.sense for w in c.words if w.kind in ordered and w.sense in new.content] for c in (old, new)]
    return (
        (agreed or (moods[0] == moods[1] and 2 * len(new.content & old.content) >= len(new.content)))
        and not _swaps_roles(old, new)
        and ("F" in new.shape) <= ("F" in old.shape)
        and ("h" in old.shape) <= ("h" in new.shape)
        and (roles[0] == roles[1] or sorted(roles[0]) != sorted(roles[1]))
    )
