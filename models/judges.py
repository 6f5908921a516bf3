"""The reader's small parts: its four judges, and the word weights of the shortlist."""

from dataclasses import replace

import labelled
import numpy as np
import polars as pl
import ruler
import torch
from labelled import GRADE, flag
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr
from torch import nn

from tidings.facts import merit, scope
from tidings.facts.pairs import RELATIONS
from tidings.facts.relations import Judge
from tidings.facts.shortlist import QUOTAS, SHORT, lexicon_rows, words_of
from tidings.facts.situation import Situation
from tidings.facts.topic import Topic
from tidings.text.units import Units

HIDDEN = {"topic": 24, "scope": 32, "relation": 64, "merit": 32}
_SAMPLES = (3, 5, 8, 15, 40, 150)  # sizes of stream, besides the whole
_BARE = 0.12
_STRANGERS = (0, 0.1, 0.4)


def fit_perceptron(name, inputs, classes, weights, hidden, steps=600):
    """One hidden layer. The inputs' scaling is folded into its weights."""
    torch.manual_seed(0)
    inputs, classes, weights = (
        torch.tensor(inputs).float(),
        torch.tensor(classes).long(),
        torch.tensor(weights).float(),
    )
    mean, spread = inputs.mean(0), inputs.std(0) + 0.05
    scaled, outputs = (inputs - mean) / spread, int(classes.max()) + 1
    layers = nn.Sequential(nn.Linear(inputs.shape[1], hidden), nn.ReLU(), nn.Linear(hidden, outputs))
    optimizer = torch.optim.AdamW(layers.parameters(), 0.01, weight_decay=0.5)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.01, steps)
    for _ in range(steps):
        batch = torch.multinomial(weights, 512, replacement=True)
        optimizer.zero_grad()
        noisy = scaled[batch] + 0.2 * torch.randn(len(batch), inputs.shape[1])
        nn.functional.cross_entropy(layers(noisy), classes[batch]).backward()
        optimizer.step()
        schedule.step()
    found = {f"{name}.{key}": value.numpy() for key, value in layers.state_dict().items()}
    found[f"{name}.0.weight"] /= spread.numpy()
    found[f"{name}.0.bias"] -= found[f"{name}.0.weight"] @ mean.numpy()
    return found


def days_of(posts):
    return posts["time"].dt.epoch("s").to_numpy() / 86400


