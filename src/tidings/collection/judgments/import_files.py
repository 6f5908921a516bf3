"""Reading judgments from files: our exports and stores, the tweet paper's files, and a user's own tables."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate
from pathlib import Path

import polars as pl

from tidings.collection.judgments import records as r
from tidings.collection.judgments.store import STORE, VERSION, read_history
from tidings.collection.manifests import check_version
from tidings.collection.plain_files import visible
from tidings.errors import InputError
from tidings.readers.checks import tidy_ids
from tidings.readers.tables import read_table
from tidings.readers.times import parse_times

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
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
    "text": ("description", "subevent text", "what happened", "summary", "title", "headline"),
    "date": ("day",),
    "annotator": ("assessor", "judge", "rater", "coder", "annotated by"),
} | dict.fromkeys(("task", "ruling", "start", "end", "judged_at", "format_version"), ())
_YES_OR_NO = {"new": (r.NEW, r.KNOWN), "known": (r.KNOWN, r.NEW), "restored": (r.RESTORED, r.REMOVED)}
_ANSWER_COLUMNS = {"judgment", *_YES_OR_NO, "partly", "whole"}
# Spreadsheets spell a truth value in their own language.
_TRUTH = dict.fromkeys(("true", "yes", "y", "t", "1", "1.0", "vrai", "wahr", "verdadero", "vero"), True)
_TRUTH |= dict.fromkeys(("false", "no", "n", "f", "0", "0.0", "faux", "falsch", "falso"), False)
_TASK_OF = {value: task for task, values in r.ANSWERS.items() for value in values}
_SYNONYMS = {"already known": r.KNOWN, "redundant": r.KNOWN, "duplicate": r.KNOWN, "restore": r.RESTORED}
_SYNONYMS |= {"the whole": r.WHOLE, "partial": r.PARTLY, "partially": r.PARTLY, "not at all": r.NONE}
# The apostrophe that keeps an exported cell from running as a formula.
_FORMULA_GUARD = re.compile(r"""(^|[;\t\n])'(?=[ "]*[=+\-@＝＋－＠])""")
_ID_IN_A_LIST = re.compile(r"""[^][,;'"\s][^][,;'"]*""")
_DATE_AND_TIME = re.compile(r"(\d{4}-\d\d-\d\d)? (\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z)?")
# What browsers and file managers add to the name of a second copy.
_COPY_MARK = re.compile(r"(?i)^copy of |(?: ?\(\d{1,2}\)|[ -]+\(?copy(?: \d+)?\)?)+$")
_NUMBERED = re.compile(r"[ _-]\d{1,2}$")  # a copy only if the rest is a known name: "coder 2" is usual


def read_judgments(
    paths: Paths, known: Collection[str], day_first: bool | None, annotator: str = "", event: str = ""
) -> list[r.Judgment]:
    """Read files, folders of files, stores and other collections. A table's columns tell what it holds.

    Rows that name no annotator are `annotator`'s, or else go under their file's name; `known` has the names
    in use. Rows that name no event are in `event`. A row with no answer gives a judgment with no task.
    """
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    judgments, named_by = [], {}
    for file in (file for path in paths for file in _files(Path(path))):
        if _is_store(file):
            judgments += _read_store(file)
            continue
        name = r.annotator_name(annotator or file.name.rsplit(".", 1)[0][: r.LONGEST_NAME])
        judgments += (rows := list(_read_sheet(file, name, day_first)))
        if not annotator and any(one.annotator == name and one.post for one in rows):
            named_by[name] = file.name
    _refuse_copies(named_by, known)
    judgments = [one._replace(event=one.event or event) for one in _join_subevents(judgments)]
    for source in (one.source for one in judgments if one.task == r.SUBEVENT and not one.event):
        remedy = "Add a column named event, or import it together with the table that has one."
        raise InputError(f"{source} does not say which event its sub-events are in. {remedy}")
    return judgments


def _refuse_copies(named_by: dict[str, str], known: Collection[str]) -> None:
    """Refuse a new annotator named by a file like `Ann (1).csv`: it may be Ann's, or another person's."""
    names = {name.casefold() for name in (*known, *named_by)}
    for name in sorted(named_by.keys() - known):
        unnumbered = _NUMBERED.sub("", name)
        is_numbered = unnumbered != name and unnumbered.casefold() in names
        if (original := unnumbered if is_numbered else _COPY_MARK.sub("", name)) != name:
            raise InputError(
                f"{named_by[name]} is named like a second copy of a file, so it is not clear whose answers "
                f"it holds: {original}'s, or someone else's. Rename it, or say whose with --annotator."
            )


