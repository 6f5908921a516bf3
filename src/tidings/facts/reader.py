"""The reader: a small learned model that says what each post or sentence is, and what it claims."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tidings.facts.claims import claims_of, token_values
from tidings.facts.heads import FLAGS, KINDS, NOISES, NUMBER_HEADS
from tidings.facts.lexicon import Lexicon
from tidings.facts.network import Vectors, Weights, encode, linear, sigmoid, softmax
from tidings.facts.opposites import sides_of
from tidings.facts.statements import Statements
from tidings.facts.terms import terms_of
from tidings.facts.tokens import Tokens, tokenize
from tidings.facts.words import word_lists
from tidings.text.index import Integers
from tidings.text.trimming import before_fragment, trimmed

SHIPPED = Path(__file__).with_name("reader.npz")
_SECOND_SENTENCE = re.compile(r"[.?!:] +\w")
_NO_MEASURE = 0.98
_DECIMALS = 3  # past these, a chance would depend on which texts were read together


@dataclass(frozen=True, eq=False)
class Reader:
    weights: Weights
    header: dict[str, Any]  # its `name`, the `events` that it learned from, and each part's `features`

    @cached_property
    def lexicon(self) -> Lexicon:
        words = self.weights["words"].tobytes().decode().split("\n")
        return Lexicon(words, self.weights["vectors"], self.weights["zipf"], self.header["languages"])

    def read(self, texts: Sequence[str]) -> Statements:
        """Read one or more tidied texts, each by itself."""
        spans = [trimmed(text) for text in texts]
        # What trails off is quoted without its fragment, so that is judged apart. Its claims still count.
        shortened: list[str] = []
        judged = np.arange(len(texts))
        for row, (text, (start, end)) in enumerate(zip(texts, spans, strict=True)):
            if (whole := start + before_fragment(text[start:end])) < end:
                spans[row], judged[row] = (start, whole), len(texts) + len(shortened)
                shortened.append(text[:whole])
        tokens = tokenize([*texts, *shortened], self.lexicon.rows)
        languages = self.lexicon.language_of(tokens)
        readable = (tokens.texts < len(texts)) & (languages[tokens.texts] >= 0)
        numbers: Integers = np.flatnonzero(~np.isnan(token_values(tokens)) & readable)
        pooled, in_context = encode(self.weights, tokens, numbers)
        numbers, chances = self._read_numbers(tokens, numbers, in_context)

        pooled, languages_read = pooled[judged], languages[: len(texts)]
        grades, kinds, flags = (_chances(self.weights, name, pooled) for name in ("grade", "kind", "flags"))
        openers = [self.lexicon.rows[word] for word in word_lists()["meaning"]["asking"].split()]
        asks = np.isin(tokens.words[tokens.offsets[: len(texts)]], openers)
        asks &= np.array([not _SECOND_SENTENCE.search(text) for text in texts])
        grades[asks], flags[asks, FLAGS.index("question")] = (1, 0, 0, 0), 1
        meanings = linear(self.weights, "heads.meaning", pooled)
        starts, ends = np.array(spans).T
        columns = {
            "text": pl.Series(texts, dtype=pl.String),
            "start": starts,
            "end": ends,
            "language": pl.Series([*self.lexicon.languages, None])[
                languages_read % (len(self.lexicon.languages) + 1)
            ],
            "printable": 1 - grades[:, 0],
            "useful": grades[:, 2] + grades[:, 3],
            "vital": grades[:, 3],
            **{noise: kinds[:, len(KINDS) + NOISES.index(noise)] for noise in ("bot", "sympathy")},
        }
        news = kinds[:, : len(KINDS)] + np.float32(1e-6)
        return Statements(
            pl.DataFrame(columns | dict(zip(FLAGS, flags.T, strict=True))),
            kinds=news / news.sum(axis=1, keepdims=True),
            meanings=(meanings / np.linalg.norm(meanings, axis=1, keepdims=True)).round(_DECIMALS),
            claims=claims_of(texts, tokens, numbers, chances, (languages == 0).tolist()),
            terms=terms_of(tokens, self.lexicon, languages).take(np.arange(len(texts))),
            sides=sides_of(tokens)[judged],
        )

    def _read_numbers(
        self, tokens: Tokens, numbers: Integers, in_context: Vectors
    ) -> tuple[Integers, dict[str, Vectors]]:
        """The numbers that may give a measure. A second network reads each again, knowing which is meant."""
        first = _number_chances(self.weights, in_context)
        likely = first["measure"][:, -1] < _NO_MEASURE
        weights = {
            **self.weights,
            **{
                name.removeprefix("numbers."): each
                for name, each in self.weights.items()
                if name.startswith("numbers.")
            },
        }
        second = _number_chances(weights, encode(weights, *tokens.around(numbers[likely]))[1])
        return numbers[likely], {
            name: ((first[name][likely] + 2 * second[name]) / 3).round(_DECIMALS) for name in first
        }


def _chances(weights: Weights, head: str, hidden: Vectors) -> Vectors:
    return (sigmoid if head == "flags" else softmax)(linear(weights, f"heads.{head}", hidden)).round(
        _DECIMALS
    )


def _number_chances(weights: Weights, in_context: Vectors) -> dict[str, Vectors]:
    hidden = np.maximum(linear(weights, "number", in_context), 0)
    return {name: _chances(weights, name, hidden) for name in NUMBER_HEADS}


@cache
def load(path: Path) -> Reader:
    with np.load(path, allow_pickle=False) as file:
        arrays = {name: file[name] for name in file.files}
    weights = {
        name: array.astype(np.float32) if array.dtype == np.float16 else array
        for name, array in arrays.items()
    }
    return Reader(weights, json.loads(arrays["header"].tobytes()))


def shipped() -> Reader:
    return load(SHIPPED)
