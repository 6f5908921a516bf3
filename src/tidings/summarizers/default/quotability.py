"""Whether a post can be used as it stands, without its link, its picture or its thread."""

import math

import polars as pl

# Each fault multiplies a post's gain. The wording is model-written.
_FAULTS = {
    "trails off": (r"(?:…|\.\.\.)\W*(?:[#@]\w+\W*)*$", 0.6),
    "is cut in the middle": (r"\w,? ?(?:…|\.\.\.)[/|]", 0.6),
    "holds someone else's words": (r"(?:^|\W)RT\W", 0.6),
    "leads to a link that is gone": (
        r"(?i)(?::|\b(?:via|here|at|details|info|more)[:.]?|👇|⬇️?)\s*(?:#\w+\s*)*$",
        0.7,
    ),
    "points to something else": (
        r"(?i)\b(?:live (?:blog|updates?|stream|coverage)|click|watch live|watch:|read more|follow @"
        r"|check out|photos?|pics?|pictures|images|infographic|gallery|slideshow|scenes from|need to know)\b",
        0.65,
    ),
    "speaks to one person": (r"^@\w+ [^:]", 0.75),
    "asks a question": (r"\w\?\W*(?:[#@]\w+\W*)*$", 0.75),
    "starts in the middle": (r"^(?:[,;:)]|…|\.\.\.)", 0.6),
    "is chat": (r"(?i-u)\b(?:lol+|lmf?ao+|haha\w*|smh|tbh)\b", 0.7),
    "sells a share or a coin": (r"\$[A-Z]{2,5}\b", 0.4),
}
_MOSTLY_TAGS = 0.35


def quotability(text: pl.Expr, words: pl.Expr) -> pl.Expr:
    """1 for a tidied post with no fault, and less for each that it has."""
    tags = text.str.count_matches("#", literal=True) + text.str.count_matches("@", literal=True)
    factors = (
        pl.when(text.str.contains(fault)).then(factor).otherwise(1.0) for fault, factor in _FAULTS.values()
    )
    return math.prod(factors, start=pl.when(tags > _MOSTLY_TAGS * words).then(0.5).otherwise(1.0))
