"""NIST's TAC summarization data (2008 to 2011), unpacked anywhere under one folder.

Each document set is an event, such as D1001-A. Set B comes after set A.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tidings.collection.events import Collection, Event, documents_of
from tidings.collection.plain_files import read_text
from tidings.errors import InputError
from tidings.readers.exports.newswire import attribute, element, plain, story

_CATEGORIES = {"1": "disaster", "2": "attack", "3": "health", "4": "resources", "5": "trial"}
_WORDS = 100
_DOCUMENT_SET = re.compile(r"(?i)(D\d{4})[A-Z]?-([AB])")
_SUMMARY = re.compile(r"(?i)(D\d{4}-[AB])\.M\.\d+\.[A-Z]\.([A-Z]|\d+)(?:\.txt)?")
_TOPIC = re.compile(r"(?is)<topic\s([^<>]*)>(.*?)(?=<topic\s|\Z)")


def marks(path: Path) -> bool:
    return bool(_DOCUMENT_SET.fullmatch(path.parent.name) or _SUMMARY.fullmatch(path.name))


def by_people(summaries: dict[str, str]) -> dict[str, str]:
    return {name: summaries[name] for name in sorted(summaries) if name.isalpha()}


def read_summaries(files: Sequence[Path]) -> dict[str, dict[str, str]]:
    """By document set, then by summarizer: a number for a machine, a letter for a person."""
    summaries: dict[str, dict[str, str]] = defaultdict(dict)
    # A summary may be there several times. ROUGE's copy, in sentences, is read last; BE's is no text.
    for path in sorted(files, key=lambda path: path.parent.parent.name.upper() == "ROUGE"):
        if (name := _SUMMARY.fullmatch(path.name)) and path.parent.parent.name.upper() != "BE":
            summaries[name[1].upper()][name[2].upper()] = read_text(path).strip()
    return summaries


def read(folder: Path, files: Sequence[Path]) -> Collection:
    sets: dict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
    summaries = read_summaries(files)
    topics: dict[str, str] = {}
    for path in files:
        if (name := _DOCUMENT_SET.fullmatch(path.parent.name)) and not _SUMMARY.fullmatch(path.name):
            article = _article(path)
            sets[f"{name[1]}-{name[2]}".upper()][article["id"]] = article
        elif "topic" in path.name.lower():
            topics |= {attribute("id", found[1])[:5]: found[0] for found in _TOPIC.finditer(read_text(path))}
    if not sets:
        raise InputError(
            f"{folder} has TAC's summaries but not its documents (folders such as D1001A-A). "
            "Unpack the documents and the evaluation results under one folder, and name that."
        )
    events, notes = [], []
    for id, articles in sorted(sets.items()):
        topic, first = topics.get(id[:5], ""), f"{id[:5]}-A"
        listed = set(re.findall(r'(?i)<doc\s+id\s*=\s*"\s*([^"\s]+)', element(f"docset{id[-1]}", topic)))
        if lacking := sorted(listed - articles.keys()):
            notes.append(f"{id} lacks documents that its topic lists: {', '.join(lacking)}.")
        if id != first and first not in sets:
            raise InputError(f"{folder} has the documents of {id} but not of {first}, which come first.")
        peers = sorted(filter(str.isdigit, summaries[id]), key=int)
        event = Event(
            id,
            documents_of(list(articles.values()), "article"),
            references=by_people(summaries[id]),
            systems={f"peer {number}": summaries[id][number] for number in peers},
            title=plain(element("title", topic)) or None,
            category=_CATEGORIES.get(attribute("category", topic.partition(">")[0])),
            after=None if id == first else first,
            words=_WORDS,
            language="en",
        )
        events.append(event)
    if untitled := sum(event.title is None for event in events):
        notes.append(f"No topics file gives a title or category for {untitled} of the document sets.")
    return Collection("TAC", events, path=folder, notes=tuple(notes))


def _article(path: Path) -> dict[str, Any]:
    markup = read_text(path)
    if not re.search(r"(?i)<text[\s>/]", markup):
        raise InputError(f"{path} has no <TEXT> element, so it is not a TAC document. Move it away.")
    return story(markup, re.sub(r"(?i)\.(xml|sgml?|txt)$", "", path.name))
