"""The gold reference follows from an event's stages, and its stages from the filter and the judgments."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from tidings.collection.events import FILTER, GOLD, JUDGMENT, STAGES, Event
from tidings.collection.judgments.verdicts import Settled
from tidings.text.cleaning import without_links


def gold_ids(stages: pl.DataFrame | None) -> list[str]:
    """The posts of the gold summary, in time order."""
    return [] if stages is None else stages.filter(pl.col("stage").is_null())["id"].to_list()


def reference(event: Event, ids: Iterable[str]) -> str:
    """These posts without their links, one a line."""
    posts = event.documents.table.filter(pl.col("id").is_in(list(ids)))
    return "\n".join(filter(None, posts.select(without_links(pl.col("text"))).to_series()))


def with_stages(event: Event, stages: pl.DataFrame) -> Event:
    """The event with these stages and their reference. Its text is only remade if its posts change."""
    references = dict(event.references)
    if gold_ids(stages) != gold_ids(event.stages):
        references[GOLD] = reference(event, gold_ids(stages))
        if not references[GOLD]:
            del references[GOLD]
    return replace(event, stages=stages, references=references)


def judged(event: Event, verdicts: Settled) -> Event:
    """The event as its judgments leave it. Restoring a post does not run the filter again."""
    return event if event.stages is None else with_stages(event, judged_stages(event.stages, verdicts))


def judged_stages(stages: pl.DataFrame, verdicts: Settled) -> pl.DataFrame:
    rows = []
    for id, repeats, overlap in stages.select("id", "repeats", "overlap").iter_rows():
        filtered = overlap is not None
        dropped_by = FILTER if filtered and id not in verdicts.restored else JUDGMENT
        stage = None if verdicts.keeps(id, filtered) else dropped_by
        rows.append((id, stage, repeats if filtered else verdicts.known.get(id), overlap))
    return pl.DataFrame(rows, STAGES, orient="row")
