"""Pairs of statements with their terms aligned, and the exact rules that overrule their learned judge."""

from dataclasses import dataclass

import numpy as np

from tidings.facts.heads import KINDS
from tidings.facts.opposites import BEGUN, ENDED, NEGATED
from tidings.facts.statements import Statements
from tidings.text.index import Floats, Integers, Mask

RELATIONS = ("new", "same", "replaces")
NEW, SAME, REPLACES = range(3)
_SHORT = 7  # terms; in a statement with no more, every one counts
_LONGEST = 1500  # characters; a longer text is not read to its end
_TELLING = 0.3  # the rarity from which a word that is added or dropped counts
_SURE = 0.9
_HELP = KINDS.index("help")
_OWN_WORD = 0.25  # the weight of a word that names the event, which a reader takes for granted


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
    by_one_author: Mask

    @property
    def weight(self) -> Floats:
        """Of each term, and last of the filler."""
        return np.append(self.statements.terms.rarity * np.where(self.is_own, _OWN_WORD, 1), 0)

    def overlap(self) -> Floats:
        """From 0 to 1, how far the two are on one subject: the shared part of the shorter one's weight."""
        weight, turns = self.weight, np.append(self.statements.terms.is_turning, False)
        # "Closed" is much like "reopened" in meaning, but is no part of their subject.
        shared = weight[self.old] * np.where(turns[self.old], self.old_matched == 1, self.old_matched)
        shorter = np.minimum(*((weight * ~turns)[ids].sum(axis=1) for ids in (self.old, self.new)))
        return np.asarray(np.minimum(shared.sum(axis=1) / np.maximum(shorter, 0.1), 1))

    def changes(self, among: Mask) -> tuple[Integers, Integers]:
        """How many of these terms the later text drops, and how many it adds."""
        among = np.append(among & ~self.is_own, False)
        dropped, added = (
            among[self.old] & (self.old_matched < 0.5),
            among[self.new] & (self.new_matched < 0.5),
        )
        return dropped.sum(axis=1), added.sum(axis=1)


def corrected(learned: Floats, pairs: Alignment, features: dict[str, Floats]) -> Floats:
    """The judge learned from long posts, and is too bold with short ones that differ in a word."""
    said, a, b = pairs.statements, pairs.earlier, pairs.later
    terms, sides = said.terms, said.sides
    is_short = ((pairs.old >= 0).sum(axis=1) <= _SHORT) & ((pairs.new >= 0).sum(axis=1) <= _SHORT)
    dropped, added = pairs.changes(~terms.is_number & ~terms.is_turning & (terms.rarity > _TELLING))
    names_dropped, names_added = pairs.changes(terms.is_name)
    is_opposed, is_negated = features["opposite word"] > 0, sides[a, NEGATED] != sides[b, NEGATED]
    is_turned = is_short & (is_opposed != is_negated) & (features["weight shared"] > 0.3)
    # "Route 27" after "Route 9", or "Abbey Bridge" after "Mill Bridge".
    other_subject = (features["label changed"] > 0) & (
        features["count changed"] + features["size of change"] == 0
    )
    other_subject &= is_short | (features["words alike"] == 1)
    other_subject |= is_short & (names_dropped > 0) & (names_added > 0)

    replaces = learned[:, REPLACES].copy()
    # A plain reversal turns one word, of the same subject, and adds nothing.
    is_plain = (added + names_added + features["numbers added"] + names_dropped == 0) & (
        is_opposed | (dropped == 0)
    )
    replaces[is_turned & is_plain] = _SURE
    replaces[is_short & is_opposed & ~is_plain] *= 0.85
    replaces[features["weight shared"] + features["figures are of the whole"] < 0.2] = 0
    # "Roads in Tarn reopen" leaves those in Ondle closed. A denial need not repeat every name.
    is_for_some = is_turned & (names_dropped > 0) & (features["names shared"] > 0) & (said["denial"][b] < 0.5)
    is_timetable = is_short & is_opposed & (pairs.changes(terms.is_date)[1] > 0)
    is_unsure = (said["question"][b] >= 0.5) | (
        is_short & (np.maximum(said["forecast"], said["rumour"])[b] >= 0.5)
    )
    replaces = _with_cues(replaces, pairs, features)
    replaces[other_subject | is_for_some | is_timetable | is_unsure] = 0

    same = learned[:, SAME].copy()
    # "A is open, B is closed" has the very words of "A is closed, B is open".
    is_ambiguous = (sides[a, BEGUN] & sides[a, ENDED] & sides[b, BEGUN] & sides[b, ENDED]) > 0
    same[other_subject | is_ambiguous | is_turned | (said["end"][b] > _LONGEST)] = 0
    same[(is_short & (added > 0)) | (added >= dropped + 3)] *= 0.7
    # Whoever gives the same exact quantity, such as 74 mph, is most likely giving the same fact.
    is_retold = (features["quantity shared"] > 0) & (features["meaning"] > 0.5) & ~other_subject & ~is_opposed
    is_retold &= features["figure agrees"] + features["figure added"] + features["count changed"] == 0
    same = np.maximum(same, 0.7 * is_retold)

    # In a language that the reader does not know, only the wording can speak.
    is_known, alike = said.is_readable[a] & said.is_readable[b], features["words alike"]
    new_numbers, old_numbers = features["numbers added"] > 0, features["numbers dropped"] > 0
    is_recounted = new_numbers & old_numbers & ~np.append(terms.is_number, False)[pairs.new[:, 0]]
    replaces = np.where(is_known, replaces, (alike >= 0.7) & is_recounted)
    same = np.minimum(np.where(is_known, same, (alike == 1) & ~new_numbers & ~old_numbers), 1 - replaces)
    return np.column_stack([1 - same - replaces, same, replaces])


def _with_cues(replaces: Floats, pairs: Alignment, features: dict[str, Floats]) -> Floats:
    """Wording that takes a statement back, if both are on one subject. The judge has seen little of it."""
    said, a, b, overlap = pairs.statements, pairs.earlier, pairs.later, pairs.overlap()
    dropped, added = pairs.changes(said.terms.is_name)
    turns = (features["opposite word"] > 0) | (said["repeats"][b] * said.sides[a, ENDED] > 0)
    # With a name left out, one shared word may be chance: "a shelter is open", "shelter in place lifted".
    is_same_thing = (overlap >= 0.2) & ((dropped == 0) | ((added == 0) & (features["phrases shared"] > 0)))
    is_own_turn = pairs.by_one_author & turns & is_same_thing
    has_moved = (said["moves"][b] > said["moves"][a]) & (said.kinds[a, _HELP] > 0.4) & (overlap >= 0.2)
    has_happened = (
        (said["forecast"][a] > 0.5) & (said["forecast"][b] < 0.1) & (features["share dropped"] < 0.5)
    )
    is_denied = (features["negation added"] > 0) & (replaces > 0.5) & (overlap > 0.4)
    # The judge lets a denial or a correction replace almost anything.
    is_off_subject = (said["denial"][b] > 0.5) & (overlap < 0.35) & (features["size of change"] == 0)
    return np.where(is_own_turn | has_moved | has_happened | is_denied, _SURE, replaces * ~is_off_subject)
