"""An update's outline."""

from tidings.reports.layout import counted
from tidings.reports.outline import Outline, sections, withdrawal
from tidings.updates.update import Update


def outline(update: Update) -> Outline:
    new = f"{update.new:,} new of {counted(update.input.read, 'document')}"
    return Outline(
        kind="Update",
        event=update.title,
        query=update.query,
        documents=new,
        figures=update.changed,
        parts=sections(update.lines),
        notes=[*update.alerts, *map(withdrawal, update.withdrawn), *update.notes],
        signature=update.signature,
        volume=update.volume,
        zone=update.zone,
        comments=update.comments,
        is_edited=update.is_edited,
    )
