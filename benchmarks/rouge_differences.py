"""How far rouge-score's numbers are from ROUGE-1.5.5's, on SummEval. Needs `pip install rouge-score-rs`."""

import json

import numpy as np
import timing
from rouge_score_rs import RougeScorer

import tidings

METRICS = {"rouge-1": "rouge1", "rouge-2": "rouge2", "rouge-l": "rougeL", "rouge-lsum": "rougeLsum"}


def rows(data, quick):
    articles = list(json.loads((data / "summeval" / "summeval.json").read_bytes()).values())
    pairs = [
        [text.replace(" . ", " .\n") for text in (system["sys_summ"], article["ref_summ"])]
        for article in articles[: 5 if quick else None]
        for system in article["sys_summs"].values()
    ]
    candidates, references = zip(*pairs, strict=True)
    for stem in (False, True):
        theirs = RougeScorer(list(METRICS.values()), use_stemmer=stem).score_batch(references, candidates)
        ours = tidings.score(candidates, references, list(METRICS), stem=stem, tokens="ascii", warn=False)
        for metric, name in METRICS.items():
            found, other = ours[metric].f, np.array([scores[name].fmeasure for scores in theirs])
            differing = np.count_nonzero(np.abs(found - other) > 1e-9)
            yield (
                metric,
                stem,
                f"{found.mean():.4f}",
                f"{other.mean():.4f}",
                f"{differing:,} of {len(pairs):,}",
            )


if __name__ == "__main__":
    options = timing.parser(__doc__).parse_args()
    columns = ["Metric", "Stemmed", "Tidings, mean F", "rouge-score, mean F", "Pairs that differ"]
    timing.show(columns, rows(options.data, options.quick))
