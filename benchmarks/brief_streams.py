"""Briefs of short invented streams, in which authorities keep changing their orders and their tolls.

A model wrote the streams, and what is true at the end of each, before any brief of them was made. Rules were
then written against the errors in `tuned`. Nothing was tuned on `unseen`: keep it so.
"""

import json
from collections import Counter

from labelled import LABELS
from timing import parser, show

import tidings

COLUMNS = "key facts", "lines that are stale or noise", "figures wrong", "figures missed", "calls right"


def counts(file, truth):
    """For each column, a count and what it is out of."""
    brief, wanted = tidings.summarize(file), truth["figures"]
    lines = {line.id for line in brief.lines}
    shown = {figure.name: figure.value for figure in brief.figures if figure.scope is None}
    status = {id: call.status for call in tidings.calls(file).calls for id in call.sources}
    calls = [(ids, "open") for ids in truth["open_calls"]]
    calls += [(ids, "resolved") for ids in truth["closed_calls"]]
    return [
        (sum(bool(lines & set(ids)) for ids in truth["must"]), len(truth["must"])),
        (len(lines & set(truth["never"])), len(lines)),
        (sum(value != wanted.get(name) for name, value in shown.items()), len(shown)),
        (len(wanted.keys() - shown.keys()), len(wanted)),
        (sum(right in map(status.get, ids) for ids, right in calls), len(calls)),
    ]


def row(folder):
    parts, wholes = Counter(), Counter()
    for name, truth in json.loads((folder / "truth.json").read_text("utf-8")).items():
        for column, (part, whole) in zip(COLUMNS, counts(folder / name, truth), strict=True):
            parts[column] += part
            wholes[column] += whole
    return folder.name, *(f"{parts[column]} of {wholes[column]}" for column in COLUMNS)


if __name__ == "__main__":
    parser(__doc__).parse_args()
    show(["streams", *COLUMNS], map(row, sorted((LABELS / "invented" / "streams").iterdir())))
