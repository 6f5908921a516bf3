"""Judgments name posts by id, which may be a row number. A rebuild must not give one to another text."""

import re
from collections.abc import Iterable
from pathlib import Path

from tidings.collection.events import Event
from tidings.collection.judgments.records import standing
from tidings.collection.judgments.store import open_store
from tidings.collection.manifests import digest, read_manifest
from tidings.documents import WORLDWIDE_ID
from tidings.errors import UsageError


def check_judged_texts(folder: Path, old: Iterable[Event], new: Iterable[Event]) -> dict[str, dict[str, str]]:
    """Refuse new events in which a judged id has other words, and return the judged posts that they lack.

    The manifest keeps those as `absent`, so that an id cannot come back later with another text.
    """
    with open_store(folder) as store:
        judged = {(one.event, id) for one in standing(store.history()) for id in (one.post, one.repeats)}
    if not judged:
        return {}
    absent = read_manifest(folder).get("absent", {})
    before = {(event, post): absent[event][post] for event in absent for post in absent[event]}
    after = _digests(new, judged)
    lacking: dict[str, dict[str, str]] = {}
    for (event, post), words in (before | _digests(old, judged)).items():
        if (event, post) not in after:
            lacking.setdefault(event, {})[post] = words
        elif after[event, post] != words:
            raise UsageError(
                f"Post {post} of {event} has been judged, and the input gives its id to another text. "
                f"Give each post the id that it has in {folder}, or build into a new folder."
            )
    return lacking


def _digests(events: Iterable[Event], wanted: set[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """A platform's long id is left out: it names one post for good, though exports may cut its text."""
    return {
        (event.id, id): digest(re.sub(r"https?://\S+|\W", "", text).casefold().encode())
        for event in events
        for id, text in event.documents.table.select("id", "text").iter_rows()
        if (event.id, id) in wanted and len(id.encode()) < WORLDWIDE_ID
    }
