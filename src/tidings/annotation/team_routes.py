"""The API of the pages about the whole team: progress, disagreements, sub-events, the gold and its audit."""

import datetime
import json
from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tidings.annotation.served import Count, Json, Sent, Served, Text, WorkToWrite
from tidings.annotation.worksheet import Steps, Worksheet
from tidings.collection.events import GOLD
from tidings.collection.judgments import records as r
from tidings.collection.judgments.agreement import measure_agreement
from tidings.collection.judgments.store import Store, open_store, read_history
from tidings.collection.judgments.verdicts import Votes, read_verdicts, settle, votes_by_item
from tidings.collection.manifests import GOLD_FILE, folders_by_id, is_gold_edited
from tidings.collection.stages import current_stages, gold_ids, judged, updating_gold
from tidings.errors import InputError
from tidings.gold.audits import audit
from tidings.gold.redundancy import check_redundancy
from tidings.reports.gold_audit import layout
from tidings.reports.layout import Table, spell_cell
from tidings.reports.render import render

_EARLIER_SHOWN = 5

routes = APIRouter()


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
    work = r.by_annotator(read_history(served.folder))
    in_app = [name for name, rows in work.items() if not all(one.source for one in rows)]
    return {"name": served.collection.name, "annotators": sorted(in_app)}


@routes.get("/home")
def home(served: Served, annotator: str) -> Json:
    """Each event's progress. Of other annotators it gives how much they did, never what they said."""
    with open_store(served.folder) as store:
        history, annotator, events = store.history(), store.annotator(annotator), []
        standing = r.standing(history)
        verdicts, answers = settle(standing), r.grouped(standing, "event", "task")
        for id, posts in served.events.items():
            sheets = {task: Worksheet(store, posts, task, annotator) for task in r.ANSWERS}
            tasks = {task: _progress(sheet, answers[id, task]) for task, sheet in sheets.items()}
            counts = {"candidates": len(posts.ids), "subevents": len(verdicts[id].subevents)}
            counts["disputed"] = posts.unsettled(verdicts[id])
            events.append({"id": id, "title": posts.title, "tasks": tasks, **counts})
    own = (one for one in reversed(history) if one.annotator == annotator and one.step and not one.ruling)
    last = next(({"event": one.event, "task": one.task} for one in own if one.task in r.ANSWERS), None)
    return {"events": events, "last": last}


def _progress(sheet: Worksheet, answers: list[r.Judgment]) -> Json:
    others = r.by_annotator(one for one in answers if one.annotator != sheet.annotator)
    queue = set(sheet.queue)
    return {
        "done": sum(bool(sheet.state(id)) for id in queue),
        "total": len(queue),
        "flagged": sum(bool(sheet.flag(id)) for id in queue),
        "others": [(name, len(queue & {one.post for one in rows})) for name, rows in others.items()],
    }


@routes.get("/review")
def review(served: Served, annotator: str, event: str = "", at: int = -1) -> Json:
    """Agreement, everyone's flags, and the disagreement at a position; at -1, the first that is open."""
    events = served.events
    with open_store(served.folder) as store:
        standing, rulings = r.standing(store.history(event=event or None)), _rulings(store, annotator, event)
        votes = {item: each for item, each in votes_by_item(standing).items() if each.divided or each.ruling}
        items = _in_order(served, votes)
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
    agreement = json.loads(measure_agreement(standing).render("json"))
    return view | {"undo": undo[0] if undo else None, "agreement": agreement}


def _in_order(served: Served, items: Iterable[r.Item]) -> list[r.Item]:
    """The items that are about candidates, by event and time. Coverage comes last, as it needs the gold."""
    order = {id: at for at, id in enumerate(served.events)}
    places = {
        (task, id, post, part): (task == r.COVERAGE, order[id], served.events[id].position[post], part)
        for task, id, post, part in items
        if served.is_candidate(id, post)
    }
    return sorted(places, key=places.__getitem__)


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
    name = store.annotator(annotator)
    return Steps(store, store.history(event=event or None, ruling=True), lambda one: one.annotator == name)


@routes.post("/rule")
def rule(
    work: WorkToWrite, post: Sent[str], value: Sent[str], subevent: Sent[str] = "", seen: Sent[Count] = 0
) -> None:
    with work as sheet:
        ruling, id = sheet.judgment(post, subevent, value, seen=seen)._replace(ruling=True), sheet.posts.id
        is_outdated = ruling.item in settle(sheet.store.history(event=id))[id].outdated
        _rulings(sheet.store, sheet.annotator, id).save([ruling], renew=is_outdated)


@routes.post("/undo-ruling")
def undo_ruling(served: Served, annotator: Sent[str], step: Sent[Count], event: Sent[str] = "") -> None:
    with updating_gold(served.folder, served.collection) as store:
        _rulings(store, annotator, event).undo(step)


@routes.get("/subevents")
def subevents(served: Served, event: str) -> Json:
    """An event's sub-events by date, with those that were removed."""
    posts = served.posts(event)
    rows = r.latest(read_history(served.folder, r.SUBEVENT, event=event)).values()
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
        name = store.annotator(sent.annotator)
        row = r.Judgment(r.SUBEVENT, event, "", id, value, name, text=sent.text, date=date, number=sent.seen)
        steps = Steps(store, store.history(r.SUBEVENT, event=event))
        if not sent.id and steps.current.get(row.key, row).content != row.content:
            raise InputError("That sub-event was added before, then reworded or removed. Change it below.")
        steps.save([row])
    return subevents(served, event)


@routes.get("/gold")
def gold(served: Served, event: str = "") -> Json:
    titles = {id: posts.title for id, posts in served.events.items() if posts.ids}
    posts = served.posts(event or next(iter(titles), ""))
    verdicts, place = read_verdicts(served.folder)[posts.id], folders_by_id(served.folder)[posts.id]
    current = judged(posts.event, verdicts)
    found = check_redundancy(current, posts.index.language, verdicts)
    doubts = {"orphaned": found.orphaned, "alike": found.remaining, "questionable": found.questionable}
    return {
        "event": posts.id,
        "titles": list(titles.items()),
        "posts": [posts.cards[id] for id in gold_ids(current.stages)],
        "text": current.references.get(GOLD, ""),
        "file": (place / GOLD_FILE).relative_to(served.folder).as_posix(),
        "is_edited": is_gold_edited(place),
        "unjudged": found.unjudged_posts,
        "unsettled": posts.unsettled(verdicts),
        "doubts": [
            {"kind": kind, "post": posts.cards[pair.id], "earlier": pair.earlier_text}
            | {"task": r.FILTER if pair.id in posts.filtered else r.REDUNDANCY}
            for kind, pairs in doubts.items()
            for pair in pairs
            if pair.id in posts.position  # and not a line of a reference that was written by hand
        ],
    }


@routes.get("/audit")
def audit_page(served: Served) -> Json:
    """The paragraphs and tables for the page, and the whole report to download."""
    report = layout(audit(served.folder))
    paragraphs = [block for block in report.blocks if isinstance(block, str)]
    return {"blocks": [*paragraphs, *map(_spelled, report.tables)], "html": render(report, "html")}


def _spelled(table: Table) -> Json:
    rows = [
        [spell_cell(cell, table.digits) + getattr(cell, "mark", "") for cell in row] for row in table.rows
    ]
    return vars(table) | {"rows": rows}
