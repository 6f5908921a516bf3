"""`summarize`: read, split and collapse, select, and credit each line."""

import re
from collections.abc import Sequence
from numbers import Integral
from typing import Any

from tidings.errors import UsageError
from tidings.facts.situation import latest_figures
from tidings.progress import stage
from tidings.readers.reader import read
from tidings.spec import signature, spell
from tidings.summarizers.aspects import find_category
from tidings.summarizers.brief import Brief
from tidings.summarizers.default.method import BRIEF, described
from tidings.summarizers.methods import resolve_method
from tidings.summarizers.pool import Screen, gather
from tidings.summarizers.task import Selection, Task
from tidings.summarizers.volume import volume
from tidings.summarizers.workers import gather_on_cluster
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
    languages: str | Sequence[str] = (),
    figures: bool = False,
    **reading: Any,
) -> Brief:
    """A brief of sourced quotes, of at most `words` words.

    `source` and `after` (what the user has already read) are anything that `read` takes, and `reading`
    holds its options. `explain` gives each line the reason why it was chosen. With `scheduler`, a Dask
    address or `Client`, workers read the files of `source`. `title` names the event. `figures` adds the
    latest figures to a classic method's lines; `brief` always has them.
    """
    check_budget(words)
    name, _, settings = resolve_method(method)
    if category:
        find_category(category)
    earlier = None if after is None else Units.of(read(after, **reading))
    screen = Screen(query, earlier.table["text"] if earlier else None) if name == "brief" else None
    if scheduler is None:
        documents, times = gather(read(source, **reading), screen)
    elif screen is None:
        raise UsageError(f"Only brief runs on a cluster: {name} needs all the posts in one place.")
    else:
        documents, times = gather_on_cluster(source, reading, screen, scheduler)
    stage("Collapsing copies")
    task = Task(Units.of(documents), int(words), query, category, earlier, explain, language_codes(languages))
    stage("Choosing lines")
    selection = select(task, method)
    basis = described(task.languages) if name == "brief" else {"language": task.units.index.language}
    asked = {
        "words": task.words,
        "query": query,
        "category": selection.category,
        "after": earlier is not None,
    }
    return Brief(
        signature=signature(spell(name, settings), **asked, **basis),
        lines=tuple(pick.line_of(task.units) for pick in selection.picks),
        input=documents.account,
        figures=latest_figures(task.units, earlier) if figures and name != "brief" else selection.figures,
        notes=selection.notes,
        query=query,
        category=selection.category,
        uncovered=selection.uncovered,
        volume=volume(times),
        title=title or selection.title,
        zone=reading.get("zone"),
    )


def check_budget(words: int) -> None:
    if not isinstance(words, Integral) or words < 1:
        raise UsageError(f"The budget must be a whole number of words, 1 or more, not {words!r}.")


def language_codes(languages: str | Sequence[str]) -> tuple[str, ...]:
    given = languages if isinstance(languages, str) else ",".join(languages)
    codes = tuple(code.split("-")[0] for code in re.findall(r"[^\s,;]+", given.lower().replace("_", "-")))
    if wrong := [code for code in codes if not re.fullmatch("[a-z]{2}", code)]:
        raise UsageError(f"{wrong[0]!r} is no language's code. Give two letters, such as en, es or pt.")
    return codes


def select(task: Task, method: str = "brief") -> Selection:
    """Run a method on prepared units: all that scoring a summary needs."""
    _, row, settings = resolve_method(method)
    if not len(task.units.documents) and task.earlier is not None:
        figures = latest_figures(task.units, task.earlier) if row is BRIEF else ()
        return Selection([], ("Nothing new.",), figures=figures)
    if not len(task.units):
        return Selection([], ("Nothing can be quoted: the input holds only links and cut-off fragments.",))
    if (shortest := task.units.words.min()) > task.words and row is not BRIEF:
        return Selection(
            [], (f"No sentence or post fits in {task.words} words: the shortest has {shortest}.",)
        )
    return row.run(task, settings)
