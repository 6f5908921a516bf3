"""An event's labels, as the targets that a model learns."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from tidings.collection.events import LABELS, Event
from tidings.documents import Documents
from tidings.summarizers.priority.model import HEADS, TYPE_HEADS
from tidings.text.units import Units

_PRIORITIES = {"Low": 0.0, "Medium": 0.4, "High": 1.0, "Critical": 1.2}


class Examples:
    """One event's `units`. Those in `rows` have labels, and `targets` has a column for each of `HEADS`."""

    def __init__(self, event: Event) -> None:
        self.event, self.units = event, Units.of(event.documents)
        self.labels = LABELS.to_frame() if event.labels is None else event.labels
        priority = pl.col("priority").replace_strict(_PRIORITIES, default=0.0)
        has = pl.col("types").fill_null([]).list.contains
        heads = [priority >= 1, priority, has("Irrelevant"), has("News"), (priority >= 1) & has("News")]
        named = dict(zip(HEADS, [*heads, *map(has, TYPE_HEADS)], strict=True))
        targets = self.labels.unique("id", keep="first").select("id", **named)
        # A unit has the mean of its copies' labels.
        copies = self.units.occurrences
        copies = copies.select("unit", event.documents.table["id"][copies["document"]])
        means = copies.join(targets, on="id", maintain_order="left").drop("id").group_by("unit").mean()
        self.rows, self.targets = means["unit"].sort().to_numpy(), means.sort("unit").drop("unit").to_numpy()

    def with_noise(self, others: Sequence["Examples"], share: float, seed: int) -> "Examples":
        """This event as a keyword search finds it, with `share` times as many irrelevant posts of others."""
        own = self.event.documents.table
        tables = [other.event.documents.table for other in others if other.event.id != self.event.id]
        if not tables or not (count := int(share * own.height)):
            return self
        added = pl.concat(table.sample(min(table.height, count), seed=seed) for table in tables)
        added = added.filter(~pl.col("text").is_in(own["text"].implode()))
        added = added.sample(min(added.height, count), seed=seed)
        times = own["time"].sample(added.height, with_replacement=True, seed=seed)
        added = added.with_columns(id=pl.format("noise {}", pl.int_range(pl.len())), time=times)
        theirs = added.select("id", priority=pl.lit("Low"), types=pl.lit(["Irrelevant"]))
        labels = pl.concat([self.labels, theirs], how="diagonal")
        return Examples(replace(self.event, documents=Documents.of(pl.concat([own, added])), labels=labels))
