"""Building and auditing references."""
