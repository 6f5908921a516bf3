"""The API of the judging pages. A write answers with what to show next, once it is on the disk."""

from itertools import islice, product
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import AfterValidator, BaseModel, Field

from tidings.annotation.served import Served, TaskRequest
from tidings.annotation.steps import ConflictError
from tidings.annotation.worksheet import Worksheet
from tidings.collection.judgments import records as r
from tidings.errors import InputError, unknown

Json = dict[str, Any]
Text = Annotated[str, Field(max_length=r.LONGEST_TEXT), AfterValidator(lambda text: " ".join(text.split()))]
Count = Annotated[int, Field(ge=0, lt=2**53)]

_MEMORY_SHOWN, _LIST_SHOWN, _STRIP_SHOWN, _RECENT_SHOWN = 30, 500, 200, 4
_FOR_A_COPY = {r.NEW: r.KNOWN, r.RESTORED: r.REMOVED}

routes = APIRouter()


class PageQuery(TaskRequest):
    post: str = ""
    search: str = ""
    only: str = ""  # an answer, "unjudged" or "flagged"
    shown: Count = 0  # how many posts; 0 for the page's usual number


class SentAnswer(BaseModel):
    post: str
    subevent: str = ""
    value: str
    repeats: str = ""
    seen: Count = 0  # the number of the row that the page showed


class AnswersRequest(TaskRequest):
    answers: Annotated[list[SentAnswer], Field(min_length=1)]
    stay: bool = False  # show the same post again


class BulkRequest(TaskRequest):
    posts: list[str]
    value: str


class UndoRequest(TaskRequest):
    step: Count


class FlagRequest(TaskRequest):
    post: str
    flagged: bool
    note: Text = ""
    start: Count | None = None
    end: Count | None = None
    seen: Count = 0


@routes.get("/item")
def item(served: Served, asked: Annotated[PageQuery, Query()]) -> Json:
    with served.worksheet(asked) as sheet:
        return _item_view(sheet, asked.post, asked.search, asked.shown or _MEMORY_SHOWN)


@routes.get("/list")
def listing(served: Served, asked: Annotated[PageQuery, Query()]) -> Json:
    """The posts of the queue that hold the words of the search, and are in the state `only`."""
    with served.worksheet(asked) as sheet:
        found = []
        for id in sheet.queue:
            flag = sheet.flag(id)
            is_wanted = flag if asked.only == "flagged" else asked.only in ("", sheet.state(id) or "unjudged")
            if is_wanted and sheet.posts.matches(id, asked.search, flag.text if flag else ""):
                found.append(id)
        rows = [_row(sheet, id) for id in found[: asked.shown or _LIST_SHOWN]]
        copies = sheet.copies([row["id"] for row in rows if not row["value"]])
        return _frame(sheet) | {"posts": rows, "found": len(found), "copies": len(copies)}


@routes.post("/judge")
def judge(served: Served, sent: AnswersRequest) -> Json:
    post = sent.answers[0].post
    with served.worksheet(sent, write=True) as sheet:
        is_revision = post in sheet.queue and sheet.state(post)
        sheet.steps.save([as_judgment(sheet, answer) for answer in sent.answers])
        if is_revision and not sent.stay and all(map(sheet.state, sheet.queue)):
            # When all is judged, someone who is revising goes on through the posts.
            return _item_view(sheet, next(iter(sheet.queue[sheet.queue.index(post) + 1 :]), None))
        return _item_view(sheet, post if sent.stay else None)


@routes.post("/judge-all")
def judge_all(served: Served, sent: BulkRequest) -> None:
    """Answer what is still open on these posts. Of copies, only the first enters the gold."""
    with served.worksheet(sent, write=True) as sheet:
        posts = [post for post in map(sheet.posts.require, sent.posts) if not sheet.state(post)]
        copies = sheet.copies(posts) if sent.value in _FOR_A_COPY else set()
        answers = []
        for post, part in product(posts, sheet.parts):
            if not sheet.answer(post, part):
                value = _FOR_A_COPY[sent.value] if post in copies else sent.value
                answers.append(SentAnswer(post=post, subevent=part, value=value, seen=sheet.seen(post, part)))
        sheet.steps.save([as_judgment(sheet, answer) for answer in answers])


@routes.post("/undo")
def undo(served: Served, sent: UndoRequest) -> Json:
    with served.worksheet(sent, write=True) as sheet:
        undone = sheet.steps.undo(sent.step)
        posts = len({one.post for one in undone})
        what = {"task": undone[0].task, "value": undone[0].value, "posts": posts}
        return _item_view(sheet, undone[0].post if posts == 1 else None) | {"undone": what}


@routes.post("/flag")
def flag(served: Served, sent: FlagRequest) -> Json:
    with served.worksheet(sent, write=True) as sheet:
        post, value = sheet.posts.require(sent.post), sent.task if sent.flagged else r.WITHDRAWN
        row = r.Judgment(r.FLAG, sent.event, post, "", value, sheet.annotator, text=sent.note)
        if sent.flagged and sent.start is not None:
            if not sent.start < (sent.end or 0) <= len(sheet.posts.cards[post]["text"]):
                raise InputError("The flagged words lie outside the post.")
            row = row._replace(start=sent.start, end=sent.end)
        sheet.steps.save([row._replace(number=sent.seen)])
        return _item_view(sheet, post)


