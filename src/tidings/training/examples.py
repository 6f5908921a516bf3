"""A collection's labels, as something to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from tidings.collection.events import Event
from tidings.documents import Documents
from tidings.summarizers.priority.model import TYPE_HEADS
from tidings.text.index import Floats, Integers
from tidings.text.units import Units

_PRIORITIES = {"Low": 0.0, "Medium": 0.4, "High": 1.0, "Critical": 1.2}


@dataclass(frozen=True, eq=False)
class Examples:
    """One event's labelled posts."""

    event: Event
    units: Units
    rows: Integers  # the units that have a label
    targets: Floats  # those units by the model's heads

    @classmethod
    def of(cls, event: Event) -> "Examples":
        units = Units.of(event.documents)
        labels = event.labels
        assert labels is not None
        priority = pl.col("priority").replace_strict(_PRIORITIES, default=0.0)
        has = pl.col("types").fill_null([]).list.contains
        heads = [priority >= 1, priority, has("Irrelevant"), has("News"), (priority >= 1) & has("News")]
        heads += map(has, TYPE_HEADS)
        named = (head.cast(pl.Float64).alias(str(place)) for place, head in enumerate(heads))
        targets = labels.unique("id", keep="first").select("id", *named)
        # A unit has the mean of its copies' labels.
        copies = units.occurrences.with_columns(id=event.documents.table["id"][units.occurrences["document"]])
        means = copies.select("unit", "id").join(targets, on="id", maintain_order="left").drop("id")
        means = means.group_by("unit").mean().sort("unit")
        return cls(event, units, means["unit"].to_numpy().astype(np.int64), means.drop("unit").to_numpy())

    def with_strangers(self, others: Sequence["Examples"], share: float, seed: int = 0) -> "Examples":
        """This event as a keyword search finds it: with `share` times as many posts from other events.

        Those are labelled irrelevant.
        """
        own, labels = self.event.documents.table, self.event.labels
        assert labels is not None
        tables = [other.event.documents.table for other in others if other.event.id != self.event.id]
        if not tables or not (count := int(share * own.height)):
            return self
        added = pl.concat(table.sample(min(table.height, count), seed=seed) for table in tables)
        added = added.filter(~pl.col("text").is_in(own["text"].implode()))
        added = added.sample(min(added.height, count), seed=seed)
        added = added.with_columns(
            id="stranger " + pl.int_range(pl.len()).cast(pl.String),
            time=own["time"].sample(added.height, with_replacement=True, seed=seed),
        )
        theirs = added.select("id", priority=pl.lit("Low"), types=pl.lit(["Irrelevant"]))
        documents, labels = Documents.of(pl.concat([own, added])), pl.concat([labels, theirs], how="diagonal")
        return Examples.of(replace(self.event, documents=documents, labels=labels))
