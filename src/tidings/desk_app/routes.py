"""The desk's API."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, FastAPI, Query
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import Base64Bytes, BaseModel, Field, StringConstraints

from tidings.desk_app import evidence
from tidings.desk_app.desk import Desk, OutdatedError
from tidings.desk_app.inputs import Inputs
from tidings.desk_app.screen import described, screen
from tidings.desk_app.search import SearchQuery
from tidings.desk_app.watched_path import read_bytes
from tidings.errors import UsageError
from tidings.facts.heads import MEASURES
from tidings.live.address import Address
from tidings.readers.times import time_zone
from tidings.updates.decisions import Decision, Kind
from tidings.web.app import web_app
from tidings.web.guard import Access

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)]
Number = Annotated[int, Field(ge=1, lt=2**53)]
Count = Annotated[int, Query(ge=1, le=100_000)]
_MOST_WORDS = 5000
# A brief's page has its styles within it. It may run nothing, and only the desk may frame it.
_PAGE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"


class AskedDecision(BaseModel):
    kind: Kind
    author: Name
    statement: Number | None = None
    subject: Annotated[str, StringConstraints(max_length=4000)] | None = None
    value: Annotated[float, Field(allow_inf_nan=False)] | None = None
    lines: Annotated[tuple[Number, ...], Field(max_length=_MOST_WORDS)] = ()

    def is_whole(self) -> bool:
        """Whether it has what its kind needs. One that could not be applied must never be saved."""
        if self.kind in ("reject", "choose") or (self.kind == "verify" and self.subject):
            return self.subject in MEASURES and self.value is not None and self.statement is not None
        if self.kind in ("trust", "mute", "note", "title"):
            return bool(self.subject and self.subject.strip())
        if self.kind == "words":
            return 1 <= (self.value or 0) <= _MOST_WORDS
        if self.kind == "move":
            return bool(self.lines)
        return self.kind in ("undo", "withdraw", "keep") or self.statement is not None


class DroppedFile(BaseModel):
    name: str
    data: Base64Bytes


def create_app(desk: Desk, inputs: Inputs, access: Access) -> FastAPI:
    routers = [_changes(desk, inputs), _checks(desk), _drafts(desk, inputs)]
    app = web_app(routers, Path(__file__).with_name("static"), access, {OutdatedError: 409})

    # A frame cannot send the token, so this is outside /api. Only a caller with the token learns a key.
    @app.get("/drafts/{key}")
    def page(key: str) -> Response:
        html = desk.drafted(key).brief.render("html")
        return HTMLResponse(html, headers={"Content-Security-Policy": _PAGE_POLICY})

    return app


def _changes(desk: Desk, inputs: Inputs) -> APIRouter:
    """The routes that answer with the screen."""
    router, zone = APIRouter(), time_zone(desk.options.zone)

    def shown(version: str | None = None, **more: Any) -> Response:
        """The screen is null if the page has this version of it. With no posts, its version is empty."""
        snapshot, content = desk.latest, None
        if version != (snapshot.version if snapshot else ""):
            content = screen(snapshot) if snapshot else {"version": ""}
        zone_name = getattr(zone, "key", None) or datetime.now(zone).isoformat()[-6:]
        statuses = [each.to_dict() for each in inputs]
        return JSONResponse({"screen": content, "inputs": statuses, "zone": zone_name, **more})

    @router.get("/screen")
    def poll(version: str | None = None) -> Response:
        return shown(version)

    @router.post("/decide")
    def decide(asked: AskedDecision) -> Response:
        if not asked.is_whole():
            raise UsageError(f"This {asked.kind} lacks what it applies to, or is out of range.")
        return shown(done=described(desk.snapshot, desk.decide(Decision(**asked.model_dump()))))

    @router.post("/files")
    def drop(file: DroppedFile) -> Response:
        count = inputs.add(file.name, read_bytes(file.name, file.data, inputs.reading))
        desk.refresh()
        return shown(added=count)

    @router.post("/addresses")
    def follow(address: Annotated[Text, Body(embed=True)]) -> Response:
        count = inputs.follow(Address(address))
        desk.refresh()
        return shown(added=count)

    @router.post("/remove")
    def remove(name: Annotated[str, Body(embed=True)]) -> Response:
        inputs.remove(name)
        desk.refresh()
        return shown()

    return router


def _checks(desk: Desk) -> APIRouter:
    """The routes that answer with a list of posts."""
    router, zone = APIRouter(), time_zone(desk.options.zone)

    def in_utc(time: datetime | None) -> datetime | None:
        return time and time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC)

    @router.get("/search")
    def search(query: Annotated[SearchQuery, Depends()], count: Count = 40) -> Response:
        snapshot = desk.snapshot
        found = snapshot.search.find(replace(query, start=in_utc(query.start), end=in_utc(query.end)))
        listing = evidence.listed(snapshot.analysis, snapshot.analysis.rows[found.head(count)], len(found))
        return JSONResponse(listing | {"unsorted": snapshot.search.unread.height if query.kind else 0})

    @router.get("/line")
    def line(statement: Number, count: Count = 200) -> Response:
        return JSONResponse(evidence.behind_line(desk.snapshot, statement, count))

    @router.get("/figure")
    def figure(measure: str, scope: str | None = None, count: Count = 200) -> Response:
        return JSONResponse(evidence.behind_figure(desk.snapshot, measure, scope, count))

    @router.get("/copies")
    def copies(statement: Number, count: Count = 200) -> Response:
        return JSONResponse(evidence.copies_of(desk.snapshot.analysis, statement, count))

    return router


def _drafts(desk: Desk, inputs: Inputs) -> APIRouter:
    """The routes that preview, export and hand over."""
    router = APIRouter()

    @router.post("/drafts")
    def preview(
        only_new: Annotated[bool, Body()] = False, handover: Annotated[Number | None, Body()] = None
    ) -> dict[str, str]:
        key = desk.draft(only_new, handover, [each.outage() for each in inputs if each.problem])
        brief = desk.drafted(key).brief
        return {"key": key, "text": brief.render("text"), "markdown": brief.render("markdown")}

    @router.get("/drafts/{key}/{format}")
    def export(key: str, format: Literal["html", "markdown", "text", "docx"]) -> Response:
        brief = desk.drafted(key).brief
        content = brief.to_docx() if format == "docx" else brief.render(format).encode()
        return Response(content, media_type="application/octet-stream")

    @router.post("/drafts/{key}/handover")
    def hand_over(key: str, author: Annotated[Name, Body(embed=True)]) -> None:
        desk.hand_over(key, author)

    return router
