"""What has been read and what has been shown. Every look-up goes by an index and has a bound."""

import json
import sqlite3
from collections.abc import Mapping
from typing import Any

import polars as pl

from tidings.documents import DELETED, is_deleted
from tidings.facts.heads import MEASURES
from tidings.updates.decisions import Decision, Decisions
from tidings.updates.given_figures import Figures, figure_from
from tidings.updates.handovers import Handovers, without
from tidings.updates.statements import COLUMNS

# How many of the latest statements of each sort are weighed with the new ones.
RECALLED = {"news": 1000, "call": 1000} | dict.fromkeys(MEASURES, 300)
# `waiting` is 1 for what did not fit in an update, and this for what only the desk has read.
PENDING = 2
KEPT = 1  # in `waiting`: important news that did not fit
_RECENTLY_SHOWN = 1000
_MOST_UNSHOWN = 20_000
_MOST_COPIES = 50_000
_NAMES = ", ".join(f'"{name}"' for name in COLUMNS)
_AMONG = "IN (SELECT value FROM json_each(?))"
_TIMES = ("time", "reposted_at")


class History:
    """The contents of a state."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.handovers = Handovers(database)

    def decisions(self) -> Decisions:
        return Decisions.stored(self._database)

    def decide(self, decision: Decision) -> Decisions:
        return self.decisions().add(self._database, decision, self.next_number() - 1)

    def visits(self) -> dict[str, Any]:
        """How far each address has been read, for `read`."""
        return {name: json.loads(visit) for name, visit in self._execute("SELECT name, visit FROM addresses")}

    def set_visits(self, visits: Mapping[str, Any], before: Mapping[str, Any]) -> None:
        """Only those that differ from `before`, since another run may have moved the others on."""
        self._database.executemany(
            "INSERT INTO addresses VALUES (?, ?, 0) ON CONFLICT DO UPDATE SET visit = excluded.visit",
            [(name, json.dumps(visit)) for name, visit in visits.items() if visit != before.get(name)],
        )

    def followed(self) -> list[str]:
        return self._values("SELECT name FROM addresses WHERE is_followed ORDER BY rowid")

    def follow(self, name: str, is_followed: bool) -> None:
        self._execute("UPDATE addresses SET is_followed = ? WHERE name = ?", is_followed, name)

    def unseen(self, keys: pl.DataFrame) -> pl.Series:
        """Which documents have none of their keys in the state. Those are now remembered."""
        unseen = pl.repeat(True, keys.height, eager=True)
        for column in keys:
            asked = column.filter(unseen).sort().to_list()
            unseen &= ~column.is_in(self._values(f"SELECT key FROM seen WHERE key {_AMONG}", asked))
        new = pl.concat(keys.filter(unseen).get_columns()).sort().to_list()
        self._execute("INSERT OR IGNORE INTO seen SELECT value FROM json_each(?)", new)
        return unseen

    def delete(self, deleted: pl.DataFrame) -> list[str]:
        """Obey deletion notices, now and when their posts come later. Gives the ids of what was erased."""
        notices = deleted.fill_null("").with_columns(latest=self.next_number() - 1)
        self._database.executemany("INSERT OR IGNORE INTO deleted VALUES (?, ?, ?)", notices.iter_rows())
        ids = deleted["id"].to_list()
        erased = self._rows(f"id {_AMONG} OR repost_of {_AMONG}", ids, ids).filter(is_deleted(deleted))
        self._execute(f"DELETE FROM statements WHERE number {_AMONG}", erased["number"].to_list())
        # Another author's copy now stands for the wording.
        for first, *marks in (
            erased.drop_nulls("wording").select("first", "wording", "shown", "measure").iter_rows()
        ):
            (heir,) = self._values(
                "SELECT min(number) FROM statements WHERE wording IS NULL AND first = ?", first
            )
            self._execute("UPDATE statements SET first = ? WHERE wording IS NULL AND first = ?", heir, first)
            self._execute(
                "UPDATE statements SET wording = ?, shown = ?, measure = ? WHERE number = ?", *marks, heir
            )
        if ids := erased["id"].to_list():
            self.handovers.erase(ids)
            given = (figure_from(without(figure.to_dict(), set(ids))) for figure in self.figures().current)
            self.set_figures(Figures(tuple(given)))
        return ids

    def deleted_among(self, documents: pl.DataFrame) -> pl.DataFrame:
        """The earlier deletion notices that bear on some documents."""
        if not self._values("SELECT 1 FROM deleted LIMIT 1"):
            return DELETED.to_frame()
        ids = pl.concat([documents["id"], documents["repost_of"].drop_nulls()]).to_list()
        found = self._execute(f"SELECT nullif(platform, ''), id FROM deleted WHERE id {_AMONG}", ids)
        return pl.DataFrame(found.fetchall(), DELETED, orient="row")

    def next_number(self) -> int:
        """Never that of a deleted row which a decision may name."""
        used = self._values("SELECT latest FROM deleted ORDER BY rowid DESC LIMIT 1")
        return int(max([*used, *self._values("SELECT coalesce(max(number), 0) FROM statements")])) + 1

    def add(self, rows: pl.DataFrame) -> None:
        stored = rows.with_columns(pl.col(_TIMES).dt.epoch("us"))
        blanks = ", ".join("?" * len(COLUMNS))
        self._database.executemany(f"INSERT INTO statements ({_NAMES}) VALUES ({blanks})", stored.iter_rows())

    def mark(self, shown: list[int], waiting: list[int], sorts: list[tuple[str, int]], last: int) -> None:
        """Note what the reader now has, what is kept for their next update, and what is worth recalling.

        Rows after the `last` were not weighed, so they stay pending.
        """
        latest = self._values("SELECT max(shown) FROM statements WHERE shown IS NOT NULL")[0] or 0
        self._execute(f"UPDATE statements SET shown = ? WHERE number {_AMONG}", latest + 1, shown)
        self._execute("UPDATE statements SET waiting = NULL WHERE waiting IS NOT NULL AND +number <= ?", last)
        self._execute(f"UPDATE statements SET waiting = {KEPT} WHERE number {_AMONG}", waiting)
        self._database.executemany("UPDATE statements SET measure = ? WHERE number = ?", sorts)

    def worded(self, wordings: pl.Series) -> pl.DataFrame:
        """The first copies that have one of these wordings."""
        return self._rows(f"wording {_AMONG}", wordings.sort().to_list())

    def waiting(self) -> pl.DataFrame:
        return self._rows("waiting IS NOT NULL")

    def numbered(self, numbers: list[int]) -> pl.DataFrame:
        return self._rows(f"number {_AMONG}", numbers)

    def holds(self, ids: list[str]) -> bool:
        """Whether all these documents are still here."""
        return len(self._values(f"SELECT DISTINCT id FROM statements WHERE id {_AMONG}", ids)) == len(
            set(ids)
        )

    def everything(self) -> pl.DataFrame:
        return self._rows("true ORDER BY number")

    def stamp(self) -> tuple[int, ...]:
        """Changes whenever the statements do, or what the reader has had."""
        counts = ("statements", "statements WHERE waiting IS NOT NULL", "handovers")
        return (self.next_number(), *(self._values(f"SELECT count(*) FROM {each}")[0] for each in counts))

    def recalled(self, also: pl.DataFrame, unshown: bool) -> pl.DataFrame:
        """The statements that bear on what is new, each with its copies, in the order in which they came."""
        claims = (claim for figure in self.figures().current for claim in (figure.current, *figure.earlier))
        cited = [id for claim in claims for id in claim.sources[:10]]
        tables = [
            also,
            self.waiting(),
            self.numbered(self.decisions().statements),
            self._rows("shown IS NOT NULL ORDER BY shown DESC LIMIT ?", _RECENTLY_SHOWN),
            self._rows(f"+measure IS NOT NULL AND id {_AMONG} LIMIT ?", cited, 4 * len(cited)),
            *(
                self._rows("measure = ? ORDER BY time DESC, number DESC LIMIT ?", *each)
                for each in RECALLED.items()
            ),
        ]
        if unshown:
            tables.append(self._rows("+wording IS NOT NULL ORDER BY number DESC LIMIT ?", _MOST_UNSHOWN))
        firsts = pl.concat(tables)["first"].unique().sort().to_list()
        tables.append(self._rows(f"number {_AMONG}", firsts))
        tables.append(self._rows(f"wording IS NULL AND first {_AMONG} LIMIT ?", firsts[::-1], _MOST_COPIES))
        return pl.concat(tables).unique("number").sort("number")

    def figures(self) -> Figures:
        stored = self._values("SELECT figure FROM figures WHERE NOT lapsed ORDER BY number")
        return Figures(tuple(figure_from(json.loads(each)) for each in stored))

    def set_figures(self, figures: Figures) -> None:
        self._execute("DELETE FROM figures")
        for figure in figures.current:
            self._execute("INSERT INTO figures (figure, lapsed) VALUES (?, 0)", json.dumps(figure.to_dict()))

    def _execute(self, query: str, *parameters: Any) -> sqlite3.Cursor:
        bound = [json.dumps(value) if isinstance(value, list) else value for value in parameters]
        return self._database.execute(query, bound)

    def _values(self, query: str, *parameters: Any) -> list[Any]:
        return [value for (value,) in self._execute(query, *parameters)]

    def _rows(self, condition: str, *parameters: Any) -> pl.DataFrame:
        rows = self._execute(f"SELECT {_NAMES} FROM statements WHERE {condition}", *parameters).fetchall()
        return pl.DataFrame(rows, {**COLUMNS, **dict.fromkeys(_TIMES, pl.Int64)}, orient="row").cast(COLUMNS)
