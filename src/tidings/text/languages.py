"""Stop words and stems, and which language a text is in."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

import Stemmer

# The usual English lists hold "fire", "help", "open" and the numbers, which here are the news.
_ENGLISH_STOP_WORDS = frozenset(
    """a about above across after again against all along already also although am amid among an and another
    any are around as at be because been before being below between both but by can could did do does doing
    during each either else even ever every few for from further had has have having he her here hers herself
    him himself his how however i if in into is it its itself just let may me might more most mr mrs ms much
    must my myself of off on once only onto or other others our ours ourselves out over own per rt said same
    say says shall she should since so some such than that the their theirs them themselves then there these
    they this those though through thus to too toward towards u under until up upon ur us very via was we were
    what when where whether which while who whom whose why will with within would yet you your yours yourself
    i'm i've i'll i'd you're you've you'll we're we've we'll they're they've they'll s""".split()  # noqa: SIM905
)
_COMMON_WORDS = 300
_ENOUGH_ENGLISH = 0.3
_ENOUGH_STOP_WORDS = 0.08
UNKNOWN = "und"


@cache
def stop_words(language: str) -> frozenset[str]:
    """The function words of a language; none where it is not known."""
    if language == "en":
        return _ENGLISH_STOP_WORDS
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(language))


def stems(words: list[str], language: str) -> list[str]:
    """Snowball stems, or the words themselves where Snowball lacks the language."""
    try:
        stemmer = Stemmer.Stemmer(language, 0)
    except KeyError:
        return words
    return list(stemmer.stemWords(words))


def guess_language(word_counts: Mapping[str, int]) -> str:
    """The language whose stop words make up most of these lower-cased words."""
    ranked = Counter(word_counts).most_common(_COMMON_WORDS)
    # Single letters and digits are on many lists, and say nothing.
    common = [(word, count) for word, count in ranked if not word.isascii() or word[1:].isalpha()]
    total = sum(count for _, count in common) or 1

    def share(language: str) -> float:
        known = stop_words(language)
        return sum(count for word, count in common if word in known) / total

    if share("en") >= _ENOUGH_ENGLISH:
        return "en"
    import stopwordsiso

    best = max(["en", *sorted(stopwordsiso.langs())], key=share)
    if share(best) >= _ENOUGH_STOP_WORDS:
        return str(best)
    return "en" if all(word.isascii() for word, _ in common) else UNKNOWN
