"""`update`: only what is new since the last call."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import polars as pl

from tidings.documents import POSTED_AT, Documents
from tidings.progress import stage
from tidings.readers.reader import read
from tidings.summarizers.pipeline import language_codes
from tidings.updates.batch import Batch
from tidings.updates.edited_news import edited_news
from tidings.updates.edited_situation import EditedSituation
from tidings.updates.news import Request, Update
from tidings.updates.state import PENDING, State, open_state
from tidings.updates.state_file import state_path
from tidings.updates.stored_forms import ERASED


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
        result = replace(news, notes=(*_on_what_is_left(news, words), *news.notes)).headed(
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
            held.add_handover(None, result)
        if deliver:
            deliver(result)
    return result


def _news(state: State, new: Documents, request: Request, more: bool, is_due: bool) -> Update:
    """Add new documents to the state, and mark their news as told. With `is_due`, old rows may have some."""
    given, decisions = state.figures(), state.decisions()
    cites_deleted = any(figure.current.quote.text == ERASED for figure in given)
    if not (len(new) or more or is_due or cites_deleted or len(decisions.log) > decisions.sent):
        return Update.of_figures(given, given)
    batch = Batch.of(state, new, request.query, more)
    if not len(batch.units):
        state.set_figures(())
        return replace(Update.of_figures(given, ()), comments=decisions.comments())
    stage("Choosing lines")
    situation = batch.situation(batch.stream(decisions.statements, request.query))
    edited = EditedSituation(situation, decisions, batch.recalled["number"].to_numpy(), request.words, {})
    news = edited_news(edited, batch.new_units, given, request)
    batch.save(state, situation, news, state.next_number())
    return news.update


def _on_what_is_left(news: Update, words: int) -> list[str]:
    if news.too_long and not news.lines:
        return [f"What is new does not fit in {words} words. To see it, raise --words and add --more."]
    others = "post or sentence" if news.left_out == 1 else "posts or sentences"
    note = f"Left out: {news.left_out:,} other {others}. --more gives the next best that are still news."
    return [note] if news.left_out and news.lines else []
