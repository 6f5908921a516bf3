"""The default brief of articles (MultiLing, Timeline17) and of posts that are no emergency (FairSumm).

On MultiLing each topic is briefed, in every language, with the settings that did best on the other nine.
"""

import warnings
from itertools import product

import numpy as np
from timing import parser, show

import tidings
from tidings.summarizers.methods import METHODS

LANGUAGES = ("Arabic", "Czech", "English", "French", "Greek", "Hebrew", "Hindi")
ENTRANTS = [f"ID{number}" for number in range(1, 9)]
CLASSIC = [name for name in METHODS if name != "brief"]
GRID = [f"brief(early={early},lead={lead})" for early, lead in product((2, 4), (1, 2, 3))]


def multiling(data, words, classic):
    """Each system's ROUGE-2 recall: languages by topics."""
    scores = {}
    for place, language in enumerate(LANGUAGES):
        result = tidings.compare(
            data / "multiling2011",
            [*GRID, *classic],
            protocol="multiling",
            language=language,
            words=words,
            metrics=["rouge-2"],
        )
        for system in [*GRID, *classic, *ENTRANTS]:
            if system in result.systems:
                found = scores.setdefault(system, np.full((len(LANGUAGES), 10), np.nan))
                found[place] = result.values(system, "rouge-2")
    tried = np.array([scores.pop(spec) for spec in GRID])
    best = [np.delete(tried, topic, axis=2).mean(axis=(1, 2)).argmax() for topic in range(10)]
    means = {system: values.mean(axis=1) for system, values in scores.items()}
    rows = {"brief": np.column_stack([tried[spec, :, topic] for topic, spec in enumerate(best)]).mean(axis=1)}
    if words == 250:
        rows["best entrant in each language"] = np.nanmax(
            [means[each] for each in ENTRANTS if each in means], axis=0
        )
    rows |= {name: means[name] for name in sorted(classic, key=lambda name: -means[name].mean())[:3]}
    print(f"\nMultiLing 2011, {words} words, ROUGE-2 recall, with the three best classic methods\n")
    show(
        ["", *LANGUAGES, "mean"],
        ([name, *(f"{x:.3f}" for x in (*row, row.mean()))] for name, row in rows.items()),
    )


def beside_classic(title, folder, classic, **settings):
    metrics = ["rouge-1", "rouge-2"]
    result = tidings.compare(folder, ["brief", *classic], metrics=metrics, stem=True, **settings)
    ranked = sorted(classic, key=lambda name: -result[name]["rouge-2"].mean)
    print(f"\n{title}, stemmed F, with the three best classic methods\n")
    rows = (
        [name, *(f"{result[name][metric].mean:.3f}" for metric in metrics)] for name in ["brief", *ranked[:3]]
    )
    show(["", "ROUGE-1", "ROUGE-2"], rows)


def main():
    options = parser(__doc__).parse_args()
    warnings.simplefilter("ignore", tidings.TidingsWarning)
    classic = ["coverage", "lexrank", "lead"] if options.quick else CLASSIC
    for words in (250, 100):
        multiling(options.data, words, classic)
    beside_classic(
        "Timeline17, 250 words for each whole collection", options.data / "timeline17", classic, words=250
    )
    beside_classic(
        "FairSumm, at the references' length", options.data / "fairsumm", classic, protocol="posts"
    )


if __name__ == "__main__":
    main()
