"""Labels meet posts: batches become events, each post keeps one label, and what is left over is counted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from tidings.collection.events import UNNAMED
from tidings.collection.labels import Labels
from tidings.collection.names import folded
from tidings.documents import POSTED_AT
from tidings.errors import InputError, UsageError, unknown

# TREC-IS splits an event among assessors by a suffix after its year: 2018A, 2015S3.
_BATCH_SUFFIX = re.compile(r"(?<=(?:19|20)\d\d)(?:[A-Z]|S\d+)$")


@dataclass
class Tally:
    """What was set aside on the way, as counts and as sentences."""

    counts: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, name: str, rows: pl.DataFrame, saying: str) -> None:
        self.counts[name] = rows.height
        if rows.height:
            first = f" (first at {rows['place'][0]})" if "place" in rows.columns else ""
            self.notes.append(f"{saying}: {rows.height:,}{first}.")


def labels_by_event(
    labels: Labels, exclude: Sequence[str], merge_batches: bool, tally: Tally
) -> pl.DataFrame:
    """One label for each post of each event: the first that was given."""
    table = labels.table
    batches = table["batch"].drop_nulls().unique(maintain_order=True).to_list()
    spellings: dict[str, str] = {}
    events = {}
    for batch in batches:
        name = _BATCH_SUFFIX.sub("", batch) if merge_batches else batch
        events[batch] = spellings.setdefault(folded(name), name)
    if len(spellings) > 1 and table["batch"].has_nulls():
        place = table.filter(pl.col("batch").is_null())["place"][0]
        raise InputError(f"{place}: this label names no event, and others name several. Fill in its event.")
    only_event = next(iter(spellings.values()), UNNAMED)
    table = table.with_columns(
        event=pl.col("batch").replace_strict(events, default=only_event, return_dtype=pl.String)
    )

    left_out: list[str] = []
    for name in exclude:
        if not batches:
            raise UsageError(f"Cannot exclude {name!r}: the table of labels names no events or batches.")
        named = [batch for batch in batches if folded(name) in (folded(batch), folded(events[batch]))]
        if not named:
            raise unknown("batch to exclude", name, batches)
        left_out += named
    excluded = pl.col("batch").is_in(left_out).fill_null(False)
    tally.add("excluded", table.filter(excluded).drop("place"), "Labels in excluded batches")
    table = table.filter(~excluded)
    if table.is_empty():
        raise UsageError("Every label is excluded. Exclude fewer batches.")
    if merged := [batch for batch in batches if batch != events[batch] and batch not in left_out]:
        tally.notes.append(
            f"Batches merged into events: {len(merged):,} (such as {merged[0]} into {events[merged[0]]})."
        )

    label = pl.concat_str("priority", pl.col("types").list.sort().list.join(","), ignore_nulls=True)
    table = table.with_columns(label=label).with_columns(
        first=pl.struct("event", "id").is_first_distinct(),
        differs=pl.col("label") != pl.col("label").first().over("event", "id"),
    )
    tally.add("repeated_labels", table.filter(~pl.col("first"), ~pl.col("differs")), "Labels given again")
    conflicts = table.filter("differs")
    tally.add("conflicting_labels", conflicts, "Labels that conflict with a post's first label, which stands")
    return table.filter("first").select("event", "id", "priority", "types", "place")


def join_posts(labels: pl.DataFrame, posts: pl.DataFrame, every_label: Labels, tally: Tally) -> pl.DataFrame:
    """The labelled posts, each with its event and label."""
    ids = pl.col("id")
    labelled = posts.filter(ids.is_in(labels["id"].implode()))
    # Reading tells apart different posts of one id by a suffix, such as `~2`.
    bare = posts.with_columns(ids.str.replace(r"~\d+$", "")).filter(ids != posts["id"])
    clashes = pl.concat([labelled, bare.filter(ids.is_in(labels["id"].implode()))]).filter(
        ids.is_duplicated()
    )
    if clashes.height:
        raise InputError(
            f"Different posts have the id {clashes['id'][0]!r}, so its label could be for either. "
            "Give each post its own id, or build from one file at a time."
        )
    if labelled.is_empty():
        raise InputError(
            f"The labels and the posts have no id in common: a label's is {labels['id'][0]!r} "
            f"({labels['place'][0]})"
            + "".join(f", and a post's is {id!r}" for id in posts["id"].head(1))
            + ". Check that they are of the same stream, and that both have a column of post ids."
        )
    lost = labels.filter(~ids.is_in(posts["id"].implode()))
    tally.add("labels_without_posts", lost, "Labels without a post, left out")
    unlabelled = posts.filter(~ids.is_in(every_label.table["id"].implode()))
    tally.add("posts_without_labels", unlabelled, "Posts without a label, left out")
    joined = labelled.join(labels.drop("place"), on="id", maintain_order="left")
    if names := sorted(set(lost["event"]) - set(joined["event"])):
        tally.notes.append(f"Events with none of their posts, left out: {', '.join(names)}.")
    tally.add(
        "posts_without_time",
        joined.filter(POSTED_AT.is_null()),
        "Posts with no time, ordered after any with one",
    )
    return joined


def in_time_order(posts: pl.DataFrame) -> pl.DataFrame:
    """Ties go by id where all ids are numbers, which platforms give out in order; else by input order."""
    by_id = [pl.col("id").str.len_bytes(), pl.col("id")] if posts["id"].str.contains(r"^\d+$").all() else []
    return posts.sort([POSTED_AT, *by_id], nulls_last=True, maintain_order=True)
