"""The API of the last pages: the gold as it stands, and its audit."""

from typing import Any

from fastapi import APIRouter

from tidings.annotation.site import Site
from tidings.collection.events import GOLD
from tidings.collection.folder import is_gold_edited
from tidings.collection.gold_files import GOLD_FILE
from tidings.collection.judgments import records as r
from tidings.collection.judgments.store import opened
from tidings.collection.judgments.verdicts import settle
from tidings.collection.manifests import folders_by_id
from tidings.collection.stages import gold_ids, judged
from tidings.gold.auditor import audit
from tidings.gold.redundancy import Pair, check_redundancy
from tidings.reports.gold_audit import layout
from tidings.reports.layout import Table, spell_cell
from tidings.reports.render import render


def gold_routes(site: Site) -> APIRouter:
    routes = APIRouter()

    @routes.get("/gold")
    def gold(event: str = "") -> Any:
        titles = {id: posts.title for id, posts in site.events.items() if posts.ids}
        posts = site.posts(event or next(iter(titles), ""))
        with opened(site.folder) as store:
            verdicts = settle(store.history(event=posts.id))[posts.id]
        current = judged(posts.event, verdicts)
        found = check_redundancy(current, posts.language, verdicts)
        place = folders_by_id(site.folder)[posts.id]

        def doubt(pair: Pair, kind: str) -> dict[str, Any]:
            task = r.FILTER if pair.id in posts.filtered else r.REDUNDANCY
            return {"kind": kind, "task": task, "post": posts.card(pair.id), "earlier": pair.earlier_text}

        return {
            "event": posts.id,
            "titles": list(titles.items()),
            "posts": list(map(posts.card, gold_ids(current.stages))),
            "text": current.references.get(GOLD, ""),
            "file": (place / GOLD_FILE).relative_to(site.folder).as_posix(),
            "is_edited": is_gold_edited(place),
            "unjudged": found.unjudged_posts,
            "unsettled": sum(item[2] in posts.position for item in (*verdicts.disputed, *verdicts.outdated)),
            "doubts": [doubt(pair, "orphaned") for pair in found.orphaned]
            + [doubt(pair, "alike") for pair in found.remaining]
            + [doubt(pair, "questionable") for pair in found.questionable],
        }

    @routes.get("/audit")
    def report() -> Any:
        """The paragraphs and tables for the page, and the whole report to download."""
        laid_out = layout(audit(site.folder))
        blocks = [
            _table(block) if isinstance(block, Table) else block
            for block in laid_out.blocks
            if isinstance(block, str | Table)
        ]
        return {"blocks": blocks, "html": render(laid_out, "html")}

    return routes


def _table(table: Table) -> dict[str, Any]:
    rows = [
        [spell_cell(cell, table.digits) + getattr(cell, "mark", "") for cell in row] for row in table.rows
    ]
    return {"title": table.title, "columns": table.columns, "rows": rows, "note": table.note}
