"""Tests, intervals and correlations, on arrays alone."""
