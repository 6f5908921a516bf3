"""From labels to candidates: batches become events, each post keeps one label, and the label rule chooses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import polars as pl

from tidings.collection.events import PRIORITIES, UNNAMED, folded
from tidings.collection.labels import TYPES, SetAside, priority_name, type_name
from tidings.documents import POSTED_AT
from tidings.errors import InputError, UsageError, unknown

ANY = "any"
# TREC-IS splits an event among assessors by a suffix after its year: 2018A, 2015S3.
_BATCH_SUFFIX = re.compile(r"(?<=(?:19|20)\d\d)(?:[A-Z]|S\d+)$")


def labels_by_event(
    labels: pl.DataFrame, exclude: Sequence[str], merge_batches: bool, aside: SetAside
) -> pl.DataFrame:
    """One label for each post of each event: the first that was given."""
    spellings: dict[str, str] = {}
    events = {}  # by batch
    for batch in labels["batch"].drop_nulls().unique(maintain_order=True):
        name = _BATCH_SUFFIX.sub("", batch) if merge_batches else batch
        events[batch] = spellings.setdefault(folded(name), name)
    if len(spellings) > 1 and labels["batch"].has_nulls():
        place = labels.filter(pl.col("batch").is_null())["place"][0]
        raise InputError(f"{place}: this label names no event, and others name several. Fill in its event.")

    left_out: list[str] = []
    for name in exclude:
        if not events:
            raise UsageError(f"Cannot exclude {name!r}: the table of labels names no events or batches.")
        named = [batch for batch, event in events.items() if folded(name) in (folded(batch), folded(event))]
        if not named:
            raise unknown("batch to exclude", name, events)
        left_out += named
    excluded = pl.col("batch").is_in(left_out).fill_null(False)
    aside.add("excluded", labels.filter(excluded).drop("place"), "Labels in excluded batches")
    labels = labels.filter(~excluded)
    if labels.is_empty():
        raise UsageError("Every label is excluded. Exclude fewer batches.")
    if merged := [f"{one} into {event}" for one, event in events.items() if one not in (event, *left_out)]:
        aside.notes.append(f"Batches merged into events: {len(merged):,} (such as {merged[0]}).")

    only_event = next(iter(events.values()), UNNAMED)
    labels = labels.with_columns(
        event=pl.col("batch").replace_strict(events, default=only_event, return_dtype=pl.String),
        label=pl.concat_str("priority", pl.col("types").list.sort().list.join(","), ignore_nulls=True),
    )
    first = pl.struct("event", "id").is_first_distinct()
    differs = pl.col("label") != pl.col("label").first().over("event", "id")
    aside.add("repeated_labels", labels.filter(~first, ~differs), "Labels given again")
    saying = "Labels that conflict with a post's first label, which stands"
    aside.add("conflicting_labels", labels.filter(differs), saying)
    return labels.filter(first).select("event", "id", "priority", "types", "place")


def join_posts(
    labels: pl.DataFrame, posts: pl.DataFrame, every_id: pl.Series, aside: SetAside
) -> pl.DataFrame:
    """The labelled posts, each with its event and label. `every_id` includes those of excluded labels."""
    id = pl.col("id")
    # Reading tells apart different posts of one id by a suffix, such as `~2`.
    bare = posts.select(id.str.replace(r"~\d+$", "")).filter(id != posts["id"])
    clashes = pl.concat([posts.select(id), bare]).filter(id.is_in(labels["id"].implode()))
    for clash in clashes.filter(id.is_duplicated())["id"]:
        raise InputError(
            f"Different posts have the id {clash!r}, so its label could be for either. "
            "Give each post its own id, or build from one file at a time."
        )
    joined = posts.join(labels.drop("place"), on="id", maintain_order="left")
    if joined.is_empty():
        raise InputError(
            f"The labels and the posts have no id in common: a label's is {labels['id'][0]!r} "
            f"({labels['place'][0]}), and a post's is {posts['id'].first()!r}. "
            "Check that they are of the same stream, and that both have a column of post ids."
        )
    lost = labels.filter(~id.is_in(posts["id"].implode()))
    aside.add("labels_without_posts", lost, "Labels without a post, left out")
    unlabelled = posts.filter(~id.is_in(every_id.implode()))
    aside.add("posts_without_labels", unlabelled, "Posts without a label, left out")
    if names := sorted(set(lost["event"]) - set(joined["event"])):
        aside.notes.append(f"Events with none of their posts, left out: {', '.join(names)}.")
    untimed = joined.filter(POSTED_AT.is_null())
    aside.add("posts_without_time", untimed, "Posts with no time, ordered after any with one")
    return joined


def in_time_order(posts: pl.DataFrame) -> pl.DataFrame:
    """Ties go by id where all ids are numbers, which platforms give out in order; else by input order."""
    by_id = [pl.col("id").str.len_bytes(), pl.col("id")] if posts["id"].str.contains(r"^\d+$").all() else []
    return posts.sort([POSTED_AT, *by_id], nulls_last=True, maintain_order=True)


@dataclass(frozen=True)
class LabelRule:
    """A candidate has one of the types and one of the priorities. An empty tuple allows any."""

    types: tuple[str, ...]
    priorities: tuple[str, ...]

    @classmethod
    def parse(cls, types: str | Sequence[str], priorities: str | Sequence[str]) -> "LabelRule":
        levels = []
        for name in _names(priorities):
            if (level := priority_name(name)) is None:
                raise unknown("priority", name, (*map(str.lower, PRIORITIES), ANY))
            levels.append(level)
        return cls(tuple(map(type_name, _names(types))), tuple(levels))

    @property
    def of_type(self) -> pl.Expr:
        return _has_type(self.types) if self.types else pl.lit(True)

    @property
    def holds(self) -> pl.Expr:
        return self.of_type & (pl.col("priority").is_in(self.priorities) if self.priorities else pl.lit(True))

    def check(self, labels: pl.DataFrame, aside: SetAside) -> None:
        """Refuse a rule that these labels cannot meet, and count the types that look like misspellings."""
        found = sorted(labels["types"].explode().drop_nulls().unique())
        if self.priorities and labels["priority"].is_null().all():
            raise InputError("The labels give no priorities. Add a column `priority`, or use --priority any.")
        if self.types and not found:
            raise InputError("The labels give no information types. Add a column `types`, or use --type any.")
        if self.types and not set(self.types) & set(found):
            raise InputError(
                f"No label has the type {' or '.join(self.types)}; they have {', '.join(found[:30])}. "
                "Name the ones that belong in a summary with --type, or use --type any."
            )
        for name in self.types:
            if name not in found and name not in TYPES:
                raise unknown("type", name, found[:30])
        wanted = [name.lower() for name in self.types]
        near = [name for name in found if name not in (*TYPES, *self.types) and _is_like(name, wanted)]
        misspelled = labels.filter(_has_type(near) & ~self.of_type)
        saying = f"Labels whose type is only like a wanted one ({', '.join(near[:5])}; see --rename)"
        aside.add("similar_types", misspelled, saying)


def _has_type(names: Sequence[str]) -> pl.Expr:
    return pl.any_horizontal(pl.lit(False), *(pl.col("types").list.contains(name) for name in names))


def _is_like(name: str, wanted: Sequence[str]) -> bool:
    return any(other in name for other in wanted) or bool(get_close_matches(name, wanted, 1, 0.75))


def _names(given: str | Sequence[str]) -> list[str]:
    names = [name.strip() for name in (given if isinstance(given, str) else ",".join(given)).split(",")]
    return [] if ANY in map(str.lower, names) else [name for name in names if name]
