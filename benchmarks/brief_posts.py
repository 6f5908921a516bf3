"""The default brief of TREC-IS events that its model has not seen. Needs the train and semantic extras.

In each fold, the settings are those that did best on the other folds, each of which is briefed by a model
that has seen neither it nor the fold under test.
"""

import re
import tempfile
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from timing import gold_standard, parser, show

from tidings.stats.intervals import bootstrap_mean
from tidings.summarizers.default.model import shipped
from tidings.summarizers.pipeline import select
from tidings.summarizers.task import Task
from tidings.text.embeddings import embed
from tidings.training.examples import Examples
from tidings.training.fitting import deal, fit
from tidings.training.trainer import DEFAULTS
from tidings.training.validation import ENOUGH_URGENT, WORDS, columns, measure, reference_budget, try_model

GRID = [
    DEFAULTS | {"urgency": urgency, "relevance": relevance, "paraphrase": paraphrase}
    for urgency, relevance, paraphrase in product((0.1, 0.3), (0.6, 0.9), (0.49, 0.52))
]
REPEAT = 0.75
SHORT_GOLD = 50  # words; a gold of one post is hit or missed
KINDS = {
    "shootings and bombings": "shooting|bombing|attack|explosion",
    "floods": "flood",
    "earthquakes": "earthquake",
    "fires": "fire",
    "storms": "typhoon|hurricane|cyclone|tornado",
}
embedded = {}


def repeats(lines):
    new = [line for line in lines if line not in embedded]
    embedded.update(zip(new, embed(new), strict=True))
    vectors = np.array([embedded[line] for line in lines])
    return float((np.tril(vectors @ vectors.T, -1).max(axis=1) >= REPEAT).mean())


def figures(measures):
    rich = [each for each in measures if each.urgent_posts >= ENOUGH_URGENT]
    return columns(measures) | {"repeats": [repeats(each.lines) for each in rich]}


def merit(measures):
    """ROUGE-2, less what is lacking in the other three, each with a margin."""
    rouge, urgent, irrelevant, repeated = map(np.mean, figures(measures).values())
    return rouge - max(0.35 - urgent, 0) - max(irrelevant - 0.06, 0) - max(repeated - 0.09, 0)


def row(name, runs, chance):
    """The mean over runs for each event, then over events with its interval."""
    by_run = [figures(measures) for measures in runs]
    means = {key: bootstrap_mean(np.mean([run[key] for run in by_run], axis=0)) for key in by_run[0]}
    rouge = means.pop("rouge-2")
    base = np.mean([chance[each.event] for each in runs[0] if each.rouge_2 is not None])
    shares = (f"{mean:.1%} ({low:.0%}-{high:.0%})" for mean, low, high in means.values())
    return name, "{:.3f} ({:.3f}-{:.3f})".format(*rouge), f"{rouge.mean / base:.2f}", *shares


def classic(example, method):
    def chosen(words):
        return [pick.unit for pick in select(Task(example.units, words), method).picks] if words else []

    return measure(example, chosen(reference_budget(example)), chosen(WORDS))


def main():
    options = parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        examples = [Examples.of(event) for event in gold_standard(options.data, folder).collection]
    grid, seeds = (GRID[:1], 2) if options.quick else (GRID, 50)
    if options.quick:
        examples = [each for each in examples if len(each.rows) < 750]
    folds = dict(zip(examples, deal(examples).tolist(), strict=True))

    @cache
    def model(without):
        return fit([each for each in examples if each not in without], shipped().lexicon)

    @cache
    def settings(test):
        trials = []
        for fold in sorted(set(folds.values())):
            inner = [each for each in examples if folds[each] == fold and each not in test]
            trials += [try_model(each, model(test.union(inner)), grid) for each in inner]
        chosen.append(grid[max(range(len(grid)), key=lambda at: merit([trial[at] for trial in trials]))])
        return chosen[-1]

    def held_out(test, strangers=0):
        """Brief these events with a model and settings that owe nothing to them."""
        unseen = frozenset(test)
        streams = (each.with_strangers(test, strangers, seed=100) for each in test)
        return [try_model(each, model(unseen), [settings(unseen)])[0] for each in streams]

    def named(pattern):
        return [each for each in examples if re.search(pattern, each.event.id, re.IGNORECASE)]

    def rows():
        draws = [[classic(each, f"random(seed={seed})") for each in examples] for seed in range(seeds)]
        scored = [each for each in zip(*draws, strict=True) if each[0].rouge_2 is not None]
        chance = {runs[0].event: np.mean([run.rouge_2 for run in runs]) for runs in scored}
        yield row(f"random, {seeds} seeds", draws, chance)
        yield row("lexrank", [[classic(each, "lexrank") for each in examples]], chance)
        tests = [[each for each in examples if folds[each] == fold] for fold in sorted(set(folds.values()))]
        validated = [m for test in tests for m in held_out(test)]
        yield row("brief, cross-validated by event", [validated], chance)
        short = {each.event.id for each in examples if 0 < reference_budget(each) < SHORT_GOLD}
        kept = [replace(m, rouge_2=None) if m.event in short else m for m in validated]
        yield row(f"- without the {len(short)} golds under {SHORT_GOLD} words", [kept], chance)
        noisy = [m for test in tests for m in held_out(test, strangers=0.5)]
        yield row("- with a third of the posts from other unseen events", [noisy], chance)
        by_kind = {kind: held_out(named(pattern)) for kind, pattern in KINDS.items()}
        yield row("brief, its kind of event left out", [[m for ms in by_kind.values() for m in ms]], chance)
        yield from (row(f"- {kind}", [measures], chance) for kind, measures in by_kind.items())
        yield row("brief, trained before 2019, on 2019", [held_out(named("2019"))], chance)

    chosen = []
    show(["", "ROUGE-2", "x random", "urgent", "irrelevant", "repeats"], rows())
    print("\nSettings chosen (urgency, relevance, paraphrase):")
    print(*((each["urgency"], each["relevance"], each["paraphrase"]) for each in chosen))


if __name__ == "__main__":
    main()
