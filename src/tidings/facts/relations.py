"""How a later statement relates to an earlier one: a small learned judge over named features of the pair."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tidings.facts.heads import MEASURES, STATES
from tidings.facts.network import Vectors, Weights, perceptron, softmax
from tidings.facts.opposites import BEGUN, ENDED, NEGATED, are_opposed
from tidings.facts.pairs import RELATIONS, Alignment, corrected
from tidings.facts.statements import Statements
from tidings.text.index import Floats, Integers, Mask

_TERMS = 20  # of a text, that are compared
_PAIRS_AT_ONCE = 256
_SYNONYMS = (0.45, 0.8)  # between these cosines, one word comes to stand for another
_FLAGS = (
    *("forecast", "rumour", "question", "denial", "call"),
    *("closes", "authority", "printable", "vital", "perishable"),
)


@dataclass(frozen=True, eq=False)
class Judge:
    statements: Statements
    weights: Weights
    is_own: Mask  # the terms that name the event
    authors: Integers | None = None  # a number for each statement's, where they are known

    def relate(self, earlier: Integers, later: Integers) -> Vectors:
        """For each pair, the chance of each of `RELATIONS`."""
        chances = [np.zeros((0, len(RELATIONS)), dtype=np.float32)]
        for first in range(0, len(earlier), _PAIRS_AT_ONCE):
            pairs = self._aligned(
                earlier[first : first + _PAIRS_AT_ONCE], later[first : first + _PAIRS_AT_ONCE]
            )
            features = self._features(pairs)
            learned = softmax(perceptron(self.weights, "relation", np.column_stack(list(features.values()))))
            chances.append(corrected(learned, pairs, features).astype(np.float32).round(3))
        return np.vstack(chances)

    def _aligned(self, a: Integers, b: Integers) -> Alignment:
        terms = self.statements.quoted_terms
        old, new = terms.padded(a, _TERMS), terms.padded(b, _TERMS)
        equal = (old[:, :, None] == new[:, None, :]) & (old >= 0)[:, :, None]
        cosines = self._meanings[old] @ self._meanings[new].transpose(0, 2, 1)
        cosines[equal] = np.inf
        # An equal term counts in full, and a word of like meaning for up to 0.9.
        best = cosines.max(axis=2), cosines.max(axis=1)
        old_matched, new_matched = (
            np.where(np.isinf(each), 1, np.interp(each, _SYNONYMS, (0, 0.9))) for each in best
        )
        by_one = a == b if self.authors is None else self.authors[a] == self.authors[b]
        return Alignment(
            self.statements, a, b, old, new, equal, old_matched, new_matched, self.is_own, by_one
        )

    def may_reverse(self, a: Integers, b: Integers) -> Mask:
        """A quick test that every replacement passes: a turning word, another number, or a forecast."""
        said, sides, terms = self.statements, self.statements.sides, self.statements.terms
        takes_back = said["denial"] + said["moves"] + said["repeats"] > 0.3
        numbers = terms.by_text(terms.fingerprints * terms.is_number)
        counted = (numbers[a] != numbers[b]) & (numbers[a] > 0) & (numbers[b] > 0)
        is_turned = are_opposed(sides[a], sides[b]) | (sides[a, NEGATED] != sides[b, NEGATED])
        return np.asarray(is_turned | counted | takes_back[b] | (said["forecast"] > 0.5)[a])

    def features(self, a: Integers, b: Integers) -> dict[str, Floats]:
        """What the judge sees of each pair, by name."""
        return self._features(self._aligned(a, b))

    def _features(self, pairs: Alignment) -> dict[str, Floats]:
        statements, a, b = self.statements, pairs.earlier, pairs.later
        features: dict[str, Any] = self._wording(pairs) | self._figures(a, b)
        sides = statements.sides
        features |= {
            "meaning": (statements.meanings[a] * statements.meanings[b]).sum(axis=1),
            "kind": (statements.kinds[a] * statements.kinds[b]).sum(axis=1),
            "opposite word": are_opposed(sides[a], sides[b]),
            "state begins": (sides[a, ENDED] & ~sides[a, BEGUN] & sides[b, BEGUN]) > 0,
            "state ends": (sides[a, BEGUN] & ~sides[a, ENDED] & sides[b, ENDED]) > 0,
            "same state": ((sides[a, :NEGATED] & sides[b, :NEGATED]) > 0).any(axis=1),
            "negation added": sides[b, NEGATED] > sides[a, NEGATED],
            "negation dropped": sides[b, NEGATED] < sides[a, NEGATED],
        }
        for which, rows in (("earlier", a), ("later", b)):
            features |= {f"{which} {flag}": statements[flag][rows] for flag in _FLAGS}
            features[f"{which} is status or warning"] = statements.kinds[:, STATES][rows].sum(axis=1)
        return {name: np.asarray(values, dtype=np.float64) for name, values in features.items()}

    def _wording(self, pairs: Alignment) -> dict[str, Floats]:
        terms, old, new, equal = self.statements.terms, pairs.old, pairs.new, pairs.equal
        is_name, is_number = np.append(terms.is_name, False), np.append(terms.is_number, False)
        weight, features = pairs.weight, dict[str, Any]()
        for change, ids, matched in (("dropped", old, pairs.old_matched), ("added", new, pairs.new_matched)):
            lost = weight[ids] * (1 - matched)
            is_word = ~is_name[ids] & ~is_number[ids]
            features |= {
                f"share {change}": lost.sum(axis=1) / np.maximum(weight[ids].sum(axis=1), 0.1),
                f"words {change}": np.log1p((lost * is_word).sum(axis=1)),
                f"rarest word {change}": (lost * is_word).max(axis=1),
                f"names {change}": np.log1p((lost * is_name[ids]).sum(axis=1)),
                f"numbers {change}": np.log1p((lost * is_number[ids]).sum(axis=1)),
            }
        shared = equal.any(axis=2)
        words = [((ids >= 0) & ~is_number[ids]).sum(axis=1) for ids in (old, new)]
        # Two numbers count the same thing if the same term follows both. If it precedes both, they name two.
        rivals = (is_number[old] & ~shared)[:, :, None] & (is_number[new] & ~equal.any(axis=1))[:, None, :]
        quantities = equal & is_number[old][:, :, None]
        return features | {
            "words alike": (shared & ~is_number[old]).sum(axis=1) / np.maximum(np.maximum(*words), 1),
            "weight shared": np.log1p((weight[old] * pairs.old_matched).sum(axis=1)),
            "names shared": np.log1p((weight[old] * (shared & is_name[old])).sum(axis=1)),
            "names swapped": np.minimum(features["names added"], features["names dropped"]),
            "numbers shared": np.log1p((shared & is_number[old]).sum(axis=1)),
            "quantity shared": (quantities[:, :-1, :-1] & equal[:, 1:, 1:]).any(axis=(1, 2)),
            "count changed": (rivals[:, :-1, :-1] & equal[:, 1:, 1:]).any(axis=(1, 2)),
            "label changed": (rivals[:, 1:, 1:] & equal[:, :-1, :-1]).any(axis=(1, 2)),
            "phrases shared": np.log1p((equal[:, :-1, :-1] & equal[:, 1:, 1:]).sum(axis=(1, 2))),
        }

    def _figures(self, a: Integers, b: Integers) -> dict[str, Floats]:
        sizes, whole, firm = self._claims
        both = ~np.isnan(sizes[a]) & ~np.isnan(sizes[b])
        change = np.nan_to_num((sizes[b] - sizes[a]) / np.maximum(np.maximum(sizes[a], sizes[b]), 1e-9))
        grows = ~np.isin(MEASURES, ("missing", "without_power", "magnitude"))
        weight = both * (1 - np.abs(whole[a] - whole[b])) * firm[b]
        return {
            "figure agrees": (both & (change == 0)).any(axis=1),
            "figure is close": (both & (change != 0) & (np.abs(change) < 0.08)).any(axis=1),
            "toll rises": (weight * (grows & (change > 0))).max(axis=1),
            "toll falls": (weight * (grows & (change < 0))).max(axis=1),
            "other figure changes": (weight * (~grows & (change != 0))).max(axis=1),
            "size of change": np.abs(change).max(axis=1),
            "figures are of the whole": (both * whole[a] * whole[b]).max(axis=1),
            "figure added": (np.isnan(sizes[a]) & ~np.isnan(sizes[b])).any(axis=1),
            "figure dropped": (~np.isnan(sizes[a]) & np.isnan(sizes[b])).any(axis=1),
        }

    @cached_property
    def _meanings(self) -> Vectors:
        return np.pad(self.statements.terms.meanings, ((0, 1), (0, 0)))

    @cached_property
    def _claims(self) -> Floats:
        """Statements by measures, thrice: the main claim's size, and how far it is whole and firm."""
        claims = self.statements.claims
        firm = claims["reported"] + claims["corrected"]
        found = np.zeros((3, len(self.statements), len(MEASURES)))
        found[0] = np.nan
        measures = (claims["measure"][:, None] == np.array(MEASURES)).argmax(axis=1)
        # Of several claims for one cell, the last that is written stays.
        order = np.argsort(claims["whole"] * firm, kind="stable")
        values = np.stack([claims["size"], claims["whole"], firm])
        found[:, claims["row"][order], measures[order]] = values[:, order]
        return found
