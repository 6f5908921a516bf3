"""ROUGE's tokens: as ids for the kernels, and as words for other metrics and for seeing what is compared."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from tidings.errors import InputError, UsageError, unknown
from tidings.metrics.rouge.characters import characters
from tidings.metrics.rouge.kernels import words as kernels
from tidings.metrics.rouge.stems import stemmer
from tidings.metrics.rouge.vocabulary import vocabulary
from tidings.metrics.values import Tokens

MOST_CHARACTERS = 100_000_000  # at once, which keeps places and ids within the kernels' 32 bits
_MODES = ("unicode", "ascii", "whitespace")


class TokenIds(NamedTuple):
    """Line k is `ids[lines[k] : lines[k + 1]]`. Text t has the lines from `texts[t]` to `texts[t + 1]`."""

    ids: NDArray[np.uint32]
    lines: NDArray[np.int64]
    texts: NDArray[np.int64]
    size: int  # every id is below this
    dropped: NDArray[np.int64]  # for each text, the letters that ASCII tokens left out
    utf8: bytes = b""  # the texts, if the kernels split them
    words: Sequence[Any] = ()  # by id, unless there were groups

    @classmethod
    def of(cls, texts: Sequence[Sequence[Sequence[Hashable]]]) -> "TokenIds":
        """From each text's lines of tokens."""
        lines, known = list(chain.from_iterable(texts)), dict[Hashable, int]()
        ids = np.array([known.setdefault(token, len(known)) for line in lines for token in line], np.uint32)
        line_starts, text_starts = (np.array([0, *accumulate(map(len, parts))]) for parts in (lines, texts))
        return cls(
            ids, line_starts, text_starts, len(known), np.zeros(len(texts), np.int64), b"", list(known)
        )


def check_tokens(tokens: Tokens, stem: bool | str, stopwords: bool) -> None:
    if not callable(tokens) and tokens not in _MODES:
        raise unknown("kind of tokens", str(tokens), _MODES)
    if (callable(tokens) or tokens == "whitespace") and (stem or stopwords):
        raise UsageError(
            "Whitespace tokens and your own are compared as written. Leave out stemming and stop words."
        )
    stemmer(stem, stopwords)


def _own_tokens(tokenizer: Callable[[str], Any], line: str) -> list[str]:
    try:
        found = tokenizer(line) if line.strip() else ()
        if isinstance(found, str | Mapping):
            raise TypeError(f"it returned a {type(found).__name__}")
        return list(filter(str.strip, map(str, found)))
    except Exception as error:
        raise UsageError(
            f"The tokenizer failed on {line[:40]!r} ({type(error).__name__}: {error}). "
            "It must return a list of tokens."
        ) from error


def _encoded(texts: Sequence[str]) -> bytes:
    """UTF-8, with a byte that it never holds after each text. A lone surrogate becomes a question mark."""
    if all(map(str.isascii, texts)):  # then one call does for all
        return "\xff".join([*texts, "\0" * kernels.BLOCK]).encode("latin-1")
    try:
        parts = list(map(str.encode, texts))
    except UnicodeEncodeError:
        parts = [text.encode(errors="replace") for text in texts]
    return b"\xff".join([*parts, bytes(kernels.BLOCK)])


def token_ids(
    texts: list[str],
    tokens: Tokens,
    stem: bool | str,
    stopwords: bool,
    groups: NDArray[np.int64] | None = None,
) -> TokenIds:
    """`groups` lists where runs of texts start, and their end. With it, ids only compare within a run."""
    if callable(tokens):
        found = {
            text: [_own_tokens(tokens, line) for line in text.split("\n")] for text in dict.fromkeys(texts)
        }
        return TokenIds.of([found[text] for text in texts])
    table, utf8 = characters(tokens), _encoded(texts)
    given = np.frombuffer(utf8, np.uint8), len(texts), tokens == "whitespace", table.kinds, table.forms
    folded, noted, unknown_points = kernels.fold(*given)
    while len(unknown_points):
        table.describe(np.unique(unknown_points).tolist())
        folded, noted, unknown_points = kernels.fold(*given)
    if tokens == "unicode" and np.count_nonzero(noted):
        # Composing letters and accents costs as much as scoring, so only texts with marks are looked at.
        composed = [
            normalize("NFC", text) if marks else text
            for text, marks in zip(texts, noted.tolist(), strict=True)
        ]
        if composed != texts:
            return token_ids(composed, tokens, stem, stopwords, groups)
        noted[:] = 0
    edges, lines, firsts = kernels.find_words(folded, len(texts))
    if groups is not None and not (stem or stopwords):
        ids, size = kernels.identify(folded.view(np.uint64), edges, lines[firsts[groups]])
        return TokenIds(ids, lines, firsts, size, noted, utf8)
    ids, stems = vocabulary(stem, stopwords).identify(folded, edges, lines)
    if groups is not None and 4 * len(ids) < len(stems):  # each measure clears an array as long as the bound
        return TokenIds(ids, lines, firsts, kernels.renumber(ids), noted, utf8)
    return TokenIds(ids, lines, firsts, len(stems), noted, utf8, stems)


def tokenize(
    texts: Iterable[str], stem: bool | str = False, stopwords: bool = False, tokens: Tokens = "unicode"
) -> list[list[str]]:
    """The tokens of each text, exactly as `score` compares them."""
    if isinstance(texts, str):
        raise InputError("tokenize takes a list of texts. For one text, pass [text].")
    check_tokens(tokens, stem, stopwords)
    if sum(map(len, texts := list(texts))) > MOST_CHARACTERS:
        if len(texts) == 1:
            raise InputError(f"A text is longer than {MOST_CHARACTERS:,} characters. Split it.")
        return [tokenize([text], stem, stopwords, tokens)[0] for text in texts]
    found = token_ids(texts, tokens, stem, stopwords)
    words = list(map(found.words.__getitem__, found.ids.tolist()))
    return [words[start:end] for start, end in pairwise(found.lines[found.texts].tolist())]
