"""The desk's hold on its state file. Every change is saved before it is shown."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from tidings.desk_app.board import Board
from tidings.desk_app.drafts import Draft, reopened
from tidings.desk_app.screen import screen
from tidings.desk_app.search import Search
from tidings.desk_app.snapshot import Settings, Snapshot
from tidings.errors import TidingsError, UsageError
from tidings.updates.decisions import Decision, Decisions
from tidings.updates.handovers import stored_form
from tidings.updates.history import History
from tidings.updates.state_file import explained, transaction
from tidings.updates.update import Update

_MOST_DRAFTS = 4  # each keeps its board in memory


class OutdatedError(TidingsError):
    """The state has changed since the page showed it."""


class Workplace:
    def __init__(self, path: Path, settings: Settings) -> None:
        self.path, self.settings = path, settings
        self.drafts: dict[str, Draft] = {}
        self._snapshot: Snapshot | None = None
        self._screen: tuple[Snapshot | None, dict[str, Any]] = (None, {"version": ""})
        self._stamp: tuple[int, ...] = ()  # of the state, when the board was made
        self._kinds: dict[int, str | None] = {}
        self._decisions = Decisions()
        self._refreshing, self._showing = threading.RLock(), threading.RLock()

    @contextmanager
    def history(self) -> Iterator[History]:
        with transaction(self.path) as database, explained(self.path):
            yield History(database)

    @property
    def snapshot(self) -> Snapshot:
        if self._snapshot is None:
            raise UsageError("There are no posts yet. Add a file or an address.")
        return self._snapshot

    def screen(self) -> dict[str, Any]:
        """Its `version` changes whenever it does, and is empty while there are no posts."""
        snapshot, (shown, content) = self._snapshot, self._screen
        if snapshot is not shown:
            content = screen(snapshot) | {"version": secrets.token_hex(6)} if snapshot else {"version": ""}
            self._screen = snapshot, content
        return content

    def refresh(self) -> None:
        """Catch up with the file. The slow part is done without holding it, so that edits go on meanwhile."""
        with self._refreshing:
            with self.history() as history:
                stamp, decisions, old = history.stamp(), history.decisions(), self._snapshot
                if stamp == self._stamp and not (old and old.board.lacks(decisions)):
                    self._show(decisions)
                    return
                rows, given, handovers = history.everything(), history.figures(), history.handovers.listed()
            new = None
            if rows.height:
                board = Board.of(rows, given, decisions)
                new = Snapshot(board, Search(board, self._kinds), decisions, handovers, self.settings)
                screen(new)  # what is slow the first time is kept by the board
            with self._showing:
                self._snapshot, self._stamp = new, stamp
                self._decisions = (
                    self._decisions if new else decisions
                )  # the file may have been started afresh
                self._show(decisions)

    def _show(self, decisions: Decisions) -> None:
        """The log only grows, so of two that threads bring, the longer is the later."""
        with self._showing:
            self._decisions = max(self._decisions, decisions, key=lambda each: len(each.log))
            if self._snapshot and len(self._snapshot.decisions.log) < len(self._decisions.log):
                self._snapshot = replace(self._snapshot, decisions=self._decisions)

    def sort_some(self) -> None:
        """Read a few more posts for the search by kind."""
        if (snapshot := self._snapshot) and snapshot.search.unread.height:
            snapshot.search.read_some()

    def decide(self, decision: Decision) -> Decision:
        """Save a decision. Gives it, or for an `undo` the one that was taken back."""
        with self.history() as history:
            decisions, answer = history.decisions(), decision
            if decision.kind == "undo":
                if not (last := decisions.to_undo(decision.author)):
                    raise UsageError(f"{decision.author} has no decision to undo.")
                decision, answer = replace(decision, value=last.number), last
            elif decision.kind == "withdraw" and all(
                each.number != decision.value for each in decisions.standing
            ):
                raise OutdatedError("That decision has already been taken back.")
            elif decision.statement is not None and history.numbered([decision.statement]).is_empty():
                raise OutdatedError("That post is no longer there: its author may have deleted it.")
            decisions = history.decide(decision)
        self._show(decisions)
        return answer

    def draft(self, only_new: bool, outages: tuple[str, ...]) -> str:
        """Fix the brief as it is now, and give the key to it."""
        self.refresh()
        snapshot = self.snapshot
        return self._keep(Draft(snapshot.brief(only_new, outages), snapshot))

    def reopen(self, number: int) -> str:
        with self.history() as history:
            stored = history.handovers.content(number)
        if stored is None:
            raise UsageError(f"There is no handover {number}.")
        return self._keep(Draft(reopened(stored, self.snapshot.board.rows)))

    def _keep(self, draft: Draft) -> str:
        key = secrets.token_urlsafe(24)
        self.drafts = dict([*self.drafts.items(), (key, draft)][-_MOST_DRAFTS:])
        return key

    def drafted(self, key: str) -> Draft:
        if not (draft := self.drafts.get(key)):
            raise OutdatedError("This preview is out of date. Open it again.")
        with self.history() as history:
            if not history.holds(draft.cited):
                raise OutdatedError("A post in this preview has been deleted by its author. Check it again.")
        return draft

    def hand_over(self, key: str, author: str) -> None:
        """Mark just what a draft says as told. Posts that came after its preview stay new."""
        draft = self.drafted(key)
        if not (snapshot := draft.snapshot):
            raise UsageError("That brief has already been handed over.")
        board, news = snapshot.board, snapshot.told(isinstance(draft.brief, Update))
        with self.history() as history:
            if (history.handovers.listed(), history.decisions()) != (snapshot.handovers, snapshot.decisions):
                raise OutdatedError(
                    "There has been a decision or a handover since this preview. Check it again."
                )
            board.step.save(history, board.since, news, board.rows["number"][-1])
            history.handovers.add(author, stored_form(draft.brief), len(snapshot.decisions.log))
        self.refresh()
