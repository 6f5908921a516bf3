"""`tidings.meta`: which metric agrees with people."""
