"""Stems and stop words: what each distinct word is compared as.

Porter's (1980) stemmer is here in two variants, both with step 2 of his later reference version. In
ROUGE-1.5.5's, step 4 is three passes in a row, where the standard makes one: "environmental" loses both "al"
and "ment". rouge-score uses NLTK's, whose departures are marked below.
"""

from collections.abc import Callable
from functools import cache
from importlib.resources import files

import Stemmer

from tidings.errors import UsageError

_SHORTEST_STEMMED = 4
_ENGLISH = (False, True, "porter", "nltk")
_SHAPES = dict.fromkeys(range(256), "c") | dict.fromkeys(b"aeiou", "v") | {ord("y"): "y"}


def _rules(listed: str) -> dict[str, str]:
    return dict(rule.split(">") for rule in listed.split())


def _steps(*steps: tuple[int, str]) -> list[tuple[int, tuple[str, ...], dict[str, str]]]:
    """A step replaces the longest of its suffixes, if what stays has at least the measure `least`."""
    return [(least, tuple(sorted(_rules(rules), key=len)[::-1]), _rules(rules)) for least, rules in steps]


_SECOND = """ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e ousli>ous
    ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive
    biliti>ble logi>log"""
_THIRD = "icate>ic ative> alize>al iciti>ic ical>ic ful> ness>"
_FOURTH = "al> ance> ence> er> ic> able> ible> ant> ement> ou> ism> ate> iti> ous> ive> ize>"
_ENT = "ent> sion>s tion>t"
_ROUGE_STEPS = _steps((1, _SECOND), (1, _THIRD), (2, _FOURTH), (2, "ment>"), (2, _ENT))
_NLTK_STEPS = _steps((1, "alli>al"), (1, f"{_SECOND} fulli>ful"), (1, _THIRD), (2, f"{_FOURTH} ment> {_ENT}"))
_NLTK_IRREGULAR = _rules("""skies>sky dying>die lying>lie tying>tie news>news innings>inning inning>inning
    outings>outing outing>outing cannings>canning canning>canning howe>howe proceed>proceed exceed>exceed
    succeed>succeed""")


def _shape(word: str) -> str:
    """A c for each consonant and a v for each vowel. A y is a vowel after a consonant."""
    shape = word.translate(_SHAPES)
    if "y" not in shape:
        return shape
    letters = ["v"]
    for letter in shape:
        letters.append(letter if letter != "y" else "v" if letters[-1] == "c" else "c")
    return "".join(letters[1:])


def _measure(word: str) -> int:
    """Porter's m: how often a consonant follows a vowel."""
    return _shape(word).count("vc")


def _ends_short(word: str, nltk: bool) -> bool:
    shape = _shape(word)
    return (shape.endswith("cvc") and word[-1] not in "wxy") or (nltk and shape == "vc")


def _without_verb_ending(word: str, nltk: bool) -> str:
    """Step 1b, for a word that ends in ed or ing."""
    if nltk and word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    rest = word[:-2] if word.endswith("ed") else word[:-3]
    shape = _shape(rest)
    if "v" not in shape:
        return word
    if rest.endswith(rest[-1] * 2) and shape[-1] == "c" and rest[-1] not in ("lsz" if nltk else "lszy"):
        return rest[:-1]
    needs_e = rest.endswith(("at", "bl", "iz")) or (shape.count("vc") == 1 and _ends_short(rest, nltk))
    return rest + "e" * needs_e


def porter_stem(word: str, nltk: bool = False) -> str:
    """The stem of a word of three or more lower-case letters. Any other character is a consonant."""
    if nltk and word in _NLTK_IRREGULAR:
        return _NLTK_IRREGULAR[word]
    if word.endswith("s") and not word.endswith("ss"):
        keeps_e = not word.endswith(("sses", "ies")) or (nltk and len(word) == 4 and word != "sses")
        word = word[:-1] if keeps_e else word[:-2]
    if word.endswith(("ed", "ing")):
        word = _without_verb_ending(word, nltk)
    if word.endswith("y"):
        shape = _shape(word[:-1])
        if (len(shape) > 1 and shape[-1] == "c") if nltk else "v" in shape:
            word = word[:-1] + "i"
    for least, suffixes, replacements in _NLTK_STEPS if nltk else _ROUGE_STEPS:
        if word.endswith(suffixes):
            suffix = next(filter(word.endswith, suffixes))
            # The s or t before "ion" counts toward the measure, and for NLTK the l of "logi" does.
            counted = suffix in ("sion", "tion") or (nltk and suffix == "logi")
            if _measure(word[: len(word) - len(suffix) + counted]) >= least:
                word = word.removesuffix(suffix) + replacements[suffix]
    if word.endswith("e") and _measure(word[:-1]) > (1 if _ends_short(word[:-1], nltk) else 0):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word[:-1] if nltk else word) > 1 else word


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
