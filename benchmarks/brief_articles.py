"""The default brief of articles (MultiLing, Timeline17) and of posts that are no emergency (FairSumm).

Its constants were chosen on these three sets, so no table here is a held-out test.
"""

import warnings

import numpy as np
import polars as pl
from timing import parser, show

import tidings
from tidings.collection.events import Collection, Event
from tidings.collection.public.formats import open_collection
from tidings.collection.public.timeline17 import read_timelines
from tidings.documents import Documents
from tidings.summarizers.methods import METHODS

LANGUAGES = ("Arabic", "Czech", "English", "French", "Greek", "Hebrew", "Hindi")
CLASSIC = [name for name in METHODS if name not in ("brief", "random")]
SEVERAL = 3  # articles in a day
REPEAT = 0.5  # the share of a line's content words that one earlier line holds


def brief(documents, words, earlier=()):
    """The brief's lines, as one text."""
    return tidings.summarize(documents, words, "brief(fill=true)", after=list(earlier) or None).text


def compared(collection, classic, **settings):
    """Each system's ROUGE-2, for each event."""
    methods = {"brief": brief, **{name: name for name in classic}}
    result = tidings.compare(collection, methods, metrics=["rouge-2"], entrants=False, **settings)
    return {name: result.values(name, "rouge-2") for name in methods}


def table(title, columns, scores):
    """The brief and the three best classic methods, each with a score for each column."""
    ranked = sorted(scores, key=lambda name: (name != "brief", -np.mean(scores[name])))
    print(f"\n{title}\n")
    rows = ([name, *(f"{x:.3f}" for x in (*scores[name], np.mean(scores[name])))] for name in ranked[:4])
    show(["", *columns, "mean"], rows)


def multiling(data, words, classic):
    settings = {"protocol": "multiling", "words": words}
    found = [compared(data / "multiling2011", classic, language=each, **settings) for each in LANGUAGES]
    scores = {name: [np.mean(each[name]) for each in found] for name in found[0]}
    table(f"MultiLing 2011, {words} words, ROUGE-2 recall", LANGUAGES, scores)


def busy_days(data):
    """For each story that has them, its days with several articles and an entry in the timeline."""
    collection, stories = open_collection(data / "timeline17"), {}
    for story in collection:
        entries = next(iter(read_timelines(collection.path / story.id).values()))
        for day, entry in entries.items():
            articles = story.documents.table.filter(pl.col("time").dt.date() == day)
            if articles.height >= SEVERAL:
                event = Event(str(day), Documents.of(articles), {"entry": entry})
                stories.setdefault(story.id, []).append(event)
    return stories


def days(stories, classic):
    settings = {"words": 100, "stem": True, "measure": "recall", "topics": "none"}
    found = [compared(Collection(name, events), classic, **settings) for name, events in stories.items()]
    scores = {name: [np.mean(each[name]) for each in found] for name in found[0]}
    count = sum(map(len, stories.values()))
    table(f"Timeline17, {count} days of several articles, 100 words, stemmed ROUGE-2 recall", stories, scores)


def updates(stories, told):
    """Mean ROUGE-2 recall over the days, and the share of lines that repeat an earlier day's."""
    recalls, repeats = [], []
    for events in stories.values():
        earlier = []
        for event in events:
            text = brief(event.documents, 100, earlier if told else ())
            scores = tidings.score(text, event.references["entry"], "rouge-2", stem=True, warn=False)
            recalls.append(scores["rouge-2"].recall.mean())
            for line in text.splitlines() if earlier else ():
                shared = tidings.score(
                    earlier, [line] * len(earlier), "rouge-1", stem=True, stopwords=True, warn=False
                )
                repeats.append(shared["rouge-1"].recall.max() >= REPEAT)
            earlier += text.splitlines()
    return f"{np.mean(recalls):.3f}", f"{np.mean(repeats):.1%}"


def main():
    options = parser(__doc__).parse_args()
    warnings.simplefilter("ignore", tidings.TidingsWarning)
    classic = ["coverage", "lexrank", "lead"] if options.quick else CLASSIC
    stories = busy_days(options.data)
    days(stories, classic)
    print("\nThe same days, as updates\n")
    rows = ([name, *updates(stories, told)] for name, told in (("no", False), ("yes", True)))
    show(["Given the earlier days' lines", "ROUGE-2 recall", "Repeated lines"], rows)
    tweets = open_collection(options.data / "fairsumm")
    scores = compared(tweets, classic, protocol="posts")
    table("FairSumm, at the references' length, stemmed ROUGE-2 F", [event.id for event in tweets], scores)
    for words in (100, 250):
        multiling(options.data, words, classic)


if __name__ == "__main__":
    main()
