"""`update`: only what is new since the last call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from tidings.documents import POSTED_AT
from tidings.errors import UsageError
from tidings.facts.figure import Figure
from tidings.privacy.mask import with_masked
from tidings.progress import stage
from tidings.readers.reading import read
from tidings.summarizers.brief import Brief
from tidings.summarizers.pipeline import language_codes
from tidings.summarizers.volume import volume
from tidings.updates.history import History
from tidings.updates.news import News, Request
from tidings.updates.state_file import explained, transaction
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

    @property
    def has_news(self) -> bool:
        return bool(self.lines or self.changed or self.withdrawn)

    def to_dict(self) -> dict[str, Any]:
        figures = [figure.to_dict() | {"changed": figure in self.changed} for figure in self.figures]
        update = super().to_dict() | {
            "figures": figures,
            "withdrawn": [figure.to_dict() for figure in self.withdrawn],
            "new": self.new,
            "left_out": self.left_out,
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
    if not isinstance(state, str | PathLike) or not str(state):
        raise UsageError(f"The state must be a file's path, such as event.state, not {state!r}.")
    documents = read(source, **reading)
    stage("Looking for new documents")
    with transaction(path := Path(state).expanduser()) as database:
        with explained(path):
            new, news = advance(History(database), documents, request, more)
        result = Update(
            signature=request.signature(more=more),
            lines=news.lines,
            input=documents.account,
            figures=news.figures.current,
            notes=(*_notes(news, words), *news.notes),
            query=query,
            volume=volume(new.table.select(POSTED_AT).to_series()),
            title=title or news.title,
            zone=reading.get("zone"),
            changed=news.figures.changed,
            withdrawn=news.figures.withdrawn,
            new=len(new),
            left_out=news.left_out,
            too_long=news.too_long,
        )
        if deliver:
            deliver(result)
    return result


def _notes(news: News, words: int) -> tuple[str, ...]:
    if not news.lines and news.too_long:
        return (f"What is new does not fit in {words} words. To see it, raise --words and add --more.",)
    if not news.lines:
        return () if news else ("There is nothing new.",)
    if news.left_out:
        others = "post or sentence" if news.left_out == 1 else "posts or sentences"
        return (
            f"Left out: {news.left_out:,} other {others}. --more gives the next best that are still news.",
        )
    return ()
