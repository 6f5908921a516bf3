"""The reader's judgments of posts, pairs and calls, and the labels' own agreement.

The shipped reader learned from the open events, so give --readers to score them.
"""

import labelled
import numpy as np
import polars as pl
import ruler
from labelled import GRADE, PRINTABLE, flag
from sklearn.metrics import cohen_kappa_score, roc_auc_score
from timing import parser, show

import tidings
from tidings.collection.public.formats import open_collection
from tidings.facts.changes import relate


def posts_table(arguments, events):
    from tidings.facts import reader

    tables = []
    for event in events:
        posts = labelled.posts(arguments.data, event)
        with ruler.unseen_by(arguments.readers, event):
            read = reader.shipped().read(posts["text"].to_list())
        found = (
            pl.DataFrame(read.claims)
            .filter(pl.col("chance") >= 0.5)
            .group_by("row")
            .agg(found=pl.struct("start", "end", "measure"))
        )
        posts = (
            posts.with_row_index("row")
            .cast({"row": pl.Int64})
            .join(found, "row", "left", maintain_order="left")
        )
        language = np.array([*reader.shipped().lexicon.languages, "unknown"])[read["language"].astype(int)]
        tables.append(posts.with_columns(language=language, printable=read["printable"]))

    def row(name, posts):
        right = posts.select(GRADE > 0).to_series()
        given = [each or [] for each in posts["found"].to_list()]
        wanted = [labelled.claims(each) for each in posts["claims"]]
        hits = sum(
            any(
                c["start"] < end and c["end"] > start and c["measure"] == measure
                for start, end, measure, *_ in truth
            )
            for claims, truth in zip(given, wanted, strict=True)
            for c in claims
        )
        accuracy = ((posts["printable"] >= 0.5) == right).mean()
        shares = accuracy, hits / max(sum(map(len, given)), 1), hits / max(sum(map(len, wanted)), 1)
        return (
            name,
            posts.height,
            f"{roc_auc_score(right, posts['printable']):.3f}",
            *(f"{each:.0%}" for each in shares),
        )

    table = pl.concat(tables)
    by_language = [
        (name, posts)
        for (name,), posts in table.sort("language").partition_by("language", as_dict=True).items()
    ]
    rows = [row(name, posts) for name, posts in [("all", table), *by_language] if posts.height >= 100]
    show(["language", "posts", "printable AUC", "accuracy", "claims' precision", "recall"], rows)


def pairs_table(arguments, events):
    def row(name, groups):
        cells = [name, sum(map(len, groups))]
        for relation in ("replaces", "same"):
            for side in (1, 0):  # of those answered so, then of those labelled so
                counts = [
                    (
                        sum(pair == (relation, relation) for pair in group),
                        sum(pair[side] == relation for pair in group),
                    )
                    for group in groups
                ]
                cells.append(ruler.pooled_share(counts))
        return cells

    def answers(pairs, texts, reader):
        with ruler.unseen_by(arguments.readers, reader):
            found = [
                (label, relate(texts(a), texts(b)), texts(a), texts(b))
                for a, b, label in pairs.select("earlier", "later", "relation").iter_rows()
            ]
        for label, answer, a, b in found * arguments.errors:
            print(*[f"{label}, not {answer}: {a}  ==>  {b}\n"] * (label != answer), end="")
        return [each[:2] for each in found]

    real = [
        answers(
            labelled.pairs().filter(event=event),
            dict(labelled.posts(arguments.data, event).select("id", "text").iter_rows()).get,
            event,
        )
        for event in events
    ]
    rows = [row("real", real)]
    if arguments.events == "open":
        invented = labelled.invented_pairs().head(50 if arguments.quick else 10**6)
        rows.append(
            row(
                "invented", [answers(part, str, part["fold"][0]) for part in invented.partition_by("earlier")]
            )
        )
    show(["pairs", "", "`replaces` precision", "recall", "`same` precision", "recall"], rows)


