"""The annotation app's routes and files, put together."""

from pathlib import Path

from fastapi import FastAPI

from tidings.annotation import import_routes, task_routes, team_routes
from tidings.annotation.operations import CollectionOrPath
from tidings.annotation.served import ServedCollection
from tidings.annotation.worksheet import ConflictError
from tidings.collection.judgments.store import STORE, StoreError
from tidings.collection.stages import updating_gold
from tidings.errors import InputError
from tidings.web.app import web_app
from tidings.web.guard import Access


def create_app(collection: CollectionOrPath, access: Access) -> FastAPI:
    served = ServedCollection(collection)
    if not any(posts.ids for posts in served.events.values()):
        raise InputError(
            f"{served.folder} has no candidate posts to judge. Make it with `tidings gold build`."
        )
    if (served.folder / STORE).exists():
        # A damaged store is refused now, and gold files that an older Tidings left behind catch up.
        with updating_gold(served.folder, served.collection):
            pass
    routers = [module.routes for module in (task_routes, team_routes, import_routes)]
    app = web_app(routers, Path(__file__).with_name("static"), access, {ConflictError: 409, StoreError: 503})
    app.state.served = served
    return app
