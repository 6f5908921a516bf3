"""`train`: fit a model of priority on a labelled collection, and say how well it does."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from tidings.collection.events import Collection, Event
from tidings.collection.public.formats import open_collection
from tidings.documents import POSTED_AT, Documents
from tidings.errors import InputError, require_extra
from tidings.progress import track
from tidings.result import Result
from tidings.spec import signature
from tidings.stats.intervals import Interval, bootstrap_mean
from tidings.summarizers.default.method import trained_on
from tidings.summarizers.priority.model import URGENT
from tidings.training.examples import Examples
from tidings.training.fitting import FOLDS, deal, fit
from tidings.training.validation import Measures, columns, try_model
from tidings.training.vectors import english_vectors

FEWEST_LABELS = 200
FEWEST_OF_A_CLASS = 20
_FEWEST_EVENTS = 3
_FITS_AT_ONCE = 2  # each takes up to a gigabyte


@dataclass(frozen=True)
class Training(Result):
    """What was fitted, and the briefs' figures on events that each model had not seen."""

    report: ClassVar[str] = "training"

    signature: str
    path: Path
    events: int
    posts: int
    urgent_posts: int
    trained: dict[str, Interval]  # by measure, cross-validated
    shipped: dict[str, Interval]  # empty where the shipped model has seen these events
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        figures = {
            model: {name: interval._asdict() for name, interval in getattr(self, model).items()}
            for model in ("trained", "shipped")
        }
        return vars(self) | figures | {"path": str(self.path), "notes": list(self.notes)}


def train(collection: str | os.PathLike[str] | Collection, output: str | os.PathLike[str]) -> Training:
    """Fit a model on a collection's priorities and types, and write it for `brief(model=PATH)`."""
    require_extra("train", "Training", "lightgbm")
    collection = open_collection(collection)
    labelled = [event for event in collection if event.labels is not None and event.labels.height]
    notes = [
        *collection.notes,
        *(f"{event.id} has no labels, and was left out." for event in collection if event not in labelled),
    ]
    examples = _examples(labelled)
    urgent = _check(examples, collection)
    if len(examples) < _FEWEST_EVENTS:
        examples = _examples([period for event in labelled for period in _periods(event)])
        notes.append(
            f"With under {_FEWEST_EVENTS} events, periods of time stand in for events. They share words and "
            "places, so the trained model's figures are likely higher than on a new event."
        )
    folds = deal(examples)
    measures: list[Measures] = []
    # The last part leaves nothing out, and gives the model that is saved.
    parts = [list(compress(examples, folds != fold)) for fold in range(folds.max() + 2)]
    with ThreadPoolExecutor(_FITS_AT_ONCE) as pool:
        models = pool.map(partial(fit, vectors=english_vectors()), parts)
        for fold, model in enumerate(track(models, "Fitting and cross-validating", len(parts))):
            measures += [try_model(each, model) for each in compress(examples, folds == fold)]
    seen = any(event.id.lower() in trained_on({"model": None}) for event in labelled)
    if seen:
        notes.append("The shipped model was trained on some of these events, so it is not scored on them.")
    beside = [] if seen else [try_model(each, None) for each in examples]
    model.save(Path(output))
    return Training(
        signature("train", collection=collection.name, folds=int(folds.max()) + 1, weights=model.checksum),
        Path(output),
        len(labelled),
        sum(len(each.rows) for each in examples),
        urgent,
        _intervals(measures),
        _intervals(beside),
        tuple(notes),
    )


def _examples(events: Sequence[Event]) -> list[Examples]:
    return [
        each
        for event in track(events, "Reading labels", len(events))
        if len((each := Examples.of(event)).rows)
    ]


def _check(examples: Sequence[Examples], collection: Collection) -> int:
    """The number of urgent posts, if there is enough to learn from."""
    posts = sum(len(each.rows) for each in examples)
    urgent = sum(int((each.targets[:, URGENT] >= 0.5).sum()) for each in examples)
    where = collection.path or collection.name
    if posts < FEWEST_LABELS:
        raise InputError(
            f"{where} has labels for {posts} distinct posts, and training needs {FEWEST_LABELS} or more. "
            "Label more, and give them to `tidings gold build --labels`."
        )
    if min(urgent, posts - urgent) < FEWEST_OF_A_CLASS:
        raise InputError(
            f"{where}: {urgent} of {posts} labelled posts are High or Critical. Training needs "
            f"{FEWEST_OF_A_CLASS} or more that are, and as many that are not. Label more of the rarer class."
        )
    return urgent


def _periods(event: Event) -> list[Event]:
    """An event's labelled posts, cut into runs of time."""
    assert event.labels is not None
    posts = event.documents.table.join(event.labels, on="id", how="semi", maintain_order="left")
    posts = posts.sort(POSTED_AT, maintain_order=True)
    return [
        replace(
            event,
            documents=Documents.of(part),
            references={},
            labels=event.labels.join(part, on="id", how="semi"),
        )
        for part in posts.iter_slices(max(-(-posts.height // FOLDS), 1))
    ]


def _intervals(measures: Sequence[Measures]) -> dict[str, Interval]:
    return {name: bootstrap_mean(np.array(values)) for name, values in columns(measures).items() if values}
