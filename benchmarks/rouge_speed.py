"""ROUGE's speed against rouge-score-rs, rouge-score and the Perl script.

Needs `pip install rouge-score rouge-score-rs`; and, for the Perl row, TIDINGS_ROUGE_HOME (.ci/install-rouge).
"""

import json
import os
import random
import sys
import tempfile
import warnings
from pathlib import Path

import timing

import tidings
from tidings import rouge_score as drop_in

OURS, THEIRS = ["rouge-1", "rouge-2", "rouge-l"], ["rouge1", "rouge2", "rougeL"]


def news_words(data):
    """Timeline17's articles as one run of words. A sentence's last word carries its line break."""
    files = sorted((data / "timeline17").glob("*/articles.json"))
    text = " ".join(article["text"] for file in files for article in json.loads(file.read_bytes()))
    return [word + "\n" if word == "." else word + " " for word in text.split()]


def tweet_words(data):
    return [f"{word} " for text in timing.real_posts(data, 30_000)["text"] for word in text.split()]


def pairs(words, count, size):
    """Passages from all over the text. A reference is what comes just after its candidate."""
    starts = random.Random(0).sample(range(len(words) - 2 * size), count)
    return [["".join(words[start + skip : start + skip + size]) for start in starts] for skip in (0, size)]


def batch(texts, stem=False, lsum=False):
    from rouge_score_rs import RougeScorer

    candidates, references = texts
    scorer = RougeScorer([*THEIRS[:2], "rougeLsum"] if lsum else THEIRS, use_stemmer=stem)
    metrics = [*OURS[:2], "rouge-lsum"] if lsum else OURS
    theirs = timing.seconds(lambda: scorer.score_batch(references, candidates), 7)
    return theirs, timing.seconds(lambda: tidings.score(candidates, references, metrics, stem=stem), 7)


def one_by_one(texts, scorer_type):
    scorer, listed = scorer_type(THEIRS), list(zip(*texts, strict=True))
    theirs = timing.seconds(
        lambda: [scorer.score(right, ours)["rouge2"].fmeasure for ours, right in listed], 5
    )
    return theirs, timing.seconds(lambda: [tidings.score(*pair, OURS)["rouge-2"].f for pair in listed], 5)


def as_rouge_score(texts, scorer_type, stem):
    """The same loop with one import changed, and the batch call."""
    types, listed = [*THEIRS, "rougeLsum"], list(zip(*texts, strict=True))

    def loop(scorer):
        return timing.seconds(lambda: [scorer.score(right, ours) for ours, right in listed])

    theirs, stemmed = loop(scorer_type(types, stem)), ", stemmed" * stem
    yield (
        f"`RougeScorer`, 4 types{stemmed}",
        "rouge-score",
        theirs,
        loop(drop_in.rouge_scorer.RougeScorer(types, stem)),
    )
    yield (
        f"`compute`{stemmed}",
        "rouge-score",
        theirs,
        timing.seconds(lambda: drop_in.compute(*texts, use_stemmer=stem)),
    )


def against_perl(texts, folder, home):
    lines = []
    for row, pair in enumerate(zip(*texts, strict=True)):
        paths = [folder / f"{row}.{side}" for side in ("candidate", "reference")]
        for path, text in zip(paths, pair, strict=True):
            path.write_text(text, encoding="utf-8")
        lines.append(f"{paths[0]} {paths[1]}\n")
    (folder / "list").write_text("".join(lines))
    flags = ["-e", home / "data", "-n", 2, "-2", 4, "-u", "-z", "SPL", folder / "list"]
    theirs = timing.process("perl", home / "ROUGE-1.5.5.pl", *flags, repeats=1)[0]
    return theirs, timing.process(timing.TIDINGS, "rouge155", *flags)[0]


def start_up(folder):
    (folder / "pair").write_text("The bridge is shut.\n")
    theirs = timing.process(sys.executable, "-c", "import polars", repeats=7)[0]
    return theirs, timing.process(timing.TIDINGS, "score", folder / "pair", folder / "pair", repeats=7)[0]


def rows(data, quick, folder):
    import rouge_score.rouge_scorer
    import rouge_score_rs

    many, few, looped = (200, 2, 20) if quick else (20_000, 200, 1000)
    news = news_words(data)
    short, long, single = pairs(news, many, 70), pairs(news, few, 1000), pairs(news, looped, 70)
    tidings.score("compile", "compile", [*OURS, "rouge-lsum", "rouge-su4"], stem=True)
    yield f"1, 2, L; {many:,} pairs of 70 words", "rouge-score-rs", *batch(short)
    yield "The same, stemmed", "rouge-score-rs", *batch(short, stem=True)
    yield "The same, of tweets, unstemmed", "rouge-score-rs", *batch(pairs(tweet_words(data), many, 70))
    yield f"1, 2, Lsum; {few} pairs of 1,000 words", "rouge-score-rs", *batch(long, lsum=True)
    for name, peer in (("rouge-score-rs", rouge_score_rs), ("rouge-score", rouge_score.rouge_scorer)):
        yield f"{looped:,} calls of one pair", name, *one_by_one(single, peer.RougeScorer)
    for stem in (False, True):
        yield from as_rouge_score(single, rouge_score.rouge_scorer.RougeScorer, stem)
    yield "`score` on one pair, whole process", "`import polars`", *start_up(folder)
    if home := os.environ.get("TIDINGS_ROUGE_HOME"):
        yield (
            f"`rouge155`, {few} long pairs with SU4",
            "Perl, one run",
            *against_perl(long, folder, Path(home)),
        )


if __name__ == "__main__":
    options = timing.parser(__doc__).parse_args()
    warnings.simplefilter("ignore", tidings.TidingsWarning)
    with tempfile.TemporaryDirectory() as scratch:
        measured = rows(options.data, options.quick, Path(scratch))
        timing.show(
            ["Work", "Peer", "Peer, s", "Tidings, s", "Times as fast"],
            ((*row, row[2] / row[3]) for row in measured),
        )
