"""The reader's network in NumPy: a bidirectional LSTM over word vectors, pooled for each text.

`models/network.py` holds the same network in PyTorch, for training.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tidings.facts.tokens import MARKED, Tokens
from tidings.text.index import Integers

Vectors: TypeAlias = NDArray[np.float32]
Weights: TypeAlias = Mapping[str, NDArray[Any]]
VECTOR_SCALE = 1 / 40  # of the stored bytes, so that an input is about 1 in size
_TEXTS_AT_ONCE = 512


def sigmoid(scores: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * scores))


def softmax(scores: NDArray[Any]) -> NDArray[Any]:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def linear(weights: Weights, name: str, inputs: NDArray[Any]) -> Vectors:
    return np.asarray(inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])


def perceptron(weights: Weights, name: str, inputs: NDArray[Any]) -> Vectors:
    """Scores from one hidden layer."""
    return linear(weights, f"{name}.2", np.maximum(linear(weights, f"{name}.0", inputs), 0))


def encode(weights: Weights, tokens: Tokens, wanted: Integers) -> tuple[Vectors, Vectors]:
    """A vector for each text, and one for each of the `wanted` tokens, which are in rising order."""
    width = weights["pooled.weight"].shape[1] // 2
    pooled = np.zeros((len(tokens), 2 * width), dtype=np.float32)
    in_context = np.zeros((len(wanted), 2 * width), dtype=np.float32)
    lengths = np.diff(tokens.offsets)
    order = np.argsort(-lengths, kind="stable")
    for first in range(0, len(order), _TEXTS_AT_ONCE):
        texts = order[first : first + _TEXTS_AT_ONCE]
        # Tokens are laid out step by step, and the longest texts first, so that no work goes on padding.
        steps, members = np.nonzero(np.arange(lengths[texts[0]])[:, None] < lengths[texts])
        bounds = np.searchsorted(steps, np.arange(steps[-1] + 2))
        rows = tokens.offsets[texts[members]] + steps
        mirrored = bounds[lengths[texts[members]] - 1 - steps] + members
        inputs, input_of = _embed(weights, tokens, rows)
        forward = _lstm(weights, "l0", inputs, input_of, bounds)
        backward = _lstm(weights, "l0_reverse", inputs, input_of[mirrored], bounds)
        states = np.hstack([forward, backward[mirrored]])
        total, highest = np.zeros((2, len(texts), width), dtype=np.float32)
        highest -= 1
        for step in np.split(states, bounds[1:-1]):
            total[: len(step)] += step
            np.maximum(highest[: len(step)], step, out=highest[: len(step)])
        pooled[texts] = np.hstack([total / lengths[texts, None], highest])
        held = np.flatnonzero(np.isin(rows, wanted))
        in_context[np.searchsorted(wanted, rows[held])] = np.hstack([states[held], highest[members[held]]])
    return np.maximum(linear(weights, "pooled", pooled), 0), in_context


def _embed(weights: Weights, tokens: Tokens, rows: Integers) -> tuple[Vectors, Integers]:
    """The distinct inputs among some tokens, and which one each token has."""
    keys = tokens.forms[rows] * 2 + (tokens.suffixes[rows] == MARKED)
    _, firsts, input_of = np.unique(keys, return_index=True, return_inverse=True)
    words, shapes, suffixes = (each[rows[firsts]] for each in (tokens.words, tokens.shapes, tokens.suffixes))
    parts = [
        weights["vectors"][words] * np.float32(VECTOR_SCALE),
        weights["word.weight"][weights["word_rows"][words]],
        weights["shape.weight"][shapes],
        weights["suffix.weight"][suffixes],
    ]
    return np.hstack(parts), input_of


def _lstm(weights: Weights, name: str, inputs: Vectors, input_of: Integers, bounds: Integers) -> Vectors:
    """One direction, with PyTorch's order of gates: input, forget, cell, output."""
    size = weights[f"lstm.weight_hh_{name}"].shape[1]
    # A sigmoid is a halved tanh, so that one call serves all four gates.
    half = np.repeat(np.array([0.5, 0.5, 1, 0.5], dtype=np.float32), size)
    recurrent = np.ascontiguousarray(weights[f"lstm.weight_hh_{name}"].T * half)
    gates = inputs @ (weights[f"lstm.weight_ih_{name}"].T * half)
    gates += (weights[f"lstm.bias_ih_{name}"] + weights[f"lstm.bias_hh_{name}"]) * half
    outputs = np.empty((len(input_of), size), dtype=np.float32)
    state, cell = np.zeros((2, bounds[1], size), dtype=np.float32)
    for start, end in pairwise(bounds):
        step = state[: end - start] @ recurrent
        step += gates[input_of[start:end]]
        np.tanh(step, out=step)
        step *= half
        step += 1 - half
        admit, keep, new, show = (step[:, at * size : (at + 1) * size] for at in range(4))
        cell = keep * cell[: len(step)] + admit * new
        state = np.multiply(show, np.tanh(cell), out=outputs[start:end])
    return outputs
