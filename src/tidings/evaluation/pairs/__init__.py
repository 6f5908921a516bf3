"""The candidates and references of `tidings score`, read from files and paired."""
