"""How good a model's briefs are on labelled events."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from tidings.collection.events import Event
from tidings.facts.situation import Situation
from tidings.metrics.scorer import score
from tidings.progress import track
from tidings.stats.intervals import Interval, bootstrap_mean
from tidings.summarizers.brief import Line
from tidings.summarizers.default.method import Briefing
from tidings.summarizers.methods import resolve_method
from tidings.summarizers.priority.model import Model
from tidings.summarizers.task import Task
from tidings.text.cleaning import MENTION, without_links
from tidings.training.examples import Examples

_WORDS = 250
_ENOUGH_URGENT = 15  # with fewer urgent posts than lines, no brief could be mostly urgent
_IS_URGENT = pl.col("priority").is_in(["High", "Critical"]).fill_null(False)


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
