"""One annotator's work on one task of one event."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from tidings.annotate.posts import Posts
from tidings.collection.judgments import records as r
from tidings.collection.judgments.records import Judgment
from tidings.collection.judgments.store import Store
from tidings.collection.judgments.verdicts import Settled, settle


class Work:
    """It holds no one else's answers, apart from the team's verdict on which posts are gold."""

    def __init__(
        self, store: Store, posts: Posts, task: str, annotator: str, read: Sequence[Judgment] = ()
    ) -> None:
        self.store, self.posts, self.task, self.annotator = store, posts, task, annotator
        self.history = [*read, *self._own(task, after=read[-1].number if read else 0)]
        self.current = r.latest(self.history)
        self.latest: dict[str, dict[str, Judgment]] = defaultdict(dict)  # by post, then by sub-event
        for one in self.current.values():
            self.latest[one.post][one.subevent] = one

    def again(self) -> "Work":
        """The same work, after a write."""
        work = Work(self.store, self.posts, self.task, self.annotator, self.history)
        if self.task == r.COVERAGE:
            work.team = self.team  # its answers change neither the gold nor the sub-events
        return work

    def _own(self, task: str, after: int = 0) -> list[Judgment]:
        return self.store.history(
            after, event=self.posts.id, task=task, annotator=self.annotator, ruling=False
        )

    @cached_property
    def team(self) -> Settled:
        tasks = (r.REDUNDANCY, r.FILTER, r.SUBEVENT)
        rows = (one for task in tasks for one in self.store.history(event=self.posts.id, task=task))
        return settle(rows)[self.posts.id]

    @cached_property
    def parts(self) -> list[str]:
        """What each post is judged against: every sub-event, or just the one blank."""
        return [one.id for one in self.team.subevents] if self.task == r.COVERAGE else [""]

    @cached_property
    def queue(self) -> list[str]:
        filtered = self.posts.filtered
        if self.task == r.COVERAGE:
            return [id for id in self.posts.ids if self.parts and self.team.keeps(id, id in filtered)]
        return [id for id in self.posts.ids if (id in filtered) == (self.task == r.FILTER)]

    @cached_property
    def states(self) -> dict[str, str]:
        """The answer on each post of the queue that is finished. For coverage, its strongest."""
        states, strength = {}, r.ANSWERS[self.task].index
        for post in filter(self.latest.__contains__, self.queue):
            values = [value for part in self.parts if (value := self.answer(post, part))]
            if len(values) == len(self.parts):
                states[post] = max(values, key=strength)
        return states

    @cached_property
    def flags(self) -> dict[str, Judgment]:
        """The last word on each post's flag, which may be its withdrawal."""
        return {one.post: one for one in r.latest(self._own(r.FLAG)).values()}

    def is_flagged(self, post: str) -> bool:
        return post in self.flags and self.flags[post].value != r.WITHDRAWN

    def answer(self, post: str, part: str = "") -> str | None:
        one = self.latest.get(post, {}).get(part)
        return one.value if one and one.value != r.WITHDRAWN else None

    def seen(self, post: str, part: str = "") -> int:
        """What a page must send back, to show that it knows the answer that it replaces."""
        one = self.latest.get(post, {}).get(part)
        return one.number if one else 0

    def resume(self) -> str | None:
        """The first unfinished post from where the work stopped, going round to the start."""
        last = next((one.post for one in reversed(self.history) if one.step), "")
        stopped = self.posts.position.get(last, 0)
        waiting = [post for post in self.queue if post not in self.states]
        return min(waiting, key=lambda post: self.posts.position[post] < stopped, default=None)

    def memory(self, post: str) -> list[str]:
        """The earlier posts that this annotator marked New or restored.

        Against a removed post, those that passed the filter count until they are marked Already known.
        """
        other = r.latest(self._own(r.FILTER if self.task == r.REDUNDANCY else r.REDUNDANCY))
        own = {
            one.post: one.value
            for one in (*other.values(), *self.current.values())
            if one.value != r.WITHDRAWN
        }
        passed = r.NEW if self.task == r.FILTER else None
        return [
            id
            for id in self.posts.ids[: self.posts.position[post]]
            if own.get(id, None if id in self.posts.filtered else passed) in (r.NEW, r.RESTORED)
        ]
