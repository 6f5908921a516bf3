"""Labels as the network's targets."""

from dataclasses import replace

import labelled
import numpy as np
import polars as pl
from labelled import GRADE, flag
from network import Lessons
from ruler import trec_labels

from tidings.facts.claims import token_values
from tidings.facts.heads import FLAGS, GRADES, KINDS, MEASURES, NOISES, NUMBER_HEADS, SCOPES, STATUSES
from tidings.facts.tokens import MARKED, SPECIAL, tokenize

INVENTED, QUERIES = "invented", "queries"
_KIND_LETTERS, _NOISE_LETTERS = "eypcdswhnr", "omjtfba"
_FLAG_LETTERS = dict(zip(FLAGS, "FUQDACKXZ", strict=False))
_FLAG_WEIGHTS = {"call": 2, "closes": 2, "denial": 1.5, "key": 1.5}
_NUMBER_WEIGHTS = {"measure": 1.5, "scope": 1, "status": 1}
_SETTLED = 0.8  # later in a stream than this, a post has had no time to go stale


def labelled_texts(data):
    """Every labelled `text` of the open events and every invented one, with a column for each flag."""
    trec, tables = trec_labels(data), []
    for group in ("open", "crisisfacts"):
        for event in labelled.events(data, group):
            if not (labelled.LABELS / "posts" / f"{event}.csv").exists():
                continue
            posts = labelled.posts(data, event)
            posts = posts.with_columns(early=pl.int_range(pl.len()) < _SETTLED * pl.len())
            if group == "open":
                facts = labelled.key_facts(event)
                posts = posts.with_columns(
                    key=pl.Series([any(fact.stated_by([text]) for fact in facts) for text in posts["text"]]),
                    urgent=pl.Series([trec.get(id, [None])[0] for id in posts["id"]], dtype=pl.Boolean),
                )
            tables.append(posts)
    for file in sorted((labelled.LABELS / "invented").glob("*.csv")):
        if file.stem != "pairs":
            tables.append(
                labelled.invented(file.stem).with_columns(
                    event=pl.lit(QUERIES if file.stem == QUERIES else INVENTED)
                )
            )
    table = pl.concat(tables, how="diagonal").with_columns(
        **{name: flag(letter) for name, letter in _FLAG_LETTERS.items()}
    )
    # Whether a figure is out of date, or is another event's, shows only in the stream.
    old_figure = (pl.col("claims") != "") & flag("Z") & ~flag("F")
    return table.with_columns(
        stray=pl.when(~pl.col("event").is_in([INVENTED, QUERIES])).then("stray"),
        perishable=pl.when(GRADE > 0, ~old_figure, ~flag("X"), pl.col("early").fill_null(True)).then(
            "perishable"
        ),
        key=pl.when(~old_figure, ~flag("X")).then(pl.col("key") & (GRADE > 0)),
    )


def text_targets(table):
    """Targets and weights for the heads that judge a whole text. A row with no label has no weight."""
    labels = table["label"].fill_null("0o")
    known = table["label"].is_not_null().to_numpy().astype(np.float32)
    is_query = (table["event"] == QUERIES).to_numpy()
    kinds = [
        len(KINDS) + _NOISE_LETTERS.index(label[1]) if label[0] == "0" else _KIND_LETTERS.index(label[1])
        for label in labels
    ]
    flags = table.select(FLAGS).cast(pl.Float32).to_numpy()
    targets = {
        "grade": np.eye(len(GRADES), dtype=np.float32)[labels.str.head(1).cast(int)],
        "kind": np.eye(len(KINDS + NOISES), dtype=np.float32)[kinds],
        "flags": np.nan_to_num(flags),
    }
    by_flag = np.array([_FLAG_WEIGHTS.get(name, 0.7) for name in FLAGS], dtype=np.float32)
    weights = {"grade": 2 * known * ~is_query, "kind": 0.7 * known, "flags": ~np.isnan(flags) * by_flag}
    return targets, weights


