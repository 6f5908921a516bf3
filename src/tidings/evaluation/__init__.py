"""Judging summarizers and metrics."""
