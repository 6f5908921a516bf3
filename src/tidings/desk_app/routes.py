"""The desk's API."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, FastAPI, Query
from fastapi.responses import HTMLResponse, Response
from pydantic import Base64Bytes, BaseModel, Field, StringConstraints

from tidings.desk_app import evidence
from tidings.desk_app.desk import Desk, OutdatedError
from tidings.desk_app.screen import described, screen
from tidings.desk_app.search import SearchQuery
from tidings.errors import UsageError
from tidings.facts.heads import MEASURES
from tidings.live.address import Address
from tidings.readers.times import time_zone
from tidings.updates.decisions import Decision, Kind
from tidings.updates.stored_forms import Json
from tidings.web.app import web_app
from tidings.web.guard import Access

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Text = Annotated[str, StringConstraints(max_length=4000)]
Number = Annotated[int, Field(ge=1, lt=2**53)]
Count = Annotated[int, Query(ge=1, le=100_000)]
_MOST_WORDS = 5000
# A brief's page has its styles within it. It may run nothing, and only the desk may frame it.
_PAGE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"


class AskedDecision(BaseModel):
    kind: Kind
    author: Name
    statement: Number | None = None
    subject: Text | None = None
    value: Annotated[float, Field(allow_inf_nan=False)] | None = None
    lines: Annotated[tuple[Number, ...], Field(max_length=_MOST_WORDS)] = ()

    def is_whole(self) -> bool:
        """Whether it has what its kind needs. One that could not be applied must never be saved."""
        if self.kind in ("reject", "choose", "cite") or (self.kind == "verify" and self.subject):
            return self.subject in MEASURES and self.value is not None and self.statement is not None
        if self.kind in ("close", "reopen") and not self.subject:
            return False
        if self.kind in ("trust", "mute", "note", "title"):
            return bool(self.subject and self.subject.strip())
        if self.kind == "words":
            return 1 <= (self.value or 0) <= _MOST_WORDS
        if self.kind == "move":
            return bool(self.lines)
        return self.kind in ("undo", "withdraw", "keep") or self.statement is not None


def create_app(desk: Desk, access: Access) -> FastAPI:
    api, zone = APIRouter(), time_zone(desk.zone)

    @api.get("/screen")
    def shown(version: str | None = None) -> Json:
        """The screen is null if the page has this version of it. With no posts, its version is empty."""
        snapshot, content = desk.latest, None
        if version != (snapshot.version if snapshot else ""):
            content = screen(snapshot) if snapshot else {"version": ""}
        zone_name = getattr(zone, "key", None) or datetime.now(zone).isoformat()[-6:]
        return {"screen": content, "inputs": [each.to_dict() for each in desk.inputs], "zone": zone_name}

    def refreshed(**more: Any) -> Json:
        desk.refresh()
        return shown() | more

    @api.post("/decide")
    def decide(asked: AskedDecision) -> Json:
        if not asked.is_whole():
            raise UsageError(f"This {asked.kind} lacks what it applies to, or is out of range.")
        done = desk.decide(Decision(**asked.model_dump()))
        return shown() | {"done": described(desk.snapshot, done)}

    @api.post("/files")
    def drop(name: Annotated[Text, Body()], data: Annotated[Base64Bytes, Body()]) -> Json:
        return refreshed(added=desk.inputs.drop(name, data))

    @api.post("/addresses")
    def follow(address: Annotated[Text, Body(embed=True)]) -> Json:
        return refreshed(added=desk.inputs.follow(Address(address.strip())))

    @api.post("/remove")
    def remove(name: Annotated[str, Body(embed=True)]) -> Json:
        desk.inputs.remove(name)
        return refreshed()

    @api.get("/search")
    def search(query: Annotated[SearchQuery, Depends()], count: Count = 40) -> Json:
        times = (query.start, query.end)
        start, end = (time and time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC) for time in times)
        return evidence.found(desk.snapshot.analysis, replace(query, start=start, end=end), count)

    @api.get("/line")
    def line(statement: Number, count: Count = 200) -> Json:
        return evidence.behind_line(desk.snapshot, statement, count)

    @api.get("/figure")
    def figure(measure: str, scope: str | None = None, count: Count = 200) -> Json:
        return evidence.behind_figure(desk.snapshot, measure, scope, count)

    @api.get("/copies")
    def copies(statement: Number, count: Count = 200) -> Json:
        return evidence.copies_of(desk.snapshot.analysis, statement, count)

    @api.post("/drafts")
    def preview(
        only_new: Annotated[bool, Body()] = False, handover: Annotated[Number | None, Body()] = None
    ) -> Json:
        brief = desk.drafted(key := desk.draft(only_new, handover)).brief
        return {"key": key, "text": brief.render("text"), "markdown": brief.render("markdown")}

    @api.get("/drafts/{key}/{format}")
    def export(key: str, format: Literal["html", "markdown", "text", "docx"]) -> Response:
        brief = desk.drafted(key).brief
        content = brief.to_docx() if format == "docx" else brief.render(format).encode()
        return Response(content, media_type="application/octet-stream")

    @api.post("/drafts/{key}/handover")
    def hand_over(key: str, author: Annotated[Name, Body(embed=True)]) -> None:
        desk.hand_over(key, author)

    app = web_app([api], Path(__file__).with_name("static"), access, {OutdatedError: 409})

    # A frame cannot send the token, so this is outside /api. Only a caller with the token learns a key.
    @app.get("/drafts/{key}")
    def page(key: str) -> Response:
        html = desk.drafted(key).brief.render("html")
        return HTMLResponse(html, headers={"Content-Security-Policy": _PAGE_POLICY})

    return app
