"""How much a word looks like a name, judged by the reader's lexicon rather than by capitals alone."""

import re
from functools import lru_cache
from statistics import median

from stopwordsiso import stopwords

from tidings.facts.words import plain
from tidings.privacy.patterns import compiled

# With the vowel signs of Arabic and Indian scripts. Handles, tags and [masks] are not words.
_LETTER = r"(?:[^\W\d_\u3040-\u9fff]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0dff])"
WORD = rf"(?<![\w#@\[/'’])(?<!{_LETTER}){_LETTER}+(?:[-'’](?![sS]\b){_LETTER}+){{0,3}}+(?![\w@])"
_CUE = r"$common|$distress|$counted|$date|$relative|$title|$named|$before_name|$plea|$fate|$after_name"
_OTHER_LANGUAGES = ("ar", "fa", "he", "hi", "ko", "ru", "uk", "tr", "id")
# Frequencies are ten times the Zipf scale: "the" has 77, "water" 55 and "attic" 36.
_RARE, _FUNCTION_WORD, _FOREIGN_FUNCTION_WORD = 35, 56, 62
_HOME_ADVANTAGE = 9  # a word is more frequent in its own language by more than this; "john" is not


def language_of(text: str) -> str | None:
    """The lexicon's language that fits a text best, or None if few of its words are in any."""
    words = compiled(WORD).findall(text)
    known = list(filter(None, map(_frequencies, words)))
    if 3 * len(known) <= len(words):
        return None
    return max(known[0], key=lambda language: sum(word[language] for word in known))


@lru_cache(maxsize=4096)
def name_score(word: str, language: str | None) -> int:
    """0 for an everyday word, 1 for a rare or international one, 2 for an unknown one; a capital adds 1."""
    has_capital = word[0].isupper() and not word.isupper()
    if compiled("$also_name").fullmatch(word) and not word.islower():
        return 1 + has_capital
    if len(word) < 2 or compiled(_CUE).fullmatch(word):
        return 0
    if not (frequencies := _frequencies(word)):
        if language:
            return 2 + has_capital
        return 0 if word.lower() in stopwords(_OTHER_LANGUAGES) else 1 + has_capital  # all words are unknown
    own = frequencies.pop(language or "en")
    if own >= _FUNCTION_WORD or (max(frequencies.values()) >= _FOREIGN_FUNCTION_WORD and not has_capital):
        return 0
    if own < _RARE or own - median(frequencies.values()) <= _HOME_ADVANTAGE:
        return 1 + has_capital
    return int(has_capital and language != "de")  # every German noun has a capital


def _frequencies(word: str) -> dict[str, int]:
    """A word's frequency in each language. It is empty if the lexicon lacks a part of the word."""
    from tidings.facts.reader import shipped  # loaded only once a text may hold a name

    lexicon = shipped().lexicon
    parts = [plain(word)] if plain(word) in lexicon.rows else re.split("[-']", plain(word))  # l'acqua
    rows = [lexicon.rows.get(part, -1) for part in parts]
    return {} if -1 in rows else dict(zip(lexicon.languages, lexicon.zipf[rows].min(0).tolist(), strict=True))
