"""The desk on its state file: its snapshot, decisions and drafts. A change is saved before it shows."""

import secrets
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tidings.desk_app.inputs import Inputs
from tidings.desk_app.screen import screen
from tidings.desk_app.snapshot import Analysis, Snapshot
from tidings.errors import TidingsError, UsageError
from tidings.summarizers.brief import Brief
from tidings.updates.decisions import Decision, Decisions
from tidings.updates.news import Update
from tidings.updates.state import open_state
from tidings.updates.stored_forms import ERASED, quotes_in

_MOST_DRAFTS = 4  # each keeps its analysis in memory
_OUTDATED = "There has been a decision or a handover since this preview. Check it again."


class OutdatedError(TidingsError):
    """The state has changed since the page showed it."""


class Draft(NamedTuple):
    """A brief as it will leave, fixed at its preview, or an earlier handover opened again."""

    brief: Brief
    snapshot: Snapshot | None  # that it was made from; None for an earlier handover
    cited: set[str]  # the ids of its quotes


class Desk:
    def __init__(self, path: Path, words: int, title: str | None, reading: dict[str, Any]) -> None:
        self.path, self.inputs, self.zone = path, Inputs(path, reading), reading.get("zone")
        self.latest: Snapshot | None = None  # None while there are no posts
        self._asked = (words, title)
        self._drafts: dict[str, Draft] = {}
        self._stamp: tuple[int, ...] = ()  # of the state, when it was analysed
        self._kinds: dict[int, str] = {}  # for the search; kept from one analysis to the next
        self._refreshing = threading.Lock()
        self._showing = threading.Lock()  # so that an older log of decisions never replaces a newer

    @property
    def snapshot(self) -> Snapshot:
        if self.latest is None:
            raise UsageError("There are no posts yet. Add a file or an address.")
        return self.latest

    def refresh(self) -> None:
        """Catch up with the file. The slow part is done without holding it, so that edits go on meanwhile."""
        with self._refreshing:
            with self._showing, open_state(self.path) as state:
                stamp, decisions = state.stamp(), state.decisions()
                if stamp == self._stamp and not (self.latest and self.latest.analysis.unread(decisions)):
                    return self._show(self.latest, decisions)
                rows, given, handovers = state.rows("1 ORDER BY number"), state.figures(), state.handovers()
            new = None
            if rows.height:
                analysis = Analysis(rows, given, decisions.statements, self._kinds)
                new = Snapshot(analysis, decisions, handovers, self._asked)
                screen(new)  # fills the analysis's caches, so that the first request need not
            with self._showing, open_state(self.path) as state:
                self._stamp = stamp
                return self._show(new, state.decisions())

    def _show(self, snapshot: Snapshot | None, decisions: Decisions) -> None:
        is_behind = snapshot and snapshot.decisions != decisions
        self.latest = replace(snapshot, decisions=decisions) if snapshot and is_behind else snapshot

    def sort_some(self) -> None:
        if self.latest:
            self.latest.analysis.search.read_some()

    def decide(self, decision: Decision) -> Decision:
        """Save a decision. Returns it, or for an `undo` the one that was taken back."""
        with self._showing:
            snapshot = self.snapshot
            with open_state(self.path) as state:
                standing, done = {each.number: each for each in state.decisions().standing}, decision
                if decision.kind == "undo":
                    own = [
                        each
                        for each in standing.values()
                        if each.author == done.author and each.kind != "undo"
                    ]
                    if not own:
                        raise UsageError(f"{decision.author} has no decision to undo.")
                    decision, done = replace(decision, value=own[-1].number), own[-1]
                elif decision.kind == "withdraw" and decision.value not in standing:
                    raise OutdatedError("That decision has already been taken back.")
                elif decision.statement and state.rows_with("number", [decision.statement]).is_empty():
                    raise OutdatedError("That post is no longer there: its author may have deleted it.")
                state.decide(decision)
                decisions = state.decisions()
            self._show(snapshot, decisions)
        return done

    def draft(self, only_new: bool, handover: int | None) -> str:
        """Fix the brief as it is now, or as it was at a handover. Returns the draft's key."""
        if handover:
            with open_state(self.path) as state:
                snapshot, brief = None, state.handover(handover)
        else:
            self.refresh()
            snapshot, outages = self.snapshot, [each.outage() for each in self.inputs if each.problem]
            brief = snapshot.brief(only_new, outages, self.zone)
        cited = {quote["id"] for quote in quotes_in(brief.to_dict()) if quote["text"] != ERASED}
        key = secrets.token_urlsafe(24)
        self._drafts = dict([*self._drafts.items(), (key, Draft(brief, snapshot, cited))][-_MOST_DRAFTS:])
        return key

    def drafted(self, key: str) -> Draft:
        """A draft, if it may still be sent."""
        if not (draft := self._drafts.get(key)):
            raise OutdatedError("This preview is out of date. Open it again.")
        with open_state(self.path) as state:
            if draft.cited - set(state.rows_with("id", draft.cited)["id"]):
                raise OutdatedError("A post in this preview has been deleted. Check it again.")
            if draft.snapshot and draft.snapshot.decisions.log != state.decisions().log:
                raise OutdatedError(_OUTDATED)
        return draft

    def hand_over(self, key: str, author: str) -> None:
        """Mark just what a draft says as told. Posts that came after its preview stay new."""
        brief, snapshot, _ = self.drafted(key)
        if not snapshot:
            raise UsageError("That brief has already been handed over.")
        if isinstance(brief, Update) and not brief.has_news:
            raise UsageError("There is nothing new to hand over.")
        analysis, news = snapshot.analysis, snapshot.told(isinstance(brief, Update))
        with open_state(self.path) as state:
            if (state.handovers(), state.decisions()) != (snapshot.handovers, snapshot.decisions):
                raise OutdatedError(_OUTDATED)
            analysis.batch.save(state, analysis.since, news, analysis.rows["number"][-1])
            state.add_handover(author, brief)
        self.refresh()
