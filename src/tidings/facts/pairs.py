"""Pairs of statements with their terms aligned, and the exact rules that overrule their learned judge."""

from dataclasses import dataclass

import numpy as np

from tidings.facts.opposites import BEGUN, ENDED, NEGATED, are_opposed
from tidings.facts.statements import Statements
from tidings.text.index import Floats, Integers, Mask

RELATIONS = ("new", "same", "replaces")
NEW, SAME, REPLACES = range(3)
_SHORT = 7  # terms; in a statement with no more, every one counts
_LONGEST = 1500  # characters; a longer text is not read to its end
_OTHER_MATTER = (0.5, 1.0)  # long texts that share less weight than this are about different things
_SURE = 0.9


@dataclass(frozen=True, eq=False)
class Alignment:
    """Pairs of statements, with each term of the earlier one compared to each term of the later."""

    statements: Statements
    earlier: Integers
    later: Integers
    old: Integers  # pairs by the earlier text's terms, filled out with -1
    new: Integers
    equal: Mask  # pairs by old terms by new terms
    old_matched: Floats  # from 0 to 1, how well the later text has each old term, or a word of like meaning
    new_matched: Floats
    is_own: Mask  # the terms that name the event

    def unmatched(self, among: Mask) -> tuple[Mask, Mask]:
        """Where each text has one of these terms, and the other has nothing like it."""
        among = np.append(among & ~self.is_own, False)
        return among[self.old] & (self.old_matched < 0.5), among[self.new] & (self.new_matched < 0.5)

    def swaps(self, among: Mask) -> Mask:
        """Whether one such term stands in another's place, as in "Abbey Bridge" after "Mill Bridge"."""
        old, new = self.unmatched(among)
        rivals = old[:, :, None] & new[:, None, :]
        beside = (rivals[:, :-1, :-1] & self.equal[:, 1:, 1:]) | (rivals[:, 1:, 1:] & self.equal[:, :-1, :-1])
        return np.asarray(beside.any(axis=(1, 2)))


def corrected(learned: Floats, pairs: Alignment, features: dict[str, Floats]) -> Floats:
    """The judge learned from long posts, and is too bold with short ones that differ in a word."""
    said, a, b = pairs.statements, pairs.earlier, pairs.later
    terms, sides = said.terms, said.sides
    is_short = ((pairs.old >= 0).sum(axis=1) <= _SHORT) & ((pairs.new >= 0).sum(axis=1) <= _SHORT)
    dropped, added = (
        each.sum(axis=1)
        for each in pairs.unmatched(~terms.is_number & ~terms.is_turning & (terms.rarity > 0.3))
    )
    names_dropped, names_added = (each.sum(axis=1) for each in pairs.unmatched(terms.is_name))
    is_opposed, is_negated = are_opposed(sides[a], sides[b]), sides[a, NEGATED] != sides[b, NEGATED]
    is_label = (features["label changed"] > 0) & (features["count changed"] + features["size of change"] == 0)
    is_label &= features["words alike"] + is_short >= 1
    other_subject = is_label | (is_short & (pairs.swaps(terms.is_name) | (names_dropped * names_added > 0)))
    other_subject |= is_opposed & (
        pairs.swaps(terms.is_name) | (is_short & (dropped * added > 0) & (learned[:, REPLACES] < 0.5))
    )
    is_sober = np.max([said[flag][b] for flag in ("question", "forecast", "rumour")], axis=0) < 0.5
    renumbered = features["numbers added"] * features["numbers dropped"] > 0

    about_the_same = (
        features["weight shared"]
        * np.where(is_opposed | is_negated | (features["later denial"] > 0.5), 1, features["meaning"] + 0.3)
        + features["figures are of the whole"]
    )

    same, replaces = learned[:, SAME].copy(), learned[:, REPLACES].copy()
    # A plain reversal turns one word, of the same subject, and adds nothing.
    is_turned = is_short & (is_opposed != is_negated) & (features["weight shared"] > 0.3)
    is_plain = (
        (added + names_added + features["numbers added"] == 0)
        & (names_dropped == 0)
        & (is_opposed | (dropped == 0))
    )
    replaces[is_turned & is_plain] = _SURE
    replaces[is_turned & (names_dropped > 0) & (features["names shared"] > 0)] = (
        0  # an end for only some of the places
    )
    replaces[is_short & is_opposed & ~is_plain] *= 0.85
    replaces[is_short & ~(is_opposed | is_negated | renumbered) & (said["denial"][b] < 0.5)] *= 0.6
    replaces[~is_short] *= np.interp(about_the_same, _OTHER_MATTER, (0.3, 1))[~is_short]
    replaces[(features["weight shared"] + features["figures are of the whole"] < 0.2)] = 0
    replaces[is_short & is_opposed & pairs.unmatched(terms.is_date)[1].any(axis=1)] *= (
        0.6  # most likely a timetable
    )
    replaces[other_subject | (said["question"][b] >= 0.5) | (is_short & ~is_sober)] = 0
    has_both_sides = (
        sides[a, BEGUN] & sides[a, ENDED] & sides[b, BEGUN] & sides[b, ENDED]
    ) > 0  # which is whose?
    same[other_subject | has_both_sides | is_turned | (said["end"][b] > _LONGEST)] = 0
    same[(is_short & (added > 0)) | (added >= dropped + 3)] *= 0.7
    # Whoever gives the same exact quantity, such as 74 mph, is most likely giving the same fact.
    is_retold = (features["quantity shared"] > 0) & (
        features["figure agrees"] + features["figure added"] + features["count changed"] == 0
    )
    same = np.where(
        is_retold & ~other_subject & ~is_opposed & (features["meaning"] > 0.5), np.maximum(same, 0.7), same
    )

    # In a language that the reader does not know, only the wording can speak.
    is_known, alike = said.is_readable[a] & said.is_readable[b], features["words alike"]
    opens_with_number = np.append(terms.is_number, False)[pairs.new[:, 0]]
    same = np.where(
        is_known, same, (alike == 1) & (features["numbers added"] + features["numbers dropped"] == 0)
    )
    replaces = np.where(is_known, replaces, (alike >= 0.7) & renumbered & ~opens_with_number)
    same = np.minimum(same, 1 - replaces)
    return np.column_stack([1 - same - replaces, same, replaces])
