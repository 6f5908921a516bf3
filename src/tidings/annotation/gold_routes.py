"""The API of the last pages: the gold as it stands, and its audit."""

from typing import Any

from fastapi import APIRouter

from tidings.annotation.served import Served
from tidings.collection.events import GOLD
from tidings.collection.judgments.records import FILTER, REDUNDANCY
from tidings.collection.judgments.verdicts import read_verdicts
from tidings.collection.manifests import GOLD_FILE, folders_by_id, is_gold_edited
from tidings.collection.stages import gold_ids, judged
from tidings.gold.audits import audit
from tidings.gold.redundancy import check_redundancy
from tidings.reports.gold_audit import layout
from tidings.reports.layout import Table, spell_cell
from tidings.reports.render import render

routes = APIRouter()


@routes.get("/gold")
def gold(served: Served, event: str = "") -> dict[str, Any]:
    titles = {id: posts.title for id, posts in served.events.items() if posts.ids}
    posts = served.posts(event or next(iter(titles), ""))
    verdicts, place = read_verdicts(served.folder)[posts.id], folders_by_id(served.folder)[posts.id]
    current = judged(posts.event, verdicts)
    found = check_redundancy(current, posts.index.language, verdicts)
    doubts = {"orphaned": found.orphaned, "alike": found.remaining, "questionable": found.questionable}
    return {
        "event": posts.id,
        "titles": list(titles.items()),
        "posts": [posts.cards[id] for id in gold_ids(current.stages)],
        "text": current.references.get(GOLD, ""),
        "file": (place / GOLD_FILE).relative_to(served.folder).as_posix(),
        "is_edited": is_gold_edited(place),
        "unjudged": found.unjudged_posts,
        "unsettled": sum(post in posts.position for _, _, post, _ in verdicts.disputed + verdicts.outdated),
        "doubts": [
            {"kind": kind, "post": posts.cards[pair.id], "earlier": pair.earlier_text}
            | {"task": FILTER if pair.id in posts.filtered else REDUNDANCY}
            for kind, pairs in doubts.items()
            for pair in pairs
            if pair.id in posts.position  # and not a line of a reference that was written by hand
        ],
    }


@routes.get("/audit")
def audit_page(served: Served) -> dict[str, Any]:
    """The paragraphs and tables for the page, and the whole report to download."""
    report = layout(audit(served.folder))
    paragraphs = [block for block in report.blocks if isinstance(block, str)]
    return {"blocks": [*paragraphs, *map(_spelled, report.tables)], "html": render(report, "html")}


def _spelled(table: Table) -> dict[str, Any]:
    rows = [
        [spell_cell(cell, table.digits) + getattr(cell, "mark", "") for cell in row] for row in table.rows
    ]
    return vars(table) | {"rows": rows}
