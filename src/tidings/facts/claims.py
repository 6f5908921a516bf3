"""Claims: the numbers that may give a figure, with their exact values, units and qualifiers."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from tidings.facts.heads import MEASURES, SCOPES, STATUSES
from tidings.facts.network import Vectors
from tidings.facts.tokens import Tokens
from tidings.facts.words import plain, word_lists
from tidings.text.index import Floats, Integers

LIKELY = 0.3  # a number that is less likely to give a measure is no claim
SCHEMA = pl.Schema(
    {
        "row": pl.Int64(),  # of its statement
        "measure": pl.String(),
        "value": pl.Float64(),  # as written
        "unit": pl.String(),
        "size": pl.Float64(),  # the value, and an area in hectares
        "qualifier": pl.String(),
        "vague": pl.Boolean(),  # "dozens", or one end of a range
        "start": pl.Int64(),
        "end": pl.Int64(),
        "chance": pl.Float64(),  # that it gives this measure; then that of each scope and status
    }
    | dict.fromkeys((*SCOPES, *STATUSES), pl.Float64())
)
_NEAR = 30  # characters
_RANGE_OPENS = re.compile(r"\s?(?:-|–|to|or|a|à)\s?\d")
_RANGE_CLOSES = re.compile(r"\d\s?(?:-|–|or)\s?$|(?<!from )\b\d[\d,.]* to $")


@cache
def _count_words() -> dict[str, float]:
    counts = word_lists()["counts"]
    counted = {
        word: float(value)
        for row in counts["rows"]
        for value, spellings in enumerate(row.split(), 1)
        for word in spellings.split("/")
    }
    return counted | dict.fromkeys(counts["none"].split(), 0.0) | dict(counts["vague"])


def token_values(tokens: Tokens) -> Floats:
    """The value that each token has if it counts something; NaN for a token that cannot."""
    words = _count_words()
    by_spelling = np.array([words.get(spelling, np.nan) for spelling in tokens.spellings])
    return np.where(np.isnan(tokens.values), by_spelling[tokens.forms], tokens.values)


def claims_of(
    texts: Sequence[str],
    tokens: Tokens,
    numbers: Integers,
    chances: dict[str, Vectors],
    is_english: Sequence[bool],
) -> pl.DataFrame:
    """The claims among the tokens `numbers`, given the chances of each one's measure, scope and status."""
    values, rows = token_values(tokens)[numbers], []
    measures = chances["measure"][:, : len(MEASURES)]
    for place in np.flatnonzero(measures.max(axis=1, initial=0) >= LIKELY):
        token, measure = numbers[place], MEASURES[measures[place].argmax()]
        row, start, end = int(tokens.texts[token]), int(tokens.starts[token]), int(tokens.ends[token])
        before, written, after = (
            plain(texts[row][a:b])
            for a, b in ((max(start - _NEAR, 0), start), (start, end), (end, end + _NEAR))
        )
        value = values[place] * (1 if is_english[row] else _foreign_scale(written, after))
        if written == "one" and before.endswith(("no ", "no-")):
            continue  # the "no" is the claim
        if next(iter(re.findall(r"\w+", after)), "") in word_lists()["claims"]["not_people"].split():
            continue
        unit, size = _unit(measure, before, after)
        if unit is None or not _is_possible(measure, value, after):
            continue
        vague = _is_vague(written) or bool(_RANGE_OPENS.match(after) or _RANGE_CLOSES.search(before))
        qualifier = (
            "many" if _is_vague(written) else "more than" if after.startswith("+") else _qualifier(before)
        )
        is_yearly = any(phrase in texts[row].lower() for phrase in word_lists()["claims"]["yearly"])
        scopes = np.array(SCOPES) == "several" if is_yearly else chances["scope"][place]
        rest = (measures[place].max(), *scopes, *chances["status"][place])
        rows.append(
            (row, measure, value, unit, value * size, qualifier, vague, start, end, *map(float, rest))
        )
    return pl.DataFrame(rows, SCHEMA, orient="row")


def _is_vague(written: str) -> bool:
    last = written.split()[-1]
    return last in word_lists()["numbers"]["vague"] or last in word_lists()["counts"]["vague"]


def _foreign_scale(written: str, after: str) -> float:
    if written.endswith("mil"):  # read as English, for "million"
        return 1e-3
    return float(word_lists()["counts"]["scales"].get(next(iter(after.split()), ""), 1))


def _unit(measure: str, before: str, after: str) -> tuple[str | None, float]:
    """A claim's unit, and its size. An area with no unit cannot be used."""
    if measure != "area_burned":
        return "%" * (measure == "containment"), 1
    spaced = f"{re.sub(r'[^a-z]+', ' ', after)} "
    places = [
        (found, unit, hectares)
        for unit, (hectares, *spellings) in word_lists()["areas"].items()
        for spelling in spellings
        for found in (f" {spaced}".find(f" {spelling}"), _NEAR if f" {spelling}" in f" {before}" else -1)
        if found >= 0
    ]
    return min(places)[1:] if places else (None, 0)


def _is_possible(measure: str, value: float, after: str) -> bool:
    if measure in ("magnitude", "containment"):
        return 0 < value <= 10 if measure == "magnitude" else value <= 100
    return not after.lstrip().startswith(("%", "percent", "per cent")) and (
        measure == "area_burned" or value % 1 == 0
    )


def _qualifier(before: str) -> str:
    words = f" {before.rstrip()}"
    if words.endswith(("~", ">")):
        return "about" if words[-1] == "~" else "more than"
    qualifiers = word_lists()["qualifiers"].items()
    return next((name for name, phrases in qualifiers for each in phrases if words.endswith(f" {each}")), "")
