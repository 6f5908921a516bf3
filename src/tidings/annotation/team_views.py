"""What the pages about the whole team show, as JSON values."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from tidings.annotation.candidates import Candidates
from tidings.annotation.steps import last_step
from tidings.annotation.work import Work
from tidings.collection.judgments import records as r
from tidings.collection.judgments.agreement import measure_agreement
from tidings.collection.judgments.records import Item
from tidings.collection.judgments.store import Store
from tidings.collection.judgments.verdicts import Votes, settle, votes_by_item

_EARLIER_SHOWN = 5


def home_view(store: Store, events: Mapping[str, Candidates], annotator: str) -> dict[str, Any]:
    """Each event's progress. Of other annotators it gives how much they did, never what they said."""
    history = store.history()
    judgments = r.standing(history)
    disputed = Counter(
        item[1] for item, votes in votes_by_item(judgments).items() if _is_open(events, item, votes)
    )
    others: dict[tuple[str, str], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for one in judgments:
        if one.annotator != annotator and not one.ruling:
            others[one.event, one.task][one.annotator].add(one.post)
    rows = []
    for id, posts in events.items():
        works = {task: Work(store, posts, task, annotator) for task in r.ANSWERS}
        row = {"id": id, "title": posts.title, "candidates": len(posts.ids), "disputed": disputed[id]}
        tasks = {
            task: {
                "done": len(work.states),
                "total": len(work.queue),
                "flagged": sum(map(work.is_flagged, work.queue)),
                "others": [
                    (name, len(done.intersection(work.queue))) for name, done in others[id, task].items()
                ],
            }
            for task, work in works.items()
        }
        rows.append(row | {"tasks": tasks, "subevents": len(works[r.COVERAGE].parts)})
    own = (one for one in reversed(history) if one.annotator == annotator and one.step and not one.ruling)
    last = next(({"event": one.event, "task": one.task} for one in own if one.task in r.ANSWERS), None)
    return {"events": rows, "last": last}


def _is_shown(events: Mapping[str, Candidates], event: str, post: str) -> bool:
    """The store also keeps judgments on posts that a later build left out."""
    return event in events and post in events[event].position


def _is_open(events: Mapping[str, Candidates], item: Item, votes: Votes) -> bool:
    return votes.needs_ruling and _is_shown(events, item[1], item[2])


def review_view(
    store: Store, events: Mapping[str, Candidates], annotator: str, event: str, at: int
) -> dict[str, Any]:
    """Agreement, everyone's flags, and the disagreement at a position; at -1, the first that is open."""
    history = store.history(event=event) if event else store.history()
    judgments = r.standing(history)
    found = votes_by_item(judgments)
    order = {id: position for position, id in enumerate(events)}
    divided = sorted(
        (
            item
            for item, votes in found.items()
            if (votes.divided or votes.ruling) and _is_shown(events, *item[1:3])
        ),
        key=lambda item: (item[0] == r.COVERAGE, order[item[1]], events[item[1]].position[item[2]], item[3]),
    )
    step = last_step([one for one in history if one.ruling], annotator)
    waiting = [position for position, item in enumerate(divided) if found[item].needs_ruling]
    at = min(at, len(divided) - 1) if at >= 0 else min(waiting, default=len(divided) - 1)
    flags = [one for one in judgments if one.task == r.FLAG and _is_shown(events, one.event, one.post)]
    return {
        "agreement": json.loads(measure_agreement(found).render("json")),
        "total": len(divided),
        "waiting": waiting,
        "at": at,
        "undo": {"step": step[0].step, "at": divided.index(step[0].item)}
        if step and step[0].item in divided
        else None,
        "item": _disagreement(history, events, divided[at], found[divided[at]]) if divided else None,
        "flags": [
            {"task": one.value, "event": one.event, "annotator": one.annotator, "note": one.text}
            | {"title": events[one.event].title}
            | {"post": events[one.event].card(one.post), "start": one.start, "end": one.end}
            for one in flags
        ],
    }


def _disagreement(
    history: list[r.Judgment], events: Mapping[str, Candidates], item: Item, votes: Votes
) -> dict[str, Any]:
    task, event, post, subevent = item
    posts = events[event]
    team = settle(one for one in history if one.event == event and one.task != r.COVERAGE)[event]
    if task == r.COVERAGE:
        beside = [one._asdict() for one in team.subevents if one.id == subevent]
    else:
        earlier = [id for id in posts.ids[: posts.position[post]] if team.keeps(id, id in posts.filtered)]
        named = [*(answer.repeats for answer in votes.answers), posts.filtered.get(post) or ""]
        ranked = dict.fromkeys(
            [*filter(posts.position.__contains__, named), *posts.most_similar(post, earlier)]
        )
        beside = [posts.card(id) for id in list(ranked)[:_EARLIER_SHOWN]]
    ruled = r.latest(one for one in history if one.ruling and one.item == item).values()
    return {
        "task": task,
        "event": event,
        "title": posts.title,
        "subevent": subevent,
        "post": posts.card(post),
        "beside": posts.compared(post, beside),
        "answers": [(answer.annotator, answer.value) for answer in votes.answers],
        "ruling": votes.ruling and (votes.ruling.annotator, votes.ruling.value),
        "is_outdated": votes.is_outdated,
        "seen": max((one.number for one in ruled), default=0),
    }


def subevents_view(store: Store, posts: Candidates) -> dict[str, Any]:
    """An event's sub-events by date, with those that were removed."""
    rows = sorted(
        r.latest(store.history(event=posts.id, task=r.SUBEVENT)).values(), key=lambda one: one.date or "~"
    )
    return {
        "title": posts.title,
        "span": [posts.card(id)["time"] for id in posts.ids[:1] + posts.ids[-1:]],
        "subevents": [
            {"id": one.subevent, "date": one.date, "text": one.text, "seen": one.number}
            | {"removed": one.value == r.WITHDRAWN}
            for one in rows
        ],
    }
