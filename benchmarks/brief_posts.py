"""The tweet paper's ROUGE-2 of the default brief, at each gold's length, beside other methods'.

The shipped reader learned from these events, so give --readers to score them.
"""

import tempfile

import numpy as np
import ruler
from timing import gold_standard, parser, show

import tidings
from tidings.stats.intervals import bootstrap_mean
from tidings.training.train import reference_words, rouge_2


def main():
    options = parser(__doc__)
    ruler.add_readers(options)
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        collection = gold_standard(arguments.data, folder).collection
    events = [event for event in collection if reference_words(event)][: 2 if arguments.quick else None]

    def judge(event, method):
        with ruler.unseen_by(arguments.readers, event.id):
            lines = tidings.summarize(event.documents, reference_words(event), method).lines
        return rouge_2(event, lines)

    methods = {name: [name] for name in ("brief", "brief(fill=true)", "lexrank")}
    methods["random, 10 seeds"] = [f"random(seed={seed})" for seed in range(10)]
    means = {
        name: [np.mean([judge(event, spec) for spec in specs]) for event in events]
        for name, specs in methods.items()
    }
    show(
        ["method", "ROUGE-2 F"],
        [
            (name, "{:.3f} ({:.3f}-{:.3f})".format(*bootstrap_mean(np.array(each))))
            for name, each in means.items()
        ],
    )


if __name__ == "__main__":
    main()
