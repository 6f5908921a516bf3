"""The desk's inputs, and how each is doing. What they give is kept in the state as pending."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from tidings.desk_app.watched_path import WatchedPath, read_bytes
from tidings.documents import Account, Documents, Outage
from tidings.errors import InputError, TidingsError
from tidings.live.address import Address
from tidings.readers.paths import STANDARD_INPUT
from tidings.readers.reader import inputs_in, read
from tidings.updates.state import PENDING, open_state
from tidings.updates.stored_forms import Json

_GIVEN = "What the desk was given"


@dataclass
class Input:
    name: str
    source: WatchedPath | Address | None = None  # None for what was read once
    account: Account = field(default_factory=Account)  # of the last reading that gave anything
    last_success: datetime | None = None
    problem: str | None = None
    fragments: int = 0  # documents that held nothing to quote
    is_dropped: bool = False  # a file whose posts can be taken out again

    def outage(self) -> str:
        """A sentence for the brief's reader, who need not learn a private path."""
        name = Path(self.name).name
        if "://" in self.name:
            # The end of its path tells two feeds apart, unless it could be a secret.
            parts = urlsplit(self.name)
            name = "".join([f"A source at {parts.hostname}", *re.findall(r"/[A-Za-z._-]{1,20}$", parts.path)])
        return str(Outage(name, "it could not be read", self.last_success))

    def to_dict(self) -> Json:
        unreadable = list(self.source.unreadable.values()) if isinstance(self.source, WatchedPath) else []
        more = {"unreadable files": len(unreadable), "only a link, or cut short": self.fragments}
        return {
            "name": self.name,
            "is_live": self.source is not None,
            "is_address": "://" in self.name,
            "is_removable": self.is_dropped,
            "last_success": self.last_success,
            "problem": self.problem,
            "read": self.account.read,
            "reasons": {reason: count for reason, count in {**self.account.reasons, **more}.items() if count},
            "notes": [*unreadable, *self.account.notes][:5],
        }


class Inputs:
    def __init__(self, state: Path, reading: Mapping[str, Any]) -> None:
        self.state, self.reading = state, reading
        self.by_name: dict[str, Input] = {}

    def __iter__(self) -> Iterator[Input]:
        return iter(list(self.by_name.values()))  # a copy, since other threads add to them

    def start(self, source: Any) -> Iterator[Account]:
        """Read what the desk was started with, and go on with the addresses that were pasted into it."""
        with open_state(self.state) as state:
            pasted = state.followed()
            self.by_name |= {name: Input(name, is_dropped=True) for name in state.dropped()}
        once = []
        for item in () if source is None else inputs_in(source):
            if isinstance(item, PathLike) and _can_be_watched(path := Path(item).expanduser()):
                added = Input(str(path), WatchedPath(path, self.state, self.reading))
                self.by_name[added.name] = added
                self._check(added)
                if added.problem:
                    raise InputError(added.problem)
                yield added.account
            elif isinstance(item, Address):
                self.by_name[str(item)] = Input(str(item), item)
            else:
                once.append(item)
        if once:
            documents = read(source if isinstance(source, str) else once, **self.reading)
            self._take(self.by_name.setdefault(_GIVEN, Input(_GIVEN)), documents)
            yield documents.account
        for name in pasted:
            keyless = Input(name, problem="Its key is not kept, so paste the address again.")
            self.by_name.setdefault(name, keyless if "***" in name else Input(name, Address(name)))

    def drop(self, name: str, content: bytes) -> int:
        """Take a file's documents, and count the new ones."""
        documents = read_bytes(name, content, self.reading)
        count = self._take(added := self.by_name.get(name, Input(name, is_dropped=True)), documents)
        self.by_name[name] = added
        return count

    def follow(self, address: Address) -> int:
        """Follow a pasted address, now and after a restart. Counts its new documents."""
        count = self._check(added := Input(str(address), address))
        if added.problem and not added.last_success:
            raise InputError(f"{added.name} is not followed. {added.problem}")
        with open_state(self.state) as state:
            state.follow(added.name, True)
        self.by_name[added.name] = added
        return count

    def remove(self, name: str) -> None:
        """Stop following an address, or take a dropped file's posts out of the state."""
        with open_state(self.state) as state:
            state.forget(name)
            state.follow(name, False)
        self.by_name.pop(name, None)

    def check(self, kind: type[WatchedPath | Address]) -> None:
        """Take what is new in the sources of one kind: all at once, so that a slow one delays no other."""
        chosen = (each for each in self if isinstance(each.source, kind))
        threads = [Thread(target=self._check, args=(each,), daemon=True) for each in chosen]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    def _check(self, each: Input) -> int:
        try:
            if isinstance(watched := each.source, WatchedPath):
                count = sum(self._take(each, documents) for documents in watched.changes())
                each.problem = watched.unreadable.get(watched.path)
                return count
            with open_state(self.state) as state:
                visits = state.visits()
            count = self._take(each, documents := read(each.source, visits=visits, **self.reading), visits)
        except Exception as error:  # a source that is silently no longer read would look like a quiet one
            is_plain = isinstance(error, TidingsError) or not isinstance(each.source, Address)
            # Another library's message may hold the address's key.
            each.problem = str(error) if is_plain else f"Reading it failed ({type(error).__name__})."
            return 0
        each.problem = None
        for outage in documents.account.down:
            each.problem, each.last_success = f"It is down: {outage.reason}.", outage.last_success
        return count

    def _take(self, each: Input, documents: Documents, visits: Json | None = None) -> int:
        """Keep the new documents, and count them. An address's progress is saved in the same transaction."""
        kept = 0
        with open_state(self.state) as state:
            if len(new := state.unseen(documents)):
                state.add(rows := state.rows_for(new)[2].with_columns(waiting=PENDING))
                kept = int(new.table["id"].is_in(rows["id"].implode()).sum())
                if each.is_dropped:
                    state.note_dropped(each.name, new, rows)
            state.set_visits(documents.visits, visits or {})
        each.account = documents.account if len(documents) or documents.account.skipped else each.account
        each.fragments += len(new) - kept
        each.last_success = datetime.now(UTC).replace(microsecond=0)
        return kept


def _can_be_watched(path: Path) -> bool:
    """A pipe can be read only once."""
    return path != STANDARD_INPUT and not path.is_fifo() and not path.is_char_device()
