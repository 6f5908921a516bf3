"""The API of the judging pages. A write answers with what to show next, once it is on the disk."""

from itertools import product
from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from tidings.annotation import steps
from tidings.annotation.messages import Answer, Answers, BulkAnswer, Count, Flag, Task, Undo
from tidings.annotation.site import Site
from tidings.annotation.task_views import MEMORY_SHOWN, item_view, list_view
from tidings.annotation.work import Work
from tidings.collection.judgments import records as r
from tidings.collection.judgments.records import Judgment
from tidings.errors import InputError, unknown

_FOR_A_COPY = {r.NEW: r.KNOWN, r.RESTORED: r.REMOVED}


def checked(work: Work, answer: Answer) -> Judgment:
    """The answer as a judgment, if it is one that this task can have."""
    values = (*r.ANSWERS[work.task], r.WITHDRAWN)
    if answer.value not in values:
        raise unknown("answer", answer.value, values)
    post = work.posts.require(answer.post)
    if answer.subevent not in work.parts:
        raise steps.ConflictError if answer.subevent else InputError("Coverage needs a sub-event.")
    if work.task == r.FILTER and post not in work.posts.filtered:
        raise InputError(f"The filter did not remove {post!r}.")
    repeats = work.posts.require(answer.repeats) if answer.repeats and answer.value == r.KNOWN else ""
    if repeats and work.posts.position[repeats] >= work.posts.position[post]:
        raise InputError("A post can only repeat an earlier one.")
    return Judgment(
        work.task, work.posts.id, post, answer.subevent, answer.value, work.annotator, repeats=repeats
    )


def task_routes(site: Site) -> APIRouter:
    routes = APIRouter()

    @routes.get("/item")
    def item(
        annotator: str, event: str, task: Task, post: str = "", search: str = "", shown: Count = MEMORY_SHOWN
    ) -> Any:
        with site.working(annotator, event, task) as work:
            return JSONResponse(item_view(work, post or work.resume(), search, shown))

    @routes.get("/list")
    def listing(
        annotator: str, event: str, task: Task, search: str = "", only: str = "", shown: Count = 500
    ) -> Any:
        with site.working(annotator, event, task) as work:
            return JSONResponse(list_view(work, search, only, shown))

    @routes.post("/judge")
    def judge(sent: Answers) -> Any:
        post = sent.answers[0].post
        with site.working(sent.annotator, sent.event, sent.task, write=True) as work:
            steps.save(work.store, work.current, [(checked(work, one), one.seen) for one in sent.answers])
            following = work.queue[work.queue.index(post) + 1 :] if post in work.states else []
            work = work.again()
            # When all is judged, someone who is revising goes on through the posts.
            shown = post if sent.stay else work.resume() or next(iter(following), None)
            return JSONResponse(item_view(work, shown))

    @routes.post("/judge-all")
    def judge_all(sent: BulkAnswer) -> None:
        """Answer what is still open on these posts. Of copies, only the first enters the gold."""
        with site.working(sent.annotator, sent.event, sent.task, write=True) as work:
            posts = [post for post in map(work.posts.require, sent.posts) if post not in work.states]
            copies = work.copies(posts) if sent.value in _FOR_A_COPY else set()
            changes = []
            for post, part in product(posts, work.parts):
                if not work.answer(post, part):
                    value = _FOR_A_COPY[sent.value] if post in copies else sent.value
                    answer = checked(work, Answer(post=post, subevent=part, value=value))
                    changes.append((answer, work.seen(post, part)))
            steps.save(work.store, work.current, changes)

    @routes.post("/undo")
    def undo(sent: Undo) -> Any:
        with site.working(sent.annotator, sent.event, sent.task, write=True) as work:
            undone = steps.undo(work.store, work.undoable, work.annotator, sent.step)
            work, posts = work.again(), {one.post for one in undone}
            view = item_view(work, undone[0].post if len(posts) == 1 else work.resume())
            what = {"task": undone[0].task, "value": undone[0].value, "posts": len(posts)}
            return JSONResponse(view | {"undone": what})

    @routes.post("/flag")
    def flag(sent: Flag) -> Any:
        with site.working(sent.annotator, sent.event, sent.task, write=True) as work:
            post, value = work.posts.require(sent.post), sent.task if sent.flagged else r.WITHDRAWN
            change = Judgment(r.FLAG, sent.event, post, "", value, work.annotator, text=sent.note)
            if sent.flagged and sent.start is not None:
                if not sent.start < (sent.end or 0) <= len(work.posts.texts[sent.post]):
                    raise InputError("The flagged words lie outside the post.")
                change = change._replace(start=sent.start, end=sent.end)
            steps.save(work.store, r.latest(work.flags.values()), [(change, sent.seen)])
            return JSONResponse(item_view(work.again(), sent.post))

    return routes