def _files(path: Path) -> list[Path]:
    if (path / STORE).is_file():
        return [path / STORE]
    found = [file for file in visible(path) if not file.name.lower().startswith(("readme", "licen"))]
    if path.is_dir() and (not found or (path / "events").is_dir()):
        raise InputError(f"{path} holds no judgments. Name a table, or a collection that was annotated.")
    return found or [path]


def _is_store(file: Path) -> bool:
    if not (file.is_file() and os.access(file, os.R_OK)):
        return False  # the table reader takes a pipe, or says what is wrong
    with file.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"


def _read_store(file: Path) -> list[r.Judgment]:
    history = read_history(file)
    for one in history:
        texts = (*one.item, one.value, one.annotator, one.repeats, one.text, one.date, one.time, one.source)
        is_valid = all(isinstance(text, str) for text in texts) and r.is_valid(one.task, one.value)
        if not (is_valid and _DATE_AND_TIME.fullmatch(f"{one.date} {one.time}")):
            raise InputError(f"{file} is damaged at row {one.number}. Import an export of it instead.")
    return [one._replace(number=0) for one in r.mergeable(history)]


def _read_sheet(file: Path, annotator: str, day_first: bool | None) -> Iterator[r.Judgment]:
    table = read_table(file, _COLUMNS, required=())
    for version in table["format_version"].cast(pl.Float64, strict=False).drop_nulls().unique():
        check_version(file, version, VERSION)
    table, holds_answers = _resolve_columns(file, table.with_columns(line=_sheet_rows(file, table["line"])))
    for name in ("id", "repeats") if holds_answers else ():
        ids, damaged = tidy_ids(table[name].alias("id"))
        for line, id in table.filter(damaged)["line", name].rows():
            raise InputError(f"{file}, row {line}: a spreadsheet damaged the id {id}. Save the ids as text.")
        table = table.with_columns(ids.alias(name))
    for name, layout in (("date", "%Y-%m-%d"), ("judged_at", "%Y-%m-%dT%H:%M:%S%.6fZ")):
        times = parse_times(table[name], day_first=day_first, where=str(file))
        for line, cell in table.filter(times.is_null() & table[name].is_not_null())["line", name].rows():
            raise InputError(f"{file}, row {line}: {cell!r} is not a date. Write it as 2025-03-14.")
        table = table.with_columns(times.dt.strftime(layout).alias(name))
    for cells in table.iter_rows(named=True):
        row = {name: _FORMULA_GUARD.sub(r"\1", cells[name] or "") for name in _COLUMNS}
        try:
            name = r.annotator_name(row["annotator"] or annotator)
            base = r.Judgment("", row["event"], annotator=name, time=row["judged_at"], source=file.name)
            yield from _read_row(row, base._replace(number=cells["line"]), holds_answers)
        except InputError as error:
            raise InputError(f"{file}, row {cells['line']}: {error}") from None


def _resolve_columns(file: Path, table: pl.DataFrame) -> tuple[pl.DataFrame, bool]:
    """Decide what the ambiguous columns hold, and whether the rows are answers rather than sub-events."""
    filled = {name for name in _COLUMNS if table[name].count()}
    if not filled & _ANSWER_COLUMNS and any(_word(cell) in _TASK_OF for cell in table["label"].drop_nulls()):
        table, filled = table.with_columns(judgment="label"), filled | {"judgment"}
    if filled & _ANSWER_COLUMNS:
        # Outside our own exports, a date beside an answer is the post's.
        return table if "task" in filled else table.with_columns(date=pl.lit(None, pl.String)), True
    if table.height and not ({"text", "subevent"} & filled or {"id", "event"} <= filled):
        raise InputError(
            f"{file} holds no judgments. It needs the columns id and new; or id, subevent and coverage; "
            "or, for sub-events, event, date and text."
        )
    if "text" not in filled and table["subevent"].str.contains(r"\s").any():  # words, and not ids
        table = table.with_columns(text="subevent", subevent=pl.lit(None, pl.String))
    return table, False


def _sheet_rows(file: Path, lines: pl.Series) -> pl.Series:
    """Each line's row in a spreadsheet, where a quoted cell of several lines takes one row."""
    if file.suffix.lower() not in (".csv", ".tsv", ".txt") or not file.is_file():
        return lines
    quotes = list(accumulate((line.count(b'"') for line in file.read_bytes().split(b"\n")), initial=0))
    if quotes[-1] % 2:
        return lines  # a stray quote, so no spreadsheet saved it
    rows = accumulate(int(before % 2 == 0) for before in quotes)
    return lines.replace(dict(enumerate(rows, 1)))


