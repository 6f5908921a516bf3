"""`update`: only what is new since the last call."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, ClassVar

import polars as pl

from tidings.documents import POSTED_AT, Documents
from tidings.facts.figure import Figure
from tidings.privacy.mask import with_masked
from tidings.progress import stage
from tidings.readers.reader import read
from tidings.summarizers.brief import Brief
from tidings.summarizers.pipeline import language_codes
from tidings.summarizers.volume import volume
from tidings.updates.batch import Batch
from tidings.updates.edited_news import edited_news
from tidings.updates.edited_situation import EditedSituation
from tidings.updates.matched_decisions import MatchedDecisions
from tidings.updates.news import News, Request, news_of
from tidings.updates.state import PENDING, State, open_state
from tidings.updates.state_file import state_path
from tidings.updates.stored_forms import ERASED, stored_form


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

    @classmethod
    def of(cls, news: News, times: pl.Series, outages: Sequence[str], **heading: Any) -> "Update":
        """`times` has the time of each new document, and `heading` the fields that are not from the news."""
        return cls(
            lines=news.lines,
            figures=news.figures.current,
            changed=news.figures.changed,
            withdrawn=news.figures.withdrawn,
            comments=news.comments,
            notes=news.notes if news or outages or news.too_long else ("There is nothing new.", *news.notes),
            alerts=(*outages, *news.alerts),
            left_out=news.left_out,
            too_long=news.too_long,
            new=len(times),
            volume=volume(times),
            **heading,
        )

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
    path, visits = state_path(state), {}
    if path.exists():
        with open_state(path) as held:  # only for a moment, so that it is free while addresses are fetched
            visits = held.visits()
            held.database.rollback()  # not even a migration is saved before the update is delivered
    documents = read(source, visits=visits, **reading)
    stage("Looking for new documents")
    with open_state(path) as held:
        new, waiting = held.unseen(documents), held.rows("waiting IS NOT NULL")
        news = _news(held, new, request, more, is_due=bool(waiting.height or documents.deleted.height))
        held.set_visits(documents.visits, visits)
        pending = waiting.filter(waiting=PENDING).unique(["id", "platform"], maintain_order=True)
        result = Update.of(
            replace(news, notes=(*_on_what_is_left(news, words), *news.notes)),
            pl.concat(each.select(POSTED_AT) for each in (pending, new.table)).to_series(),
            [str(outage) for outage in documents.account.down],
            signature=request.signature(more=more),
            input=documents.account,
            query=query,
            title=title or news.title,
            zone=reading.get("zone"),
            is_edited=bool(held.decisions().standing),
        )
        if result.has_news:
            held.add_handover(None, stored_form(result))
        if deliver:
            deliver(result)
    return result


def _news(state: State, new: Documents, request: Request, more: bool, is_due: bool) -> News:
    """Add new documents to the state, and mark their news as told. With `is_due`, old rows may have some."""
    given, decisions = state.figures(), state.decisions()
    after = next((each["decisions"] for each in state.handovers(most=1)), 0)
    cites_deleted = any(figure.current.quote.text == ERASED for figure in given.current)
    if not (len(new) or more or is_due or cites_deleted or len(decisions.log) > after):
        return News((), given)
    batch = Batch.of(state, new, request.query, more)
    if not len(batch.units):
        state.set_figures(figures := given.followed_by(()))
        return News((), figures, comments=decisions.comments(after))
    stage("Choosing lines")
    situation = batch.situation(batch.stream(decisions.statements, request.query))
    if decisions.log:
        matched = MatchedDecisions(situation, decisions, batch.recalled["number"].to_numpy())
        news = edited_news(EditedSituation.by(matched), batch.new_units, given, request, after)
    else:
        news = news_of(situation, batch.new_units, given, request)
    batch.save(state, situation, news, state.next_number())
    return news


def _on_what_is_left(news: News, words: int) -> Iterator[str]:
    if news.too_long and not news.lines:
        yield f"What is new does not fit in {words} words. To see it, raise --words and add --more."
    elif news.left_out and news.lines:
        others = "post or sentence" if news.left_out == 1 else "posts or sentences"
        yield f"Left out: {news.left_out:,} other {others}. --more gives the next best that are still news."
