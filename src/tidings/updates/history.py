"""What has been read and what has been shown. Every look-up goes by an index and has a bound."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from tidings.facts.figure import Figure
from tidings.updates.given_figures import Figures, figure_from
from tidings.updates.statements import COLUMNS, terms

_RECENTLY_SHOWN = 300
_HITS_A_TERM = 200
_RELATED_A_LINE = 30
_EVIDENCE_A_MEASURE = 200
_CONTEXT = 300  # statements spread over the history, which tell what the event is and where
_SOURCES_A_CLAIM = 20
_MOST_WAITING = 20_000
_COPIES_OF_WAITING = 200_000
_NAMES = ", ".join(f'"{name}"' for name in COLUMNS)
_AMONG = "IN (SELECT value FROM json_each(?))"


class History:
    """The contents of a state."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def unseen(self, keys: pl.DataFrame) -> pl.Series:
        """Which documents have none of their keys in the state. Those are now remembered."""
        unseen = pl.repeat(True, keys.height, eager=True)
        for column in keys:
            asked = column.filter(unseen).sort().to_list()
            unseen &= ~column.is_in(self._values(f"SELECT key FROM seen WHERE key {_AMONG}", asked))
        new = pl.concat(keys.filter(unseen).get_columns()).sort().to_list()
        self._execute("INSERT OR IGNORE INTO seen SELECT value FROM json_each(?)", new)
        return unseen

    def next_number(self) -> int:
        return int(self._values("SELECT coalesce(max(number), 0) + 1 FROM statements")[0])

    def add(self, rows: pl.DataFrame) -> None:
        stored = rows.with_columns(pl.col("time").dt.epoch("us"))
        blanks = ", ".join("?" * len(COLUMNS))
        self._database.executemany(f"INSERT INTO statements ({_NAMES}) VALUES ({blanks})", stored.iter_rows())
        firsts = rows.filter(pl.col("wording").is_not_null())
        indexed = firsts.select("number", terms(pl.col("text")).list.join(" "))
        self._database.executemany("INSERT INTO terms (rowid, words) VALUES (?, ?)", indexed.iter_rows())

    def mark_shown(self, numbers: list[int]) -> None:
        latest = self._values("SELECT max(shown) FROM statements WHERE shown IS NOT NULL")[0] or 0
        self._execute(f"UPDATE statements SET shown = ? WHERE number {_AMONG}", latest + 1, numbers)

    def worded(self, wordings: pl.Series) -> pl.DataFrame:
        """The first copies that have one of these wordings."""
        return self._rows(f"wording {_AMONG}", wordings.sort().to_list())

    def recently_shown(self) -> pl.DataFrame:
        return self._rows("shown IS NOT NULL ORDER BY shown DESC LIMIT ?", _RECENTLY_SHOWN)

    def waiting(self) -> pl.DataFrame:
        """The latest statements that were never shown, and their copies."""
        firsts = self._rows(
            "+wording IS NOT NULL AND +shown IS NULL ORDER BY number DESC LIMIT ?", _MOST_WAITING
        )
        numbers = firsts["number"].to_list()
        copies = self._rows(f"wording IS NULL AND first {_AMONG} LIMIT ?", numbers, _COPIES_OF_WAITING)
        return pl.concat([firsts, copies])

    def related(self, texts: Sequence[str]) -> pl.DataFrame:
        """For each text, the statements that share most of its rarer terms, shown or not."""
        hits: dict[str, list[int]] = {}
        numbers: set[int] = set()
        latest = "SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rowid DESC LIMIT ?"
        for words in pl.select(terms(pl.lit(pl.Series(texts, dtype=pl.String)))).to_series().to_list():
            shared: dict[int, float] = defaultdict(float)
            for term in dict.fromkeys(words):
                if term not in hits:
                    hits[term] = self._values(latest, f'"{term}"', _HITS_A_TERM)
                for number in hits[term]:
                    shared[number] += len(hits[term]) ** -0.25
            numbers.update(sorted(shared, key=lambda number: (-shared[number], -number))[:_RELATED_A_LINE])
        return self._rows(f"number {_AMONG}", sorted(numbers))

    def evidence(self, figures: Iterable[Figure]) -> pl.DataFrame:
        """The latest statements of each measure, those that the figures rest on, and some for context."""
        claims = (
            claim for figure in figures for claim in (figure.current, *figure.conflicts, *figure.earlier)
        )
        ids = [id for claim in claims for id in (claim.quote.id, *claim.sources[:_SOURCES_A_CLAIM])]
        tables = [self._rows(f"measure IS NOT NULL AND id {_AMONG} LIMIT ?", ids, 4 * len(ids))]
        step = self.next_number() // _CONTEXT + 1
        tables.append(self._rows(f"number {_AMONG}", list(range(1, step * _CONTEXT, step))))
        measure = ""
        while measure := self._values("SELECT min(measure) FROM statements WHERE measure > ?", measure)[0]:
            latest = "measure = ? ORDER BY time DESC, number DESC LIMIT ?"
            tables.append(self._rows(latest, measure, _EVIDENCE_A_MEASURE))
        return pl.concat(tables)

    def figures(self) -> Figures:
        query = "SELECT figure FROM figures WHERE lapsed = ? ORDER BY number"
        current, lapsed = (map(json.loads, self._values(query, lapsed)) for lapsed in (False, True))
        return Figures(tuple(map(figure_from, current)), tuple(map(figure_from, lapsed)))

    def set_figures(self, figures: Figures) -> None:
        self._execute("DELETE FROM figures")
        for figure in (*figures.current, *figures.lapsed):
            stored = json.dumps(figure.to_dict()), figure in figures.lapsed
            self._execute("INSERT INTO figures (figure, lapsed) VALUES (?, ?)", *stored)

    def _execute(self, query: str, *parameters: Any) -> sqlite3.Cursor:
        bound = [json.dumps(value) if isinstance(value, list) else value for value in parameters]
        return self._database.execute(query, bound)

    def _values(self, query: str, *parameters: Any) -> list[Any]:
        return [value for (value,) in self._execute(query, *parameters)]

    def _rows(self, condition: str, *parameters: Any) -> pl.DataFrame:
        rows = self._execute(f"SELECT {_NAMES} FROM statements WHERE {condition}", *parameters).fetchall()
        return pl.DataFrame(rows, {**COLUMNS, "time": pl.Int64}, orient="row").cast(COLUMNS)
