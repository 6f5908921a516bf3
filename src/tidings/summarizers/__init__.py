"""Scorers, adjustments, selectors and the table of methods."""
