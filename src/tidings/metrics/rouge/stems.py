"""Stems and stop words: what each distinct word is compared as."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files

import Stemmer

from tidings.errors import UsageError
from tidings.metrics.rouge.porter import porter_stem

_SHORTEST_STEMMED = 4
_ENGLISH = (False, True, "porter", "nltk")


@cache
def _word_list(name: str) -> dict[str, str]:
    """Each line's first word, with its last."""
    lines = (files("tidings.metrics.rouge") / "data" / name).read_text(encoding="utf-8").splitlines()
    return {line.split()[0]: line.split()[-1] for line in lines if not line.startswith("#")}


def english_stem(word: str, stem: bool | str) -> str:
    """With `stem=True`, an irregular form's lemma is final."""
    if stem and not isinstance(stem, str) and (lemma := _word_list("exceptions.txt").get(word)):
        return lemma
    return porter_stem(word, nltk=stem == "nltk") if len(word) > 2 else word


def stemmer(stem: bool | str, stopwords: bool) -> Callable[[str], str]:
    """A function from a word to its stem, or to "" for a stop word. Two threads may not use it at once."""
    if stem in _ENGLISH:
        stopped = _word_list("stop_words.txt") if stopwords else {}

        def english(word: str) -> str:
            is_stemmed = stem and len(word) >= _SHORTEST_STEMMED and word.isascii()
            return "" if word in stopped else english_stem(word, stem) if is_stemmed else word

        return english
    try:
        snowball = Stemmer.Stemmer(str(stem).lower(), 0)
    except (KeyError, UnicodeError):
        languages = ", ".join(name for name in Stemmer.algorithms() if name != "porter")
        raise UsageError(f'stem must be True, False, "porter", "nltk" or one of: {languages}.') from None
    if stopwords:
        raise UsageError("The stop words are English. Leave them out when you stem another language.")
    return lambda word: snowball.stemWord(word) or word
