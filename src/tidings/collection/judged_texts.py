"""Judgments name posts by id, which may be a row number. A rebuild must not give one to another text."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from tidings.collection.events import Event
from tidings.collection.judgments.records import standing
from tidings.collection.judgments.store import opened
from tidings.documents import WORLDWIDE_ID
from tidings.errors import UsageError

Digests = dict[str, dict[str, str]]  # by event, then by post


def check_judged_texts(folder: Path, old: Iterable[Event], new: Iterable[Event], absent: Digests) -> Digests:
    """Refuse new events in which a judged id has other words. Gives the judged posts that they lack.

    `absent` is what the last rebuild gave, so that an id cannot come back later with another text.
    """
    judged: dict[str, set[str]] = {}
    with opened(folder) as store:
        for judgment in standing(store.history()):
            judged.setdefault(judgment.event, set()).update((judgment.post, judgment.repeats))
    if not judged:
        return {}
    before, after = (
        {each.id: _digests(each, judged.get(each.id, ())) for each in side} for side in (old, new)
    )
    lacking: Digests = {}
    for event in judged:
        for post, digest in (absent.get(event, {}) | before.get(event, {})).items():
            if post not in after.get(event, {}):
                lacking.setdefault(event, {})[post] = digest
            elif after[event][post] != digest:
                raise UsageError(
                    f"Post {post} of {event} has been judged, and the input gives its id to another text. "
                    f"Give each post the id that it has in {folder}, or build into a new folder."
                )
    return lacking


def _digests(event: Event, ids: Iterable[str]) -> dict[str, str]:
    """A platform's id names one post for good, though another export may have more of its text."""
    is_local = pl.col("id").str.len_bytes() < WORLDWIDE_ID
    posts = event.documents.table.filter(pl.col("id").is_in(list(ids)), is_local)
    return {
        id: hashlib.sha256(re.sub(r"https?://\S+|\W", "", text).casefold().encode()).hexdigest()[:16]
        for id, text in posts.select("id", "text").iter_rows()
    }
