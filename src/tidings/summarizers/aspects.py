"""What a reader wants to know about each kind of event, and which texts tell it.

The categories and aspects are those of TAC 2010. As in Li, Song and Wang (2010), a text covers an aspect
when it holds one of the aspect's words or patterns.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from tidings.errors import InputError, unknown
from tidings.summarizers.task import Selection
from tidings.text.index import Floats, Index
from tidings.text.units import Units

VERSION = 1
_PATTERN = re.compile("/.+/", re.DOTALL)  # an entry that is a regular expression
_DAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_MONTH = r"(?:Jan(?:uary)?|Feb(?:ruary)?|March|April|May|June|July|Aug(?:ust)?|Sept?(?:ember)?|Oct(?:ober)?"
_MONTH += r"|Nov(?:ember)?|Dec(?:ember)?)"
_TIME = (
    rf"(?-u:\b)(?:{_DAY}|{_MONTH}\.? [0-9]+|(?:[0-9]+|[Ii]n) {_MONTH}"
    r"|(?i:yesterday|today|tonight|overnight|last night|this (?:morning|afternoon|evening)"
    r"|[0-9]{1,2}(?:[:.][0-9]{2})? ?(?:[ap]\.?m|gmt|utc)))(?-u:\b)"
)
_PLACE = r"(?-u:\b)(?:[Ii]n|[Nn]ear|at|off|across|outside|(?:north|south|east|west) of) (?:the )?"
_PLACE += r"(?:(?:north|south|east|west|central)[a-z-]* )?#?\p{Lu}\p{L}"


@dataclass(frozen=True)
class Category:
    name: str
    aspects: Mapping[str, Sequence[str]]  # each aspect's words, phrases and patterns
    cues: Sequence[str]  # the words that point to this category

    def counts(self, texts: pl.Series, index: Index) -> Floats:
        """Texts by aspects: how often each text holds each aspect's entries."""
        return np.column_stack([_matches(entries, texts, index) for entries in self.aspects.values()])


def load_categories(path: str | None = None) -> dict[str, Category]:
    """The built-in categories, extended or replaced by a user's file."""
    table: dict[str, dict[str, list[str]]] = {}
    for file in [Path(__file__).with_suffix(".toml"), *([Path(path).expanduser()] if path else [])]:
        replaces, categories = _read(file)
        table = {} if replaces else table
        for name, aspects in categories.items():
            for aspect, entries in aspects.items():
                table.setdefault(name.lower(), {}).setdefault(aspect.upper(), []).extend(entries)
    found = {}
    for name, aspects in table.items():
        cues = aspects.pop("CUES", None) or [entry for entries in aspects.values() for entry in entries]
        if not aspects:
            raise InputError(f'{path}: [{name}] has no aspect. Add one, such as WHAT = ["word"].')
        found[name] = Category(name, aspects, cues)
    return found


def find_category(name: str, path: str | None = None) -> Category:
    categories = load_categories(path)
    if name.strip().lower() not in categories:
        raise unknown("category", name, categories)
    return categories[name.strip().lower()]


def infer_category(units: Units, path: str | None = None) -> tuple[Category, int]:
    """The category whose cues the most units hold, and how many do."""
    categories = list(load_categories(path).values())
    holders = [np.count_nonzero(_matches(each.cues, units.table["text"], units.index)) for each in categories]
    return categories[np.argmax(holders)], int(max(holders))


def with_aspects(selection: Selection, units: Units, category: str | Category) -> Selection:
    """The same picks, each with the aspects that it covers; and the aspects that none does."""
    category = find_category(category) if isinstance(category, str) else category
    names, notes = np.array(list(category.aspects)), selection.notes
    covered = np.zeros((0, len(names)), dtype=bool)
    if selection.picks:
        texts = pl.Series([pick.text(units) for pick in selection.picks])
        covered = category.counts(texts, Index.build(texts, units.index.language)) > 0
        if units.index.language != "en":
            notes += ("The built-in aspect words are English, and this input does not seem to be.",)
    picks = [
        replace(pick, aspects=tuple(names[row].tolist()))
        for pick, row in zip(selection.picks, covered, strict=True)
    ]
    uncovered = tuple(names[~covered.any(axis=0)].tolist())
    return replace(selection, picks=picks, notes=notes, category=category.name, uncovered=uncovered)


def _read(file: Path) -> tuple[bool, dict[str, dict[str, list[str]]]]:
    """Whether a file replaces the categories before it, and its entries by category and aspect."""
    from tidings.text.decoding import decode

    try:
        found = tomllib.loads(decode(file.read_bytes()))
    except OSError as error:
        raise InputError(f"Cannot read the aspects in {file}: {error.strerror}.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{file} is not valid TOML: {error}.") from error
    version, replaces = found.pop("version", VERSION), found.pop("replace", False)
    if version != VERSION:
        raise InputError(f"{file} has format version {version!r}, and this Tidings reads {VERSION}.")
    if not isinstance(replaces, bool) or not found or not all(isinstance(t, dict) for t in found.values()):
        raise InputError(f"{file} must hold [category] tables, after an optional `replace = true`.")
    for name, aspects in found.items():
        for aspect, entries in aspects.items():
            if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
                raise InputError(f'{file}: {name}.{aspect} must be a list of words, such as ["rescue"].')
            for pattern in filter(_PATTERN.fullmatch, entries):
                if pl.Series([""]).str.contains(pattern[1:-1], strict=False).item() is None:
                    raise InputError(f"{file}: {pattern} in {name}.{aspect} is no valid pattern.")
    return replaces, found


def _matches(entries: Sequence[str], texts: pl.Series, index: Index) -> Floats:
    """For each text, its matches of the patterns, and its words at which one of the phrases starts."""
    counts, phrases = np.zeros(len(index)), []
    for entry in set(entries):
        if entry == "@time":
            counts += texts.str.count_matches(_TIME).to_numpy()
        elif entry == "@place":
            counts += texts.str.replace_all(_TIME, "").str.count_matches(_PLACE).to_numpy()
        elif _PATTERN.fullmatch(entry):
            counts += texts.str.count_matches(entry[1:-1]).to_numpy()
        else:
            phrases.append(entry)
    if not phrases:
        return counts
    own, is_start = Index.build(pl.Series(phrases), index.language), np.zeros(len(index.terms), dtype=bool)
    for phrase in filter(len, np.split(index.locate(own.vocabulary)[own.terms], own.offsets[1:-1])):
        starts = np.flatnonzero(index.terms == phrase[0])
        starts = starts[starts + len(phrase) <= index.offsets[index.rows[starts] + 1]]
        is_start[starts] |= (index.terms[starts[:, None] + np.arange(len(phrase))] == phrase).all(axis=1)
    return counts + np.bincount(index.rows[is_start], minlength=len(index))
