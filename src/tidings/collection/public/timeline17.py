"""Timeline17 (Tran et al., 2013): dated articles, and journalists' timelines of the same story.

A topic is a folder with `articles.json` and `*.timeline.json`, or with `InputDocs/DATE/*` and `timelines/*`.
Its text comes as Penn Treebank tokens, which are joined again so that a comma does not count as a word.
The news page that a timeline was taken from is often among the articles, and is left out.
"""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from tidings.collection.events import Collection, Event, documents_of
from tidings.collection.plain_files import read_text
from tidings.documents import Documents
from tidings.errors import InputError

_SIGNS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_SIGNS |= {"``": "“", "''": "”", "`": "‘", r"\/": "/", r"\*": "*"}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
_ADDED_SPACE = re.compile(r" (?=(?:[.,;:?!%)\]}”']|n't|'(?:s|re|ve|ll|d|m))(?!\S))|(?<=[(\[{“‘$]) ")
_DATE_LINE = re.compile(r"(?m)^\s*(\d{4}-\d\d-\d\d)\s*$")
# The share of a timeline's runs of four words that makes an article a copy. In the eight stories that we
# have, the copies and their earlier editions hold 0.17 or more, and no other article holds over 0.09.
_COPIED = 1 / 8


def marks(path: Path) -> bool:
    has_timelines = path.name == "articles.json" and any(path.parent.glob("*.timeline.json"))
    return has_timelines or path.parent.parent.name == "InputDocs"


def read(folder: Path, files: Sequence[Path]) -> Collection:
    """Each timeline is one reference, in date order."""
    events = []
    topics: dict[Path, list[Path]] = defaultdict(list)
    for path in filter(marks, files):
        topics[path.parent if path.name == "articles.json" else path.parents[2]].append(path)
    for topic, paths in sorted(topics.items()):
        if topic / "articles.json" in paths:
            articles = _records(topic / "articles.json", "uid", "dct", "text")
        else:
            articles = [(path.name.partition(".")[0], path.parent.name, read_text(path)) for path in paths]
        rows = [
            {"id": id, "time": _day(day, topic), "text": _untokenized(text)} for id, day, text in articles
        ]
        timelines = {name: "\n".join(days.values()) for name, days in read_timelines(topic).items()}
        documents = _without_copies(documents_of(rows, "article"), list(timelines.values()))
        events.append(Event(topic.name, documents, timelines, language="en"))
    return Collection("Timeline17", events, path=folder)


def _without_copies(documents: Documents, timelines: Sequence[str]) -> Documents:
    """A method that quoted a copy would be scored against itself."""
    from tidings.metrics.scorer import score  # slow to import, and no other collection needs it

    texts, timelines = documents.table["text"], [each for each in timelines if any(map(str.isalnum, each))]
    if not (len(texts) and timelines):
        return documents
    held = score(texts, [timelines] * len(texts), "rouge-4", combine="best", warn=False)["rouge-4"].recall
    kept = documents.table.filter(held < _COPIED)
    if not (copies := len(texts) - kept.height):
        return documents
    reasons = {**documents.account.reasons, "copies of the reference timeline": copies}
    return replace(Documents.of(kept), account=replace(documents.account, read=kept.height, reasons=reasons))


def read_timelines(topic: Path) -> dict[str, dict[date, str]]:
    """A topic's timelines by name. Each gives its days in order, with one sentence a line."""
    timelines = {}
    for path in sorted([*topic.glob("*.timeline.json"), *topic.glob("timelines/[!.]*")]):
        if path.suffix == ".json":
            entries = _records(path, "date", "text")
        else:
            parts = _DATE_LINE.split(re.sub(r"(?m)^-{5,}\s*$", "", read_text(path)))
            entries = list(zip(parts[1::2], parts[2::2], strict=True))
        days: dict[date, list[str]] = {}
        for day, text in entries:
            sentences = filter(str.strip, re.split(r"\n| {2,}", text))
            days.setdefault(_day(day, path), []).extend(map(_untokenized, sentences))
        name = path.name.removesuffix(".timeline.json").removesuffix(".txt")
        timelines[name] = {day: "\n".join(days[day]) for day in sorted(days)}
    return timelines


def _untokenized(text: str) -> str:
    return _ADDED_SPACE.sub("", _SIGN.sub(lambda sign: _SIGNS[sign[0]], text)).strip()


def _day(text: str, where: Path) -> date:
    try:
        return date.fromisoformat(text[:10])
    except ValueError:
        raise InputError(f"{where}: {text!r} is not a date such as 2011-02-21.") from None


def _records(path: Path, *keys: str) -> list[tuple[str, ...]]:
    try:
        return [tuple(str(record[key] or "") for key in keys) for record in json.loads(read_text(path))]
    except (json.JSONDecodeError, RecursionError, KeyError, TypeError) as error:
        raise InputError(f"{path} must be a JSON list of objects with {', '.join(keys)}: {error}.") from error
