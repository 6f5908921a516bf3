"""The annotation app's routes and files, put together."""

from pathlib import Path

from fastapi import FastAPI

from tidings.annotation.file_routes import file_routes
from tidings.annotation.gold_routes import gold_routes
from tidings.annotation.operations import CollectionOrPath
from tidings.annotation.site import Site
from tidings.annotation.steps import ConflictError
from tidings.annotation.task_routes import task_routes
from tidings.annotation.team_routes import team_routes
from tidings.collection.judgments.store import StoreError
from tidings.web.app import web_app
from tidings.web.guard import Access


def create_app(collection: CollectionOrPath, access: Access) -> FastAPI:
    site = Site(collection)
    routers = [routes(site) for routes in (task_routes, team_routes, file_routes, gold_routes)]
    static = Path(__file__).with_name("static")
    return web_app(routers, static, access, {ConflictError: 409, StoreError: 503})
