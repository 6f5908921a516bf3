"""Whether one statement says that what another asserts is not so."""

import re
from collections.abc import Iterator

from tidings.facts.statement import Statement
from tidings.facts.words import CONTENT, Clause, keys_of, senses

_PERSONAL = ("i", "i'm", "we", "we're", "you", "my", "he", "she", "they", "it")
_ADVICE = ("don't", "can't", "cannot")


def denies(denial: Statement, claim: Statement) -> bool:
    """Whether `denial` negates a clause of `claim`, or calls it false."""
    if "!" not in denial.shape and "F" not in denial.shape:
        return False
    asserted = [clause for clause in claim.clauses if not re.search(r"[!F?f]", clause.shape)]
    for clause in denial.clauses:
        for denied, core in _denied(clause, denial):
            keys = keys_of(clause.words) & denied
            for other in asserted:
                shared = denied & other.content
                if len(shared) < max(2, 0.6 * len(denied)) or not core <= shared or not keys <= claim.content:
                    continue
                # Without a name, it must be all but the same sentence, and not about some named thing.
                unnamed = len(shared) >= 0.5 * len(other.content) and keys_of(other.words) <= denial.content
                if keys or unnamed:
                    return True
    return False


def _denied(clause: Clause, statement: Statement) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    """What a clause denies: all its words, and those of them that a claim must hold."""
    shape, words = clause.shape, clause.words
    if shape.endswith("?") or (words[0].text in _PERSONAL and "F" not in shape):
        return
    if "F" in shape and "!" not in shape:
        if re.search(r"F[wCK]", shape) and all(not word.text.startswith("den") for word in words):
            return  # "fake charities" and "false alarm" deny no claim in these words
        if clause.content:
            yield clause.content, frozenset()
        elif "!" not in statement.shape:  # "The dam has burst? False."
            yield statement.content, frozenset()
    for match in re.finditer(rf"![xyaSeho]{{0,4}}([{CONTENT}])", shape):
        at = match.start()
        start = max(shape.rfind(mark, 0, at) for mark in ",:c") + 1
        end = match.end() + len(re.split(r"[,:c&]", shape[match.end() :])[0])
        advice = words[at].text in _ADVICE or (at and words[at - 1].text == "do") or shape[at + 1] == "t"
        subject = senses([word for word in words[start:at] if word.kind in CONTENT][-3:])
        predicate = words[at].text == "no" or (subject and shape[match.start(1)] != "C")
        if predicate and "f" not in shape[start:end] and not advice:
            yield senses(words[start:end]), subject | {words[match.start(1)].sense}
