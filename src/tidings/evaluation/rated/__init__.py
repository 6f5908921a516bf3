"""Summaries that people have rated: what `meta` judges metrics on."""
