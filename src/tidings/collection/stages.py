"""The gold reference follows from an event's stages, and its stages from the filter and the judgments."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path

import polars as pl

from tidings.collection.events import FILTER, GOLD, JUDGMENT, Event
from tidings.collection.judgments.store import Store, open_store
from tidings.collection.judgments.verdicts import Verdicts, settle
from tidings.collection.manifests import GOLD_FILE, STAGES_FILE, folders_by_id, rewrite_unless_edited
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


def judged(event: Event, verdicts: Verdicts) -> Event:
    """The event as its judgments leave it."""
    return event if event.stages is None else with_stages(event, judged_stages(event.stages, verdicts))


def judged_stages(stages: pl.DataFrame, verdicts: Verdicts) -> pl.DataFrame:
    """The stages under these verdicts. Restoring a post does not run the filter again."""
    id, filtered = pl.col("id"), pl.col("overlap").is_not_null()
    by_filter = pl.when(filtered & ~id.is_in(verdicts.restored)).then(pl.lit(FILTER))
    named = id.replace_strict(verdicts.known, default=None, return_dtype=pl.String)
    return stages.with_columns(
        stage=by_filter.when(id.is_in(list(verdicts.known))).then(pl.lit(JUDGMENT)),
        repeats=pl.when(filtered).then("repeats").otherwise(named),
    )


def current_stages(store: Store, event: Event) -> pl.DataFrame:
    """The event's stages under the judgments that are in the store now."""
    return judged_stages(event.candidates, settle(store.gold_history(event.id))[event.id])


@contextmanager
def updating_gold(folder: str | PathLike[str], events: Iterable[Event]) -> Iterator[Store]:
    """A transaction that adds judgments, and ends by writing these events' stages and gold to their files."""
    with open_store(folder, write=True) as store:
        yield store
        places = folders_by_id(Path(folder))
        for event in events:
            if event.stages is not None and event.id in places:
                stages = current_stages(store, event)
                text = reference(event, gold_ids(stages))
                files = {STAGES_FILE: stages.write_ndjson(), GOLD_FILE: text and f"{text}\n"}
                rewrite_unless_edited(places[event.id], files)
