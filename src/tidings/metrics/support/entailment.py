"""Whether one English text follows from another, by a small RoBERTa that was trained on SNLI and MultiNLI.

The model is six standard layers (Devlin et al., 2019), so NumPy runs it from its published weights.
"""

import hashlib
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from tidings.errors import UsageError, require_extra
from tidings.progress import track

Vectors: TypeAlias = NDArray[np.float32]

MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
REVISION = "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"
FOLDER_VARIABLE = "TIDINGS_ENTAILMENT_MODEL"
_DIGESTS = {"model.safetensors": "ec9c5b6a08b60d7a", "tokenizer.json": "82139106e603ee4e"}
_LAYERS, _HEADS, _ENTAILED = 6, 12, 1
_START, _END, _FIRST_POSITION = 0, 2, 2
_LONGEST_PREMISE, _LONGEST_CLAIM = 380, 128  # in word pieces; the model takes 512 in all
_PAIRS_AT_ONCE = 8


def _model_file(name: str) -> str:
    """A file of the pinned model: from the user's folder, or else from the hub's cache, fetched once."""
    remedy = f"Put {' and '.join(_DIGESTS)} of {MODEL} in a folder, and set {FOLDER_VARIABLE} to it."
    if folder := os.environ.get(FOLDER_VARIABLE):
        path = Path(folder, name)
        if not path.is_file() or not hashlib.sha256(path.read_bytes()).hexdigest().startswith(_DIGESTS[name]):
            raise UsageError(f"{path} is missing, or is not that of revision {REVISION[:7]}. {remedy}")
        return str(path)
    from huggingface_hub import hf_hub_download

    try:
        return str(hf_hub_download(MODEL, name, revision=REVISION))
    except OSError as error:
        raise UsageError(f"Cannot download {MODEL} (330 MB). Connect once, or: {remedy}") from error


@cache
def _model() -> tuple[Any, dict[str, Vectors]]:
    require_extra("semantic", "The support metric", "huggingface_hub", "safetensors", "tokenizers")
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(_model_file("tokenizer.json"))
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile(), load_file(_model_file("model.safetensors"))


def _dense(rows: Vectors, name: str) -> Vectors:
    weights = _model()[1]
    return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]


def _normalized(rows: Vectors, name: str) -> Vectors:
    weights = _model()[1]
    standard: Vectors = (rows - rows.mean(1, keepdims=True)) / np.sqrt(rows.var(1, keepdims=True) + 1e-5)
    return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]


def _gelu(rows: Vectors) -> Vectors:
    """The tanh form (Hendrycks and Gimpel, 2016), which NumPy computes many times faster than erf."""
    gate: Vectors = 0.5 + 0.5 * np.tanh(0.7978845608 * rows * (1 + 0.044715 * rows * rows))
    return rows * gate


def _attention(query: Vectors, key: Vectors, value: Vectors) -> Vectors:
    query, key, value = (rows.reshape(len(rows), _HEADS, -1).swapaxes(0, 1) for rows in (query, key, value))
    shares: Vectors = softmax(query @ key.swapaxes(1, 2) / query.shape[2] ** 0.5, axis=2)
    return (shares @ value).swapaxes(0, 1).reshape(query.shape[1], -1)


def _probabilities(inputs: list[list[int]]) -> Vectors:
    """The inputs' pieces are the rows of one matrix, so no work goes on padding."""
    weights, ends = _model()[1], np.cumsum(list(map(len, inputs)))[:-1]
    positions = np.concatenate([np.arange(len(ids)) + _FIRST_POSITION for ids in inputs])
    rows = weights["roberta.embeddings.word_embeddings.weight"][np.concatenate(inputs)]
    rows += weights["roberta.embeddings.position_embeddings.weight"][positions]
    rows += weights["roberta.embeddings.token_type_embeddings.weight"]
    rows = _normalized(rows, "roberta.embeddings")
    for number in range(_LAYERS):
        layer = f"roberta.encoder.layer.{number}"
        parts = (_dense(rows, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        attended = np.concatenate(list(map(_attention, *(np.split(part, ends) for part in parts))))
        if number == _LAYERS - 1:  # the verdict is read from each input's first piece alone
            rows, attended = rows[[0, *ends]], attended[[0, *ends]]
        rows += _dense(attended, f"{layer}.attention.output.dense")
        rows = _normalized(rows, f"{layer}.attention.output")
        rows += _dense(_gelu(_dense(rows, f"{layer}.intermediate.dense")), f"{layer}.output.dense")
        rows = _normalized(rows, f"{layer}.output")
    logits = _dense(np.tanh(_dense(rows, "classifier.dense")), "classifier.out_proj")
    found: Vectors = softmax(logits, axis=1)[:, _ENTAILED]
    return found


def entailment(pairs: Sequence[tuple[str, str]]) -> dict[tuple[str, str], float]:
    """For each distinct pair of a premise and a claim, the probability that the claim follows."""
    tokenizer, distinct = _model()[0], sorted(set(pairs))
    found: list[float] = []
    batches = range(0, len(distinct), _PAIRS_AT_ONCE)
    for first in track(batches, "Checking against the sources", len(batches)):
        inputs = []
        for pair in distinct[first : first + _PAIRS_AT_ONCE]:
            # A user's "</s>" is text, not the end of one.
            premise, claim = tokenizer.encode_batch(
                pair, add_special_tokens=False, encode_special_tokens=True
            )
            inputs.append(
                [_START, *premise.ids[:_LONGEST_PREMISE], _END, _END, *claim.ids[:_LONGEST_CLAIM], _END]
            )
        found += _probabilities(inputs).tolist()
    return dict(zip(distinct, found, strict=True))
