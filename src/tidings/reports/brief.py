"""A brief, in each format."""

from tidings.reports.layout import Report
from tidings.summarizers.brief import Brief


def layout(brief: Brief) -> Report:
    lines = [f"{line.text} ({line.author or line.id})" for line in brief.lines]
    return Report("Brief", [*lines, *brief.notes], brief.signature)
