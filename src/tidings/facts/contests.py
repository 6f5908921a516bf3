"""Which entries of a stream replace which, given their words, their order and the ledger of figures."""

from collections.abc import Iterator

from tidings.facts.denials import denied
from tidings.facts.ledger import Ledger
from tidings.facts.lexicon import DENIALS, STATES, synonyms
from tidings.facts.relation import Change, changes
from tidings.facts.repeats import repeats
from tidings.facts.search import Search
from tidings.facts.words import CONTENT

NEIGHBOURS = 4  # entries read for each look-up
MOST_LOOKUPS = 6  # of one kind, for one text
_SAME_WORDING = 0.6


class Contests:
    """Each entry's contest is decided once, when it is asked about."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger, self.stream, self.search = ledger, ledger.stream, Search(ledger.stream)
        self._decided: dict[int, tuple[list[int], list[int]]] = {}

    def of(self, entry: int) -> tuple[list[int], list[int]]:
        """The entries that replace one, best first, and those that it replaces."""
        if entry not in self._decided:
            winners, losers = self.ledger.contest(entry)
            others = sorted(
                set(self._neighbours(entry)) - {entry}, key=lambda other: -self.stream.rank[other]
            )
            for other in others:
                if self._replaces(other, entry, others):
                    winners.append(other)
                elif self._replaces(entry, other, others):
                    losers.append(other)
            self._decided[entry] = winners, list(dict.fromkeys(losers))
        return self._decided[entry]

    def _neighbours(self, entry: int) -> Iterator[int]:
        """The entries that might contradict one."""
        statement, search = self.stream.statement(entry), self.search
        texts = {word.sense: word.text for word in statement.words}
        for state in statement.states[:MOST_LOOKUPS]:
            words = [texts.get(sense, sense) for sense in state.words]
            words += [
                stem for stem, sense in synonyms().items() if sense in state.subject and state.axis in STATES
            ]
            if state.axis in STATES:
                trouble, *over = STATES[state.axis]
                for side in (trouble, " ".join(over)):
                    yield from search.closest(words, search.holding(side), NEIGHBOURS, 0.2)
            else:
                yield from search.closest(words, None, NEIGHBOURS, 0.7)
        if "N" in statement.shape and not self.ledger.agreeing(entry):
            words = [word.text for word in statement.words if word.kind in CONTENT and word.kind != "N"]
            yield from search.closest(words, None, NEIGHBOURS, 0.6)
        for clause in statement.clauses[:MOST_LOOKUPS]:
            words = [word.text for word in clause.words if word.kind in CONTENT]
            among = None if "!" in clause.shape or "F" in statement.shape else search.holding(DENIALS)
            if len(words) > 1:
                yield from search.closest(words, among, NEIGHBOURS - 1, 0.3)

    def _replaces(self, entry: int, other: int, around: list[int]) -> bool:
        """Whether one entry replaces another, where the ledger of figures does not decide."""
        stream = self.stream
        new, old = stream.statement(entry), stream.statement(other)
        found = [change for change in changes(old, new) if self._counts(change, entry, other)]
        if not found:
            return False
        final, dated = any(change.final for change in found), stream.dated(entry, other)
        if not dated and stream.table["kind"][entry] == "article":
            return final  # the order of files is no clock
        if self._follows(entry, other, around):
            # A rumour after its denial replaces nothing, nor does a closure that is listed after its end.
            answered = any(c.final and (c.kind == "denial" or not dated) for c in changes(new, old))
            return final or not answered or (new.attributed and dated)
        if dated and self._follows(other, entry, around):
            return Change("denial", final=True) in found and not any(changes(new, old))
        return final or self._is_stale(other, entry, around)

    def _counts(self, change: Change, entry: int, other: int) -> bool:
        """Whether a change that two texts show on their own holds in the stream too."""
        new, old = self.stream.statement(entry), self.stream.statement(other)
        if change.kind == "denial":  # one post that calls the whole event a hoax does not undo it
            senses = denied(new, old)
            return not self.search.are_common(word.text for word in old.words if word.sense in senses)
        if change.kind == "figure":
            undecided = not (self.ledger.agreeing(other) or self.ledger.contest(entry)[0])
            return (
                undecided
                and old.overlap(new) >= _SAME_WORDING
                and not self.ledger.files_together(entry, other)
            )
        return True

    def _follows(self, entry: int, other: int, around: list[int]) -> bool:
        if self.stream.rank[entry] < self.stream.rank[other]:
            return self.stream.said_again(entry, other)
        return not self._is_stale(entry, other, around) and not self.stream.said_again(other, entry)

    def _is_stale(self, entry: int, other: int, around: list[int]) -> bool:
        """Whether an entry only passes on, late, what was said before the other one."""
        stream, statement = self.stream, self.stream.statement(entry)
        mine, theirs = (stream.table.row(at, named=True) for at in (entry, other))
        own_word = mine["author"] == theirs["author"] and not mine["repost"]
        if stream.rank[entry] < stream.rank[other] or own_word or statement.has("again"):
            return False
        copies = stream.read_copies(entry)
        before = [at for at in (*around, *copies) if stream.rank[at] < stream.rank[other]]
        # Whoever first said it may say it anew.
        before = [at for at in before if mine["repost"] or stream.table["author"][at] != mine["author"]]
        sources = [
            source for source in map(stream.statement, before) if statement.overlap(source) >= _SAME_WORDING
        ]
        return any(repeats(statement, [source]) for source in sources)
