"""`brief`, the default method."""
