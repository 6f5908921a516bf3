"""The reader's network in PyTorch, and its training. `tidings.facts.network` runs it in NumPy."""

import sys
from dataclasses import dataclass

import numpy as np
import torch
from teacher import by_length
from torch import nn
from torch.nn import functional

from tidings.facts.heads import NUMBER_HEADS, TEXT_HEADS
from tidings.facts.network import VECTOR_SCALE
from tidings.facts.tokens import (
    CAPITALISED,
    CAPITALS,
    LOWER,
    MARKED,
    NUMBER,
    SHAPES,
    SUFFIXES,
    UNKNOWN,
    Tokens,
)

MEANING = 96  # the size of a text's vector
_BATCH = 64
_DROPOUT = 0.2


@dataclass
class Lessons:
    """Texts and what to say of them. A target is a distribution, and its weight is 0 where it is unknown."""

    tokens: Tokens
    targets: dict  # by head: a row for each text, or for each of `numbers`
    weights: dict
    numbers: np.ndarray  # the tokens that may give a figure


class Network(nn.Module):
    def __init__(self, vectors, word_rows, size, marks=0):
        super().__init__()
        self.vectors, self.word_rows = torch.tensor(vectors), torch.tensor(word_rows).long()
        # Common words also get a learned vector, since the pretrained one blurs tense and negation.
        self.word = nn.Embedding(int(word_rows.max()) + 1, 40)
        self.shape, self.suffix = nn.Embedding(len(SHAPES), 12), nn.Embedding(SUFFIXES + marks, 12)
        for table in (self.word, self.suffix):
            nn.init.normal_(table.weight, std=0.2)
        self.lstm = nn.LSTM(vectors.shape[1] + 64, size, batch_first=True, bidirectional=True)
        self.pooled = nn.Linear(4 * size, 256)
        self.number = nn.Linear(4 * size, 128)
        self.heads = nn.ModuleDict(
            {name: nn.Linear(256, len(values)) for name, values in TEXT_HEADS.items()}
            | {name: nn.Linear(128, len(values)) for name, values in NUMBER_HEADS.items()}
            | {"meaning": nn.Linear(256, MEANING)}
        )

    def forward(self, words, shapes, suffixes, is_number):
        """Texts of one length give the scores of each head."""
        parts = [self.vectors[words] * VECTOR_SCALE, self.word(self.word_rows[words])]
        inputs = torch.cat([*parts, self.shape(shapes), self.suffix(suffixes)], -1)
        states = self.lstm(functional.dropout(inputs, _DROPOUT, self.training))[0]
        highest = states.amax(1)
        text = functional.dropout(torch.cat([states.mean(1), highest], -1), _DROPOUT, self.training)
        number = torch.cat([states[is_number], highest[is_number.nonzero()[:, 0]]], -1)
        text = self.pooled(text).relu()
        number = self.number(functional.dropout(number, _DROPOUT, self.training)).relu()
        return {name: head(number if name in NUMBER_HEADS else text) for name, head in self.heads.items()}


def _batches(lengths, rows, rng):
    """Each holds texts of one length, since the LSTM's fast path knows no padding."""
    batches = [
        alike[batch]
        for alike in (rows[lengths[rows] == length] for length in np.unique(lengths[rows]))
        for batch in by_length(np.zeros(len(alike)), _BATCH, rng)
    ]
    return [batches[at] for at in rng.permutation(len(batches))]


def _inputs(tokens, places, rng):
    """Some words are hidden, capitalised ones most often, and some texts lose their capitals."""
    words, shapes, suffixes = tokens.words[places], tokens.shapes[places], tokens.suffixes[places]
    capital = (shapes == CAPITALISED) | (shapes == CAPITALS)
    hidden = (
        (rng.random(words.shape) < np.where(capital, 0.05, 0.02)) & (words > NUMBER) & (suffixes != MARKED)
    )
    shapes = np.where(capital & (rng.random((len(words), 1)) < 0.06), LOWER, shapes)
    arrays = np.where(hidden, UNKNOWN, words), shapes, np.where(hidden, 0, suffixes)
    return [torch.tensor(array).long() for array in arrays]


def head_loss(name, scores, targets, weights):
    targets, weights = torch.as_tensor(targets), torch.as_tensor(weights)
    if name == "flags":
        return functional.binary_cross_entropy_with_logits(scores, targets, weights, reduction="sum")
    if name == "meaning":
        return (weights * (1 - functional.cosine_similarity(scores, targets))).sum()
    return -(weights * (targets * scores.log_softmax(-1)).sum(-1)).sum()


def fit(network, lessons, epochs, rate, seed=0):
    """Train on the rows that each of the `epochs` lists."""
    rng, tokens = np.random.default_rng(seed), lessons.tokens
    torch.manual_seed(seed)
    lengths = np.diff(tokens.offsets)
    batches = [batch for rows in epochs for batch in _batches(lengths, rows, rng)]
    optimizer = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, rate, len(batches), pct_start=0.1, anneal_strategy="linear"
    )
    number_rows = np.full(len(tokens.words), -1)
    number_rows[lessons.numbers] = np.arange(len(lessons.numbers))
    network.train()
    recent = 0.0
    for step, batch in enumerate(batches, 1):
        places = tokens.offsets[batch, None] + np.arange(lengths[batch[0]])
        numbers = number_rows[places]
        scores = network(*_inputs(tokens, places, rng), torch.tensor(numbers >= 0))
        loss = 0
        for name, targets in lessons.targets.items():
            rows = numbers[numbers >= 0] if name in NUMBER_HEADS else batch
            loss = loss + head_loss(name, scores[name], targets[rows], lessons.weights[name][rows]) / _BATCH
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimizer.step()
        schedule.step()
        recent += loss.item()
        if step % 1000 == 0:
            print(f"Step {step:,} of {len(batches):,}: loss {recent / 1000:.3f}", file=sys.stderr)
            recent = 0.0
    return network.eval()
