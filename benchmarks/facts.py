"""How well changes and tolls are read from posts and articles, against the model-made labels in `labels/`."""

from collections import Counter
from pathlib import Path

import polars as pl
from timing import parser, show

import tidings
from tidings.collection.public.opener import open_collection
from tidings.documents import Documents
from tidings.facts.changes import relate
from tidings.facts.figures import latest_figures
from tidings.text.cleaning import tidy
from tidings.text.units import Units

LABELS = Path(__file__).with_name("labels")
OTHER_FILES = {"nepalEarthquake2015": "2015_Nepal_Earthquake.json.gz"}


def share(part, whole):
    return f"{part / whole:.0%} ({part}/{whole})" if whole else "-"


def read_stream(data, event):
    return tidings.read(data / "trecis" / "tweets" / OTHER_FILES.get(event, f"past.{event}.json.gz"))


def toll_of(documents):
    return next((f.value for f in latest_figures(Units.of(documents)) if f.name == "dead"), None)


def labelled_input(data, name, event, thirds):
    if name == "multiling2011":
        return tidings.read(sorted((data / name / "SourceTexts").glob(f"{event}?.english")))
    if name == "timeline17":
        return next(each for each in open_collection(data / name).events if each.id == event).documents
    posts = read_stream(data, event).table.sort("time", maintain_order=True)
    return Documents.of(posts.head(posts.height * thirds // 3))


def more_tolls(arguments):
    """Rows for streams that are cut short, and for articles. A label lists each value that is right."""
    labels = pl.read_csv(LABELS / "more_tolls.csv", schema_overrides={"dead": pl.String})
    right = {}
    for name, event, thirds, dead in labels.head(3 if arguments.quick else labels.height).iter_rows():
        toll = toll_of(labelled_input(arguments.data, name, event, thirds))
        right.setdefault(name, []).append(("none" if toll is None else f"{toll:.0f}") in dead.split())
        if arguments.errors and not right[name][-1]:
            print(f"{event} at {thirds}/3: {dead} dead, not {toll}")
    return [[name, share(sum(answers), len(answers))] for name, answers in right.items()]


def main():
    options = parser(__doc__)
    options.add_argument("--errors", action="store_true", help="print each wrong answer")
    arguments = options.parse_args()
    events = pl.read_csv(LABELS / "tolls.csv")
    pairs = pl.read_csv(LABELS / "changes.csv", infer_schema=False)
    answers, tolls = {}, {}
    for event, split, dead in events.head(3 if arguments.quick else events.height).iter_rows():
        documents = read_stream(arguments.data, event)
        texts = dict(documents.table.select("id", tidy(pl.col("text"))).iter_rows())
        for _, earlier, later, label in pairs.filter(event=event).iter_rows():
            answer = relate(texts[earlier], texts[later])
            answers.setdefault(split, Counter())[label, answer] += 1
            if arguments.errors and answer != label.replace("stale", "new"):
                print(f"{label}, not {answer}:\n  {texts[earlier]}\n  {texts[later]}")
        toll = toll_of(documents)
        tolls.setdefault(split, []).append(toll == dead)
        if arguments.errors and toll != dead:
            print(f"{event}: {dead} dead, not {toll}")

    def row(split):
        cells = [split, answers[split].total()]
        for relation in ("replaces", "same"):
            given = sum(n for (_, answer), n in answers[split].items() if answer == relation)
            labelled = sum(n for (label, _), n in answers[split].items() if label == relation)
            cells += [share(answers[split][relation, relation], total) for total in (given, labelled)]
        return [*cells, share(sum(tolls[split]), len(tolls[split]))]

    columns = [
        "events",
        "pairs",
        "`replaces` precision",
        "recall",
        "`same` precision",
        "recall",
        "tolls right",
    ]
    show(columns, map(row, sorted(answers)))
    print()
    show(["cut streams and articles", "tolls right"], more_tolls(arguments))


if __name__ == "__main__":
    main()
