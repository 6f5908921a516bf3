"""The pretrained MiniLM encoders that the reader learns from. They are downloaded, and never shipped."""

import json

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import nn
from torch.nn import functional

from tidings.facts.heads import TEXT_HEADS

ENGLISH = ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
MULTILINGUAL = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
WIDTH, HEADS, LONGEST = 384, 12, 96
# PyTorch's names for a layer's parts, and BERT's.
_PARTS = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}


def model_file(model, name):
    return hf_hub_download(model[0], name, revision=model[1])


def vocabulary(model):
    """A model's word pieces."""
    with open(model_file(model, "tokenizer.json"), encoding="utf-8") as file:  # noqa: PTH123
        pieces = json.load(file)["model"]["vocab"]
    return list(pieces) if isinstance(pieces, dict) else [piece for piece, _ in pieces]


def by_length(lengths, size, rng=None):
    """Batches of rows of a like length, so that little work goes on padding."""
    order = np.argsort(np.asarray(lengths) + (rng.random(len(lengths)) * 3 if rng else 0), kind="stable")
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    return [batches[at] for at in rng.permutation(len(batches))] if rng else batches


class MiniLM(nn.Module):
    def __init__(self, model):
        super().__init__()
        weights = load_file(model_file(model, "model.safetensors"))
        tokenizer = Tokenizer.from_file(model_file(model, "tokenizer.json"))
        tokenizer.padding = tokenizer.truncation = None
        self.tokenizer = tokenizer.compile()
        self.pieces = weights["embeddings.word_embeddings.weight"]
        self.places = weights["embeddings.position_embeddings.weight"]
        self.places += weights["embeddings.token_type_embeddings.weight"][0]
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.norm.load_state_dict({end: weights[f"embeddings.LayerNorm.{end}"] for end in ("weight", "bias")})
        self.layers = nn.ModuleList()
        while f"{(prefix := f'encoder.layer.{len(self.layers)}')}.output.dense.bias" in weights:
            state = {}
            for end in ("weight", "bias"):
                state |= {f"{ours}.{end}": weights[f"{prefix}.{its}.{end}"] for ours, its in _PARTS.items()}
                thirds = [
                    weights[f"{prefix}.attention.self.{part}.{end}"] for part in ("query", "key", "value")
                ]
                state[f"self_attn.in_proj_{end}"] = torch.cat(thirds)
            layer = nn.TransformerEncoderLayer(WIDTH, HEADS, 4 * WIDTH, 0, "gelu", 1e-12, batch_first=True)
            layer.load_state_dict(state)
            self.layers.append(layer)

    def ids(self, texts):
        return [torch.tensor(each.ids[:LONGEST]) for each in self.tokenizer.encode_batch(list(texts))]

    def forward(self, rows):
        """The mean of each row's vectors."""
        ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
        padding = ids < 0
        states = self.norm(self.pieces[ids] + self.places[: ids.shape[1]])
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=padding)
        return states.masked_fill(padding[..., None], 0).sum(1) / (~padding).sum(1, keepdim=True)

    @torch.no_grad()
    def embed(self, texts):
        rows = self.ids(texts)
        vectors = torch.zeros(len(rows), WIDTH)
        for batch in by_length([len(row) for row in rows], 64):
            vectors[batch] = self([rows[at] for at in batch])
        return vectors


def principal(vectors, dimensions):
    """Rows of length 1 in the vectors' main directions."""
    centred = functional.normalize(vectors)
    centred -= centred.mean(0)
    directions = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)[:, :dimensions]
    return functional.normalize(centred @ directions).numpy()


class Teacher(nn.Module):
    """The English MiniLM, fine-tuned to judge a whole text."""

    def __init__(self):
        super().__init__()
        self.encoder = MiniLM(ENGLISH)
        self.heads = nn.ModuleDict(
            {name: nn.Linear(WIDTH, len(values)) for name, values in TEXT_HEADS.items()}
        )

    def forward(self, rows):
        pooled = functional.dropout(3 * self.encoder(rows), 0.1, self.training)
        return {name: head(pooled) for name, head in self.heads.items()}

    def fit(self, texts, targets, weights, loss_of, epochs=2):
        rng, rows = np.random.default_rng(0), self.encoder.ids(texts)
        torch.manual_seed(0)
        batches = [batch for _ in range(epochs) for batch in by_length(list(map(len, rows)), 48, rng)]
        groups = [{"params": part.parameters()} for part in (self.encoder, self.heads)]
        optimizer = torch.optim.AdamW(groups, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimizer, [2e-4, 3e-3], len(batches), pct_start=0.1, anneal_strategy="linear"
        )
        for batch in batches:
            scores = self([rows[at] for at in batch])
            loss = sum(
                loss_of(name, scores[name], targets[name][batch], weights[name][batch]) for name in scores
            )
            optimizer.zero_grad()
            (loss / len(batch)).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1)
            optimizer.step()
            schedule.step()
        return self.eval()

    @torch.no_grad()
    def chances(self, texts):
        rows = self.encoder.ids(texts)
        found = {name: np.zeros((len(rows), len(values)), np.float32) for name, values in TEXT_HEADS.items()}
        for batch in by_length(list(map(len, rows)), 64):
            for name, scores in self([rows[at] for at in batch]).items():
                found[name][batch] = scores.sigmoid() if name == "flags" else scores.softmax(-1)
        return found
