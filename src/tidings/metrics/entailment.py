"""Whether one English text follows from another, by a small DeBERTa that was trained on SNLI and MultiNLI.

NumPy runs the model (He et al., 2021) from its published weights, so that PyTorch is not needed.
"""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.special import softmax

from tidings.errors import require_extra
from tidings.progress import track
from tidings.text.pretrained import Pretrained, Vectors

MODEL = Pretrained(
    "cross-encoder/nli-deberta-v3-xsmall",
    revision="a150876415327c80daeff35ca6f68f5ed8cf5c24",
    megabytes=290,
    folder_variable="TIDINGS_ENTAILMENT_MODEL",
    digests={"model.safetensors": "4e4fc4977f8d29d2", "tokenizer.json": "5124ef2ead1a10a7"},
)
_LAYERS, _HEADS, _ENTAILED = 12, 6, 1
_START, _END = 1, 2
_NEAR, _FARTHEST = 128, 511  # distances past _NEAR share embeddings, on a logarithmic scale
_LONGEST_PREMISE, _LONGEST_CLAIM = 380, 128  # in word pieces; the model takes 512 in all
_PAIRS_AT_ONCE = 8


@cache
def _model() -> tuple[Any, dict[str, Vectors]]:
    require_extra("semantic", "The support metric", "huggingface_hub", "safetensors", "tokenizers")
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(MODEL.file("tokenizer.json"))
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile(), load_file(MODEL.file("model.safetensors"))


def _dense(rows: Vectors, name: str) -> Vectors:
    weights = _model()[1]
    return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]


def _normalized(rows: Vectors, name: str) -> Vectors:
    weights = _model()[1]
    standard: Vectors = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + 1e-7)
    return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]


def _gelu(rows: Vectors) -> Vectors:
    """The tanh form (Hendrycks and Gimpel, 2016), which NumPy computes many times faster than erf."""
    gate: Vectors = 0.5 + 0.5 * np.tanh(0.7978845608 * rows * (1 + 0.044715 * rows * rows))
    return rows * gate


def _by_head(rows: Vectors) -> Vectors:
    return rows.reshape(len(rows), _HEADS, -1).swapaxes(0, 1)


@cache
def _distance_vectors(layer: str) -> tuple[Vectors, Vectors]:
    """A layer's query and key for each distance between two pieces, from -_FARTHEST up."""
    distances = np.arange(-_FARTHEST, _FARTHEST + 1)
    far = np.log(np.maximum(abs(distances), _NEAR) / _NEAR) / np.log(_FARTHEST / _NEAR)
    buckets = np.clip(distances, -_NEAR, _NEAR) + np.sign(distances) * np.ceil(far * (_NEAR - 1)).astype(int)
    rows = _model()[1]["deberta.encoder.rel_embeddings.weight"]
    rows = _normalized(rows, "deberta.encoder")[buckets + 2 * _NEAR]
    query, key = (_by_head(_dense(rows, f"{layer}.attention.self.{part}_proj")) for part in ("query", "key"))
    return query, key


def _attention(layer: str, query: Vectors, key: Vectors, value: Vectors) -> Vectors:
    """One input's pieces attend to each other's content, and to how far apart they are."""
    size, query, key = len(query), _by_head(query), _by_head(key)
    distances = slice(_FARTHEST - size + 1, _FARTHEST + size)
    distance_query, distance_key = (rows[:, distances] for rows in _distance_vectors(layer))
    rows, columns = np.indices((size, size))
    apart = rows - columns + size - 1
    scores = query @ key.swapaxes(1, 2)
    scores += (query @ distance_key.swapaxes(1, 2))[:, rows, apart]
    scores += (key @ distance_query.swapaxes(1, 2))[:, columns, apart]
    shares: Vectors = softmax(scores / (3 * query.shape[2]) ** 0.5, axis=2)
    return (shares @ _by_head(value)).swapaxes(0, 1).reshape(size, -1)


def _probabilities(inputs: list[list[int]]) -> Vectors:
    """The inputs' pieces are the rows of one matrix, so no work goes on padding."""
    ends = np.cumsum(list(map(len, inputs)))[:-1]
    rows = _model()[1]["deberta.embeddings.word_embeddings.weight"][np.concatenate(inputs)]
    rows = _normalized(rows, "deberta.embeddings")
    for number in range(_LAYERS):
        layer = f"deberta.encoder.layer.{number}"
        parts = (_dense(rows, f"{layer}.attention.self.{part}_proj") for part in ("query", "key", "value"))
        attended = list(map(partial(_attention, layer), *(np.split(part, ends) for part in parts)))
        rows += _dense(np.concatenate(attended), f"{layer}.attention.output.dense")
        rows = _normalized(rows, f"{layer}.attention.output")
        rows += _dense(_gelu(_dense(rows, f"{layer}.intermediate.dense")), f"{layer}.output.dense")
        rows = _normalized(rows, f"{layer}.output")
    logits = _dense(_gelu(_dense(rows[[0, *ends]], "pooler.dense")), "classifier")  # from each first piece
    found: Vectors = softmax(logits, axis=1)[:, _ENTAILED]
    return found


def entailment(pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], float]:
    """For each distinct pair of a premise and a claim, the probability that the claim follows."""
    # A user's "[SEP]" is text, not the end of one.
    encode = partial(_model()[0].encode_batch, add_special_tokens=False, encode_special_tokens=True)
    distinct, found = sorted(set(pairs)), list[float]()
    batches = range(0, len(distinct), _PAIRS_AT_ONCE)
    for first in track(batches, "Checking against the sources", len(batches)):
        inputs = [
            [_START, *premise.ids[:_LONGEST_PREMISE], _END, *claim.ids[:_LONGEST_CLAIM], _END]
            for premise, claim in map(encode, distinct[first : first + _PAIRS_AT_ONCE])
        ]
        found += _probabilities(inputs).tolist()
    return dict(zip(distinct, found, strict=True))
