"""Reading judgments from files: our exports and stores, the tweet paper's files, and a user's own tables."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from tidings.collection.judgments import records as r
from tidings.collection.judgments.records import Judgment
from tidings.collection.judgments.store import STORE, check_version, opened
from tidings.errors import InputError
from tidings.readers.tables import read_table
from tidings.readers.times import parse_times

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]
Row = dict[str, Any]

OTHERS = "*"  # in place of a sub-event: all those that the row did not name

_COLUMNS = {
    "id": ("post id", "tweet id", "status id", "document id", "id", "id str", "post", "tweet"),
    "event": ("event id", "content.event", "event name", "topic"),
    "subevent": ("subevent id", "subevent"),
    "judgment": ("judgement", "answer", "coverage", "redundancy", "decision", "verdict"),
    "label": ("annotation", "value", "status"),  # the answer, where no better column gives it
    "new": ("is new", "novel"),
    "known": ("already known", "redundant", "is redundant", "duplicate", "is duplicate"),
    "restored": ("restore",),
    "partly": ("partial", "partially"),
    "whole": ("the whole",),
    "repeats": ("duplicate of",),
    "text": ("description", "subevent text", "summary"),
    "date": ("day",),
    "annotator": ("assessor", "judge", "rater", "coder", "annotated by"),
} | dict.fromkeys(("task", "ruling", "start", "end", "judged_at", "format_version"), ())
_YES_OR_NO = {"new": (r.NEW, r.KNOWN), "known": (r.KNOWN, r.NEW), "restored": (r.RESTORED, r.REMOVED)}
_ANSWER_COLUMNS = ("judgment", *_YES_OR_NO, "partly", "whole")
# Spreadsheets spell a truth value in their own language.
_TRUTH = dict.fromkeys(("true", "yes", "y", "t", "1", "1.0", "vrai", "wahr", "verdadero", "vero"), True)
_TRUTH |= dict.fromkeys(("false", "no", "n", "f", "0", "0.0", "faux", "falsch", "falso"), False)
_TASKS = {value: task for task, values in r.ANSWERS.items() for value in values}
_SYNONYMS = {"already known": r.KNOWN, "redundant": r.KNOWN, "duplicate": r.KNOWN, "restore": r.RESTORED}
_SYNONYMS |= {"the whole": r.WHOLE, "partial": r.PARTLY, "partially": r.PARTLY, "not at all": r.NONE}
_DAMAGED = re.compile(r"\d(?:[.,]\d+E\+?|E\+)\d+", re.IGNORECASE)
_STAMPS = re.compile(r"(\d{4}-\d\d-\d\d)? (\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z)?")
_FORMULA_GUARD = re.compile(r"""(^|[;\t\n])'(?=[ "]*[=+\-@＝＋－＠])""")


@dataclass(frozen=True)
class Incoming:
    """Judgments not yet tied to a collection: an event may be empty, and a sub-event `OTHERS`."""

    judgments: list[Judgment] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # rows left out, by reason


def read_judgments(
    paths: Paths, *, annotator: str | None = None, event: str | None = None, day_first: bool | None = None
) -> Incoming:
    """Read files, folders of files, stores and other collections. A table's columns tell what it holds.

    Rows that name no annotator are `annotator`'s, or else go under their file's name. Rows that name no
    event are in `event`, or else wherever their post is.
    """
    incoming = Incoming()
    for path in map(Path, [paths] if isinstance(paths, str | PathLike) else paths):
        for file in _files(path):
            if _is_store(file):
                incoming.judgments.extend(_stored(file))
            else:
                name = annotator or file.name.rsplit(".", 1)[0][: r.LONGEST_NAME]
                _read_rows(file, Judgment("", "", annotator=name, source=file.name), day_first, incoming)
    _join_subevents(incoming.judgments)
    for at, judgment in enumerate(incoming.judgments):
        incoming.judgments[at] = judgment._replace(event=judgment.event or event or "")
    return incoming


