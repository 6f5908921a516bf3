"""Each event's gold.txt and stages.jsonl, kept in step with the judgments."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from tidings.collection.events import GOLD, Event
from tidings.collection.judgments.store import Store, opened
from tidings.collection.judgments.verdicts import gold_verdicts
from tidings.collection.manifests import digest, folders_by_id, is_unedited, read_details, write_json
from tidings.collection.stages import gold_ids, judged_stages, reference
from tidings.files import write_text

GOLD_FILE = f"references/{GOLD}.txt"


@contextmanager
def updating_gold(folder: str | PathLike[str], events: Iterable[Event]) -> Iterator[Store]:
    """A transaction that adds judgments, and ends by writing these events' files."""
    with opened(folder, write=True) as store:
        yield store
        places = folders_by_id(Path(folder))
        for event in events:
            if event.stages is not None and event.id in places:
                stages = judged_stages(event.stages, gold_verdicts(store, event.id))
                text = reference(event, gold_ids(stages))
                _rewrite(places[event.id], "stages.jsonl", stages.write_ndjson())
                _rewrite(places[event.id], GOLD_FILE, text and f"{text}\n")


def _rewrite(place: Path, name: str, text: str) -> None:
    """A file that the user has edited is left alone. An empty gold has no file."""
    path, details = place / name, read_details(place)
    written, data = details.get("written", {}), text.encode("utf-8", "replace")
    old = path.read_bytes() if path.is_file() else b""
    if old == data or "stages.jsonl" not in written or (old and not is_unedited(path, written.get(name))):
        return
    # Both digests are noted first, so that a crash cannot make either version look edited.
    written[name] = written.get(name, {"name": GOLD}) | {"digest": digest(data), "earlier": digest(old)}
    write_json(place / "event.json", details)
    if text:
        path.parent.mkdir(exist_ok=True)
        write_text(path, text)
    else:
        path.unlink()
