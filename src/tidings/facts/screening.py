"""A quick first look in Polars, so that only a bounded number of texts is read word by word."""

from collections.abc import Iterable
from functools import cache

import polars as pl

from tidings.facts.lexicon import AREA_IN_HECTARES, MEASURE_WORDS, ORDINALS, STATES
from tidings.facts.numbers import HINT
from tidings.facts.words import LONGEST_TEXT

CHANGE = "change"
# Too common on their own to be worth a closer look.
_WEAK = frozenset(
    ["lives", "claims", "burning", "burns", "consumed", "lost", "loss_of", "mag", "ml", "mb", "mw", "ha"]
)
_MORE_CUES = {
    "dead": [" lives", "no casualties"],
    "missing": [" accounted for"],
    "without_power": ["restored to all", "fully restored"],
    "homes_destroyed": [" homes", "houses lost", "houses collapsed", "structures lost"],
    "area_burned": [f"{digit}{space}ha" for digit in range(10) for space in ("", " ")],
    "magnitude": [f".{digit} {word}" for digit in range(10) for word in ("quake", "earthq")],
    CHANGE: ["false", "untrue", "hoax", "denie", "deny", "rumo", "not true", "debunk"],
}
_SHARES = {"dead": 4, "injured": 2}  # of the texts that are read; any other measure has 1
_NUMBER = (
    f"{HINT}|a (?:{'|'.join(ORDINALS)}) |no (?:injur|death|fatal|casualt)|restored| accounted for|been found"
    "|fully contained"
)
_NEAR = 70  # characters from a cue to its number


def _listed(words: Iterable[str]) -> list[str]:
    return [word.replace("_", " ") for word in " ".join(words).split() if word not in _WEAK]


@cache
def _cues() -> dict[str, list[str]]:
    """For each measure, and for a change of state, the pieces of text that may mark it."""
    cues = {measure: _listed(kinds.values()) for measure, kinds in MEASURE_WORDS.items()}
    cues["area_burned"] = _listed(words for _, words in AREA_IN_HECTARES.values())
    cues[CHANGE] = _listed(columns[2] for columns in STATES.values())
    return {name: words + _MORE_CUES.get(name, []) for name, words in cues.items()}


def _measure_of_cue() -> dict[str, str]:
    cues = {cue: name for name, words in _cues().items() if name != CHANGE for cue in words}
    return dict(sorted(cues.items(), key=lambda item: -len(item[0])))


def _plain(text: pl.Expr) -> pl.Expr:
    return text.str.head(LONGEST_TEXT).str.to_lowercase()


def may_hold_figure(text: pl.Expr) -> pl.Expr:
    """The name of a measure that a tidied text may give, "change" if it may end or deny a state, or null."""
    plain, measures = _plain(text), _measure_of_cue()
    cue = plain.str.extract(f"({'|'.join(map(pl.escape_regex, measures))})")
    measure = pl.when(plain.str.contains(_NUMBER)).then(cue.replace_strict(measures, default=None))
    return pl.coalesce(measure, pl.when(plain.str.contains_any(_cues()[CHANGE])).then(pl.lit(CHANGE)))


def shortlist(texts: pl.Series, most: int) -> list[int]:
    """The rows most worth reading for figures, of texts in time order.

    Each measure gets a share, of which half goes to its latest texts and half is spread over the rest.
    """
    measures, text = _measure_of_cue(), pl.col("text")
    found = (
        texts.to_frame("text")
        .lazy()
        .select(_plain(text))
        .with_row_index("row")
        .filter(text.str.contains_any(list(measures)))
        .with_columns(
            cue=text.str.extract_many(list(measures), leftmost=True),
            at=text.str.find_many(list(measures), leftmost=True),
        )
        .filter(text.str.contains(_NUMBER))
        .explode("cue", "at")
        # Offsets are in bytes, so in other scripts the whole text is looked at.
        .filter(
            (text.str.len_bytes() > text.str.len_chars() + 10)
            | text.str.slice(pl.col("at").cast(pl.Int64).clip(_NEAR) - _NEAR, 2 * _NEAR + 20).str.contains(
                _NUMBER
            )
        )
        .select("row", measure=pl.col("cue").replace_strict(measures, return_dtype=pl.String))
        .unique()
        .sort("row", "measure")
        .collect()
    )
    rows = {
        str(name): part["row"].to_list()
        for (name,), part in found.partition_by("measure", as_dict=True).items()
    }
    chosen: set[int] = set()
    shares = sum(_SHARES.get(name, 1) for name in rows)
    for name in sorted(rows, key=lambda name: len(rows[name]) / _SHARES.get(name, 1)):
        half = max(1, (most - len(chosen)) * _SHARES.get(name, 1) // shares // 2)
        shares -= _SHARES.get(name, 1)
        older, latest = rows[name][:-half], rows[name][-half:]
        chosen.update(latest, (older[at * len(older) // half] for at in range(half if older else 0)))
    return sorted(chosen)
