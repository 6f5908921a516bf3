"""The strand of articles: a bigram is worth the articles that hold it, and more where they hold it early."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from tidings.summarizers.default.strands import Strand, best
from tidings.text.index import Floats, Integers, Mask
from tidings.text.units import Units

_POOL = 4000
_NORM = 64
_FEW_ARTICLES = 10
_SHORT = 10  # words; a shorter sentence gains nothing by being cheap
_WORD_WORTH = 0.25  # against a bigram: single words still match where the grammar differs
_LEEWAY = 0.15  # sentences on one story share more words than posts do, without being repeats
_EARLY_SENTENCES = 3.0  # the weight of an early place falls by 1/e over this many

_FINISHED = r"""[.!?।|؟。！？۔։።;]\s*["”“’»')\]]*$"""
_BOILERPLATE = (
    r"(?i)©|\ball rights reserved\b|\b(?:click|tap) here\b|\b(?:subscribe|sign up) (?:to|for|now|today)\b"
    r"|\b(?:we|site|website) uses? cookies\b"
    r"|\bfollow us\b|\bshare this\b|\bthis (?:article|story) (?:was|has|is)\b"
    r"|^\W*(?:copyright|advertisement|read more|related:|see also|(?:additional )?(?:reporting|editing) by"
    r"|(?:photo|photograph|image|picture|video)s?(?: credit| caption)? ?:)"
    r"|版权所有|责任编辑|無断転載|todos los derechos|tous droits|alle rechte"
    r"|(?:^| )\| |\beditor's note\b|\bterms of (?:service|use)\b|\bprivacy policy\b"
    r"|(?-i:^By (?:the )?[A-Z]\w+ [A-Z]\w+,? [A-Z]|^[A-Z][A-Z ,.'-]{12,}: \p{Lu}\p{Ll})"  # byline, speaker
)
# Openings that lean on the sentence before, in the languages that we could write a list for.
_LEANING = (
    r"(?i)^\W*(?:he|she|they|it|his|her|their|its|this|these|those|that|such|both|but|and|so|however|also"
    r"|instead|meanwhile|moreover|therefore|yet|the (?:other|latter|former|same)"
    r"|il|ils|elle|elles|cela|ceci|cette|ces|mais|cependant|toutefois|pero|él|ella|ellos|esto|además"
    r"|sin embargo|er|sie|dies|aber|ele|ela|eles|isso|он|она|они|это|однако|ale|tento|tato|toto"
    r"|αυτό|αυτή|αυτός|ωστόσο|הוא|היא|הם|אולם|وأضاف|لكن|ولكن|उन्होंने|उसने|यह|लेकिन)[ ,'’]"
)
# An English sentence with none of these is most likely a caption or an item of a list.
_VERB = (
    r"(?-u:\b)(?:[a-z]{2,}ed|is|are|was|were|ha[sd]|have|will|would|can|could|may|might|must|should|do|does|did"
    r"|said|says?|told|took|made|left|hit|struck|began|came|went|fell|rose|found|lost|won|met|held|gave|sent"
    r"|shot|broke|burst|swept|tore|fled|cut|shut|set|put|saw|led|kept|grew|got|ran|sank|spread|became|brought"
    r"|[a-z]{3,}s (?:the|an?|to|that|its|up|out))(?-u:\b)"
)
_UNNAMED_SPEAKER = r"""(?:["”'],?|,) ?(?:he|she|they) (?:said|says|added|told|wrote)\b"""


def article_strand(units: Units, rows: Integers, steering: Floats, settings: Mapping[str, Any]) -> Strand:
    table = units.table[rows]
    index = units.index.take(rows)
    prose = _is_prose(table) & ~_is_furniture(units, rows)
    said = _occurrences(units, rows, prose)
    place = np.searchsorted(rows, said["unit"].to_numpy())
    earliness = np.exp(-said["rank"].to_numpy().astype(float) / _EARLY_SENTENCES)
    # A headline says what matters, though it is no sentence to quote; other non-prose says nothing.
    counted = prose[place] | (said["position"].to_numpy() == 0)
    weight = (1 + settings["early"] * earliness) * counted * steering[rows][place]
    # Copies are not witnesses: a wire story or a site's banner must not outvote what many say afresh.
    weight /= np.sqrt(table["copies"].to_numpy()[place])

    pairs = index.bigrams()[0]
    bigrams = hstack([pairs, index.counts], format="csr").sign()
    # An article gives a bigram the highest weight at which it holds it. A high norm is that, as one product.
    articles = csr_array((weight**_NORM, (said["document"].to_numpy(), place)))
    support = (articles @ bigrams).power(1 / _NORM).sum(axis=0)
    # What one article says once, in passing, is worth little.
    worth = np.maximum(support - 1, 0.05 * support) ** 1.25
    worth[pairs.shape[1] :] *= _WORD_WORTH

    lead = np.zeros(len(rows))
    np.maximum.at(lead, place, earliness)
    # The more articles there are, the more their agreement says, and the less one's own order does.
    lead *= settings["lead"] * min(_FEW_ARTICLES / said["document"].n_unique(), 1) ** 0.5
    quality = (1 + lead) * np.where(prose, 1, 0.02) * _standalone(table, index.language) * steering[rows]
    cost = np.maximum(table["words"].to_numpy(), _SHORT).astype(float)
    pool = best(bigrams @ worth / cost * quality, _POOL)
    quotable = ~table["text"][pool].str.contains(_BOILERPLATE).to_numpy()
    pool = pool[quotable] if quotable.any() else pool
    return Strand(
        "Says what the articles lead with or share",
        1,
        rows[pool],
        bigrams[pool],
        None,
        worth,
        cost[pool],
        quality[pool],
        leeway=_LEEWAY,
    )


def _occurrences(units: Units, rows: Integers, prose: Mask) -> pl.DataFrame:
    """Each copy of these sentences, with its `rank` among its article's sentences of prose."""
    sentences = pl.DataFrame({"unit": rows, "prose": prose}).cast({"unit": pl.UInt32})
    said = units.occurrences.join(sentences, on="unit", maintain_order="left")
    return said.with_columns(rank=(pl.col("prose").cum_sum() - pl.col("prose")).over("document"))


def _is_prose(table: pl.DataFrame) -> Mask:
    """Headlines, date lines and captions have no closing mark; unless the language does not use one."""
    text = pl.col("text").str
    finished = text.contains(_FINISHED) & (pl.col("words") >= 4)
    prose = (finished | (finished.mean() < 0.4)) & ~text.contains(_BOILERPLATE)
    return table.select(prose).to_series().to_numpy()


def _is_furniture(units: Units, rows: Integers) -> Mask:
    """A site's standing text, in any language: many articles hold it, yet no other sentence has its words."""
    held = units.index.counts[rows].sign()
    elsewhere = held @ (held.sum(axis=0) > 1) / np.maximum(np.diff(held.indptr), 1)
    copies = units.table["copies"].to_numpy()[rows]
    return np.asarray((copies >= 3) & (copies > 2 * np.quantile(copies, 0.25)) & (elsewhere < 0.4))


def _standalone(table: pl.DataFrame, language: str) -> Floats:
    """Under 1 for a sentence that a reader cannot follow without its neighbours."""
    text = pl.col("text").str
    half_quoted = text.count_matches('["“”„«»]') % 2 == 1
    leaning = text.contains(_LEANING) | text.contains(_UNNAMED_SPEAKER) | text.contains(r"^\p{Ll}")
    leaning |= text.contains(r"^(?:I|We|You|My|Our)\b|[?？]$")  # no speaker, or no answer
    bare_quotation = text.contains('^["“„«][^"“”»]*["“”»][ .]*$')
    verbless = ~text.contains(_VERB) & (language == "en")
    factor = pl.when(half_quoted | leaning | bare_quotation | verbless).then(0.3).otherwise(1.0)
    return table.select(factor).to_series().to_numpy()
