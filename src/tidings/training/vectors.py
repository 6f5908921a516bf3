"""The word vectors of a user's model: the reader's, for each English stem."""

import numpy as np
import polars as pl

from tidings.facts.reader import shipped
from tidings.summarizers.priority.model import Lexicon
from tidings.text.languages import stems

_COMMON = 30  # ten times a Zipf frequency


def english_vectors() -> Lexicon:
    """Each stem has the vector of its commonest word."""
    known = shipped().lexicon
    frequency = known.zipf[:, known.languages.index("en")]
    rows = np.argsort(frequency, kind="stable")[-int((frequency >= _COMMON).sum()) :]
    by_stem = dict(zip(stems([known.words[row] for row in rows], "en"), rows.tolist(), strict=True))
    return Lexicon("en", pl.Series(list(by_stem)), known.vectors[list(by_stem.values())])
