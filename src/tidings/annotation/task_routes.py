"""The API of the judging pages. A write answers with what to show next, once it is on the disk."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel

from tidings.annotation.served import Count, Json, Sent, Text, WorkToRead, WorkToWrite
from tidings.annotation.worksheet import Worksheet
from tidings.collection.judgments import records as r
from tidings.errors import InputError

_MEMORY_SHOWN, _LIST_SHOWN, _STRIP_SHOWN, _RECENT_SHOWN = 30, 500, 200, 4

routes = APIRouter()


class SentAnswer(BaseModel):
    post: str
    subevent: str = ""
    value: str
    repeats: str = ""
    seen: Count = 0  # the number of the row that the page showed


@routes.get("/item")
def item(work: WorkToRead, post: str = "", search: str = "", shown: Count = _MEMORY_SHOWN) -> Json:
    with work as sheet:
        return _item_view(sheet, post, search, shown)


@routes.get("/list")
def listing(work: WorkToRead, search: str = "", only: str = "", shown: Count = _LIST_SHOWN) -> Json:
    """The queue's posts that hold the words of the search. `only` is an answer, `unjudged` or `flagged`."""
    with work as sheet:
        found = []
        for id in sheet.queue:
            flag = sheet.flag(id)
            is_wanted = flag if only == "flagged" else only in ("", sheet.state(id) or "unjudged")
            if is_wanted and sheet.posts.matches(id, search, flag.text if flag else ""):
                found.append(id)
        rows = [_row(sheet, id) for id in found[:shown]]
        copies = sheet.copies([row["id"] for row in rows if not row["value"]])
        return _frame(sheet) | {"posts": rows, "found": len(found), "copies": len(copies)}


@routes.post("/judge")
def judge(
    work: WorkToWrite, answers: Annotated[list[SentAnswer], Body(min_length=1)], stay: Sent[bool] = False
) -> Json:
    """Save answers on a post, and show the next; or with `stay`, the same one again."""
    post = answers[0].post
    with work as sheet:
        is_revision = post in sheet.queue and sheet.state(post)
        sheet.steps.save(sheet.judgment(**vars(answer)) for answer in answers)
        if is_revision and not stay and all(map(sheet.state, sheet.queue)):
            # When all is judged, someone who is revising goes on through the posts.
            return _item_view(sheet, next(iter(sheet.queue[sheet.queue.index(post) + 1 :]), None))
        return _item_view(sheet, post if stay else None)


@routes.post("/judge-all")
def judge_all(work: WorkToWrite, posts: Sent[list[str]], value: Sent[str]) -> None:
    with work as sheet:
        sheet.answer_all(posts, value)


@routes.post("/undo")
def undo(work: WorkToWrite, step: Sent[Count]) -> Json:
    with work as sheet:
        undone = sheet.steps.undo(step)
        posts = len({one.post for one in undone})
        what = {"task": undone[0].task, "value": undone[0].value, "posts": posts}
        return _item_view(sheet, undone[0].post if posts == 1 else None) | {"undone": what}


@routes.post("/flag")
def flag(
    work: WorkToWrite,
    post: Sent[str],
    flagged: Sent[bool],
    note: Sent[Text] = "",
    start: Sent[Count | None] = None,
    end: Sent[Count | None] = None,
    seen: Sent[Count] = 0,
) -> Json:
    with work as sheet:
        post, value = sheet.posts.require(post), sheet.task if flagged else r.WITHDRAWN
        row = r.Judgment(r.FLAG, sheet.posts.id, post, "", value, sheet.annotator, text=note, number=seen)
        if flagged and start is not None:
            if not start < (end or 0) <= len(sheet.posts.cards[post]["text"]):
                raise InputError("The flagged words lie outside the post.")
            row = row._replace(start=start, end=end)
        sheet.steps.save([row])
        return _item_view(sheet, post)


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
        vars(one) | {"value": sheet.answer(post, one.id), "seen": sheet.seen(r.COVERAGE, post, one.id)}
        for one in sheet.subevents
    ]
    return view | {"beside": sheet.posts.compared(post, subevents)}


def _post_view(sheet: Worksheet, post: str) -> Json:
    answer, flag = sheet.row(sheet.task, post), sheet.row(r.FLAG, post)
    return _row(sheet, post) | {
        "flag_seen": sheet.seen(r.FLAG, post),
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
    return sheet.posts.cards[post] | {
        "value": sheet.state(post),
        "seen": sheet.seen(sheet.task, post),
        "flag": marked,
    }
