"""The API of the pages about the whole team: progress, disagreements and sub-events."""

import datetime
import json
from collections import Counter, defaultdict
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tidings.annotation.served import Served, TaskRequest
from tidings.annotation.steps import Steps
from tidings.annotation.task_routes import Count, Json, SentAnswer, Text, as_judgment
from tidings.annotation.worksheet import Worksheet
from tidings.collection.judgments import records as r
from tidings.collection.judgments.agreement import measure_agreement
from tidings.collection.judgments.store import Store, open_store
from tidings.collection.judgments.verdicts import Votes, settle, votes_by_item
from tidings.collection.stages import current_stages, gold_ids, updating_gold
from tidings.errors import InputError

_EARLIER_SHOWN = 5

routes = APIRouter()


class RulingRequest(TaskRequest, SentAnswer):
    pass


class UndoRulingRequest(BaseModel):
    annotator: str
    event: str = ""
    step: Count


class SubEventRequest(BaseModel):
    annotator: str
    event: str
    id: str = ""  # empty for a new one
    text: Annotated[Text, Field(min_length=1)]
    date: datetime.date | None = None
    removed: bool = False
    seen: Count = 0


@routes.get("/collection")
def collection(served: Served) -> Json:
    """Its name, and the annotators who have worked in the app."""
    with open_store(served.folder) as store:
        work = r.by_annotator(store.history())
    in_app = [name for name, rows in work.items() if not all(one.source for one in rows)]
    return {"name": served.collection.name, "annotators": sorted(in_app)}


@routes.get("/home")
def home(served: Served, annotator: str) -> Json:
    """Each event's progress. Of other annotators it gives how much they did, never what they said."""
    with open_store(served.folder) as store:
        history, annotator = store.history(), r.annotator_name(annotator, store.annotators())
        standing = r.standing(history)
        waiting = [item for item, votes in votes_by_item(standing).items() if votes.needs_ruling]
        disputed = Counter(event for _, event, post, _ in waiting if served.is_candidate(event, post))
        others: dict[tuple[str, str], dict[str, set[str]]] = defaultdict(dict)
        for one in standing:
            if one.annotator != annotator and not one.ruling:
                others[one.event, one.task].setdefault(one.annotator, set()).add(one.post)
        events = []
        for id, posts in served.events.items():
            sheets = {task: Worksheet(store, posts, task, annotator) for task in r.ANSWERS}
            tasks = {task: _progress(sheet, others[id, task]) for task, sheet in sheets.items()}
            counts = {"candidates": len(posts.ids), "subevents": len(sheets[r.COVERAGE].subevents)}
            events.append(counts | {"id": id, "title": posts.title, "disputed": disputed[id], "tasks": tasks})
    own = (one for one in reversed(history) if one.annotator == annotator and one.step and not one.ruling)
    last = next(({"event": one.event, "task": one.task} for one in own if one.task in r.ANSWERS), None)
    return {"events": events, "last": last}


def _progress(sheet: Worksheet, others: dict[str, set[str]]) -> Json:
    return {
        "done": sum(bool(sheet.state(id)) for id in sheet.queue),
        "total": len(sheet.queue),
        "flagged": sum(bool(sheet.flag(id)) for id in sheet.queue),
        "others": [(name, len(posts.intersection(sheet.queue))) for name, posts in others.items()],
    }


@routes.get("/review")
def review(served: Served, annotator: str, event: str = "", at: int = -1) -> Json:
    """Agreement, everyone's flags, and the disagreement at a position; at -1, the first that is open."""
    events = served.events
    with open_store(served.folder) as store:
        standing, rulings = r.standing(store.history(event=event or None)), _rulings(store, annotator, event)
        votes = votes_by_item(standing)
        items = _in_order(served, [item for item in votes if votes[item].divided or votes[item].ruling])
        waiting = [position for position, item in enumerate(items) if votes[item].needs_ruling]
        at = min(at, len(items) - 1) if at >= 0 else min(waiting, default=len(items) - 1)
        shown = _disagreement(served, store, items[at], votes[items[at]], rulings) if items else None
    undo = [{"step": one.step, "at": items.index(one.item)} for one in rulings.last() if one.item in items]
    flags = [
        one._asdict() | {"title": events[one.event].title, "post": events[one.event].cards[one.post]}
        for one in standing
        if one.task == r.FLAG and served.is_candidate(one.event, one.post)
    ]
    view = {"total": len(items), "waiting": waiting, "at": at, "item": shown, "flags": flags}
    agreement = json.loads(measure_agreement(votes).render("json"))
    return view | {"undo": undo[0] if undo else None, "agreement": agreement}


