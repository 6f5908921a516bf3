"""The NumPy network against a textbook LSTM that reads one text, and one token, at a time."""

import numpy as np

from tidings.facts import reader
from tidings.facts.network import VECTOR_SCALE, encode
from tidings.facts.tokens import tokenize

TEXTS = [
    "Mill Bridge is shut",
    "🌊",
    "Police say 12 people have died in the #OndleFlood, and 4 are missing.",
    "",
    "no",
]


def textbook(weights, name, inputs):
    def logistic(x):
        return 1 / (1 + np.exp(-x))

    state = cell = np.zeros(weights[f"lstm.weight_hh_{name}"].shape[1])
    for x in inputs:
        gates = weights[f"lstm.weight_ih_{name}"] @ x + weights[f"lstm.weight_hh_{name}"] @ state
        i, f, g, o = np.split(gates + weights[f"lstm.bias_ih_{name}"] + weights[f"lstm.bias_hh_{name}"], 4)
        cell = logistic(f) * cell + logistic(i) * np.tanh(g)
        yield (state := logistic(o) * np.tanh(cell))


def test_texts_of_any_lengths_are_encoded_as_each_would_be_alone():
    shipped = reader.shipped()
    weights, tokens = shipped.weights, tokenize(TEXTS, shipped.lexicon.rows)
    pooled, in_context = encode(weights, tokens, np.arange(len(tokens.words)))
    for text in range(len(TEXTS)):
        rows = np.arange(*tokens.offsets[text : text + 2])
        words = tokens.words[rows]
        inputs = np.hstack(
            [
                weights["vectors"][words] * VECTOR_SCALE,
                weights["word.weight"][weights["word_rows"][words]],
                weights["shape.weight"][tokens.shapes[rows]],
                weights["suffix.weight"][tokens.suffixes[rows]],
            ]
        )
        states = np.hstack(
            [list(textbook(weights, "l0", inputs)), list(textbook(weights, "l0_reverse", inputs[::-1]))[::-1]]
        )
        expected = (
            weights["pooled.weight"] @ np.append(states.mean(axis=0), states.max(axis=0))
            + weights["pooled.bias"]
        )
        np.testing.assert_allclose(pooled[text], np.maximum(expected, 0), atol=1e-3)
        np.testing.assert_allclose(in_context[rows, : states.shape[1]], states, atol=1e-4)
