"""`train`: fit a model of priority on a labelled collection, and say how well it does."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import compress
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tidings.collection.events import Collection, Event
from tidings.collection.public.formats import open_collection
from tidings.documents import POSTED_AT, Documents
from tidings.errors import InputError, require_extra
from tidings.facts.situation import Situation
from tidings.metrics.scorer import score
from tidings.progress import track
from tidings.result import Result
from tidings.spec import signature
from tidings.stats.intervals import Interval, bootstrap_mean
from tidings.summarizers.brief import Line
from tidings.summarizers.default.method import Briefing, trained_on
from tidings.summarizers.methods import resolve_method
from tidings.summarizers.priority.model import URGENT, Model
from tidings.summarizers.task import Task
from tidings.text.cleaning import MENTION, without_links
from tidings.training.examples import Examples
from tidings.training.stages import FOLDS, fit, folds_of

FEWEST_LABELS = 200
FEWEST_OF_A_CLASS = 20
_FEWEST_EVENTS = 3
_FITS_AT_ONCE = 2  # each takes up to half a gigabyte
_WORDS = 250
_ENOUGH_URGENT = 15  # with fewer urgent posts than lines, no brief could be mostly urgent
_IS_URGENT = pl.col("priority").is_in(["High", "Critical"]).fill_null(False)


@dataclass(frozen=True)
class Training(Result):
    """What was fitted, and the briefs' figures on events that each model had not seen."""

    report = "training"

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
    read = [Examples(event) for event in track(collection, "Reading labels", len(collection))]
    examples = [each for each in read if len(each.rows)]
    events, notes = [each.event for each in examples], list(collection.notes)
    notes += [f"{event.id} has no labels, and was left out." for event in collection if event not in events]
    posts, urgent = _counts(examples, collection.path or collection.name)
    if len(examples) < _FEWEST_EVENTS:
        examples = [period for each in examples for period in _periods(each) if len(period.rows)]
        notes.append(
            f"With under {_FEWEST_EVENTS} events, periods of time stand in for events. They share words and "
            "places, so the trained model's figures are likely higher than on a new event."
        )
    folds = folds_of(examples)
    # The last part leaves nothing out, and gives the model that is saved.
    parts = [list(compress(examples, folds != fold)) for fold in range(folds.max() + 2)]
    with ThreadPoolExecutor(_FITS_AT_ONCE) as pool:
        *models, model = track(pool.map(fit, parts), "Fitting", len(parts))
    trained = validate([(each, models[fold]) for each, fold in zip(examples, folds, strict=True)])
    if is_seen := any(event.id.lower() in trained_on({"model": None}) for event in events):
        notes.append("The shipped model was trained on some of these events, so it is not scored on them.")
    shipped = {} if is_seen else validate([(each, None) for each in examples])
    model.save(Path(output))
    signed = signature("train", collection=collection.name, folds=len(models), weights=model.checksum)
    return Training(signed, Path(output), len(events), posts, urgent, trained, shipped, tuple(notes))


def _counts(examples: Sequence[Examples], where: Path | str) -> tuple[int, int]:
    """The numbers of labelled posts and of urgent ones, if there are enough to learn from."""
    posts = sum(len(each.rows) for each in examples)
    urgent = sum(int((each.targets[:, URGENT] >= 0.5).sum()) for each in examples)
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
    return posts, urgent


def _periods(examples: Examples) -> list[Examples]:
    """An event's labelled posts, cut into runs of time."""
    event, labels = examples.event, examples.labels
    posts = event.documents.table.join(labels, on="id", how="semi", maintain_order="left")
    periods = []
    for part in posts.sort(POSTED_AT, maintain_order=True).iter_slices(ceil(posts.height / FOLDS)):
        own = labels.join(part, on="id", how="semi")
        periods.append(Examples(Event(event.id, Documents.of(part), labels=own)))
    return periods


def validate(trials: Sequence[tuple[Examples, Model | None]]) -> dict[str, Interval]:
    """The mean of each measure, over events that are each briefed with a model or with none."""
    has_enough = [each.labels.select(_IS_URGENT.sum()).item() >= _ENOUGH_URGENT for each, _ in trials]
    values: dict[str, list[float]] = {"rouge-2": [], "urgent": [], "irrelevant": []}
    for (each, model), enough in track(zip(trials, has_enough, strict=True), "Validating", len(trials)):
        situation = Situation.of(each.units)
        if words := reference_words(each.event):
            values["rouge-2"].append(rouge_2(each.event, _brief(each, situation, model, words)))
        if enough or not any(has_enough):
            ids = [line.id for line in _brief(each, situation, model, _WORDS)]
            if (labels := each.labels.filter(pl.col("id").is_in(ids))).height:
                values["urgent"].append(labels.select(_IS_URGENT.mean()).item())
                values["irrelevant"].append(labels["types"].list.contains("Irrelevant").to_numpy().mean())
    return {name: bootstrap_mean(np.array(found)) for name, found in values.items() if found}


def _brief(examples: Examples, situation: Situation, model: Model | None, words: int) -> list[Line]:
    units, settings = examples.units, resolve_method("brief")[2] | {"model": model}
    briefing = Briefing(situation, Task(units, words), settings, np.arange(len(units)))
    return [pick.line_of(units) for pick in briefing.picks]


def reference_words(event: Event) -> int:
    """The references' mean word count; 0 where there is none."""
    texts = _references(event)
    return round(sum(len(text.split()) for text in texts) / max(len(texts), 1))


def rouge_2(event: Event, lines: Sequence[Line]) -> float:
    """The stemmed F of some lines against an event's references."""
    summary = bare([line.text for line in lines])
    return float(score([summary], [_references(event)], ["rouge-2"], stem=True, warn=False)["rouge-2"].f[0])


def _references(event: Event) -> list[str]:
    texts = (bare(reference.splitlines()) for reference in event.references.values())
    return [text for text in texts if any(map(str.isalnum, text))]


def bare(lines: Sequence[str]) -> str:
    """The lines without links and mentions."""
    text = without_links(pl.col("text").str.replace_all(MENTION, ""))
    return "\n".join(pl.DataFrame({"text": lines}, {"text": pl.String}).select(text).to_series())
