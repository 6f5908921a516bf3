"""Cleaning, sentences, tokens, stems and the sparse index."""
