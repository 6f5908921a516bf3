"""What shortlisting costs: large TREC-IS events, spliced to 100,000 posts, with it and without it."""

import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from timing import gold_standard, parser, show, spliced

import tidings
from tidings.stats.intervals import bootstrap_mean
from tidings.summarizers.default.model import shipped
from tidings.training.examples import Examples
from tidings.training.fitting import deal, fit
from tidings.training.validation import bare, reference_budget, references


def rouge_2(example, posts, model):
    brief = tidings.summarize(posts, reference_budget(example), f"brief(model={model})")
    summary = bare([line.text for line in brief.lines])
    return tidings.score([summary], [references(example)], ["rouge-2"], stem=True)["rouge-2"].f[0]


def scores(examples, count, model):
    folds = deal(examples)
    for fold in set(folds):
        fit([examples[at] for at in np.flatnonzero(folds != fold)], shipped().lexicon).save(model)
        for example in (examples[at] for at in np.flatnonzero(folds == fold)):
            if len(example.units) > 1500:
                posts = spliced(example.event.documents.table, count)
                with (
                    patch("tidings.summarizers.gathering.MANY", count),
                    patch("tidings.summarizers.default.posts.POOL", count),
                ):
                    whole = rouge_2(example, posts, model)
                yield whole, rouge_2(example, posts, model)


def main():
    options = parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        examples = [Examples.of(event) for event in gold_standard(options.data, folder).collection]
        examples, count = (examples[:5], 5000) if options.quick else (examples, 100_000)
        whole, listed = np.array(list(scores(examples, count, Path(folder, "model.npz")))).T
    rows = {"Every post goes through every step": whole, "Shortlisted": listed, "Difference": listed - whole}
    cells = ([name, "{:.3f} ({:.3f} to {:.3f})".format(*bootstrap_mean(row))] for name, row in rows.items())
    show([f"{len(whole)} events, each unseen by its model", "ROUGE-2"], cells)


if __name__ == "__main__":
    main()
