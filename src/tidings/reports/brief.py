"""A brief's outline."""

from tidings.reports.layout import counted
from tidings.reports.outline import Outline, sections
from tidings.summarizers.brief import Brief


def outline(brief: Brief) -> Outline:
    documents = counted(brief.input.read, "document")
    notes = list(brief.notes)
    if brief.input.skipped:
        notes.append(f"{counted(brief.input.skipped, 'record')} skipped in reading.")
    if brief.category and brief.lines:
        missing = f"No line covers: {', '.join(brief.uncovered)}." if brief.uncovered else "All are covered."
        notes.append(f"The aspects are those of the category {brief.category}. {missing}")
    return Outline(
        kind="Brief",
        event=brief.title,
        query=brief.query,
        documents=documents,
        figures=brief.figures,
        parts=sections(brief.lines),
        notes=notes,
        signature=brief.signature,
        volume=brief.volume,
        zone=brief.zone,
        comments=brief.comments,
        is_edited=brief.is_edited,
    )
