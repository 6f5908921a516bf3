"""The contents of a state: what was read, told and decided. What `update` looks up is indexed and bounded."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl

from tidings.documents import DELETED, Documents, is_deleted, iso_time
from tidings.errors import UsageError
from tidings.facts.heads import MEASURES
from tidings.progress import stage
from tidings.summarizers.brief import Brief
from tidings.text.units import Units
from tidings.updates.decisions import Decision, Decisions
from tidings.updates.news import Figures
from tidings.updates.state_file import explained, transaction
from tidings.updates.state_rows import COLUMNS, document_keys, rows_of, wordings
from tidings.updates.stored_forms import Json, brief_from, figure_from, quotes_in, stored_form, without

# How many of the latest statements of each sort are weighed with the new ones.
RECALLED = {"news": 1000, "call": 1000} | dict.fromkeys(MEASURES, 300)
RECENTLY_SHOWN = 1000
# The values of `waiting`: important news that did not fit in an update, and what only the desk has read.
HELD_OVER, PENDING = 1, 2
_MOST_UNSHOWN = 20_000
_MOST_COPIES = 50_000
_NAMES = ", ".join(f'"{name}"' for name in COLUMNS)
_AMONG = "IN (SELECT value FROM json_each(?))"  # takes a list
_TIMES = ("time", "reposted_at")


@contextmanager
def open_state(path: Path) -> Iterator["State"]:
    """Hold a state for one transaction."""
    with transaction(path) as database:
        yield State(database, path)


@dataclass(frozen=True)
class State:
    database: sqlite3.Connection
    path: Path

    def unseen(self, documents: Documents) -> Documents:
        """Obey the deletion notices, and give the documents that are new here. They then count as seen."""
        self._delete(documents.deleted)
        table = documents.table
        if self._values("SELECT 1 FROM deleted LIMIT 1"):
            ids = pl.concat([table["id"], table["repost_of"].drop_nulls()]).to_list()
            notices = self._query(f"SELECT nullif(platform, ''), id FROM deleted WHERE id {_AMONG}", ids)
            table = table.filter(~is_deleted(pl.DataFrame(notices, DELETED, orient="row")))
        keys, is_new = document_keys(table), pl.repeat(True, table.height, eager=True)
        for column in keys:
            asked = column.filter(is_new).sort().to_list()
            is_new &= ~column.is_in(self._values(f"SELECT key FROM seen WHERE key {_AMONG}", asked))
        new_keys = pl.concat(keys.filter(is_new).get_columns()).sort().to_list()
        self._query("INSERT OR IGNORE INTO seen SELECT value FROM json_each(?)", new_keys)
        return Documents(table.filter(is_new), documents.account)

    def next_number(self) -> int:
        return int(self._values("SELECT latest + 1 FROM numbering")[0])

    def rows_for(self, new: Documents) -> tuple[Units, pl.DataFrame, pl.DataFrame]:
        """New documents' units, the stored rows that some are copies of, and the rows to `add`."""
        stage("Collapsing copies")
        units = Units.of(new)
        digests = wordings(units)
        copied = self.rows_with("wording", digests)
        return units, copied, rows_of(units, digests, copied, self.next_number())

    def add(self, rows: pl.DataFrame) -> None:
        stored, blanks = rows.with_columns(pl.col(_TIMES).dt.epoch("us")), ", ".join("?" * len(COLUMNS))
        self._for_each(f"INSERT INTO statements ({_NAMES}) VALUES ({blanks})", stored.iter_rows())
        self._query("UPDATE numbering SET latest = latest + ?", rows.height)

    def mark(self, shown: list[int], waiting: list[int], sorts: list[tuple[str, int]], last: int) -> None:
        """Note the rows that the reader now has, those held over, and the sorts of those worth recalling.

        Rows after the `last` were not weighed, so they stay pending.
        """
        latest = self._values("SELECT max(shown) FROM statements WHERE shown IS NOT NULL")[0] or 0
        self._query(f"UPDATE statements SET shown = ? WHERE number {_AMONG}", latest + 1, shown)
        self._query("UPDATE statements SET waiting = NULL WHERE waiting IS NOT NULL AND +number <= ?", last)
        self._query(f"UPDATE statements SET waiting = {HELD_OVER} WHERE number {_AMONG}", waiting)
        self._for_each("UPDATE statements SET measure = ? WHERE number = ?", sorts)

    def rows(self, condition: str, *parameters: Any) -> pl.DataFrame:
        """The rows that meet an SQL condition. A `+` before a column keeps SQLite from using its index."""
        rows = self._query(f"SELECT {_NAMES} FROM statements WHERE {condition}", *parameters)
        return pl.DataFrame(rows, {**COLUMNS, **dict.fromkeys(_TIMES, pl.Int64)}, orient="row").cast(COLUMNS)

    def rows_with(self, column: str, values: Iterable[Any]) -> pl.DataFrame:
        return self.rows(f"{column} {_AMONG}", sorted(values))

    def recalled(self, also: pl.DataFrame, unshown: bool) -> pl.DataFrame:
        """The rows that bear on what is new, each with its copies, in the order in which they came."""
        claims = (claim for figure in self.figures() for claim in (figure.current, *figure.earlier))
        cited = [id for claim in claims for id in claim.sources[:10]]
        latest = "measure = ? ORDER BY time DESC, number DESC LIMIT ?"
        tables = [
            also,
            self.rows("waiting IS NOT NULL"),
            self.rows_with("number", self.decisions().statements),
            self.rows("shown IS NOT NULL ORDER BY shown DESC LIMIT ?", RECENTLY_SHOWN),
            self.rows(f"+measure IS NOT NULL AND id {_AMONG} LIMIT ?", cited, 4 * len(cited)),
            self.rows("+wording IS NOT NULL ORDER BY number DESC LIMIT ?", _MOST_UNSHOWN if unshown else 0),
            *(self.rows(latest, sort, count) for sort, count in RECALLED.items()),
        ]
        firsts = pl.concat(tables)["first"].unique().sort(descending=True).to_list()
        copies = self.rows(f"wording IS NULL AND first {_AMONG} LIMIT ?", firsts, _MOST_COPIES)
        return pl.concat([*tables, self.rows_with("number", firsts), copies]).unique("number").sort("number")

    def stamp(self) -> tuple[int, ...]:
        """A value that changes whenever the rows do, or what the reader has had."""
        counts = ("statements", "statements WHERE waiting IS NOT NULL", "handovers")
        return (self.next_number(), *(self._values(f"SELECT count(*) FROM {each}")[0] for each in counts))

    def note_dropped(self, name: str, new: Documents, rows: pl.DataFrame) -> None:
        keys = pl.concat(document_keys(new.table).get_columns()).to_list()
        self._query("INSERT INTO dropped VALUES (?, ?, ?)", name, rows["number"].to_list(), keys)

    def dropped(self) -> list[str]:
        return self._values("SELECT DISTINCT name FROM dropped")

    def forget(self, name: str) -> None:
        """Take out what a dropped file added, as if it had never been read."""
        among = "IN (SELECT value FROM dropped, json_each({}) WHERE name = ?)"
        rows = self.rows(f"number {among.format('numbers')}", name)
        if rows["waiting"].ne_missing(PENDING).any():
            raise UsageError(f"{name} was there at a handover, so it stays. Strike its lines instead.")
        self._query(f"DELETE FROM seen WHERE key {among.format('keys')}", name)
        self._query("DELETE FROM dropped WHERE name = ?", name)
        self._remove(rows)

    def _delete(self, deleted: pl.DataFrame) -> None:
        """Erase the posts that some notices name. The notices are kept, in case their posts come later."""
        self._for_each("INSERT OR IGNORE INTO deleted VALUES (?, ?)", deleted.fill_null("").iter_rows())
        named = deleted["id"].to_list()
        erased = self.rows(f"id {_AMONG} OR repost_of {_AMONG}", named, named).filter(is_deleted(deleted))
        if erased.is_empty():
            return
        self._remove(erased)
        ids, words = set(erased["id"]), " ".join(erased["text"]).lower()
        self.set_figures(tuple(figure_from(without(figure.to_dict(), ids)) for figure in self.figures()))
        handovers = self._query("SELECT number, cited, json_extract(content, '$.title') FROM handovers")
        for number, cited, title in handovers:
            # A title is made of the posts' words, so it goes with the last post that has one of them.
            is_lost = any(not self._has_word(word) for word in (title or "").split() if word.lower() in words)
            if is_lost or ids.intersection(json.loads(cited)):
                content = without(self._handed_over(number), ids) | {"title": None if is_lost else title}
                self._query("UPDATE handovers SET content = ? WHERE number = ?", json.dumps(content), number)

    def _has_word(self, word: str) -> bool:
        return bool(self._query("SELECT 1 FROM statements WHERE instr(lower(text), lower(?)) LIMIT 1", word))

    def _remove(self, rows: pl.DataFrame) -> None:
        """Where a first copy goes, the next one takes its place."""
        self._query(f"DELETE FROM statements WHERE number {_AMONG}", rows["number"].to_list())
        for first, *marks in rows.drop_nulls("wording").select("first", "wording", "shown", "measure").rows():
            copies = "wording IS NULL AND first = ?"
            (heir,) = self._values(f"SELECT min(number) FROM statements WHERE {copies}", first)
            self._query(f"UPDATE statements SET first = ? WHERE {copies}", heir, first)
            self._query(
                "UPDATE statements SET (wording, shown, measure) = (?, ?, ?) WHERE number = ?", *marks, heir
            )

    def figures(self) -> Figures:
        """Those that the reader was last given."""
        stored = self._values("SELECT figure FROM figures WHERE NOT lapsed ORDER BY number")
        return tuple(figure_from(json.loads(each)) for each in stored)

    def set_figures(self, figures: Figures) -> None:
        self._query("DELETE FROM figures")
        for figure in figures:
            self._query("INSERT INTO figures (figure, lapsed) VALUES (?, 0)", json.dumps(figure.to_dict()))

    def decisions(self) -> Decisions:
        rows = (Decision(*row) for row in self._query("SELECT * FROM decisions ORDER BY number"))
        log = tuple(replace(each, lines=tuple(json.loads(str(each.lines)))) for each in rows)
        return Decisions(log, *self._values("SELECT decisions FROM handovers ORDER BY number DESC LIMIT 1"))

    def decide(self, decision: Decision) -> None:
        (count,) = self._values("SELECT count(*) FROM decisions")
        decision = replace(decision, number=count + 1, time=_now(), latest=self.next_number() - 1)
        self._query("INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *astuple(decision))

    def handovers(self) -> list[Json]:
        """The latest first, without their contents. `decisions` counts those that had been made by then."""
        names = ("number", "time", "author", "lines", "decisions")
        rows = self._query(f"SELECT {', '.join(names)} FROM handovers ORDER BY number DESC")
        return [dict(zip(names, row, strict=True)) for row in rows]

    def handover(self, number: int) -> Brief:
        stored = self._handed_over(number)
        sources = {id for line in stored["lines"] for id in line["sources"]}
        return brief_from(stored, self.rows_with("id", sources).sort("number"))

    def _handed_over(self, number: int) -> Json:
        if not (contents := self._values("SELECT content FROM handovers WHERE number = ?", number)):
            raise UsageError(f"There is no handover {number}.")
        return dict(json.loads(contents[0]))

    def add_handover(self, author: str | None, brief: Brief) -> None:
        """`author` is None for a call of `update`."""
        content = stored_form(brief)
        cited = sorted({quote["id"] for quote in quotes_in(content)})
        row = (_now(), author, len(brief.lines), len(self.decisions().log), cited, json.dumps(content))
        self._query("INSERT INTO handovers VALUES (NULL, ?, ?, ?, ?, ?, ?)", *row)

    def visits(self) -> Json:
        """How far each address has been read, for `read`."""
        return {name: json.loads(visit) for name, visit in self._query("SELECT name, visit FROM addresses")}

    def set_visits(self, visits: Mapping[str, Any], before: Mapping[str, Any]) -> None:
        """Only those that differ from `before`, since another run may have moved the others on."""
        self._for_each(
            "INSERT INTO addresses VALUES (?, ?, 0) ON CONFLICT DO UPDATE SET visit = excluded.visit",
            [(name, json.dumps(visit)) for name, visit in visits.items() if visit != before.get(name)],
        )

    def followed(self) -> list[str]:
        """The addresses that were pasted into the desk."""
        return self._values("SELECT name FROM addresses WHERE is_followed ORDER BY rowid")

    def follow(self, name: str, is_followed: bool) -> None:
        self._query("UPDATE addresses SET is_followed = ? WHERE name = ?", is_followed, name)

    def _query(self, query: str, *parameters: Any) -> list[Any]:
        """Run some SQL, and give its rows. A list or a tuple is bound as JSON."""
        bound = [json.dumps(value) if isinstance(value, list | tuple) else value for value in parameters]
        with explained(self.path):
            return self.database.execute(query, bound).fetchall()

    def _values(self, query: str, *parameters: Any) -> list[Any]:
        return [value for (value,) in self._query(query, *parameters)]

    def _for_each(self, query: str, rows: Iterable[Sequence[Any]]) -> None:
        with explained(self.path):
            self.database.executemany(query, rows)


def _now() -> str:
    return str(iso_time(datetime.now(UTC).replace(microsecond=0)))
