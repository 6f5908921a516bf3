"""Vectors of English texts and of their words, from all-MiniLM-L6-v2 (the `semantic` extra)."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from tidings.errors import require_extra
from tidings.progress import track
from tidings.text.pretrained import Pretrained, Vectors

MODEL = Pretrained(
    "Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    megabytes=90,
    folder_variable="TIDINGS_EMBEDDING_MODEL",
    digests={"onnx/model.onnx": "759c3cd2b7fe7e93", "tokenizer.json": "da0e79933b9ed517"},
)
DIMENSIONS = 384
LONGEST = 256  # word pieces; the rest of a longer text is not seen
_PIECES_AT_ONCE = 1024


def require_model(purpose: str) -> None:
    require_extra("semantic", purpose, "huggingface_hub", "onnxruntime", "tokenizers")


@cache
def _model() -> tuple[Any, Any]:
    require_model("Embedding text")
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(MODEL.file("tokenizer.json"))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=LONGEST)
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    weights = MODEL.file("onnx/model.onnx")
    return tokenizer.compile(), onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])


def _encoded(texts: Sequence[str], ends: bool) -> list[list[int]]:
    # A user's "[SEP]" is text, and a lone surrogate cannot cross into the tokenizer.
    plain = [text.encode("utf-8", "replace").decode() for text in texts]
    encodings = _model()[0].encode_batch(plain, add_special_tokens=ends, encode_special_tokens=True)
    return [encoding.ids for encoding in encodings]


def _piece_vectors(rows: list[list[int]]) -> Iterator[tuple[int, Vectors]]:
    """Each row's number and vectors. A batch holds rows of one length, so no work goes on padding."""
    order = sorted(range(len(rows)), key=lambda row: len(rows[row]))
    for length, group in groupby(order, key=lambda row: len(rows[row])):
        alike, step = list(group), _PIECES_AT_ONCE // length
        for first in range(0, len(alike), step):
            batch = alike[first : first + step]
            ids = np.array([rows[row] for row in batch], dtype=np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            yield from zip(batch, _model()[1].run(None, feed)[0], strict=True)


def _unit_rows(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.linalg.norm(vectors, axis=1, keepdims=True)
    lengths[lengths == 0] = 1
    return vectors / lengths


def embed(texts: Sequence[str]) -> Vectors:
    """One unit-length row a text: the mean of its pieces' vectors. Each distinct text is embedded once."""
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    sums = np.zeros((len(rows), DIMENSIONS), dtype=np.float32)
    for row, vectors in track(_piece_vectors(_encoded(list(rows), ends=True)), "Embedding", len(rows)):
        sums[row] = vectors.sum(axis=0)
    return _unit_rows(sums)[[rows[text] for text in texts]]


def embed_words(sentences: Sequence[Sequence[str]]) -> list[Vectors]:
    """For each sentence, a unit-length row for each of its words in context; zeros for a word not seen."""
    words = list(dict.fromkeys(word for sentence in sentences for word in sentence))
    pieces = dict(zip(words, _encoded(words, ends=False), strict=True))
    opening, closing = _encoded([""], ends=True)[0]
    inner = ([piece for word in sentence for piece in pieces[word]][: LONGEST - 2] for sentence in sentences)
    embedded = {}
    for row, vectors in _piece_vectors([[opening, *ids, closing] for ids in inner]):
        edges = np.cumsum([0, *(len(pieces[word]) for word in sentences[row])]).tolist()
        sums = [vectors[1:-1][start:end].sum(axis=0) for start, end in pairwise(edges)]
        embedded[row] = _unit_rows(np.array(sums).reshape(-1, DIMENSIONS))
    return [embedded[row] for row in range(len(sentences))]
