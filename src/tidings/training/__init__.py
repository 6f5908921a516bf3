"""Fitting a model of priority to a user's own labels."""
