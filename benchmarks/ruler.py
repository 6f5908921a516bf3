"""How one brief, or one set of figures, measures up to an event's labels."""

from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

import labelled
import numpy as np
import polars as pl
from labelled import FOLDS, PRINTABLE, flag
from streams import same_event

from tidings.stats.intervals import bootstrap_mean
from tidings.text.embeddings import embed
from tidings.text.units import Units

REPEAT = 0.75  # a line whose MiniLM cosine with an earlier one is this high repeats it
ENOUGH_URGENT = 15  # with fewer urgent posts than lines, no brief could be mostly urgent
_vectors = {}


@cache
def fold_of(event):
    """Events are dealt to the folds by name, all files of one event together. None for any other text."""
    names = {same_event(file.stem) for file in (labelled.LABELS / "posts").glob("[!0-9]*.csv")}
    folds = {name: place % FOLDS for place, name in enumerate(sorted(names, key=str.swapcase))}
    return folds.get(same_event(event))


def add_readers(options):
    options.add_argument(
        "--readers",
        metavar="FOLDER",
        help="the work folder of models/build.py: each event is then read by the reader that never saw it",
    )


@contextmanager
def unseen_by(readers, event):
    """Have the product use the reader of this event's fold, or of the fold with this number."""
    if not readers:
        yield
        return
    fold = event if isinstance(event, int) else fold_of(event)
    with patch("tidings.facts.reader.SHIPPED", Path(readers, f"reader-{fold}.npz")):
        yield


@cache
def labels_by_id(data, event):
    """For every post, whether it is printable and stale, by the label of its text."""
    units = Units.of(labelled.stream(data, event))
    copies = units.occurrences.select("unit", id=units.documents.table["id"][units.occurrences["document"]])
    labels = labelled.posts(data, event).select(
        "id", "label", printable=PRINTABLE, stale=PRINTABLE & flag("Z")
    )
    of_units = copies.join(labels, on="id").drop("id").unique("unit")
    return {id: tuple(rest) for _, id, *rest in copies.join(of_units, on="unit").iter_rows()}


@cache
def trec_labels(data):
    """The assessors' own: whether each post is urgent, and whether irrelevant."""
    table = pl.read_json(data / "trecis" / "labels-2018-2019.json").unique("postID", keep="first")
    urgent, irrelevant = (
        pl.col("postPriority").is_in(["High", "Critical"]),
        pl.col("postCategories").list.contains("Irrelevant"),
    )
    return {
        id: rest
        for id, *rest in table.select(pl.col("postID").cast(pl.String), urgent, irrelevant).iter_rows()
    }


def repeated(texts):
    new = [text for text in texts if text not in _vectors]
    _vectors.update(zip(new, embed(new) if new else (), strict=True))
    vectors = np.array([_vectors[text] for text in texts]).reshape(len(texts), 384)
    return np.tril(vectors @ vectors.T, -1).max(axis=1, initial=0) >= REPEAT


def judge_lines(data, event, lines):
    """Each measure of a brief's lines, None where it means nothing; and the errors, in words."""
    texts, facts = [line.text for line in lines], labelled.key_facts(event)
    stated = [fact.stated_by(texts) for fact in facts]
    labels = [labels_by_id(data, event).get(line.id, ("unlabelled", False, False)) for line in lines]
    repeats, trec = repeated(texts), trec_labels(data)
    assessed = [trec[line.id] for line in lines if line.id in trec]
    is_rich = sum(trec.get(id, (0,))[0] for id in labelled.stream(data, event).table["id"]) >= ENOUGH_URGENT
    shares = {
        "key facts": stated,
        "vital": [each for each, fact in zip(stated, facts, strict=True) if fact.vital],
        "printable": [label[1] for label in labels],
        "stale": [label[2] for label in labels],
        "repeats": list(repeats),
        "urgent (TREC)": [each[0] for each in assessed] * is_rich,
        "irrelevant (TREC)": [each[1] for each in assessed] * is_rich,
    }
    errors = [
        f"missed{' vital' * fact.vital}: {fact.fact}"
        for fact, each in zip(facts, stated, strict=True)
        if not each
    ]
    for text, (label, printable, stale), repeat in zip(texts, labels, repeats, strict=True):
        faults = [
            name
            for name, has in (("unprintable", not printable), ("stale", stale), ("repeat", repeat))
            if has
        ]
        errors += [f"{', '.join(faults)} ({label}): {text}"] * bool(faults)
    return {name: np.mean(values) if values else None for name, values in shares.items()}, errors


def judge_figures(event, thirds, figures):
    """Each measure that is shown or supported, as `right`, `wrong` or `missed`, with the error in words."""
    shown = {figure.name: figure for figure in figures if figure.scope is None}
    truth = labelled.figures(event, thirds)
    for measure in sorted(shown.keys() | truth.keys()):
        right, figure = truth.get(measure, [None]), shown.get(measure)
        wanted = " or ".join("none" if value is None else f"{value:,.10g}" for value in right)
        if figure and figure.value in right:
            yield measure, "right", ""
        elif figure:
            yield measure, "wrong", f"{figure.value:,.10g}, not {wanted}: {figure.current.quote.text}"
        elif None not in right:
            yield measure, "missed", wanted


def mean_share(values):
    """The mean over events, and its 95% interval."""
    known = [value for value in values if value is not None]
    return "{:.0%} ({:.0%}-{:.0%})".format(*bootstrap_mean(np.array(known))) if known else "-"


def pooled_share(counts):
    """The ratio of two sums over events, and its 95% interval from resampling the events."""
    counts = np.array(counts, dtype=float).reshape(-1, 2)
    part, whole = counts.sum(axis=0)
    if not whole:
        return "-"
    sums = counts[np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))].sum(axis=1)
    low, high = np.quantile(sums[:, 0] / np.maximum(sums[:, 1], 1), [0.025, 0.975])
    return f"{part / whole:.0%} ({low:.0%}-{high:.0%}), {part:.0f}/{whole:.0f}"
