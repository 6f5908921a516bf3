"""The reader's words and their vectors. Names and places are left out, so that it cannot learn events."""

import re
from collections import Counter, defaultdict

import numpy as np
import wordfreq
from teacher import MULTILINGUAL, MiniLM, principal, vocabulary

from tidings.facts.tokens import SPECIAL
from tidings.facts.words import plain

COMMONEST = {"en": 24_000, "es": 11_000, "pt": 11_000, "fr": 11_000, "it": 11_000, "de": 6000, "fil": 1500}
DIMENSIONS = 160
_WIDESPREAD = 12  # a capitalised word that so many events use, such as Monday, is no event's own
_WORD = re.compile(r"[^\W\d_]+(?:'(?:t|re|ve|ll|m))?")


def find_names(corpus):
    """Plain words that are mostly written with a capital, and those that the corpus shows are not names."""
    capitals, lower, events = Counter(), Counter(), defaultdict(Counter)
    for text, event in corpus.iter_rows():
        words = re.findall(r"(?<![#@\w])[^\W\d_]+", text)
        titled = sum(word[0].isupper() for word in words) > 0.6 * len(words)
        for word in words[1:] * (not titled):
            (capitals if word[0].isupper() else lower)[plain(word)] += 1
            events[plain(word)][event] += 1
    pieces = {piece[1:] for piece in vocabulary(MULTILINGUAL) if piece.startswith("▁")}
    names = {plain(piece) for piece in pieces if piece.istitle() and piece.lower() not in pieces}
    names |= {word for word, count in capitals.items() if count >= 2 and count > 4 * lower[word]}
    common = {word for word, count in lower.items() if count >= 3 and 3 * count > capitals[word]}
    spread = {word: 1 - max(seen.values()) / seen.total() for word, seen in events.items()}
    widespread = {word for word, seen in events.items() if len(seen) >= _WIDESPREAD and spread[word] > 0.7}
    return names - common - widespread, {word for word in common | widespread if len(events[word]) >= 3}


def build(corpus, invented):
    """The words, a vector for each, and ten times its Zipf frequency in each language."""
    names, used = find_names(corpus)
    own = {word for text in invented for word in _WORD.findall(text) if word.islower()}
    names -= set(map(plain, own))
    spelled = {}
    for language, count in COMMONEST.items():
        for word in wordfreq.top_n_list(language, count):
            # German writes its nouns with a capital, and a name is common in every language.
            is_noun = (
                language == "de"
                and wordfreq.zipf_frequency(word, "de") > wordfreq.zipf_frequency(word, "en") + 1.5
            )
            if _WORD.fullmatch(word) and plain(word).isascii() and (is_noun or plain(word) not in names):
                spelled.setdefault(plain(word), word)
    for word in sorted(used | own):
        if plain(word).isascii():
            spelled.setdefault(plain(word), word)
    for mark in SPECIAL:
        spelled.pop(mark, None)
    vectors = principal(MiniLM(MULTILINGUAL).embed(spelled.values()), DIMENSIONS)
    vectors = np.pad(np.round(vectors * 400).clip(-127, 127), ((len(SPECIAL), 0), (0, 0))).astype(np.int8)
    words = [*SPECIAL, *spelled]
    rows = {word: row for row, word in enumerate(words)}
    zipf = np.zeros((len(words), len(COMMONEST)), dtype=np.uint8)
    for column, language in enumerate(COMMONEST):
        for word in reversed(wordfreq.top_n_list(language, 60_000)):
            if (row := rows.get(plain(word), 0)) >= len(SPECIAL):
                zipf[row, column] = round(10 * wordfreq.zipf_frequency(word, language))
    return {
        "words": np.array(words),
        "vectors": vectors,
        "zipf": zipf,
        "languages": np.array(list(COMMONEST)),
    }


def without_names(texts, names):
    def word(match):
        return "" if match[0][0] == "@" or plain(match[0].lstrip("#")) in names else match[0].lstrip("#")

    return [re.sub(r"[@#]?\w+", word, text) for text in texts]


def masked(texts, names):
    """With each name and mention hidden from the teacher, as it is from the reader."""

    def word(match):
        if match[0][0] == "@":
            return "@user"
        parts = (
            re.findall(r"#|[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z]+", match[0]) if match[0][0] == "#" else [match[0]]
        )
        return " ".join("[UNK]" if plain(part) in names else part for part in parts)

    return [re.sub(r"[@#]?\w+", word, text) for text in texts]
