"""The tweet paper's ROUGE-2 of the default brief, at each gold's length, beside other methods'.

The shipped reader learned from these events, so give --readers to score them.
"""

import tempfile

import numpy as np
import ruler
from timing import gold_standard, parser, show

import tidings
from tidings.stats.intervals import bootstrap_mean
from tidings.training.examples import Examples
from tidings.training.validation import measure, reference_budget


def main():
    options = parser(__doc__)
    ruler.add_readers(options)
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        examples = [Examples.of(event) for event in gold_standard(arguments.data, folder).collection]
    examples = [each for each in examples if reference_budget(each)][: 2 if arguments.quick else None]

    def rouge_2(example, method):
        with ruler.unseen_by(arguments.readers, example.event.id):
            lines = tidings.summarize(example.event.documents, reference_budget(example), method).lines
        return measure(example, lines, lines).rouge_2

    methods = {name: [name] for name in ("brief", "brief(fill=true)", "lexrank")}
    methods["random, 10 seeds"] = [f"random(seed={seed})" for seed in range(10)]
    means = {
        name: [np.mean([rouge_2(each, spec) for spec in specs]) for each in examples]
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
