"""One annotator's work on one task of one event, and the steps by which it is saved and undone."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import groupby, product

from tidings.annotation.candidates import CandidatePosts
from tidings.collection.judgments import records as r
from tidings.collection.judgments.store import Store
from tidings.collection.judgments.verdicts import settle
from tidings.collection.stages import current_stages, gold_ids
from tidings.errors import InputError, TidingsError, unknown

_LATER_SHOWN, _LATER_COSINE = 3, 0.2
_FOR_A_COPY = {r.NEW: r.KNOWN, r.RESTORED: r.REMOVED}


class ConflictError(TidingsError):
    def __init__(self) -> None:
        super().__init__("This was changed in another tab or by someone else. It is shown as it now stands.")


class Steps:
    """Rows of the store, and the steps that add to them. Undo passes over those that `is_own` refuses.

    A step is one action in the app, and never replaces what its page had not seen.
    """

    def __init__(
        self, store: Store, rows: list[r.Judgment], is_own: Callable[[r.Judgment], bool] = lambda _: True
    ) -> None:
        self._store, self._is_own, self.rows = store, is_own, rows
        self.current = r.latest(rows)

    def save(self, changes: Iterable[r.Judgment], *, renew: bool = False) -> None:
        """Add one step. Each change has the `number` of the row that its page saw under its key, or 0.

        A change that is there already is passed over, so a request may be sent twice. With `renew` it is
        stored again, with the present time.
        """
        rows = {}
        for change in changes:
            old = self.current.get(change.key)
            is_there = old.content == change.content if old else change.value == r.WITHDRAWN
            if is_there and not renew:
                continue
            is_vacant = old is None or old.value == r.WITHDRAWN
            if not ((old and change.number == old.number) or (is_vacant and not change.number)):
                raise ConflictError
            rows[change.key] = change
        self._append(rows.values(), self._store.next_number())

    def last(self) -> list[r.Judgment]:
        """The rows that an undo would take back: those of the last step that still stand."""
        undone = set()
        for step, rows in groupby(reversed(self.rows), key=lambda one: one.step):
            if step < 0:
                undone.add(-step)
            elif step and step not in undone:
                own = filter(self._is_own, rows)
                if standing := [one for one in own if self.current[one.key].content == one.content]:
                    return standing[::-1]
        return []

    def undo(self, step: int) -> list[r.Judgment]:
        """Put back what stood before the last step, which must be the one that the page names."""
        rows = self.last()
        if not rows or rows[0].step != step:
            raise ConflictError
        before = r.latest(one for one in self.rows if one.number < step)
        earlier = (before.get(one.key, one._replace(value=r.WITHDRAWN, repeats="")) for one in rows)
        self._append(earlier, -step)
        return rows

    def _append(self, rows: Iterable[r.Judgment], step: int) -> None:
        timed = [one._replace(time=r.time_after(self.current.get(one.key))) for one in rows]
        added = self._store.append(timed, step)
        self.rows += added
        self.current |= r.latest(added)


class Worksheet:
    """It holds no one else's answers, apart from the team's verdict on which posts are gold."""

    def __init__(self, store: Store, posts: CandidatePosts, task: str, annotator: str) -> None:
        self.store, self.posts, self.task = store, posts, task
        self.annotator = store.annotator(annotator)
        self.subevents = settle(store.history(r.SUBEVENT, event=posts.id))[posts.id].subevents
        # What each post is judged against: every sub-event, or just the one blank.
        self.parts = [one.id for one in self.subevents] if task == r.COVERAGE else [""]
        tasks = [task] if task == r.COVERAGE else [r.REDUNDANCY, r.FILTER]
        rows = store.history(*tasks, r.FLAG, event=posts.id, annotator=self.annotator, ruling=False)
        self.steps = Steps(store, rows, self._can_undo)

    def _can_undo(self, row: r.Judgment) -> bool:
        return row.task == self.task or (row.task == r.FLAG and row.post in self.queue)

    @cached_property
    def queue(self) -> list[str]:
        """The posts that this task asks about, in time order."""
        posts = self.posts
        if self.task == r.REDUNDANCY:
            return [id for id in posts.ids if id not in posts.filtered]
        gold = gold_ids(current_stages(self.store, posts.event))
        if self.task == r.COVERAGE:
            return gold if self.parts else []
        # An exact copy is not asked about, unless it was answered or is in the gold.
        unasked = posts.removed_copies.difference(gold)
        return [id for id in posts.filtered if id not in unasked or self.row(self.task, id)]

    def row(self, task: str, post: str, part: str = "") -> r.Judgment | None:
        """The annotator's last row on an item, which may be a withdrawal."""
        return self.steps.current.get((task, self.posts.id, post, part, self.annotator))

    def seen(self, task: str, post: str, part: str = "") -> int:
        """What a page must send back, to show that it knows the row that it replaces."""
        row = self.row(task, post, part)
        return row.number if row else 0

    def flag(self, post: str) -> r.Judgment | None:
        row = self.row(r.FLAG, post)
        return row if row and row.value != r.WITHDRAWN else None

    def answer(self, post: str, part: str = "") -> str | None:
        row = self.row(self.task, post, part)
        return None if row is None or row.value == r.WITHDRAWN or self.is_orphan(row) else row.value

    def is_orphan(self, row: r.Judgment) -> bool:
        """Whether an answer says that its post repeats one that is now out too. It is then asked again."""
        return row.value == r.KNOWN and bool(row.repeats) and not self.keeps(row.repeats)

    def state(self, post: str) -> str | None:
        """The answer on a post that is finished. For coverage, that is the strongest of its answers."""
        if self.task != r.COVERAGE:
            return self.answer(post)
        answers = [self.answer(post, part) for part in self.parts]
        return None if None in answers else max(answers, key=r.ANSWERS[r.COVERAGE].index, default=None)

    def gold_answer(self, post: str) -> str | None:
        """The annotator's answer on whether a post belongs in the gold, from whichever task asks that."""
        row = self.row(r.FILTER if post in self.posts.filtered else r.REDUNDANCY, post)
        return row.value if row and row.value != r.WITHDRAWN else None

    def keeps(self, post: str) -> bool:
        """Whether the post would be in the gold by this annotator's answers alone."""
        if post in self.posts.filtered:
            return self.gold_answer(post) == r.RESTORED
        return post in self.posts.position and self.gold_answer(post) != r.KNOWN

    def memory(self, post: str) -> list[str]:
        """The earlier posts that the annotator keeps, the most similar first.

        An unjudged post also gets its nearest later ones, which were kept without it in their memory.
        """
        ids, at = self.posts.ids, self.posts.position[post]
        memory = list(filter(self.keeps, ids[:at]))
        if not self.state(post):
            later = [id for id in ids[at + 1 :] if self.gold_answer(id) in (r.NEW, r.RESTORED)]
            memory += self.posts.most_similar(post, later, _LATER_COSINE)[:_LATER_SHOWN]
        return self.posts.most_similar(post, memory)

    def copies(self, posts: Sequence[str]) -> set[str]:
        """Those of these posts that, if all were kept, would put the same words in the gold twice."""
        asked = set() if self.task == r.COVERAGE else set(posts)
        copies = set()
        for group in {self.posts.same_words[id] for id in asked}:
            kept = [id for id in group if id in asked or self.keeps(id)]
            confirmed = [id for id in kept if id not in asked and self.gold_answer(id)]
            copies |= asked.intersection(kept) - {(confirmed or kept)[0]}
        return copies

    def judgment(self, post: str, subevent: str, value: str, repeats: str = "", seen: int = 0) -> r.Judgment:
        """An answer as a row to save, if it is one that this task can have."""
        posts, item = self.posts, (self.task, self.posts.id, self.posts.require(post), subevent)
        if not r.is_valid(self.task, value):
            raise unknown("answer", value, (*r.ANSWERS[self.task], r.WITHDRAWN))
        if subevent not in self.parts:
            raise ConflictError if subevent else InputError("Coverage needs a sub-event.")
        if self.task == r.FILTER and post not in posts.filtered:
            raise InputError(f"The filter did not remove {post!r}.")
        repeats = repeats if value == r.KNOWN else ""
        if repeats and posts.position[posts.require(repeats)] >= posts.position[post]:
            raise InputError("A post can only repeat an earlier one.")
        return r.Judgment(*item, value, self.annotator, repeats=repeats, number=seen)

    def answer_all(self, posts: Sequence[str], value: str) -> None:
        """Answer what is still open on these posts. Of copies, only the first enters the gold."""
        posts = [post for post in map(self.posts.require, posts) if not self.state(post)]
        values = dict.fromkeys(self.copies(posts), _FOR_A_COPY.get(value, value))
        self.steps.save(
            self.judgment(post, part, values.get(post, value), seen=self.seen(self.task, post, part))
            for post, part in product(posts, self.parts)
            if not self.answer(post, part)
        )
