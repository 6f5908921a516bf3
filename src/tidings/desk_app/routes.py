"""The desk's API."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, FastAPI, Query
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import Base64Bytes, BaseModel, Field, StringConstraints

from tidings.desk_app import evidence, search
from tidings.desk_app.inputs import Inputs
from tidings.desk_app.screen import described
from tidings.desk_app.watched import read_bytes
from tidings.desk_app.workplace import OutdatedError, Workplace
from tidings.errors import UsageError
from tidings.facts.heads import MEASURES
from tidings.live.address import Address
from tidings.readers.times import time_zone
from tidings.updates.decisions import Decision, Kind
from tidings.web.app import web_app
from tidings.web.guard import Access

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Number = Annotated[int, Field(ge=1, lt=2**53)]
Count = Annotated[int, Query(ge=1, le=100_000)]
_MOST_WORDS = 5000
# A brief's page has its styles within it. It may run nothing, and only the desk may frame it.
_PAGE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"


class Asked(BaseModel):
    kind: Kind
    author: Name
    statement: Number | None = None
    subject: Annotated[str, StringConstraints(max_length=4000)] | None = None
    value: Annotated[float, Field(allow_inf_nan=False)] | None = None
    lines: Annotated[tuple[Number, ...], Field(max_length=_MOST_WORDS)] = ()

    def is_whole(self) -> bool:
        """Whether it has what its kind needs. One that could not be applied must never be saved."""
        is_figure = self.subject in MEASURES and self.value is not None and self.statement is not None
        match self.kind:
            case "reject" | "choose":
                return is_figure
            case "verify" if self.subject:
                return is_figure
            case "trust" | "mute" | "note" | "title":
                return bool(self.subject and self.subject.strip())
            case "words":
                return 1 <= (self.value or 0) <= _MOST_WORDS
            case "move":
                return bool(self.lines)
            case "undo" | "withdraw" | "keep":
                return True
        return self.statement is not None


class Upload(BaseModel):
    name: str
    data: Base64Bytes


class Pasted(BaseModel):
    address: Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)]


class Preview(BaseModel):
    only_new: bool = False
    handover: Number | None = None


class Signature(BaseModel):
    author: Name


def create_app(workplace: Workplace, inputs: Inputs, access: Access) -> FastAPI:
    routers = [_reading(workplace, inputs), _sending(workplace, inputs)]
    app = web_app(routers, Path(__file__).with_name("static"), access, {OutdatedError: 409})

    # A frame cannot send the token, so this is outside /api. Only a caller with the token learns a key.
    @app.get("/drafts/{key}")
    def page(key: str) -> Response:
        html = workplace.drafted(key).brief.render("html")
        return HTMLResponse(html, headers={"Content-Security-Policy": _PAGE_POLICY})

    return app


def _reading(workplace: Workplace, inputs: Inputs) -> APIRouter:
    router, zone = APIRouter(), time_zone(workplace.settings.zone)

    def shown(version: str | None = None, **more: Any) -> Response:
        """The screen, unless the page has this version of it."""
        screen = workplace.screen()
        return JSONResponse(
            {
                "screen": None if screen["version"] == version else screen,
                "inputs": inputs.listed(),
                "zone": getattr(zone, "key", None) or datetime.now(zone).isoformat()[-6:],
                **more,
            }
        )

    @router.get("/screen")
    def screen(version: str | None = None) -> Response:
        return shown(version)

    @router.post("/decide")
    def decide(asked: Asked) -> Response:
        if not asked.is_whole():
            raise UsageError(f"This {asked.kind} lacks what it applies to, or is out of range.")
        snapshot = workplace.snapshot
        return shown(done=described(snapshot, workplace.decide(Decision(**asked.model_dump()))))

    @router.post("/files")
    def upload(file: Upload) -> Response:
        count = inputs.add(file.name, read_bytes(file.name, file.data, inputs.reading))
        workplace.refresh()
        return shown(added=count)

    @router.post("/addresses")
    def follow(pasted: Pasted) -> Response:
        count = inputs.follow(Address(pasted.address))
        workplace.refresh()
        return shown(added=count)

    @router.post("/addresses/stop")
    def stop(pasted: Pasted) -> Response:
        inputs.stop(pasted.address)
        return shown()

    @router.get("/search")
    def find(
        text: Annotated[str, Query(max_length=2000)] = "",
        by: Literal["words", "meaning"] = "words",
        author: str = "",
        kind: str = "",
        start: datetime | None = None,
        end: datetime | None = None,
        count: Count = 40,
    ) -> Response:
        snapshot = workplace.snapshot
        times = (time and time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC) for time in (start, end))
        found = snapshot.search.find(search.Query(text, by == "meaning", author, kind, *times))
        listing = evidence.listed(snapshot.board, snapshot.board.rows[found.head(count)], len(found))
        return JSONResponse(listing | {"unsorted": snapshot.search.unread.height if kind else 0})

    @router.get("/line")
    def line(statement: Number, count: Count = 200) -> Response:
        return JSONResponse(evidence.behind_line(workplace.snapshot, statement, count))

    @router.get("/figure")
    def figure(measure: str, scope: str | None = None, count: Count = 200) -> Response:
        return JSONResponse(evidence.behind_figure(workplace.snapshot, measure, scope, count))

    @router.get("/copies")
    def copies(statement: Number, count: Count = 200) -> Response:
        return JSONResponse(evidence.copies_of(workplace.snapshot.board, statement, count))

    return router


def _sending(workplace: Workplace, inputs: Inputs) -> APIRouter:
    router = APIRouter()

    @router.post("/drafts")
    def preview(asked: Preview) -> dict[str, str]:
        key = (
            workplace.reopen(asked.handover)
            if asked.handover
            else workplace.draft(asked.only_new, inputs.outages())
        )
        brief = workplace.drafted(key).brief
        return {"key": key, "text": brief.render("text"), "markdown": brief.render("markdown")}

    @router.get("/drafts/{key}/{format}")
    def export(key: str, format: Literal["html", "markdown", "text", "docx"]) -> Response:
        brief = workplace.drafted(key).brief
        content = brief.to_docx() if format == "docx" else brief.render(format).encode()
        return Response(content, media_type="application/octet-stream")

    @router.post("/drafts/{key}/handover")
    def hand_over(key: str, signed: Signature) -> dict[str, str]:
        workplace.hand_over(key, signed.author)
        return {}

    return router
