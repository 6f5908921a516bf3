"""Which texts are copies of each other.

Copies have the same words in the same order. Case, punctuation, articles, a leading "BREAKING:" or
"RT @name", and a closing "via @name" do not count, so another number, name or negation is never a copy.
"""

import polars as pl

from tidings.text.cleaning import folded

_OPENING = (
    r"^(?:[^\p{L}\p{N}@#<>.\p{Sc}−–✅❌-]|(?:rt|mt|via) @[a-z0-9_]+|#?breaking(?: ?news)? |#[^#\s]+#"
    r"|(?:breaking(?: news)?|just in|updated?|latest|icymi|alert|urgente?|news|video|photos?"
    r"|última hora|عاجل|快讯|速報) ?[:|：】–—-]|[.–] )+"
)
_TAG = r"#[[^\x00-\xa0]0-9A-Za-z_]+"  # `\w` would take ten times as long to compile
_CREDIT = r"(?:via|cc|h/t):? @[a-z0-9_]+"
_OUTLET = r"(?: [|–—-] (?:[a-z0-9]+ ){0,3}(?:news|times|post|reuters|herald|tribune|journal))?"
_CLOSING = rf"{_OUTLET}(?:[ (|。–—-]+(?:{_TAG}#?|{_CREDIT})[.,!)]*)*[^\p{{L}}\p{{N}}?？؟✅❌+%]*$"
# A closing hashtag that the sentence needs, that is a number, or that takes the sentence back.
_TELLING_TAG = (
    rf"(?i-u: (?:in|at|on|of|to|for|from|near|and|is|are) ){_TAG}"
    r"|(?i-u:#(?:[0-9]+|not|fake\w*|false|hoax|rumou?r\w*|debunk\w*|untrue|satire|joke|sarcasm))"
)
# A sign, a decimal point, a question mark and a verdict all change what is said.
_KEPT = (
    r"(?:(?-u:\B)[−–.-])?[0-9]+(?:[.,:/-][0-9]+)*\+?|(?-u:\b)(?:[abo]|ab)[+-](?-u:\B)|^no,"
    r"|[\p{L}\p{M}\p{N}]+|[<>?%\p{Sc}✅❌]"
)
# Spellings of one thing.
_SPELLINGS = {
    "&": " and ",
    "？": "?",
    "؟": "?",
    "−": "-",
    "'": "",
    "’": "",
    "\u200b": "",
    "u.s.": "us ",
    "u.k.": "uk ",
}
_SPELLINGS |= dict.fromkeys("أإآ", "ا")
_SHORTEST_PREFIX = 40


def wording(text: pl.Expr) -> pl.Expr:
    """What all copies of a tidied text share."""
    core = folded(text).str.replace(_OPENING, "").str.replace(_CLOSING, "")
    # A telling hashtag is put back, with any that follow it.
    core = pl.concat_str(core, _telling_tags(text), separator=" ", ignore_nulls=True)
    words = core.str.replace_many(_SPELLINGS).str.extract_all(_KEPT).list.join(" ")
    words = (" " + words).str.replace_all(" the ", " ", literal=True)
    words = words.str.replace_all(r",([0-9]{3})(?-u:\b)", "$1")
    return pl.coalesce(words.replace(" ", None), text)


def _telling_tags(text: pl.Expr) -> pl.Expr:
    found = text.str.extract(rf"(?:{_TELLING_TAG})(?:[ ,]+{_TAG})*[ .,!?)]*$", 0)
    return found.str.to_lowercase().str.replace("^[^#]*", "")


def copy_groups(texts: pl.DataFrame) -> pl.Series:
    """One number for each group of copies, given tidied `text` and whether it was `cut` short."""
    distinct = texts.select("text", "cut").unique(maintain_order=True)
    distinct = distinct.lazy().with_columns(wording=wording(pl.col("text"))).collect()
    distinct = _split_by_closing_tags(_complete_cut_texts(distinct))
    groups = distinct.with_row_index().select(
        "text", "cut", group=pl.col("index").min().over("wording", "tags")
    )
    return texts.select("text", "cut").join(groups, on=["text", "cut"], maintain_order="left")["group"]


def _complete_cut_texts(texts: pl.DataFrame) -> pl.DataFrame:
    """A text that was cut short is a copy of the whole text that it begins, if there is just one."""
    if not texts["cut"].any():
        return texts
    stub = pl.col("wording").str.replace(r" \S*$", "")
    opening = pl.col("wording").str.head(_SHORTEST_PREFIX).alias("opening")
    cut = texts.filter("cut", stub.str.len_chars() >= _SHORTEST_PREFIX).select("text", opening, stub=stub)
    whole = texts.filter(~pl.col("cut")).select(opening, whole="wording").unique()
    # Many texts with one opening come from a template, and a stub cannot say which of them it was.
    whole = whole.filter(pl.len().over("opening") <= 8)
    matches = cut.join(whole, on="opening").filter(pl.col("whole").str.starts_with(pl.col("stub")))
    matches = matches.filter(pl.len().over("text") == 1).select("text", "whole", cut=pl.lit(True))
    completed = texts.join(matches, on=["text", "cut"], how="left", maintain_order="left")
    return completed.with_columns(wording=pl.coalesce("whole", "wording")).drop("whole")


def _split_by_closing_tags(texts: pl.DataFrame) -> pl.DataFrame:
    """A closing hashtag may name a place, so a copy may lack the others' tags but not have rival ones."""
    if not texts["wording"].is_duplicated().any():
        return texts.with_columns(tags=pl.lit(""))
    contested = pl.when(pl.len().over("wording") > 1).then("text").str.to_lowercase()
    tags = contested.str.extract(_CLOSING, 0).fill_null("").str.extract_all(_TAG).list.unique().list.sort()
    texts = texts.with_columns(tags=tags)
    fullest = pl.col("tags").get(pl.col("tags").list.len().arg_max())
    leaders = texts.filter(pl.col("tags").list.len() > 0).group_by("wording").agg(fullest=fullest)
    texts = texts.join(leaders, on="wording", how="left", maintain_order="left")
    rival = pl.col("tags").list.set_difference("fullest").list.len() > 0
    return texts.with_columns(tags=pl.when(rival).then(pl.col("tags").list.join(" ")).otherwise(pl.lit("")))
