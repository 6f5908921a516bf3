"""The web app: the guard, the API and the page's files."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response

from tidings.annotate.exchange import Source
from tidings.annotate.guard import HEADERS, Access
from tidings.annotate.site import Site
from tidings.annotate.steps import ConflictError
from tidings.annotate.task_routes import task_routes
from tidings.annotate.team_routes import team_routes
from tidings.collection.judgments.store import StoreError
from tidings.errors import TidingsError

_STATUSES = {ConflictError: 409, StoreError: 503}
# Not left to `mimetypes`, which on Windows may call a script plain text.
_MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def _refuse(status: int, message: str) -> Response:
    return JSONResponse({"error": message.encode("utf-8", "replace").decode()}, status)


def create_app(collection: Source, access: Access | None = None) -> FastAPI:
    site, rules = Site(collection), access or Access()
    files = {
        path.name: path for path in Path(__file__).with_name("static").iterdir() if path.suffix in _MEDIA
    }
    app = FastAPI(openapi_url=None)

    @app.middleware("http")
    async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        refusal = rules.refusal(request)
        response = _refuse(*refusal) if refusal else await proceed(request)
        response.headers.update(HEADERS)
        return response

    @app.exception_handler(TidingsError)
    def explain(_: Request, error: TidingsError) -> Response:
        return _refuse(_STATUSES.get(type(error), 400), str(error))

    @app.exception_handler(RequestValidationError)
    def explain_request(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _refuse(422, f"{first['loc'][-1]}: {first['msg']}.")

    app.include_router(task_routes(site), prefix="/api")
    app.include_router(team_routes(site), prefix="/api")

    @app.get("/")
    @app.get("/{name}")
    def page_file(name: str = "index.html") -> Response:
        if name not in files:
            return _refuse(404, "There is no such page.")
        return Response(files[name].read_bytes(), media_type=_MEDIA[files[name].suffix])

    return app
