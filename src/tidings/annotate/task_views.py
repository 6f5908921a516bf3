"""What the judging pages show, as JSON values."""

from typing import Any

from tidings.annotate.posts import matches
from tidings.annotate.steps import last_step
from tidings.annotate.work import Work
from tidings.collection.judgments import records as r

MEMORY_SHOWN = 30

_STRIP = 200
_RECENT = 4


def item_view(work: Work, post: str | None, search: str = "", shown: int = MEMORY_SHOWN) -> dict[str, Any]:
    """One post with all that is needed to judge it; with no post, the end of the queue."""
    queue, posts = work.queue, work.posts
    post = post if post is None or post in queue else work.resume()
    at = queue.index(post) if post else len(queue)
    first = max(0, min(at - _STRIP // 2, len(queue) - _STRIP))
    step = last_step(work.history, work.annotator)
    touched = dict.fromkeys(one.post for one in reversed(work.history) if one.step)
    recent = [id for id in touched if id in work.states][:_RECENT]
    view = {
        "title": posts.title,
        "position": at + 1,
        "total": len(queue),
        "done": len(work.states),
        "previous": queue[at - 1] if at else None,
        "next": queue[at + 1] if at + 1 < len(queue) else None,
        "undo": step[0].step if step else None,
        "strip": [(id, work.states.get(id), work.is_flagged(id)) for id in queue[first : first + _STRIP]],
        "recent": [{"id": id, "text": posts.texts[id], "value": work.states[id]} for id in recent],
        "post": None,
    }
    if post is None:
        return view | {"flagged": sum(map(work.is_flagged, queue))}
    beside = _subevents(work, post) if work.task == r.COVERAGE else _memory(work, post, search, shown)
    flag = work.flags.get(post)
    card = _row(work, post) | {
        "flag_seen": flag.number if flag else 0,
        "repeats": work.latest[post][""].repeats if work.answer(post) else "",
    }
    return view | beside | {"post": card}


def list_view(work: Work, search: str, only: str, shown: int) -> dict[str, Any]:
    """The posts of the queue that hold the words and are in the state `only`."""
    found = [
        id
        for id in work.queue
        if matches(work.posts.texts[id], search)
        and (work.is_flagged(id) if only == "flagged" else only in ("", work.states.get(id, "unjudged")))
    ]
    rows = [
        _row(work, id)
        | {"open": {part: work.seen(id, part) for part in work.parts if not work.answer(id, part)}}
        for id in found[:shown]
    ]
    return {"title": work.posts.title, "found": len(found), "posts": rows}


def _row(work: Work, post: str) -> dict[str, Any]:
    flag = work.flags[post] if work.is_flagged(post) else None
    return work.posts.card(post) | {
        "value": work.states.get(post),
        "seen": work.seen(post),
        "flag": flag and {"note": flag.text, "start": flag.start, "end": flag.end},
    }


def _memory(work: Work, post: str, search: str, shown: int) -> dict[str, Any]:
    posts = work.posts
    memory = posts.most_similar(post, work.memory(post))
    match = posts.filtered.get(post)
    if match in posts.position:
        memory = list(dict.fromkeys([str(match), *memory]))
    found = [id for id in memory if matches(posts.texts[id], search)]
    cards = [posts.card(id) | {"is_match": id == match} for id in found[:shown]]
    counts = {"remembered": len(memory), "found": len(found), "search": search}
    return counts | {"beside": posts.compared(post, cards)}


def _subevents(work: Work, post: str) -> dict[str, Any]:
    rows = [
        one._asdict() | {"value": work.answer(post, one.id), "seen": work.seen(post, one.id)}
        for one in work.team.subevents
    ]
    return {"beside": work.posts.compared(post, rows)}
