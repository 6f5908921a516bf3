"""Events' titles and categories, from a TREC topics file."""

import html
import re
from pathlib import Path

from tidings.collection.plain_files import file_text
from tidings.errors import InputError

_ATTACKS = ("shooting", "bombing", "hostage")
_DISASTERS = ("wildfire", "fire", "earthquake", "flood", "typhoon", "storm", "tornado", "accident")
_CATEGORIES = dict.fromkeys(_ATTACKS, "attack") | dict.fromkeys(_DISASTERS, "disaster")


def read_topics(path: Path) -> dict[str, tuple[str | None, str | None]]:
    """The title and category of each `<dataset>`, by its name in lower case."""
    topics = {}
    for entry in file_text(path).split("<top>")[1:]:
        fields = {tag: html.unescape(value).strip() for tag, value in re.findall(r"<(\w+)>([^<]*)", entry)}
        if name := fields.get("dataset"):
            topics[name.casefold()] = fields.get("title"), _CATEGORIES.get(fields.get("type", "").lower())
    if not topics:
        raise InputError(f"{path} has no topics. Write each as <top> with a <dataset> and a <title>.")
    return topics
