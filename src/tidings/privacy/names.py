"""People's names in any case or script, told from places and officials by the words around them."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from statistics import median

from stopwordsiso import stopwords

from tidings.facts.words import plain
from tidings.privacy.patterns import Span, compiled, has, spans

# With the vowel signs of Arabic and Indian scripts. Handles, tags and [masks] are not words.
_LETTER = r"(?:[^\W\d_\u3040-\u9fff]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0dff])"
WORD = rf"(?<![\w#@\[/'’])(?<!{_LETTER}){_LETTER}+(?:[-'’](?![sS]\b){_LETTER}+){{0,3}}+(?![\w@])"
_CUE = r"$common|$distress|$counted|$date|$relative|$title|$named|$before_name|$plea|$fate|$after_name"
_OTHER_LANGUAGES = ("ar", "fa", "he", "hi", "ko", "ru", "uk", "tr", "id")
# Frequencies are ten times the Zipf scale: "the" has 77, "water" 55 and "attic" 36.
_RARE, _FUNCTION_WORD, _FOREIGN_FUNCTION_WORD = 35, 56, 62
_HOME_ADVANTAGE = 9  # a word is more frequent in its own language by more than this; "john" is not

_INSIDE_NAME = r" +(?:(?:$particle|[A-Z]\.) +){0,2}"  # Ana de la Cruz; Ann B. Lee
_INTRODUCED = r"(?:$title\.?|$relative|$named) *[,:(-]? *"  # Mrs Lee; my aunt, Ann; name: Ann
_SOUGHT = r"$before_name *[,:-]? *"  # looking for Ann
_AGE = r" *[,،(] *\d\d?[,)s]|[,،]? +(?:(?i:aged?) \d|\d\d? ?(?:$years|$fate))"  # Ann, 81; ANN 81 TRAPPED
_FATE = r"(?:['’]s)?(?: +$auxiliary){0,3} +$fate(?! $not_fate)"  # Ann was found, but not "found guilty"
_DESCRIBED = rf"{_FATE}|[ ,:(-]*\[phone|['’]s $relative|(?:['’]s)? +$after_name"  # Ann and her kids
_PLACE_WORD = r"$place|$street|$street_if_capital|$street_first|$street_ending|$organization"
_BEFORE_PLACE = r"(?:$before_place(?: the)?|\[number\]|$street_first(?: $particle)*|$organization) +"
_IN_ADDRESS = r"(?:$street|(?=[A-Z])(?:$street_if_capital|$place)|\[number\])\.?,? *|$place "  # Rd, Mabry
_AND = r" +(?i:and|&|or|y|e|et|und) +"

# Chinese and Japanese have no spaces, so a name is the few characters beside a cue.
_CHINESE = r"(?=$chinese_surname)((?:(?!$distress|$after_name)[\u3400-\u9fff]){2,3})"
_JAPANESE = r"(?!$relative)([\u3400-\u9fff\u30a0-\u30ff]{2,8})"
_UNSPACED = (
    rf"(?:$relative|$named|$before_name)[：:，、 是叫]{{0,3}}{_CHINESE}"  # 我妈妈王秀英
    rf"|(?<!\w){_CHINESE}(?=$fate|[，, ]*(?:[男女]|\d+岁|\[phone))"  # 刘芳失联
    rf"|(?:$relative|$named)[のは：]{_JAPANESE}|{_JAPANESE}(?=さん|くん|ちゃん|様)"  # 母の佐藤花子; 田中さん
)


def sure_names(text: str) -> list[Span]:
    """Names beside words that are said only of people: "my aunt Ann", "Ann Lee has been rescued"."""
    found = [name for name, scores in _candidates(text) if _is_sure(name, scores)]
    # This rule is slow to compile, and few texts need it.
    return [*found, *spans(_UNSPACED, text, "name")] if has("[\u30a0-\u9fff]", text) else found


def likely_names(text: str) -> list[Span]:
    """What else may be a name, in a call whose numbers are masked already."""
    candidates = {name: scores for name, scores in _candidates(text) if sum(scores) > 1}
    places = set(filter(_is_place, candidates))
    found = {name for name, scores in candidates.items() if _is_likely(name, scores)} - places
    # The items of a list are of one kind: "in Mabry, Upper Tarrow"; "Ann and Bo Lee".
    for first, second in pairwise(candidates):
        between = text[first.end : second.start]
        if first in places and compiled(rf"{_AND}|, ?").fullmatch(between) and not _has_cue(second):
            places.add(second)
            found.discard(second)
        elif {first, second} & found and compiled(_AND).fullmatch(between):
            found |= {first, second}
    return [name for name in candidates if name in found]


def _candidates(text: str) -> list[tuple[Span, list[int]]]:
    """Each run of up to five words that are not everyday ones, with the words' scores."""
    language = language_of(text)
    runs: list[tuple[Span, list[int]]] = []
    for word in spans(WORD, text, "name"):
        if not (score := name_score(word.words, language)):
            continue
        name, scores = runs[-1] if runs else (word, [])
        if 0 < len(scores) < 5 and compiled(_INSIDE_NAME).fullmatch(text, name.end, word.start):
            runs[-1] = replace(name, end=word.end), [*scores, score]
        else:
            runs.append((word, [score]))
    return runs


def _is_sure(name: Span, scores: list[int]) -> bool:
    """Hill and Park are surnames too, so a title or an age outweighs them."""
    if name.is_after(_INTRODUCED):
        return not compiled(_PLACE_WORD).match(name.words)
    if name.is_before(_AGE):
        return sum(scores) > 1 and not name.is_after(_BEFORE_PLACE)
    is_full = len(scores) > 1 and max(scores) > 1 and not has(_PLACE_WORD, name.words)
    has_cue = name.is_after(_SOUGHT) or name.is_before(rf"(?= +$auxiliary){_FATE}")
    return is_full and has_cue and not _is_place(name)


def _is_likely(name: Span, scores: list[int]) -> bool:
    """A lone word needs a cue, since most are places. "The Okafors" are a family, and "30 Scots" are not."""
    if len(scores) > 1:
        return max(scores) > 1 or _has_cue(name)
    is_family = scores == [3] and name.words.endswith("s") and name.is_after(r"(?<!of )\b[Tt]he ")
    return is_family or (_has_cue(name) and not name.is_after(r"\d "))


def _is_place(name: Span) -> bool:
    """Whether it is a place, an organization or an official."""
    if name.is_after(_SOUGHT) or name.is_before(" (?i:family)"):
        return has("$organization", name.words)
    if name.is_after(_BEFORE_PLACE) or has("$organization|^$place", name.words):
        return True
    is_called_one = has(_PLACE_WORD, name.words) or name.is_before(r" +(?:$place|$street|$organization)")
    return (is_called_one or name.is_after(_IN_ADDRESS)) and not _has_cue(name)


def _has_cue(name: Span) -> bool:
    return name.is_after(_SOUGHT) or name.is_before(_DESCRIBED)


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
