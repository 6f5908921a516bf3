"""A priority model's weights, and the file that holds them: a NumPy archive, with no pickle and no post."""

import json
import zipfile
import zlib
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tidings.errors import InputError
from tidings.files import replacing
from tidings.summarizers.priority.forest import DEPTH, Forest
from tidings.text.index import Floats, Integers

FORMAT = "tidings-salience"
VERSION = 1
MAX_BYTES = 200_000_000

# What the linear stage predicts from a post's own words: these five, then TREC-IS information types.
MAIN_HEADS = ("urgent", "priority", "irrelevant", "news", "urgent news")
TYPE_HEADS = (
    *("Sentiment", "Discussion", "Factoid", "EmergingThreats", "Official", "NewSubEvent", "MovePeople"),
    *("SearchAndRescue", "ServiceAvailable", "Advice", "Weather", "Donations", "FirstPartyObservation"),
    *("ContextualInformation", "Location"),
)
HEADS = MAIN_HEADS + TYPE_HEADS
URGENT, PRIORITY, IRRELEVANT = range(3)
# The features of a file of this version, in order. The trees see the heads, the contexts and the shapes.
CONTEXT_NAMES = (
    *("likeness to all", "likeness to the urgent", "centrality of stems", "centrality of meaning"),
    *(f"neighbours' {head}" for head in MAIN_HEADS),
    *("nearest post", "nearest earlier post", "near posts", "commonest name", "all names"),
    *("names beside its stems", "names beside its names", "stems far from names", "names of its own"),
    *("priority at its time", "irrelevance at its time", "time", "rank of priority"),
)
SHAPE_NAMES = (
    *("length", "short", "link", "repost", "hashtags", "mentions", "commas", "capitalised", "capitals"),
    *("number", "place", "reply", "question", "exclamation", "colon", "quotation", "ellipsis", "lower case"),
    *("full stop", "emoji", "newsroom", "public body", "initials", "numbered handle", "lower-case handle"),
)
FEATURES = HEADS + CONTEXT_NAMES + SHAPE_NAMES
SHAPES = len(SHAPE_NAMES)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Stems, with each digit written 0, and a vector for each that says what it means (zeros if unknown)."""

    language: str
    stems: pl.Series
    vectors: NDArray[np.int8]

    def locate(self, vocabulary: pl.Series) -> Integers:
        """Each stem's row here, or -1."""
        rows = fold_digits(vocabulary).cast(self._rows, strict=False).to_physical()
        return rows.cast(pl.Int32).fill_null(-1).to_numpy()

    @cached_property
    def _rows(self) -> pl.Enum:
        return pl.Enum(self.stems)


def fold_digits(stems: pl.Series) -> pl.Series:
    return stems.str.replace_all("[0-9]", "0").str.replace_all("0{5,}", "00000")


@dataclass(frozen=True, eq=False)
class Linear:
    """The first stage: one column of weights for each head."""

    learned: Integers  # the rows of the lexicon that have weights
    weights: Floats  # a row for each of those, then for each dimension of meaning, then for each shape


@dataclass(frozen=True, eq=False)
class Model:
    """A linear stage that reads a post alone, and trees that weigh its scores against the other posts."""

    lexicon: Lexicon
    linear: Linear
    urgent: Forest
    irrelevant: Forest
    events: tuple[str, ...]  # the ids of those that it was trained on

    @cached_property
    def checksum(self) -> str:
        return f"{zlib.crc32(self.linear.weights.tobytes() + self.urgent.leaves.tobytes()):08x}"

    def save(self, path: Path) -> None:
        header = {
            "format": FORMAT,
            "version": VERSION,
            "language": self.lexicon.language,
            "events": self.events,
            "features": FEATURES,
        }
        arrays: dict[str, Any] = {
            "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
            "stems": np.frombuffer("\n".join(self.lexicon.stems).encode(), np.uint8),
            "vectors": self.lexicon.vectors,
        }
        for part in ("linear", "urgent", "irrelevant"):
            arrays |= {f"{part}.{name}": array for name, array in vars(getattr(self, part)).items()}
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)


def load(path: Path) -> Model:
    """Read a model, or say what is wrong with the file."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it is over the limit of {MAX_BYTES // 10**6} MB")
        with np.load(path, allow_pickle=False) as arrays:
            return _checked(_parse(arrays))
    except OSError as error:
        raise InputError(f"Cannot open the model {path}: {error.strerror or error}.") from error
    except (
        ValueError,
        LookupError,
        TypeError,
        EOFError,
        MemoryError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(f"Cannot use {path} as a model: {error}. `tidings train` writes one.") from error


def _parse(arrays: Any) -> Model:
    header = json.loads(arrays["header"].tobytes())
    if header["format"] != FORMAT:
        raise ValueError("it is another kind of archive")
    if header["version"] > VERSION:
        raise ValueError(f"its format is version {header['version']}, which needs a newer Tidings")
    if tuple(header.get("features", FEATURES)) != FEATURES:
        raise ValueError("it was fitted to other features")

    def part(name: str, kind: Any) -> Any:
        return kind(*(arrays[f"{name}.{field.name}"] for field in fields(kind)))

    stems = pl.Series(arrays["stems"].tobytes().decode().split("\n"))
    lexicon = Lexicon(str(header["language"]), stems, arrays["vectors"])
    forests = part("urgent", Forest), part("irrelevant", Forest)
    return Model(lexicon, part("linear", Linear), *forests, tuple(map(str, header["events"])))


def _checked(model: Model) -> Model:
    def indexes(values: Integers, size: int) -> bool:
        return values.dtype.kind == "i" and bool(((values >= 0) & (values < size)).all())

    (stems, dimensions), learned = model.lexicon.vectors.shape, model.linear.learned
    sound = (
        stems == len(model.lexicon.stems) == model.lexicon.stems.n_unique()
        and learned.ndim == 1
        and indexes(learned, stems)
        and model.linear.weights.shape == (len(learned) + dimensions + SHAPES, len(HEADS))
        and np.isfinite(model.linear.weights).all()
    )
    for forest in (model.urgent, model.irrelevant):
        sound = (
            sound
            and forest.features.shape == forest.thresholds.shape == (len(forest.leaves), 2**DEPTH - 1)
            and forest.leaves.shape[1:] == (2**DEPTH,)
            and indexes(forest.features, len(FEATURES))
            and np.isfinite(forest.leaves).all()
        )
    if not sound:
        raise ValueError("its weights are damaged")
    return model
