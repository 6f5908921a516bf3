"""The MultiLing Pilot 2011 Dataset: ten topics of ten articles, in seven languages."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

from tidings.collection.events import Collection, Event, documents_of
from tidings.collection.plain_files import read_text
from tidings.errors import InputError, unknown
from tidings.readers.times import plain_date

# Each language's code, and its Windows code page.
_LANGUAGES = {
    "arabic": ("ar", "cp1256"),
    "czech": ("cs", "cp1250"),
    "english": ("en", "cp1252"),
    "french": ("fr", "cp1252"),
    "greek": ("el", "cp1253"),
    "hebrew": ("he", "cp1255"),
    "hindi": ("hi", "utf-8"),
}
_WORDS = 250
_SOURCE = re.compile(r"(?i)(M\d{3})(\d)\.([a-z]+)")
_MODEL = re.compile(r"(?i)(M\d{3})\.([a-z]+)\.\d+")
_TOPIC = re.compile(r"(?i)M\d{3}")
_ENGLISH_DATE = re.compile(r"(?:[A-Za-z]+day,? +)?([A-Za-z]+ +\d{1,2}, *\d{4})\W*")
_HEAD_LINES, _DATE_WORDS = 4, 7


def marks(path: Path) -> bool:
    return bool(_SOURCE.fullmatch(path.name))


def language_name(language: str | None) -> str:
    """The name that the files use, for a name or a code. English is the default."""
    for name, (code, _) in _LANGUAGES.items():
        if (language or "en").lower() in (name, code):
            return name
    raise unknown("language", str(language), _LANGUAGES)


def read(folder: Path, files: Sequence[Path], language: str | None = None) -> Collection:
    """One language's topics, with the entrants' summaries as systems. ID9 is a baseline, ID10 a topline."""
    name = language_name(language)
    code, legacy = _LANGUAGES[name]
    sources: dict[str, dict[str, Path]] = defaultdict(dict)
    references: dict[str, dict[str, str]] = defaultdict(dict)
    systems: dict[str, dict[str, str]] = defaultdict(dict)
    for path in files:
        if source := _SOURCE.fullmatch(path.name):
            sources[source[3].lower()][path.stem.upper()] = path
        elif path.parent.name.lower() == name and (model := _MODEL.fullmatch(path.name)):
            references[model[1].upper()][model[2]] = read_text(path, legacy).strip()
        elif path.parent.name.lower() == name and _TOPIC.fullmatch(path.name):
            systems[path.name.upper()][path.parent.parent.name] = read_text(path, legacy).strip()
    if not sources[name]:
        raise InputError(f"{folder} has no source texts in {name}. Choose another with --language.")
    articles = defaultdict(list)
    for id, path in sorted(sources[name].items()):
        # The others are translations, with dates spelled in many ways, so the English text gives the date.
        day = _date(read_text(sources["english"][id])) if id in sources["english"] else None
        articles[id[:4]].append(_article(id, read_text(path, legacy), day))
    events = []
    for topic, rows in articles.items():
        entrants = dict(sorted(systems[topic].items(), key=lambda entry: (len(entry[0]), entry[0])))
        documents = documents_of(rows, "article", code)
        events.append(
            Event(topic, documents, references[topic], words=_WORDS, systems=entrants, language=code)
        )
    notes = () if language else ("Reading MultiLing's English topics. Choose others with --language.",)
    return Collection(f"MultiLing 2011, {name.title()}", events, path=folder, notes=notes)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _date(english: str) -> date | None:
    found = (_ENGLISH_DATE.match(line) for line in _lines(english)[:_HEAD_LINES])
    return next(filter(None, (plain_date(match[1]) for match in found if match)), None)


def _article(id: str, text: str, day: date | None) -> dict[str, Any]:
    """A file is a headline, a line with the date, and the body."""
    title, *body = _lines(text) or [""]
    for at, line in enumerate(body[: _HEAD_LINES - 1]):
        if len(line.split()) <= _DATE_WORDS and re.search(r"\d{4}", line):
            del body[at]
            break
    return {"id": id, "title": title if body else None, "text": "\n\n".join(body) or title, "time": day}
