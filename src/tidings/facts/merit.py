"""How each statement would serve as a line: a small learned judge of the reader's view and the stream's."""

from typing import TYPE_CHECKING

import numpy as np

from tidings.facts.heads import KINDS
from tidings.facts.network import Vectors, perceptron, softmax
from tidings.text.index import Floats

if TYPE_CHECKING:
    from tidings.facts.situation import Situation

MERITS = ("unprintable", "stale", "sound", "key")  # a key statement is sound, and states a key fact
UNPRINTABLE, STALE, SOUND, KEY = range(4)
_FLAGS = (
    *("printable", "useful", "vital", "key", "perishable"),
    *("forecast", "rumour", "authority", "stray", "bot", "call"),
)
_NEAR = (0.45, 0.8)  # between these likenesses, two statements come to count as neighbours
_BLOCK = 512


def merits(situation: "Situation") -> Vectors:
    """For each statement, the chance of each of `MERITS`."""
    said, topic = situation.stream.statements, situation.topic
    judged = softmax(perceptron(topic.weights, "merit", np.column_stack(list(features(situation).values()))))
    # The judge learned from long streams, so in a short one the reader's own view counts most.
    judged_printable, as_read = 1 - judged[:, UNPRINTABLE], said["printable"] * topic.relevance
    printable = topic.evidence * judged_printable + (1 - topic.evidence) * as_read
    # Nothing is stale until something replaces it, or the event has moved on.
    # In a short stream, nothing else may say what happened.
    aged = np.minimum(2 * situation.age, 1) * (1 - situation.tells_event * (1 - topic.evidence))
    stale = judged[:, STALE] / (judged_printable + 1e-6) * np.minimum(aged + situation.replaced, 1)
    current, key = printable * (1 - stale), judged[:, KEY] / (judged[:, KEY] + judged[:, SOUND] + 1e-6)
    shares = 1 - printable, printable * stale, current * (1 - key), current * key
    return np.column_stack(shares).astype(np.float32).round(3)


def features(situation: "Situation") -> dict[str, Floats]:
    """What the judge sees of each statement, by name."""
    stream, said, topic = situation.stream, situation.stream.statements, situation.topic
    news = said["printable"] * topic.relevance
    found = {flag: said[flag] for flag in _FLAGS} | dict(zip(KINDS, said.kinds.T, strict=True))
    news_so_far = np.cumsum(np.bincount(stream.moments, news))[stream.moments]
    old, _, chance = situation.replacements
    found |= {
        "doubt that it is printable": np.log(1.005 - said["printable"]),
        "relevance": topic.relevance,
        "news in the stream": np.full(len(stream), np.log(min(news.sum(), 300) + 1)),
        "words": np.log(stream.words),
        "numbers": np.log1p(said.quoted_terms.by_text(said.terms.is_number)),
        "copies": np.log(np.minimum(stream.copies, 10)),
        "age": situation.age,
        "age, if perishable": situation.age * said["perishable"],
        "share of news after it": 1 - news_so_far / (news.sum() + 1e-9),
        "days before the end": np.log1p(np.minimum(stream.days[-1] - stream.days, 30)),
        "gives a current figure": 1.0 * situation.gives_figure,
        "gives an old figure": situation.old_figure,
        "gives another event's figure": situation.misleading,
        "chance of a replacement": situation.overturned,
        "replacements": np.log1p(np.bincount(old, chance, len(stream))),
    }
    return found | situation.neighbourhood


def neighbourhood(situation: "Situation") -> dict[str, Floats]:
    """What the statements most like each one are. Only the open ones need to know."""
    said = situation.stream.statements
    news = said["printable"] * situation.topic.relevance
    names = "printable", "key", "perishable", "age", "old figure"
    values = np.column_stack([news, said["key"], said["perishable"], situation.age, situation.old_figure])
    sums, rows = np.zeros((len(said), len(names) + 2)), np.flatnonzero(situation.open & (news > 0.05))
    for first in range(0, len(rows), _BLOCK):
        block = rows[first : first + _BLOCK]
        near = np.clip((said.vectors[block] @ said.vectors.T - _NEAR[0]) / (_NEAR[1] - _NEAR[0]), 0, 1)
        near[np.arange(len(block)), block] = 0
        later = (near * (np.arange(len(said)) > block[:, None])) @ news.astype(np.float32)
        sums[block] = np.column_stack([near @ np.column_stack([values, news**0]).astype(np.float32), later])
    count = sums[:, -2]
    means = (sums[:, :-2] + values / 2) / (count[:, None] + 0.5)
    return {f"neighbours' {name}": mean for name, mean in zip(names, means.T, strict=True)} | {
        "neighbours": np.log1p(np.minimum(count, 100)),
        "later neighbours": np.log1p(np.minimum(sums[:, -1], 100)),
    }