def topic_examples(reader, posts, others, rng):
    """An event as it is, with other events' posts mixed in, and in small samples."""
    strangers = others.sample(int(posts.height * max(_STRANGERS)), seed=0)
    strangers = strangers.with_columns(
        pl.col("label") + "X", time=posts["time"].sample(strangers.height, seed=0)
    )
    mixed = pl.concat([posts, strangers])
    statements, days = reader.read(mixed["text"].to_list()), days_of(mixed)
    is_news, belongs = mixed.select(news=GRADE > 0, belongs=~flag("X")).to_numpy().T
    # A search finds only posts that name the event, but an authority's own feed need not name it.
    terms, is_own = statements.terms, Topic(statements, days, {}).is_own
    is_bare = (rng.random(len(mixed)) < _BARE) & belongs
    statements = replace(
        statements, terms=terms.keep(~(is_bare[terms.texts] & (terms.is_name | is_own)[terms.ids]))
    )
    truth = [labelled.claims(written) for written in mixed["claims"]]
    streams = [np.arange(int(posts.height * (1 + share))) for share in _STRANGERS]
    news = np.flatnonzero(is_news[: int(posts.height * 1.1)])
    streams += [np.arange(posts.height * thirds // 3) for thirds in (1, 2)]
    for size in _SAMPLES:
        for pool in (news, news[statements["vital"][news] > 0.3], np.arange(posts.height)):
            streams += [
                rng.choice(pool, min(size, len(pool)), replace=False) for _ in range(max(30 // size, 1))
            ]
    for rows in filter(len, streams):
        rows = rows[np.argsort(days[rows], kind="stable")]
        topic = Topic(statements.take(rows), days[rows], {})
        # A report that names nothing would pass for this event's with any reader, so it is no fair stranger.
        weights = np.where(
            (rows >= posts.height) & (topic.features["has no name"] > 0), 0, min(1, 300 / len(rows))
        )
        yield "topic", _table(topic.features, belongs[rows], weights * np.where(is_news[rows], 1, 0.1))
        claims = topic.statements.claims
        if len(claims):
            whole = [
                any(
                    first < end and last > start and rest == [measure, "", "c" * ("c" in rest)]
                    for first, last, *rest in map(list, truth[rows[row]])
                )
                for row, start, end, measure in claims[["row", "start", "end", "measure"]].tolist()
            ]
            # Sensors' magnitudes are half of all claims.
            weights = weights[claims["row"]] * np.where(claims["measure"] == "magnitude", 0.3, 1)
            yield "scope", _table(scope.features(topic), whole & belongs[rows[claims["row"]]], weights)


def _table(features, classes, weights):
    return list(features), np.column_stack(list(features.values())), classes, weights


def pair_examples(reader, data, event):
    """An event's labelled pairs, as its stream shows them and as they read alone."""
    posts, pairs = labelled.posts(data, event), labelled.pairs().filter(event=event)
    if not pairs.height:
        return
    statements = reader.read(posts["text"].to_list())
    rows = {id: row for row, id in enumerate(posts["id"])}
    earlier, later = (np.array([rows[id] for id in pairs[side]], dtype=int) for side in ("earlier", "later"))
    is_own = Topic(statements, days_of(posts), {}).is_own
    for own in (is_own, is_own & False):
        yield _pair_table(Judge(statements, {}, own), earlier, later, pairs["relation"], 0.5)


def invented_pair_examples(reader, pairs):
    statements = reader.read([*pairs["earlier"], *pairs["later"]])
    earlier = np.arange(pairs.height)
    judge = Judge(statements, {}, statements.terms.is_name & False)
    return _pair_table(judge, earlier, earlier + pairs.height, pairs["relation"], 1)


def _pair_table(judge, earlier, later, relations, weight):
    classes = relations.cast(pl.Enum(RELATIONS)).to_physical().to_numpy()
    return "relation", _table(judge.features(earlier, later), classes, np.full(len(classes), weight))


def fit_judge(name, examples):
    """A judge's weights, and the names of its features."""
    features, *columns = zip(*(table for judge, table in examples if judge == name), strict=True)
    weights = fit_perceptron(name, *map(np.concatenate, columns), HIDDEN[name])
    if len(weights[f"{name}.2.bias"]) == 2:  # two classes need one score
        weights |= {
            key: value[1:] - value[:1] for key, value in weights.items() if key.startswith(f"{name}.2")
        }
    return weights, features[0]


def fit_shortlist(reader, texts):
    """For each word and quota, what it adds to the reader's own judgment of a text."""
    statements, lexicon = reader.read(texts.to_list()), reader.lexicon
    claims = statements.claims
    figure = np.zeros(len(texts))
    figure[claims["row"]] = claims["chance"] * (0.5 + 0.5 * claims["whole"])
    targets = {
        "news": (statements["printable"] + statements["useful"] + statements["key"]) / 3,
        "figure": figure,
        "call": np.maximum(statements["call"], statements["closes"]),
    }
    rows, codes, spelled = words_of(texts)
    words = lexicon_rows(spelled, lexicon)[codes]
    lengths = np.maximum(np.bincount(rows, minlength=len(texts)), SHORT)
    held = csr_array((lengths[rows] ** -0.5, (rows, words)), shape=(len(texts), len(lexicon.words)))
    # A word's weight is its own, plus one that follows from its meaning, which carries to rare words.
    meanings = lexicon.meanings(np.arange(len(lexicon.words)))
    summed, weights = held @ meanings, []
    for quota in QUOTAS:
        by_meaning = np.linalg.solve(summed.T @ summed + np.eye(summed.shape[1]), summed.T @ targets[quota])
        own = lsqr(held, targets[quota] - summed @ by_meaning, damp=0.5, iter_lim=60)[0]
        weights.append(own + meanings @ by_meaning)
    return np.column_stack(weights).astype(np.float32)


def merit_examples(data, event):
    """An event's statements as the product sees them, in the whole stream and in samples of it."""
    units, rng = Units.of(labelled.stream(data, event)), np.random.default_rng(0)
    stream, facts = Situation.of(units).stream, labelled.key_facts(event)
    labels = [
        ruler.labels_by_id(data, event).get(id, ("", False, False))
        for id in stream.ids(np.arange(len(stream)))
    ]
    classes = np.array(
        [
            merit.UNPRINTABLE
            if not printable
            else merit.STALE
            if stale
            else merit.SOUND + any(fact.stated_by([text]) for fact in facts)
            for (_, printable, stale), text in zip(labels, stream.statements.texts, strict=True)
        ]
    )
    is_likely = stream.statements["printable"] > 0.2
    samples = [
        np.sort(rng.choice(len(stream), min(size, len(stream)), replace=False)) for size in (10, 40, 300)
    ]
    for rows in (np.arange(len(stream)), *samples):
        everything = np.ones(len(rows), dtype=bool)
        situation = Situation(stream.take(rows), everything, ~everything)
        # What overtook a statement may not be in a sample, where it then does not look stale.
        is_fair = (classes[rows] != merit.STALE) | (len(rows) > 40) | (situation.age > 0.3)
        weights = np.where(is_likely[rows], 1, 0.1) * is_fair * min(1, 600 / len(rows))
        yield "merit", _table(merit.features(situation), classes[rows], weights)
