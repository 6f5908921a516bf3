"""The only changes that a quote undergoes here: links go, and white space is folded."""

import re

import polars as pl

# Trailing punctuation belongs to the sentence; an ellipsis belongs to a link that was cut short.
LINK = r"""(?i-u:https?://|\bwww\.|\bpic\.twitter\.com/)(?:[!-~]*[[!-~]--[.,;:!?)\]"'>]])?(?:…|\.\.\.)?"""
MENTION = r"(?-u:\B)@[A-Za-z0-9_]+(?:[.@][A-Za-z0-9_-]+)*"
# Scripts that are written without spaces between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED_RANGES = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # the same, for `re`

# A link takes with it the brackets around it, and at the end the mark that introduced it.
_LINK_IN_ITS_PLACE = rf"(?: ?[:|–—]| -)(?:\s*{LINK})+\s*$| ?\({LINK}\)| ?{LINK}"
# "Go to www.example.org to register". A platform's own short links, such as t.co, say nothing.
_NEEDED_LINK = r" (?:at|to|on|not|visit|use|see) (?:https?://|www\.)[A-Za-z0-9-]{2}[!-~]* [a-z]"
_ODD_SPACE = r"[\s\x1c-\x1f]{2,}|[[\s\x1c-\x1f]--[ ]]"
_UP_TO_LAST_SENTENCE_END = r"""^(.*[^.\s]{2}(?:[.!?।؟]["”’)]?\s|[。！？]))"""
# Shortened titles come before a name, so their full stop ends no sentence.
TITLES = (
    "Adm|Brig|Capt|Cdr|Cmdr|Col|Cpl|Det|Dr|Gen|Gov|Insp|Lt|Maj|Mrs?|Ms|Pfc|Prof|Pvt|Rep|Rev|Sen|Sgt|Spc|Supt"
)
_ABBREVIATION = rf"(?i-u:\b({TITLES}|st|mt|ft|dept|hwy|approx|est|no|vs|jan|feb|aug|sept?|oct|nov|dec))\."
_COMBINING = r"[\u0300-\u036f\u0653-\u0655\u0958-\u095f\u1100-\u11ff\u3099\u309a]"
_CHARACTERS_A_WORD = 2


def without_links(text: pl.Expr) -> pl.Expr:
    """The text on one line, with no link at all: what is measured."""
    return _on_one_line(text.str.replace_all(_LINK_IN_ITS_PLACE, ""))


def tidy(text: pl.Expr) -> pl.Expr:
    """The text on one line, without links, but for an address that its sentence runs through."""
    needy = pl.when(text.str.contains(_NEEDED_LINK)).then(text)  # few are, and groups are slow
    kept = needy.str.replace_all(f"({_NEEDED_LINK})|{_LINK_IN_ITS_PLACE}", "$1")
    return pl.coalesce(_on_one_line(kept), without_links(text))


def _on_one_line(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(_ODD_SPACE, " ").str.strip_chars(" ")


def folded(text: pl.Expr) -> pl.Expr:
    """The text in lower case, with accents composed, however a keyboard wrote them."""
    decomposed = pl.when(text.str.contains(_COMBINING)).then(text)  # few are, and composing is slow
    return pl.coalesce(decomposed.str.normalize("NFC"), text).str.to_lowercase()


def without_last_fragment(text: pl.Expr) -> pl.Expr:
    """The whole sentences of a tidied text that was cut short; empty where there is none."""
    whole = text.str.replace_all(_ABBREVIATION, "${1}_").str.extract(_UP_TO_LAST_SENTENCE_END)
    return text.str.head(whole.str.len_chars()).str.strip_chars(" ").fill_null("")


def word_cost(text: pl.Expr) -> pl.Expr:
    """What a tidied text takes from a budget: its words, by characters where a script has no spaces."""
    spaced = text.str.count_matches(" ", literal=True) + 1
    return (spaced + text.str.count_matches(f"[{UNSPACED}]") // _CHARACTERS_A_WORD).cast(pl.Int32)


def words_in(text: str) -> int:
    """`word_cost`, for one text."""
    return text.count(" ") + 1 + len(re.findall(f"[{UNSPACED_RANGES}]", text)) // _CHARACTERS_A_WORD
