"""The JSON in which a state keeps figures and handed-over briefs: writing, restoring and erasing from it."""

from collections.abc import Iterator
from dataclasses import fields
from datetime import datetime
from typing import Any, TypeVar

from tidings.documents import iso_time
from tidings.facts.figure import Claim, Figure
from tidings.summarizers.brief import Brief
from tidings.text.units import Quote

Json = dict[str, Any]
Restored = TypeVar("Restored", bound=Any)

ERASED = "[deleted by its author]"


def stored_form(brief: Brief) -> Json:
    """A brief's JSON form, with what else a page of it shows."""
    volume = [(iso_time(time), count) for time, count in brief.volume]
    more = {name: getattr(brief, name) for name in ("report", "query", "zone", "is_edited")}
    return brief.to_dict() | more | {"volume": volume}


def restored(kind: type[Restored], stored: Json, **parts: Any) -> Restored:
    """A dataclass from its JSON form. `parts` has the fields that are not plain values, lists or times."""
    values = {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}
    values |= {
        name: datetime.fromisoformat(stored[name]) for name in ("time", "reposted_at") if stored.get(name)
    }
    values |= parts
    return kind(
        **{each.name: values[each.name] for each in fields(kind) if values.get(each.name) is not None}
    )


def figure_from(stored: Json) -> Figure:
    others = {name: tuple(map(_claim_from, stored[name])) for name in ("earlier", "conflicts")}
    return restored(Figure, stored, current=_claim_from(stored), **others)


def _claim_from(stored: Json) -> Claim:
    quotes = tuple(restored(Quote, each) for each in stored.get("quotes", ()))
    return Claim(float(stored["value"]), restored(Quote, stored), tuple(stored["sources"]), quotes)


def quotes_in(content: Any) -> Iterator[Json]:
    """Every quote in a result's JSON form, however deep."""
    if isinstance(content, dict):
        if "id" in content and "text" in content:
            yield content
        content = list(content.values())
    for part in content if isinstance(content, list) else ():
        if isinstance(part, dict | list):
            yield from quotes_in(part)


def without(content: Json, ids: set[str]) -> Json:
    """A result's JSON form, changed so that it holds nothing of these posts but their ids."""
    for quote in quotes_in(content):
        if quote["id"] in ids:
            quote |= dict.fromkeys(quote.keys() & {"author", "url", "title", "why", "masked"})
            quote["text"] = ERASED
    return content
