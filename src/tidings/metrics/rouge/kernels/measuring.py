"""One measure of one candidate against one reference."""

import numpy as np

from tidings.metrics.rouge import protocol
from tidings.metrics.rouge.kernels.machine import at, kernel, view
from tidings.metrics.rouge.kernels.ngrams import forget, ngrams, skip_bigrams, tally
from tidings.metrics.rouge.kernels.subsequences import lcs_length, mark_union
from tidings.metrics.rouge.kernels.weighted import mark_weighted
from tidings.metrics.rouge.kernels.workspace import Text, Workspace


@kernel
def _union_hits(
    candidate: Text,
    reference: Text,
    our_lines: Text,
    their_lines: Text,
    weighted: bool,
    weight: float,
    space: Workspace,
) -> tuple[float, float]:
    """Summary-level hits (negative without memory), and the reference's size.

    A marked token is a hit while both whole texts have one of it left. With a weight, a run of hits in the
    reference counts as one; a clipped token neither lengthens nor closes it, as in ROUGE-1.5.5.
    """
    ours_left, theirs_left = space.counts, view(space.table, np.int32)
    forget(their_lines.tokens, their_lines.size, theirs_left)
    tally(candidate.tokens, candidate.size, ours_left)
    forget(reference.tokens, reference.size, theirs_left)
    tally(reference.tokens, reference.size, theirs_left)
    hits = total = 0.0
    for line in range(their_lines.line_count):
        tokens = at(their_lines.tokens, their_lines.lines[line])
        size = their_lines.lines[line + 1] - their_lines.lines[line]
        if weighted:
            marked = mark_weighted(our_lines, tokens, size, weight, space)
        else:
            marked = mark_union(our_lines, tokens, size, space)
        if not marked:
            return -1.0, 0.0
        run = 0.0
        for position in range(size):
            token = tokens[position]
            hit = (space.marks[position] != 0) & (ours_left[token] > 0) & (theirs_left[token] > 0)
            ours_left[token] -= hit
            theirs_left[token] -= hit
            run += hit
            if weighted and hit and (position + 1 == size or not space.marks[position + 1]):
                hits, run = hits + run**weight, 0.0
        hits += 0.0 if weighted else run
        total += float(size) ** weight if weighted else float(size)
    forget(candidate.tokens, candidate.size, ours_left)
    return hits, total


@kernel
def measure(
    kind: int,
    argument: float,
    candidate: Text,
    reference: Text,
    our_lines: Text,
    their_lines: Text,
    space: Workspace,
) -> tuple[float, float, float]:
    """The hits, the candidate's size and the reference's. ROUGE-W's sizes are still to be weighted.

    Lsum and W align `our_lines` with `their_lines`: the same two texts, except under the script's byte limit.
    """
    if kind >= protocol.UNION_LCS:
        weighted = kind == protocol.WEIGHTED_LCS
        worth, total = _union_hits(candidate, reference, our_lines, their_lines, weighted, argument, space)
        return worth, float(candidate.size), total
    if kind == protocol.LCS:
        hits, ours, theirs = lcs_length(candidate, reference, space), candidate.size, reference.size
    elif kind == protocol.NGRAMS:
        hits, ours, theirs = ngrams(candidate, reference, int(argument), space)
    else:
        with_words = kind == protocol.SKIP_BIGRAMS_AND_WORDS
        hits, ours, theirs = skip_bigrams(candidate, reference, int(argument), with_words, space)
    return float(hits), float(ours), float(theirs)
