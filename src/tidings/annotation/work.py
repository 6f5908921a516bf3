"""One annotator's work on one task of one event."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from tidings.annotation.candidates import Candidates
from tidings.collection.judgments import records as r
from tidings.collection.judgments.records import Judgment
from tidings.collection.judgments.store import Store
from tidings.collection.judgments.verdicts import Settled, gold_verdicts

_LATER_SHOWN, _LATER_COSINE = 3, 0.2


class Work:
    """It holds no one else's answers, apart from the team's verdict on which posts are gold."""

    def __init__(
        self, store: Store, posts: Candidates, task: str, annotator: str, read: Sequence[Judgment] = ()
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
        return gold_verdicts(self.store, self.posts.id)

    @cached_property
    def parts(self) -> list[str]:
        """What each post is judged against: every sub-event, or just the one blank."""
        return [one.id for one in self.team.subevents] if self.task == r.COVERAGE else [""]

    @cached_property
    def queue(self) -> list[str]:
        filtered = self.posts.filtered
        if self.task == r.COVERAGE:
            return [id for id in self.posts.ids if self.parts and self.team.keeps(id, id in filtered)]
        if self.task == r.REDUNDANCY:
            return [id for id in self.posts.ids if id not in filtered]
        # The first of several copies stands for all. One that is in the gold must still be within reach.
        unasked = self.posts.copies - self.latest.keys() - self.team.restored
        return [id for id in filtered if id not in unasked]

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
    def _flag_history(self) -> list[Judgment]:
        return self._own(r.FLAG)

    @cached_property
    def flags(self) -> dict[str, Judgment]:
        """The last word on each post's flag, which may be its withdrawal."""
        return {one.post: one for one in r.latest(self._flag_history).values()}

    @cached_property
    def undoable(self) -> list[Judgment]:
        """The history that Undo goes back through: this task's answers, and the flags on its posts."""
        queue = set(self.queue)
        flags = (one for one in self._flag_history if one.post in queue)
        return sorted([*self.history, *flags], key=lambda one: one.number)

    def is_flagged(self, post: str) -> bool:
        return post in self.flags and self.flags[post].value != r.WITHDRAWN

    def answer(self, post: str, part: str = "") -> str | None:
        one = self.latest.get(post, {}).get(part)
        return None if one is None or one.value == r.WITHDRAWN or self.is_orphan(post) else one.value

    def is_orphan(self, post: str) -> bool:
        """Whether it was said to repeat a post that is now out too. Its answer is then asked again."""
        one = self.latest.get(post, {}).get("")
        return one is not None and one.value == r.KNOWN and bool(one.repeats) and not self.keeps(one.repeats)

    def seen(self, post: str, part: str = "") -> int:
        """What a page must send back, to show that it knows the answer that it replaces."""
        one = self.latest.get(post, {}).get(part)
        return one.number if one else 0

    def resume(self) -> str | None:
        """The first unfinished post: each answer rests on those before it."""
        return next((post for post in self.queue if post not in self.states), None)

    @cached_property
    def _gold_answers(self) -> dict[str, str]:
        """The annotator's answer on each candidate, from whichever of the two tasks has it."""
        other = r.latest(self._own(r.FILTER if self.task == r.REDUNDANCY else r.REDUNDANCY))
        return {
            one.post: one.value
            for one in (*other.values(), *self.current.values())
            if one.value != r.WITHDRAWN and (one.task == r.FILTER) == (one.post in self.posts.filtered)
        }

    def keeps(self, post: str) -> bool:
        """Whether the post would be in the gold by this annotator's answers alone."""
        unjudged = r.REMOVED if post in self.posts.filtered else r.NEW
        return post in self.posts.position and self._gold_answers.get(post, unjudged) in (r.NEW, r.RESTORED)

    def has_judged(self, post: str) -> bool:
        return post in self._gold_answers

    def memory(self, post: str) -> list[str]:
        """The earlier posts that the annotator keeps, the most similar first.

        Beside an unjudged post are also its nearest later ones that were kept without it in their memory.
        """
        ids, at = self.posts.ids, self.posts.position[post]
        memory = list(filter(self.keeps, ids[:at]))
        if post not in self.states:
            later = [id for id in ids[at + 1 :] if self.has_judged(id) and self.keeps(id)]
            memory += self.posts.most_similar(post, later, _LATER_COSINE)[:_LATER_SHOWN]
        return self.posts.most_similar(post, memory)

    def copies(self, posts: Sequence[str]) -> set[str]:
        """Those of these posts that would put the same words in the gold twice."""
        if self.task == r.COVERAGE:
            return set()
        wordings, asked = self.posts.wordings, set(posts)
        wanted = {wordings[id] for id in asked}
        others = [
            id for id in self.posts.ids if wordings[id] in wanted and id not in asked and self.keeps(id)
        ]
        first = {wordings[id]: id for id in others if self.has_judged(id)}
        copies = set()
        for id in sorted([*others, *asked], key=self.posts.position.__getitem__):
            if first.setdefault(wordings[id], id) != id and id in asked:
                copies.add(id)
        return copies
