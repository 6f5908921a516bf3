"""The API of the team's pages: progress, sub-events, disagreements and files."""

import re
import tempfile
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response

from tidings.annotate import steps
from tidings.annotate.exchange import export_judgments, import_judgments
from tidings.annotate.messages import Ruling, SubEventChange, UndoRuling, Uploads
from tidings.annotate.site import Site
from tidings.annotate.task_routes import checked
from tidings.annotate.team_views import home_view, review_view, subevents_view
from tidings.collection.judgments import records as r
from tidings.collection.judgments.store import opened
from tidings.errors import InputError, TidingsError


def team_routes(site: Site) -> APIRouter:
    routes = APIRouter()

    @routes.get("/collection")
    def collection() -> Any:
        with opened(site.folder) as store:
            return {"name": site.collection.name, "annotators": store.annotators(in_app=True)}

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
            rulings = work.store.history(event=sent.event, task=sent.task, ruling=True)
            steps.save(
                work.store, r.latest(rulings), [(checked(work, sent)._replace(ruling=True), sent.seen)]
            )

    @routes.post("/undo-ruling")
    def undo_ruling(sent: UndoRuling) -> None:
        with site.as_annotator(sent.annotator, write=True) as (store, name):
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
        with site.as_annotator(sent.annotator, write=True) as (store, name):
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

    @routes.get("/export")
    def export(format: Literal["csv", "json"] = "csv", history: bool = False) -> Response:
        exported = export_judgments(site.collection, history=history).render(format)
        disposition = {"Content-Disposition": f'attachment; filename="judgments.{format}"'}
        return Response(exported, 200, disposition, "text/csv" if format == "csv" else "application/json")

    @routes.post("/import")
    def upload(sent: Uploads) -> Any:
        with tempfile.TemporaryDirectory() as scratch:
            paths = []
            for at, file in enumerate(sent.files):
                name = re.sub(r"[^\w. -]", "_", file.name)[-60:].strip(". ") or "upload"
                paths.append(Path(scratch, str(at), name))
                paths[-1].parent.mkdir()
                paths[-1].write_bytes(file.data)
            try:
                imported = import_judgments(
                    site.collection,
                    paths,
                    annotator=sent.annotator,
                    event=sent.event,
                    day_first=sent.day_first,
                )
            except TidingsError as error:
                raise InputError(re.sub(rf"{re.escape(scratch)}.\d+.", "", str(error))) from error
        return imported.to_dict() | {"summary": imported.summary}

    return routes
