"""What every classic method does around its own work, so that no option is ignored in silence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from tidings.documents import Documents
from tidings.spec import Parameter
from tidings.summarizers.aspects import find_category, with_aspects
from tidings.summarizers.task import Method, Pick, Selection, Task
from tidings.text.units import Units

Settings: TypeAlias = Mapping[str, Any]
Run: TypeAlias = Callable[[Task, Settings], Selection]


def classic(help: str, run: Run, parameters: Mapping[str, Parameter], guided: bool = False) -> Method:
    """A row of the table. It honours `--after` if it has a `b`, and `--category` if it has `aspects`.

    `guided` says that it follows `--query`.
    """

    def checked(task: Task, settings: Settings) -> Selection:
        notes = []
        category = find_category(task.category) if task.category and "aspects" not in settings else None
        if task.query and not guided:
            notes.append("This method cannot follow a query, so it ignored it. `manifold` and `brief` can.")
        if category:
            notes.append("The category only labels the lines: this method does not choose by aspects.")
        if task.earlier is not None and "b" not in settings:
            notes.append("This method has no scores to penalise, so it ignored what was already read.")
        elif task.earlier is not None and settings["against"] == "summary":
            task = replace(
                task, earlier=_summary(replace(task, units=task.earlier, earlier=None), run, settings)
            )
        selection = run(task, settings)
        picks = [pick if task.explain else replace(pick, why=None) for pick in selection.picks]
        selection = replace(selection, picks=picks, notes=(*notes, *selection.notes))
        return with_aspects(selection, task.units, category) if category else selection

    return Method(help, checked, parameters)


def _summary(task: Task, run: Run, settings: Settings) -> Units:
    """The units that the same method would have shown the reader."""
    units = task.units
    picks = run(task, settings).picks if len(units) and units.words.min() <= task.words else []
    texts = units.table.select("text")[[int(pick.unit) for pick in picks]]
    return Units.of(Documents.of(texts))


def in_reading_order(units: Units, picks: Sequence[Pick]) -> list[Pick]:
    """By time, and then as the input has them."""
    rows = units.table.select("time", "document", "position")[[pick.unit for pick in picks]].with_row_index()
    return [picks[at] for at in rows.sort("time", "document", "position", nulls_last=True)["index"]]