def _read_row(row: dict[str, str], base: r.Judgment, holds_answers: bool) -> list[r.Judgment]:
    if len(row["text"]) > r.LONGEST_TEXT and (row["task"] or not holds_answers):
        raise InputError(f"the text is over {r.LONGEST_TEXT:,} characters. Shorten it.")
    task, word = row["task"].lower(), _word(row["judgment"])
    if task == r.SUBEVENT or not holds_answers:
        id, text, date = row["subevent"] or row["id"], " ".join(row["text"].split()), row["date"]
        if not id and not text:
            raise InputError("the sub-event has no text. Give it in a column named text.")
        id, value = id or r.subevent_id(date, text), word if word == r.WITHDRAWN else r.LISTED
        return [base._replace(task=r.SUBEVENT, subevent=id, value=value, text=text, date=date)]
    if not any(row[name] for name in _ANSWER_COLUMNS):
        return [base]
    if not row["id"]:
        raise InputError("there is no post id. Give it in a column named id.")
    if task == r.FLAG and r.is_valid(task, word):
        numbers = (re.fullmatch(r"(\d{1,9})(\.0)?", row[name]) for name in ("start", "end"))
        start, end = (int(number[1]) if number else None for number in numbers)
        return [base._replace(task=task, post=row["id"], value=word, text=row["text"], start=start, end=end)]
    base = base._replace(post=row["id"], ruling=bool(row["ruling"]) and _truth(row, "ruling"))
    return [_answer(row, base, subevent, value) for subevent, value in _answers(row)]


def _answers(row: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each of a row's answers, as the sub-event that it is about and its value."""
    if row["judgment"]:
        yield row["subevent"], _word(row["judgment"])
    for name, (yes, no) in _YES_OR_NO.items():
        if (word := _word(row[name])) in _TASK_OF:
            yield "", word
        elif row[name]:
            yield "", yes if _truth(row, name) else no
    if row[r.PARTLY] or row[r.WHOLE]:
        if row["subevent"]:
            raise InputError("beside a subevent column, the answer goes in one column, named coverage.")
        links = {id.strip(): name for name in (r.PARTLY, r.WHOLE) for id in _ID_IN_A_LIST.findall(row[name])}
        yield from (*links.items(), (OTHERS, r.NONE))


def _answer(row: dict[str, str], base: r.Judgment, subevent: str, value: str) -> r.Judgment:
    task = _TASK_OF.get(value) or row["task"].lower()
    if task not in r.ANSWERS or not r.is_valid(task, value):
        raise InputError(f"{value!r} is not a judgment. Write new, known, whole, partly or not at all.")
    if task != r.COVERAGE:
        return base._replace(task=task, value=value, repeats=row["repeats"] if value == r.KNOWN else "")
    if not subevent:
        raise InputError(f"{value!r} needs the id of a sub-event, in a column named subevent.")
    return base._replace(task=task, value=value, subevent=subevent)


def _word(cell: str) -> str:
    """A cell as one of the store's values, where it spells one."""
    word = " ".join(re.sub("[_-]", " ", cell.lower().rstrip(".")).split())
    return _SYNONYMS.get(word, word)


def _truth(row: dict[str, str], column: str) -> bool:
    if row[column].lower() not in _TRUTH:
        raise InputError(f"{column} is {row[column]!r}. Write true or false.")
    return _TRUTH[row[column].lower()]


def _join_subevents(judgments: list[r.Judgment]) -> Iterator[r.Judgment]:
    """The paper gives a sub-event's words in one file, and its event and date in another."""
    places = {one.subevent: one for one in judgments if one.task == r.SUBEVENT and not one.text}
    texts = {one.subevent: one for one in judgments if one.task == r.SUBEVENT and one.text}
    for one in judgments:
        if one.task != r.SUBEVENT or one.subevent not in places:
            yield one
        elif one.subevent in texts:
            place, words = places[one.subevent], one if one.text else texts[one.subevent]
            yield words._replace(event=one.event or place.event, date=one.date or place.date)
        else:
            raise InputError(
                f"{one.source} gives no text for the sub-event {one.subevent!r}, and no answer. "
                "Import it together with the table of texts, or fill in its answers."
            )
