"""Fitting the salience model."""
