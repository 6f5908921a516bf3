"""Lines that cover the bigrams which many sources share (Gillick and Favre, 2009), in any language.

A bigram is worth the votes of the articles or authors that use it. A brief is worth the sum over its bigrams,
each at the quality of the best line that holds it. Greedy choice and then swaps come close to the best sum.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from tidings.summarizers.default.articles import FAULTY, weigh_sentences
from tidings.text.index import Floats, Index, Integers, Mask
from tidings.text.units import Units

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SAMPLE = 10_000  # the most units that are read; more would not change which bigrams are common
_POOL = 3000  # the candidates that are tried first
_AGREEMENT = 1.25  # worth grows faster than votes
_ALONE = 0.05  # the worth of a bigram that one source uses in passing
_STOP_WORDS = 0.5  # the share of its worth that a bigram such as "out of" keeps
_SAID = 0.1  # the share of its worth that a bigram keeps once the user has had it
_REPEAT = 0.6  # two texts say the same if they share this much of the shorter one's words
_WELL_FILLED = 0.8  # past this share of the budget, a poor line is not added merely because it fits
_POOR = 0.5  # a quality
_MOST_SWAPPED = 20  # lines; a longer brief gains next to nothing by swaps
_SHORT_POST = 8  # words
_MOSTLY_TAGS = 0.35
# A template is one wording with so many sets of figures, or of names. A shared headline has fewer.
_TEMPLATE_FIGURES, _TEMPLATE_NAMES = 5, 25
_PART_OF_MORE = r"^@|(?:…|\.\.\.)$"  # a reply, or a teaser
_FIGURE = r"\d+(?:[.,:]\d+)*"


def cover(
    units: Units,
    rows: Integers,
    preferences: Floats,
    words: int,
    settings: Mapping[str, Any],
    said: pl.Series | None = None,
) -> list[tuple[int, str]]:
    """Units within `words`, the best first, each with the reason for it.

    `rows` are rising unit numbers: all sentences of articles, or all posts. `preferences` has a factor for
    each, and 0 bars it. `said` holds tidied texts that the user has had, the latest last.
    """
    if not (preferences > 0).any():
        return []
    if len(rows) > _SAMPLE:
        kept = _sample(preferences**2 / (1 + units.table["position"].to_numpy()[rows]))
        rows, preferences = rows[kept], preferences[kept]
    texts, costs, count = units.table["text"][rows], units.words[rows], len(rows)
    texts = texts if said is None else pl.concat([texts, said.tail(_SAMPLE)])
    index = Index.build(texts)
    are_posts = units.table["kind"][int(rows[0])] == "post"
    votes, quality = (
        _weigh_posts(units, rows)
        if are_posts
        else weigh_sentences(units, rows, index.take(np.arange(count)), settings)
    )
    # What is preferred also votes more, or the answer to a query would lose to the main story.
    sway = np.where(preferences > 0, preferences / preferences[preferences > 0].mean(), 1)
    votes = votes.with_columns(pl.col("weight") * sway[votes["row"].to_numpy()])
    counts, pairs = index.bigrams()
    bigrams, stems = counts.sign(), index.counts.sign()
    support, sources = _tally(votes, bigrams)
    worth = np.maximum(support - 1, _ALONE * np.maximum(support, _ALONE)) ** _AGREEMENT
    worth[index.is_stop[pairs].all(axis=1)] *= _STOP_WORDS
    worth[bigrams[count:].indices] *= _SAID

    factors = quality * preferences * (costs <= words) * _centrality(votes, stems[:count])
    density = bigrams[:count] @ worth * factors / costs
    ranked = np.argsort(-density, kind="stable")[: np.count_nonzero(density)]
    for pool in (ranked[:_POOL], ranked):  # the best may all be one text, reworded
        fresh = pool[~_is_old(index, pool, count)]
        values = bigrams[fresh].multiply(worth).multiply(factors[fresh, None]).tocsr()
        chosen = fresh[_Search(values, stems[fresh], costs[fresh], quality[fresh] < _POOR, words).best()]
        if len(pool) == len(ranked) or costs[chosen].sum() >= _WELL_FILLED * words:
            break

    sources[index.is_stop[pairs].any(axis=1)] = 0
    kind = "post" if are_posts else "article"
    return [(int(rows[row]), _reason(sources[bigrams[[row]].indices].max(), kind)) for row in chosen]


def _sample(weights: Floats) -> Integers:
    """Rising places, drawn in proportion to the weights, and the same on every run."""
    draws = np.random.default_rng(0).exponential(size=len(weights))
    return np.sort(np.argpartition(-weights / draws, _SAMPLE)[:_SAMPLE])


def _weigh_posts(units: Units, rows: Integers) -> tuple[pl.DataFrame, Floats]:
    """As `weigh_sentences`. An author has one vote, and hashtag soup and templates have none."""
    posts = units.table[rows].with_row_index("row")
    posts = posts.with_columns(units.documents.table["author"][posts["document"]])
    text = pl.col("text").str
    tags = text.count_matches(r"[#@]\w")
    frame = text.replace_all(rf"{_FIGURE}|[#@\p{{Lu}}]\w*", " ").str.extract_all(r"\w+").list.join(" ")
    # A post in capitals leaves no frame to know it by.
    frame = pl.when(frame.str.len_chars() >= 10).then(frame).otherwise(text.replace_all(_FIGURE, ""))
    figures, names = (text.extract_all(slot).list.join(" ") for slot in (_FIGURE, r"(?:^| )\p{Lu}\w*"))
    posts = posts.with_columns(frame=frame, figures=figures, names=names)
    posts = posts.with_columns(
        soup=tags > _MOSTLY_TAGS * pl.col("words"),
        template=(pl.col("figures").n_unique().over("frame") >= _TEMPLATE_FIGURES)
        | (pl.col("names").n_unique().over("frame") >= _TEMPLATE_NAMES),
        source=pl.coalesce("author", pl.col("row").cast(pl.String)),
        weight=1 / pl.len().over("frame").sqrt(),
    )
    quality = np.where(posts["template"], FAULTY, 1) * np.minimum(units.words[rows] / _SHORT_POST, 1) ** 2
    quality *= np.where(posts["text"].str.contains(_PART_OF_MORE), _POOR, 1)
    quality *= (~posts["soup"] | posts["soup"].all()).to_numpy()
    return posts.filter(soup=False, template=False).select("row", "source", "weight"), quality


def _tally(votes: pl.DataFrame, bigrams: "csr_array") -> tuple[Floats, Integers]:
    """Each bigram's votes, and its number of sources. A source gives a bigram its highest weight, once."""
    held = bigrams[votes["row"].to_numpy()].tocoo()
    uses = votes.select(pl.col("source").rank("dense"), "weight")[held.row].with_columns(bigram=held.col)
    uses = uses.group_by("source", "bigram", maintain_order=True).agg(pl.col("weight").max())
    columns, size = uses["bigram"].to_numpy(), bigrams.shape[1]
    support = np.bincount(columns, uses["weight"].to_numpy(), size).astype(np.float64)
    return support, np.bincount(columns, minlength=size)


