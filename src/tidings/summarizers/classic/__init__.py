"""The published baselines: scorers, the update penalty, and the selectors that they share."""
