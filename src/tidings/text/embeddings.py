"""Vectors of English texts and of their word pieces, from all-MiniLM-L6-v2 (the `semantic` extra)."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tidings.errors import UsageError, require_extra
from tidings.progress import track

Vectors: TypeAlias = NDArray[np.float32]

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FOLDER_VARIABLE = "TIDINGS_EMBEDDING_MODEL"
DIMENSIONS = 384
LONGEST = 256  # word pieces; the rest of a longer text is not seen
_DIGESTS = {"onnx/model.onnx": "759c3cd2b7fe7e93", "tokenizer.json": "da0e79933b9ed517"}
_PIECES_AT_ONCE = 1024


class Pieces(NamedTuple):
    """A text's word pieces, from [CLS] to [SEP], and the vector of each in its context."""

    pieces: list[str]
    vectors: Vectors


def require_model(purpose: str) -> None:
    require_extra("semantic", purpose, "huggingface_hub", "onnxruntime", "tokenizers")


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
        raise UsageError(f"Cannot download {MODEL} (90 MB). Connect once, or: {remedy}") from error


@cache
def _model() -> tuple[Any, Any]:
    require_model("Embedding text")
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(_model_file("tokenizer.json"))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=LONGEST)
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    weights = _model_file("onnx/model.onnx")
    return tokenizer.compile(), onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])


def embed_pieces(texts: Sequence[str]) -> Iterator[tuple[str, Pieces]]:
    """Each distinct text with its pieces, shortest first. A batch holds one length, so nothing is padded."""
    tokenizer, session = _model()
    distinct = list(dict.fromkeys(texts))
    # A user's "[SEP]" is text, and a lone surrogate cannot cross into the tokenizer.
    plain = [text.encode("utf-8", "replace").decode() for text in distinct]
    encodings = tokenizer.encode_batch(plain, encode_special_tokens=True)
    rows = sorted(zip(distinct, (each.ids for each in encodings), strict=True), key=lambda row: len(row[1]))
    for length, group in groupby(rows, key=lambda row: len(row[1])):
        alike, step = list(group), _PIECES_AT_ONCE // length
        for first in range(0, len(alike), step):
            batch = alike[first : first + step]
            ids = np.array([numbers for _, numbers in batch], dtype=np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            for (text, numbers), vectors in zip(batch, session.run(None, feed)[0], strict=True):
                yield text, Pieces(tokenizer.decode_tokens(numbers), vectors)


def unit_rows(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths


def embed(texts: Sequence[str]) -> Vectors:
    """One unit-length row a text: the mean of its pieces' vectors. Each distinct text is embedded once."""
    embedded = track(embed_pieces(texts), "Embedding", len(set(texts)))
    means = {text: pieces.vectors.mean(axis=0) for text, pieces in embedded}
    return unit_rows(np.array([means[text] for text in texts], dtype=np.float32).reshape(-1, DIMENSIONS))
