"""`tidings.rouge155`."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import repeat

import numpy as np

from tidings.metrics.rouge.counts import Variant, count
from tidings.metrics.rouge.pitfalls import dropped_letters
from tidings.metrics.script import arithmetic
from tidings.metrics.script.files import PeerFiles, read_elements, read_list, read_sentences, read_xml
from tidings.metrics.script.flags import USAGE, Flags, parse_flags
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts, warn
from tidings.stats import Floats

_RULE_WIDTH = 45


def _read(items: list[PeerFiles], read: Callable[[str, str], str]) -> Texts:
    read = cache(read)
    peers = [read(item.peer, item.format) for item in items]
    models = [[read(model, item.format) for model in item.models] for item in items]
    return Texts(peers, models, names=[item.peer for item in items])


def _counts(items: list[PeerFiles], flags: Flags, variants: list[Variant]) -> Floats:
    """The counts of each peer and model, by variant. Without variants, those of Basic Elements."""
    if variants:
        read = partial(read_sentences, settings=flags.settings)
        aligned = _read(items, partial(read, to_align=True)) if flags.settings.bytes else None
        counts = count(texts := _read(items, read), variants, flags.settings, aligned)
        if dropped := dropped_letters(texts):
            warn(f"ROUGE-1.5.5 reads only ASCII, so this {dropped}. `tidings score` keeps them.")
    else:
        texts = _read(items, partial(read_elements, mode=flags.element_mode, stem=flags.settings.stem))
        counts = count(texts, [Variant("n", 1)], ScoreSettings(tokens="whitespace"))
    paths = np.array([(item.peer, model) for item in items for model in item.models])
    if empty := list(dict.fromkeys(paths[counts.words == 0])):
        more = f" and {len(empty) - 1:,} more" if len(empty) > 1 else ""
        warn(f"There is nothing to match in {empty[0]}{more}. Check the format, and -s or -3.")
    return counts.units


def _totals(items: list[PeerFiles], flags: Flags) -> Floats:
    """By item and variant: the models' size, the peer's size and the hits."""
    variants, best = list(flags.variants.values()), flags.settings.combine == "best"
    if not items:
        return np.empty((0, len(variants), 3))
    of_words = [variant for variant in variants if variant.kind != "be"]
    parts = [_counts(items, flags, of_words)] if of_words else []
    parts += [_counts(items, flags, [])] if of_words != variants else []
    by_item = np.split(np.concatenate(parts), np.cumsum([len(item.models) for item in items])[:-1], axis=1)
    return np.array([list(map(arithmetic.totals, item.tolist(), variants, repeat(best))) for item in by_item])


def _by_number(key: str) -> tuple[str, int, str]:
    number = re.match(r"[0-9]{1,18}", key)
    return ("0", int(number[0]), key) if number else (key, 0, key)


def _report(system: str, keys: list[str], items: Floats, flags: Flags) -> Iterator[str]:
    """One system's lines, from the totals of each of its `evaluation.system` keys."""
    alpha = flags.settings.alpha
    if flags.averaging == 0:
        for column, variant in enumerate(flags.variants.values()):
            for row, total in enumerate(items[:, column].tolist()):
                items[row, column] = arithmetic.rounded_scores(total, variant, alpha)
    if flags.averaging < 2:
        sums = arithmetic.resampled_sums(items, flags.resamples)
        means = arithmetic.pooled_scores(sums, alpha) if flags.averaging else sums / max(len(keys), 1)
    for column, name in enumerate(flags.variants):
        label = f"{system} ROUGE-{name}"
        yield "-" * _RULE_WIDTH
        if flags.averaging == 2:
            models, peers, hits = map(int, items[:, column].cumsum(axis=0)[-1] if keys else (0, 0, 0))
            yield f"{label} M_count: {models} P_count: {peers} H_count: {hits}"
        for part, letter in enumerate("RPF" if flags.averaging < 2 else ""):
            mean, low, high = arithmetic.average_and_interval(means[:, column, part], flags.confidence)
            interval = f"{flags.confidence_as_typed}%-conf.int. {low:7.5f} - {high:7.5f}"
            yield f"{label} Average_{letter}: {mean:7.5f} ({interval})"
        if flags.detailed:
            yield "." * _RULE_WIDTH
            style, by_key = ".15g" if flags.averaging else "7.5f", dict(zip(keys, items, strict=True))
            for key in sorted(keys, key=_by_number):
                recall, precision, f = by_key[key][column]
                yield f"{label} Eval {key} R:{recall:{style}} P:{precision:{style}} F:{f:{style}}"


def rouge155(arguments: str | Sequence[str | os.PathLike[str]]) -> str:
    """What ROUGE-1.5.5 prints for these arguments, byte for byte: `rouge155("-n 2 -m -a config.xml")`."""
    flags = parse_flags(shlex.split(arguments) if isinstance(arguments, str) else list(map(str, arguments)))
    if flags is None:
        return USAGE
    if flags.list_format is None:
        evaluations = read_xml(flags.config)
    else:
        evaluations = read_list(flags.config, flags.list_format, flags.system or "")
    if not evaluations:
        warn(f"{flags.config} names no evaluations.")
    if not flags.variants:
        warn("These flags ask for no measure. Add -n 2, or leave out -x.")
        return ""
    lines: list[str] = []
    every = sorted({system for by_system in evaluations.values() for system in by_system})
    for system in every if flags.system is None else [flags.system]:
        if absent := [name for name, by_system in evaluations.items() if system not in by_system]:
            warn(f"System {system} has no file in {len(absent):,} evaluations, such as {absent[0]}: skipped.")
        items = {f"{name}.{system}": each[system] for name, each in evaluations.items() if system in each}
        keys = sorted(items)  # the script resamples in this order
        lines += _report(system, keys, _totals([items[key] for key in keys], flags), flags)
    return "".join(f"{line}\n" for line in lines)
