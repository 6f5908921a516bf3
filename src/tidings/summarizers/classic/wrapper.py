"""What every classic method does around its own choice, so that no option is ignored in silence."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from tidings.documents import Documents
from tidings.spec import Parameter
from tidings.summarizers.aspects import find_category, with_aspects
from tidings.summarizers.classic.selector import Selector
from tidings.summarizers.task import Method, Selection, Task
from tidings.text.units import Units


def classic(
    select: Callable[[Selector], None], parameters: Mapping[str, Parameter], follows_query: bool = False
) -> Method:
    """A row of the table. It honours `--after` if it has a `b`, and `--category` if it has `aspects`."""

    def run(task: Task, settings: Mapping[str, Any]) -> Selection:
        if task.earlier and settings.get("against") == "summary":
            shown = run(replace(task, units=task.earlier, earlier=None), settings).picks
            texts = task.earlier.table.select("text")[[pick.unit for pick in shown]]
            task = replace(task, earlier=Units.of(Documents.of(texts)))
        selector = Selector(task, settings)
        notes = selector.notes
        if task.query and not follows_query:
            notes.append("This method cannot follow a query, so it ignored it. `manifold` and `brief` can.")
        if task.category:
            selector.category = find_category(task.category, settings.get("aspects"))
            if "aspects" not in settings:
                notes.append("The category only labels the lines: this method does not choose by aspects.")
        if task.earlier is not None and "b" not in settings:
            notes.append("This method has no scores to penalise, so it ignored what was already read.")
        select(selector)
        selection = selector.selection()
        return with_aspects(selection, task.units, selector.category) if selector.category else selection

    return Method(select.__doc__ or "", run, parameters)
