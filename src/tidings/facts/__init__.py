"""Figures and changed statements."""