def lessons_of(table, rows):
    """`rows` is the lexicon's."""
    tokens = tokenize(table["text"].to_list(), rows)
    targets, weights = text_targets(table)
    numbers = np.flatnonzero(~np.isnan(token_values(tokens)))
    texts = tokens.texts[numbers]
    answers = {"measure": np.full(len(numbers), len(MEASURES)), "scope": texts * 0, "status": texts * 0}
    known = {
        "measure": table["label"].is_not_null().to_numpy()[texts],
        "scope": texts < 0,
        "status": texts < 0,
    }
    for text, (label, written) in enumerate(table.select("label", "claims").iter_rows()):
        for start, end, measure, scope, status in labelled.claims(written or ""):
            for place in range(*np.searchsorted(texts, [text, text + 1])):
                if tokens.starts[numbers[place]] < end and tokens.ends[numbers[place]] > start:
                    answers["measure"][place] = MEASURES.index(measure)
                    answers["scope"][place] = " pso".index(scope or " ")
                    answers["status"][place] = " fdc".index(status or " ")
                    known["scope"][place], known["status"][place] = "X" not in label, True
    for name, size in (("measure", len(MEASURES) + 1), ("scope", len(SCOPES)), ("status", len(STATUSES))):
        targets[name] = np.eye(size, dtype=np.float32)[answers[name]]
        weights[name] = _NUMBER_WEIGHTS[name] * known[name].astype(np.float32)
    return Lessons(tokens, targets, weights, numbers)


def number_lessons(lessons, seen, rng):
    """A text for each labelled number of the `seen` texts, in which that number is marked.

    Most are given again with a clause of another text spliced in beside theirs, so that a nearby "dead" is
    not enough.
    """
    tokens, numbers = lessons.tokens, lessons.numbers
    texts, is_claim = tokens.texts[numbers], lessons.targets["measure"][:, -1] == 0
    known = seen[texts] & (lessons.weights["measure"] > 0)
    beside_claim = np.isin(texts, texts[is_claim])
    chance = np.where(beside_claim, 1, np.where(np.isnan(tokens.values[numbers]), 0.1, 0.3))
    kept = np.flatnonzero(known & (rng.random(len(numbers)) < chance))
    windows = tokens.around(numbers[kept])[0]

    stops = np.flatnonzero(np.isin(tokens.words, [SPECIAL.index(mark) for mark in ",.;:"]))
    bounds = np.union1d(stops + 1, tokens.offsets)
    clause = np.searchsorted(bounds, numbers[kept], "right")
    clauses = np.column_stack([bounds[clause - 1], bounds[clause]])
    clauses = clauses[is_claim[kept] & (np.diff(clauses)[:, 0] <= 10) & (np.diff(clauses)[:, 0] >= 3)]
    again = np.flatnonzero(beside_claim[kept] | (rng.random(len(kept)) < 0.5))
    other = clauses[rng.integers(len(clauses), size=len(again))] + len(windows.words)
    own = np.column_stack([windows.offsets[again], windows.offsets[again + 1]])
    runs = np.where(
        rng.random((len(again), 1, 1)) < 0.5, np.stack([own, other], 1), np.stack([other, own], 1)
    )
    columns = {
        name: np.append(getattr(windows, name), getattr(tokens, name))
        for name in ("forms", "words", "shapes", "suffixes", "starts", "ends", "values")
    }
    runs = np.vstack([np.column_stack([windows.offsets[:-1], windows.offsets[1:]]), runs.reshape(-1, 2)])
    spliced = replace(windows, **columns).take(*runs.T)
    offsets = np.append(spliced.offsets[: len(kept)], spliced.offsets[len(kept) :: 2])
    rows = np.append(kept, kept[again])
    targets, weights = (
        {name: each[name][rows] for name in NUMBER_HEADS} for each in (lessons.targets, lessons.weights)
    )
    return Lessons(
        replace(spliced, offsets=offsets), targets, weights, np.flatnonzero(spliced.suffixes == MARKED)
    ), len(kept)
