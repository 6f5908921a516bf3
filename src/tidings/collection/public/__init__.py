"""Public collections, read as they are distributed."""
