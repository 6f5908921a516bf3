"""An import's account, an export, and agreement."""

from dataclasses import astuple

from tidings.collection.judgments.agreement import Agreement
from tidings.collection.judgments.exports import Exported
from tidings.collection.judgments.imports import Imported
from tidings.reports.layout import Block, Report, Table


def layout(result: Imported | Exported | Agreement) -> Report:
    if isinstance(result, Imported):
        blocks: list[Block] = [*result.sentences]
        if result.superseded:
            blocks.append("To apply the older answers all the same, import again with --overwrite.")
        if result.changes:
            columns = ["Annotator", "Event", "Post", "Sub-event", "Before", "After"]
            blocks.append(Table("Changed", columns, list(map(astuple, result.changes))))
        return Report("Import", blocks)
    if isinstance(result, Exported):
        return Report("Judgments", [Table("", result.columns, result.rows)])
    columns = ["Task", "Items", "Agreed", "Unsettled", "Krippendorff's α", "Ordinal α"]
    note = "Items have two answers or more. A coefficient is undefined where all answers are the same."
    tasks = Table("All annotators", columns, [astuple(task)[:-1] for task in result.tasks], note, digits=3)
    if not result.tasks:
        note = "No item has been judged by two annotators yet."
        return Report("Agreement", [note], result.signature, data=tasks)
    columns = ["Task", "First", "Second", "Items", "Agreed", "Cohen's κ"]
    pairs = [(task.task, *astuple(pair)) for task in result.tasks for pair in task.pairs]
    return Report("Agreement", [tasks, Table("Each pair", columns, pairs, digits=3)], result.signature)
