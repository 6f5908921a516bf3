"""Events with references, on disk."""