def _files(path: Path) -> list[Path]:
    if (path / STORE).is_file():
        return [path / STORE]
    if not path.is_dir():
        return [path]
    ignored = (".", "~$", "readme", "licen", "thumbs.db")
    found = sorted(file for file in path.iterdir() if not file.name.lower().startswith(ignored))
    if not found or (path / "events").is_dir():
        raise InputError(f"{path} holds no judgments. Name a table, or a collection that was annotated.")
    return found


def _is_store(file: Path) -> bool:
    try:
        with file.open("rb") as stream:
            return file.is_file() and stream.read(16) == b"SQLite format 3\0"
    except OSError:
        return False  # the table reader says why


def _stored(file: Path) -> list[Judgment]:
    with opened(file) as store:
        history = store.history()
    for one in history:
        texts = (*one[:6], one.repeats, one.text, one.date, one.time, one.source)
        is_text = all(isinstance(text, str) for text in texts)
        if not (is_text and _is_valid(one.task, one.value) and _STAMPS.fullmatch(f"{one.date} {one.time}")):
            raise InputError(f"{file} is damaged at row {one.number}. Import an export of it instead.")
    return r.mergeable(history)


def _is_valid(task: str, value: str) -> bool:
    return task in r.VALUES and value in (*r.VALUES[task], r.WITHDRAWN)


def _read_rows(file: Path, blank: Judgment, day_first: bool | None, incoming: Incoming) -> None:
    table = read_table(file, _COLUMNS, required=())
    filled = {name for name in _COLUMNS if table[name].count()}
    for version in table["format_version"].cast(pl.Float64, strict=False).drop_nulls().unique():
        check_version(file, version)
    holds_answers = bool(filled & {*_ANSWER_COLUMNS})
    if not holds_answers and any(_word(cell) in _TASKS for cell in table["label"].drop_nulls().unique()):
        table, holds_answers = table.with_columns(judgment="label"), True
    holds_subevents = {"text", "subevent"} & filled or {"id", "event"} <= filled
    if table.height and not holds_answers and not holds_subevents:
        raise InputError(
            f"{file} holds no judgments. It needs the columns id and new; or id, subevent and coverage; "
            "or, for sub-events, event, date and text."
        )
    if holds_answers and "task" not in filled:
        table = table.with_columns(date=pl.lit(None, pl.String))  # it is the post's
    for name, layout in (("date", "%Y-%m-%d"), ("judged_at", "%Y-%m-%dT%H:%M:%S%.6fZ")):
        times = parse_times(table[name], day_first=day_first, where=str(file))
        for line, cell in table.filter(times.is_null() & table[name].is_not_null())["line", name].rows()[:1]:
            raise InputError(f"{file}, line {line}: {cell!r} is not a date. Write it as 2025-03-14.")
        table = table.with_columns(times.dt.strftime(layout).alias(name))
    seen: dict[r.Key, tuple[int, Judgment]] = {}
    for line, *cells in table.select("line", *_COLUMNS).iter_rows():
        row = {
            name: _FORMULA_GUARD.sub(r"\1", cell or "") for name, cell in zip(_COLUMNS, cells, strict=True)
        }
        try:
            found = list(_judgments(row, blank, holds_answers))
            for one in found:
                earlier_line, earlier = seen.setdefault(one.key, (line, one))
                if not one.time and not earlier.time and earlier.value != one.value:
                    raise InputError(
                        f"it contradicts line {earlier_line}. Remove one, or add an annotator column."
                    )
        except InputError as error:
            raise InputError(f"{file}, line {line}: {error}") from None
        incoming.judgments.extend(found)
        incoming.skipped.update(["with no answer"] * (not found))


