"""The span of a post that is worth quoting: without its addressees, and what is tacked on its end."""

import math
import re

import polars as pl

from tidings.text.cleaning import TITLES
from tidings.text.languages import stop_words

_FEWEST_WORDS = 4
# A mention that is the sentence's subject or its speaker stays: "@Police say", "@Police: stay in".
_ADDRESSEES = re.compile(r"(?:\.? ?@\w+,? )+(?=(?:[A-Z][a-z']*|\d[\d,.]*) [a-z\d#])|[-–—:|•>. ]+(?=[A-Z#])")
_TAG = re.compile(r"[#@]\w+[.,]?$")
_CREDIT = re.compile(r"[(\[]?(?:via|cc|h/t|v/|by):?$", re.IGNORECASE)
_LAST_CREDIT = re.compile(r"[ ,]+[(\[](?:via|cc|h/t):? @\w+[)\]]$", re.IGNORECASE)
_TELLING_TAG = re.compile(
    r"#(?:\d+|not|fake\w*|false|hoax|rumou?r\w*|debunk\w*|untrue|satire|joke|sarcasm)\W*$", re.I
)
_POINTER = re.compile(
    r"(?<=[.!?]) (?:(?:read|see|learn|find out|for|click|get) )?(?:the )?(?:more|full|latest|live)? ?"
    r"(?:info(?:rmation)?|details|story|updates?|more|here|latest|link|video|photos?|pics?|map)"
    r"(?: (?:here|at|on))?\W*$",
    re.IGNORECASE,
)
_TRAILS_OFF = re.compile(r"(?:…|\.\.\.+)\]?$")
_CLAUSE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\.\w)[.!?][\"”’]?(?= [A-Z\"“#\d])|:(?= [A-Z\"“(\[])| [-–—|](?= [A-Z])"
)
_ABBREVIATED = re.compile(rf"\b(?:{TITLES}|St|Mt|Ft|No|Hwy|Dept|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)$")
_DANGLING = " :-–—|,;>=»→(/"
# What makes a quote a poor one, where another says the same.
_BLEMISHES = {
    r"(?:…|\.\.\.)$": 0.4,  # it trails off
    r'(?:^|\W)[RM]T\W|["“]@': 0.4,  # it holds someone else's words
    r"^[.]?@\w+ [^:]": 0.7,  # it speaks to one person
    r"(?:[#@].*){4}": 0.7,  # it is full of tags
    r"[!?]{2}|(?:[A-Z]{3,}\W+){5}": 0.7,  # it shouts
    r"(?:\p{Extended_Pictographic}.*){2}": 0.7,
}


def trimmed(text: str) -> tuple[int, int]:
    """The start and end of the span. It is the whole text where little would be left."""
    end = len(_without_tail(text))
    start = opening.end() if (opening := _ADDRESSEES.match(text, 0, end)) else 0
    return (start, end) if text.count(" ", start, end) + 1 >= _FEWEST_WORDS else (0, len(text))


def before_fragment(text: str) -> int:
    """Where the whole clauses end, in a text that trails off as "Headline: the story be..." does."""
    if not _TRAILS_OFF.search(text):
        return len(text)
    ends = [each for each in _CLAUSE_END.finditer(text) if not _ABBREVIATED.search(text, 0, each.start())]
    # After a headline's colon come a dateline and the like, so the first colon ends it.
    whole = [each for each in ends if text.count(" ", 0, each.start()) >= _FEWEST_WORDS]
    stops = [each.end() for each in whole if each[0][0] in ".!?"]
    return stops[-1] if stops else whole[0].start() if whole else len(text)


def polish(quote: pl.Expr) -> pl.Expr:
    """1 for a clean quote, and less for each blemish."""
    factors = (
        pl.when(quote.str.contains(fault)).then(factor).otherwise(1.0) for fault, factor in _BLEMISHES.items()
    )
    return math.prod(factors, start=pl.lit(1.0))


def _without_tail(text: str) -> str:
    words = _LAST_CREDIT.sub("", text).split(" ")
    end = len(words)
    while end > 1 and not _TELLING_TAG.match(word := words[end - 1]):
        credited = end < len(words) and words[end].startswith("@") and _CREDIT.match(word) and word != "by"
        if not (_TAG.match(word) or credited or (not any(map(str.isalnum, word)) and word not in "%?✅❌")):
            break
        end -= 1
    # With no mark before them, the first tags may be the sentence's last words: "quake hits #Tarn".
    if end < len(words) and words[end - 1][-1:] not in '.!?…"”)' and words[end].startswith(("#", "@")):
        needed = 2 if words[end - 1].lower() in stop_words("en") or len(words[end - 1]) <= 3 else 1
        while needed and end < len(words) and words[end].startswith(("#", "@")):
            needed -= not words[end].endswith(",")
            needed *= not words[end].endswith(".")
            end += 1
    return _POINTER.sub("", " ".join(words[:end])).rstrip(_DANGLING)
