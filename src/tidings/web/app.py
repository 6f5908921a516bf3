"""A web app: the guard, an API under /api, and the page's files."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from pathlib import Path

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response

from tidings.errors import TidingsError
from tidings.web.guard import HEADERS, Access

# Not left to `mimetypes`, which on Windows may call a script plain text.
_MEDIA = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def _refuse(status: int, message: str) -> Response:
    return JSONResponse({"error": message.encode("utf-8", "replace").decode()}, status)


def web_app(
    routers: Iterable[APIRouter], static: Path, access: Access, statuses: Mapping[type[TidingsError], int]
) -> FastAPI:
    """`static` holds the app's own files, with `main.js` and `pages.css`. They are served beside ours.

    A `TidingsError` reaches the page as its message, with its status in `statuses`, or else 400.
    """
    folders = (Path(__file__).with_name("static"), static)
    files = {path.name: path for folder in folders for path in folder.iterdir() if path.suffix in _MEDIA}
    app = FastAPI(openapi_url=None)

    @app.middleware("http")
    async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        refusal = access.refusal(request)
        response = _refuse(*refusal) if refusal else await proceed(request)
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    @app.exception_handler(TidingsError)
    def explain(_: Request, error: TidingsError) -> Response:
        return _refuse(statuses.get(type(error), 400), str(error))

    @app.exception_handler(RequestValidationError)
    def explain_request(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _refuse(422, f"{first['loc'][-1]}: {first['msg']}.")

    for router in routers:
        app.include_router(router, prefix="/api")

    @app.get("/")
    @app.get("/{name}")
    def page_file(name: str = "index.html") -> Response:
        if name not in files:
            return _refuse(404, "There is no such page.")
        return Response(files[name].read_bytes(), media_type=_MEDIA[files[name].suffix])

    return app
