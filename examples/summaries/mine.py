"""A metric, a tokenizer and a summarizer, to show what such functions look like."""


def new_words(summary, source):
    """The share of a summary's words that its source lacks."""
    words = summary.lower().split()
    return sum(word not in source.lower() for word in words) / max(len(words), 1)


def letters(text):
    return list(text.lower())


def latest(documents, words):
    """The last posts that fit the budget."""
    lines = []
    for document in reversed(documents):
        words -= len(document["text"].split())
        if words < 0:
            break
        lines.append(document["text"])
    return lines
