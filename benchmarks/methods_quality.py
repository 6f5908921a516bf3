"""The classic methods' scores, what each approximation costs, and how often the category is inferred."""

import tempfile
from dataclasses import replace
from pathlib import Path

import timing

import tidings
from tidings.collection.public.formats import open_collection
from tidings.gold.topics import read_topics
from tidings.summarizers.aspects import infer_category
from tidings.summarizers.methods import METHODS
from tidings.text.units import Units

# The default method is left out: its model was trained on the posts.
CLASSIC = [name for name in METHODS if name != "brief"]
VARIANTS = [
    "lexrank(threshold=0)",
    "clustercmrw(rounds=1000)",
    "ilp(candidates=1000)",
    "random(copies=false)",
    "manifold(diversity=1)",
    "guided-weight(tf=count)",
    "guided-weight(diversity=8)",
]


def main():
    options = timing.parser(__doc__).parse_args()
    methods = ["random", "lexrank"] if options.quick else CLASSIC + VARIANTS
    with tempfile.TemporaryDirectory() as scratch:
        timing.gold_standard(options.data, scratch)
        posts = open_collection(Path(scratch, "trecis"))
    shared = {"methods": methods, "metrics": "rouge-2", "topics": "none", "entrants": False}
    results = {
        "TREC-IS, F": tidings.compare(posts, protocol="posts", **shared),
        "MultiLing English, recall": tidings.compare(
            options.data / "multiling2011", protocol="multiling", **shared
        ),
        "Timeline17, F": tidings.compare(options.data / "timeline17", stem=True, **shared),
    }
    rows = [
        [f"`{name}`", *(f"{each[name]['rouge-2'].mean:.3f}" for each in results.values())] for name in methods
    ]
    timing.show(["ROUGE-2", *results], rows)
    print()
    for result in results.values():
        for note in result.notes:
            if "solver" in note:
                print(f"{result.collection}: {note}")
    topics = read_topics(options.data / "trecis" / "topics.txt")
    known = [replace(event, category=topics.get(event.id.lower(), (None, None))[1]) for event in posts]
    known = [event for event in known if event.category]
    right = sum(infer_category(Units.of(event.documents))[0].name == event.category for event in known)
    print(f"The inferred category is the topic's on {right} of {len(known)} TREC-IS events.")


if __name__ == "__main__":
    main()