def _judgments(row: Row, blank: Judgment, holds_answers: bool) -> Iterator[Judgment]:
    for name in ("id", "repeats"):
        if _DAMAGED.fullmatch(row[name]):
            raise InputError(f"a spreadsheet damaged the id {row[name]}. Save the column as text.")
    if len(row["text"]) > r.LONGEST_TEXT and (row["task"] or not holds_answers):
        raise InputError(f"the text is over {r.LONGEST_TEXT:,} characters. Shorten it.")
    base = blank._replace(
        event=row["event"],
        annotator=r.annotator_name(row["annotator"] or blank.annotator),
        time=row["judged_at"],
    )
    task, word = row["task"].lower(), _word(row["judgment"])
    if task == r.SUBEVENT or not holds_answers:
        yield _subevent(row, base._replace(task=r.SUBEVENT, value=word if word == r.WITHDRAWN else r.LISTED))
        return
    if not any(row[name] for name in _ANSWER_COLUMNS):
        return
    if not row["id"]:
        raise InputError("there is no post id. Give it in a column named id.")
    base = base._replace(post=row["id"], ruling=bool(row["ruling"]) and _truth(row, "ruling"))
    if task == r.FLAG and _is_valid(task, word):
        start, end = (
            int(row[name]) if re.fullmatch(r"\d{1,9}", row[name]) else None for name in ("start", "end")
        )
        yield base._replace(task=task, value=word, ruling=False, text=row["text"], start=start, end=end)
        return
    answers = [(row["subevent"], word)] if word else []
    for name, (yes, no) in _YES_OR_NO.items():
        if row[name]:
            answers.append(
                ("", _word(row[name]) if _word(row[name]) in _TASKS else yes if _truth(row, name) else no)
            )
    if row["partly"] or row["whole"]:
        if row["subevent"]:
            raise InputError(
                "with a subevent column, give whole, partly or not at all in one named coverage."
            )
        links = {
            id: name
            for name in (r.PARTLY, r.WHOLE)
            for id in re.findall(r"""[^][,;'"\s][^][,;'"]*""", row[name])
        }
        answers += [*((id.strip(), value) for id, value in links.items()), (OTHERS, r.NONE)]
    for subevent, value in answers:
        of = task if value == r.WITHDRAWN and task in r.ANSWERS else _TASKS.get(value)
        if of is None:
            raise InputError(
                f"{value!r} is not a judgment. Write new, already known, whole, partly or not at all."
            )
        if of == r.COVERAGE and not subevent:
            raise InputError(f"{value!r} needs the id of a sub-event, in a column named subevent.")
        yield base._replace(
            task=of,
            value=value,
            subevent=subevent if of == r.COVERAGE else "",
            repeats=row["repeats"] if value == r.KNOWN else "",
        )


def _word(cell: str) -> str:
    word = " ".join(re.sub("[_-]", " ", cell.lower()).split())
    return _SYNONYMS.get(word, word)


def _truth(row: Row, column: str) -> bool:
    if row[column].lower() not in _TRUTH:
        raise InputError(f"{column} is {row[column]!r}. Write true or false.")
    return _TRUTH[row[column].lower()]


def _subevent(row: Row, base: Judgment) -> Judgment:
    id, text = row["subevent"] or row["id"], row["text"]
    if not text and " " in row["subevent"]:  # the column named "sub-event" holds its words
        id, text = row["id"], row["subevent"]
    if not id and not text:
        raise InputError("the sub-event has no text. Give it in a column named text.")
    return base._replace(subevent=id or r.subevent_id(row["date"], text), text=text, date=row["date"])


def _join_subevents(judgments: list[Judgment]) -> None:
    """The paper gives a sub-event's words in one file, and its event and date in another."""
    subevents = [(at, one) for at, one in enumerate(judgments) if one.task == r.SUBEVENT]
    places = {one.subevent: one for _, one in subevents if not one.text}
    texts = {one.subevent: one for _, one in subevents if one.text}
    for id, place in places.items():
        if id not in texts:
            raise InputError(
                f"{place.source} gives no text for the sub-event {id!r}, and no answer. "
                "Import it together with the table of texts, or fill in its answers."
            )
    for at, one in subevents:
        if one.subevent in places:
            place, words = places[one.subevent], one if one.text else texts[one.subevent]
            judgments[at] = words._replace(event=one.event or place.event, date=one.date or place.date)