def calls_table(arguments, events):
    counts = []
    for event in events:
        with ruler.unseen_by(arguments.readers, event):
            calls = tidings.calls(labelled.stream(arguments.data, event)).calls
        labels = ruler.labels_by_id(arguments.data, event)
        listed = {id for call in calls for id in call.sources}
        wanted = labelled.posts(arguments.data, event).filter(flag("C"), ~flag("X"))
        false = [call for call in calls if not any("C" in labels.get(id, [""])[0] for id in call.sources)]
        missed = wanted.filter(~pl.col("id").is_in(listed))["text"]
        if arguments.errors:
            print(
                *(f"{event}, no call: {call.text}\n" for call in false),
                *(f"{event}, missed: {text}\n" for text in missed),
                end="",
            )
        counts.append((len(calls) - len(false), len(calls), wanted.height - len(missed), wanted.height))
    counts = np.array(counts)
    show(
        ["calls for help", "precision", "recall"],
        [["real", ruler.pooled_share(counts[:, :2]), ruler.pooled_share(counts[:, 2:])]],
    )


def articles_table(arguments, events):
    labels, right = pl.read_csv(labelled.LABELS / "article_tolls.csv", infer_schema=False), {}
    stories = {story.id: story.documents for story in open_collection(arguments.data / "timeline17")}
    for name, event, dead in labels.head(2 if arguments.quick else labels.height).iter_rows():
        source = stories.get(event) or sorted(
            (arguments.data / name / "SourceTexts").glob(f"{event}?.english")
        )
        figures = tidings.summarize(source, method="lead", figures=True).figures
        toll = next(
            (f"{each.value:.0f}" for each in figures if (each.name, each.scope) == ("dead", None)), "none"
        )
        right.setdefault(name, []).append(toll in dead.split())
        if arguments.errors and not right[name][-1]:
            print(f"{event}: {dead} dead, not {toll}")
    show(["articles", "tolls right"], [(name, f"{sum(each)} of {len(each)}") for name, each in right.items()])


def agreement_table(arguments, events):
    again = pl.read_csv(labelled.LABELS / "posts_again.csv", infer_schema=False).fill_null("")
    first = pl.concat(
        labelled.posts(arguments.data, event) for event in again["event"].unique(maintain_order=True)
    )
    first = again.select("event", "id").join(first, on=["event", "id"], maintain_order="left")
    news = first.select(PRINTABLE).to_series() & again.select(PRINTABLE).to_series()
    stance = pl.col("label").str.extract("([FUQD])").fill_null("")
    questions = {
        "printable": PRINTABLE,
        "grade": GRADE,
        "another event": flag("X"),
        "call for help": flag("C"),
    }
    of_news = {"kind": pl.col("label").str.slice(1, 1), "stance": stance, "stale": flag("Z")}
    answers = {
        name: [table.select(label).to_series() for table in (first, again)]
        for name, label in questions.items()
    }
    answers |= {
        name: [table.filter(news).select(label).to_series() for table in (first, again)]
        for name, label in of_news.items()
    }
    claims = [
        {
            (id, end): rest
            for id, written in table.select("id", "claims").iter_rows()
            for _, end, *rest in labelled.claims(written)
        }
        for table in (first, again)
    ]
    either, both = sorted(claims[0].keys() | claims[1].keys()), sorted(claims[0].keys() & claims[1].keys())
    for place, (name, keys) in enumerate({"measure": either, "scope": both, "status": both}.items()):
        answers[f"a claim's {name}"] = [
            pl.Series([each.get(key, ["none"])[place] for key in keys]) for each in claims
        ]
    pairs = pl.read_csv(labelled.LABELS / "pairs_again.csv", infer_schema=False).join(
        labelled.pairs(), on=["event", "earlier", "later"]
    )
    answers["a pair's relation"] = pairs["relation"], pairs["relation_right"]
    rows = [
        (name, len(a), f"{(a == b).mean():.0%}", f"{cohen_kappa_score(a, b):.2f}")
        for name, (a, b) in answers.items()
    ]
    show(["labelled twice", "items", "agreement", "Cohen's κ"], rows)


TABLES = {
    "posts": posts_table,
    "pairs": pairs_table,
    "calls": calls_table,
    "articles": articles_table,
    "agreement": agreement_table,
}


def main():
    options = parser(__doc__)
    options.add_argument("--events", choices=["open", "sealed"], default="open")
    options.add_argument("--only", choices=TABLES, action="append")
    options.add_argument("--errors", action="store_true", help="list each error")
    ruler.add_readers(options)
    arguments = options.parse_args()
    events = labelled.events(arguments.data, arguments.events)[: 2 if arguments.quick else None]
    for name in arguments.only or TABLES:
        TABLES[name](arguments, events)
        print()


if __name__ == "__main__":
    main()
