"""A priority model's weights, and the file that holds them: a NumPy archive, with no pickle and no post."""

import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tidings.errors import InputError
from tidings.files import replacing
from tidings.text.index import Floats, Integers

FORMAT = "tidings-salience"
VERSION = 1
MAX_BYTES = 200_000_000
DEPTH = 3  # of each tree

# What the linear stage predicts from a post's own words: these five, then TREC-IS information types.
MAIN_HEADS = ("urgent", "priority", "irrelevant", "news", "urgent news")
TYPE_HEADS = (
    *("Sentiment", "Discussion", "Factoid", "EmergingThreats", "Official", "NewSubEvent", "MovePeople"),
    *("SearchAndRescue", "ServiceAvailable", "Advice", "Weather", "Donations", "FirstPartyObservation"),
    *("ContextualInformation", "Location"),
)
HEADS = MAIN_HEADS + TYPE_HEADS
URGENT, PRIORITY, IRRELEVANT = range(3)
# The trees read the heads, a post's place in its event, and its shape. The file stores these names, in order.
CONTEXT = (
    *("likeness to all", "likeness to the urgent", "centrality of stems", "centrality of meaning"),
    *(f"neighbours' {head}" for head in MAIN_HEADS),
    *("nearest post", "nearest earlier post", "near posts", "commonest name", "all names"),
    *("names beside its stems", "names beside its names", "stems far from names", "names of its own"),
    *("priority at its time", "irrelevance at its time", "time", "rank of priority"),
)
SHAPES = (
    *("length", "short", "link", "repost", "hashtags", "mentions", "commas", "capitalised", "capitals"),
    *("number", "place", "reply", "question", "exclamation", "colon", "quotation", "ellipsis", "lower case"),
    *("full stop", "emoji", "newsroom", "public body", "initials", "numbered handle", "lower-case handle"),
)
FEATURES = HEADS + CONTEXT + SHAPES


@dataclass(frozen=True, eq=False)
class StemTable:
    """The stems that a model knows, with each digit written as 0."""

    language: str
    stems: pl.Series
    vectors: NDArray[np.int8]  # each stem's word vector, or zeros
    learned: Integers  # the rows of the stems that have weights of their own


class Forest(NamedTuple):
    """Boosted trees, one a row. Each is complete, and the children of node i are 2i + 1 and 2i + 2."""

    features: Integers
    thresholds: Floats  # a larger value goes right
    leaves: Floats

    def predict(self, rows: Floats) -> Floats:
        """The sum of the leaves that each row reaches."""
        trees, nodes = np.arange(len(self.leaves)), np.zeros((len(rows), 1), dtype=int)
        for _ in range(DEPTH):
            values = np.take_along_axis(rows, self.features[trees, nodes], axis=1)
            nodes = 2 * nodes + 1 + (values > self.thresholds[trees, nodes])
        return np.asarray(self.leaves[trees, nodes - (2**DEPTH - 1)].sum(axis=1))


@dataclass(frozen=True, eq=False)
class Model:
    """A linear stage that reads a post alone, and trees that weigh its scores against the other posts."""

    table: StemTable
    weights: Floats  # a row for each learned stem, vector dimension and shape; a column for each head
    urgent: Forest
    irrelevant: Forest
    events: tuple[str, ...]  # the ids of those that it was trained on

    @property
    def checksum(self) -> str:
        return f"{zlib.crc32(self.weights.tobytes() + self.urgent.leaves.tobytes()):08x}"

    def save(self, path: Path) -> None:
        about = {"language": self.table.language, "events": self.events, "features": FEATURES}
        header = json.dumps({"format": FORMAT, "version": VERSION, **about})
        arrays: dict[str, Any] = {
            "header": np.frombuffer(header.encode(), np.uint8),
            "stems": np.frombuffer("\n".join(self.table.stems).encode(), np.uint8),
            "vectors": self.table.vectors,
            "linear.learned": self.table.learned,
            "linear.weights": self.weights,
            **{f"urgent.{name}": array for name, array in self.urgent._asdict().items()},
            **{f"irrelevant.{name}": array for name, array in self.irrelevant._asdict().items()},
        }
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, **arrays)


def load(path: Path) -> Model:
    """Read a model, or say what is wrong with the file."""
    damage = ValueError, LookupError, TypeError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it is over the limit of {MAX_BYTES // 10**6} MB")
        with np.load(path, allow_pickle=False) as arrays:
            return _parse(arrays)
    except OSError as error:
        raise InputError(f"Cannot open the model {path}: {error.strerror or error}.") from error
    except damage as error:
        raise InputError(f"Cannot use {path} as a model: {error}. `tidings train` writes one.") from error


def _parse(arrays: Any) -> Model:
    header = json.loads(arrays["header"].tobytes())
    if header["format"] != FORMAT:
        raise ValueError("it is another kind of archive")
    if header["version"] > VERSION:
        raise ValueError(f"its format is version {header['version']}, which needs a newer Tidings")
    if tuple(header.get("features", FEATURES)) != FEATURES:
        raise ValueError("it was fitted to other features")
    stems = pl.Series(arrays["stems"].tobytes().decode().split("\n"))
    vectors, learned, weights = arrays["vectors"], arrays["linear.learned"], arrays["linear.weights"]
    urgent, irrelevant = (
        Forest(*(arrays[f"{head}.{name}"] for name in Forest._fields)) for head in ("urgent", "irrelevant")
    )
    checks = [
        len(vectors) == len(stems) == stems.n_unique() and vectors.ndim == 2,
        learned.ndim == 1 and _are_indexes(learned, len(stems)),
        weights.shape == (len(learned) + vectors.shape[1] + len(SHAPES), len(HEADS)),
        np.isfinite(weights).all(),
    ]
    for features, thresholds, leaves in (urgent, irrelevant):
        checks += [features.shape == thresholds.shape == (len(leaves), 2**DEPTH - 1)]
        checks += [leaves.shape[1:] == (2**DEPTH,), np.isfinite(leaves).all()]
        checks += [_are_indexes(features, len(FEATURES))]
    if not all(checks):
        raise ValueError("its weights are damaged")
    table = StemTable(str(header["language"]), stems, vectors, learned)
    return Model(table, weights, urgent, irrelevant, tuple(map(str, header["events"])))


def _are_indexes(values: Integers, size: int) -> bool:
    return values.dtype.kind == "i" and bool(((values >= 0) & (values < size)).all())