def _in_order(served: Served, items: list[r.Item]) -> list[r.Item]:
    """The items that are about candidates, by event and time. Coverage comes last, as it needs the gold."""
    order = list(served.events)

    def place(item: r.Item) -> tuple[bool, int, int, str]:
        task, event, post, subevent = item
        return task == r.COVERAGE, order.index(event), served.posts(event).position[post], subevent

    return sorted((item for item in items if served.is_candidate(*item[1:3])), key=place)


def _disagreement(served: Served, store: Store, item: r.Item, votes: Votes, rulings: Steps) -> Json:
    """An item beside its sub-event, or beside the earlier posts that it may repeat."""
    task, event, post, subevent = item
    posts = served.posts(event)
    if task == r.COVERAGE:
        listed = settle(store.history(r.SUBEVENT, event=event))[event].subevents
        beside = [vars(one) for one in listed if one.id == subevent]
    else:
        gold = gold_ids(current_stages(store, posts.event))
        earlier = [id for id in gold if posts.position[id] < posts.position[post]]
        named = [*(answer.repeats for answer in votes.answers), posts.filtered.get(post, "")]
        ranked = dict.fromkeys([*named, *posts.most_similar(post, earlier)])
        beside = [posts.cards[id] for id in ranked if id in posts.position][:_EARLIER_SHOWN]
    last_ruling = rulings.current.get((*item, ""))
    return {
        "task": task,
        "event": event,
        "title": posts.title,
        "subevent": subevent,
        "post": posts.cards[post],
        "beside": posts.compared(post, beside),
        "answers": [(answer.annotator, answer.value) for answer in votes.answers],
        "ruling": votes.ruling and (votes.ruling.annotator, votes.ruling.value),
        "is_outdated": votes.is_outdated,
        "seen": last_ruling.number if last_ruling else 0,
    }


def _rulings(store: Store, annotator: str, event: str) -> Steps:
    """The team's rulings, in one event or in all. An annotator can undo only their own."""
    name = r.annotator_name(annotator, store.annotators())
    return Steps(store, store.history(event=event or None, ruling=True), lambda one: one.annotator == name)


@routes.post("/rule")
def rule(served: Served, sent: RulingRequest) -> None:
    with served.worksheet(sent, write=True) as sheet:
        ruling = as_judgment(sheet, sent)._replace(ruling=True)
        is_outdated = ruling.item in settle(sheet.store.history(event=sent.event))[sent.event].outdated
        _rulings(sheet.store, sent.annotator, sent.event).save([ruling], renew=is_outdated)


@routes.post("/undo-ruling")
def undo_ruling(served: Served, sent: UndoRulingRequest) -> None:
    with updating_gold(served.folder, served.collection) as store:
        _rulings(store, sent.annotator, sent.event).undo(sent.step)


@routes.get("/subevents")
def subevents(served: Served, event: str) -> Json:
    """An event's sub-events by date, with those that were removed."""
    posts = served.posts(event)
    with open_store(served.folder) as store:
        rows = r.latest(store.history(r.SUBEVENT, event=event)).values()
    return {
        "title": posts.title,
        "span": [posts.cards[id]["time"] for id in posts.ids[:1] + posts.ids[-1:]],
        "subevents": [
            {"id": one.subevent, "date": one.date, "text": one.text, "seen": one.number}
            | {"removed": one.value == r.WITHDRAWN}
            for one in sorted(rows, key=lambda one: one.date or "~")
        ],
    }


@routes.post("/subevents")
def change_subevent(served: Served, sent: SubEventRequest) -> Json:
    event, date = served.posts(sent.event).id, str(sent.date or "")
    id, value = sent.id or r.subevent_id(date, sent.text), r.WITHDRAWN if sent.removed else r.LISTED
    with open_store(served.folder, write=True) as store:
        name = r.annotator_name(sent.annotator, store.annotators())
        row = r.Judgment(r.SUBEVENT, event, "", id, value, name, text=sent.text, date=date, number=sent.seen)
        steps = Steps(store, store.history(r.SUBEVENT, event=event))
        if not sent.id and steps.current.get(row.key, row).content != row.content:
            raise InputError("That sub-event was added before, then reworded or removed. Change it below.")
        steps.save([row])
    return subevents(served, event)
