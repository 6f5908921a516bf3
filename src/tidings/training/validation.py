"""How good a model's briefs are on labelled events."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from tidings.facts.situation import Situation
from tidings.metrics.scorer import score
from tidings.summarizers.brief import Line
from tidings.summarizers.default.method import Briefing
from tidings.summarizers.methods import resolve_method
from tidings.summarizers.priority.model import Model
from tidings.summarizers.task import Task
from tidings.text.cleaning import MENTION, without_links
from tidings.training.examples import Examples

WORDS = 250
ENOUGH_URGENT = 15  # with fewer urgent posts than lines, no brief could be mostly urgent


@dataclass(frozen=True)
class Measures:
    """Of one event. ROUGE-2 needs a reference; the shares are of the labelled lines of a 250-word brief."""

    event: str
    rouge_2: float | None
    urgent: float | None
    irrelevant: float | None
    urgent_posts: int


def bare(lines: Sequence[str]) -> str:
    """Without links and mentions."""
    text = without_links(pl.col("text").str.replace_all(MENTION, ""))
    return "\n".join(pl.DataFrame({"text": lines}, {"text": pl.String}).select(text).to_series())


def references(example: Examples) -> list[str]:
    stripped = (bare(reference.splitlines()) for reference in example.event.references.values())
    return [reference for reference in stripped if any(map(str.isalnum, reference))]


def reference_budget(example: Examples) -> int:
    """The references' mean word count; 0 where there is none."""
    texts = references(example)
    return round(sum(len(text.split()) for text in texts) / max(len(texts), 1))


def measure(example: Examples, matched: Sequence[Line], brief: Sequence[Line]) -> Measures:
    """Judge the lines chosen for the references' budget, and those chosen for 250 words."""
    labels = example.event.labels
    assert labels is not None
    rouge = None
    if gold := references(example):
        summary = bare([line.text for line in matched])
        rouge = float(
            score([summary], [gold], ["rouge-2"], stem=True, warn=False)["rouge-2"].columns()["f"][0]
        )
    urgent = pl.col("priority").is_in(["High", "Critical"]).fill_null(False)
    urgent_share, irrelevant_share = (
        labels.filter(pl.col("id").is_in([line.id for line in brief]))
        .select(urgent.mean(), pl.col("types").list.contains("Irrelevant").mean())
        .row(0)
    )
    return Measures(
        example.event.id, rouge, urgent_share, irrelevant_share, labels.select(urgent.sum()).item()
    )


def try_model(example: Examples, model: Model | None) -> Measures:
    """Brief an event, whose labels the model does not see. With no model, the brief is the default."""
    units, situation = example.units, Situation.of(example.units)
    settings = resolve_method("brief")[2] | {"model": model}

    def lines(words: int) -> list[Line]:
        briefing = Briefing(situation, Task(units, words), settings, np.arange(len(units)))
        return [pick.line_of(units) for pick in briefing.picks] if words else []

    return measure(example, lines(reference_budget(example)), lines(WORDS))


def columns(measures: Sequence[Measures]) -> dict[str, list[float]]:
    """Each measure's values over the events for which it means something."""
    rich = [each for each in measures if each.urgent_posts >= ENOUGH_URGENT] or measures
    values = {
        "rouge-2": [each.rouge_2 for each in measures],
        "urgent": [each.urgent for each in rich],
        "irrelevant": [each.irrelevant for each in rich],
    }
    return {name: [value for value in found if value is not None] for name, found in values.items()}
