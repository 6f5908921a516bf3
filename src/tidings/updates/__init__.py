"""Saved state and timelines."""
