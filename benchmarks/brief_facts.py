"""Briefs and their figures against the model-made labels: key facts, printable lines, and figures right.

Needs the semantic extra. The shipped reader learned from the open events, so give --readers to score them.
"""

from collections import Counter

import labelled
import ruler
from streams import first_thirds
from timing import parser, show

import tidings


def lines_table(arguments, events):
    def row(method):
        judged = []
        for event in events:
            with ruler.unseen_by(arguments.readers, event):
                brief = tidings.summarize(labelled.stream(arguments.data, event), arguments.words, method)
            shares, errors = ruler.judge_lines(arguments.data, event, brief.lines)
            judged.append(shares | {"words": brief.words})
            if arguments.errors:
                print(*(f"{event}, {method}: {error}" for error in errors), sep="\n")
        columns[1:] = judged[0]
        words = sum(each.pop("words") for each in judged) / len(judged)
        return [
            method,
            *(ruler.mean_share(each[name] for each in judged) for name in judged[0]),
            round(words),
        ]

    columns = ["method"]
    rows = [row(method) for method in arguments.method or ["brief", "random", "lexrank", "ilp"]]
    show(columns, rows)


def figures_table(arguments, events):
    counts = {event: Counter() for event in events}
    for event in events:
        for thirds in (1, 2, 3):
            with ruler.unseen_by(arguments.readers, event):
                brief = tidings.summarize(
                    first_thirds(labelled.stream(arguments.data, event), thirds), method="lead", figures=True
                )
                verdicts = list(ruler.judge_figures(event, thirds, brief.figures))
            for measure, verdict, error in verdicts:
                groups = "all", "at the end" if thirds == 3 else "at earlier cuts", measure
                counts[event].update((group, verdict) for group in groups)
                if arguments.errors and error:
                    print(f"{event} at {thirds}/3, {measure} {verdict}: {error}")

    def row(group):
        right, wrong, missed = (
            [each[group, verdict] for each in counts.values()] for verdict in ("right", "wrong", "missed")
        )
        return [
            group,
            sum(right),
            ruler.pooled_share([(w, r + w) for r, w in zip(right, wrong, strict=True)]),
            ruler.pooled_share([(m, r + m) for r, m in zip(right, missed, strict=True)]),
        ]

    groups = ["all", "at the end", "at earlier cuts", *labelled.MEASURES.values()]
    show(["figures", "right", "wrong, of those shown", "missed, of those right or missed"], map(row, groups))


def main():
    options = parser(__doc__)
    options.add_argument("--events", choices=["open", "crisisfacts", "sealed"], default="open")
    options.add_argument(
        "--method", action="append", metavar="SPEC", help="repeatable; by default four methods"
    )
    options.add_argument("--words", type=int, default=250)
    options.add_argument("--only", choices=["lines", "figures"])
    options.add_argument("--errors", action="store_true", help="list each error")
    ruler.add_readers(options)
    arguments = options.parse_args()
    events = labelled.events(arguments.data, arguments.events)[: 2 if arguments.quick else None]
    if arguments.only != "figures" and arguments.events != "crisisfacts":
        lines_table(arguments, events)
        print()
    if arguments.only != "lines":
        figures_table(arguments, events)


if __name__ == "__main__":
    main()
