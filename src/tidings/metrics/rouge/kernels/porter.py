"""Porter's (1980) stemmer, as ROUGE has it.

Step 2 is that of Porter's later reference version (bli, logi). Step 4 is three passes in a row, where the
standard makes one: "environmental" loses both "al" and "ment".

A word is ASCII, with eight zero bytes before it and eight spare ones after.
"""

from typing import Any

import numpy as np

from tidings.metrics.rouge.kernels.machine import (
    Bytes,
    kernel,
    load_word,
    store_word,
)


def _packed(letters: str) -> int:
    return int.from_bytes(letters.encode(), "little")


def _letters(letters: str) -> int:
    return sum(1 << ord(letter) - ord("a") for letter in letters)


# Each pass replaces its longest matching suffix, if what stays has at least this measure.
_PASSES = (
    (0, "sses>ss ies>i ss>ss s>"),
    (
        1,
        "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e ousli>ous "
        "ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive "
        "biliti>ble logi>log",
    ),
    (1, "icate>ic ative> alize>al iciti>ic ical>ic ful> ness>"),
    (2, "al> ance> ence> er> ic> able> ible> ant> ement> ou> ism> ate> iti> ous> ive> ize>"),
    (2, "ment>"),
    (2, "ent> sion>s tion>t"),
)


def _rule_table() -> tuple[Any, Any]:
    """The rules, and where those of each pass and last letter begin."""
    rows: list[tuple[int, ...]] = []
    starts = []
    for least, rules in _PASSES:
        pairs = sorted((rule.split(">") for rule in rules.split()), key=lambda pair: -len(pair[0]))
        for last in range(128):
            starts.append(len(rows))
            for old, new in (pair for pair in pairs if ord(pair[0][-1]) == last):
                unmeasured = len("ion") if old in ("sion", "tion") else len(old)
                rows.append((_packed(old), len(old), _packed(new), len(new), unmeasured, least))
    return np.array(rows, dtype=np.int64), np.array([*starts, len(rows)], dtype=np.int16)


_RULES, _RULE_STARTS = _rule_table()
_PASS_COUNT = len(_PASSES)
_VOWELS, _NOT_SHORT, _STAY_DOUBLE = _letters("aeiou"), _letters("wxy"), _letters("aeiouylsz")
_EED, _ED, _ING, _AT, _BL, _IZ, _LL = map(_packed, ("eed", "ed", "ing", "at", "bl", "iz", "ll"))
_A, _E, _I, _Y = b"aeiy"


@kernel
def _among(letter: int, letters: int) -> bool:
    return letter >= _A and letters >> (letter - _A) & 1 == 1


@kernel
def _tail(word: Bytes, length: int, size: int) -> int:
    return int(load_word(word, length - 8) >> (64 - 8 * size))


@kernel
def _shape(word: Bytes, length: int) -> tuple[int, bool, bool]:
    """Porter's measure m; whether there is a vowel; and whether the end is a short syllable (his *o)."""
    measure = recent = 0
    has_vowel = vowel = False
    for position in range(length):
        follows_vowel = vowel
        vowel = _among(word[position], _VOWELS) | ((word[position] == _Y) & (position > 0) & (not vowel))
        measure += follows_vowel & (not vowel)
        has_vowel |= vowel
        recent = (recent << 1 | vowel) & 0b111
    return measure, has_vowel, length > 2 and recent == 0b010 and not _among(word[length - 1], _NOT_SHORT)


@kernel
def _replace_suffix(word: Bytes, length: int, step: int) -> int:
    group = step * 128 + word[length - 1]
    for rule in range(_RULE_STARTS[group], _RULE_STARTS[group + 1]):
        stays = length - _RULES[rule, 1]
        if _tail(word, length, _RULES[rule, 1]) == _RULES[rule, 0]:
            if _RULES[rule, 5] and _shape(word, length - _RULES[rule, 4])[0] < _RULES[rule, 5]:
                return length
            store_word(word, stays, np.uint64(_RULES[rule, 2]))
            return int(stays + _RULES[rule, 3])
    return length


@kernel
def _strip_verb_ending(word: Bytes, length: int) -> int:
    """Step 1b."""
    if _tail(word, length, 3) == _EED:
        return length - (_shape(word, length - 3)[0] > 0)
    stays = length - 2 * (_tail(word, length, 2) == _ED) - 3 * (_tail(word, length, 3) == _ING)
    if stays == length:
        return length
    measure, has_vowel, short = _shape(word, stays)
    if not has_vowel:
        return length
    if word[stays - 1] == word[stays - 2] and not _among(word[stays - 1], _STAY_DOUBLE):
        return stays - 1
    ending = _tail(word, stays, 2)
    word[stays] = _E
    return int(stays + ((ending == _AT) | (ending == _BL) | (ending == _IZ) | (measure == 1 and short)))


@kernel
def porter_stem(word: Bytes, length: int) -> int:
    """Stem a word of three or more letters in place, and give its new length."""
    for step in range(_PASS_COUNT):
        length = _replace_suffix(word, length, step)
        if step == 0:
            length = _strip_verb_ending(word, length)
            if word[length - 1] == _Y and _shape(word, length - 1)[1]:
                word[length - 1] = _I
    if word[length - 1] == _E:
        measure, _, short = _shape(word, length - 1)
        length -= measure > 1 or (measure == 1 and not short)
    return int(length - (_tail(word, length, 2) == _LL and _shape(word, length)[0] > 1))
