"""Which event a stream is about, and whether each statement is about it too.

The reader knows no names. The event's own are found afresh in each stream, as those that its news keeps
using, and a small learned judge weighs how each statement stands to them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tidings.facts.heads import KINDS
from tidings.facts.network import Weights, perceptron, sigmoid
from tidings.facts.statements import Statements
from tidings.text.index import Floats, Integers, Mask

_OWN = 0.12  # a term in this share of the news names the event
_FEWEST_FOR_OWN = 20  # statements; among fewer, every term is in a large share
_SUBJECT_WORDS = 4  # so many of the commonest telling words stand for the stream's subject
_MUCH_NEWS = 100  # statements; a stream with so many is like those that the judges learned from
_ALIKE = 5  # the posts from one template count for at most so many
_FOCUS, _ALARM = 0.1, 0.04  # the least `focus` of one event, and the least `alarm` of an emergency
_HARM = np.isin(KINDS, ("event", "casualties", "damage", "status", "warning", "needs", "help"))


@dataclass(frozen=True, eq=False)
class Topic:
    statements: Statements
    days: Floats  # when each statement was made
    weights: Weights
    authors: Integers | None = None  # a number for each statement's, where they are known

    @cached_property
    def _votes(self) -> Floats:
        """How much each statement says about what the event is. Bots may be most of a stream."""
        said = self.statements
        votes = (0.15 + said["printable"] + said["vital"]) * (1 - said["bot"]) ** 2 * (1.02 - said["stray"])
        return np.asarray(votes * self._originality + 1e-6)

    @cached_property
    def _originality(self) -> Floats:
        """1, or a share of it for posts from one template, which differ only in their numbers."""
        terms = self.statements.terms
        wording = terms.by_text(terms.fingerprints * ~terms.is_number)
        _, template, counts = np.unique(wording, return_inverse=True, return_counts=True)
        return np.asarray(1 / np.maximum(counts[template] / _ALIKE, 1))

    @cached_property
    def shares(self) -> Floats:
        """For each term, the share of the news that holds it."""
        return np.asarray(self.statements.terms.by_term(self._votes) / self._votes.sum())

    @cached_property
    def is_own(self) -> Mask:
        """The terms that name the event."""
        enough = len(self.statements) >= _FEWEST_FOR_OWN
        return (self.shares >= _OWN) & ~self.statements.terms.is_number & enough

    @cached_property
    def is_one_event(self) -> bool:
        """Whether a good part of the news holds the same few names, or the same subject."""
        is_foreign = self.statements.is_readable.mean() < 0.5  # so the reader cannot tell
        return bool(len(self.statements) < _FEWEST_FOR_OWN or self.focus >= _FOCUS or is_foreign)

    @cached_property
    def alarm(self) -> float:
        """The share of the stream that tells of harm or danger, or mourns it, leaving bots aside."""
        said = self.statements
        harm = said.kinds[:, _HARM].sum(axis=1) * said["useful"] * (1 - said["stray"]) * said.is_readable
        harm += said["sympathy"] * said.is_readable / 10
        return float(harm.sum() / max(((1 - said["bot"]) * said.is_readable).sum(), 1))

    @cached_property
    def is_emergency(self) -> bool:
        return self.alarm >= _ALARM

    @cached_property
    def focus(self) -> float:
        """The share of the news that holds the commonest name, or half that of the commonest telling word."""
        terms, news = self.statements.terms, self._votes * self.statements["useful"] ** 2 + 1e-9
        telling = np.where(terms.is_name, 1, (terms.rarity > 0.55) * ~terms.is_number / 2)
        return float((terms.by_term(news) * telling).max(initial=0) / news.sum())

    @cached_property
    def evidence(self) -> float:
        """From 0 to 1, how much a stream says. The judges learned from long ones."""
        return min(float(self._originality[self.statements["printable"] > 0.5].sum()) / _MUCH_NEWS, 1)

    @cached_property
    def relevance(self) -> Floats:
        """The chance that each statement is about this event."""
        inputs = np.column_stack(list(self.features.values()))
        judged = sigmoid(perceptron(self.weights, "topic", inputs)[:, 0])
        # The judge learned from searches, where every post names something. An authority's own feed need not.
        judged = np.maximum(judged, self.features["has no name"] * (1 - self.statements["stray"]) ** 2)
        judged = np.maximum(judged, self.benefit_of_doubt(self.evidence))
        if self.authors is not None:
            judged = np.maximum(judged, self._by_author(judged, self.authors))
        # A call for help names a street and not the event, and to miss one costs most.
        as_call = 0.9 * self.statements["call"] ** 4 * (1 - self.statements["stray"])
        return np.asarray(np.maximum(judged, as_call).round(3))

    def _by_author(self, judged: Floats, authors: Integers) -> Floats:
        """In a short stream, whoever is on this event in one post is likely to be so in the next."""
        authors = np.unique(authors, return_inverse=True)[1]
        others = np.bincount(authors, judged)[authors] - judged
        usual = others / (np.bincount(authors)[authors] - 0.9)
        return np.asarray(usual * (1 - self.evidence**2) * (1 - self.statements["stray"]))

    def benefit_of_doubt(self, evidence: float) -> Floats:
        """The least relevance of each statement. Among a handful, only a figure must show that it belongs."""
        least = 0.9 * (1 - evidence) ** 2 * (1 - self.statements["stray"])
        least[self.statements.claims["row"]] = 0
        return least.round(3)

    @cached_property
    def features(self) -> dict[str, Floats]:
        """What the judge sees of each statement, by name."""
        said, terms, votes = self.statements, self.statements.terms, self._votes
        ones, count = np.ones(len(said)), len(said)
        is_word = ~terms.is_name & ~terms.is_number
        name_shares, word_shares = self.shares * terms.is_name, self.shares * is_word * terms.rarity
        name = terms.highest(name_shares / max(name_shares.max(initial=0), 1e-9))
        subject = np.argsort(-word_shares, kind="stable")[:_SUBJECT_WORDS]
        likeness = (terms.meanings @ terms.meanings[subject].T * word_shares[subject]).max(axis=1, initial=0)
        word = terms.highest(likeness / max(word_shares.max(initial=0), 1e-9))
        centre = votes @ said.meanings / votes.sum()
        centrality = said.meanings @ centre / max(centre @ centre, 1e-6)
        features = {
            "commonest name": name,
            "share of its commonest name": terms.highest(name_shares),
            "word of the subject": word,
            "shares of its terms": terms.by_text(self.shares),
            "centrality": centrality,
            "names": np.log1p(terms.by_text(terms.is_name)),
            "has no name": 1.0 * (terms.by_text(terms.is_name) == 0),
            "days from the middle": np.log1p(np.abs(self.days - np.median(self._days_of_news))),
            "time outside the bulk": self._outside_bulk(),
            "statements": ones * np.log(min(count, 300)) / 3,
            "share of the stream's first name": ones * name_shares.max(initial=0),
            "stray, in the stream": ones * (votes @ said["stray"]) / votes.sum(),
        }
        features |= {flag: said[flag] for flag in ("stray", "printable", "vital", "bot")}
        for mark, values in (("name", name), ("centrality", centrality)):
            features |= self._neighbours(mark, values)
        return features

    def _neighbours(self, mark: str, values: Floats) -> dict[str, Floats]:
        """How the other statements that hold each of a statement's terms score, against the usual."""
        terms, votes = self.statements.terms, self._votes
        excess = votes * (values - votes @ values / votes.sum())
        others = terms.by_term(votes)[terms.ids] - votes[terms.texts]
        lean = (terms.by_term(excess)[terms.ids] - excess[terms.texts]) / (others + 1)
        is_name = terms.is_name[terms.ids]

        def total(by_place: Floats) -> Floats:
            return np.bincount(terms.texts, by_place, len(votes)).astype(np.float64)

        return {
            f"{mark} of its terms' other statements": 4 * total(lean) / np.maximum(np.diff(terms.offsets), 1),
            f"{mark} of its names' other statements, if higher": total(np.maximum(lean, 0) * is_name),
            f"{mark} of its names' other statements, if lower": total(np.minimum(lean, 0) * is_name),
            f"{mark}, with names that no other holds": values
            * np.log1p(total(1.0 * is_name * (others < 1e-9))),
        }

    @cached_property
    def _days_of_news(self) -> Floats:
        """When the event was in the news, whatever else the stream holds."""
        return self.days.compress(self._votes >= self._votes.max() / 10)

    def _outside_bulk(self) -> Floats:
        first, last = np.quantile(self._days_of_news, [0.15, 0.75], method="nearest")
        return np.asarray(
            np.log1p(np.maximum(np.maximum(first - self.days, self.days - last), 0) / (last - first + 1))
        )
