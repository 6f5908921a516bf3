"""`tidings.rouge155`."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from tidings.metrics.rouge.counts import Plan, Variant, count, describe_dropped
from tidings.metrics.script import arithmetic
from tidings.metrics.script.arithmetic import Triple
from tidings.metrics.script.configuration import Evaluation, read_list, read_xml
from tidings.metrics.script.elements import read_elements
from tidings.metrics.script.flags import USAGE, Flags, parse_flags
from tidings.metrics.script.summaries import as_texts, read_sentences
from tidings.metrics.texts import warn
from tidings.metrics.values import Floats

_RULE_WIDTH = 45


def _count_files(pairs: list[tuple[str, str, str]], flags: Flags, measures: list[Variant] | None) -> Floats:
    """The counts of each (format, peer, model), by measure. Without measures, those of Basic Elements."""

    @cache
    def texts(path: str, format: str) -> list[str]:
        if measures is None:
            return [read_elements(path, format, flags.element_mode, flags.stem)]
        return as_texts(read_sentences(path, format), flags.words, flags.bytes)

    plan = (
        Plan(measures, "ascii", flags.stem, flags.stopwords)
        if measures
        else Plan([Variant("n", 1)], "whitespace")
    )
    peers, models = ([texts(pair[side], pair[0]) for pair in pairs] for side in (1, 2))
    ours, theirs = [views[0] for views in peers], [views[0] for views in models]
    aligned = ([views[-1] for views in peers], [views[-1] for views in models]) if flags.bytes else None
    counts = count(ours, theirs, None, plan, lambda row: " and ".join(pairs[row][1:]), aligned)
    if counts.dropped.any():
        dropped = describe_dropped(counts, None, ours + theirs)
        warn(f"ROUGE-1.5.5 reads only ASCII, so this {dropped}. `tidings score` keeps them.")
    for side, words in enumerate(counts.words.T, 1):
        if empty := list(dict.fromkeys(pairs[pair][side] for pair in np.flatnonzero(words == 0))):
            more = f" and {len(empty) - 1:,} more" * (len(empty) > 1)
            warn(f"There is nothing to match in {empty[0]}{more}. Check the format, and -s or -3.")
    return counts.measures


def _totals(items: list[tuple[Evaluation, str]], flags: Flags) -> list[list[Triple]]:
    """For each (evaluation, system), each measure's totals over the models."""
    pairs = [
        (evaluation.format, evaluation.peers[system], model)
        for evaluation, system in items
        for model in evaluation.models
    ]
    if not pairs:
        return []
    measures = [measure for _, measure in flags.measures]
    of_words = [measure for measure in measures if measure.kind != "be"]
    parts = [_count_files(pairs, flags, of_words)] if of_words else []
    parts += [_count_files(pairs, flags, None)] if of_words != measures else []
    by_measure = list(zip(measures, np.concatenate(parts).tolist(), strict=True))
    return [
        [arithmetic.totals(counts[first:end], measure, flags.best) for measure, counts in by_measure]
        for first, end in pairwise([0, *accumulate(len(evaluation.models) for evaluation, _ in items)])
    ]


def _by_number(key: str) -> tuple[str, int, str]:
    number = re.match(r"[0-9]{1,18}", key)
    return ("0", int(number[0]), key) if number else (key, 0, key)


def _report(system: str, totals: dict[str, list[Triple]], flags: Flags) -> Iterator[str]:
    """One system's lines, from the totals of each of its `evaluation.system` keys."""
    keys = sorted(totals)
    shown = totals
    if flags.averaging == 0:
        shown = {
            key: [
                arithmetic.rounded_scores(total, measure, flags.alpha)
                for total, (_, measure) in zip(totals[key], flags.measures, strict=True)
            ]
            for key in keys
        }
    items = np.array([shown[key] for key in keys]).reshape(len(keys), len(flags.measures), 3)
    if flags.averaging < 2:
        sums = arithmetic.resampled_sums(items, flags.resamples)
        means = arithmetic.pooled_scores(sums, flags.alpha) if flags.averaging else sums / max(len(keys), 1)
    for place, (name, _) in enumerate(flags.measures):
        label = f"{system} ROUGE-{name}"
        yield "-" * _RULE_WIDTH
        if flags.averaging == 2:
            models, peers, hits = map(int, items[:, place].cumsum(axis=0)[-1] if keys else (0, 0, 0))
            yield f"{label} M_count: {models} P_count: {peers} H_count: {hits}"
        for part, letter in enumerate("RPF" if flags.averaging < 2 else ""):
            mean, low, high = arithmetic.average_and_interval(means[:, place, part], float(flags.confidence))
            interval = f"{flags.confidence}%-conf.int. {low:7.5f} - {high:7.5f}"
            yield f"{label} Average_{letter}: {mean:7.5f} ({interval})"
        if flags.detailed:
            yield "." * _RULE_WIDTH
            style = ".15g" if flags.averaging else "7.5f"
            for key in sorted(keys, key=_by_number):
                recall, precision, f = shown[key][place]
                yield f"{label} Eval {key} R:{recall:{style}} P:{precision:{style}} F:{f:{style}}"


def rouge155(arguments: str | Sequence[str | os.PathLike[str]]) -> str:
    """What ROUGE-1.5.5 prints for these arguments, byte for byte: `rouge155("-n 2 -m -a config.xml")`."""
    flags = parse_flags(shlex.split(arguments) if isinstance(arguments, str) else list(map(str, arguments)))
    if flags is None:
        return USAGE
    if flags.verbose:
        warn("-v is ignored: only the scores are printed.")
    if flags.list_format is None:
        evaluations = read_xml(flags.config)
    else:
        evaluations = read_list(flags.config, flags.list_format, flags.system or "")
    if not evaluations:
        warn(f"{flags.config} names no evaluations.")
    if not flags.measures:
        warn("These flags ask for no measure. Add -n 2, or leave out -x.")
        return ""
    every = sorted({system for evaluation in evaluations.values() for system in evaluation.peers})
    systems = every if flags.system is None else [flags.system]
    places = [
        (name, system) for system in systems for name in evaluations if system in evaluations[name].peers
    ]
    totals: dict[str, dict[str, list[Triple]]] = {system: {} for system in systems}
    found = _totals([(evaluations[name], system) for name, system in places], flags)
    for (name, system), measured in zip(places, found, strict=True):
        totals[system][f"{name}.{system}"] = measured
    for system in systems:
        if absent := [name for name in evaluations if system not in evaluations[name].peers]:
            warn(f"System {system} has no file in {len(absent):,} evaluations, such as {absent[0]}: skipped.")
    return "".join(f"{line}\n" for system in systems for line in _report(system, totals[system], flags))
