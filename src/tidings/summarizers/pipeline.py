"""`summarize`: read, split and collapse, select, and credit each line."""

from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any

from tidings.errors import UsageError
from tidings.facts.figures import latest_figures
from tidings.progress import stage
from tidings.readers.reading import read
from tidings.spec import signature, spell
from tidings.summarizers.aspects import find_category
from tidings.summarizers.brief import Brief, Line
from tidings.summarizers.default.method import chosen_model
from tidings.summarizers.default.shortlist import Screen
from tidings.summarizers.deferred import Deferred
from tidings.summarizers.gathering import gather, gather_on_cluster
from tidings.summarizers.methods import resolve_method
from tidings.summarizers.task import Pick, Selection, Task
from tidings.summarizers.volume import volume
from tidings.text.units import Units


def summarize(
    source: Any,
    words: int = 250,
    method: str = "brief",
    query: str | None = None,
    category: str | None = None,
    after: Any = None,
    explain: bool = False,
    scheduler: Any = None,
    title: str | None = None,
    **reading: Any,
) -> Brief:
    """A brief of sourced quotes, of at most `words` words.

    `source` and `after` (what the reader has already read) are anything that `read` takes, and `reading`
    holds its options. `explain` gives each line the reason why it was chosen. With `scheduler`, a Dask
    address or `Client`, workers read the files of `source`. `title` names the event.
    """
    check_budget(words)
    name, _, settings = resolve_method(method)
    if category:
        find_category(category)
    earlier = None if after is None else Units.of(read(after, **reading))
    screen = None
    if name == "brief":
        screen = Screen(chosen_model(settings), query, earlier.table["text"] if earlier else None)
    if scheduler is None:
        documents, times = gather(read(source, **reading), screen)
    elif screen is None:
        raise UsageError(f"Only brief runs on a cluster: {name} needs all the posts in one place.")
    else:
        documents, times = gather_on_cluster(source, reading, screen, scheduler)
    stage("Collapsing copies")
    task = Task(Units.of(documents), int(words), query, category, earlier, explain)
    brief = summarize_units(task, method)
    return replace(brief, volume=volume(times), title=title or brief.title, zone=reading.get("zone"))


def check_budget(words: int) -> None:
    if not isinstance(words, Integral) or words < 1:
        raise UsageError(f"The budget must be a whole number of words, 1 or more, not {words!r}.")


def select(task: Task, method: str = "brief") -> Selection:
    """Run a method on prepared units: all that scoring a summary needs."""
    _, row, settings = resolve_method(method)
    if not len(task.units):
        return Selection([], ("Nothing can be quoted: the input holds only links and cut-off fragments.",))
    if (shortest := task.units.words.min()) > task.words:
        return Selection(
            [], (f"No sentence or post fits in {task.words} words: the shortest has {shortest}.",)
        )
    return row.run(task, settings)


def summarize_units(task: Task, method: str = "brief") -> Brief:
    """The brief of prepared units."""
    name, _, settings = resolve_method(method)
    stage("Choosing lines")
    selection = select(task, method)
    return Brief(
        signature=signature(
            spell(name, settings),
            words=task.words,
            query=task.query,
            category=selection.category,
            after=task.earlier is not None,
            language=task.units.index.language,
        ),
        lines=tuple(_line(task.units, pick) for pick in selection.picks),
        input=task.units.documents.account,
        notes=selection.notes,
        query=task.query,
        category=selection.category,
        uncovered=selection.uncovered,
        # They cost more than a classic method does, and a caller that only scores the lines never reads them.
        figures=Deferred(partial(latest_figures, task.units, task.earlier)),
    )


def _line(units: Units, pick: Pick) -> Line:
    unit, sources = units.table.row(int(pick.unit), named=True), units.sources(pick.unit)
    return Line(
        **vars(units.quote(pick.unit)),
        sources=tuple(sources["id"]),
        witnesses=unit["witnesses"],
        start=unit["start"],
        end=unit["end"],
        title=sources["title"][0],
        section=pick.section,
        aspects=pick.aspects,
        replaces=pick.replaces,
        why=pick.why,
        documents=sources,
    )
