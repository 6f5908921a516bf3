"""The API of the team's pages: progress, disagreements and sub-events."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from tidings.annotation import steps
from tidings.annotation.messages import Ruling, SubEventChange, UndoRuling
from tidings.annotation.site import Site
from tidings.annotation.task_routes import checked
from tidings.annotation.team_views import home_view, review_view, subevents_view
from tidings.collection.judgments import records as r
from tidings.collection.judgments.annotators import own_work
from tidings.collection.judgments.store import opened
from tidings.collection.judgments.verdicts import settle
from tidings.errors import InputError


def team_routes(site: Site) -> APIRouter:
    routes = APIRouter()

    @routes.get("/collection")
    def collection() -> Any:
        with opened(site.folder) as store:
            work = own_work(store.history())
        in_app = [name for name, rows in work.items() if not all(one.source for one in rows)]
        return {"name": site.collection.name, "annotators": sorted(in_app)}

    @routes.get("/home")
    def home(annotator: str) -> Any:
        events = site.events
        with site.as_annotator(annotator) as (store, name):
            return JSONResponse(home_view(store, events, name))

    @routes.get("/review")
    def review(annotator: str, event: str = "", at: int = -1) -> Any:
        events = site.events
        with site.as_annotator(annotator) as (store, name):
            return JSONResponse(review_view(store, events, name, event, at))

    @routes.post("/rule")
    def rule(sent: Ruling) -> None:
        with site.working(sent.annotator, sent.event, sent.task, write=True) as work:
            history, ruling = work.store.history(event=sent.event), checked(work, sent)._replace(ruling=True)
            is_outdated = ruling.item in settle(history)[sent.event].outdated
            steps.save(work.store, r.latest(history), [(ruling, sent.seen)], renew=is_outdated)

    @routes.post("/undo-ruling")
    def undo_ruling(sent: UndoRuling) -> None:
        with site.as_annotator(sent.annotator, writes_to=site.events.values()) as (store, name):
            rulings = [one for one in store.history(ruling=True) if sent.event in ("", one.event)]
            steps.undo(store, rulings, name, sent.step)

    @routes.get("/subevents")
    def subevents(event: str) -> Any:
        posts = site.posts(event)
        with opened(site.folder) as store:
            return subevents_view(store, posts)

    @routes.post("/subevents")
    def change_subevent(sent: SubEventChange) -> Any:
        posts = site.posts(sent.event)
        date, value = str(sent.date or ""), r.WITHDRAWN if sent.removed else r.LISTED
        with site.as_annotator(sent.annotator, writes_to=[]) as (store, name):
            current = r.latest(store.history(event=posts.id, task=r.SUBEVENT))
            id = sent.id or r.subevent_id(date, sent.text)
            change = r.Judgment(r.SUBEVENT, posts.id, "", id, value, name, text=sent.text, date=date)
            old = current.get(change.key)
            if not sent.id and old and old.content != change.content:
                raise InputError(
                    "That sub-event was added before, and then reworded or removed. Change it below."
                )
            steps.save(store, current, [(change, sent.seen)])
            return subevents_view(store, posts)

    return routes
