"""A quick first look in Polars, so that only a bounded number of texts is read word by word."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import polars as pl

from tidings.facts.lexicon import AREA_IN_HECTARES, MEASURE_WORDS, STATES
from tidings.facts.numbers import HINT
from tidings.facts.words import LONGEST_TEXT

CHANGE = "change"
# Words that are too common to be worth a closer look on their own.
_WEAK = frozenset("lives claims burning burns lost loss_of power_for mag close open cut order watch".split())  # noqa: SIM905
_NEAR = 60  # characters between a number and its measure


def _listed(words: Iterable[str]) -> list[str]:
    return [word.replace("_", " ") for word in " ".join(words).split() if word not in _WEAK]


@cache
def _cues() -> dict[str, str]:
    """Each word that marks a measure or a change, and which."""
    cues = dict.fromkeys(_listed(words for columns in STATES.values() for words in columns), CHANGE)
    cues |= dict.fromkeys(["false", "untrue", "hoax", "denie", "deny", "rumo", "not true", "debunk"], CHANGE)
    cues |= dict.fromkeys([*_listed(words for _, words in AREA_IN_HECTARES.values()), "0 ha"], "area_burned")
    for measure, kinds in MEASURE_WORDS.items():
        cues |= dict.fromkeys(_listed(kinds.values()), measure)
    cues |= dict.fromkeys([" lives"], "dead") | dict.fromkeys(
        ["homes lost", "houses lost"], "homes_destroyed"
    )
    cues |= dict.fromkeys(["quake"], "magnitude") | {" homes": "homes_destroyed"}
    del cues["ha"]
    return cues


def _cues_in(text: pl.Expr, cues: dict[str, str]) -> pl.Expr:
    found = text.str.extract_many(list(cues), leftmost=True)
    return found.list.eval(pl.element().replace_strict(cues, default=None))


def may_hold_figure(text: pl.Expr) -> pl.Expr:
    """The name of a measure that a tidied text may give, "change" for a change of state, or null."""
    lower = text.str.head(LONGEST_TEXT).str.to_lowercase()
    measures = {cue: name for cue, name in _cues().items() if name != CHANGE and cue != "quake"}
    first = lower.str.extract(f"({'|'.join(sorted(measures, key=len, reverse=True))})")
    measure = pl.when(lower.str.contains(HINT)).then(first.replace_strict(measures, default=None))
    changed = lower.str.contains_any([cue for cue, name in _cues().items() if name == CHANGE])
    return pl.coalesce(measure, pl.when(changed).then(pl.lit(CHANGE)))


def shortlist(texts: pl.Series, most: int) -> list[int]:
    """The rows most worth reading for figures, of texts in time order.

    Each measure gets a share, of which half goes to its latest texts and half is spread over the rest.
    """
    cues = {cue: name for cue, name in _cues().items() if name != CHANGE}
    lower = pl.col("text").str.head(LONGEST_TEXT).str.to_lowercase()
    found = (
        texts.to_frame("text")
        .lazy()
        .select(lower)
        .with_row_index("row")
        .filter(pl.col("text").str.contains_any(list(cues)))
        .filter(pl.col("text").str.contains(HINT))
        .select(
            "row",
            measure=_cues_in(pl.col("text"), cues).list.unique(),
            decimal=pl.col("text").str.contains(r"[0-9][.,][0-9]|magnitud"),
        )
        .explode("measure")
        .filter(pl.col("decimal") | (pl.col("measure") != "magnitude"))
        .collect()
    )
    groups = sorted(
        (rows["row"].sort().to_numpy() for rows in found.partition_by("measure")),
        key=lambda rows: (len(rows), rows.tolist()),
    )
    chosen: set[int] = set()
    for done, rows in enumerate(groups):
        share = (most - len(chosen)) // (len(groups) - done)
        if len(rows) > share:
            spread = np.linspace(0, len(rows) - share // 2 - 1, share // 2).astype(int)
            rows = np.concatenate([rows[spread], rows[-(share // 2) :]])
        chosen.update(rows.tolist())
    return sorted(chosen)
