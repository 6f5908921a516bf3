"""A brief's outline."""

from tidings.reports.layout import counted
from tidings.reports.outline import Outline, overview, sections
from tidings.summarizers.brief import Brief


def outline(brief: Brief) -> Outline:
    documents = counted(brief.input.read, "document")
    skipped = f"{counted(brief.input.skipped, 'record')} skipped" if brief.input.skipped else None
    notes = list(brief.notes)
    if brief.category and brief.lines:
        missing = f"No line covers: {', '.join(brief.uncovered)}." if brief.uncovered else "All are covered."
        notes.append(f"The aspects are those of the category {brief.category}. {missing}")
    return Outline(
        title=f"Brief: {brief.query}" if brief.query else "Brief",
        overview=overview(documents, brief.volume, skipped),
        figures=brief.figures,
        parts=sections(brief.lines),
        notes=notes,
        signature=brief.signature,
        volume=brief.volume,
    )
