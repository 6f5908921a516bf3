"""Whether one statement says that what another asserts is not so."""

import re
from collections.abc import Iterator

from tidings.facts.statement import Statement
from tidings.facts.words import CONTENT, Clause, keys_of, senses

_PERSONAL = ("i", "i'm", "we", "we're", "you", "my", "he", "she", "they", "it")
_NO_DENIAL = ("don't", "dont", "can't", "cannot", "do", "only", "just", "because", "yet", "even")
_CALLED_FALSE = r"x[ae]?F(?![wC])|^[Se:]*F(?![wC])|Fc|F[2i]a?[hS]"
_SOME, _MOST, _NEARLY_ALL = 0.4, 0.6, 0.7  # of a clause's words


def denied(denial: Statement, claim: Statement) -> frozenset[str]:
    """The words of `claim` that `denial` negates or calls false; none if it does neither."""
    if "!" not in denial.shape and "F" not in denial.shape:
        return frozenset()
    asserted = [clause for clause in claim.clauses if not re.search(r"[!F?f]", clause.shape)]
    for clause in denial.clauses:
        mine = keys_of(clause.words) - claim.content
        for words, core in _negated(clause, denial):
            for other in asserted:
                shared = words & other.content
                if len(shared) < max(2, _MOST * len(words)) or not core <= shared or mine & words:
                    continue
                if "need" in other.content - words:
                    continue  # to need a thing is to have none
                theirs = keys_of(other.words) - denial.content
                named = shared & keys_of(clause.words)
                if (
                    (mine and theirs)
                    or ((mine or theirs) and not named)
                    or not shared & senses(other.words, "wKbdvGH")
                ):
                    continue
                # A rumour comes wrapped in any words. Anything else must be all but the same sentence.
                rumour = denial.debunks or "h" in other.shape
                needed = (0 if named else _SOME) if rumour else (_MOST if named else _NEARLY_ALL)
                if len(shared) >= needed * max(len(other.content), len(words)) and (
                    rumour or named or not claim.casual
                ):
                    return shared
    return frozenset()


def _predicate(clause: Clause) -> frozenset[str]:
    """What is said to have happened: the "reopened" of "rumours that the bridge has reopened are false"."""
    said = re.finditer(r"[Kdbv]|(?<=x)w", clause.shape)
    return frozenset(clause.words[match.start()].sense for match in said)


def _negated(clause: Clause, statement: Statement) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    """What a clause denies: all its words, and those of them that a claim must hold."""
    shape, words = clause.shape, clause.words
    if shape.endswith("?") or (words[0].text in _PERSONAL and "F" not in shape):
        return
    refuted = re.search(_CALLED_FALSE, shape) or any(w.kind == "F" and w.text.startswith("de") for w in words)
    if refuted and "!" not in shape:
        if clause.content:
            yield clause.content, _predicate(clause) or clause.content
        elif "!" not in statement.shape:  # "The dam has burst? False."
            yield statement.content, frozenset()
    for match in re.finditer(rf"![xaSeho]{{0,4}}([{CONTENT}])", shape):
        at = match.start()
        start = max(shape.rfind(mark, 0, at) for mark in ",:c") + 1
        end = match.end() + len(re.split(r"[,:c&]", shape[match.end() :])[0])
        subject = senses([word for word in words[start:at] if word.kind in CONTENT][-3:])
        existential = words[at].text == "no" and not subject and shape[at + 1] != "t"
        predicate = subject and shape[match.start(1)] != "C" and words[at].text != "no"
        hedged = "f" in shape[start:end] or any(w.text in _NO_DENIAL for w in words[max(0, at - 1) : end + 1])
        if (existential or predicate) and not hedged:
            yield senses(words[start:end]), subject | {words[match.start(1)].sense}
