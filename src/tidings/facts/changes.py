"""Whether a statement is the same as an earlier one, replaces it, or is new."""

import numpy as np
import polars as pl

from tidings.facts.pairs import REPLACES, SAME
from tidings.facts.reader import shipped
from tidings.facts.relations import Judge
from tidings.facts.situation import SURE
from tidings.text.cleaning import tidy


def relate(earlier: str, later: str) -> str:
    """How a later statement relates to an earlier one, from their words alone: same, replaces or new."""
    texts = pl.select(tidy(pl.lit(pl.Series([earlier, later])))).to_series().to_list()
    if texts[0] == texts[1]:
        return "same"
    statements = (reader := shipped()).read(texts)
    judge = Judge(statements, reader.weights, np.zeros_like(statements.terms.is_name))
    (chances,) = judge.relate(np.array([0]), np.array([1]))
    return "replaces" if chances[REPLACES] >= SURE else "same" if chances[SAME] >= SURE else "new"
