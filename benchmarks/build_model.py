"""Rebuild the shipped salience model from TREC-IS and MiniLM's vocabulary (extras: train, semantic)."""

import json
import re
import tempfile
from pathlib import Path

from timing import gold_standard, parser

from tidings.summarizers.default.model import SHIPPED
from tidings.text.embeddings import MODEL
from tidings.training.examples import Examples
from tidings.training.fitting import fit
from tidings.training.vectors import distil


def main():
    arguments = parser(__doc__)
    arguments.add_argument("-o", "--output", type=Path, default=SHIPPED)
    options = arguments.parse_args()
    if options.quick and options.output == SHIPPED:
        arguments.error("--quick makes a poor model: give -o, so that the shipped one is kept")
    pieces = json.loads(Path(MODEL.file("tokenizer.json")).read_bytes())
    ranks = pieces["model"]["vocab"]
    words = [word for word in sorted(ranks, key=ranks.get) if re.fullmatch("[a-z]+", word)]
    with tempfile.TemporaryDirectory() as folder:
        events = gold_standard(options.data, folder).collection.events
    if options.quick:
        words, events = words[:500], events[:5]
    model = fit([Examples.of(event) for event in events], distil(words))
    model.save(options.output)
    print(f"{options.output.name}: {options.output.stat().st_size / 1e6:.1f} MB, weights {model.checksum}")


if __name__ == "__main__":
    main()
