"""The human grades of the MultiLing Pilot 2011, in one language."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from tidings.collection.public import multiling
from tidings.collection.rated.ratings import Rated, Ratings
from tidings.collection.rated.score_cells import read_scores
from tidings.errors import InputError
from tidings.readers.tables import read_table

_MEASURES = ("grade", "length_aware_grade")


def read(folder: Path, files: Sequence[Path], language: str | None) -> Ratings:
    """Each summary's mean over its judges. Grades run from 1 to 5; an empty summary has 0."""
    collection = multiling.read(folder, files, language)
    code = collection.events[0].language
    name = next(name for name, (its_code, _) in multiling.LANGUAGES.items() if its_code == code)
    path = next((path for path in files if path.name.lower() == f"{name}grades.csv"), None)
    if path is None:
        raise InputError(f"{folder} has no {name}Grades.csv. Unpack PublishedEvaluation under it.")
    table = read_table(path, dict.fromkeys(("topic", "peer", *_MEASURES), ()))
    lines = table["line"].to_list()
    scores = zip(*(read_scores(table[each].to_list(), lines, each, path) for each in _MEASURES), strict=True)
    grades = defaultdict(list)
    for topic, peer, given in zip(table["topic"], table["peer"], scores, strict=True):
        grades[topic, peer].append(given)
    texts = {(event.id, system): text for event in collection for system, text in event.systems.items()}
    summaries = []
    for (topic, peer), judged in grades.items():
        means = dict(zip(_MEASURES, map(fmean, zip(*judged, strict=True)), strict=True))
        summaries.append(Rated(("", topic), peer, texts.get((topic, peer)), means))
    references = {("", event.id): event.references for event in collection}
    return Ratings(
        collection.name, summaries, references, _MEASURES, stem=code == "en", notes=collection.notes
    )
