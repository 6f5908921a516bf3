"""The sentences of articles: how much each counts towards what matters, and how well it serves as a line."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from tidings.spec import Parameter
from tidings.text.index import Floats, Index, Integers, Mask
from tidings.text.units import Units

# Features, follow-ups and side stories do not open with a summary, so the pull of an opening is mild.
PARAMETERS = {
    "early": Parameter(
        1.5, "Articles: the extra weight of a bigram in an opening sentence.", low=0, high=100
    ),
    "lead": Parameter(0.0, "Articles: the extra weight of an opening sentence itself.", low=0, high=100),
}

FAULTY = 0.1  # the quality of a text that makes a poor line: it is chosen where there is little else
_EARLY_SENTENCES = 2.0  # the weight of an early place falls by 1/e over this many
_SHORT = 12  # words; a shorter sentence seldom states a whole fact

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
    r"|later|then|instead|meanwhile|moreover|therefore|yet|the (?:other|latter|former|same)"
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
_LINKED_BACK = r"^[^,]{1,60}, (?:however|though|meanwhile|too),|^(?:\S+ ){1,4}also "
# Text copied from a page may have a time stamp, a caption or a banner run into its sentence.
_RUN_TOGETHER = (
    r"[12][0-9]{3},? [0-9]{1,2}[:.][0-9]{2} [A-Z]{2,4} \p{Lu}|[Ll]ast updated|^[A-Z]{3,}: (?:I|We|The) "
    r"|: “[^”]+[^.,?!]” \p{Lu}|(?:^| )(?:[A-Z]{2,} ){2}(?:[A-Z]+ )+[A-Z]{2}"
)


def weigh_sentences(
    units: Units, rows: Integers, index: Index, settings: Mapping[str, Any]
) -> tuple[pl.DataFrame, Floats]:
    """The articles' votes (`source`, `row` among `rows`, `weight`), and each sentence's quality.

    `index` is of these sentences alone. Boilerplate has no vote, and a quality of 0.
    """
    table = units.table[rows]
    boilerplate = table["text"].str.contains(_BOILERPLATE).to_numpy() | _is_standing_text(table, index)
    prose = _is_prose(table) & ~boilerplate
    sentences = pl.DataFrame({"unit": rows, "prose": prose, "boilerplate": boilerplate})
    sentences = sentences.cast({"unit": pl.UInt32}).with_columns(table["copies"]).with_row_index("row")
    rank = pl.col("position") - (~pl.col("prose")).cum_sum().over("document")  # among the article's prose
    votes = (
        units.occurrences.join(sentences, on="unit", maintain_order="left")
        .with_columns(earliness=(-rank.clip(0) / _EARLY_SENTENCES).exp())
        # A headline says what matters, though it is no sentence to quote. Captions and lists do not.
        .filter(pl.col("prose") | (pl.col("position") == 0), ~pl.col("boilerplate"))
    )
    earliness = np.zeros(len(rows))
    np.maximum.at(earliness, votes["row"].to_numpy(), votes["earliness"].to_numpy())
    quality = np.where(prose, np.where(_leans(table, index.language), FAULTY, 1), FAULTY**2) * ~boilerplate
    quality *= np.minimum(table["words"].to_numpy() / _SHORT, 1) ** 2 * (1 + settings["lead"] * earliness)
    # A wire story that many sites carry must not outvote what several say in their own words.
    weight = (1 + settings["early"] * pl.col("earliness")) / pl.col("copies").sqrt()
    return votes.select("row", source="document", weight=weight), quality


def _is_prose(table: pl.DataFrame) -> Mask:
    """Headlines, date lines and captions have no closing mark; unless the language does not use one."""
    finished = pl.col("text").str.contains(_FINISHED) & (pl.col("words") >= 4)
    return table.select(finished | (finished.mean() < 0.4)).to_series().to_numpy()


def _is_standing_text(table: pl.DataFrame, index: Index) -> Mask:
    """A site's own text, in any language: many articles hold it, yet no other sentence has its words."""
    held = index.counts.sign()
    elsewhere = held @ (held.sum(axis=0) > 1) / np.maximum(np.diff(held.indptr), 1)
    copies = table["copies"].to_numpy()
    return np.asarray((copies >= 3) & (copies > 2 * np.quantile(copies, 0.25)) & (elsewhere < 0.4))


def _leans(table: pl.DataFrame, language: str) -> Mask:
    """The sentences that a reader cannot follow as they stand."""
    text = pl.col("text").str
    half_quoted = text.count_matches('["“”„«»]') % 2 == 1
    leaning = text.contains(_LEANING) | text.contains(_UNNAMED_SPEAKER) | text.contains(r"^\p{Ll}")
    leaning |= text.contains(r"^(?:I|We|You|My|Our)\b|[?？]$")  # no speaker, or no answer
    leaning |= text.contains(_LINKED_BACK) | text.contains(_RUN_TOGETHER)
    bare_quotation = text.contains('^["“„«][^"“”»]*["“”»][ .]*$')
    verbless = ~text.contains(_VERB) & (language == "en")
    return table.select(half_quoted | leaning | bare_quotation | verbless).to_series().to_numpy()
