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

from tidings.facts.call import pleads
from tidings.facts.claims import claims_of, token_values
from tidings.facts.heads import FLAGS, KINDS, NOISES, NUMBER_HEADS
from tidings.facts.lexicon import Lexicon
from tidings.facts.network import Vectors, Weights, encode, linear, sigmoid, softmax
from tidings.facts.opposites import sides_of
from tidings.facts.statements import Statements
from tidings.facts.terms import terms_of
from tidings.facts.tokens import Tokens, tokenize
from tidings.facts.words import word_lists
from tidings.text.cleaning import word_cost
from tidings.text.index import Integers, Mask
from tidings.text.trimming import before_fragment, polish, trimmed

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
        starts, ends, shortened = _spans(texts)
        # What trails off is quoted without its fragment, so that is judged apart. Its claims still count.
        judged = np.arange(len(texts))
        judged[shortened] = len(texts) + np.arange(len(shortened))
        tokens = tokenize([*texts, *(texts[row][: ends[row]] for row in shortened)], self.lexicon.rows)
        languages = self.lexicon.language_of(tokens)
        readable = (tokens.texts < len(texts)) & (languages[tokens.texts] >= 0)
        numbers: Integers = np.flatnonzero(~np.isnan(token_values(tokens)) & readable)
        pooled, in_context = encode(self.weights, tokens, numbers)
        numbers, chances = self._read_numbers(tokens, numbers, in_context)
        claims = claims_of(texts, tokens, numbers, chances, (languages == 0).tolist())
        terms = terms_of(tokens, self.lexicon, languages).take(np.arange(len(texts)))

        pooled, languages = pooled[judged], languages[: len(texts)]
        table = pl.DataFrame({"text": texts}, {"text": pl.String})
        grades, kinds, flags = (_chances(self.weights, name, pooled) for name in ("grade", "kind", "flags"))
        asks = self._are_questions(texts, tokens)
        grades[asks], flags[asks, FLAGS.index("question")] = (1, 0, 0, 0), 1
        quotes = pl.lit(pl.Series([text[a:b] for text, a, b in zip(texts, starts, ends, strict=True)]))
        columns = {
            "start": starts,
            "end": ends,
            "language": languages,
            **table.select(
                words=word_cost(quotes),
                polish=polish(quotes),
                cries=pl.col("text").str.contains_any(word_lists()["calls"]["cries"]),
                **{name: quotes.str.contains(cue) for name, cue in word_lists()["cues"].items()},
            ).to_dict(),
            "pleads": list(map(pleads, texts, flags[:, FLAGS.index("call")].tolist())),
            "printable": 1 - grades[:, 0],
            "useful": grades[:, 2] + grades[:, 3],
            "vital": grades[:, 3],
            **{noise: kinds[:, len(KINDS) + NOISES.index(noise)] for noise in ("bot", "sympathy")},
            **dict(zip(FLAGS, flags.T, strict=True)),
        }
        news = kinds[:, : len(KINDS)] + np.float32(1e-6)
        meanings = linear(self.weights, "heads.meaning", pooled)
        meanings = (meanings / np.linalg.norm(meanings, axis=1, keepdims=True)).round(_DECIMALS)
        # Likeness is half by meaning and half by terms; in an unknown language, by terms alone.
        share = np.sqrt(0.5 * (languages >= 0), dtype=np.float32)[:, None]
        centroids = terms.within(starts, ends).centroids()
        return Statements(
            table["text"],
            {name: np.asarray(column, dtype=np.float64) for name, column in columns.items()},
            kinds=news / news.sum(axis=1, keepdims=True),
            meanings=meanings,
            vectors=np.hstack([meanings * share, centroids * np.sqrt(1 - share**2)]),
            claims=claims,
            terms=terms,
            sides=sides_of(tokens)[judged],
        )

    def _are_questions(self, texts: Sequence[str], tokens: Tokens) -> Mask:
        """A lone sentence that opens with "is" or "did" is a question, with or without its mark."""
        openers = [self.lexicon.rows[word] for word in word_lists()["meaning"]["asking"].split()]
        is_lone = np.array([not _SECOND_SENTENCE.search(text) for text in texts])
        return np.asarray(np.isin(tokens.words[tokens.offsets[: len(texts)]], openers) & is_lone)

    def _read_numbers(
        self, tokens: Tokens, numbers: Integers, in_context: Vectors
    ) -> tuple[Integers, dict[str, Vectors]]:
        """The numbers that may give a measure. A second network reads each again, knowing which is meant."""
        first = _number_chances(self.weights, in_context)
        likely = first["measure"][:, -1] < _NO_MEASURE
        weights = {**self.weights}
        weights |= {
            name.removeprefix("numbers."): each for name, each in weights.items() if "numbers." in name
        }
        second = _number_chances(weights, encode(weights, *tokens.around(numbers[likely]))[1])
        return numbers[likely], {
            name: ((first[name][likely] + 2 * second[name]) / 3).round(_DECIMALS) for name in first
        }


def _spans(texts: Sequence[str]) -> tuple[Integers, Integers, list[int]]:
    """The start and end of each text's quote, and the texts that lose a closing fragment."""
    starts, ends = np.array([trimmed(text) for text in texts]).T
    whole = starts + [before_fragment(text[a:b]) for text, a, b in zip(texts, starts, ends, strict=True)]
    return starts, whole, np.flatnonzero(whole < ends).tolist()


def _chances(weights: Weights, head: str, hidden: Vectors) -> Vectors:
    squash = sigmoid if head == "flags" else softmax
    return squash(linear(weights, f"heads.{head}", hidden)).round(_DECIMALS)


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
    header = json.loads(arrays["header"].tobytes())
    if tuple(header["heads"]["measure"]) != NUMBER_HEADS["measure"]:
        raise RuntimeError(
            f"{path} knows other measures than `heads.MEASURES`. Rebuild it: see docs/reader.md."
        )
    return Reader(weights, header)


def shipped() -> Reader:
    return load(SHIPPED)
