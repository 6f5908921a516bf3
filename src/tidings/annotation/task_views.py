"""What the judging pages show, as JSON values."""

from typing import Any

from tidings.annotation.steps import last_step
from tidings.annotation.work import Work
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
    touched = dict.fromkeys(one.post for one in reversed(work.history) if one.step)
    recent = [id for id in touched if id in work.states][:_RECENT]
    view = {
        "title": posts.title,
        "position": at + 1,
        "total": len(queue),
        "done": len(work.states),
        "previous": queue[at - 1] if at else None,
        "next": queue[at + 1] if at + 1 < len(queue) else None,
        "undo": _undo(work),
        "strip": [(id, work.states.get(id), work.is_flagged(id)) for id in queue[first : first + _STRIP]],
        "recent": [{"id": id, "text": posts.texts[id], "value": work.states[id]} for id in recent],
        "post": None,
    }
    if post is None:
        copies = len(posts.filtered) - len(queue) if work.task == r.FILTER else 0
        return view | {"flagged": sum(map(work.is_flagged, queue)), "copies": copies}
    beside = _subevents(work, post) if work.task == r.COVERAGE else _memory(work, post, search, shown)
    flag = work.flags.get(post)
    card = (
        _row(work, post)
        | {
            "flag_seen": flag.number if flag else 0,
            "repeats": work.latest[post][""].repeats if work.answer(post) else "",
            "note": flag.text if flag else "",  # it outlasts the flag
            "is_orphan": work.is_orphan(post),
            "is_copy": bool(work.copies([post])),
            "skipped": sum(id not in work.states for id in queue[:at]),
        }
    )
    return view | beside | {"post": card}


def list_view(work: Work, search: str, only: str, shown: int) -> dict[str, Any]:
    """The posts of the queue that hold the words and are in the state `only`."""
    found = [
        id
        for id in work.queue
        if work.posts.matches(id, search, work.flags[id].text if work.is_flagged(id) else "")
        and (work.is_flagged(id) if only == "flagged" else only in ("", work.states.get(id, "unjudged")))
    ]
    rows = [_row(work, id) for id in found[:shown]]
    copies = work.copies([id for id in found[:shown] if id not in work.states])
    counts = {"found": len(found), "copies": len(copies)}
    return counts | {"title": work.posts.title, "posts": rows, "undo": _undo(work)}


def _undo(work: Work) -> int | None:
    rows = last_step(work.undoable, work.annotator)
    return rows[0].step if rows else None


def _row(work: Work, post: str) -> dict[str, Any]:
    flag = work.flags[post] if work.is_flagged(post) else None
    return work.posts.card(post) | {
        "value": work.states.get(post),
        "seen": work.seen(post),
        "flag": flag and {"note": flag.text, "start": flag.start, "end": flag.end},
    }


def _memory(work: Work, post: str, search: str, shown: int) -> dict[str, Any]:
    posts = work.posts
    memory = work.memory(post)
    match = posts.filtered.get(post)
    if match in posts.position:
        memory = list(dict.fromkeys([str(match), *memory]))
    found = [id for id in memory if posts.matches(id, search)]
    cards = [
        posts.card(id)
        | {"is_match": id == match, "is_later": posts.position[id] > posts.position[post]}
        | {"is_judged": work.has_judged(id), "is_kept": work.keeps(id)}
        for id in found[:shown]
    ]
    counts = {"remembered": len(memory), "found": len(found), "search": search}
    return counts | {"beside": posts.compared(post, cards)}


def _subevents(work: Work, post: str) -> dict[str, Any]:
    rows = [
        one._asdict() | {"value": work.answer(post, one.id), "seen": work.seen(post, one.id)}
        for one in work.team.subevents
    ]
    return {"beside": work.posts.compared(post, rows)}
