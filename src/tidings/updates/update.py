"""`update`: only what is new since the last call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from tidings.documents import POSTED_AT
from tidings.facts.figure import Figure
from tidings.privacy.mask import with_masked
from tidings.progress import stage
from tidings.readers.reader import read
from tidings.summarizers.brief import Brief
from tidings.summarizers.pipeline import language_codes
from tidings.summarizers.volume import volume
from tidings.updates.handovers import stored_form
from tidings.updates.history import History
from tidings.updates.news import News, Request
from tidings.updates.state_file import explained, state_path, transaction
from tidings.updates.step import advance


@dataclass(frozen=True)
class Update(Brief):
    """A brief of what is new. `figures` has all the latest figures, and `changed` those that are news."""

    report: ClassVar[str] = "update"

    changed: tuple[Figure, ...] = ()
    withdrawn: tuple[Figure, ...] = ()  # given before, and no longer supported
    new: int = 0  # documents that no earlier call had read
    left_out: int = 0  # new posts and sentences that were not chosen
    too_long: int = 0  # those of them that are longer than the whole budget
    alerts: tuple[str, ...] = ()  # told even with no news: an address that is down, a decision overtaken

    @property
    def has_news(self) -> bool:
        return bool(self.lines or self.changed or self.withdrawn or self.comments)

    def to_dict(self) -> dict[str, Any]:
        figures = [figure.to_dict() | {"changed": figure in self.changed} for figure in self.figures]
        update = super().to_dict() | {
            "figures": figures,
            "withdrawn": [figure.to_dict() for figure in self.withdrawn],
            "new": self.new,
            "left_out": self.left_out,
            "alerts": list(self.alerts),
        }
        return with_masked(update)


def update(
    source: Any,
    state: str | PathLike[str],
    words: int = 250,
    method: str = "brief",
    query: str | None = None,
    explain: bool = False,
    more: bool = False,
    deliver: Callable[[Update], object] | None = None,
    title: str | None = None,
    languages: str | Sequence[str] = (),
    **reading: Any,
) -> Update:
    """What `source` adds to all that earlier calls with this `state` file have read.

    `deliver` is called with the update before the state is saved: if it raises, or the process dies, the
    next call gives the same news again. Without it, the state is saved just before this returns. `more`
    also chooses among what earlier calls left out. `reading` holds the options of `read`.
    """
    request = Request(words, method, query, explain, language_codes(languages))
    path = state_path(state)
    visits = _visits(path)
    documents = read(source, visits=visits, **reading)
    stage("Looking for new documents")
    with transaction(path) as database:
        with explained(path):
            new, news = advance(history := History(database), documents, request, more)
            history.set_visits(documents.visits, visits)
            decisions = history.decisions()
        result = Update(
            signature=request.signature(more=more),
            lines=news.lines,
            input=documents.account,
            figures=news.figures.current,
            notes=(*_notes(news, words, bool(documents.account.down)), *news.notes),
            query=query,
            volume=volume(new.table.select(POSTED_AT).to_series()),
            title=title or news.title,
            zone=reading.get("zone"),
            changed=news.figures.changed,
            withdrawn=news.figures.withdrawn,
            new=len(new),
            left_out=news.left_out,
            too_long=news.too_long,
            comments=news.comments,
            is_edited=bool(decisions.standing),
            alerts=(*map(str, documents.account.down), *news.alerts),
        )
        if result.has_news:
            with explained(path):
                history.handovers.add(None, stored_form(result), len(decisions.log))
        if deliver:
            deliver(result)
    return result


def _visits(path: Path) -> dict[str, Any]:
    """Read apart, so that the state is not held while addresses are fetched."""
    if not path.exists():
        return {}
    with transaction(path) as database, explained(path):
        visits = History(database).visits()
        database.rollback()  # not even an old format's migration is saved before the update is delivered
    return visits


def _notes(news: News, words: int, is_down: bool) -> tuple[str, ...]:
    if not news.lines and news.too_long:
        return (f"What is new does not fit in {words} words. To see it, raise --words and add --more.",)
    if not news.lines:
        return () if news or is_down else ("There is nothing new.",)
    if news.left_out:
        others = "post or sentence" if news.left_out == 1 else "posts or sentences"
        return (
            f"Left out: {news.left_out:,} other {others}. --more gives the next best that are still news.",
        )
    return ()
