"""The desk's inputs, and how each is doing. What they give is held in the state as pending."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from threading import Thread
from typing import Any

from tidings.desk_app.watched import Watched
from tidings.desk_app.workplace import Workplace
from tidings.documents import Account, Documents, Outage, iso_time
from tidings.errors import InputError, TidingsError
from tidings.live.address import Address
from tidings.readers.inputs import items
from tidings.readers.paths import STANDARD_INPUT
from tidings.readers.reader import read
from tidings.updates.step import hold


@dataclass
class Input:
    name: str
    source: Watched | Address | None = None  # None for what was read once
    account: Account = field(default_factory=Account)  # of the last reading that gave anything
    last_success: datetime | None = None
    problem: str | None = None
    fragments: int = 0  # documents that held nothing to quote

    @property
    def is_address(self) -> bool:
        return "://" in self.name

    def outage(self) -> str:
        """For the brief's reader, who need not learn this machine's paths."""
        name = self.name if self.is_address else Path(self.name).name
        return str(Outage(name, "it could not be read", self.last_success))

    def to_dict(self) -> dict[str, Any]:
        unreadable = list(self.source.unreadable.values()) if isinstance(self.source, Watched) else []
        more = {"unreadable files": len(unreadable), "only a link, or cut short": self.fragments}
        return {
            "name": self.name,
            "is_live": self.source is not None,
            "is_address": self.is_address,
            "last_success": iso_time(self.last_success),
            "problem": self.problem,
            "read": self.account.read,
            "reasons": {reason: count for reason, count in {**self.account.reasons, **more}.items() if count},
            "notes": [*unreadable, *self.account.notes][:5],
        }


class Inputs:
    def __init__(self, workplace: Workplace, reading: Mapping[str, Any]) -> None:
        self.workplace, self.reading = workplace, reading
        self.all: dict[str, Input] = {}

    def start(self, source: Any) -> Iterator[Account]:
        """Read what the desk was started with, and go on with the addresses that were pasted into it."""
        with self.workplace.history() as history:
            pasted = history.followed()
        once = []
        for item in () if source is None else items(source):
            if isinstance(item, PathLike) and _can_be_watched(path := Path(item).expanduser()):
                yield self._watch(path)
            elif isinstance(item, Address):
                self.all[str(item)] = Input(str(item), item)
            else:
                once.append(item)
        if once:
            documents = read(source if isinstance(source, str) else once, **self.reading)
            self.add("What the desk was given", documents)
            yield documents.account
        for name in (name for name in pasted if name not in self.all):
            is_whole = "***" not in name
            problem = None if is_whole else "Its key is not kept, so paste the address again."
            self.all[name] = Input(name, Address(name) if is_whole else None, problem=problem)

    def listed(self) -> list[dict[str, Any]]:
        return [each.to_dict() for each in list(self.all.values())]

    def outages(self) -> tuple[str, ...]:
        return tuple(each.outage() for each in list(self.all.values()) if each.problem)

    def add(self, name: str, documents: Documents) -> int:
        """Take documents that will not change. Counts the new ones."""
        count = self._take(added := Input(name), documents)
        self.all.setdefault(name, added)
        return count

    def _watch(self, path: Path) -> Account:
        """A path that cannot be read from the start is a mistake. An empty folder is none."""
        self.all[str(path)] = added = Input(str(path), Watched(path, self.workplace.path, self.reading))
        self._look_at(added)
        if added.problem:
            raise InputError(added.problem)
        return added.account

    def look_at_files(self) -> None:
        for each in list(self.all.values()):
            self._look_at(each)

    def _look_at(self, each: Input) -> None:
        if isinstance(watched := each.source, Watched):
            try:
                for documents in watched.changes():
                    self._take(each, documents)
                each.problem = watched.unreadable.get(watched.path)
            except (TidingsError, OSError) as error:
                each.problem = str(error)

    def follow(self, address: Address) -> int:
        """Follow a pasted address, now and after a restart. Counts its new documents."""
        count = self._visit(added := Input(str(address), address))
        if added.problem and not added.last_success:
            raise InputError(f"{added.name} is not followed. {added.problem}")
        with self.workplace.history() as history:
            history.follow(added.name, True)
        self.all[added.name] = added
        return count

    def stop(self, name: str) -> None:
        with self.workplace.history() as history:
            history.follow(name, False)
        self.all.pop(name, None)

    def visit_addresses(self) -> None:
        """All at once, so that a slow one delays no other."""
        followed = [each for each in list(self.all.values()) if isinstance(each.source, Address)]
        visitors = [Thread(target=self._visit, args=(each,), daemon=True) for each in followed]
        for visitor in visitors:
            visitor.start()
        for visitor in visitors:
            visitor.join()

    def _visit(self, each: Input) -> int:
        try:
            with self.workplace.history() as history:
                visits = history.visits()
            documents = read(each.source, visits=visits, **self.reading)
            count = self._take(each, documents, visits)
        except Exception as error:  # an address that is silently no longer read would look like a quiet one
            is_plain = isinstance(error, TidingsError)  # another's message may hold the address's key
            each.problem = str(error) if is_plain else f"Reading it failed ({type(error).__name__})."
            return 0
        each.problem = None
        for outage in documents.account.down:
            each.problem, each.last_success = f"It is down: {outage.reason}.", outage.last_success
        return count

    def _take(self, each: Input, documents: Documents, visits: Mapping[str, Any] | None = None) -> int:
        """An address's progress is saved with its posts, so that a kill loses neither."""
        with self.workplace.history() as history:
            count, fragments = hold(history, documents)
            history.set_visits(documents.visits, visits or {})
        each.account = documents.account if len(documents) or documents.account.skipped else each.account
        each.fragments += fragments
        each.last_success = datetime.now(UTC).replace(microsecond=0)
        return count


def _can_be_watched(path: Path) -> bool:
    """A pipe can be read only once."""
    return path != STANDARD_INPUT and not path.is_fifo() and not path.is_char_device()
