"""What one row of a table of judgments says."""

import re
from collections.abc import Iterable, Iterator

from tidings.collection.judgments import records as r
from tidings.collection.judgments.records import Judgment
from tidings.errors import InputError

Row = dict[str, str]

OTHERS = "*"  # in place of a sub-event: all those that the row did not name

COLUMNS = {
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
ANSWER_COLUMNS = ("judgment", *_YES_OR_NO, "partly", "whole")
# Spreadsheets spell a truth value in their own language.
_TRUTH = dict.fromkeys(("true", "yes", "y", "t", "1", "1.0", "vrai", "wahr", "verdadero", "vero"), True)
_TRUTH |= dict.fromkeys(("false", "no", "n", "f", "0", "0.0", "faux", "falsch", "falso"), False)
_TASKS = {value: task for task, values in r.ANSWERS.items() for value in values}
_SYNONYMS = {"already known": r.KNOWN, "redundant": r.KNOWN, "duplicate": r.KNOWN, "restore": r.RESTORED}
_SYNONYMS |= {"the whole": r.WHOLE, "partial": r.PARTLY, "partially": r.PARTLY, "not at all": r.NONE}
_FORMULA_GUARD = re.compile(r"""(^|[;\t\n])'(?=[ "]*[=+\-@＝＋－＠])""")
_LISTED_ID = re.compile(r"""[^][,;'"\s][^][,;'"]*""")


def as_row(cells: Iterable[str | None]) -> Row:
    """Without the apostrophes that keep an export's cells from running as formulas."""
    return {name: _FORMULA_GUARD.sub(r"\1", cell or "") for name, cell in zip(COLUMNS, cells, strict=True)}


def is_answer(cell: str) -> bool:
    return _word(cell) in _TASKS


def read_row(row: Row, blank: Judgment, holds_answers: bool) -> list[Judgment]:
    """A row of a table that holds no answers is a sub-event. An error does not yet name its place."""
    if len(row["text"]) > r.LONGEST_TEXT and (row["task"] or not holds_answers):
        raise InputError(f"the text is over {r.LONGEST_TEXT:,} characters. Shorten it.")
    annotator = r.annotator_name(row["annotator"] or blank.annotator)
    base = blank._replace(event=row["event"], annotator=annotator, time=row["judged_at"])
    task, word = row["task"].lower(), _word(row["judgment"])
    if task == r.SUBEVENT or not holds_answers:
        value = word if word == r.WITHDRAWN else r.LISTED
        return [_subevent(row, base._replace(task=r.SUBEVENT, value=value))]
    if not any(row[name] for name in ANSWER_COLUMNS):
        return []
    if not row["id"]:
        raise InputError("there is no post id. Give it in a column named id.")
    if task == r.FLAG and r.is_valid(task, word):
        start, end = (
            int(float(row[name])) if re.fullmatch(r"\d{1,9}(\.0)?", row[name]) else None
            for name in ("start", "end")
        )
        return [base._replace(task=task, post=row["id"], value=word, text=row["text"], start=start, end=end)]
    base = base._replace(post=row["id"], ruling=bool(row["ruling"]) and _truth(row, "ruling"))
    return [_answer(row, base, subevent, value) for subevent, value in _answers(row)]


def _answers(row: Row) -> Iterator[tuple[str, str]]:
    """Each answer, after the sub-event that it is about."""
    if row["judgment"]:
        yield row["subevent"], _word(row["judgment"])
    for name, (yes, no) in _YES_OR_NO.items():
        if row[name]:
            yield "", _word(row[name]) if is_answer(row[name]) else yes if _truth(row, name) else no
    if row[r.PARTLY] or row[r.WHOLE]:
        if row["subevent"]:
            raise InputError("beside a subevent column, the answer goes in one column, named coverage.")
        links = {id.strip(): name for name in (r.PARTLY, r.WHOLE) for id in _LISTED_ID.findall(row[name])}
        yield from (*links.items(), (OTHERS, r.NONE))


def _answer(row: Row, base: Judgment, subevent: str, value: str) -> Judgment:
    task = _TASKS.get(value) or row["task"].lower()
    if task not in r.ANSWERS or not r.is_valid(task, value):
        raise InputError(f"{value!r} is not a judgment. Write new, known, whole, partly or not at all.")
    if task == r.COVERAGE and not subevent:
        raise InputError(f"{value!r} needs the id of a sub-event, in a column named subevent.")
    repeats = row["repeats"] if value == r.KNOWN else ""
    return base._replace(task=task, value=value, subevent=subevent * (task == r.COVERAGE), repeats=repeats)


def _word(cell: str) -> str:
    word = " ".join(re.sub("[_-]", " ", cell.lower().rstrip(".")).split())
    return _SYNONYMS.get(word, word)


def _truth(row: Row, column: str) -> bool:
    if row[column].lower() not in _TRUTH:
        raise InputError(f"{column} is {row[column]!r}. Write true or false.")
    return _TRUTH[row[column].lower()]


def _subevent(row: Row, base: Judgment) -> Judgment:
    id, text = row["subevent"] or row["id"], " ".join(row["text"].split())
    if not id and not text:
        raise InputError("the sub-event has no text. Give it in a column named text.")
    return base._replace(subevent=id or r.subevent_id(row["date"], text), text=text, date=row["date"])
