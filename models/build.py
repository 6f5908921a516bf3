"""Build the reader: one for each fold of the open events, and then the one that ships.

    pip install -e ".[semantic,models]"
    python models/build.py DATA WORK --ship

Each step is saved in WORK, and skipped if it is there.
"""

import argparse
import json
import shutil
import sys
import zlib
from functools import cache
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "benchmarks"))

import corpus
import judges
import labelled
import lessons
import lexicon
import network
import numpy as np
import polars as pl
import teacher
import torch
from ruler import FOLDS, fold_of, unseen_by
from streams import same_event

from tidings.facts import reader
from tidings.facts.heads import NUMBER_HEADS, TEXT_HEADS
from tidings.facts.lexicon import Lexicon
from tidings.facts.shortlist import QUOTAS
from tidings.facts.tokens import tokenize

WHOLE = "all"  # the fold that leaves nothing out
_LEARNED_WORD = 4  # a word that occurs so often gets a learned vector
_UNLABELLED_AN_EPOCH = 15_000


class Build:
    def __init__(self, options):
        self.options, self.data, self.work = options, options.data, options.work
        self.events = [*labelled.events(self.data, "open"), *labelled.events(self.data, "crisisfacts")]
        self.size = f"1x{options.size}"
        self.corpus = self.saved("corpus.parquet", lambda: corpus.unlabelled(self.data))
        self.names = lexicon.find_names(self.corpus)[0]
        known = lessons.labelled_texts(self.data)
        invented = known.filter(pl.col("event").is_in([lessons.INVENTED, lessons.QUERIES]))["text"]
        invented = [*invented, *labelled.invented("pairs")["later"]]
        self.lexicon = self.saved("lexicon.npz", lambda: lexicon.build(self.corpus, invented))
        words = Lexicon(*(self.lexicon[key] for key in ("words", "vectors", "zipf", "languages")))
        # The labelled texts come first, and then those of the corpus that have no label.
        numbered = self.corpus.with_row_index("in_corpus")
        self.texts = pl.concat(
            [
                known.join(numbered.drop("event"), on="text", how="left", maintain_order="left"),
                numbered.join(known, on="text", how="anti", maintain_order="left"),
            ],
            how="diagonal",
        )
        self.is_labelled = self.texts["label"].is_not_null().to_numpy()
        self.lessons = lessons.lessons_of(self.texts, words.rows)
        self.is_english = words.language_of(self.lessons.tokens) == 0
        meanings = self.saved("meanings.npz", self.meanings)["meanings"]
        self.lessons.targets["meaning"] = meanings[self.texts["in_corpus"].fill_null(0)]
        self.lessons.weights["meaning"] = 3.0 * (
            self.texts["in_corpus"].is_not_null().to_numpy() & self.is_english
        )
        counts = np.bincount(
            tokenize(self.corpus["text"].to_list() + 4 * invented, words.rows).words,
            minlength=len(words.words),
        )
        self.word_rows = self.saved(
            "word_rows.npz",
            lambda: {"rows": np.cumsum(counts >= 2 * _LEARNED_WORD) * (counts >= 2 * _LEARNED_WORD)},
        )["rows"]

    def saved(self, name, make):
        path = self.work / name
        if not path.exists():
            print(f"Making {name}", file=sys.stderr)
            made = make()
            made.write_parquet(path) if path.suffix == ".parquet" else np.savez(path, **made)
        return pl.read_parquet(path) if path.suffix == ".parquet" else dict(np.load(path))

    def meanings(self):
        vectors = teacher.MiniLM(teacher.ENGLISH).embed(
            lexicon.without_names(self.corpus["text"], self.names)
        )
        return {"meanings": teacher.principal(vectors, network.MEANING)}

    def seen_by(self, fold):
        """The texts that this fold's reader may learn from."""
        held_out = [event for event in self.texts["event"].unique() if fold_of(event) == fold]
        return ~self.texts["event"].is_in(held_out).to_numpy()

    def new_network(self, marks=0):
        return network.Network(self.lexicon["vectors"], self.word_rows, self.options.size, marks)

    def pretrained(self):
        """Learn MiniLM's vectors of all the texts. No label is used."""
        only = [{"meaning": each["meaning"]} for each in (self.lessons.targets, self.lessons.weights)]
        rows = np.flatnonzero(self.lessons.weights["meaning"])
        plain = network.Lessons(self.lessons.tokens, *only, self.lessons.numbers[:0])
        return arrays(network.fit(self.new_network(), plain, [rows] * self.options.pretraining, 5e-3))

    def taught(self, fold):
        """The fine-tuned teacher's judgment of the unlabelled English texts."""
        texts = np.array(lexicon.masked(self.texts["text"], self.names), dtype=object)
        seen = self.seen_by(fold) & self.is_english
        rows, asked = np.flatnonzero(seen & self.is_labelled), np.flatnonzero(seen & ~self.is_labelled)
        model = teacher.Teacher().fit(texts[rows], *lessons.text_targets(self.texts[rows]), network.head_loss)
        return model.chances(texts[asked]) | {
            "rows": asked - len(texts)
        }  # from the end, so that labels can be added

    def trained(self, fold):
        model, rng = self.new_network(), np.random.default_rng(0)
        if self.options.pretraining:
            state = self.saved(f"pretrained-{self.size}.npz", self.pretrained)
            model.load_state_dict({name: torch.tensor(array) for name, array in state.items()})
        targets, weights = (
            {name: array.copy() for name, array in each.items()}
            for each in (self.lessons.targets, self.lessons.weights)
        )
        epochs = [np.flatnonzero(self.seen_by(fold) & self.is_labelled)] * self.options.epochs
        if fold == WHOLE or self.options.teach_folds:
            taught = self.saved(f"teacher-{fold}.npz", lambda: self.taught(fold))
            for name in TEXT_HEADS:
                targets[name][taught["rows"]] = taught[name]
                weights[name][taught["rows"]] = weights[name].max(axis=0)
            epochs = [
                np.append(rows, rng.choice(taught["rows"], _UNLABELLED_AN_EPOCH, replace=False))
                for rows in (*epochs, epochs[0])
            ]
        return arrays(
            network.fit(
                model,
                network.Lessons(self.lessons.tokens, targets, weights, self.lessons.numbers),
                epochs,
                3e-3,
            )
        )

    def trained_on_numbers(self, fold):
        """The second network, which reads one marked number at a time. It starts from the first."""
        state = self.saved(f"network-{self.size}-{fold}.npz", lambda: self.trained(fold))
        state["suffix.weight"] = np.vstack([state["suffix.weight"], np.resize([2, -2], 12)]).astype(
            np.float32
        )
        model, rng = self.new_network(marks=1), np.random.default_rng(0)
        model.load_state_dict({name: torch.tensor(array) for name, array in state.items()})
        numbers, plain = lessons.number_lessons(self.lessons, self.seen_by(fold), rng)
        spliced = np.arange(plain, len(numbers.tokens))
        epochs = [
            np.append(np.arange(plain), rng.choice(spliced, plain // 4, replace=False))
            for _ in range(self.options.epochs + (fold == WHOLE))
        ]
        state = arrays(network.fit(model, numbers, epochs, 3e-3))
        return {
            name: array
            for name, array in state.items()
            if not name.startswith(tuple(f"heads.{head}" for head in (*TEXT_HEADS, "meaning")))
        }

    @cache  # noqa: B019
    def bare_reader(self, fold):
        """The network alone, without its judges."""
        weights = self.saved(f"network-{self.size}-{fold}.npz", lambda: self.trained(fold))
        second = self.saved(f"numbers-{self.size}-{fold}.npz", lambda: self.trained_on_numbers(fold))
        weights |= {f"numbers.{name}": array for name, array in second.items()}
        weights |= {name: self.lexicon[name] for name in ("vectors", "zipf")}
        weights |= {
            "words": as_bytes("\n".join(self.lexicon["words"])),
            "word_rows": self.word_rows.astype(np.uint16),
        }
        return reader.Reader(weights, {"languages": self.lexicon["languages"].tolist()})

    @cache  # noqa: B019
    def examples(self, event):
        """For the judges. An event is read by the network that never saw it, as a new one will be."""
        unseen = self.bare_reader(fold_of(event))
        alike = [
            other
            for other in self.events
            if fold_of(other) == fold_of(event) and same_event(other) != same_event(event)
        ]
        others = pl.concat(labelled.posts(self.data, other) for other in alike)
        rng = np.random.default_rng(zlib.crc32(event.encode()))
        found = judges.topic_examples(unseen, labelled.posts(self.data, event), others, rng)
        return [*found, *judges.pair_examples(unseen, self.data, event)]

    def write_reader(self, fold):
        bare = self.bare_reader(fold)
        examples = [each for event in self.events if fold_of(event) != fold for each in self.examples(event)]
        invented = labelled.invented_pairs().filter(pl.col("fold").cast(pl.String) != str(fold))
        examples += [judges.invented_pair_examples(bare, part) for part in invented.iter_slices(60)]
        fitted = {name: judges.fit_judge(name, examples) for name in ("topic", "scope", "relation")}
        parts = {key: array for weights, _ in fitted.values() for key, array in weights.items()}
        texts = self.texts.filter(self.seen_by(fold))
        known = texts.filter(pl.col("label").is_not_null())["text"]
        shortlist = self.saved(
            f"shortlist-{self.size}-{fold}.npz", lambda: {"weights": judges.fit_shortlist(bare, known)}
        )["weights"]
        weights = bare.weights | {"shortlist": shortlist}
        weights = {
            name: array.astype(np.float16) if array.dtype == np.float32 else array
            for name, array in weights.items()
        }
        header = bare.header | {
            "events": sorted(texts.filter(pl.col("id").is_not_null())["event"].unique()),
            "heads": TEXT_HEADS | NUMBER_HEADS,
            "features": {name: features for name, (_, features) in fitted.items()} | {"shortlist": QUOTAS},
        }
        np.savez(self.work / f"reader-{fold}.npz", header=as_bytes(json.dumps(header)), **weights, **parts)

    def add_merit(self, folds):
        """The last judge sees what the others decide, so it is fitted once they are all in place."""
        examples = {}
        for event in labelled.events(self.data, "open"):
            with unseen_by(self.work, event):
                examples[event] = list(judges.merit_examples(self.data, event))
        for fold in folds:
            seen = [each for event, its in examples.items() if fold_of(event) != fold for each in its]
            weights, features = judges.fit_judge("merit", seen)
            saved = dict(np.load(path := self.work / f"reader-{fold}.npz")) | weights
            header = json.loads(saved.pop("header").tobytes())
            header["features"]["merit"] = features
            header["name"] = (
                f"lstm-{self.size}-{zlib.crc32(b''.join(each.tobytes() for each in saved.values())):08x}"
            )
            np.savez(path, header=as_bytes(json.dumps(header)), **saved)


def arrays(model):
    return {name: tensor.numpy() for name, tensor in model.state_dict().items()}


def as_bytes(text):
    return np.frombuffer(text.encode(), np.uint8)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of public data sets (docs/data.md)")
    parser.add_argument("work", type=Path)
    parser.add_argument("--size", type=int, default=128, help="of the LSTM, in each direction")
    parser.add_argument("--pretraining", type=int, default=3, metavar="EPOCHS")
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument(
        "--teach-folds", action="store_true", help="give each fold a teacher too, which is slow"
    )
    parser.add_argument(
        "--ship", action="store_true", help="also build the reader of all events, and install it"
    )
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    build = Build(options)
    folds = [*range(FOLDS), *[WHOLE] * options.ship]
    for fold in folds:
        build.write_reader(fold)
    build.add_merit(folds)
    if options.ship:
        shutil.copy(options.work / f"reader-{WHOLE}.npz", reader.SHIPPED)


if __name__ == "__main__":
    main()
