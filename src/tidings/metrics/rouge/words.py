"""ROUGE's tokens: as ids for the kernels, and as words for other metrics and for seeing what is compared."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import pairwise, repeat
from typing import Any, NamedTuple, TypeAlias
from unicodedata import is_normalized, normalize

import numpy as np

from tidings.errors import InputError, UsageError, unknown
from tidings.metrics.rouge.characters import character_tables, describe
from tidings.metrics.rouge.kernels import Array
from tidings.metrics.rouge.kernels import words as kernels
from tidings.metrics.rouge.stems import stemmer
from tidings.metrics.rouge.vocabulary import vocabulary

Tokens: TypeAlias = str | Callable[[str], Any]  # a kind of tokens, or the user's tokenizer

MOST_CHARACTERS = 100_000_000  # at once, which keeps places and ids within the kernels' 32 bits
_MODES = ("unicode", "ascii", "whitespace")


class TokenIds(NamedTuple):
    """Line k is `ids[lines[k] : lines[k + 1]]`. Text t has the lines from `texts[t]` to `texts[t + 1]`."""

    ids: Array
    lines: Array
    texts: Array
    size: int  # every id is below this
    words: Sequence[str] = ()  # by id, where they are known
    utf8: bytes = b""  # the texts, if the kernels split them


def check_tokens(tokens: Tokens, stem: bool | str, stopwords: bool) -> None:
    if not callable(tokens) and tokens not in _MODES:
        raise unknown("kind of tokens", str(tokens), _MODES)
    if (callable(tokens) or tokens == "whitespace") and (stem or stopwords):
        raise UsageError("These tokens are compared as written. Leave out stemming and stop words.")
    stemmer(stem, stopwords)


def _own_tokens(tokenizer: Callable[[str], Any], line: str) -> list[str]:
    try:
        found = tokenizer(line) if line.strip() else ()
        if isinstance(found, str | Mapping):
            raise TypeError(f"it returned a {type(found).__name__}")
        return list(filter(str.strip, map(str, found)))
    except Exception as error:
        fault = f"failed on {line[:40]!r} ({type(error).__name__}: {error})"
        raise UsageError(f"The tokenizer {fault}. It must return a list of tokens.") from error


def _own_ids(texts: list[str], tokenizer: Callable[[str], Any]) -> TokenIds:
    split = cache(partial(_own_tokens, tokenizer))
    lines, known = [split(line) for text in texts for line in text.split("\n")], dict[str, int]()
    ids = np.array([known.setdefault(token, len(known)) for line in lines for token in line], np.uint32)
    first_lines = np.cumsum([0, *(text.count("\n") + 1 for text in texts)])
    return TokenIds(ids, np.cumsum([0, *map(len, lines)]), first_lines, len(known), list(known))


def _encoded(texts: Sequence[str]) -> bytes:
    """UTF-8, with a byte that it never holds after each text. A lone surrogate becomes a question mark."""
    if all(map(str.isascii, texts)):  # then one call does for all
        return "\xff".join([*texts, "\0" * kernels.BLOCK]).encode("latin-1")
    encoded = map(str.encode, texts, repeat("utf-8"), repeat("replace"))
    return b"\xff".join([*encoded, bytes(kernels.BLOCK)])


def token_ids(
    texts: list[str], tokens: Tokens, stem: bool | str, stopwords: bool, spell: bool = False
) -> TokenIds:
    """The texts' tokens as numbers; with `spell`, also the word that each number stands for."""
    if callable(tokens):
        return _own_ids(texts, tokens)
    utf8 = _encoded(texts)
    given = np.frombuffer(utf8, np.uint8), len(texts), tokens == "whitespace", *character_tables(tokens)
    folded, composing, new_points, edges, lines, firsts = kernels.split(*given)
    while len(new_points):
        describe(new_points, tokens)
        folded, composing, new_points, edges, lines, firsts = kernels.split(*given)
    # Composing letters with their accents costs as much as scoring, so only texts with marks are looked at.
    if loose := {row for row in composing.tolist() if not is_normalized("NFC", texts[row])}:
        composed = [normalize("NFC", text) if row in loose else text for row, text in enumerate(texts)]
        return token_ids(composed, tokens, stem, stopwords, spell)
    if not (stem or stopwords or spell):
        ids, size = kernels.identify(folded, edges)
        return TokenIds(ids, lines, firsts, size, (), utf8)
    ids, stems = vocabulary(stem, stopwords).identify(folded, edges, lines)
    if not spell and 4 * len(ids) < len(stems):  # each kernel would clear an array as long as the vocabulary
        return TokenIds(ids, lines, firsts, kernels.renumber(ids), (), utf8)
    return TokenIds(ids, lines, firsts, len(stems), stems, utf8)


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
    found = token_ids(texts, tokens, stem, stopwords, spell=True)
    words = list(map(found.words.__getitem__, found.ids.tolist()))
    return [words[start:end] for start, end in pairwise(found.lines[found.texts].tolist())]
