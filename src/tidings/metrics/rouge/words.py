"""ROUGE's tokens: as ids for the kernels, and as words for other metrics and for seeing what is compared."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import pairwise, repeat
from threading import Lock
from typing import Any, NamedTuple, TypeAlias
from unicodedata import is_normalized, normalize

import numpy as np

from tidings.errors import InputError, UsageError, unknown
from tidings.metrics.rouge.characters import character_tables, describe
from tidings.metrics.rouge.kernels import Array
from tidings.metrics.rouge.kernels import words as kernels
from tidings.metrics.rouge.stems import stemmer

Tokens: TypeAlias = str | Callable[[str], Any]  # a kind of tokens, or the user's tokenizer

MOST_CHARACTERS = 100_000_000  # at once, which keeps places and ids within the kernels' 32 bits
_SLOTS = 1 << 18
_MODES = ("unicode", "ascii", "whitespace")


class TokenIds(NamedTuple):
    """Line k is `ids[lines[k] : lines[k + 1]]`. Text t has the lines from `texts[t]` to `texts[t + 1]`."""

    ids: Array
    lines: Array
    texts: Array
    size: int  # every id is below this
    words: Sequence[str] = ()  # by id, where they are known
    utf8: bytes = b""  # the texts, if the kernels split them


class Vocabulary:
    """The words met so far with their stems' ids, so that each is stemmed once. When full, it restarts."""

    def __init__(self, stem: bool | str, stopwords: bool) -> None:
        self.stem, self.lock = stemmer(stem, stopwords), Lock()
        self._start(_SLOTS)

    def _start(self, slots: int) -> None:
        self.keys, self.used = np.zeros(slots, np.uint64), 0
        self.ids = np.full(slots, kernels.UNSEEN, np.int32)  # by slot
        self.stems: list[str] = []  # by id
        self.id_of = {"": kernels.DROPPED}

    def _id(self, word: str) -> int:
        if (stem := self.stem(word)) not in self.id_of:
            self.id_of[stem] = len(self.stems)
            self.stems.append(stem)
        return self.id_of[stem]

    def identify(self, folded: Array, edges: Array, lines: Array) -> tuple[Array, list[str]]:
        """The words' ids, and the stem of each id. Stop words are dropped, so `lines` is changed."""
        slots, size = np.empty(len(edges) - 1, np.uint32), _SLOTS
        with self.lock:
            try:
                while (used := kernels.find_slots(folded, edges, self.keys, self.used, slots)) < 0:
                    self._start(size)
                    size *= 2
                self.used = used
                for word in kernels.unseen_words(slots, self.ids):
                    self.ids[slots[word]] = self._id(str(folded[edges[word] : edges[word + 1]].data, "utf-8"))
            except BaseException:  # after Ctrl-C, no word may be left with a wrong id
                self._start(_SLOTS)
                raise
            return kernels.translate(slots, lines, self.ids), self.stems


vocabulary = cache(Vocabulary)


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
        return "\xff".join([*texts, ""]).encode("latin-1")
    encoded = map(str.encode, texts, repeat("utf-8"), repeat("replace"))
    return b"\xff".join([*encoded, b""])


def token_ids(
    texts: list[str], tokens: Tokens, stem: bool | str, stopwords: bool, spell: bool = False
) -> TokenIds:
    """The texts' tokens as numbers; with `spell`, also the word that each number stands for."""
    if callable(tokens):
        return _own_ids(texts, tokens)
    utf8 = _encoded(texts)
    # Threads that start together may each get tables of their own, so these very ones are filled in.
    kinds, forms, ascii_forms = character_tables(tokens)
    given = np.frombuffer(utf8, np.uint8), len(texts), kinds, forms, ascii_forms
    while True:
        folded, edges, lines, firsts, composing, unknown_points = kernels.split(*given)
        if not len(unknown_points):
            break
        describe(unknown_points.tolist(), tokens, kinds, forms)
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