def _centrality(votes: pl.DataFrame, stems: "csr_array") -> Floats:
    """Higher for a text whose words many sources use, so that a side story yields to the main one."""
    votes = votes.unique("row", keep="first", maintain_order=True)  # its own copies do not make it central
    sources = np.maximum(_tally(votes, stems)[1], 1.2)  # a word of one source still counts a little
    return np.asarray(np.sqrt(stems @ np.log(sources) / np.maximum(np.diff(stems.indptr), 1)))


def _is_repeat(shared: Floats, sizes: Integers, other_sizes: Integers) -> Mask:
    # The 1 spares very short texts, which may share no more than the name of the topic.
    return np.asarray(shared >= _REPEAT * (np.minimum(sizes, other_sizes) + 1))


def _is_old(index: Index, pool: Integers, first_said: int) -> Mask:
    """The candidates that repeat a text which the user has had, with no figure that it lacked."""
    stems = index.counts.sign()
    sizes, said = np.diff(stems.indptr), stems[first_said:].T
    figures = stems[pool].multiply(index.vocabulary.str.contains(r"^\d").to_numpy()).tocsr()
    shared = (stems[pool] @ said).tocoo()
    # Only the candidate's own length counts here: a full account is no repeat of a short one.
    own = sizes[pool][shared.row]
    repeats = _is_repeat(shared.data, own, own)
    new, old = shared.row[repeats], shared.col[repeats]
    same_figures = figures[new].multiply(stems[first_said + old]).sum(axis=1) == figures.sum(axis=1)[new]
    return np.isin(np.arange(len(pool)), new[same_figures])


def _reason(sources: int, kind: str) -> str:
    if sources < 2:
        return f"Adds what one {kind} says"
    return f"Has wording that {sources:,} {kind}s share"


class _Search:
    """Finds candidates that fit the budget, repeat no other, and have a high sum of `values` by column."""

    def __init__(
        self, values: "csr_array", stems: "csr_array", costs: Integers, poor: Mask, words: int
    ) -> None:
        self.values, self.stems, self.costs, self.poor, self.words = values, stems, costs, poor, words
        self.repeats: dict[int, Mask] = {}

    def best(self) -> list[int]:
        """Fill the budget; then give each line's room to others, for as long as that gains."""
        total, lines = self._fill([], None, per_word=True)
        improved = len(lines) <= _MOST_SWAPPED
        while improved:
            rests = [([other for other in lines if other != line], line) for line in lines]
            trials = [self._fill(*rest, per_word=per_word) for rest in rests for per_word in (True, False)]
            best_total, best_lines = max(trials, key=lambda trial: trial[0], default=(0, []))
            if improved := best_total > total * 1.001:
                total, lines = best_total, best_lines
        return sorted(lines)

    def _fill(self, start: list[int], barred: int | None, per_word: bool) -> tuple[float, list[int]]:
        """Add to these lines the one that gains most, in all or for each word, until none fits."""
        values, room = self.values, self.words
        lines: list[int] = []
        covered, free = np.zeros(values.shape[1]), np.arange(len(self.costs)) != barred
        while len(lines) < len(start) or free.any():
            if len(lines) < len(start):
                line = start[len(lines)]
            else:
                gains = np.add.reduceat(
                    np.maximum(values.data - covered[values.indices], 0), values.indptr[:-1]
                )
                line = int(np.where(free, gains / self.costs if per_word else gains, -1).argmax())
            held = slice(values.indptr[line], values.indptr[line + 1])
            np.maximum.at(covered, values.indices[held], values.data[held])
            lines.append(line)
            room -= int(self.costs[line])
            free &= ~self._repeats(line) & (self.costs <= room)
            if room <= (1 - _WELL_FILLED) * self.words:
                free &= ~self.poor
        return float(covered.sum()), lines

    def _repeats(self, line: int) -> Mask:
        if line not in self.repeats:
            sizes = np.diff(self.stems.indptr)
            self.repeats[line] = _is_repeat(self.stems @ self.stems[[line]].toarray()[0], sizes, sizes[line])
            self.repeats[line][line] = True
        return self.repeats[line]
