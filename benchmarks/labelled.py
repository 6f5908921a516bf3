"""The model-made labels in `labels/`, joined to the public texts that they describe. See labels/GUIDE.md."""

import re
from functools import cache
from pathlib import Path

import polars as pl
from streams import open_events, sealed_events, statements, tweets

from tidings.collection.key_facts import read_key_facts
from tidings.documents import POSTED_AT
from tidings.text.cleaning import tidy, without_last_fragment

LABELS = Path(__file__).with_name("labels")
MEASURES = {
    **{"dead": "dead", "inj": "injured", "mis": "missing", "eva": "evacuated", "dis": "displaced"},
    **{"hom": "homes_destroyed", "pow": "without_power", "area": "area_burned"},
    **{"con": "containment", "mag": "magnitude"},
}
FOLDS = 4
GRADE = pl.col("label").str.head(1).cast(pl.Int8)
_CLAIM = re.compile(r"(\d+):(\d+)=(\w+)/?([pso]?)([fdc]?)")


def flag(letter):
    return pl.col("label").str.contains(letter, literal=True)


PRINTABLE = (GRADE > 0) & ~flag("X")


def events(data, group):
    """The names of the `open`, `sealed` or `crisisfacts` events."""
    return list({"open": open_events, "sealed": sealed_events, "crisisfacts": statements}[group](data))


@cache
def stream(data, event):
    files = open_events(data) | sealed_events(data)
    return tweets(files[event]) if event in files else statements(data)[event]


@cache
def posts(data, event, file=None):
    """The `label` and `claims` of one copy of each distinct `text`, in time order."""
    labels = pl.read_csv(LABELS / (file or f"posts/{event}.csv"), infer_schema=False)
    text = tidy(pl.col("text"))
    table = stream(data, event).table.select(
        "id", POSTED_AT, text=pl.when("cut").then(without_last_fragment(text)).otherwise(text)
    )
    labelled = table.join(labels.select("id", "label", "claims"), on="id", maintain_order="left")
    return labelled.with_columns(pl.col("claims").fill_null(""), event=pl.lit(event))


def invented(name):
    return pl.read_csv(LABELS / "invented" / f"{name}.csv", infer_schema=False).fill_null("")


def claims(written):
    """The start, end, measure, scope and status of each claim in a label."""
    return [
        (int(start), int(end), MEASURES[measure], scope, status)
        for start, end, measure, scope, status in _CLAIM.findall(written)
    ]


def key_facts(event):
    return read_key_facts(LABELS / "key_facts" / f"{event}.csv")


def figures(event, thirds):
    """For each measure that has a label, the values that are right, None among them if no figure is."""
    table = pl.read_csv(LABELS / "figures.csv", infer_schema=False).filter(event=event)
    return {
        measure: [None if value == "none" else float(value) for value in cuts[thirds - 1].split()]
        for _, measure, *cuts in table.iter_rows()
    }


@cache
def pairs():
    """The `event`, the ids of the `earlier` and the `later` post, and their `relation`."""
    return pl.read_csv(LABELS / "pairs.csv", infer_schema=False)


def invented_pairs():
    """The `earlier` and `later` texts, their `relation`, and a `fold` that all of a text's pairs share."""
    return invented("pairs").with_columns(fold=pl.col("earlier").rle_id() % FOLDS)