def as_judgment(sheet: Worksheet, answer: SentAnswer) -> r.Judgment:
    """An answer as a row to save, if it is one that this task can have."""
    posts = sheet.posts
    if not r.is_valid(sheet.task, answer.value):
        raise unknown("answer", answer.value, (*r.ANSWERS[sheet.task], r.WITHDRAWN))
    post = posts.require(answer.post)
    if answer.subevent not in sheet.parts:
        raise ConflictError if answer.subevent else InputError("Coverage needs a sub-event.")
    if sheet.task == r.FILTER and post not in posts.filtered:
        raise InputError(f"The filter did not remove {post!r}.")
    repeats = posts.require(answer.repeats) if answer.repeats and answer.value == r.KNOWN else ""
    if repeats and posts.position[repeats] >= posts.position[post]:
        raise InputError("A post can only repeat an earlier one.")
    item = sheet.task, posts.id, post, answer.subevent
    return r.Judgment(*item, answer.value, sheet.annotator, repeats=repeats, number=answer.seen)


def _item_view(sheet: Worksheet, post: str | None, search: str = "", shown: int = _MEMORY_SHOWN) -> Json:
    """A post with all that is needed to judge it. By default it is the first unjudged one, if any is left."""
    queue, cards = sheet.queue, sheet.posts.cards
    states = {id: sheet.state(id) for id in queue}
    unjudged = [id for id in queue if not states[id]]
    post = post if post in states else next(iter(unjudged), None)
    at = queue.index(post) if post else len(queue)
    first = max(0, min(at - _STRIP_SHOWN // 2, len(queue) - _STRIP_SHOWN))
    own = (one.post for one in reversed(sheet.steps.rows) if one.step and one.task == sheet.task)
    recent = islice(filter(states.get, dict.fromkeys(own)), _RECENT_SHOWN)
    view = _frame(sheet) | {
        "position": at + 1,
        "total": len(queue),
        "done": len(queue) - len(unjudged),
        "previous": queue[at - 1] if at else None,
        "next": queue[at + 1] if at + 1 < len(queue) else None,
        "strip": [(id, states[id], bool(sheet.flag(id))) for id in queue[first : first + _STRIP_SHOWN]],
        "recent": [{"id": id, "text": cards[id]["text"], "value": states[id]} for id in recent],
    }
    if post is None:
        copies = len(sheet.posts.filtered) - len(queue) if sheet.task == r.FILTER else 0
        return view | {"post": None, "flagged": sum(bool(sheet.flag(id)) for id in queue), "copies": copies}
    view["post"] = _post_view(sheet, post) | {"skipped": sum(not states[id] for id in queue[:at])}
    if sheet.task != r.COVERAGE:
        return view | _memory_view(sheet, post, search, shown)
    subevents = [
        vars(one) | {"value": sheet.answer(post, one.id), "seen": sheet.seen(post, one.id)}
        for one in sheet.subevents
    ]
    return view | {"beside": sheet.posts.compared(post, subevents)}


def _post_view(sheet: Worksheet, post: str) -> Json:
    answer, flag = sheet.row(sheet.task, post), sheet.row(r.FLAG, post)
    return _row(sheet, post) | {
        "flag_seen": flag.number if flag else 0,
        "note": flag.text if flag else "",  # it outlasts the flag
        "repeats": answer.repeats if answer and sheet.answer(post) else "",
        "is_orphan": bool(answer and sheet.is_orphan(answer)),
        "is_copy": bool(sheet.copies([post])),
    }


def _memory_view(sheet: Worksheet, post: str, search: str, shown: int) -> Json:
    """The annotator's memory beside a post, led by the post that the filter matched it with."""
    posts, memory = sheet.posts, sheet.memory(post)
    if (match := posts.filtered.get(post, "")) in posts.position:
        memory = list(dict.fromkeys([match, *memory]))
    found = [id for id in memory if posts.matches(id, search)] if search else memory
    cards = [
        posts.cards[id]
        | {"is_match": id == match, "is_later": posts.position[id] > posts.position[post]}
        | {"is_judged": bool(sheet.gold_answer(id)), "is_kept": sheet.keeps(id)}
        for id in found[:shown]
    ]
    counts = {"remembered": len(memory), "found": len(found)}
    return counts | {"search": search, "beside": posts.compared(post, cards)}


def _frame(sheet: Worksheet) -> Json:
    """What every judging page needs: its title, and the step that Undo would take back."""
    return {"title": sheet.posts.title, "undo": next((one.step for one in sheet.steps.last()), None)}


def _row(sheet: Worksheet, post: str) -> Json:
    flag = sheet.flag(post)
    marked = flag and {"note": flag.text, "start": flag.start, "end": flag.end}
    return sheet.posts.cards[post] | {"value": sheet.state(post), "seen": sheet.seen(post), "flag": marked}
